// Key paths, such as materials.tissue.mua, into an unchecked tree.
#pragma once

#include <string>
#include <string_view>
#include <vector>

#include "core/io/scenario_file.hpp"
#include "core/io/yaml/node.hpp"

namespace mcsim::scenario_io {

/// With our keys in lower case, elements as their symbols, and users' names as they are.
std::string canonical_path(std::string_view path);

/// The nodes below `root` down to the one that `path` names. Those that are missing are added, at
/// `location`, which may move others.
std::vector<Node*> follow_path(Node& root, std::string_view path, const Location& location);

/// Replaces or adds one value. `change` must outlive the tree.
void apply_override(Node& root, const Override& change);

}  // namespace mcsim::scenario_io
