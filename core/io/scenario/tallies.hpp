#pragma once

#include <vector>

#include "core/io/scenario/node.hpp"
#include "core/model/scenario.hpp"

namespace mcsim::scenario_io {

/// `scenario` has its length unit, materials and geometry already.
std::vector<Tally> read_tallies(const Node& node, const Scenario& scenario);

}  // namespace mcsim::scenario_io
