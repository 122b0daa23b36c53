// The history loop, for a team of lanes that run in step: a vector's, or a warp's.
//
// An event costs the whole team the same whether one lane needs it or all. So lanes wait at a face,
// or for a new history, until the steps that they have missed would have paid for it.
#pragma once

#include "core/kernel/transport/events/birth.hpp"
#include "core/kernel/transport/events/collision.hpp"
#include "core/kernel/transport/events/finish.hpp"
#include "core/kernel/transport/events/flight.hpp"
#include "core/kernel/transport/events/imaging.hpp"

namespace mcsim {

/// A back end's lanes, and its way of handing them histories.
template <class Type, class Real, class Problem>
concept Team = requires(Type team, Mask<Real> mask, Word<Real> label, const Problem& problem) {
  Type::width;
  Type::face_patience;    // The steps, summed over lanes, that may be missed by waiting at faces.
  Type::refill_patience;  // The same, in rounds, for lanes that wait for a new history.
  // The same, in rounds, for lanes that wait at a collision. With 0 they never wait.
  Type::collision_patience;
  // Whether waiting lanes leave the loop of flights, rather than idle through it. If they do, the
  // team also has count_present(), for those that have not.
  Type::lanes_leave;
  // Whether a search for a face costs all lanes the same as one. If so, `search_patience` takes the
  // place of `face_patience` in a geometry that KeepsRoom.
  Type::searches_together;
  Type::takes_clear_steps;  // See `take_clear_steps`. If so, it has `clear_patience` too.
  Type::has_plain_loop;     // See `take_steps`.
  Type::count(mask);
  Type::rejoin();         // Brings back into step lanes that have left a loop at different times.
  team.take(mask).lanes;  // Assignments for idle lanes, while the launch has histories left.
  team.first_history();   // The number of the history with index 0.
  // The problem of that history's case. Cases that share a launch may differ in all but what
  // flights and collisions read.
  team.problem_of(problem, label);
};

/// In a dense medium, nearly every flight ends in a collision. Threads take such steps without
/// looking for a face, until enough of them have come to a flight that may not. Returns false if
/// too few are in such a medium.
template <class Team, class Track, class Kernel>
MCSIM_INLINE bool take_clear_steps(Track& track, const Kernel& kernel, bool& lane) {
  using Run = DenseRun<typename Track::Description>;
  const bool is_dense = lane && Run::serves(kernel.problem.tallies, track.medium.free_path);
  if (Team::count(is_dense) <= Team::width / 2) return false;
  constexpr int period = Run::most_flights;
  const std::uint32_t before = track.collisions;
  Run run(track.scorer, kernel.problem.tallies, track.event(kernel.problem));
  for (int missed = 0; is_dense && missed <= Team::clear_patience;) {
    int steps = 0;
    for (; steps < period && (is_clear(track, kernel.problem) & !track.is_spent(kernel)); ++steps) {
      fly_clear(track, kernel, run);
      collide(track, kernel, true);
    }
    run.release(kernel.sink);
    if (steps < period) break;
    missed += period * (1 + Team::width - Team::count_present());
  }
  Team::rejoin();
  if (track.collisions != before) lane = track.flies_on(kernel, true);
  return true;
}

/// Flies from collision to collision, until enough lanes wait for some other event.
template <class Team, class Track, class Kernel>
MCSIM_INLINE void fly_and_collide(Track& track, const Kernel& kernel) {
  auto lanes = track.flying();
  int missed = 0;  // Each step counts one more, which ends a round in which no lane waits.
  if constexpr (Team::takes_clear_steps) {
    if (take_clear_steps<Team>(track, kernel, lanes)) missed = Team::face_patience;
  }
  if constexpr (Team::lanes_leave) {
    while (any(lanes) && missed <= Team::face_patience) {
      lanes = fly(track, kernel, known_any(lanes));
      if (!any(lanes)) break;
      collide(track, kernel, lanes);
      lanes = track.flies_on(kernel, known_any(lanes));
      if (!any(lanes)) break;
      missed += 1 + Team::width - Team::count_present();
    }
    Team::rejoin();
  } else if constexpr (Team::searches_together && keeps_room<Track>) {
    // Lanes that have no room wait for the round's last step, and are then searched all at once.
    find_room(track, kernel, lanes);
    Team::rejoin();
    for (bool is_last = false; !is_last;) {
      const auto roomy = lanes && has_room(track, kernel);
      missed += 1 + Team::count(!roomy);
      is_last = missed > Team::search_patience;
      const auto flying = is_last ? lanes : roomy;
      const auto colliding = fly(track, kernel, flying, []() MCSIM_LAMBDA { Team::rejoin(); });
      if (any(colliding)) collide(track, kernel, colliding);
      lanes = (lanes && !flying) || track.flies_on(kernel, colliding);
    }
  } else {
    while (missed <= Team::face_patience) {
      find_room(track, kernel, lanes);
      lanes = fly(track, kernel, lanes, []() MCSIM_LAMBDA { Team::rejoin(); });
      if (any(lanes)) collide(track, kernel, lanes);
      lanes = track.flies_on(kernel, lanes);
      missed += 1 + Team::count(!lanes);
    }
  }
}

/// Merely asking for every feature at every step would cost a general kernel a fifth of its rate.
/// So it may have more copies of that loop, for launches that use none of them.
template <class Team, class Track, class Kernel>
MCSIM_INLINE void take_steps(Track& track, const Kernel& kernel) {
  if constexpr (Team::has_plain_loop && Track::Description::particle == Particle::optical) {
    if constexpr (Track::Description::Geometry::is_stack) {
      if (!kernel.uses(feature::beyond_mcml))
        return fly_and_collide<Team>(track, kernel.template without<feature::beyond_mcml>());
    }
    if (!kernel.uses(feature::at_every_step))
      return fly_and_collide<Team>(track, kernel.template without<feature::at_every_step>());
  }
  fly_and_collide<Team>(track, kernel);
}

/// Where collisions are dear and faces are many, lanes wait at a collision while others fly on.
template <class Team, class Real>
struct CollisionQueue {
  Mask<Real> waiting{};
  int missed = 0;

