// The units of the integer sums: as fine as they can be without a batch overflowing.
#pragma once

#include "core/scenario/scenario.hpp"

namespace mcsim {

/// The weight that one unit of the integer sums stands for. A run with faint weights
/// takes as fine a one as the sum of a batch leaves room for.
double weight_quantum(const Scenario& scenario);

/// Returns the score that one unit stands for in a tally that is not scored along flights. At
/// points that score is a fluence.
double score_quantum(const Scenario& scenario, const Tally& tally);

/// How finely a fluence tally samples flights, and the unit of its integer sums.
struct TrackScales {
  double bin_width;
  double least_spacing;
  double quantum;       ///< A power of two.
  bool ignores_unused;  ///< Whether unused materials were left out, to keep the quantum fine.

  bool operator==(const TrackScales&) const = default;
};

TrackScales track_scales(const Scenario& scenario, const Tally& tally);

/// The score that one unit of a tally's sums stands for, whatever kind it is.
double quantum_of(const Scenario& scenario, const Tally& tally);

/// The finest quantum in which a batch's sum has room for a mean score of 1, and for a few rare
/// scores that are thousands of times as large.
double finest_quantum(const Scenario& scenario);

/// A generous bound on the root mean square of the times at which detectors take histories.
double longest_time(const Scenario& scenario);

}  // namespace mcsim
