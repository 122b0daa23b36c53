// The events by which a history branches: splitting, fission, and scattering such as (n,2n).
#pragma once

#include "core/kernel/transport/track.hpp"

namespace mcsim {

/// The distance to the next plane of importance, if that is less than `distance`.
template <class Track, class Real = typename Track::Real>
MCSIM_INLINE Real nearer_plane([[maybe_unused]] const Track& track,
                               [[maybe_unused]] const typename Track::Problem& problem,
                               Real distance) {
  if constexpr (Track::traits.branches) {
    if (problem.branching.zone_count == 0) return distance;
    const auto& branches = track.history.branches;
    distance = min(distance, distance_to_exit<typename Track::Math>(branches.low(), branches.high(),
                                                                    track.location.point().z,
                                                                    track.direction.z));
  }
  return distance;
}

template <class Track, class Sink, class Real = typename Track::Real>
MCSIM_INLINE void put_aside(Track& track, const typename Track::Problem& problem, Sink& sink,
                            Mask<Real> mask, Real copies, std::uint32_t newborn) {
  if (!any(mask)) return;
  track.history.branches.push(
      problem.branching, sink.first_lane(), mask,
      {to_word(copies), splat<Word<Real>>(newborn), track.location, track.direction, track.energy(),
       track.time, track.weight, track.collisions + newborn});
}

template <class Track, class Sink, class Real = typename Track::Real>
MCSIM_INLINE void take_up_branch(Track& track, const typename Track::Problem& problem, Sink& sink,
                                 Mask<Real> mask) {
  using Math = typename Track::Math;
  auto& branches = track.history.branches;
  auto branch = branches.pop(problem.branching, sink.first_lane(), mask);
  if constexpr (Track::traits.multiplies) {
    const Mask<Real> newborn = mask && branch.is_newborn != 0U;
    problem.physics.template emit_fission_neutron<Math>(newborn, branch.location.medium(),
                                                        track.uniforms(problem, newborn),
                                                        branch.direction, branch.energy);
  }
  set_members<Real>(mask, track.location, branch.location);
  if constexpr (Track::traits.has_energy) set(mask, track.medium.energy, branch.energy);
  load_medium<Math>(problem, mask, track.medium, track.location.medium());
  if (problem.branching.zone_count > 0)
    branches.enter_zone(problem.branching, mask, track.location.point().z);
  track.set_out(problem, mask, branch.direction, branch.weight, branch.time, branch.collisions);
}

/// Splits a history that has come to a more important zone, and plays roulette in a less important
/// one, so that its weight suits the zone.
template <class Track, class Sink, class Real = typename Track::Real>
MCSIM_INLINE void rebalance(Track& track, const typename Track::Problem& problem, Sink& sink,
                            Mask<Real> mask) {
  auto& branches = track.history.branches;
  track.keep_flying(mask);
  const Real wanted = track.weight * branches.worth(branches.enter_zone(problem.branching, mask,
                                                                        track.location.point().z));
  mask = mask && (wanted >= 1.5F || wanted <= 0.7F);
  const Real share =
      min(wanted, branches.may_split() ? splat<Real>(Branching::most_copies) : splat<Real>(1.F));
  track.scorer.count(sink, mask && share < wanted, summary::splits_capped, splat<Real>(1.F));

  const Real copies = floor(share + min(track.uniform(problem, mask), 0.99999F));
  const Real weight = copies > 0.F ? Track::Math::divide(track.weight, share) : Real{};
  track.scorer.roulette(sink, mask, fma(-copies, weight, track.weight));
  track.set_weight(mask, weight);
  track.end(mask && copies == 0.F, summary::roulette);
  put_aside(track, problem, sink, mask && copies > 1.F, copies - 1.F, 0);
}

/// Returns those of `mask` that may put more aside. The others are in a chain that does not end.
template <class Track, class Sink, class Real = typename Track::Real>
MCSIM_INLINE Mask<Real> stop_runaways(Track& track, const typename Track::Problem& problem,
                                      Sink& sink, Mask<Real> mask) {
  const Mask<Real> endless_chain = mask && track.history.branches.runs_away(problem.branching);
  if (rarely(endless_chain)) sink.note_runaway();
  track.history.branches.abandon(endless_chain);
  return mask && !endless_chain;
}

/// A history has one entry in the bank. If several of its branches end in fission, the entry has
/// all their neutrons, at one of their sites chosen in proportion to its own.
template <class Track, class Real = typename Track::Real>
MCSIM_INLINE void bank_fission(Track& track, const typename Track::Problem& problem,
                               FissionSite<float>* children, Mask<Real> mask, Real neutrons) {
  const bool may_branch = problem.physics.has_multiplicity;
  Real choice{};
  if (may_branch && any(mask)) choice = track.uniform(problem, mask);
  for_each_lane(mask, [&](int lane) MCSIM_LAMBDA {
    FissionSite<float>& site = children[lane_of(track.history.label, lane)];
    const float earlier = may_branch ? site.neutrons : 0.F;
    const float all = earlier + lane_of(neutrons, lane);
    if (lane_of(choice, lane) * all < earlier) {
      site.neutrons = all;
    } else {
      site = {lane_of(track.location.point(), lane), lane_of(track.location.medium(), lane), all};
    }
  });
}

/// A criticality run banks a fission for the next generation, and any other follows it.
template <class Track, class Sink, class Real = typename Track::Real>
MCSIM_INLINE void multiply(Track& track, const typename Track::Problem& problem, Sink& sink,
                           Mask<Real> mask, Real offspring) {
  auto& history = track.history;
  const Mask<Real> fissions = mask && offspring > 0.F;
  if (FissionSite<float>* const children = sink.bank().children; children != nullptr) {
    set(mask, history.produced,
        fma(track.weight, problem.physics.mean_offspring(track.medium), history.produced));
    bank_fission(track, problem, children, fissions, track.weight * offspring);
  } else if (any(fissions)) {
    const Real copies = floor(offspring + track.uniform(problem, fissions));
    const Mask<Real> goes_on = stop_runaways(track, problem, sink, fissions);
    set(fissions, history.produced, fma(track.weight, copies, history.produced));
    put_aside(track, problem, sink, goes_on && copies > 0.F, copies, 1);
  }
}

/// Turns a neutron that has just scattered into 1 + `gain` on average. The others are copies of it,
/// which keeps every mean right, and belong to its own generation. A negative gain may end it.
template <class Track, class Sink, class Real = typename Track::Real>
MCSIM_INLINE void multiply_scattered(Track& track, const typename Track::Problem& problem,
                                     Sink& sink, Mask<Real> mask, Real gain) {
  if (!any(mask)) return;
  const Real whole = floor(gain);
  const Real copies = track.uniform(problem, mask) < gain - whole ? whole + 1.F : whole;
  const std::uint32_t bin =
      sink.bank().children != nullptr ? summary::produced_beside_k : summary::produced;
  track.scorer.count_any(sink, mask && copies != 0.F, bin, track.weight * copies);
  put_aside(track, problem, sink, stop_runaways(track, problem, sink, mask && copies > 0.F), copies,
            0);
  const Mask<Real> gone = mask && copies < 0.F;
  set(gone, track.weight, 0.F);
  track.end(gone, summary::absorbed);
}

}  // namespace mcsim
