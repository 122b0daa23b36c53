// The weight that a steered history should have, by its place, its energy and its time.
#pragma once

#include "core/kernel/math/vec3.hpp"

namespace mcsim {

/// The cells of a mesh along one axis. The first and the last reach on without end.
struct WindowAxis {
  static constexpr std::uint32_t guide_steps = 1024;

  const float* ends;  ///< Where each cell ends. The last end is infinite.
  /// For each of many even steps, the first cell that a point there can be in. It spares a search.
  const std::uint32_t* guide;
  float scale, offset;  ///< From a coordinate to a step.
  std::uint32_t stride;

  [[nodiscard]] MCSIM_INLINE std::uint32_t place_of(float coordinate) const {
    const float step = min(max(fma(coordinate, scale, offset), 0.F), guide_steps - 1.F);
    std::uint32_t cell = guide[to_word(step)];
    while (coordinate > ends[cell]) ++cell;
    return cell * stride;
  }
};

template <class Real>
struct Window {
  Real weight;
  Real path;  ///< A history may go about this far before its window changes much.
};

/// Weight windows (Booth and Hendricks 1984) on a mesh. A history that is more than twice as heavy
/// as its window's weight is split, and one that is less than half as heavy plays roulette.
struct WeightWindows {
  static constexpr std::uint32_t most_groups = 12;
  /// No weight is raised further, which keeps totals far from the targets from being all noise.
  static constexpr float heaviest = 32;
  static constexpr float most_copies = 256;
  static constexpr std::uint32_t deepest_split = 128;
  /// In free paths: the least between two looks, and the way to the first.
  static constexpr float least_step = 0.5F;

  const Window<float>* cells;  ///< Null unless the run is steered.
  WindowAxis x, y, z;
  float group_ends[most_groups];  ///< Rising energies, for all the groups but the last.
  std::uint32_t groups, group_stride;
  float slices_per_time, slice_offset, last_slice;  ///< Time is cut into even slices.
  std::uint32_t slice_stride;
  /// A history's windows double for every so many copies that it has run, up to a weight of 1. Its
  /// many branches say much the same, so that costs little precision. No history then holds up the
  /// others for long, and each ends however poor the importance.
  float doublings_per_copy;
  std::uint32_t many_copies;  ///< A history with this many counts in the summary as held back.

  /// The weight of a window for a history that has run so many copies.
  template <class Real>
  [[nodiscard]] MCSIM_INLINE Real eased(const Window<Real>& window, Word<Real> copies) const {
    const Real doublings = fma(to_real(bits_as<Int<Real>>(copies)), doublings_per_copy, -0.5F);
    // The bits of a float are nearly its logarithm.
    const Real factor = bits_as<Real>(to_word((min(max(doublings, 0.F), 100.F) + 127.F) * 0x1p23F));
    return max(window.weight, min(window.weight * factor, 1.F));
  }

  template <bool HasEnergy, class Real>
  [[nodiscard]] MCSIM_INLINE Window<Real> at(Mask<Real> mask, const Vec3<Real>& point, Real energy,
                                             Real time) const {
    const Real slice = min(max(fma(time, slices_per_time, slice_offset), 0.F), last_slice);
    Word<Real> place = to_word(slice) * slice_stride;
    if constexpr (HasEnergy) {
      for (std::uint32_t group = 0; group + 1 < groups; ++group)
        set(energy > group_ends[group], place, place + group_stride);
    }
    Window<Real> window{splat<Real>(1.F), Real{}};
    for_each_lane(mask, [&](int lane) MCSIM_LAMBDA {
      const Vec3<float> own = lane_of(point, lane);
      set_lane(place, lane,
               lane_of(place, lane) + x.place_of(own.x) + y.place_of(own.y) + z.place_of(own.z));
    });
    gather(mask, window, cells, place);
    return window;
  }
};

}  // namespace mcsim
