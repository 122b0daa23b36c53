// A tally as kernels see it: an event, filters that choose a bin, and a score.
#pragma once

#include "core/kernel/math/search.hpp"
#include "core/kernel/math/segments.hpp"
#include "core/kernel/tally/axes.hpp"
#include "core/kernel/tally/flight_sampling.hpp"

namespace mcsim {

inline constexpr std::uint32_t no_bin = ~0U;

/// The bins along one axis. A bin holds its lower edge, and the last bin its upper edge too.
struct Filter {
  float from, to;
  float scale, offset;  ///< From a coordinate to a bin, if the bins are even.
  std::uint32_t last, stride;
  /// The lower edges, as floats, if the bins are uneven. For an axis whose values are numbers of
  /// media, each one's bin times the stride, or `no_bin`. Else null, as for elements.
  const void* table;
};

/// Two layouts are so common that a kernel finds their bins without asking each filter what it is.
/// Their filters are even: z and r, both from 0; or x, y, z and perhaps t. One that the tally lacks
/// has a single bin that takes everything.
enum class Layout : std::uint32_t { even_zr, even_xyzt, general };

/// All that decides which instructions a tally takes, as against the numbers that they work on. A
/// kernel that is compiled for one scenario has these as constants.
struct TallyForm {
  std::uint32_t score;  ///< Its row in Scores.
  Layout layout;
  std::uint32_t filter_count;
  std::uint32_t uneven;     ///< A bit for each filter that has a list of edges.
  std::uint64_t axes;       ///< A byte for each filter: its row in TallyAxes.
  float quanta_per_weight;  ///< Unused at flights.
  bool counts_particles;    ///< In place of their weight.
  bool is_bounded;          ///< No score is negative or above 2^30 quanta.
  bool is_framed;           ///< It has a TallyFrame.
  bool is_by_region;        ///< Its bin cannot change between two faces.
  bool looks_up_media;      ///< It needs the medium along a flight by Woodcock's method.
  bool encloses;            ///< No event can lie outside its bins of x, y and z.
  Estimators estimators;

  /// Whether a flight may have many points for it, all with the same score.
  [[nodiscard]] MCSIM_INLINE constexpr bool may_pool_points() const {
    return !is_by_region && !looks_up_media && !estimators.samples_collisions &&
           !estimators.takes_likely_ends;
  }
};

/// From the kernel's coordinates to those of a tally's axes, where they are turned or `r` is not
/// about the kernel's origin.
using TallyFrame = RigidFrame<float>;

struct TallyView {
  TallyForm form;
  std::uint32_t first_bin;
  FlightSampling sampling;
  const TallyFrame* frame;
  Filter filters[max_filters];
  /// What a unit weight gives in a unit path, as the physics' `response_at` reads it. It is null
  /// unless its score has Folding::response.
  const CurvePiece<float>* response;
  std::uint32_t rate;  ///< With Folding::reaction, its number among the physics' reaction rates.
};

/// A run's tallies, by the kind of event that they score.
struct Tallies {
  static constexpr std::uint32_t held_count = 2;

  struct List {
    const TallyView* all;
    std::uint32_t count;
  };
  List lists[event_kinds];
  /// Copies of the first few that score at every step, which a GPU reads as constants.
  TallyView held[step_event_kinds][held_count];
  std::uint32_t hash_keys[2];  ///< See Dither.
  /// With faint weights this takes the place of `summary::quanta_per_weight`.
  float fine_quanta_per_weight;
};

/// The bin of an event in each lane, as filters narrow it down.
template <class Real>
struct FoundBin {
  Word<Real> bin;
  Mask<Real> inside;

  MCSIM_INLINE void add_even(const Filter& filter, Real value, bool encloses = false) {
    if (!encloses) inside = inside && value >= filter.from && value <= filter.to;
    bin += min(to_word(fma(value, filter.scale, filter.offset)), filter.last) * filter.stride;
  }

