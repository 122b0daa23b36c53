// A history at a collision.
#pragma once

#include "core/kernel/transport/events/fluorescence.hpp"
#include "core/kernel/transport/events/next_event.hpp"
#include "core/kernel/transport/events/splitting.hpp"

namespace mcsim {

/// By Woodcock's method (1965) a history flies as if through a majorant medium, and only a share of
/// its collisions are real. Returns the lanes with those, and gives them the medium that is there.
template <class Track, class Real = typename Track::Real>
MCSIM_INLINE Mask<Real> real_collisions(Track& track, const typename Track::Problem& problem,
                                        Mask<Real> mask) {
  const Real uniform = track.uniform(problem, mask);
  problem.geometry.template resolve<typename Track::Math>(mask, track.location, Vec3<Real>{});
  typename Track::Medium actual = track.medium;
  problem.physics.template load<typename Track::Math>(mask, actual, track.location.medium());
  mask = mask && uniform * track.medium.attenuation < actual.attenuation;
  set_members<Real>(mask, track.medium, actual);
  return mask;
}

/// Draws an X-ray's afterglow, and returns the weight that leaves as branches of its own.
template <class Track, class Kernel, class Real = typename Track::Real>
MCSIM_INLINE Real emit_afterglow(Track& track, const Kernel& kernel, Mask<Real> mask,
                                 XrayCollision<Real>& collision, Afterglow<Real>& glow) {
  Real emitted{};
  glow = radiate<typename Track::Math>(
      kernel.problem.physics, kernel.features, mask, track.medium.energy, track.direction,
      collision,
      [&](Mask<Real> drawing) MCSIM_LAMBDA { return track.uniforms(kernel.problem, drawing); },
      [&]([[maybe_unused]] Mask<Real> lanes, [[maybe_unused]] Real energy,
          [[maybe_unused]] const Vec3<Real>& direction) MCSIM_LAMBDA {
        if constexpr (Track::template may_use<feature::analogue>)
          emitted += bank_photon(track, kernel, lanes, energy, direction);
      });
  return emitted;
}

/// Scores what a collision absorbs, before it has changed the particle.
template <class Track, class Kernel, class Real = typename Track::Real>
MCSIM_INLINE void score_collision(Track& track, const Kernel& kernel, Mask<Real> mask,
                                  Real absorbed) {
  const auto& problem = kernel.problem;
  track.scorer.absorb(mask, absorbed);
  const auto collision = [&]() MCSIM_LAMBDA {
    Event<Real> event = track.event(problem);
    event.at.point = binned_point(problem.geometry, track.location);
    event.absorbed = absorbed;
    if constexpr (TallyPlan<typename Track::Description>::spreads) {
      event.length = track.flight_length;
      event.reach = track.flight_reach;
    }
    if constexpr (Track::Description::particle == Particle::neutron)
      event.fission_chance = problem.physics.template fission_chance<typename Track::Math>(
          mask, track.medium, track.location.medium());
    return event;
  };
  const auto moved = [&](Real by) MCSIM_LAMBDA {
    auto location = track.location;
    problem.geometry.move(location, track.direction, by);
    Coordinates<Real> at = track.coordinates();
    at.point = binned_point(problem.geometry, location);
    at.time = fma(by, track.medium.slowness, at.time);
    return at;
  };
  track.scorer.template score<EventKind::collision>(kernel, mask, collision, moved);
  if constexpr (Track::template may_use<feature::analogue>) {
    if (kernel.uses(feature::analogue))
      track.pulses.deposit(problem.pulses, mask, track.location.medium(), absorbed);
  }
}

/// Draws what a collision does. It changes nothing of the particle yet but its polarisation.
template <class Track, class Kernel, class Real = typename Track::Real>
MCSIM_INLINE auto draw_collision(Track& track, const Kernel& kernel, Mask<Real> mask, Real outcome,
                                 Azimuth<Real> azimuth) {
  using Math = typename Track::Math;
  const auto& problem = kernel.problem;
  if constexpr (Track::template may_use<feature::polarisation>) {
    if (kernel.uses(feature::polarisation)) {
      return problem.physics.template collide_polarised<Math>(
          kernel.features, mask, track.medium, track.direction, track.polarisation, outcome,
          azimuth, track.uniform(problem, mask));
    }
  }
  return problem.physics.template collide<Math>(
      kernel.features, mask, track.medium, track.direction, outcome, azimuth,
      [&](Mask<Real> drawing) MCSIM_LAMBDA { return track.uniforms(problem, drawing); });
}

/// Absorbs a share of the weight, and scatters the rest.
template <class Track, class Kernel, class Real = typename Track::Real>
MCSIM_INLINE void collide(Track& track, const Kernel& kernel, Mask<Real> mask) {
  using Math = typename Track::Math;
  constexpr bool is_xray = Track::Description::particle == Particle::xray;
  const auto& problem = kernel.problem;
  mask = known_any(mask);
  // These particles have few collisions, each of which may decide where they end.
  if constexpr (Track::traits.has_energy && Track::template may_use<feature::windows>) {
    if (kernel.uses(feature::windows)) {
      look_at_window(track, kernel, mask, origin::collision);
      mask = mask && track.flying();
    }
  }
  const auto [outcome, azimuth, path] = track.template draw<3, true>(problem, mask);
  set(mask, track.free_paths, -Math::log(Math::template uniform<Real>(path)));
  if constexpr (Track::template may_use<feature::woodcock>) {
    if (kernel.uses(feature::woodcock)) mask = real_collisions(track, problem, mask);
  }

  auto collision = draw_collision(track, kernel, mask, Math::template uniform<Real>(outcome),
                                  Math::template azimuth_of_word<Real>(azimuth));
  [[maybe_unused]] Afterglow<Real> glow;
  [[maybe_unused]] Real emitted{};
  if constexpr (is_xray) emitted = emit_afterglow(track, kernel, mask, collision, glow);
  MCSIM_ASSERT(mask, !(collision.absorbed_share < 0.F || collision.absorbed_share > 1.F));
  if constexpr (Track::template may_use<feature::next_event>) {
    if (kernel.uses(feature::next_event))
      estimate_from_collision(track, kernel, mask, Math::template uniform<Real>(outcome), glow);
  }
  if constexpr (Track::template may_use<feature::fission>) {
    if (kernel.uses(feature::fission)) fission(track, kernel, mask, collision);
  }

  const Real lost = mask ? track.weight * collision.absorbed_share : Real{};
  score_collision(track, kernel, mask,
                  kernel.uses(feature::analogue) ? max(lost - emitted, 0.F) : lost);
  const Reabsorption<Real> reabsorption = draw_reabsorption(track, kernel, mask);
  note_collision(track, kernel, mask && !reabsorption.emits, collision.direction);
  track.lose_weight(mask, lost);
  reabsorb(track, kernel, reabsorption);
  set(mask, track.direction, collision.direction);
  set(mask, track.collisions, track.collisions + 1U);
  set(mask, track.turns, 0U);

  if constexpr (Track::traits.has_energy) {
    const Mask<Real> gone = mask && collision.absorbed_share >= 1.F;
    set(gone, track.weight, 0.F);
    track.end(gone, summary::absorbed);
    mask = mask && !gone;

    set(mask, track.medium.energy, collision.energy);
    Track::load_medium(kernel, mask, track.medium, track.location.medium());
  } else if constexpr (Track::template may_use<feature::woodcock>) {
    if (kernel.uses(feature::woodcock)) problem.physics.attenuate_as_majorant(mask, track.medium);
  }
  if constexpr (Track::template may_use<feature::multiplicity>) {
    if (kernel.uses(feature::multiplicity))
      multiply_scattered(track, kernel, mask && collision.gain != 0.F, collision.gain);
  }
}

}  // namespace mcsim
