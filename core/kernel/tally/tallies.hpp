// A run's tallies as kernels see them, sorted by the event that they score.
#pragma once

#include "core/kernel/tally/detectors.hpp"

namespace mcsim {

/// Fluence is scored at evenly spaced points along each flight, with a random start. Whatever the
/// spacing, the expected score of a bin is the weighted path inside it.
struct TrackTally {
  Binning binning;
  float quanta_per_length;
  float bin_width;  ///< The narrowest; a mean flight gets about one point for each that it spans.
  /// Flights shorter than this share points, which saves most of the scores in dense media.
  float least_spacing, inverse_least_spacing;
};

/// The first is held in place, where a GPU reads it as constants, since one is the common case.
template <class Tally>
struct TallyList {
  Tally first;
  const Tally* all;
  std::uint32_t count;
};

struct Binnings {
  const Binning* all;
  std::uint32_t count;
};

struct Tallies {
  TallyList<TrackTally> fluence;
  TallyList<Binning> absorption;
  Binnings reflectance, transmittance, dose;
  Detectors detectors;
  std::uint32_t hash_keys[2];
};

}  // namespace mcsim
