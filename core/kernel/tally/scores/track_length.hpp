// Scores of the path that histories take through a bin.
#pragma once

#include "core/kernel/tally/event.hpp"

namespace mcsim::scores {

struct Fluence {
  static constexpr ScoreInfo info{
      .name = "fluence",
      .description = "The length of path in a bin, times the weight, divided by the bin's volume.",
      .event = EventKind::flight,
      .counting = Counting::particles_by_default};

  template <class Real>
  static MCSIM_INLINE Real of(const Event<Real>& flight) {
    return flight.weight;
  }
};

/// A replay gives each flight the weight with which its history reached the detector.
struct Jacobian {
  static constexpr ScoreInfo info{.name = "jacobian",
                                  .description =
                                      "The sensitivity -d ln(reading) / d mua of each bin, for "
                                      "pairs of a source and a detector.",
                                  .event = EventKind::flight,
                                  .particles = particles::light,
                                  .is_replayed = true};

  template <class Real>
  static MCSIM_INLINE Real of(const Event<Real>& flight) {
    return flight.weight;
  }
};

}  // namespace mcsim::scores
