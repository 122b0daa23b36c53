// From a file or a text, with the changes that options make, to a scenario.
#include "core/io/yaml/document.hpp"

#include <algorithm>
#include <charconv>
#include <memory>
#include <utility>

#include "core/io/common/reading.hpp"
#include "core/io/yaml/sweep.hpp"

namespace mcsim::scenario_io {
namespace {

constexpr std::size_t max_file_bytes = 16'000'000;

Scenario read_document(const std::shared_ptr<Document>& document) {
  Scenario scenario = read_study(document);
  scenario.warnings = document->context.warnings();
  return scenario;
}

/// Whether `key` is that of a top-level map whose own keys are users' names.
bool holds_names(std::string_view key) {
  const auto index = find_in_any_case(key, keys::scenario().names());
  if (!index) return false;
  const keys::Type::Kind kind = keys::scenario().rows()[*index].type.kind;
  return kind == keys::Type::Kind::map || kind == keys::Type::Kind::by_particle;
}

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

/// Finds the entry of a map, and adds it if it is missing.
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
  const std::string advice =
      " To add it, set it whole: " + section.key + "." + std::string(name) + "={...}";
  location.fail(unknown_word("name", name, names) + (location.line == 0 ? advice : ""));
}

/// Writes out a vector that was left at its default, so that one of its items can be set.
void fill_default_vector(Node& node, const Node& parent, std::string_view section) {
  const auto names_file = [](const Node& entry) {
    return same_in_any_case(entry.key, "file") || same_in_any_case(entry.key, "maps");
  };
  const bool of_source =
      same_in_any_case(section, "source") || same_in_any_case(section, "sources");
  if (!of_source && std::ranges::any_of(parent.children, names_file)) return;
  const keys::Section& rows = of_source ? keys::source() : keys::voxels();
  const auto index = find_in_any_case(node.key, rows.names());
  if (!index || !rows.rows()[*index].is_plain) return;
  const auto* items = std::get_if<std::vector<double>>(&rows.rows()[*index].initial);
  if (!items) return;
  node.kind = Node::Kind::list;
  for (const double item : *items)
    node.children.push_back(scalar_node(node.location, "", number_text(item)));
}

/// The keys within a sweep are themselves paths, so `path` starts with one of them or is a new one.
Node& sweep_entry_at(Node& map, std::string_view& path, const Location& location) {
  for (Node& entry : map.children) {
    const std::size_t size = entry.key.size();
    if (canonical_path(path.substr(0, size)) != canonical_path(entry.key)) continue;
    if (size < path.size() && path[size] != '.') continue;
    path.remove_prefix(std::min(size + 1, path.size()));
    return entry;
  }
  return entry_at(map, std::exchange(path, {}), true, location);
}

Node& node_in_sweep(Node& sweep, std::string_view path, const Location& location) {
  expand_path_to_map(sweep);
  Node* node = &sweep;
  while (!path.empty()) {
    if (node->kind == Node::Kind::list) {
      const std::string_view step = path.substr(0, path.find('.'));
      path.remove_prefix(std::min(step.size() + 1, path.size()));
      node = &item_at(*node, step, location);
    } else {
      node = &sweep_entry_at(*node, path, location);
    }
  }
  return *node;
}

/// Removes the tally or detector that the path names, and returns whether it names one. That is
/// what setting one to null means.
bool remove_named(Node& root, std::string_view path, const Location& location) {
  const std::vector<std::string_view> steps = split_key_path(path, location);
  if (steps.size() != 2 ||
      !(same_in_any_case(steps[0], "tallies") || same_in_any_case(steps[0], "detectors")))
    return false;
  Node& all = entry_at(root, steps[0], false, location);
  if (all.kind == Node::Kind::list) return false;
  require_name(all, steps[1], location);
  std::erase_if(all.children, [&](const Node& entry) { return entry.key == steps[1]; });
  return true;
}

}  // namespace

