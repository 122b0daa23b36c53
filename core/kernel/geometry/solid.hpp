// One entry in a list of solids.
#pragma once

#include "core/kernel/geometry/compound.hpp"

namespace mcsim {

/// Spheres, upright boxes and cylinders are so common that they have code of their own.
enum class Form : std::uint32_t { sphere, box, cylinder, compound, lattice };

/// A bit for each Form that a list of solids holds, and one if any of its universes is a grid.
namespace forms {
MCSIM_INLINE constexpr std::uint32_t bit_of(Form form) {
  return 1U << static_cast<std::uint32_t>(form);
}
inline constexpr std::uint32_t in_grids = 1U << 8;
/// A kernel that is compiled for one scenario defines the macro, and has no code for the rest.
#ifdef MCSIM_SOLID_FORMS
inline constexpr std::uint32_t possible = MCSIM_SOLID_FORMS;
#else
inline constexpr std::uint32_t possible = ~0U;
#endif
}  // namespace forms

/// The way from a point to the middle of the largest ball that touches a solid's nearest surface.
struct Retreat {
  Vec3<float> direction;
  float limit;  ///< The ball's centre may move this far before the solid is in its way again.
};

/// Surfaces 0 to 5 are a box's faces, 0 and 1 a cylinder's caps, and `curved` the rest.
struct alignas(16) SolidView {
  static constexpr std::uint32_t curved = 6;

  Vec3<float> a;  ///< A sphere's centre, a cylinder's start, or else the low corner of its bounds.
  float radius;
  Vec3<float> b;  ///< Zero, a cylinder's unit axis, or else the high corner.
  Form form;
  /// Along each axis, the size of the numbers from which its surfaces are worked out; 0 for a box.
  Vec3<float> scale;
  float length;  ///< A cylinder's. For a shell, the radius of its hole.
  std::uint32_t medium;
  /// A compound's terms. `first` is also a lattice's number, and `count` is 1 for a shell.
  std::uint32_t first, count;

  [[nodiscard]] MCSIM_INLINE bool is(Form wanted) const {
    constexpr std::uint32_t possible = forms::possible & ~forms::in_grids;
    return possible == forms::bit_of(wanted) ||
           ((possible & forms::bit_of(wanted)) != 0 && form == wanted);
  }

  /// Whether it is a sphere that shows everywhere but in a concentric hole.
  [[nodiscard]] MCSIM_INLINE bool is_shell() const { return is(Form::sphere) && count != 0; }

  // The rest is for the first three forms.

  /// The part of `v` across a cylinder's axis; all of it for a sphere.
  [[nodiscard]] MCSIM_INLINE Vec3<float> radial(const Vec3<float>& v) const {
    return is(Form::sphere) ? v : along(v, b, -dot(v, b));
  }

  /// Negative inside, and never larger than the distance to the surface.
  template <class Math>
  [[nodiscard]] MCSIM_INLINE float gap(const Vec3<float>& point) const {
    if (is(Form::box)) return gap_to_box(a, b, point);
    const Vec3<float> outward = radial(point - a);
    const float to_side = Math::root(dot(outward, outward)) - radius;
    if (is(Form::sphere)) return to_side;
    const float height = dot(point - a, b);
    return max(to_side, max(-height, height - length));
  }

  /// A quick test, which is true only if the whole line passes wide of a cylinder.
  [[nodiscard]] MCSIM_INLINE bool is_missed(const Vec3<float>& point,
                                            const Vec3<float>& direction) const {
    const Vec3<float> across = cross_product(direction, b);
    const float miss = dot(across, point - a);
    return is(Form::cylinder) &&
           miss * miss > radius * radius * fma(dot(across, across), 1.1F, 1e-3F);
  }

  template <class Math>
  [[nodiscard]] MCSIM_INLINE Chord chord(const Vec3<float>& point,
                                         const Vec3<float>& direction) const {
    Chord chord;
    if (is(Form::box)) {
      chord.in_box<Math>(a, b, point, direction);
      return chord;
    }
    chord.within<Math>(radius, radial(point - a), radial(direction), curved);
    if (is(Form::cylinder)) chord.between<Math>(0, length, dot(point - a, b), dot(direction, b), 0);
    return chord;
  }

  template <class Math>
  [[nodiscard]] MCSIM_INLINE Tangent tangent(const Vec3<float>& point,
                                             std::uint32_t surface) const {
    if (is(Form::box)) return Block{a, b}.tangent(point, surface);
    const Vec3<float> offset = surface == curved ? radial(point - a) : point - a;
    const Vec3<float> normal =
        surface == curved ? unit<Math>(offset) : b * (surface == 0 ? -1.F : 1.F);
    const float level = surface == curved ? radius : (surface == 0 ? 0 : length);
    return {normal, dot(offset, normal) - level, surface != curved};
  }

  /// The point may be inside the solid, or outside it.
  template <class Math>
  [[nodiscard]] MCSIM_INLINE Retreat retreat(const Vec3<float>& point, bool is_inside) const {
    // The gaps to the nearest surface and to the next, with the first one's outward normal.
    float nearest = -endless, next = -endless;
    Vec3<float> normal{};
    const auto add = [&](float gap, const Vec3<float>& outward) MCSIM_LAMBDA {
      next = max(next, min(gap, nearest));
      if (gap > nearest) normal = outward;
      nearest = max(nearest, gap);
    };
    const auto add_planes = [&](float below, float above, const Vec3<float>& axis) MCSIM_LAMBDA {
      add(max(below, above), axis * (below > above ? -1.F : 1.F));
      next = max(next, min(below, above));
    };
    if (is(Form::box)) {
      add_planes(a.x - point.x, point.x - b.x, {1, 0, 0});
      add_planes(a.y - point.y, point.y - b.y, {0, 1, 0});
      add_planes(a.z - point.z, point.z - b.z, {0, 0, 1});
    } else {
      const Vec3<float> outward = radial(point - a);
      const float distance = Math::root(dot(outward, outward));
      add(distance - radius, outward * Math::divide(1.F, max(distance, 1 / endless)));
      next = -distance - radius;
      const float height = dot(point - a, b);
      if (is(Form::cylinder)) add_planes(-height, height - length, b);
    }
    if (is_inside) return {normal * -1.F, 0.5F * (nearest - next)};
    return {normal, endless};
  }
};

}  // namespace mcsim
