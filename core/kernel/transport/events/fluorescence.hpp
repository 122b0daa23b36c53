// Fluorescence. A dye absorbs at collisions like anything else. The source's light makes it emit
// along flights, so that even one in a clear medium is sampled. Those emissions are a Poisson
// process of photons of a chosen weight, and each is a branch of the history.
//
// A photon that is absorbed and emitted again stays one branch. If it made branches too, a chain of
// reabsorptions would be a nearly critical tree, whose size is far noisier than a chain's length.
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
  mask = mask && dye.emission_rate > 0.F && track.band == 0U;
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
  set(mask, track.weight_to_emission,
      max(-Track::Math::log(track.uniform(problem, mask)), 1e-9F) * weight);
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

/// What a collision of emitted light in a dye gives back. The photon goes on with both that and the
/// weight that is scattered, in one of the two ways.
template <class Real>
struct Reabsorption {
  Real regained;
  Mask<Real> emits;
};

template <class Track, class Kernel, class Real = typename Track::Real>
MCSIM_INLINE Reabsorption<Real> draw_reabsorption([[maybe_unused]] Track& track,
                                                  [[maybe_unused]] const Kernel& kernel,
                                                  [[maybe_unused]] Mask<Real> mask) {
  if constexpr (Track::template may_use<feature::fluorescence>) {
    if (!kernel.uses(feature::fluorescence)) return {Real{}, Mask<Real>{}};
    mask = mask && track.band != 0U && track.emission_rate > 0.F;
    if (!rarely(mask)) return {Real{}, Mask<Real>{}};
    const Real again = track.emission_rate * track.medium.free_path;
    const Real scattered = 1.F - track.medium.absorbed_share;
    return {mask ? track.weight * again : Real{},
            mask && track.uniform(kernel.problem, mask) * (again + scattered) >= scattered};
  }
  return {Real{}, Mask<Real>{}};
}

/// This follows the collision's loss of weight. A photon that is to be emitted stops at once.
template <class Track, class Kernel, class Real = typename Track::Real>
MCSIM_INLINE void reabsorb([[maybe_unused]] Track& track, [[maybe_unused]] const Kernel& kernel,
                           [[maybe_unused]] const Reabsorption<Real>& drawn) {
  if constexpr (Track::template may_use<feature::fluorescence>) {
    const Mask<Real> mask = drawn.regained > 0.F;
    if (!kernel.uses(feature::fluorescence) || !rarely(mask)) return;
    const Real weight = track.weight + drawn.regained;
    track.scorer.count(kernel, mask, summary::roulette, track.weight - weight);
    reweigh(track, kernel, mask, weight);
    set(drawn.emits, track.weight_to_emission, 0.F);
  }
}

/// Lets the source's light wait on the stack, and gives the track the weight of the photon that it
/// has made.
template <class Track, class Kernel, class Real = typename Track::Real>
MCSIM_INLINE void branch_for_emission(Track& track, const Kernel& kernel, Mask<Real> mask) {
  set(mask, track.emissions, track.emissions + 1U);
  settle_absorbed(track, kernel, mask);
  track.scorer.count(kernel, mask, summary::roulette, -track.emission_weight);
  bank_secondaries(track, kernel, mask, splat<Real>(1.F), origin::flight);
  set(mask, track.weight, track.emission_weight);
  set(mask, track.unit_weight, track.weight);
}

/// Emits a photon after the dye's delay: unpolarised, and with equal chance in every direction.
template <class Track, class Kernel, class Real = typename Track::Real>
MCSIM_INLINE void fluoresce(Track& track, const Kernel& kernel, Mask<Real> mask) {
  using Math = typename Track::Math;
  const auto& problem = kernel.problem;
  const Dyes& dyes = problem.physics.dyes;
  note_new_medium(track, kernel, mask);
  branch_for_emission(track, kernel, mask && track.band == 0U);

  Dye<Real> dye{};
  gather(mask, dye, dyes.all, track.in_band(problem, track.location.medium()));
  const Vec3<Real> uniforms = track.uniforms(problem, mask);
  set(mask, track.time, fma(-Math::log(uniforms.x), dye.lifetime, track.time));
  set(mask, track.direction, isotropic_direction<Math>(Vec3<Real>{uniforms.y, uniforms.z, Real{}}));
  set(mask, track.band, dyes.draw_band(mask, dye, track.uniform(problem, mask)));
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
    if (kernel.uses(feature::cameras)) hold_emitted(track, kernel, mask && track.flying());
  }
}

}  // namespace mcsim
