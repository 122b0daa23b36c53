// The history loop, for lanes that run in step: a vector's, or a warp's.
//
// An event costs the whole team the same whether one lane needs it or all. So lanes wait at a face,
// or for a new history, until the steps that they have missed would have paid for it.
//
// Each back end supplies a `Team`:
//   width             the number of lanes
//   face_patience     the steps, summed over lanes, that may be missed by waiting at faces
//   refill_patience   the same, in rounds, for lanes that wait for a new history
//   count(mask)       how many of them are in `mask`
//   parts             whether lanes that wait leave the loop of flights, or idle through it
//   count_present()   if they leave, how many have not
//   rejoin()          brings back into step lanes that have left a loop at different times
//   take(idle)        Tickets for idle lanes, while the launch has histories left
//   first_history()   the number of the history with index 0
//   own(problem, label)   the problem of that history's case. Cases that share a launch may differ
//                     in all but what flights and collisions read
#pragma once

#include "core/transport/events/birth.hpp"
#include "core/transport/events/collision.hpp"
#include "core/transport/events/finish.hpp"
#include "core/transport/events/flight.hpp"
#include "core/transport/events/roulette.hpp"

namespace mcsim {

/// Flies from collision to collision, until enough lanes wait for some other event.
template <class Team, class Walker, class Sink>
MCSIM_INLINE void wander(Walker& walker, const typename Walker::Problem& problem, Sink& sink) {
  auto lanes = walker.flying();
  int missed = 0;  // Each step counts one more, which ends a round in which no lane waits.
  if constexpr (Team::parts) {
    while (any(lanes) && missed <= Team::face_patience) {
      lanes = fly(walker, problem, sink, known_any(lanes));
      if (!any(lanes)) break;
      collide(walker, problem, sink, lanes);
      lanes = walker.flies_on(problem.limits, known_any(lanes));
      if (!any(lanes)) break;
      missed += 1 + Team::width - Team::count_present();
    }
    Team::rejoin();
  } else {
    while (missed <= Team::face_patience) {
      lanes = fly(walker, problem, sink, lanes, []() MCSIM_LAMBDA { Team::rejoin(); });
      if (any(lanes)) collide(walker, problem, sink, lanes);
      lanes = walker.flies_on(problem.limits, lanes);
      missed += 1 + Team::count(!lanes);
    }
  }
}

/// Runs a few flights in each lane for each of `rounds`. Returns false once nothing is left to do.
template <class Walker, class Team, class Sink>
MCSIM_INLINE bool run_histories(const typename Walker::Problem& problem, Walker& walker, Team& team,
                                Sink& sink, int rounds) {
  const auto own = [&]() MCSIM_LAMBDA -> auto& { return team.own(problem, walker.history.label); };
  for (int missed = 0; rounds-- > 0;) {
    wander<Team>(walker, problem, sink);
    cull(walker, problem, sink);
    if constexpr (Walker::traits.branches) {
      if (any(walker.at_plane())) rebalance(walker, problem, sink, walker.at_plane());
    }
    if (any(walker.at_face())) cross(walker, own(), walker.at_face());

    missed += team.count(!walker.flying());
    if (missed <= Team::refill_patience && rounds > 0) continue;
    missed = 0;
    if (any(walker.ended())) finish(walker, own(), sink, walker.ended());
    const auto tickets = team.take(walker.idle());
    if (any(tickets.granted))
      launch(walker, team.own(problem, tickets.label), sink, team.first_history(), tickets);
    if (team.count(walker.idle()) == Team::width) return false;
  }
  return true;
}

}  // namespace mcsim
