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

#include "core/kernel/transport/events/birth.hpp"
#include "core/kernel/transport/events/collision.hpp"
#include "core/kernel/transport/events/finish.hpp"
#include "core/kernel/transport/events/flight.hpp"
#include "core/kernel/transport/events/roulette.hpp"

namespace mcsim {

/// Flies from collision to collision, until enough lanes wait for some other event.
template <class Team, class Track, class Sink>
MCSIM_INLINE void wander(Track& track, const typename Track::Problem& problem, Sink& sink) {
  auto lanes = track.flying();
  int missed = 0;  // Each step counts one more, which ends a round in which no lane waits.
  if constexpr (Team::parts) {
    while (any(lanes) && missed <= Team::face_patience) {
      lanes = fly(track, problem, sink, known_any(lanes));
      if (!any(lanes)) break;
      collide(track, problem, sink, lanes);
      lanes = track.flies_on(problem.limits, known_any(lanes));
      if (!any(lanes)) break;
      missed += 1 + Team::width - Team::count_present();
    }
    Team::rejoin();
  } else {
    while (missed <= Team::face_patience) {
      lanes = fly(track, problem, sink, lanes, []() MCSIM_LAMBDA { Team::rejoin(); });
      if (any(lanes)) collide(track, problem, sink, lanes);
      lanes = track.flies_on(problem.limits, lanes);
      missed += 1 + Team::count(!lanes);
    }
  }
}

/// Runs a few flights in each lane for each of `rounds`. Returns false once nothing is left to do.
template <class Track, class Team, class Sink>
MCSIM_INLINE bool run_histories(const typename Track::Problem& problem, Track& track, Team& team,
                                Sink& sink, int rounds) {
  const auto own = [&]() MCSIM_LAMBDA -> auto& { return team.own(problem, track.history.label); };
  for (int missed = 0; rounds-- > 0;) {
    wander<Team>(track, problem, sink);
    cull(track, problem, sink);
    if constexpr (Track::traits.branches) {
      if (any(track.at_plane())) rebalance(track, problem, sink, track.at_plane());
    }
    if (any(track.at_face())) cross(track, own(), track.at_face());

    missed += team.count(!track.flying());
    if (missed <= Team::refill_patience && rounds > 0) continue;
    missed = 0;
    if (any(track.ended())) finish(track, own(), sink, track.ended());
    const auto tickets = team.take(track.idle());
    if (any(tickets.granted))
      launch(track, team.own(problem, tickets.label), sink, team.first_history(), tickets);
    if (team.count(track.idle()) == Team::width) return false;
  }
  return true;
}

}  // namespace mcsim
