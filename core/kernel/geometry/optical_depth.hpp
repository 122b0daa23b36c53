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
/// `attenuation(mask, medium)` gives the attenuation of the media with those numbers.
///
/// The ray goes where a particle would that is never scattered, refracted or reflected by an index.
/// A mirror reflects it and a periodic face takes it to the opposite side, so it is straight in the
/// unfolded geometry, and can be aimed at a point's mirror image. In a grid for Woodcock's method
/// it goes voxel by voxel, and gets the true depth. It always ends, after `most_steps` faces at
/// most, and goes no further once its depth has passed `most_depth`.
///
/// `location` must be inside. Where `start` has left one outside, call `reach_face` and `enter`.
template <class Math, class Real, GeometryModel<Real, Math> Geometry, class Attenuation>
MCSIM_INLINE RayPassage<Real, Geometry> optical_depth(
    const Geometry& geometry, Mask<Real> mask,
    const typename Geometry::template Location<Real>& location, const Vec3<Real>& direction,
    Real distance, Attenuation attenuation, std::uint32_t most_steps = most_ray_steps,
    float most_depth = endless) {
  MCSIM_ASSERT(mask, !(distance < 0.F));
  MCSIM_ASSERT(mask, !(abs(dot(direction, direction) - 1.F) > 0.01F));
  RayPassage<Real, Geometry> ray{location, direction};
  for (; most_steps > 0 && any(mask); --most_steps) {
    if constexpr ((Geometry::features & feature::woodcock) != 0)
      geometry.template confine<Math>(mask, ray.location, ray.direction);
    const Real left = max(min(distance, endless) - ray.length, 0.F);
    const Real to_face =
        geometry.template distance_to_face<Math>(mask, ray.location, ray.direction, left);
    const Real step = mask ? min(to_face, left) : Real{};
    set(mask, ray.depth, fma(step, attenuation(mask, ray.location.medium()), ray.depth));
    ray.length += step;
    geometry.move(ray.location, ray.direction, step);

    mask = mask && to_face < left && ray.depth <= most_depth;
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

}  // namespace mcsim
