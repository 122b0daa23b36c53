// The events that change how many particles a history has: roulette, fission, and scattering such
// as (n,2n). Splitting has a file of its own.
#pragma once

#include "core/kernel/transport/events/measuring.hpp"

namespace mcsim {

/// A chain of more fissions than this is taken to be endless.
inline constexpr std::uint32_t most_fissions = 2'000'000;

/// Counts in the summary what a branch of faint weights has absorbed since it last did so.
template <class Track, class Kernel, class Real = typename Track::Real>
MCSIM_INLINE void settle_absorbed(Track& track, const Kernel& kernel, Mask<Real> mask) {
  const Real absorbed = (track.settled_weight - track.weight) + track.weight_residue;
  track.scorer.count(kernel, mask, summary::absorbed, absorbed);
  set(mask, track.weight_residue, 0.F);
}

/// Gives a history the weight that a roulette or a split has left it. What it has absorbed so far
/// is counted first, where the summary works that out from the weight.
template <class Track, class Kernel, class Real = typename Track::Real>
MCSIM_INLINE void reweigh(Track& track, [[maybe_unused]] const Kernel& kernel, Mask<Real> mask,
                          Real weight) {
  if constexpr (Track::template may_use<feature::fluorescence>) {
    if (kernel.uses(feature::fluorescence)) {
      settle_absorbed(track, kernel, mask);
      set(mask, track.settled_weight, weight);
    }
  }
  set(mask, track.weight, weight);
}

/// Ends most histories of low weight, and gives their weight to the rest.
template <class Track, class Kernel, class Real = typename Track::Real>
MCSIM_INLINE void play_roulette(Track& track, const Kernel& kernel, Mask<Real> mask) {
  const Limits& limits = kernel.problem.limits;
  set(mask, track.weight, max(track.weight, 0.F));  // Rounding can take a little too much.

  const Mask<Real> survives =
      track.uniform(kernel.problem, mask) < limits.roulette_survival && track.weight > 0.F;
  const Real weight = survives ? track.weight * limits.roulette_gain : Real{};
  if (!count_shared(track, kernel, mask, summary::roulette, track.weight - weight, true))
    track.scorer.roulette(kernel, mask, track.weight - weight);
  reweigh(track, kernel, mask, weight);
  track.end(mask && !survives, summary::roulette);
}

/// Applies the limits to histories that have just flown or collided.
template <class Track, class Kernel, class Real = typename Track::Real>
MCSIM_INLINE void apply_cutoffs(Track& track, const Kernel& kernel,
                                Mask<Real> spared = Mask<Real>{}) {
  const Limits& limits = kernel.problem.limits;
  const Mask<Real> late = track.is_late(limits);
  const Mask<Real> spent = track.is_spent(kernel) && !spared;
  track.end(track.under_way() && late, summary::cut_off);
  if (!rarely(track.flying() && spent)) return;
  track.end(track.flying() && spent && track.collisions >= limits.collisions, summary::cut_off);
  play_roulette(track, kernel, track.flying() && spent);
}

/// Puts copies of a particle on the track's stack. `from` is one of `origin`.
template <class Track, class Kernel, class Origin, class Real = typename Track::Real>
MCSIM_INLINE void bank(Track& track, const Kernel& kernel, Mask<Real> mask, Real copies,
                       Origin from, const typename Track::State& state) {
  track.secondaries.push(kernel.sink, mask, {to_word(copies), splat<Word<Real>>(from), state});
  save_ledger(track, kernel, mask);
  if constexpr (Track::template may_use<feature::light_state>) {
    if (kernel.uses(feature::light_state)) {
      const auto light = track.light();
      track.secondaries.save(kernel.sink, mask, track.secondaries.depth(), light);
    }
  }
  if constexpr (Track::template may_use<feature::replay>) {
    if (kernel.uses(feature::replay)) track.lineage.note_push(kernel.sink, mask, track.secondaries);
  }
}

/// The same for copies of the track's own particle.
template <class Track, class Kernel, class Real = typename Track::Real>
MCSIM_INLINE void bank_secondaries(Track& track, const Kernel& kernel, Mask<Real> mask, Real copies,
                                   std::uint32_t from) {
  if (!any(mask)) return;
  const typename Track::State state = track.state();
  bank(track, kernel, mask, copies, from, state);
}

/// Makes a branch of a photon that an analogue collision emits, and returns its weight. One for
/// which the stack has no room leaves its energy on the spot.
template <class Track, class Kernel, class Real = typename Track::Real>
MCSIM_INLINE Real bank_photon(Track& track, const Kernel& kernel, Mask<Real> mask, Real energy,
                              const Vec3<Real>& direction) {
  mask = mask && track.secondaries.depth() < kernel.sink.stacks().depth;
  typename Track::State photon = track.state();
  photon.weight *= Track::Math::divide(energy, photon.medium.energy);
  photon.medium.energy = energy;
  photon.direction = direction;
  photon.collisions += 1U;
  Track::load_medium(kernel, mask, photon.medium, photon.location.medium());
  bank(track, kernel, mask, splat<Real>(1.F), origin::flight, photon);
  return mask ? photon.weight : Real{};
}

/// What a steered history does as it takes up a secondary that is from `from`.
template <class Track, class Kernel, class Real = typename Track::Real>
MCSIM_INLINE void resume_steered(Track& track, const Kernel& kernel, Mask<Real> mask,
                                 Word<Real> from) {
  set(mask && from == origin::collision, track.free_paths, 1e-9F);
  track.scorer.change_rounding(mask);
  mask = mask && from < origin::fission;
  set(mask, track.copies_run, track.copies_run + 1U);
  mask = mask && track.copies_run == kernel.problem.windows.many_copies;
  if (rarely(mask)) track.scorer.count(kernel, mask, summary::splits_capped, splat<Real>(1.F));
}

/// Makes a neutron of a secondary that holds only the place and time of its fission.
template <class Track, class Kernel, class Real = typename Track::Real>
MCSIM_INLINE void emit_secondary(Track& track, const Kernel& kernel, Mask<Real> mask,
                                 Word<Real> parent) {
  const auto& problem = kernel.problem;
  const FissionNeutron<Real> neutron =
      problem.physics.template emit_fission_neutron<typename Track::Math, Real>(
          mask, parent,
          [&](Mask<Real> drawing) MCSIM_LAMBDA { return track.uniforms(problem, drawing); });
  set(mask, track.direction, neutron.direction);
  set(mask, track.medium.energy, neutron.energy);
  set(mask, track.time, track.time + neutron.delay);
  Track::load_medium(kernel, mask, track.medium, track.location.medium());
}

/// Goes on with the latest secondary, in lanes whose branch has ended.
template <class Track, class Kernel, class Real = typename Track::Real>
MCSIM_INLINE void resume_secondary(Track& track, const Kernel& kernel, Mask<Real> mask) {
  const auto& problem = kernel.problem;
  [[maybe_unused]] const Word<Real> old_depth = track.secondaries.depth();
  const auto secondary = track.secondaries.pop(kernel.sink, mask);
  set_members<Real>(mask, track.state(), secondary.state);
  if constexpr (Track::template may_use<feature::light_state>) {
    if (kernel.uses(feature::light_state)) {
      const auto light = track.light();
      track.light() = track.secondaries.restored(kernel.sink, mask, old_depth, light);
    }
  }
  if constexpr (Track::template may_use<feature::fission>) {
    const Mask<Real> newborn = mask && secondary.origin >= origin::fission;
    if (any(newborn)) emit_secondary(track, kernel, newborn, secondary.origin - origin::fission);
  }
  if constexpr (Track::template may_use<feature::splitting>) {
    if (kernel.uses(feature::splitting))
      track.zone.enter(problem.importance, mask, track.location.point().z);
  }
  track.set_out(problem, mask);
  if constexpr (Track::template may_use<feature::windows>) {
    if (kernel.uses(feature::windows)) resume_steered(track, kernel, mask, secondary.origin);
  }
  restore_ledger(track, kernel, mask, old_depth);
  if constexpr (Track::template may_use<feature::replay>) {
    if (!kernel.uses(feature::replay)) return;
    track.lineage.note_pop(kernel.sink, mask, track.secondaries, old_depth,
                           track.hit_scorer.hit().branch);
    set(mask && track.lineage.is_rehearsed(), track.stage, stage::idle);
  }
}

/// Returns those of `mask` that may bank more. The others are in a chain that does not end.
template <class Track, class Kernel, class Real = typename Track::Real>
MCSIM_INLINE Mask<Real> stop_runaways(Track& track, const Kernel& kernel, Mask<Real> mask) {
  const Mask<Real> runs_away = mask && (track.secondaries.depth() >= kernel.sink.stacks().depth ||
                                        track.secondaries.pushes() >= most_fissions);
  if (rarely(runs_away)) kernel.sink.note_runaway();
  track.secondaries.clear(runs_away);
  return mask && !runs_away;
}

/// A history has one entry in the fission bank. If several of its branches end in fission, the
/// entry has all their neutrons, at one of their sites chosen in proportion to its own.
template <class Track, class Kernel, class Real = typename Track::Real>
MCSIM_INLINE void bank_fission_site(Track& track, const Kernel& kernel, Mask<Real> mask,
                                    Word<Real> parent, Real neutrons) {
  const bool may_branch = kernel.uses(feature::multiplicity);
  Real choice{};
  if (may_branch && any(mask)) choice = track.uniform(kernel.problem, mask);
  if (kernel.uses(feature::replay)) return;
  for_each_lane(mask, [&](int lane) MCSIM_LAMBDA {
    FissionSite<float>& site = kernel.sink.bank().children[lane_of(track.label, lane)];
    const float earlier = may_branch ? site.neutrons : 0.F;
    const float all = earlier + lane_of(neutrons, lane);
    if (lane_of(choice, lane) * all < earlier) {
      site.neutrons = all;
    } else {
      site = {lane_of(track.location.point(), lane), lane_of(parent, lane), all};
    }
  });
}

/// A criticality run banks a fission for the next generation, and any other follows its neutrons.
template <class Track, class Kernel, class Real = typename Track::Real>
MCSIM_INLINE void fission(Track& track, const Kernel& kernel, Mask<Real> mask,
                          const Collision<Real>& collision) {
  const Real offspring = collision.offspring;
  const Word<Real> parent = Track::traits.has_groups ? track.location.medium() : collision.parent;
  const Mask<Real> fissions = mask && offspring > 0.F;
  if (kernel.sink.bank().children != nullptr) {
    const Real score = kernel.problem.physics.k_at_collision(
        track.medium, kernel.sink.bank().last_k, collision.absorbed_share);
    set(mask, track.produced, fma(track.weight, score, track.produced));
    bank_fission_site(track, kernel, fissions, parent, track.weight * offspring);
  } else if (any(fissions)) {
    const Real copies = floor(offspring + track.uniform(kernel.problem, fissions));
    const Mask<Real> goes_on = stop_runaways(track, kernel, fissions);
    set(fissions, track.produced, fma(track.weight, copies, track.produced));
    typename Track::State state = track.state();
    state.collisions += 1U;
    bank(track, kernel, goes_on && copies > 0.F, copies, parent + origin::fission, state);
  }
}

/// Turns a neutron that has just scattered into 1 + `gain` on average. The others are copies of it,
/// which keeps every mean right, and belong to its own generation. A negative gain may end it.
template <class Track, class Kernel, class Real = typename Track::Real>
MCSIM_INLINE void multiply_scattered(Track& track, const Kernel& kernel, Mask<Real> mask,
                                     Real gain) {
  if (!any(mask)) return;
  const Real whole = floor(gain);
  const Real copies = track.uniform(kernel.problem, mask) < gain - whole ? whole + 1.F : whole;
  const std::uint32_t bin =
      kernel.sink.bank().children != nullptr ? summary::produced_beside_k : summary::produced;
  track.scorer.count_any(kernel, mask && copies != 0.F, bin, track.weight * copies);
  bank_secondaries(track, kernel, stop_runaways(track, kernel, mask && copies > 0.F), copies,
                   origin::flight);
  const Mask<Real> gone = mask && copies < 0.F;
  if constexpr (Track::template may_use<feature::windows>)
    set(gone, track.settled_weight, track.settled_weight - track.weight);
  set(gone, track.weight, 0.F);
  track.end(gone, summary::absorbed);
}

}  // namespace mcsim
