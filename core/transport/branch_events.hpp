// The events of a Walker by which a history branches: splitting and fission.
#pragma once

#include "core/transport/woodcock.hpp"

namespace mcsim {

template <class Walker, class Math>
struct BranchEvents {
  using Real = typename Walker::Real;
  using Problem = typename Walker::Problem;
  using Lanes = Mask<Real>;

  /// Splits a history that has come to a more important zone, and plays roulette in a less
  /// important one, so that its weight suits the zone.
  template <class Sink>
  static MCSIM_INLINE void rebalance(Walker& walker, const Problem& problem, Sink& sink,
                                     Lanes mask) {
    set(mask, walker.stage_, Walker::in_flight);
    const Real wanted =
        walker.weight_ * walker.history_.branches.worth(walker.history_.branches.enter_zone(
                             problem.branching, mask, walker.place_.point().z));
    mask = mask && (wanted >= 1.5F || wanted <= 0.7F);
    const Real share =
        min(wanted, walker.history_.branches.may_split() ? splat<Real>(Branching::most_copies)
                                                         : splat<Real>(1.F));
    walker.scorer_.count(sink, mask && share < wanted, summary::splits_capped, splat<Real>(1.F));

    const Real copies = floor(share + min(walker.uniform(problem, mask), 0.99999F));
    const Real weight = copies > 0.F ? Math::divide(walker.weight_, share) : Real{};
    walker.scorer_.roulette(sink, mask, fma(-copies, weight, walker.weight_));
    set(mask, walker.weight_, weight);
    set(mask, walker.weight_residue_, 0.F);
    walker.end(mask && copies == 0.F, summary::roulette);
    put_aside(walker, problem, sink, mask && copies > 1.F, copies - 1.F, 0);
  }

  [[nodiscard]] static MCSIM_INLINE Real nearer_plane([[maybe_unused]] const Walker& walker,
                                                      [[maybe_unused]] const Problem& problem,
                                                      Real distance) {
    if constexpr (Walker::traits.branches) {
      if (problem.branching.zone_count == 0) return distance;
      distance = min(distance, distance_to_exit<Math>(
                                   walker.history_.branches.low(), walker.history_.branches.high(),
                                   walker.place_.point().z, walker.direction_.z));
    }
    return distance;
  }

  /// A criticality run banks a fission for the next generation, and any other follows it.
  template <class Sink>
  static MCSIM_INLINE void multiply(Walker& walker, const Problem& problem, Sink& sink, Lanes mask,
                                    Real offspring) {
    const Lanes fissions = mask && offspring > 0.F;
    if (FissionSite<float>* const children = sink.bank().children; children != nullptr) {
      set(mask, walker.history_.produced,
          fma(walker.weight_, problem.physics.mean_offspring(walker.medium_),
              walker.history_.produced));
      for_each_lane(fissions, [&](int lane) MCSIM_LAMBDA {
        children[lane_of(walker.history_.label, lane)] = {
            lane_of(walker.place_.point(), lane), lane_of(walker.place_.medium(), lane),
            lane_of(walker.weight_ * offspring, lane)};
      });
    } else if (any(fissions)) {
      const Real copies = floor(offspring + walker.uniform(problem, fissions));
      const Lanes endless_chain = fissions && walker.history_.branches.runs_away(problem.branching);
      if (rarely(endless_chain)) sink.note_runaway();
      walker.history_.branches.abandon(endless_chain);
      set(fissions, walker.history_.produced,
          fma(walker.weight_, copies, walker.history_.produced));
      put_aside(walker, problem, sink, fissions && copies > 0.F && !endless_chain, copies, 1);
    }
  }

  template <class Sink>
  static MCSIM_INLINE void put_aside(Walker& walker, const Problem& problem, Sink& sink, Lanes mask,
                                     Real copies, std::uint32_t newborn) {
    if (!any(mask)) return;
    walker.history_.branches.push(
        problem.branching, sink.first_lane(), mask,
        {to_word(copies), splat<Word<Real>>(newborn), walker.place_, walker.direction_,
         walker.energy(), walker.time_, walker.weight_, walker.collisions_ + newborn});
  }

  template <class Sink>
  static MCSIM_INLINE void take_up(Walker& walker, const Problem& problem, Sink& sink, Lanes mask) {
    auto branch = walker.history_.branches.pop(problem.branching, sink.first_lane(), mask);
    if constexpr (Walker::traits.multiplies) {
      const Lanes newborn = mask && branch.is_newborn != 0U;
      problem.physics.template bear<Math>(newborn, branch.place.medium(),
                                          walker.uniforms(problem, newborn), branch.direction,
                                          branch.energy);
    }
    set_members<Real>(mask, walker.place_, branch.place);
    if constexpr (Walker::traits.has_energy) set(mask, walker.medium_.energy, branch.energy);
    load_medium<Math>(problem, mask, walker.medium_, walker.place_.medium());
    if (problem.branching.zone_count > 0)
      walker.history_.branches.enter_zone(problem.branching, mask, walker.place_.point().z);
    walker.set_out(problem, mask, branch.direction, branch.weight, branch.time, branch.collisions);
  }
};

}  // namespace mcsim
