// Importance by depth, which says where histories split and where they play roulette.
#pragma once

#include "core/kernel/math/search.hpp"

namespace mcsim {

/// A slice of z with one importance. Its planes lie a little way into its neighbours, so that a
/// flight that ends on one is in the next zone whatever the rounding.
template <class Real>
struct Zone {
  Real low, high, importance;
};

struct Importance {
  const Zone<float>* zones;
  const float* zone_starts;
  std::uint32_t zone_count;  ///< 0 without splitting.

  // Caps on splitting, the same on every back end.
  static constexpr float most_copies = 32;
  static constexpr std::uint32_t deepest_split = 64;
  static constexpr std::uint32_t most_splits = 100'000;
};

/// The zone that a history is in.
template <class Real>
struct CurrentZone {
  Real low, high;
  Real inverse_first_importance;  ///< 1 over the importance of the zone in which the history began.

  template <class Math>
  MCSIM_INLINE void begin(const Importance& importance, Mask<Real> mask, Real z) {
    const Real first = enter(importance, mask, z);
    set(mask, inverse_first_importance, Math::divide(splat<Real>(1.F), first));
  }

  /// Returns the importance there.
  MCSIM_INLINE Real enter(const Importance& importance, Mask<Real> mask, Real z) {
    Zone<Real> zone{low, high, splat<Real>(1.F)};
    gather(mask, zone, importance.zones,
           find_interval(mask, importance.zone_starts, importance.zone_count, z));
    low = zone.low;
    high = zone.high;
    return zone.importance;
  }

  /// The copies that a unit weight deserves. No weight is ever raised above that of a new history.
  [[nodiscard]] MCSIM_INLINE Real copies_at(Real importance) const {
    return max(importance * inverse_first_importance, 1.F);
  }
};

}  // namespace mcsim
