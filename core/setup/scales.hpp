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

/// How often the longest free path spans the narrowest gap between two faces that are mirrors or
/// periodic; 0 if there are no such faces.
double crossings_per_flight(const Scenario& scenario);

/// The turns at mirror and periodic faces that a flight may make. One that needs more is taken to
/// be caught in a void.
double most_mirror_turns(const Scenario& scenario);

/// The weight that one unit of the integer sums stands for. A steered run's weights are small, so
/// it takes as fine a one as the sum of a batch leaves room for.
double weight_quantum(const Scenario& scenario);

/// The same for a tally that is not scored along flights: an amount of its score. At points that is
/// a fluence.
double score_quantum(const Scenario& scenario, const Tally& tally);

/// The shortest free path in any material, at the source's mean energy; infinite in a void.
double shortest_free_path(const Scenario& scenario);

/// How finely a fluence tally samples flights, and the unit of its integer sums.
struct TrackScales {
  double bin_width;
  double least_spacing;
  double quantum;       ///< A power of two.
  bool ignores_unused;  ///< The quantum would have been far too coarse if unused materials counted.

  bool operator==(const TrackScales&) const = default;
};

TrackScales track_scales(const Scenario& scenario, const Tally& tally);

/// The tally that a detector's mean paths amount to.
Tally detector_paths(const Scenario& scenario);

}  // namespace mcsim
