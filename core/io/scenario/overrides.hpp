#pragma once

#include "core/io/scenario/node.hpp"
#include "core/io/scenario_file.hpp"

namespace mcsim::scenario_io {

/// Replaces or adds one value of an unchecked tree. `change` must outlive the tree.
void apply_override(Node& root, const Override& change);

}  // namespace mcsim::scenario_io
