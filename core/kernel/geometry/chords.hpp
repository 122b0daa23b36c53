// Where one ray crosses planes, boxes, spheres and cylinders.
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

/// Where a ray meets one of the surfaces of a shape.
struct Contact {
  float distance = endless;
  std::uint32_t surface = 0;
};

/// The largest of the gaps along the axes: at most the distance to the box, and negative inside.
MCSIM_INLINE float gap_to_box(const Vec3<float>& low, const Vec3<float>& high,
                              const Vec3<float>& point) {
  const Vec3<float> below = low - point;
  const Vec3<float> above = point - high;
  return max(max(max(below.x, above.x), max(below.y, above.y)), max(below.z, above.z));
}

}  // namespace mcsim
