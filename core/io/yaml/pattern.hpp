#pragma once

#include "core/io/yaml/context.hpp"
#include "core/io/yaml/node.hpp"
#include "core/scenario/source.hpp"

namespace mcsim::scenario_io {

/// A list of rows, or the path of an image.
Pattern read_pattern(const Node& node, Context& context);

}  // namespace mcsim::scenario_io
