// The units of the integer sums: as fine as they can be without a batch overflowing.
#pragma once

#include "core/scenario/scenario.hpp"

namespace mcsim {

/// The weight that one unit of the integer sums stands for. A steered run's weights are small, so
/// it takes as fine a one as the sum of a batch leaves room for.
double weight_quantum(const Scenario& scenario);

/// The same for a tally that is not scored along flights: an amount of its score. At points that is
/// a fluence.
double score_quantum(const Scenario& scenario, const Tally& tally);

/// How finely a fluence tally samples flights, and the unit of its integer sums.
struct TrackScales {
  double bin_width;
  double least_spacing;
  double quantum;       ///< A power of two.
  bool ignores_unused;  ///< The quantum would have been far too coarse if unused materials counted.

  bool operator==(const TrackScales&) const = default;
};

TrackScales track_scales(const Scenario& scenario, const Tally& tally);

}  // namespace mcsim
