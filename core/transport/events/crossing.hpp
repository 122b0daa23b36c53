// A history at a face.
#pragma once

#include "core/transport/walker.hpp"

namespace mcsim {

template <class Walker>
MCSIM_INLINE typename Walker::Medium medium_beyond(const Walker& walker,
                                                   const typename Walker::Problem& problem,
                                                   typename Walker::Lanes mask,
                                                   const typename Walker::Face& face) {
  typename Walker::Medium next = walker.medium;
  load_medium<typename Walker::Math>(problem, mask, next, face.medium());
  return next;
}

/// Into the next medium, or out of the geometry.
template <class Walker>
MCSIM_INLINE void pass(Walker& walker, const typename Walker::Problem& problem,
                       typename Walker::Lanes mask, const typename Walker::Face& face,
                       const typename Walker::Medium& next) {
  walker.leave(mask, face.kind);
  mask = mask && !has(face.kind, face::leaves);
  problem.geometry.enter(mask, walker.place, face);
  set_members<typename Walker::Real>(mask, walker.medium, next);
}

/// Reflects from the face, or passes it.
template <class Walker, class Real = typename Walker::Real>
MCSIM_INLINE void cross(Walker& walker, const typename Walker::Problem& problem, Mask<Real> mask) {
  using Math = typename Walker::Math;
  mask = known_any(mask);
  Vec3<Real>& direction = walker.direction;
  const auto face = problem.geometry.template reach_face<Math>(mask, walker.place, direction);
  const auto next = medium_beyond(walker, problem, mask, face);
  const Real cosine = face.cosine(direction);
  walker.keep_flying(mask);

  Real margin = splat<Real>(1.F);  // Negative where Fresnel's law reflects.
  if constexpr (Walker::traits.refracts) {
    const Mask<Real> bends =
        mask && next.index != walker.medium.index && !has(face.kind, face::absorbs | face::mirrors);
    if (any(bends)) {
      const Refraction<Real> refraction = fresnel<Math>(walker.medium.index, next.index, cosine);
      set(bends, margin, walker.uniform(problem, bends) - refraction.reflectance);
      set(bends && margin >= 0.F, direction,
          face.redirect(direction, refraction.sine_ratio, refraction.cosine));
    }
  }
  const Mask<Real> reflects = margin < 0.F || (mask && has(face.kind, face::mirrors));
  set(reflects, direction, face.redirect(direction, splat<Real>(1.F), -cosine));

  const Mask<Real> turns_back = reflects || (mask && has(face.kind, face::wraps));
  set(turns_back, walker.turns,
      margin < 0.F ? walker.turns + problem.limits.reflection_turns : walker.turns + 1U);
  walker.end(turns_back && walker.turns > problem.limits.turns, summary::cut_off);
  pass(walker, problem, mask && !reflects, face, next);
  if (problem.tallies.detectors.count > 0)
    set(mask && walker.ended(), walker.exit_cosine(), face.cosine(direction));
}

}  // namespace mcsim
