// The end of a history, or of one of its branches.
#pragma once

#include "core/kernel/transport/events/branching.hpp"

namespace mcsim {

/// Scores the tallies of exits, and the detectors.
template <class Track, class Sink, class Real = typename Track::Real>
MCSIM_INLINE void score_exit(Track& track, const typename Track::Problem& problem, Sink& sink,
                             Mask<Real> mask) {
  const Tallies& tallies = problem.tallies;
  const Vec3<Real>& direction = track.direction;
  Coordinates<Real> at = track.coordinates();
  const Real sine_squared = fma(direction.x, direction.x, direction.y * direction.y);
  at.versine = min(Track::Math::divide(sine_squared, 1.F + abs(direction.z)), 1.F);

  const auto score = [&](auto... amounts) MCSIM_LAMBDA {
    track.scorer.at_point(tallies.reflectance, sink, mask && track.left_by(face::top), at,
                          amounts...);
    track.scorer.at_point(tallies.transmittance, sink, mask && track.left_by(face::bottom), at,
                          amounts...);
  };
  if constexpr (Track::traits.has_density) {
    score(track.weight, track.particles(problem));
  } else {
    score(track.weight);
  }
  if (tallies.detectors.count > 0) {
    mask = mask && track.left_by(face::leaves) && !has(track.stage, stage::never_entered);
    track.scorer.depart(
        tallies, sink, mask,
        {at.point, direction, track.exit_cosine(), track.time, track.weight, track.history.label});
  }
}

/// Scores what is left of histories that have ended, which frees their lanes unless a branch is
/// waiting. Returns the summary's bin that took it.
template <class Track, class Sink, class Real = typename Track::Real>
MCSIM_INLINE Word<Real> finish(Track& track, const typename Track::Problem& problem, Sink& sink,
                               Mask<Real> mask) {
  mask = known_any(mask);
  if constexpr (may_use_woodcock<typename Track::Problem>) {
    if (problem.geometry.fine_media != nullptr)
      problem.geometry.resolve(mask, track.location, track.direction);
  }
  const Vec3<Real> point = track.location.point();
  const Mask<Real> lost = mask && !(abs(point.x + point.y + point.z) < __builtin_inff());
  if (rarely(lost)) {
    track.end(lost, summary::lost);
    sink.note_lost(lost, track.history.label);
  }

  Word<Real> fate = (track.stage & 0xFFU) - stage::ended;
  if constexpr (Track::Problem::Geometry::is_stack) {
    set(track.left_by(face::top), fate, summary::reflected);
    set(track.left_by(face::bottom), fate, summary::transmitted);
    track.scorer.count(sink, mask && fate == summary::transmitted && track.collisions == 0U,
                       summary::transmitted_unscattered, track.weight);
  }
  track.scorer.end(sink, mask, fate, track.weight);
  score_exit(track, problem, sink, mask);
  set(mask, track.stage, stage::idle);

  if constexpr (Track::traits.multiplies) {
    Real& produced = track.history.produced;
    track.scorer.count_any(sink, mask && produced > 0.F, summary::produced, produced);
    set(mask, produced, 0.F);
  }
  if constexpr (Track::traits.branches) {
    const Mask<Real> goes_on = mask && track.history.branches.waiting();
    if (any(goes_on)) take_up_branch(track, problem, sink, goes_on);
  }
  return fate;
}

}  // namespace mcsim
