// The optical depth along a ray, in any geometry. An estimator that sends a share of a particle
// straight to a point or a pixel weighs it by exp(-depth).
#pragma once

#include "core/kernel/geometry/face.hpp"

namespace mcsim {

/// What a ray has passed through, and where it stopped.
template <class Real, class Geometry>
struct RayPassage {
  typename Geometry::template Location<Real> location;  ///< On the inner side of any exit.
  Vec3<Real> direction;                                 ///< After any mirrors.
  Real depth{};                                         ///< The integral of the attenuation.
  Real length{};
  Word<Real> exit{};         ///< The kind of face that it left by, or 0 if it is still inside.
  Vec3<Real> exit_normal{};  ///< Outward.
  Mask<Real> cut_off{};      ///< It ran out of steps, so its true depth may be greater.
};

/// Only a ray among mirrors or periodic faces is likely to need so many.
inline constexpr std::uint32_t most_ray_steps = 1U << 20;

/// Follows a ray for `distance`, which may be `endless`, or until it leaves the geometry.
/// `visit(mask, medium, length)` is told of each stretch, and returns the lanes that are to go on.
///
/// The ray goes where a particle would that is never scattered, refracted or reflected by an index.
/// A mirror reflects it and a periodic face takes it to the opposite side, so it is straight in the
/// unfolded geometry, and can be aimed at a point's mirror image. It always ends, after
/// `most_steps` faces at most. In a geometry for Woodcock's method it meets every medium if it
/// `is_confined`, and otherwise only finds the way out.
///
/// `location` must be inside. Where `start` has left one outside, call `reach_face` and `enter`.
template <class Math, class Real, GeometryModel<Real, Math> Geometry, class Visit>
MCSIM_INLINE RayPassage<Real, Geometry> follow_ray(
    const Geometry& geometry, Mask<Real> mask,
    const typename Geometry::template Location<Real>& location, const Vec3<Real>& direction,
    Real distance, Visit visit, [[maybe_unused]] bool is_confined = true,
    std::uint32_t most_steps = most_ray_steps) {
  MCSIM_ASSERT(mask, !(distance < 0.F));
  MCSIM_ASSERT(mask, !(abs(dot(direction, direction) - 1.F) > 0.01F));
  RayPassage<Real, Geometry> ray{location, direction};
  for (; most_steps > 0 && any(mask); --most_steps) {
    if constexpr ((Geometry::features & feature::woodcock) != 0) {
      if (is_confined) geometry.template confine<Math>(mask, ray.location, ray.direction);
    }
    const Real left = max(min(distance, endless) - ray.length, 0.F);
    const Real to_face =
        geometry.template distance_to_face<Math>(mask, ray.location, ray.direction, left);
    const Real step = mask ? min(to_face, left) : Real{};
    const Mask<Real> goes_on = visit(mask, ray.location.medium(), step);
    ray.length += step;
    geometry.move(ray.location, ray.direction, step);

    mask = mask && to_face < left && goes_on;
    if (!any(mask)) break;
    const auto face = geometry.template reach_face<Math>(mask, ray.location, ray.direction);
    const Mask<Real> leaves = mask && has(face.kind, face::leaves);
    const Mask<Real> mirrored = mask && has(face.kind, face::mirrors);
    set(leaves, ray.exit, face.kind);
    set(leaves, ray.exit_normal, face.normal(ray.direction));
    set(mirrored, ray.direction,
        face.redirect(ray.direction, splat<Real>(1.F), -face.cosine(ray.direction)));
    mask = mask && !leaves;
    geometry.enter(mask && !mirrored, ray.location, face);
  }
  ray.cut_off = mask;
  return ray;
}

/// The same with the ray's depth, past `most_depth` of which it goes no further.
/// `attenuation(mask, medium)` gives the attenuation of the media with those numbers.
template <class Math, class Real, GeometryModel<Real, Math> Geometry, class Attenuation>
MCSIM_INLINE RayPassage<Real, Geometry> optical_depth(
    const Geometry& geometry, Mask<Real> mask,
    const typename Geometry::template Location<Real>& location, const Vec3<Real>& direction,
    Real distance, Attenuation attenuation, std::uint32_t most_steps = most_ray_steps,
    float most_depth = endless, bool is_confined = true) {
  Real depth{};
  const auto add = [&](Mask<Real> lanes, Word<Real> medium, Real length) MCSIM_LAMBDA {
    set(lanes, depth, fma(length, attenuation(lanes, medium), depth));
    return depth <= most_depth;
  };
  auto ray = follow_ray<Math, Real>(geometry, mask, location, direction, distance, add, is_confined,
                                    most_steps);
  ray.depth = depth;
  return ray;
}

/// The medium at a point inside a geometry for Woodcock's method.
template <class Math, class Real, class Geometry>
MCSIM_INLINE Word<Real> medium_within(const Geometry& geometry, Mask<Real> mask,
                                      const Vec3<Real>& point) {
  typename Geometry::template Location<Real> location{};
  location.position = point;
  geometry.template resolve<Math>(mask, location, Vec3<Real>{});
  return location.medium();
}

/// Remembers a function of the medium, which neighbouring stretches of a ray mostly share.
template <class Real, class Function>
class ByMedium {
 public:
  MCSIM_INLINE explicit ByMedium(Function function) : function_(function) {}

  MCSIM_INLINE Real operator()(Mask<Real> mask, Word<Real> medium) {
    mask = mask && medium != known_;
    if (any(mask)) set(mask, value_, function_(mask, medium));
    set(mask, known_, medium);
    return value_;
  }

 private:
  Function function_;
  Word<Real> known_ = splat<Word<Real>>(no_medium);
  Real value_{};
};

template <class Real, class Function>
MCSIM_INLINE ByMedium<Real, Function> by_medium(Function function) {
  return ByMedium<Real, Function>(function);
}

}  // namespace mcsim
