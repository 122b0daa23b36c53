#pragma once

#include "core/kernel/transport/events/branching.hpp"

namespace mcsim {

/// Absorbs a share of the weight, and scatters the rest.
template <class Track, class Sink, class Real = typename Track::Real>
MCSIM_INLINE void collide(Track& track, const typename Track::Problem& problem, Sink& sink,
                          Mask<Real> mask) {
  using Math = typename Track::Math;
  constexpr Traits traits = Track::traits;
  mask = known_any(mask);
  const auto [outcome, azimuth, path] = track.template draw<3, true>(problem, mask);
  set(mask, track.free_paths, -Math::log(Math::template uniform<Real>(path)));
  if constexpr (may_use_woodcock<typename Track::Problem>) {
    if (problem.geometry.fine_media != nullptr) {
      mask = real_collisions<Math, Real>(problem, mask, track.uniform(problem, mask),
                                         track.location, track.medium);
    }
  }

  const Collision<Real> collision = problem.physics.template collide<Math>(
      mask, track.medium, track.direction, Math::template uniform<Real>(outcome),
      Math::template azimuth_of_word<Real>(azimuth),
      [&](Mask<Real> drawing) MCSIM_LAMBDA { return track.uniforms(problem, drawing); });
  if constexpr (traits.multiplies) multiply(track, problem, sink, mask, collision.offspring);

  const Real absorbed = mask ? track.weight * collision.absorbed_share : Real{};
  track.scorer.absorb(problem.tallies, sink, mask, track.inner_coordinates(problem), absorbed);
  if constexpr (traits.has_density) {
    const Real dose = absorbed * track.medium.inverse_density;
    track.scorer.at_point(problem.tallies.dose, sink, mask, track.inner_coordinates(problem), dose,
                          dose);
  }
  track.lose_weight(mask, absorbed);
  set(mask, track.direction, collision.direction);
  set(mask, track.collisions, track.collisions + 1U);
  set(mask, track.turns, 0U);

  if constexpr (traits.has_energy) {
    const Mask<Real> gone = mask && collision.absorbed_share >= 1.F;
    set(gone, track.weight, 0.F);
    track.end(gone, summary::absorbed);
    mask = mask && !gone;

    set(mask, track.medium.energy, collision.energy);
    load_medium<Math>(problem, mask, track.medium, track.location.medium());
  }
  if constexpr (traits.multiplies) {
    if (problem.physics.has_multiplicity)
      multiply_scattered(track, problem, sink, mask && collision.gain != 0.F, collision.gain);
  }
}

}  // namespace mcsim
