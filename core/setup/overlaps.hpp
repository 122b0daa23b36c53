// Finds the places that two cells of one universe both hold.
#pragma once

#include <string>
#include <vector>

#include "core/scenario/scenario.hpp"

namespace mcsim {

/// Returns a warning for each of the first few pairs of cells that are found to overlap, with a
/// point that both hold. Other geometries have none.
///
/// Points are spread over the box around each cell, so a small cell is tried as often as a large
/// one. The work is bounded, and so a sliver may be missed. Cells that only touch do not overlap,
/// and neither do those that a neutron could not tell apart.
std::vector<std::string> overlap_warnings(const Scenario& scenario);

}  // namespace mcsim
