#pragma once

#include "core/io/scenario/node.hpp"
#include "core/model/scenario.hpp"

namespace mcsim::scenario_io {

/// `scenario` has its length unit, materials and cut-off already.
Geometry read_geometry(const Node& node, const Scenario& scenario);

}  // namespace mcsim::scenario_io
