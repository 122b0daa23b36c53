// The start of a history.
#pragma once

#include "core/kernel/transport/events/crossing.hpp"
#include "core/kernel/transport/events/imaging.hpp"
#include "core/kernel/transport/events/next_event.hpp"

namespace mcsim {

/// From the source, or in a criticality run from a fission of the generation before.
template <class Track, class Kernel, class Real = typename Track::Real>
MCSIM_INLINE Emission<Real> first_ray(Track& track, const Kernel& kernel,
                                      const Assignments<Real>& assigned) {
  using Math = typename Track::Math;
  const auto& problem = kernel.problem;
  if constexpr (Track::template may_use<feature::fission>) {
    if (kernel.sink.bank().parents != nullptr) {
      FissionSite<Real> site{};
      gather(assigned.lanes, site, kernel.sink.bank().parents, assigned.index);
      const FissionNeutron<Real> neutron =
          problem.physics.template emit_fission_neutron<Math, Real>(
              assigned.lanes, site.parent,
              [&](Mask<Real> mask) MCSIM_LAMBDA { return track.uniforms(problem, mask); });
      // Each generation has a clock of its own, so the delay does not count.
      return Emission<Real>{{site.point, neutron.direction}, {}, neutron.energy, {}};
    }
  }
  return emit<Track::traits.has_energy, Math, Real>(
      problem.source, problem.mix, kernel.uses(feature::source_mix), assigned.lanes,
      [&](Mask<Real> mask) MCSIM_LAMBDA { return track.template draw<3>(problem, mask); });
}

/// Takes histories from the surroundings through the first face. That face reflects its share of
/// every history's weight, so `specular` has no noise.
template <class Track, class Kernel, class Real = typename Track::Real>
MCSIM_INLINE void enter_geometry(Track& track, const Kernel& kernel, Mask<Real> mask) {
  using Math = typename Track::Math;
  const auto& problem = kernel.problem;
  Vec3<Real>& direction = track.direction;
  const auto face = problem.geometry.template reach_face<Math>(mask, track.location, direction);
  const auto next = medium_beyond(track, kernel, mask, face);
  if constexpr (Track::traits.refracts) {
    const Mask<Real> bends = mask && next.index != track.medium.index;
    if (!problem.source.enters_directly && any(bends)) {
      const Real cosine = face.cosine(direction);
      const Refraction<Real> refraction = refraction_at(track, kernel, face, next, cosine);
      if (!count_shared(track, kernel, bends, summary::specular, refraction.reflectance, false))
        track.scorer.count(kernel, bends, summary::specular, refraction.reflectance);
      set(bends, track.weight, 1.F - refraction.reflectance);
      if constexpr (Track::template may_use<feature::faint_weights>)
        set(bends, track.settled_weight, track.weight);
      const Vec3<Real> arriving = direction;
      set(bends, direction, face.redirect(direction, refraction.sine_ratio, refraction.cosine));
      polarise_at_face(track, kernel, bends, face, next, arriving, Mask<Real>{});
      track.end(bends && track.weight <= 0.F, summary::specular);
    }
  }
  pass(track, problem, mask, face, next);
}

/// Gives lanes the streams and the tallies' state of their new histories.
template <class Track, class Kernel, class Real = typename Track::Real>
MCSIM_INLINE void begin_histories(Track& track, const Kernel& kernel, std::uint64_t first_history,
                                  const Assignments<Real>& assigned) {
  const Mask<Real> born = assigned.lanes;
  const Word<Real> low = assigned.index + rng::low_word(first_history);
  Word<Real> high = splat<Word<Real>>(rng::high_word(first_history));
  set(low < assigned.index, high, high + 1U);
  track.stream.begin(kernel.problem.streams, born, {low, high, assigned.index});
  const auto dither = Dither<Real>::of(kernel.problem.tallies, low, high);
  track.scorer.begin(born, dither, assigned.batch_offset);
  set(born, track.label, assigned.label);
  if constexpr (Track::template may_use<feature::branching>) track.secondaries.begin(born);
  if constexpr (Track::template may_use<feature::windows>) set(born, track.copies_run, 0U);
  if constexpr (Track::template may_use<feature::fluorescence>) set(born, track.emissions, 0U);
  if constexpr (Track::template may_use<feature::next_event | feature::cameras>)
    set(born, track.estimate_key, dither.phase);
  if constexpr (Track::template may_use<feature::analogue>)
    set(born, track.pulse_key, dither.phase ^ dither.rounding);
  open_ledger(track, kernel, born, dither);
  if constexpr (Track::template may_use<feature::replay>) {
    if (kernel.uses(feature::replay)) {
      track.hit_scorer.begin(kernel.sink, born, dither, assigned.turn, assigned.batch_offset);
      track.lineage.begin(born, track.hit_scorer.hit().branch);
    }
  }
}

/// Gives new histories their LightState. `is_inside` has those that start within the geometry.
template <class Track, class Kernel, class Real = typename Track::Real>
MCSIM_INLINE void start_light(Track& track, const Kernel& kernel, Mask<Real> born,
                              [[maybe_unused]] Mask<Real> is_inside) {
  if constexpr (Track::template may_use<feature::polarisation>) {
    if (kernel.uses(feature::polarisation))
      kernel.problem.polarised_source.template polarise<typename Track::Math>(born, track.direction,
                                                                              track.polarisation);
  }
  if constexpr (Track::template may_use<feature::fluorescence>) {
    set(born, track.band, 0U);
    set(born, track.unit_weight, 1.F);
  }
  if constexpr (Track::template may_use<feature::cameras>) {
    if (!kernel.uses(feature::cameras)) return;
    track.sight.lose(born);
    if (kernel.problem.cameras.source_is_isotropic) hold_emitted(track, kernel, born && is_inside);
  }
}

/// Emits new histories, and brings those from outside through the first face.
template <class Track, class Kernel, class Real = typename Track::Real>
MCSIM_INLINE void start_histories(Track& track, const Kernel& kernel, std::uint64_t first_history,
                                  const Assignments<Real>& assigned) {
  using Math = typename Track::Math;
  const auto& problem = kernel.problem;
  const Mask<Real> born = assigned.lanes;
  MCSIM_ASSERT(born, track.idle());
  begin_histories(track, kernel, first_history, assigned);

  const auto [ray, way_back, energy, time, view] = first_ray(track, kernel, assigned);
  const Approach<Real> approach =
      problem.geometry.template start<Math>(born, track.location, ray.point, ray.direction);
  problem.geometry.move(track.location, way_back,
                        born && !approach.outside ? splat<Real>(1.F) : Real{});
  if constexpr (Track::traits.has_energy) set(born, track.medium.energy, energy);
  if constexpr (requires { track.medium.ladder; })
    set(born, track.medium.ladder, track.template draw<1>(problem, born).x);
  if constexpr (Track::template may_use<feature::panels>) set(born, track.view, view);
  if constexpr (Track::template may_use<feature::analogue>) {
    if (kernel.uses(feature::analogue)) track.pulses.begin(born, energy);
  }
  if constexpr (Track::template may_use<feature::splitting>) {
    if (kernel.uses(feature::splitting))
      track.zone.template begin<Math>(problem.importance, born, track.location.point().z);
  }
  Track::load_medium(kernel, born, track.medium, track.location.medium());
  const Real slowness =
      problem.source.slowness < 0 ? track.medium.slowness : splat<Real>(problem.source.slowness);
  set(born, track.direction, ray.direction);
  set(born, track.weight, 1.F);
  set(born, track.time, fma(approach.distance, slowness, time));
  set(born, track.collisions, 0U);
  track.set_out(problem, born);
  if constexpr (Track::template may_use<feature::light_state>) {
    if (kernel.uses(feature::light_state))
      start_light(track, kernel, born, !approach.outside && approach.missed == 0U);
  }
  track.scorer.template score<EventKind::birth>(
      kernel, born, [&]() MCSIM_LAMBDA { return track.event(problem); });
  if constexpr (Track::template may_use<feature::point_tallies>) {
    if (kernel.uses(feature::point_tallies)) estimate_from_birth(track, kernel, born);
  }

  track.leave(born, approach.missed);
  track.end(born && track.is_late(problem.limits), summary::cut_off);
  const Mask<Real> arriving = born && approach.outside && track.flying();
  if (any(arriving)) enter_geometry(track, kernel, arriving);
  set(born && track.ended(), track.stage, track.stage | stage::never_entered);
}

}  // namespace mcsim
