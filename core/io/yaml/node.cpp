#include "core/io/yaml/node.hpp"

#include <utility>

#include "core/scenario/errors.hpp"

namespace mcsim::scenario_io {

std::string Location::text() const {
  return std::string(origin) + (line > 0 ? ":" + std::to_string(line) : "");
}

void Location::fail(const std::string& cause) const { throw InputError(text(), cause); }

std::string Node::label() const { return key.empty() ? "this item" : in_quotes(key); }

void Node::fail_expecting(const std::string& expected, std::string_view advice) const {
  std::string found;
  switch (kind) {
    case Kind::null: found = "empty"; break;
    case Kind::scalar: found = in_quotes(text); break;
    case Kind::list: found = "a list of " + std::to_string(children.size()); break;
    case Kind::map: found = "a map"; break;
  }
  if (!advice.empty()) found.append("; ").append(advice);
  fail(label() + " must be " + expected + ", not " + found);
}

const std::string& Node::scalar(std::string_view expected) const {
  if (kind != Kind::scalar) fail_expecting(std::string(expected));
  return text;
}

const std::vector<Node>& Node::items() const {
  if (kind != Kind::list) fail_expecting("a list");
  return children;
}

const std::vector<Node>& Node::entries() const {
  if (kind != Kind::map) fail_expecting("a map of 'key: value' pairs");
  return children;
}

Node scalar_node(const Location& location, std::string key, std::string text) {
  return {Node::Kind::scalar, 0, location, std::move(key), std::move(text), {}};
}

const Node& culprit(const Node& first, const Node& second) {
  return first.location.line == 0 ? first : second;
}

std::size_t read_choice(const Node& node, Words valid) {
  if (node.kind != Node::Kind::scalar) node.fail_expecting("one of: " + joined(valid));
  const auto index = find_in_any_case(node.text, valid);
  if (!index) node.fail(unknown_word(lower_case(node.key) + " value", node.text, valid));
  return *index;
}

bool read_flag(const Node& node) {
  constexpr auto pairs =
      std::to_array<std::string_view>({"true", "false", "yes", "no", "on", "off"});
  return read_choice(node, pairs) % 2 == 0;
}

}  // namespace mcsim::scenario_io