  MCSIM_INLINE void add(const Filter& filter, bool is_uneven, Real value) {
    if (!is_uneven) return add_even(filter, value);
    inside = inside && value >= filter.from && value <= filter.to;
    bin += find_interval(inside, static_cast<const float*>(filter.table), filter.last + 1, value) *
           filter.stride;
  }

  MCSIM_INLINE void add(const Filter& filter, bool /*is_uneven*/, Word<Real> medium) {
    Word<Real> offset = medium * filter.stride;
    if (filter.table != nullptr)
      gather(inside, offset, static_cast<const std::uint32_t*>(filter.table), medium);
    bin += offset;
    inside = inside && offset != no_bin;
  }
};

/// Finds the bins of events. With `FormIsKnown` every form that it is given is a constant.
template <class Math, Particle Kind, bool FormIsKnown>
class BinFinder {
 public:
  template <class Real>
  static MCSIM_INLINE FoundBin<Real> find(const TallyForm& form, const TallyView& tally,
                                          Mask<Real> mask, const Coordinates<Real>& at) {
    FoundBin<Real> found{splat<Word<Real>>(tally.first_bin), mask};
    if (form.layout == Layout::even_zr) {
      const Filter& z = tally.filters[0];
      const Filter& r = tally.filters[1];
      const Real radius = axes::Radius::of<Math>(at);
      found.inside = mask && at.point.z >= z.from && at.point.z <= z.to && radius <= r.to;
      found.bin += min(to_word(at.point.z * z.scale), z.last) * z.stride +
                   min(to_word(radius * r.scale), r.last);
    } else if (form.layout == Layout::even_xyzt) {
      found.add_even(tally.filters[0], at.point.x, form.encloses);
      found.add_even(tally.filters[1], at.point.y, form.encloses);
      found.add_even(tally.filters[2], at.point.z, form.encloses);
      if (form.filter_count == 4) found.add_even(tally.filters[3], at.time);
    } else {
      // Copying by members leaves `at` in registers, for the layouts above.
      Coordinates<Real> copy{{at.point.x, at.point.y, at.point.z},
                             {at.direction.x, at.direction.y, at.direction.z},
                             at.time,
                             at.energy,
                             at.medium,
                             at.collisions,
                             at.element};
      const auto [bin, inside] = by_each_filter<Real>(form, tally, mask, copy);
      found.bin = bin;
      found.inside = inside;
    }
    return found;
  }

 private:
  static constexpr std::uint64_t candidates = axes_of(Kind);

  template <class Real>
  static MCSIM_APART FoundBin<Real> by_each_filter(const TallyForm& form, const TallyView& tally,
                                                   Mask<Real> mask, Coordinates<Real>& at) {
    FoundBin<Real> found{splat<Word<Real>>(tally.first_bin), mask};
    if (form.is_framed) {
      const auto& [origin, x, y, z] = *tally.frame;
      const Vec3<Real> own = at.point;
      at.point = along(along(along(splat3<Real>(origin), x, own.x), y, own.y), z, own.z);
    }
    const auto apply = [&](std::uint32_t number) MCSIM_LAMBDA {
      TallyAxes::visit<candidates>(form.axes >> (8 * number) & 0xFFU, [&](auto axis) MCSIM_LAMBDA {
        const Filter& filter = tally.filters[number];
        auto value = decltype(axis)::template of<Math>(at);
        // Bins of azimuth may start anywhere on the circle.
        if constexpr (decltype(axis)::info.quantity == AxisInfo::Quantity::azimuth)
          value = fma(floor((value - filter.from) * 0.25F), -4.F, value);
        found.add(filter, (form.uneven >> number & 1U) != 0, value);
      });
    };
    if constexpr (FormIsKnown) {
      for_each_constant<max_filters>([&](auto number) MCSIM_LAMBDA {
        if (number.value < form.filter_count) apply(number.value);
      });
    } else {
      for (std::uint32_t number = 0; number < form.filter_count; ++number) apply(number);
    }
    return found;
  }
};

}  // namespace mcsim
