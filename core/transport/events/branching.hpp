// The events by which a history branches: splitting and fission.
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

/// A criticality run banks a fission for the next generation, and any other follows it.
template <class Walker, class Sink, class Real = typename Walker::Real>
MCSIM_INLINE void multiply(Walker& walker, const typename Walker::Problem& problem, Sink& sink,
                           Mask<Real> mask, Real offspring) {
  auto& history = walker.history;
  const Mask<Real> fissions = mask && offspring > 0.F;
  if (FissionSite<float>* const children = sink.bank().children; children != nullptr) {
    set(mask, history.produced,
        fma(walker.weight, problem.physics.mean_offspring(walker.medium), history.produced));
    for_each_lane(fissions, [&](int lane) MCSIM_LAMBDA {
      children[lane_of(history.label, lane)] = {lane_of(walker.place.point(), lane),
                                                lane_of(walker.place.medium(), lane),
                                                lane_of(walker.weight * offspring, lane)};
    });
  } else if (any(fissions)) {
    const Real copies = floor(offspring + walker.uniform(problem, fissions));
    const Mask<Real> endless_chain = fissions && history.branches.runs_away(problem.branching);
    if (rarely(endless_chain)) sink.note_runaway();
    history.branches.abandon(endless_chain);
    set(fissions, history.produced, fma(walker.weight, copies, history.produced));
    put_aside(walker, problem, sink, fissions && copies > 0.F && !endless_chain, copies, 1);
  }
}

}  // namespace mcsim
