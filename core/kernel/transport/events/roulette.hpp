#pragma once

#include "core/kernel/transport/track.hpp"

namespace mcsim {

/// Ends most faint histories, and gives their weight to the rest.
template <class Track, class Sink, class Real = typename Track::Real>
MCSIM_INLINE void play_roulette(Track& track, const typename Track::Problem& problem, Sink& sink,
                                Mask<Real> mask) {
  const Limits& limits = problem.limits;
  set(mask, track.weight, max(track.weight, 0.F));  // Rounding can take a little too much.

  const Mask<Real> survives =
      track.uniform(problem, mask) < limits.roulette_survival && track.weight > 0.F;
  const Real weight = survives ? track.weight * limits.roulette_gain : Real{};
  track.scorer.roulette(sink, mask, track.weight - weight);
  set(mask, track.weight, weight);

  track.end(mask && !survives, summary::roulette);
}

/// Applies the limits to histories that have just flown or collided.
template <class Track, class Sink, class Real = typename Track::Real>
MCSIM_INLINE void cull(Track& track, const typename Track::Problem& problem, Sink& sink) {
  const Limits& limits = problem.limits;
  const Mask<Real> late = track.late(limits);
  const Mask<Real> faint = track.faint(limits);
  track.end(track.under_way() && late, summary::cut_off);
  if (!rarely(track.flying() && faint)) return;
  track.end(track.flying() && track.collisions >= limits.collisions, summary::cut_off);
  play_roulette(track, problem, sink, track.flying() && faint);
}

}  // namespace mcsim
