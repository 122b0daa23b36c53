#include "core/io/import/mcx/json.hpp"

#include <algorithm>
#include <cmath>
#include <utility>

#include "core/io/common/text.hpp"
#include "core/io/common/whole_file.hpp"
#include "core/io/import/mcx/json_parser.hpp"
#include "core/scenario/errors.hpp"

namespace mcsim::mcx {
namespace {

constexpr std::uint64_t max_file_bytes = 256'000'000;

bool is_unset(const Node& node) {
  return node.kind != Node::Kind::number && node.text.empty() && node.children.empty();
}

bool collect_numbers(const Node& node, std::vector<double>& numbers) {
  if (node.kind == Node::Kind::number) {
    numbers.push_back(node.number);
    return true;
  }
  return node.kind == Node::Kind::list && std::ranges::all_of(node.children, [&](const Node& item) {
           return collect_numbers(item, numbers);
         });
}

}  // namespace

Value::Value(Document& document, const Node& node, std::string path)
    : document_(&document), node_(&node), path_(std::move(path)) {}

std::string Value::where() const {
  const std::string line = document_->file_.string() + ":" + std::to_string(node_->line);
  return path_.empty() ? line : line + ": " + path_;
}

void Value::fail(const std::string& cause) const { throw InputError(where(), cause); }

void Value::warn(const std::string& cause) const {
  document_->warnings_.push_back(where() + ": " + cause);
}

void Value::expect(Node::Kind kind, const std::string& description) const {
  if (node_->kind != kind) fail("this must be " + description);
}

Value Value::entry(const Node& child) const {
  return {*document_, child, path_.empty() ? child.key : path_ + "." + child.key};
}

bool Value::is_list_of_lists() const {
  return is_list() && !node_->children.empty() && node_->children[0].kind == Node::Kind::list;
}

std::optional<Value> Value::find(std::string_view key) const {
  std::optional<Value> value = find_written(key);
  if (value && is_unset(*value->node_)) value.reset();
  return value;
}

std::optional<Value> Value::find_written(std::string_view key) const {
  expect(Node::Kind::object, "an object, in braces");
  const std::string wanted = lower_case(key);
  const Node* found = nullptr;
  for (const Node& child : node_->children) {
    if (lower_case(child.key) != wanted) continue;
    if (found) entry(child).fail("this repeats the key of line " + std::to_string(found->line));
    found = &child;
  }
  if (!found) return std::nullopt;
  found->use = std::max(found->use, Node::Use::read);
  return entry(*found);
}

Value Value::require(std::string_view key) const {
  const std::optional<Value> value = find(key);
  if (!value) fail("'" + std::string(key) + "' is missing or empty");
  return *value;
}

Value Value::first_entry() const {
  if (node_->kind != Node::Kind::object || node_->children.empty()) {
    fail("this must be an object with one key");
  }
  node_->children[0].use = Node::Use::read;
  return entry(node_->children[0]);
}

void Value::ignore(std::initializer_list<std::string_view> keys) const {
  for (const std::string_view key : keys) {
    if (const auto value = find(key)) value->ignore();
  }
}

void Value::refuse(std::string_view key, const std::string& feature) const {
  if (const auto value = find(key)) value->fail(feature + " is not supported");
}

std::vector<Value> Value::items() const {
  expect(Node::Kind::list, "a list");
  std::vector<Value> items;
  items.reserve(node_->children.size());
  for (const Node& child : node_->children) {
    items.emplace_back(*document_, child, path_ + "[" + std::to_string(items.size()) + "]");
  }
  return items;
}

const std::string& Value::text() const {
  expect(Node::Kind::text, "text, in quotes");
  return node_->text;
}

std::string Value::word() const { return lower_case(text()); }

double Value::number() const {
  expect(Node::Kind::number, is_text() ? "a number, without quotes" : "a number");
  return node_->number;
}

std::uint64_t Value::whole_number(std::uint64_t least, std::uint64_t most) const {
  const double value = number();
  if (value != std::floor(value) || value < static_cast<double>(least) ||
      value > static_cast<double>(most)) {
    fail("this must be a whole number from " + std::to_string(least) + " to " +
         std::to_string(most));
  }
  return static_cast<std::uint64_t>(value);
}

bool Value::flag(std::string_view key, bool otherwise) const {
  const std::optional<Value> value = find(key);
  if (!value) return otherwise;
  value->expect(Node::Kind::number, "true, false, 1 or 0, without quotes");
  return value->number() != 0;
}

std::vector<double> Value::numbers(std::size_t least, std::size_t most) const {
  const std::size_t count = node_->children.size();
  if (!is_list() || is_list_of_lists() || count < least || count > most) {
    fail("this must be a list of " + std::to_string(least) +
         (most > least ? " to " + std::to_string(most) : "") + " numbers");
  }
  std::vector<double> numbers;
  for (const Value& item : items()) numbers.push_back(item.number());
  return numbers;
}

std::vector<double> Value::all_numbers() const {
  std::vector<double> numbers;
  if (!collect_numbers(*node_, numbers)) fail("this must be a list of numbers");
  return numbers;
}

std::array<double, 3> Value::triple() const {
  const std::vector<double> values = numbers(3, 3);
  return {values[0], values[1], values[2]};
}

std::filesystem::path Value::file() const {
  std::string name = text();
  std::ranges::replace(name, '\\', '/');
  std::filesystem::path path = name;
  if (name.size() > 1 && name[1] == ':') {
    path = path.filename();
    warn("this names a Windows drive, so " + path.string() + " is taken from beside the input");
  }
  return document_->file_.parent_path() / path;
}

void Value::warn_of_unread_keys() const {
  if (is_list()) {
    const auto is_object = [](const Node& item) { return item.kind == Node::Kind::object; };
    if (std::ranges::none_of(node_->children, is_object)) return;
    for (const Value& item : items()) item.warn_of_unread_keys();
    return;
  }
  for (const Node& child : node_->children) {
    if (child.use == Node::Use::none) entry(child).warn("this key is not known, and is ignored");
    if (child.use == Node::Use::read) entry(child).warn_of_unread_keys();
  }
}

Document::Document(std::filesystem::path file, const std::string& where)
    : file_(std::move(file)),
      root_(parse_json(read_whole_file(file_, max_file_bytes, where), file_.string())) {}

std::vector<std::string> Document::take_warnings() {
  root().warn_of_unread_keys();
  return std::exchange(warnings_, {});
}

}  // namespace mcsim::mcx
