// A camera as kernels see it: an ideal lens outside the geometry, and the pixels of its focal
// plane.
#pragma once

#include <cstdint>

#include "core/kernel/math/vec3.hpp"
#include "core/kernel/tally/meter.hpp"
#include "core/kernel/tally/tally.hpp"

namespace mcsim {

/// The directions within some angle of an axis.
template <class Real>
struct DirectionCone {
  Vec3<Real> axis;
  Real versine;  ///< 1 - cos of that angle.

  [[nodiscard]] MCSIM_INLINE Mask<Real> holds(const Vec3<Real>& direction) const {
    const Vec3<Real> turn = direction - axis;
    return 0.5F * dot(turn, turn) <= versine;
  }
  [[nodiscard]] MCSIM_INLINE Real solid_angle() const { return two_pi * versine; }
};

/// Parallel flat faces that a camera looks through. Behind them Snell's law tells which directions
/// lead to it, so a collision can send it an estimate.
struct Pane {
  Vec3<float> normal;  ///< Outward.
  Vec3<float> ahead;   ///< About the direction that leads to the camera from just behind them.

  template <class Real>
  [[nodiscard]] MCSIM_INLINE Mask<Real> has(const Vec3<Real>& face_normal) const {
    return are_parallel(splat3<Real>(normal), face_normal);
  }

  /// It allows for the rounding of a flat mesh's nodes.
  template <class Real>
  static MCSIM_INLINE Mask<Real> are_parallel(const Vec3<Real>& one, const Vec3<Real>& other) {
    return dot(one - other, one - other) < 1e-9F;
  }
};

/// A history's way since it last scattered, which tells whether an estimate has stood for it.
template <class Real>
struct Sight {
  /// A `phase` for which no estimate is made, since all its light goes exactly one way.
  static constexpr float hidden = 1;

  Vec3<Real> from;
  Real phase;         ///< The phase function there, as OpticalMedium::g_or_table has it.
  Real versine;       ///< 1 - cos of the angle that it scattered through.
  Vec3<Real> normal;  ///< The normal of the faces that have refracted it, or zero if none has.

  MCSIM_INLINE void begin(Mask<Real> mask, const Vec3<Real>& point, Real its_phase,
                          Real its_versine) {
    set_members<Real>(mask, *this, Sight{point, its_phase, its_versine, Vec3<Real>{}});
  }
  [[nodiscard]] MCSIM_INLINE Mask<Real> is_straight() const { return dot(normal, normal) == 0.F; }
  /// Estimates follow no reflection, and no refraction by faces that are not parallel.
  MCSIM_INLINE void lose(Mask<Real> mask) { set(mask, phase, +hidden); }
  MCSIM_INLINE void refract(Mask<Real> mask, const Vec3<Real>& face_normal) {
    set(mask && is_straight(), normal, face_normal);
    lose(mask && !Pane::are_parallel(normal, face_normal));
  }
};

struct CameraView {
  RigidFrame<float>
      place;    ///< The middle of the focal plane, the axes u and v, and the way it looks.
  float focus;  ///< From the lens to that plane.
  /// In perspective, the radius of the lens. It is 0 for an orthographic camera, which takes a cone
  /// about its axis from every point.
  float lens_radius;
  float versine;               ///< 1 - cos of that cone's half angle.
  std::uint32_t surroundings;  ///< The number of the medium that it stands in.
  Filter u, v;
  Measure measure;  ///< A pixel is one of its places.
  const Pane* panes;
  std::uint32_t pane_count;  ///< 0 if it only counts exits.

  /// The number of the one pane whose estimates take this way, or `pane_count` if there is none. A
  /// straight way is the same through every pane, and two panes may share the facets of a rough
  /// mesh.
  template <class Real>
  [[nodiscard]] MCSIM_INLINE Word<Real> pane_of(const Sight<Real>& sight) const {
    Word<Real> first = splat<Word<Real>>(pane_count);
    for (std::uint32_t pane = pane_count; pane-- > 0;)
      set(sight.is_straight() || panes[pane].has(sight.normal), first, pane);
    return first;
  }

  /// The directions, outside the geometry, that estimates from this point are spread over. In
  /// perspective they reach past the lens, since refraction shifts a ray a little to one side.
  template <class Math, class Real>
  [[nodiscard]] MCSIM_INLINE DirectionCone<Real> cone_from(const Vec3<Real>& point) const {
    if (lens_radius == 0) return {splat3<Real>(place.z * -1.F), splat<Real>(versine)};
    const Vec3<Real> to_lens = splat3<Real>(along(place.origin, place.z, -focus)) - point;
    const Real squared_sine = min(
        Math::divide(splat<Real>(1.5F * lens_radius * lens_radius), dot(to_lens, to_lens)), 1.F);
    return {unit<Math>(to_lens), Math::divide(squared_sine, 1.F + Math::root(1.F - squared_sine))};
  }

  /// The distance along a ray to the plane of the lens, which is negative if it does not get there.
  template <class Math, class Real>
  [[nodiscard]] MCSIM_INLINE Real distance_along(const Vec3<Real>& point,
                                                 const Vec3<Real>& direction) const {
    const Real height = dot(point - splat3<Real>(place.origin), splat3<Real>(place.z)) + focus;
    const Real closing = -dot(direction, splat3<Real>(place.z));
    return closing > 0.F ? Math::divide(height, max(closing, 1e-6F)) : splat<Real>(-1.F);
  }

  /// The pixel of a ray that has left the geometry, if it passes the aperture. A lens images all
  /// the rays whose lines meet its focal plane at one point.
  template <class Math, class Real>
  [[nodiscard]] MCSIM_INLINE FoundBin<Real> pixel_of(Mask<Real> mask, const Vec3<Real>& point,
                                                     const Vec3<Real>& direction) const {
    const RigidFrame<Real> frame{splat3<Real>(place.origin), splat3<Real>(place.x),
                                 splat3<Real>(place.y), splat3<Real>(place.z)};
    const Vec3<Real> own = frame.own_point(point);
    const Real closing = -dot(direction, frame.z);
    const Vec3<Real> slope =
        Vec3<Real>{dot(direction, frame.x), dot(direction, frame.y), -closing} *
        Math::divide(splat<Real>(1.F), max(closing, 1e-6F));
    const Vec3<Real> in_focus = along(own, slope, own.z);
    const Vec3<Real> at_lens = along(in_focus, slope, splat<Real>(focus));
    const Mask<Real> passes = lens_radius == 0 ? cone_from<Math>(point).holds(direction)
                                               : fma(at_lens.x, at_lens.x, at_lens.y * at_lens.y) <=
                                                     lens_radius * lens_radius;
    FoundBin<Real> found{Word<Real>{}, mask && passes && closing > 0.F && own.z >= -focus};
    found.add_even(u, in_focus.x);
    found.add_even(v, in_focus.y);
    return found;
  }
};

struct Cameras {
  const CameraView* all;
  std::uint32_t count;
  /// The `ahead` of every pane, each once. A GPU reads the copy of the first as a constant.
  const Vec3<float>* aheads;
  std::uint32_t ahead_count;
  Vec3<float> first_ahead;
  /// A ray that has left the geometry is moved this far on, before it is asked whether it meets
  /// another part. It is 0 for a convex geometry, where none does.
  float leap;
  /// The source is also clear of any face, so births send estimates too.
  bool source_is_isotropic;
};

}  // namespace mcsim
