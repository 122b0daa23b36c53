// The sizes, rates and speeds that follow from a scenario.
#pragma once

#include "core/scenario/scenario.hpp"

namespace mcsim {

/// Returns the speed in vacuum, in the scenario's length unit per ns.
double speed_of_light(const Scenario& scenario);

/// Returns the beams of a source, which are the parts of a mix, or else the source itself.
std::vector<const Source*> beams_of(const Source& source);

/// Returns a sphere about the beam's centre, within which all its rays start.
Sphere spot_of(const Source& beam);

/// Returns how far a point is from the beam's central ray.
double distance_from_ray(const Source& beam, const Point& point);

/// Returns a sphere in the world's coordinates that holds the geometry, unless that is of layers.
Sphere sphere_around(const Geometry& geometry);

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