  /// Flies each other lane once. Nothing is left waiting after the round that `is_last`.
  template <class Track, class Kernel>
  MCSIM_INLINE void advance(Track& track, const Kernel& kernel, bool is_last) {
    const Mask<Real> lanes = track.flying() && !waiting;
    find_room(track, kernel, lanes);
    waiting = fly(track, kernel, lanes, []() MCSIM_LAMBDA { Team::rejoin(); }) || waiting;
    missed += Team::count(waiting);
    const bool more_may_come = !is_last && Team::count(waiting || track.idle()) < Team::width;
    if (more_may_come && missed <= Team::collision_patience) return;
    if (any(waiting)) collide(track, kernel, waiting);
    Team::rejoin();
    *this = {};
  }
};

/// Finds work for idle lanes. One that has rehearsed a replay gets the same history again.
template <class Track, class Team, class Real = typename Track::Real>
MCSIM_INLINE Assignments<Real> assign_histories(const Track& track, Team& team) {
  if constexpr (Track::template may_use<feature::replay>) {
    const Mask<Real> again = track.lineage.is_rehearsed();
    Assignments<Real> assigned = team.take(track.idle() && !again);
    // Histories that branch never share a launch with another case, so their labels are indices.
    assigned.lanes = assigned.lanes || again;
    set(again, assigned.turn, track.hit_scorer.entry());
    set(again, assigned.label, track.label);
    set(again, assigned.index, track.label);
    set(again, assigned.batch_offset, track.scorer.batch_offset());
    return assigned;
  } else {
    return team.take(track.idle());
  }
}

/// Runs a few flights in each lane for each of `rounds`. Returns false once nothing is left to do.
template <class Real, class Description, Sink<Real> SinkType,
          Team<Real, typename Description::Problem> TeamType>
MCSIM_INLINE bool run_histories(Track<Real, Description>& track,
                                const Kernel<Description, SinkType>& kernel, TeamType& team,
                                int rounds) {
  const auto for_case = [&](Word<Real> label) MCSIM_LAMBDA {
    return Kernel<Description, SinkType>{team.problem_of(kernel.problem, label), kernel.sink,
                                         kernel.features};
  };
  CollisionQueue<TeamType, Real> queue;
  for (int missed = 0; rounds-- > 0;) {
    if constexpr (TeamType::collision_patience > 0) {
      queue.advance(track, kernel, rounds == 0);
    } else {
      take_steps<TeamType>(track, kernel);
    }
    apply_cutoffs(track, kernel, queue.waiting);
    leave_stops(track, kernel);
    send_estimates(track, kernel);
    if (any(track.at_face())) cross(track, for_case(track.label), track.at_face());

    missed += team.count(!track.flying());
    if (missed <= TeamType::refill_patience && rounds > 0) continue;
    missed = 0;
    if (any(track.ended())) finish(track, for_case(track.label), track.ended());
    const Assignments<Real> assigned = assign_histories(track, team);
    if (any(assigned.lanes))
      start_histories(track, for_case(assigned.label), team.first_history(), assigned);
    if (team.count(track.idle()) == TeamType::width) return false;
  }
  return true;
}

}  // namespace mcsim
