// Which tallies keep only the bins that light reaches, and what that takes.
#pragma once

#include "core/scenario/scenario.hpp"

namespace mcsim {

/// About the most bins that the paths of one pair reach, as in a head of 1 mm voxels.
inline constexpr double usual_pair_bins = 1 << 18;

inline bool is_sparse(const Tally& tally) {
  return tally.score == Score::jacobian && tally.bins() > usual_pair_bins;
}

/// The bins of a tally, or of one of its pairs, that can be expected to take memory.
inline double held_bins(const Tally& tally) {
  return is_sparse(tally) ? usual_pair_bins : tally.bins();
}

}  // namespace mcsim
