// Splitting and roulette by importance: in zones along z, or by weight windows.
#pragma once

#include "core/kernel/transport/events/fluorescence.hpp"
#include "core/kernel/transport/events/population.hpp"

namespace mcsim {

/// Splits a history that has come to a more important zone, and plays roulette in a less important
/// one, so that its weight suits the zone.
template <class Track, class Kernel, class Real = typename Track::Real>
MCSIM_INLINE void enter_zone(Track& track, const Kernel& kernel, Mask<Real> mask) {
  const Real importance =
      track.zone.enter(kernel.problem.importance, mask, track.location.point().z);
  Real wanted = track.weight * track.zone.copies_at(importance);
  if constexpr (Track::template may_use<feature::fluorescence>) {
    if (kernel.uses(feature::fluorescence)) wanted = Track::Math::divide(wanted, track.unit_weight);
  }
  mask = mask && (wanted >= 1.5F || wanted <= 0.7F);
  const Mask<Real> may_split = track.secondaries.depth() < Importance::deepest_split &&
                               track.secondaries.pushes() < Importance::most_splits;
  const Real share =
      min(wanted, may_split ? splat<Real>(Importance::most_copies) : splat<Real>(1.F));
  // One history can be capped very often, so these are counted in the usual quanta even with a dye.
  track.scorer.count(
      kernel, mask && share < wanted, summary::splits_capped,
      splat<Real>(summary::quanta_per_weight / track.scorer.quanta_per_weight(kernel)));

  const Real copies = floor(share + min(track.uniform(kernel.problem, mask), 0.99999F));
  const Real weight = copies > 0.F ? Track::Math::divide(track.weight, share) : Real{};
  track.scorer.roulette(kernel, mask, fma(-copies, weight, track.weight));
  reweigh(track, kernel, mask, weight);
  set(mask, track.weight_residue, 0.F);
  track.end(mask && copies == 0.F, summary::roulette);
  bank_secondaries(track, kernel, mask && copies > 1.F, copies - 1.F, origin::flight);
}

/// Brings a history's weight into its window, by splitting or by roulette. `from` is the `origin`
/// of any copies.
template <class Track, class Kernel, class Real = typename Track::Real>
MCSIM_INLINE void look_at_window(Track& track, const Kernel& kernel, Mask<Real> mask,
                                 std::uint32_t from) {
  using Math = typename Track::Math;
  const Coordinates<Real> at = track.coordinates();
  const WeightWindows& windows = kernel.problem.windows;
  constexpr bool has_groups =
      Track::traits.has_energy || Track::template may_use<feature::fluorescence>;
  const Window<Real> window = windows.template at<has_groups>(mask, at.point, at.energy, at.time);
  // The weight that a dye emits follows the windows too.
  if constexpr (Track::template may_use<feature::fluorescence>)
    track.forget_medium(mask && track.emission_rate > 0.F);
  set(mask, track.paths_to_look,
      max(window.path * track.medium.attenuation, +WeightWindows::least_step));

  const Real wanted = windows.eased(window, track.copies_run);
  const Mask<Real> is_below = mask && track.weight + track.weight < wanted;
  const Mask<Real> splits = mask && track.weight > wanted + wanted &&
                            track.secondaries.depth() < WeightWindows::deepest_split;
  mask = is_below || splits;
  if (!any(mask)) return;
  settle_absorbed(track, kernel, mask);

  // A smaller chance could not be drawn precisely.
  constexpr float least_chance = 0x1p-10F;
  const Real ratio = Math::divide(track.weight, wanted);
  const Real share =
      is_below ? max(ratio, least_chance) : min(floor(ratio + 0.5F), +WeightWindows::most_copies);
  const Mask<Real> ends = is_below && track.uniform(kernel.problem, is_below) >= share;
  const Real weight = ends ? Real{} : Math::divide(track.weight, share);
  track.scorer.count(kernel, is_below, summary::roulette, track.weight - weight);
  set(mask, track.weight, weight);
  set(mask, track.settled_weight, weight);
  track.end(ends, summary::roulette);
  bank_secondaries(track, kernel, splits, share - 1.F, from);
}

/// Lets the histories that are at a stop fluoresce, split or play roulette, and fly on.
template <class Track, class Kernel, class Real = typename Track::Real>
MCSIM_INLINE void leave_stops(Track& track, const Kernel& kernel) {
  if constexpr (Track::template may_use<feature::stops>) {
    Mask<Real> mask = track.at_stop();
    if (!any(mask)) return;
    track.keep_flying(mask);
    if constexpr (Track::template may_use<feature::fluorescence>) {
      if (kernel.uses(feature::fluorescence)) {
        const Mask<Real> emits = mask && track.weight_to_emission <= 0.F;
        if (any(emits)) fluoresce(track, kernel, emits);
        mask = mask && !emits;
      }
    }
    if constexpr (Track::template may_use<feature::splitting>) {
      if (kernel.uses(feature::splitting)) enter_zone(track, kernel, mask);
    }
    if constexpr (Track::template may_use<feature::windows>) {
      if (kernel.uses(feature::windows)) look_at_window(track, kernel, mask, origin::flight);
    }
  }
}

}  // namespace mcsim
