// The history loop, for lanes that run in step: a vector's, or a warp's.
//
// Each back end supplies a `Team`:
//   width             the number of lanes
//   face_patience     the steps, summed over lanes, that may be missed by waiting at faces
//   refill_patience   the same, in rounds, for lanes that wait for a new history
//   count(mask)       how many of them are in `mask`
//   rejoin()          brings back into step lanes that have left a loop at different times
//   take(idle)        Tickets for idle lanes, while the launch has histories left
//   first_history()   the number of the history with index 0
//   own(problem, label)   the problem of that history's case. Cases that share a launch may differ
//                     in all but what flights and collisions read
#pragma once

#include "core/math/inline.hpp"

namespace mcsim {

/// Runs a few flights in each lane for each of `rounds`. Returns false once nothing is left to do.
///
/// An event costs the whole team the same whether one lane needs it or all. So lanes wait at a
/// face, or for a new history, until the steps that they have missed would have paid for it.
template <class Walker, class Team, class Sink>
MCSIM_INLINE bool run_histories(const typename Walker::Problem& problem, Walker& walker, Team& team,
                                Sink& sink, int rounds) {
  const bool flights_loop =
      Walker::Problem::Geometry::searches || problem.tallies.fluence.count > 0;
  int missed_since_refill = 0;
  for (int round = 0; round < rounds; ++round) {
    int missed = 0;
    do {
      if (any(walker.flying())) walker.fly(problem, sink, walker.flying());
      if (flights_loop) Team::rejoin();
      if (any(walker.flying())) walker.collide(problem, sink, walker.flying());
      if constexpr (Walker::traits.branches) {
        if (any(walker.at_plane())) walker.rebalance(problem, sink, walker.at_plane());
      }
      missed += 1 + team.count(!walker.flying());  // The 1 ends a round in which no lane waits.
    } while (missed <= Team::face_patience);
    const auto at_face = walker.at_face();
    if (any(at_face)) walker.cross(team.own(problem, walker.label()), at_face);

    missed_since_refill += team.count(!walker.flying());
    if (missed_since_refill <= Team::refill_patience && round + 1 < rounds) continue;
    missed_since_refill = 0;
    const auto ended = walker.ended();
    if (any(ended)) walker.finish(team.own(problem, walker.label()), sink, ended);
    const auto tickets = team.take(walker.idle());
    if (any(tickets.granted)) {
      walker.launch(team.own(problem, tickets.label), sink, team.first_history(), tickets);
    }
    if (team.count(walker.idle()) == Team::width) return false;
  }
  return true;
}

}  // namespace mcsim
