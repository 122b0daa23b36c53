// Lengths and speeds that follow from a scenario.
#pragma once

#include "core/scenario/scenario.hpp"

namespace mcsim {

/// Returns the speed in vacuum, in the scenario's length unit per ns.
double speed_of_light(const Scenario& scenario);

/// How often, in a unit length, a particle collides, and how often it forgets its direction.
struct Rates {
  double collision, transport;
};
Rates typical_rates(const Scenario& scenario, const Material& material);

/// The least width of the geometry between faces that let nothing out; infinity if there are none.
double narrowest_cell(const Geometry& geometry);

/// How often the longest free path spans the narrowest gap between two faces that are mirrors or
/// periodic; 0 if there are no such faces.
double crossings_per_flight(const Scenario& scenario);

/// The turns at mirror and periodic faces that a flight may make. One that needs more is taken to
/// be caught in a void.
double most_mirror_turns(const Scenario& scenario);

/// The shortest free path in any material, at the source's mean energy; infinite in a void.
double shortest_free_path(const Scenario& scenario);

/// The tally that a detector's mean paths amount to.
Tally detector_paths(const Scenario& scenario);

}  // namespace mcsim
