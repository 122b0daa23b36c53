#pragma once

#include "core/transport/events/branching.hpp"

namespace mcsim {

/// A `late` flight counts up to the time limit, and not at all if nothing would ever end it.
template <class Walker, class Real = typename Walker::Real>
MCSIM_INLINE Flight<Real> flight_of(const Walker& walker, const typename Walker::Problem& problem,
                                    Real length, Mask<Real> late) {
  const auto& medium = walker.medium;
  if (rarely(late)) {
    const float limit = problem.limits.time;
    const Real time_left = limit < no_time_limit ? limit - walker.time : Real{};
    set(late, length, Walker::Math::divide(time_left, medium.slowness));
  }
  return {walker.coordinates(),      walker.direction,   length,         walker.weight,
          walker.particles(problem), medium.attenuation, medium.slowness};
}

struct Proceed {
  MCSIM_INLINE void operator()() const {}
};

/// Flies to the next face, plane of importance or collision. Returns the lanes at a collision.
/// `rejoin` is called after the loops of the geometry and the tallies.
template <class Walker, class Sink, class Rejoin = Proceed, class Real = typename Walker::Real>
MCSIM_INLINE Mask<Real> fly(Walker& walker, const typename Walker::Problem& problem, Sink& sink,
                            Mask<Real> mask, Rejoin rejoin = {}) {
  const Real to_collision = abs(walker.free_paths) * walker.medium.free_path;
  const Real to_stop = nearer_plane(walker, problem, to_collision);
  const Real to_face = problem.geometry.template distance_to_face<typename Walker::Math>(
      mask, walker.place, walker.direction, to_stop);
  const Real length = mask ? min(to_face, to_stop) : Real{};
  const Real arrival = fma(length, walker.medium.slowness, walker.time);
  const Mask<Real> late = mask && arrival > problem.limits.time;
  walker.scorer.flight(problem.tallies, sink, mask, flight_of(walker, problem, length, late));
  rejoin();

  problem.geometry.move(walker.place, walker.direction, length);
  walker.time = arrival;

  walker.free_paths = fma(-length, walker.medium.attenuation, walker.free_paths);
  Mask<Real> collides = mask && to_face > to_stop && !late;
  if constexpr (Walker::traits.branches) {
    set(mask && to_stop < to_collision, walker.stage, stage::at_plane);
    collides = collides && to_stop >= to_collision;
  }
  set(mask && !(to_face > to_stop), walker.stage, stage::at_face);

  return collides;
}

}  // namespace mcsim
