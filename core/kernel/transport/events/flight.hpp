#pragma once

#include "core/kernel/transport/events/branching.hpp"

namespace mcsim {

/// A `late` flight counts up to the time limit, and not at all if nothing would ever end it.
template <class Track, class Real = typename Track::Real>
MCSIM_INLINE Flight<Real> flight_of(const Track& track, const typename Track::Problem& problem,
                                    Real length, Mask<Real> late) {
  const auto& medium = track.medium;
  if (rarely(late)) {
    const float limit = problem.limits.time;
    const Real time_left = limit < no_time_limit ? limit - track.time : Real{};
    set(late, length, Track::Math::divide(time_left, medium.slowness));
  }
  return {track.coordinates(),      track.direction,    length,         track.weight,
          track.particles(problem), medium.attenuation, medium.slowness};
}

struct Proceed {
  MCSIM_INLINE void operator()() const {}
};

/// Flies to the next face, plane of importance or collision. Returns the lanes at a collision.
/// `rejoin` is called after the loops of the geometry and the tallies.
template <class Track, class Sink, class Rejoin = Proceed, class Real = typename Track::Real>
MCSIM_INLINE Mask<Real> fly(Track& track, const typename Track::Problem& problem, Sink& sink,
                            Mask<Real> mask, Rejoin rejoin = {}) {
  const Real to_collision = abs(track.free_paths) * track.medium.free_path;
  const Real to_stop = nearer_plane(track, problem, to_collision);
  const Real to_face = problem.geometry.template distance_to_face<typename Track::Math>(
      mask, track.location, track.direction, to_stop);
  const Real length = mask ? min(to_face, to_stop) : Real{};
  const Real arrival = fma(length, track.medium.slowness, track.time);
  const Mask<Real> late = mask && arrival > problem.limits.time;
  track.scorer.flight(problem.tallies, sink, mask, flight_of(track, problem, length, late));
  rejoin();

  problem.geometry.move(track.location, track.direction, length);
  track.time = arrival;

  track.free_paths = fma(-length, track.medium.attenuation, track.free_paths);
  Mask<Real> collides = mask && to_face > to_stop && !late;
  if constexpr (Track::traits.branches) {
    set(mask && to_stop < to_collision, track.stage, stage::at_plane);
    collides = collides && to_stop >= to_collision;
  }
  set(mask && !(to_face > to_stop), track.stage, stage::at_face);

  return collides;
}

}  // namespace mcsim
