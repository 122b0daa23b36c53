// Woodcock's method (1965): a history flies as if through a majorant medium, whatever the voxels
// hold, and only a share of its collisions are real.
#pragma once

#include "core/kernel/transport/problem.hpp"

namespace mcsim {

template <class Problem>
inline constexpr bool may_use_woodcock =
    Problem::Physics::traits.has_density&& std::is_same_v<typename Problem::Geometry, Voxels>;

/// Loads the medium that a history flies through where the geometry has medium `number`.
template <class Math, class Problem, class Lanes, class Medium, class Number>
MCSIM_INLINE void load_medium(const Problem& problem, Lanes mask, Medium& medium, Number number) {
  if constexpr (may_use_woodcock<Problem>) {
    if (problem.geometry.fine_media != nullptr) number = splat<Number>(problem.physics.majorant);
  }
  problem.physics.template load<Math>(mask, medium, number);
}

/// Returns the lanes whose collision is real, and gives them the medium of their voxel.
template <class Math, class Real, class Problem, class Location, class Medium>
MCSIM_INLINE Mask<Real> real_collisions(const Problem& problem, Mask<Real> mask, Real uniform,
                                        Location& location, Medium& medium) {
  problem.geometry.resolve(mask, location, Vec3<Real>{});
  Medium actual = medium;
  problem.physics.template load<Math>(mask, actual, location.medium());
  mask = mask && uniform * medium.attenuation < actual.attenuation;
  set_members<Real>(mask, medium, actual);
  return mask;
}

}  // namespace mcsim
