// Finds the places that no cell holds, in a geometry of cells.
#pragma once

#include "core/scenario/scenario.hpp"

namespace mcsim {

/// Where a ray left a cell for no other, and the material of the cell that it left.
struct Gap {
  Point place;
  MaterialIndex material;
};

/// Sends rays from the source at random through the cells, until they have met about so many
/// `faces`. They are always the same rays, and go only where a neutron could.
std::optional<Gap> find_gap(const Scenario& scenario, std::uint64_t faces);

/// Returns a message that gives the place of the gap, and the ways to close it.
std::string describe_gap(const Scenario& scenario, const Gap& gap);

/// Returns the share of the source's particles that start in none of the cells.
double share_outside(const Scenario& scenario);

}  // namespace mcsim
