// The flight in from a distant source.
#pragma once

#include "core/kernel/math/vec3.hpp"

namespace mcsim {

/// A float cannot hold both where a distant ray starts and the detail that it is aimed at. So rays
/// are drawn about the source's own centre and axis, and are brought to the geometry in doubles.
/// Those round alike on every processor too.
struct DistantSource {
  Vec3<double> position;    ///< From `target`.
  Vec3<double> u, v, axis;  ///< The source's own axes, along which its rays are given.
  Vec3<double> target;      ///< The centre of the geometry, or a point on the near face of layers.
  double standoff;          ///< How far short of the target rays stop; 0 for layers.
  double slowness;          ///< The time for a unit length of the flight.
  double epoch;             ///< The time that the kernel counts as 0.

  /// Turns a ray along the source's own axes into one near the geometry, and returns the time at
  /// which it gets there. A ray that heads away stays at the source.
  MCSIM_INLINE float fly_in(Vec3<float>& point, Vec3<float>& direction) const {
    const Vec3<double> from = plus(position, turned(point), 1);
    const Vec3<double> heading = turned(direction);
    const double squared = inner(heading, heading);
    const bool to_plane = standoff == 0;
    const double closing = to_plane ? heading.z : squared;
    const double gap = to_plane ? -from.z : -inner(from, heading) - standoff;
    const bool arrives = gap * closing > 0;
    const double distance = arrives ? gap / closing : 0;

    Vec3<double> arrival = plus(from, heading, distance);
    if (arrives && to_plane) arrival.z = 0;
    point = narrowed(plus(target, arrival, 1));
    direction = narrowed(heading);
    // The heading's length is 1 to a float's precision, so this mean is its root to a double's.
    return static_cast<float>(distance * (1 + squared) / 2 * slowness - epoch);
  }

  /// A point of the geometry, along the source's own axes and from its centre.
  [[nodiscard]] MCSIM_INLINE Vec3<float> as_seen(const Vec3<float>& point) const {
    const Vec3<double> away = plus(plus({point.x, point.y, point.z}, target, -1), position, -1);
    return narrowed({inner(away, u), inner(away, v), inner(away, axis)});
  }

 private:
  static MCSIM_INLINE Vec3<double> plus(const Vec3<double>& a, const Vec3<double>& b,
                                        double times) {
    return {a.x + b.x * times, a.y + b.y * times, a.z + b.z * times};
  }
  static MCSIM_INLINE double inner(const Vec3<double>& a, const Vec3<double>& b) {
    return a.x * b.x + a.y * b.y + a.z * b.z;
  }
  static MCSIM_INLINE Vec3<float> narrowed(const Vec3<double>& a) {
    return {static_cast<float>(a.x), static_cast<float>(a.y), static_cast<float>(a.z)};
  }
  [[nodiscard]] MCSIM_INLINE Vec3<double> turned(const Vec3<float>& own) const {
    return plus(plus(plus({}, u, own.x), v, own.y), axis, own.z);
  }
};

}  // namespace mcsim
