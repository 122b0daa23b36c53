// Scores of what collisions leave behind.
#pragma once

#include "core/kernel/tally/event.hpp"

namespace mcsim::scores {

struct Absorption {
  static constexpr ScoreInfo info{.name = "absorption",
                                  .description = "The weight that is absorbed.",
                                  .event = EventKind::collision,
                                  .is_bounded = true};

  template <class Real>
  static MCSIM_INLINE Real of(const Event<Real>& collision) {
    return collision.absorbed;
  }
};

/// This is right for a bin of one density. A tally with other bins scores Absorption, and is
/// divided by each bin's mass afterwards.
struct Dose {
  static constexpr ScoreInfo info{.name = "dose",
                                  .description = "The absorbed energy over the mass, in Gy.",
                                  .event = EventKind::collision,
                                  .particles = particles::xrays,
                                  .averaging = Averaging::by_mass};

  template <class Real>
  static MCSIM_INLINE Real of(const Event<Real>& collision) {
    return collision.absorbed * collision.inverse_density;
  }
};

/// Every collision scores its chance of being a fission, which is less noisy than counting them.
struct Fission {
  static constexpr ScoreInfo info{.name = "fission",
                                  .description = "The number of fissions.",
                                  .event = EventKind::collision,
                                  .particles = particles::neutrons};

  template <class Real>
  static MCSIM_INLINE Real of(const Event<Real>& collision) {
    return collision.weight * collision.fission_chance;
  }
};

}  // namespace mcsim::scores
