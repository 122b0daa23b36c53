// From an event's coordinates to the number of a bin.
#pragma once

#include "core/kernel/math/search.hpp"
#include "core/kernel/math/vec3.hpp"

namespace mcsim {

/// A bin holds its lower edge, and the last bin its upper edge too.
struct BinAxis {
  float from, to;
  float scale, offset;  ///< From a coordinate to a bin, if the bins are even.
  std::uint32_t last;
  std::uint32_t stride;  ///< 0 if the tally lacks this axis; the rest then sends all to bin 0.
  const float* edges;    ///< Null if the bins are even.
};

template <class Real>
struct Coordinates {
  Vec3<Real> point;
  Real time;
  Word<Real> medium;
  Real versine;  ///< 1 - cos of the angle of exit.
  Real energy;
};

template <class Real>
struct FoundBin {
  Word<Real> bin;
  Mask<Real> inside;

  MCSIM_INLINE void add_even(const BinAxis& axis, Real value) {
    inside = inside && value >= axis.from && value <= axis.to;
    bin += min(to_word(fma(value, axis.scale, axis.offset)), axis.last) * axis.stride;
  }

  MCSIM_INLINE void add(const BinAxis& axis, Real value) {
    if (axis.stride == 0) return;
    if (axis.edges == nullptr) return add_even(axis, value);
    inside = inside && value >= axis.from && value <= axis.to;
    bin += find_interval(inside, axis.edges, axis.last + 1, value) * axis.stride;
  }
};

/// The two common layouts are found without asking each axis what it is. In the first, the axes
/// begin at 0.
enum class Layout : std::int32_t { even_zr, even_xyzt, general };

inline constexpr std::uint32_t no_bin = ~0U;

/// From the kernel's coordinates to those of a tally's axes, where they are turned or `r` is not
/// about the kernel's origin.
struct TallyFrame {
  Vec3<float> origin, x, y, z;
};

struct Binning {
  std::uint32_t first_bin;
  Layout layout;
  BinAxis x, y, z, r, t, angle, energy;
  const std::uint32_t* material_bins;  ///< By medium, times the stride; null without that axis.
  const TallyFrame* frame;             ///< Null if none is needed; else the layout is general.
  bool counts_particles;               ///< In place of their weight.

  template <class Math, class Real>
  static MCSIM_INLINE Real radius(const Vec3<Real>& point) {
    return Math::root(fma(point.x, point.x, point.y * point.y));
  }

  template <class Math, bool HasEnergy, class Real>
  MCSIM_INLINE FoundBin<Real> find(Mask<Real> mask, const Coordinates<Real>& at) const {
    FoundBin<Real> found{splat<Word<Real>>(first_bin), mask};
    if (layout == Layout::even_zr) {
      const Real distance = radius<Math>(at.point);
      found.inside = mask && at.point.z >= z.from && at.point.z <= z.to && distance <= r.to;
      found.bin += min(to_word(at.point.z * z.scale), z.last) * z.stride +
                   min(to_word(distance * r.scale), r.last);
    } else if (layout == Layout::even_xyzt) {
      found.add_even(x, at.point.x);
      found.add_even(y, at.point.y);
      found.add_even(z, at.point.z);
      if (t.stride != 0) found.add_even(t, at.time);
    } else {
      found = find_in_any_layout<Math, HasEnergy, Real>(mask, at);
    }
    return found;
  }

  template <class Math, bool HasEnergy, class Real>
  MCSIM_APART FoundBin<Real> find_in_any_layout(Mask<Real> mask, Coordinates<Real> at) const {
    FoundBin<Real> found{splat<Word<Real>>(first_bin), mask};
    if (frame != nullptr) {
      const Vec3<Real> own = at.point;
      at.point = along(along(along(splat3<Real>(frame->origin), frame->x, own.x), frame->y, own.y),
                       frame->z, own.z);
    }
    found.add(x, at.point.x);
    found.add(y, at.point.y);
    found.add(z, at.point.z);
    if (r.stride != 0) found.add(r, radius<Math>(at.point));
    found.add(t, at.time);
    found.add(angle, at.versine);
    if constexpr (HasEnergy) found.add(energy, at.energy);
    if (material_bins != nullptr) {
      Word<Real> offset{};
      gather(found.inside, offset, material_bins, at.medium);
      found.bin += offset;
      found.inside = found.inside && offset != no_bin;
    }
    return found;
  }
};

}  // namespace mcsim
