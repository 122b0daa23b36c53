// The events by which a history branches: splitting, fission, and scattering such as (n,2n).
#pragma once

#include "core/transport/walker.hpp"

namespace mcsim {

/// The distance to the next plane of importance, if that is less than `distance`.
template <class Walker, class Real = typename Walker::Real>
MCSIM_INLINE Real nearer_plane([[maybe_unused]] const Walker& walker,
                               [[maybe_unused]] const typename Walker::Problem& problem,
                               Real distance) {
  if constexpr (Walker::traits.branches) {
    if (problem.branching.zone_count == 0) return distance;
    const auto& branches = walker.history.branches;
    distance = min(
        distance, distance_to_exit<typename Walker::Math>(
                      branches.low(), branches.high(), walker.place.point().z, walker.direction.z));
  }
  return distance;
}

template <class Walker, class Sink, class Real = typename Walker::Real>
MCSIM_INLINE void put_aside(Walker& walker, const typename Walker::Problem& problem, Sink& sink,
                            Mask<Real> mask, Real copies, std::uint32_t newborn) {
  if (!any(mask)) return;
  walker.history.branches.push(
      problem.branching, sink.first_lane(), mask,
      {to_word(copies), splat<Word<Real>>(newborn), walker.place, walker.direction, walker.energy(),
       walker.time, walker.weight, walker.collisions + newborn});
}

template <class Walker, class Sink, class Real = typename Walker::Real>
MCSIM_INLINE void take_up_branch(Walker& walker, const typename Walker::Problem& problem,
                                 Sink& sink, Mask<Real> mask) {
  using Math = typename Walker::Math;
  auto& branches = walker.history.branches;
  auto branch = branches.pop(problem.branching, sink.first_lane(), mask);
  if constexpr (Walker::traits.multiplies) {
    const Mask<Real> newborn = mask && branch.is_newborn != 0U;
    problem.physics.template bear<Math>(newborn, branch.place.medium(),
                                        walker.uniforms(problem, newborn), branch.direction,
                                        branch.energy);
  }
  set_members<Real>(mask, walker.place, branch.place);
  if constexpr (Walker::traits.has_energy) set(mask, walker.medium.energy, branch.energy);
  load_medium<Math>(problem, mask, walker.medium, walker.place.medium());
  if (problem.branching.zone_count > 0)
    branches.enter_zone(problem.branching, mask, walker.place.point().z);
  walker.set_out(problem, mask, branch.direction, branch.weight, branch.time, branch.collisions);
}

/// Splits a history that has come to a more important zone, and plays roulette in a less important
/// one, so that its weight suits the zone.
template <class Walker, class Sink, class Real = typename Walker::Real>
MCSIM_INLINE void rebalance(Walker& walker, const typename Walker::Problem& problem, Sink& sink,
                            Mask<Real> mask) {
  auto& branches = walker.history.branches;
  walker.keep_flying(mask);
  const Real wanted = walker.weight * branches.worth(branches.enter_zone(problem.branching, mask,
                                                                         walker.place.point().z));
  mask = mask && (wanted >= 1.5F || wanted <= 0.7F);
  const Real share =
      min(wanted, branches.may_split() ? splat<Real>(Branching::most_copies) : splat<Real>(1.F));
  walker.scorer.count(sink, mask && share < wanted, summary::splits_capped, splat<Real>(1.F));

  const Real copies = floor(share + min(walker.uniform(problem, mask), 0.99999F));
  const Real weight = copies > 0.F ? Walker::Math::divide(walker.weight, share) : Real{};
  walker.scorer.roulette(sink, mask, fma(-copies, weight, walker.weight));
  walker.set_weight(mask, weight);
  walker.end(mask && copies == 0.F, summary::roulette);
  put_aside(walker, problem, sink, mask && copies > 1.F, copies - 1.F, 0);
}

/// Returns those of `mask` that may put more aside. The others are in a chain that does not end.
template <class Walker, class Sink, class Real = typename Walker::Real>
MCSIM_INLINE Mask<Real> stop_runaways(Walker& walker, const typename Walker::Problem& problem,
                                      Sink& sink, Mask<Real> mask) {
  const Mask<Real> endless_chain = mask && walker.history.branches.runs_away(problem.branching);
  if (rarely(endless_chain)) sink.note_runaway();
  walker.history.branches.abandon(endless_chain);
  return mask && !endless_chain;
}

/// A history has one entry in the bank. If several of its branches end in fission, the entry has
/// all their neutrons, at one of their sites chosen in proportion to its own.
template <class Walker, class Real = typename Walker::Real>
MCSIM_INLINE void bank_fission(Walker& walker, const typename Walker::Problem& problem,
                               FissionSite<float>* children, Mask<Real> mask, Real neutrons) {
  const bool may_branch = problem.physics.has_multiplicity;
  Real choice{};
  if (may_branch && any(mask)) choice = walker.uniform(problem, mask);
  for_each_lane(mask, [&](int lane) MCSIM_LAMBDA {
    FissionSite<float>& site = children[lane_of(walker.history.label, lane)];
    const float earlier = may_branch ? site.neutrons : 0.F;
    const float all = earlier + lane_of(neutrons, lane);
    if (lane_of(choice, lane) * all < earlier) {
      site.neutrons = all;
    } else {
      site = {lane_of(walker.place.point(), lane), lane_of(walker.place.medium(), lane), all};
    }
  });
}

/// A criticality run banks a fission for the next generation, and any other follows it.
template <class Walker, class Sink, class Real = typename Walker::Real>
MCSIM_INLINE void multiply(Walker& walker, const typename Walker::Problem& problem, Sink& sink,
                           Mask<Real> mask, Real offspring) {
  auto& history = walker.history;
  const Mask<Real> fissions = mask && offspring > 0.F;
  if (FissionSite<float>* const children = sink.bank().children; children != nullptr) {
    set(mask, history.produced,
        fma(walker.weight, problem.physics.mean_offspring(walker.medium), history.produced));
    bank_fission(walker, problem, children, fissions, walker.weight * offspring);
  } else if (any(fissions)) {
    const Real copies = floor(offspring + walker.uniform(problem, fissions));
    const Mask<Real> goes_on = stop_runaways(walker, problem, sink, fissions);
    set(fissions, history.produced, fma(walker.weight, copies, history.produced));
    put_aside(walker, problem, sink, goes_on && copies > 0.F, copies, 1);
  }
}

/// Turns a neutron that has just scattered into 1 + `gain` on average. The others are copies of it,
/// which keeps every mean right, and belong to its own generation. A negative gain may end it.
template <class Walker, class Sink, class Real = typename Walker::Real>
MCSIM_INLINE void multiply_scattered(Walker& walker, const typename Walker::Problem& problem,
                                     Sink& sink, Mask<Real> mask, Real gain) {
  if (!any(mask)) return;
  const Real whole = floor(gain);
  const Real copies = walker.uniform(problem, mask) < gain - whole ? whole + 1.F : whole;
  const std::uint32_t bin =
      sink.bank().children != nullptr ? summary::produced_beside_k : summary::produced;
  walker.scorer.count_any(sink, mask && copies != 0.F, bin, walker.weight * copies);
  put_aside(walker, problem, sink, stop_runaways(walker, problem, sink, mask && copies > 0.F),
            copies, 0);
  const Mask<Real> gone = mask && copies < 0.F;
  set(gone, walker.weight, 0.F);
  walker.end(gone, summary::absorbed);
}

}  // namespace mcsim
