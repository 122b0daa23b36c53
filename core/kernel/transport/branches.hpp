// The branches of a history that wait their turn: copies from splitting, and neutrons from fission.
// They run one after another in the history's own lane and on its own stream, last in, first out.
#pragma once

#include "core/kernel/math/search.hpp"
#include "core/kernel/math/vec3.hpp"

namespace mcsim {

/// A slice of z with one importance. Its planes lie a little way into its neighbours, so that a
/// flight that ends on one is in the next zone whatever the rounding.
template <class Real>
struct Zone {
  Real low, high, importance;
};

struct Branching {
  const Zone<float>* zones;
  const float* zone_starts;
  std::uint32_t zone_count;  ///< 0 without splitting.
  std::uint32_t stack_depth;
  std::uint32_t* stacks;  ///< The back end's: `stack_depth` entries for each lane.

  static constexpr std::uint32_t entry_words = 20;

  // Caps on splitting, the same on every back end.
  static constexpr float most_copies = 32;
  static constexpr std::uint32_t deepest_split = 64;
  static constexpr std::uint32_t most_splits = 100'000;
  /// A chain of more fissions than this is taken to be endless.
  static constexpr std::uint32_t most_fissions = 2'000'000;
};

template <class Real, class Location>
struct Branch {
  Word<Real> copies;
  Word<Real> is_newborn;  ///< Its direction and energy are still to be drawn.
  Location location;
  Vec3<Real> direction;
  Real energy, time, weight;
  Word<Real> collisions;
};

template <class Real, class Location>
class Branches {
 public:
  using Entry = Branch<Real, Location>;

  template <class Math>
  MCSIM_INLINE void begin(const Branching& branching, Mask<Real> mask, Real z) {
    set(mask, depth_, 0U);
    set(mask, pushes_, 0U);
    if (branching.zone_count == 0) return;
    const Real importance = enter_zone(branching, mask, z);
    set(mask, inverse_first_importance_, Math::divide(splat<Real>(1.F), importance));
  }

  /// Returns the zone's importance.
  MCSIM_INLINE Real enter_zone(const Branching& branching, Mask<Real> mask, Real z) {
    Zone<Real> zone{low_, high_, splat<Real>(1.F)};
    gather(mask, zone, branching.zones,
           find_interval(mask, branching.zone_starts, branching.zone_count, z));
    low_ = zone.low;
    high_ = zone.high;
    return zone.importance;
  }

  /// The copies that a unit weight deserves. No weight is ever raised above that of a new history.
  [[nodiscard]] MCSIM_INLINE Real worth(Real importance) const {
    return max(importance * inverse_first_importance_, 1.F);
  }

  [[nodiscard]] MCSIM_INLINE Real low() const { return low_; }
  [[nodiscard]] MCSIM_INLINE Real high() const { return high_; }
  [[nodiscard]] MCSIM_INLINE Mask<Real> waiting() const { return depth_ != 0U; }
  [[nodiscard]] MCSIM_INLINE Mask<Real> may_split() const {
    return depth_ < Branching::deepest_split && pushes_ < Branching::most_splits;
  }
  [[nodiscard]] MCSIM_INLINE Mask<Real> runs_away(const Branching& branching) const {
    return depth_ >= branching.stack_depth || pushes_ >= Branching::most_fissions;
  }
  MCSIM_INLINE void abandon(Mask<Real> mask) { set(mask, depth_, 0U); }

  /// `first_lane` is the number of this track's first lane among all of the back end's.
  MCSIM_INLINE void push(const Branching& branching, std::uint32_t first_lane, Mask<Real> mask,
                         const Entry& entry) {
    const auto words = bits_as<Words>(entry);
    for_each_lane(mask, [&](int lane) MCSIM_LAMBDA {
      std::uint32_t* const slot = slot_at(branching, first_lane + lane, lane_of(depth_, lane));
      for (unsigned i = 0; i < word_count; ++i) slot[i] = lane_of(words.of[i], lane);
    });
    set(mask, depth_, depth_ + 1U);
    set(mask, pushes_, pushes_ + 1U);
  }

  /// Takes one copy of the latest entry.
  MCSIM_INLINE Entry pop(const Branching& branching, std::uint32_t first_lane, Mask<Real> mask) {
    Words words{};
    for_each_lane(mask, [&](int lane) MCSIM_LAMBDA {
      std::uint32_t* const slot = slot_at(branching, first_lane + lane, lane_of(depth_, lane) - 1);
      for (unsigned i = 0; i < word_count; ++i) set_lane(words.of[i], lane, slot[i]);
      --slot[0];
    });
    const auto entry = bits_as<Entry>(words);
    set(mask && entry.copies == 1U, depth_, depth_ - 1U);
    return entry;
  }

 private:
  static constexpr unsigned word_count = sizeof(Entry) / sizeof(Real);
  static_assert(word_count <= Branching::entry_words);
  struct Words {
    Word<Real> of[word_count];
  };

  static MCSIM_INLINE std::uint32_t* slot_at(const Branching& branching, std::uint64_t lane,
                                             std::uint32_t depth) {
    return branching.stacks + (lane * branching.stack_depth + depth) * Branching::entry_words;
  }

  Word<Real> depth_, pushes_;
  Real low_, high_;
  Real inverse_first_importance_;
};

}  // namespace mcsim
