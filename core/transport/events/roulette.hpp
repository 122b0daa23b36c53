#pragma once

#include "core/transport/walker.hpp"

namespace mcsim {

/// Ends most faint histories, and gives their weight to the rest.
template <class Walker, class Sink, class Real = typename Walker::Real>
MCSIM_INLINE void play_roulette(Walker& walker, const typename Walker::Problem& problem, Sink& sink,
                                Mask<Real> mask) {
  const Limits& limits = problem.limits;
  set(mask, walker.weight, max(walker.weight, 0.F));  // Rounding can take a little too much.

  const Mask<Real> survives =
      walker.uniform(problem, mask) < limits.roulette_survival && walker.weight > 0.F;
  const Real weight = survives ? walker.weight * limits.roulette_gain : Real{};
  walker.scorer.roulette(sink, mask, walker.weight - weight);
  set(mask, walker.weight, weight);

  walker.end(mask && !survives, summary::roulette);
}

/// Applies the limits to histories that have just flown or collided.
template <class Walker, class Sink, class Real = typename Walker::Real>
MCSIM_INLINE void cull(Walker& walker, const typename Walker::Problem& problem, Sink& sink) {
  const Limits& limits = problem.limits;
  const Mask<Real> late = walker.late(limits);
  const Mask<Real> faint = walker.faint(limits);
  walker.end(walker.under_way() && late, summary::cut_off);
  if (!rarely(walker.flying() && faint)) return;
  walker.end(walker.flying() && walker.collisions >= limits.collisions, summary::cut_off);
  play_roulette(walker, problem, sink, walker.flying() && faint);
}

}  // namespace mcsim
