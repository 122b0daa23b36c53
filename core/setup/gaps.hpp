// Looking for places that no cell holds.
#pragma once

#include "core/scenario/scenario.hpp"

namespace mcsim {

/// Where a ray left a cell for no other, and the material of the cell that it left.
struct Gap {
  Point place;
  MaterialIndex material;
};

/// Sends rays from the source at random through a geometry of cells, until they have met about so
/// many `faces`. They are always the same rays, and go only where a neutron could.
std::optional<Gap> find_gap(const Scenario& scenario, std::uint64_t faces);

/// Such as "no cell holds the point [1, 0, 0], next to 'fuel'", with the likely causes.
std::string describe_gap(const Scenario& scenario, const Gap& gap);

/// The share of the source's particles that start in none of the cells.
double share_outside(const Scenario& scenario);

}  // namespace mcsim
