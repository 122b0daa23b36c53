// YAML text to a tree of located nodes.
#pragma once

#include <string>
#include <string_view>

#include "core/io/yaml/node.hpp"

namespace mcsim::scenario_io {

/// Whether messages give line numbers.
enum class Origin { file, option };

/// Parses one document, and expands its aliases and merge keys. `name` must outlive the tree.
Node parse_yaml(const std::string& text, std::string_view name, Origin origin);

}  // namespace mcsim::scenario_io
