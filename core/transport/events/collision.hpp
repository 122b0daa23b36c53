#pragma once

#include "core/transport/events/branching.hpp"

namespace mcsim {

/// Absorbs a share of the weight, and scatters the rest.
template <class Walker, class Sink, class Real = typename Walker::Real>
MCSIM_INLINE void collide(Walker& walker, const typename Walker::Problem& problem, Sink& sink,
                          Mask<Real> mask) {
  using Math = typename Walker::Math;
  constexpr Traits traits = Walker::traits;
  mask = known_any(mask);
  const auto [outcome, azimuth, path] = walker.template draw<3, true>(problem, mask);
  set(mask, walker.free_paths, -Math::log(Math::template uniform<Real>(path)));
  if constexpr (may_use_woodcock<typename Walker::Problem>) {
    if (problem.geometry.fine_media != nullptr) {
      mask = real_collisions<Math, Real>(problem, mask, walker.uniform(problem, mask), walker.place,
                                         walker.medium);
    }
  }

  const Collision<Real> collision = problem.physics.template collide<Math>(
      mask, walker.medium, walker.direction, Math::template uniform<Real>(outcome),
      Math::template azimuth_of_word<Real>(azimuth),
      [&](Mask<Real> drawing) MCSIM_LAMBDA { return walker.uniforms(problem, drawing); });
  if constexpr (traits.multiplies) multiply(walker, problem, sink, mask, collision.offspring);

  const Real absorbed = mask ? walker.weight * collision.absorbed_share : Real{};
  walker.scorer.absorb(problem.tallies, sink, mask, walker.inner_coordinates(problem), absorbed);
  if constexpr (traits.has_density) {
    const Real dose = absorbed * walker.medium.inverse_density;
    walker.scorer.at_point(problem.tallies.dose, sink, mask, walker.inner_coordinates(problem),
                           dose, dose);
  }
  walker.lose_weight(mask, absorbed);
  set(mask, walker.direction, collision.direction);
  set(mask, walker.collisions, walker.collisions + 1U);
  set(mask, walker.turns, 0U);

  if constexpr (traits.has_energy) {
    const Mask<Real> gone = mask && collision.absorbed_share >= 1.F;
    set(gone, walker.weight, 0.F);
    walker.end(gone, summary::absorbed);
    mask = mask && !gone;

    set(mask, walker.medium.energy, collision.energy);
    load_medium<Math>(problem, mask, walker.medium, walker.place.medium());
  }
  if constexpr (traits.multiplies) {
    if (problem.physics.has_multiplicity)
      multiply_scattered(walker, problem, sink, mask && collision.gain != 0.F, collision.gain);
  }
}

}  // namespace mcsim
