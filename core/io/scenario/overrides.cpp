#include "core/io/scenario/overrides.hpp"

#include <algorithm>
#include <array>
#include <charconv>
#include <utility>

#include "core/io/scenario/yaml.hpp"

namespace mcsim::scenario_io {
namespace {

/// The top-level maps whose keys are users' names.
constexpr auto sections_of_names = std::to_array<std::string_view>({"materials", "tallies"});

std::vector<std::string_view> split_key_path(std::string_view path, const Location& location) {
  std::vector<std::string_view> steps;
  for (std::size_t start = 0; start <= path.size();) {
    const std::size_t end = std::min(path.find('.', start), path.size());
    if (end == start || steps.size() == max_nesting) {
      location.fail(in_quotes(path) + " is not a key path, such as materials.tissue.mua");
    }
    steps.push_back(path.substr(start, end - start));
    start = end + 1;
  }
  return steps;
}

Node& item_at(Node& list, std::string_view step, const Location& location) {
  std::size_t index = 0;
  const auto [end, error] = std::from_chars(step.data(), step.data() + step.size(), index);
  if (error != std::errc{} || end != step.data() + step.size() || index >= list.children.size()) {
    location.fail(list.label() + " has no item " + in_quotes(step) + "; it is a list of " +
                  std::to_string(list.children.size()) + ", numbered from 0");
  }
  return list.children[index];
}

/// Adds the entry if it is missing.
Node& entry_at(Node& map, std::string_view key, bool is_name, const Location& location) {
  if (map.kind == Node::Kind::scalar) {
    location.fail(map.label() + " is a single value, so it has no key " + in_quotes(key));
  }
  map.kind = Node::Kind::map;
  for (Node& entry : map.children) {
    if (is_name ? entry.key == key : same_in_any_case(entry.key, key)) return entry;
  }
  Node& entry = map.children.emplace_back();
  entry.key = key;
  entry.location = location;
  return entry;
}

/// A misspelt name would otherwise define a material that nothing uses, and change nothing.
void require_name(const Node& section, std::string_view name, const Location& location) {
  std::vector<std::string_view> names;
  names.reserve(section.children.size());
  for (const Node& entry : section.children) names.push_back(entry.key);
  if (std::ranges::find(names, name) != names.end()) return;
  location.fail(unknown_word("name", name, names) + " To add it, set it whole: " + section.key +
                "." + std::string(name) + "={...}");
}

}  // namespace

void apply_override(Node& root, const Override& change) {
  const Location location{change.origin};
  const std::vector<std::string_view> steps = split_key_path(change.key_path, location);
  Node* node = &root;
  for (std::size_t depth = 0; depth < steps.size(); ++depth) {
    if (node->kind == Node::Kind::list) {
      node = &item_at(*node, steps[depth], location);
      continue;
    }
    const bool is_name = depth == 1 && find_in_any_case(steps[0], sections_of_names);
    if (is_name && depth + 1 < steps.size()) require_name(*node, steps[depth], location);
    node = &entry_at(*node, steps[depth], is_name, location);
  }
  Node value = parse_yaml(change.value, change.origin, Origin::option);
  node->kind = value.kind;
  node->location = location;
  node->text = std::move(value.text);
  node->children = std::move(value.children);
}

}  // namespace mcsim::scenario_io
