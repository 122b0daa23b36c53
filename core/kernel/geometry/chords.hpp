// Where one ray crosses a sphere, a box or a cylinder.
#pragma once

#include "core/kernel/math/vec3.hpp"

namespace mcsim {

/// The stretch of a line that is inside a convex solid, as distances from the ray's start. It
/// begins as the whole line, and each of the solid's surfaces narrows it.
struct Chord {
  float enter = -endless, exit = endless;
  std::uint32_t enter_surface = 0, exit_surface = 0;

  MCSIM_INLINE Chord() {}  // NOLINT(modernize-use-equals-default): it must be inlined.

  [[nodiscard]] MCSIM_INLINE bool exists() const { return enter < exit; }

  MCSIM_INLINE void narrow(float from, std::uint32_t from_surface, float to,
                           std::uint32_t to_surface) {
    if (from > enter) {
      enter = from;
      enter_surface = from_surface;
    }
    if (to < exit) {
      exit = to;
      exit_surface = to_surface;
    }
  }

  /// Between two planes, which are the surfaces `first` and `first` + 1.
  template <class Math>
  MCSIM_INLINE void between(float low, float high, float position, float direction,
                            std::uint32_t first) {
    if (abs(direction) < 1 / endless) {
      if (position < low || position > high) enter = endless;
      return;
    }
    const float inverse = Math::divide(1.F, direction);
    const bool up = direction > 0;
    narrow(((up ? low : high) - position) * inverse, first + (up ? 0 : 1),
           ((up ? high : low) - position) * inverse, first + (up ? 1 : 0));
  }

  template <class Math>
  MCSIM_INLINE void in_box(const Vec3<float>& low, const Vec3<float>& high,
                           const Vec3<float>& point, const Vec3<float>& direction) {
    between<Math>(low.x, high.x, point.x, direction.x, 0);
    between<Math>(low.y, high.y, point.y, direction.y, 2);
    between<Math>(low.z, high.z, point.z, direction.z, 4);
  }

  /// Within `radius` of a centre, moving at `velocity`. Working from the nearest approach keeps
  /// the precision of a small, distant surface (Haines et al., Ray Tracing Gems, 2019).
  template <class Math>
  MCSIM_INLINE void within(float radius, const Vec3<float>& offset, const Vec3<float>& velocity,
                           std::uint32_t surface) {
    const float speed_squared = dot(velocity, velocity);
    if (speed_squared < 1e-20F) {
      if (dot(offset, offset) > radius * radius) enter = endless;
      return;
    }
    const float inverse = Math::divide(1.F, speed_squared);
    const float nearest = -dot(offset, velocity) * inverse;
    const Vec3<float> miss = along(offset, velocity, nearest);
    const float squared = fma(radius, radius, -dot(miss, miss));
    const float half = Math::root(max(squared, 0.F) * inverse);
    narrow(squared > 0 ? nearest - half : endless, surface, nearest + half, surface);
  }
};

/// The largest of the gaps along the axes: at most the distance to the box, and negative inside.
MCSIM_INLINE float gap_to_box(const Vec3<float>& low, const Vec3<float>& high,
                              const Vec3<float>& point) {
  const Vec3<float> below = low - point;
  const Vec3<float> above = point - high;
  return max(max(max(below.x, above.x), max(below.y, above.y)), max(below.z, above.z));
}

enum class Form : std::uint32_t { sphere, box, cylinder };

/// One solid, of any form. Surfaces 0 to 5 are a box's faces, 0 and 1 a cylinder's caps, and
/// `curved` the rest.
struct SolidView {
  static constexpr std::uint32_t curved = 6;

  Vec3<float> a;  ///< A sphere's centre, a box's low corner, or a cylinder's start.
  Vec3<float> b;  ///< Zero, a box's high corner, or a cylinder's unit axis.
  float radius, length;
  /// Along each axis, the size of the numbers from which its surfaces are worked out; 0 for a box.
  Vec3<float> scale;
  Form form;
  std::uint32_t medium;

  /// The part of `v` across a cylinder's axis; all of it for a sphere.
  [[nodiscard]] MCSIM_INLINE Vec3<float> radial(const Vec3<float>& v) const {
    return along(v, b, -dot(v, b));
  }

  /// Negative inside, and never larger than the distance to the surface.
  template <class Math>
  [[nodiscard]] MCSIM_INLINE float gap(const Vec3<float>& point) const {
    if (form == Form::box) return gap_to_box(a, b, point);
    const Vec3<float> outward = radial(point - a);
    const float to_side = Math::root(dot(outward, outward)) - radius;
    if (form == Form::sphere) return to_side;
    const float height = dot(point - a, b);
    return max(to_side, max(-height, height - length));
  }

  template <class Math>
  [[nodiscard]] MCSIM_INLINE Chord chord(const Vec3<float>& point,
                                         const Vec3<float>& direction) const {
    Chord chord;
    if (form == Form::box) {
      chord.in_box<Math>(a, b, point, direction);
      return chord;
    }
    chord.within<Math>(radius, radial(point - a), radial(direction), curved);
    if (form == Form::cylinder)
      chord.between<Math>(0, length, dot(point - a, b), dot(direction, b), 0);
    return chord;
  }

  /// Moves a point that is nearly on `surface` onto it, and returns a unit normal of either sign.
  template <class Math>
  MCSIM_INLINE Vec3<float> settle(Vec3<float>& point, std::uint32_t surface) const {
    if (form == Form::box) {
      const Vec3<float> corner = surface % 2 == 0 ? a : b;
      const std::uint32_t axis = surface / 2;
      point = {axis == 0 ? corner.x : point.x, axis == 1 ? corner.y : point.y,
               axis == 2 ? corner.z : point.z};
      return {axis == 0 ? 1.F : 0.F, axis == 1 ? 1.F : 0.F, axis == 2 ? 1.F : 0.F};
    }
    const Vec3<float> offset = surface == curved ? radial(point - a) : point - a;
    const Vec3<float> normal = surface == curved ? unit<Math>(offset) : b;
    const float level = surface == curved ? radius : (surface == 0 ? 0 : length);
    point = along(point, normal, level - dot(offset, normal));
    return normal;
  }
};

}  // namespace mcsim
