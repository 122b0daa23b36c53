// A whole scenario as a tree, and key paths, such as materials.tissue.mua, into it.
#pragma once

#include <deque>
#include <filesystem>
#include <string>
#include <string_view>
#include <vector>

#include "core/io/scenario_file.hpp"
#include "core/io/yaml/fields.hpp"

namespace mcsim::scenario_io {

/// A scenario's tree, with the overrides applied and all that its locations point to. A sweep keeps
/// it, to read its points from.
struct Document {
  Document(const std::string& text, const std::filesystem::path& file,
           std::vector<Override> changes, Detail detail);
  Document(const Document&) = delete;
  Document& operator=(const Document&) = delete;

  std::deque<std::string> file_names;
  const std::vector<Override> overrides;
  Node root;
  Context context;
};

/// Turns a path, which is the short form of a sweep or a probe, into {file: PATH}.
void expand_path_to_map(Node& node);

/// The path with our keys in lower case, elements as their symbols, and users' names as they are.
std::string canonical_path(std::string_view path);

/// The nodes below `root` down to the one that `path` names. Those that are missing are added, at
/// `location`, which may move others.
std::vector<Node*> follow_path(Node& root, std::string_view path, const Location& location);

/// Replaces or adds one value. `change` must outlive the tree.
void apply_override(Node& root, const Override& change);

/// Reads one point of a scenario, and leaves its sweep alone. It is in top_level.cpp.
Scenario read_root(const Node& root, Context& context);

}  // namespace mcsim::scenario_io
