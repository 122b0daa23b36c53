// The end of a history, or of one of its branches.
#pragma once

#include "core/transport/events/branching.hpp"

namespace mcsim {

/// Scores the tallies of exits, and the detectors.
template <class Walker, class Sink, class Real = typename Walker::Real>
MCSIM_INLINE void score_exit(Walker& walker, const typename Walker::Problem& problem, Sink& sink,
                             Mask<Real> mask) {
  const Tallies& tallies = problem.tallies;
  const Vec3<Real>& direction = walker.direction;
  Coordinates<Real> at = walker.coordinates();
  const Real sine_squared = fma(direction.x, direction.x, direction.y * direction.y);
  at.versine = min(Walker::Math::divide(sine_squared, 1.F + abs(direction.z)), 1.F);

  const auto score = [&](auto... amounts) MCSIM_LAMBDA {
    walker.scorer.at_point(tallies.reflectance, sink, mask && walker.left_by(face::top), at,
                           amounts...);
    walker.scorer.at_point(tallies.transmittance, sink, mask && walker.left_by(face::bottom), at,
                           amounts...);
  };
  if constexpr (Walker::traits.has_density) {
    score(walker.weight, walker.particles(problem));
  } else {
    score(walker.weight);
  }
  if (tallies.detectors.count > 0) {
    mask = mask && walker.left_by(face::leaves) && !has(walker.stage, stage::never_entered);
    walker.scorer.depart(tallies, sink, mask,
                         {at.point, direction, walker.exit_cosine(), walker.time, walker.weight,
                          walker.history.label});
  }
}

/// Scores what is left of histories that have ended, which frees their lanes unless a branch is
/// waiting. Returns the summary's bin that took it.
template <class Walker, class Sink, class Real = typename Walker::Real>
MCSIM_INLINE Word<Real> finish(Walker& walker, const typename Walker::Problem& problem, Sink& sink,
                               Mask<Real> mask) {
  mask = known_any(mask);
  if constexpr (may_use_woodcock<typename Walker::Problem>) {
    if (problem.geometry.fine_media != nullptr)
      problem.geometry.resolve(mask, walker.place, walker.direction);
  }
  const Vec3<Real> point = walker.place.point();
  const Mask<Real> lost = mask && !(abs(point.x + point.y + point.z) < __builtin_inff());
  if (rarely(lost)) {
    walker.end(lost, summary::lost);
    sink.note_lost(lost, walker.history.label);
  }

  Word<Real> fate = (walker.stage & 0xFFU) - stage::ended;
  if constexpr (Walker::Problem::Geometry::is_stack) {
    set(walker.left_by(face::top), fate, summary::reflected);
    set(walker.left_by(face::bottom), fate, summary::transmitted);
    walker.scorer.count(sink, mask && fate == summary::transmitted && walker.collisions == 0U,
                        summary::transmitted_unscattered, walker.weight);
  }
  walker.scorer.end(sink, mask, fate, walker.weight);
  score_exit(walker, problem, sink, mask);
  set(mask, walker.stage, stage::idle);

  if constexpr (Walker::traits.multiplies) {
    Real& produced = walker.history.produced;
    walker.scorer.count_any(sink, mask && produced > 0.F, summary::produced, produced);
    set(mask, produced, 0.F);
  }
  if constexpr (Walker::traits.branches) {
    const Mask<Real> goes_on = mask && walker.history.branches.waiting();
    if (any(goes_on)) take_up_branch(walker, problem, sink, goes_on);
  }
  return fate;
}

}  // namespace mcsim