Document::Document(const std::string& text, const std::filesystem::path& file,
                   std::vector<Override> changes, Detail detail)
    : file_names{file.string()},
      overrides(std::move(changes)),
      root(parse_yaml(text, file_names.front(), Origin::file)),
      context(file.parent_path(), detail) {
  if (root.kind == Node::Kind::null) Location{file_names.front(), 1}.fail("the scenario is empty");
  if (root.kind != Node::Kind::map) {
    root.fail("this is not a scenario, which has lines of 'key: value' such as 'histories: 1e6'");
  }
  for (const Override& change : overrides) apply_override(root, change);
}

void expand_path_to_map(Node& node) {
  if (node.kind != Node::Kind::scalar) return;
  node.children.push_back(scalar_node(node.location, "file", std::exchange(node.text, {})));
  node.kind = Node::Kind::map;
}

std::string canonical_path(std::string_view path) {
  std::string canonical = lower_case(path);
  const std::size_t dot = path.find('.');
  if (dot != std::string_view::npos && holds_names(path.substr(0, dot))) {
    const std::string_view name = path.substr(dot, path.find('.', dot + 1) - dot);
    canonical.replace(dot, name.size(), name);
    constexpr std::string_view fractions = ".mass_fractions.";
    if (const std::size_t key = dot + name.size();
        canonical.compare(key, fractions.size(), fractions) == 0) {
      const std::size_t symbol = key + fractions.size();
      canonical.replace(symbol, std::string::npos, capitalised(path.substr(symbol)));
    }
  }
  return canonical;
}

std::vector<Node*> follow_path(Node& root, std::string_view path, const Location& location) {
  const std::vector<std::string_view> steps = split_key_path(path, location);
  std::vector<Node*> nodes;
  Node* parent = &root;
  for (std::size_t depth = 0; depth < steps.size(); ++depth) {
    const bool is_name = depth == 1 && holds_names(steps[0]);
    const bool goes_on = depth + 1 < steps.size();
    if (is_name && goes_on && parent->kind != Node::Kind::list)
      require_name(*parent, steps[depth], location);
    Node& node = parent->kind == Node::Kind::list
                     ? item_at(*parent, steps[depth], location)
                     : entry_at(*parent, steps[depth], is_name, location);
    if (!is_name && goes_on && node.kind == Node::Kind::null)
      fill_default_vector(node, *parent, steps[0]);
    if (depth == 0 && goes_on && same_in_any_case(steps[0], "probe")) expand_path_to_map(node);
    nodes.push_back(parent = &node);
  }
  return nodes;
}

void apply_override(Node& root, const Override& change) {
  constexpr std::string_view sweep = "sweep.";
  const Location location{change.origin};
  const std::string_view path = change.key_path;
  const bool in_sweep =
      path.size() > sweep.size() && same_in_any_case(path.substr(0, sweep.size()), sweep);
  Node value = parse_yaml(change.value, change.origin, Origin::option);
  if (value.kind == Node::Kind::null && !in_sweep && remove_named(root, path, location)) return;
  Node& node = in_sweep ? node_in_sweep(entry_at(root, "sweep", false, location),
                                        path.substr(sweep.size()), location)
                        : *follow_path(root, path, location).back();
  node.kind = value.kind;
  node.location = location;
  node.text = std::move(value.text);
  node.children = std::move(value.children);
}

}  // namespace mcsim::scenario_io

namespace mcsim {

Scenario read_scenario(const std::filesystem::path& file, const std::vector<Override>& overrides) {
  return parse_scenario(read_whole_file(file, scenario_io::max_file_bytes, file.string()), file,
                        overrides);
}

Scenario parse_scenario(const std::string& text, const std::filesystem::path& file,
                        const std::vector<Override>& overrides) {
  using namespace scenario_io;
  return read_document(std::make_shared<Document>(text, file, overrides, Detail::whole));
}

Scenario parse_outline(const std::string& text) {
  using namespace scenario_io;
  return read_document(
      std::make_shared<Document>(text, "scenario", std::vector<Override>{}, Detail::outline));
}

}  // namespace mcsim
