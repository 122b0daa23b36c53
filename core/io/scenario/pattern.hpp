#pragma once

#include "core/io/scenario/context.hpp"
#include "core/io/scenario/node.hpp"
#include "core/model/source.hpp"

namespace mcsim::scenario_io {

/// A list of rows, or the path of an image.
Pattern read_pattern(const Node& node, Context& context);

}  // namespace mcsim::scenario_io
