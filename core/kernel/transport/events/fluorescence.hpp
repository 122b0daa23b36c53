// Fluorescence. A dye absorbs at collisions like anything else, but emits along flights, so that
// even one in a clear medium is sampled. The emissions are a Poisson process of photons of a chosen
// weight, and each is a branch of the history.
#pragma once

#include "core/kernel/transport/events/imaging.hpp"
#include "core/kernel/transport/events/population.hpp"

namespace mcsim {

/// Chooses the weight of the next photon that the dye emits, and draws how long that takes. A
/// steered photon starts with the weight of its window.
template <class Track, class Kernel, class Real = typename Track::Real>
MCSIM_INLINE void plan_emission(Track& track, const Kernel& kernel, Mask<Real> mask,
                                Word<Real> medium) {
  const auto& problem = kernel.problem;
  Dye<Real> dye{};
  gather(mask, dye, problem.physics.dyes.all, medium);
  set(mask, track.emission_rate, dye.emission_rate);
  set(mask, track.weight_to_emission, endless);
  mask = mask && dye.emission_rate > 0.F;
  if (!any(mask)) return;
  Real weight = problem.physics.dyes.template weight_after<Real>(track.emissions);
  if constexpr (Track::template may_use<feature::windows>) {
    if (kernel.uses(feature::windows)) {
      const Window<Real> window = problem.windows.template at<true>(mask, track.location.point(),
                                                                    splat<Real>(1.5F), track.time);
      weight = problem.windows.eased(window, track.copies_run);
    }
  }
  set(mask, track.emission_weight, weight);
  set(mask, track.weight_to_emission, -Track::Math::log(track.uniform(problem, mask)) * weight);
}

template <class Track, class Real = typename Track::Real>
MCSIM_INLINE Real distance_to_emission(const Track& track) {
  return Track::Math::divide(track.weight_to_emission,
                             max(track.weight * track.emission_rate, 1 / endless));
}

/// Notes what a flight of `length` is expected to emit. `timely` is its part before the time limit.
template <class Track, class Real = typename Track::Real>
MCSIM_INLINE void excite(Track& track, Mask<Real> mask, Real length, Real timely) {
  const Real per_length = track.weight * track.emission_rate;
  const Real left = max(fma(-per_length, length, track.weight_to_emission), 0.F);
  set(mask, track.weight_to_emission, length >= distance_to_emission(track) ? Real{} : left);
  set(mask, track.emitted, fma(per_length, timely, track.emitted));
}

/// Counts in the summary what the dyes were expected to emit. Whether they did is a roulette.
template <class Track, class Kernel, class Real = typename Track::Real>
MCSIM_INLINE void settle_emitted(Track& track, const Kernel& kernel, Mask<Real> mask) {
  track.scorer.count(kernel, mask, summary::produced, track.emitted);
  track.scorer.count(kernel, mask, summary::roulette, track.emitted);
  set(mask, track.emitted, 0.F);
}

/// Lets the exciting light wait on the stack, and returns the lanes that go on as the photon that
/// it has made, with that photon's weight. Where photons have been absorbed and emitted again until
/// the stack is full, one of the two takes the weight of both.
template <class Track, class Kernel, class Real = typename Track::Real>
MCSIM_INLINE Mask<Real> branch_for_emission(Track& track, const Kernel& kernel, Mask<Real> mask) {
  const Real emitted = track.emission_weight, both = track.weight + emitted;
  settle_absorbed(track, kernel, mask);
  track.scorer.count(kernel, mask, summary::roulette, -emitted);
  const Mask<Real> is_full = mask && track.secondaries.depth() >= kernel.sink.stacks().depth;
  bank_secondaries(track, kernel, mask && !is_full, splat<Real>(1.F), origin::flight);
  set(mask, track.weight, is_full ? both : emitted);
  set(mask, track.settled_weight, track.weight);
  if (!rarely(is_full)) return mask;
  return mask && !(is_full && track.uniform(kernel.problem, is_full) * both >= emitted);
}

/// Emits a photon after the dye's delay: unpolarised, and with equal chance in every direction.
template <class Track, class Kernel, class Real = typename Track::Real>
MCSIM_INLINE void fluoresce(Track& track, const Kernel& kernel, Mask<Real> mask) {
  using Math = typename Track::Math;
  const auto& problem = kernel.problem;
  const Dyes& dyes = problem.physics.dyes;
  set(mask, track.emissions, track.emissions + 1U);
  track.forget_medium(mask);
  note_new_medium(track, kernel, mask);
  mask = branch_for_emission(track, kernel, mask);

  Dye<Real> dye{};
  gather(mask, dye, dyes.all, track.in_band(problem, track.location.medium()));
  const Vec3<Real> uniforms = track.uniforms(problem, mask);
  set(mask, track.time, fma(-Math::log(uniforms.x), dye.lifetime, track.time));
  set(mask, track.direction,
      deflect<Math>(Vec3<Real>{Real{}, Real{}, splat<Real>(1.F)}, 2.F * uniforms.y,
                    Math::azimuth(uniforms.z)));
  set(mask, track.band, dyes.draw_band(mask, dye, track.uniform(problem, mask)));
  set(mask, track.unit_weight, track.weight);
  set(mask, track.collisions, max(track.collisions, 1U));  // It is not the unscattered beam.
  Track::load_medium(kernel, mask, track.medium, track.in_band(problem, track.location.medium()));
  if constexpr (Track::template may_use<feature::polarisation>) {
    if (kernel.uses(feature::polarisation))
      track.polarisation.template forget<Math>(mask, track.direction);
  }
  track.set_out(problem, mask);
  track.scorer.change_rounding(mask);
  track.end(mask && track.is_late(problem.limits), summary::cut_off);
  if constexpr (Track::template may_use<feature::cameras>) {
    if (kernel.uses(feature::cameras)) image_emission(track, kernel, mask && track.flying());
  }
}

}  // namespace mcsim
