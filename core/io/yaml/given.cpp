#include "core/io/yaml/given.hpp"

#include <algorithm>
#include <set>

#include "core/io/yaml/numbers.hpp"

namespace mcsim::scenario_io {
namespace {

std::string node_text(const Node& node) {
  if (node.kind == Node::Kind::null) return "null";
  if (node.kind == Node::Kind::scalar) {
    const auto number = leading_number(node.text);
    return number && number->rest.empty() ? number_text(number->value) : yaml_string(node.text);
  }
  const bool is_map = node.kind == Node::Kind::map;
  std::set<std::string> keys;
  std::string text;
  for (const Node& child : node.children) {
    if (is_map && !keys.insert(lower_case(child.key)).second) continue;  // Merged in vain.
    if (!text.empty()) text += ", ";
    text += (is_map ? yaml_string(child.key) + ": " : "") + node_text(child);
  }
  return is_map ? "{" + text + "}" : "[" + text + "]";
}

}  // namespace

bool is_swept(const Node& node) {
  return node.swept || std::ranges::any_of(node.children, is_swept);
}

std::string text_if_swept(const Node& node) { return is_swept(node) ? node_text(node) : ""; }

}  // namespace mcsim::scenario_io
