// The history loop, for lanes that run in step: a vector's, or a warp's.
//
// Each back end supplies a `Team`:
//   width             the number of lanes
//   count(mask)       how many of them are in `mask`
//   take(idle)        Tickets for idle lanes, while the launch has histories left
//   first_history()   the number of the history with index 0
#pragma once

#include "core/math/inline.hpp"

namespace mcsim {

#ifndef MCSIM_FACE_COST
#define MCSIM_FACE_COST 2
#define MCSIM_REFILL_COST 12
#endif

/// Runs up to `steps` flights in each lane. Returns false once nothing is left to do.
///
/// An event costs the whole team the same whether one lane needs it or all. So lanes wait at a
/// face, or for a new history, until the steps that they have missed would have paid for it.
template <class Walker, class Team, class Sink>
MCSIM_INLINE bool run_histories(const typename Walker::Problem& problem, Walker& walker, Team& team,
                                Sink& sink, int steps) {
  constexpr int face_cost = MCSIM_FACE_COST * Team::width / 8;
  constexpr int refill_cost = MCSIM_REFILL_COST * Team::width / 8;
  int missed_since_faces = 0;
  int missed_since_refill = 0;
  int steps_since_faces = 0;
  for (int step = 0; step < steps; ++step) {
    const auto flying = walker.flying();
    if (any(flying)) walker.advance(problem, sink, flying);

    ++steps_since_faces;
    missed_since_faces += team.count(!walker.flying());
    if (missed_since_faces <= face_cost) continue;
    const auto at_face = walker.at_face();
    if (any(at_face)) walker.cross(problem, at_face);

    const int stopped = team.count(!walker.flying());
    missed_since_refill += stopped * steps_since_faces;
    missed_since_faces = steps_since_faces = 0;
    if (missed_since_refill <= refill_cost && stopped < Team::width) continue;
    missed_since_refill = 0;
    const auto ended = walker.ended();
    if (any(ended)) walker.finish(problem, sink, ended);
    const auto tickets = team.take(walker.idle());
    if (any(tickets.granted)) walker.launch(problem, sink, team.first_history(), tickets);
    if (team.count(walker.idle()) == Team::width) return false;
  }
  return true;
}

}  // namespace mcsim
