#include "core/io/import/mcx/json.hpp"

#include <nlohmann/json.hpp>

#include <algorithm>
#include <cmath>
#include <sstream>
#include <string>
#include <utility>

#include "core/io/common/reading.hpp"
#include "core/scenario/errors.hpp"

namespace mcsim::mcx {
namespace {

constexpr std::size_t max_nesting = 64;
constexpr std::size_t max_values = 20'000'000;

/// MATLAB's writer breaks base64 into lines, which JSON forbids in a string. They move to just
/// after the string, so that later lines keep their numbers.
void move_breaks_out_of_strings(std::string& text) {
  std::string breaks;
  std::size_t kept = 0;
  bool in_string = false, escaped = false;
  for (const char character : text) {
    if (in_string && (character == '\n' || character == '\r' || character == '\t')) {
      breaks += character;
      continue;
    }
    text[kept++] = character;
    if (character == '"' && !escaped) {
      in_string = !in_string;
      kept += breaks.copy(&text[kept], breaks.size());
      breaks.clear();
    }
    escaped = character == '\\' && !escaped;
  }
  text.resize(kept);
}

/// Takes the parser's events. They carry no position, so the stream is asked for it.
class TreeBuilder {
 public:
  TreeBuilder(std::istringstream& stream, const std::string& name) : stream_(stream), name_(name) {}

  Node root;

  bool null() { return add(Node::Kind::null); }
  bool boolean(bool value) { return add(Node::Kind::number, value ? 1 : 0); }
  bool number_integer(std::int64_t value) { return number_float(static_cast<double>(value), ""); }
  bool number_unsigned(std::uint64_t value) { return number_float(static_cast<double>(value), ""); }
  bool number_float(double value, const std::string& /*text*/) {
    return add(Node::Kind::number, value);
  }
  bool string(std::string& text) { return add(Node::Kind::text, 0, std::move(text)); }
  static bool binary(nlohmann::json::binary_t& /*bytes*/) { return false; }
  bool start_object(std::size_t /*size*/) { return add(Node::Kind::object); }
  bool start_array(std::size_t /*size*/) { return add(Node::Kind::list); }
  bool end_object() { return end_array(); }
  bool end_array() {
    open_.pop_back();
    return true;
  }
  bool key(std::string& key) {
    Node& entry = open_.back()->children.emplace_back();
    entry.key = std::move(key);
    entry.line = line();
    return true;
  }
  bool parse_error(std::size_t /*position*/, const std::string& /*token*/,
                   const std::exception& error) {
    // The library's text starts with its own code and position, and may quote a whole volume.
    std::string cause = error.what();
    const std::size_t start = cause.find(" - ");
    cause.erase(0, start == std::string::npos ? cause.find("] ") + 2 : start + 3);
    fail("this is not valid JSON: " + cause.substr(0, 200));
  }

 private:
  /// Returns the line of the last character read, which for a number is the one after it.
  int line() {
    const auto read =
        static_cast<std::size_t>(stream_.rdbuf()->pubseekoff(0, std::ios::cur, std::ios::in));
    const std::string_view text = stream_.view();
    for (; counted_ + 1 < read; ++counted_) line_ += text[counted_] == '\n' ? 1 : 0;
    return line_;
  }

  [[noreturn]] void fail(const std::string& cause) {
    throw InputError(name_ + ":" + std::to_string(line()), cause);
  }

  Node& next_node() {
    if (open_.empty()) return root;
    std::vector<Node>& siblings = open_.back()->children;
    return open_.back()->kind == Node::Kind::object ? siblings.back() : siblings.emplace_back();
  }

  bool add(Node::Kind kind, double number = 0, std::string text = {}) {
    if (++values_ > max_values) {
      fail("the file has more than " + std::to_string(max_values) + " values; compress its arrays");
    }
    Node& node = next_node();
    node.kind = kind;
    node.number = number;
    node.text = std::move(text);
    if (node.line == 0) node.line = line();
    if (kind == Node::Kind::list || kind == Node::Kind::object) open_.push_back(&node);
    if (open_.size() > max_nesting) {
      fail("values are nested more than " + std::to_string(max_nesting) + " levels deep");
    }
    return true;
  }

  std::istringstream& stream_;
  const std::string& name_;
  std::vector<Node*> open_;
  std::size_t values_ = 0, counted_ = 0;
  int line_ = 1;
};

/// Throws InputError, as "NAME:LINE: cause".
Node parse_json(std::string text, const std::string& name) {
  move_breaks_out_of_strings(text);
  std::istringstream stream(std::move(text));
  TreeBuilder builder(stream, name);
  nlohmann::json::sax_parse(stream, &builder);
  return std::move(builder.root);
}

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
  // Several sources may share a value, and so its warning.
  std::vector<std::string>& warnings = document_->warnings_;
  std::string warning = where() + ": " + cause;
  const auto recent = warnings.end() - std::min<std::ptrdiff_t>(std::ssize(warnings), 4096);
  if (std::find(recent, warnings.end(), warning) == warnings.end())
    warnings.push_back(std::move(warning));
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

std::optional<Value> Value::find_in(std::string_view section, std::string_view key) const {
  const std::optional<Value> found = find(section);
  return found ? found->find(key) : std::nullopt;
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

bool Value::flag_in(std::string_view section, std::string_view key, bool otherwise) const {
  const std::optional<Value> found = find(section);
  return found ? found->flag(key, otherwise) : otherwise;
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

Document::Document(std::filesystem::path file, std::in_place_t /*tag*/, std::string text)
    : file_(std::move(file)), root_(parse_json(std::move(text), file_.string())) {}

std::vector<std::string> Document::take_warnings() {
  root().warn_of_unread_keys();
  return std::exchange(warnings_, {});
}

}  // namespace mcsim::mcx
