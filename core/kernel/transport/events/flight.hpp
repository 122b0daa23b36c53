// A history between two events.
#pragma once

#include "core/kernel/geometry/optical_depth.hpp"
#include "core/kernel/tally/dense_run.hpp"
#include "core/kernel/transport/events/fluorescence.hpp"
#include "core/kernel/transport/events/imaging.hpp"
#include "core/kernel/transport/events/measuring.hpp"

namespace mcsim {

/// What tallies may ask of the matter that a flight passes through.
template <class Real, class Description>
struct MatterAlong {
  const typename Description::Problem& problem;
  const typename Description::Physics::template Medium<Real>& own;

  [[nodiscard]] MCSIM_INLINE Word<Real> medium_at(Mask<Real> mask, const Vec3<Real>& point) const {
    return medium_within<typename Description::Math, Real>(problem.geometry, mask, point);
  }

  /// Returns the function of the medium that a score with this Folding is multiplied by.
  [[nodiscard]] MCSIM_INLINE auto factor([[maybe_unused]] Folding folding,
                                         [[maybe_unused]] std::uint32_t rate) const {
    if constexpr (Description::particle == Particle::xray) {
      const Xray& xray = problem.physics;
      return by_medium<Real>(
          [&xray, folding, energy = own.energy](Mask<Real> mask, Word<Real> medium) MCSIM_LAMBDA {
            return folding < Folding::transfer
                       ? splat<Real>(1.F)
                       : xray.transfer(mask, medium, energy, folding == Folding::mass_transfer);
          });
    } else if constexpr (Description::particle == Particle::neutron) {
      return [&physics = problem.physics, &own = own, folding, rate](
                 Mask<Real> mask, Word<Real> medium) MCSIM_LAMBDA {
        if (folding != Folding::reaction) return splat<Real>(1.F);
        return physics.template reaction_rate<typename Description::Math, Real>(mask, rate, medium,
                                                                                own);
      };
    } else {
      return [](Mask<Real> /*mask*/, Word<Real> /*medium*/) MCSIM_LAMBDA { return 1.F; };
    }
  }
};

struct Proceed {
  MCSIM_INLINE void operator()() const {}
};

/// The distance to the next stop, or `limit` if that is less.
template <class Track, class Kernel, class Real = typename Track::Real>
MCSIM_INLINE Real distance_to_stop(const Track& track, const Kernel& kernel, Real limit) {
  Real to_stop = limit;
  if constexpr (Track::template may_use<feature::splitting>) {
    if (kernel.uses(feature::splitting)) {
      to_stop = min(to_stop, distance_to_exit<typename Track::Math>(track.zone.low, track.zone.high,
                                                                    track.location.point().z,
                                                                    track.direction.z));
    }
  }
  if constexpr (Track::template may_use<feature::windows>) {
    if (kernel.uses(feature::windows))
      to_stop = min(to_stop, abs(track.paths_to_look) * track.medium.free_path);
  }
  if constexpr (Track::template may_use<feature::fluorescence>) {
    if (kernel.uses(feature::fluorescence)) to_stop = min(to_stop, distance_to_emission(track));
  }
  return to_stop;
}

template <class Track, class Real = typename Track::Real>
MCSIM_INLINE Real distance_to_collision(const Track& track) {
  return abs(track.free_paths) * track.medium.free_path;
}

/// How far a flight would go if it did not collide: to a face, a stop or the time limit.
template <class Track, class Kernel, class Real = typename Track::Real>
MCSIM_INLINE Real reach_of(const Track& track, const Kernel& kernel, Real to_face) {
  Real reach = distance_to_stop(track, kernel, to_face);
  if (const float limit = kernel.problem.limits.time; limit < no_time_limit)
    reach = min(reach, Track::Math::divide(limit - track.time, track.medium.slowness));
  // A lane that has waited at its collision flies to it again, with no path left.
  if (kernel.uses(feature::windows | feature::cameras)) set(track.free_paths <= 1e-9F, reach, 0.F);
  return reach;
}

/// A `late` flight counts up to the time limit, and not at all if nothing would ever end it.
template <class Track, class Kernel, class Real = typename Track::Real>
MCSIM_INLINE Event<Real> flight_of(const Track& track, const Kernel& kernel, Real length,
                                   Real to_face, Mask<Real> late) {
  const auto& problem = kernel.problem;
  if (rarely(late)) {
    const float limit = problem.limits.time;
    const Real time_left = limit < no_time_limit ? limit - track.time : Real{};
    set(late, length, Track::Math::divide(time_left, track.medium.slowness));
  }
  Event<Real> flight = track.event(problem);
  flight.length = length;
  if constexpr (Track::Description::knows_reach) flight.reach = reach_of(track, kernel, to_face);
  return flight;
}

/// Looks up the dye and the optic axis, for lanes that are about to fly in another medium.
template <class Track, class Kernel, class Real = typename Track::Real>
MCSIM_INLINE void look_up_medium(Track& track, const Kernel& kernel, Mask<Real> mask) {
  mask = mask && track.known_medium != track.location.medium();
  if (!any(mask)) return;
  set(mask, track.known_medium, track.location.medium());
  const Word<Real> medium = track.in_band(kernel.problem, track.location.medium());
  if constexpr (Track::template may_use<feature::birefringence>) {
    if (kernel.uses(feature::birefringence))
      gather(mask, track.optic_axis, kernel.problem.physics.optic_axes, medium);
  }
  if constexpr (Track::template may_use<feature::fluorescence>) {
    if (kernel.uses(feature::fluorescence)) plan_emission(track, kernel, mask, medium);
  }
}

/// What those do over a flight of `length`, whose event `flight()` a time limit may cut short.
template <class Track, class Kernel, class MakeEvent, class Real = typename Track::Real>
MCSIM_INLINE void pass_through_medium(Track& track, const Kernel& kernel, Mask<Real> mask,
                                      Real length, [[maybe_unused]] MakeEvent flight) {
  if constexpr (Track::template may_use<feature::birefringence>) {
    if (kernel.uses(feature::birefringence))
      retard<typename Track::Math>(kernel.uses(feature::mueller), mask, track.polarisation,
                                   track.direction, track.optic_axis, length);
  }
  if constexpr (Track::template may_use<feature::fluorescence>) {
    if (kernel.uses(feature::fluorescence)) excite(track, mask, length, flight().length);
  }
}

template <class Track>
inline constexpr bool keeps_room = KeepsRoom<typename Track::Description::Geometry>;

/// The lanes whose next flight is known to meet no face.
template <class Track, class Kernel, class Real = typename Track::Real>
MCSIM_INLINE Mask<Real> has_room(const Track& track, const Kernel& kernel) {
  return kernel.problem.geometry.has_room(
      kernel.features, track.location, track.direction,
      distance_to_stop(track, kernel, distance_to_collision(track)));
}

/// This must come between a flight that was searched, or a face, and the next flight.
template <class Track, class Kernel, class Real = typename Track::Real>
MCSIM_INLINE void find_room(Track& track, const Kernel& kernel, Mask<Real> mask) {
  if constexpr (keeps_room<Track>)
    kernel.problem.geometry.template find_room<typename Track::Math>(kernel.features, mask,
                                                                     track.location);
}

/// Flies to the next face, stop or collision. Returns the lanes at a collision.
/// `rejoin` is called after the loops of the geometry and the tallies.
template <class Track, class Kernel, class Rejoin = Proceed, class Real = typename Track::Real>
MCSIM_INLINE Mask<Real> fly(Track& track, const Kernel& kernel, Mask<Real> mask,
                            Rejoin rejoin = {}) {
  using Math = typename Track::Math;
  const auto& problem = kernel.problem;
  MCSIM_ASSERT(mask, !(abs(dot(track.direction, track.direction) - 1.F) > 0.01F));
  if constexpr (Track::template may_use<feature::rich_media>) {
    if (kernel.uses(feature::rich_media)) look_up_medium(track, kernel, mask);
  }
  const Real to_collision = distance_to_collision(track);
  const Real to_stop = distance_to_stop(track, kernel, to_collision);
  // A lane that was held for a camera is at its collision, even if that has rounded onto a face.
  Mask<Real> was_held{};
  if constexpr (Track::template may_use<feature::cameras>) {
    if (kernel.uses(feature::cameras)) was_held = has(track.estimate_key, 1U);
  }
  Mask<Real> searches = mask && !was_held;
  if constexpr (keeps_room<Track>) searches = searches && !has_room(track, kernel);
  Real to_face = problem.geometry.template distance_to_face<Math>(searches, track.location,
                                                                  track.direction, to_stop);
  set(was_held, to_face, endless);
  MCSIM_ASSERT(mask, !(to_face < 0.F));
  const Real length = mask ? min(to_face, to_stop) : Real{};
  const Real arrival = fma(length, track.medium.slowness, track.time);
  const Mask<Real> late = mask && arrival > problem.limits.time;
  const auto flight = [&]()
                          MCSIM_LAMBDA { return flight_of(track, kernel, length, to_face, late); };
  if constexpr (TallyPlan<typename Track::Description>::spreads) {
    if (kernel.uses(feature::step_tallies)) {
      // Which collisions are held depends on where they are, so those must be spread like the rest.
      set(mask && !was_held, track.flight_length, length);
      set(mask && !was_held, track.flight_reach, reach_of(track, kernel, to_face));
    }
  }
  track.scorer.template score<EventKind::flight>(
      kernel, mask, flight, MatterAlong<Real, typename Track::Description>{problem, track.medium});
  if constexpr (Track::template may_use<feature::replay>) {
    if (kernel.uses(feature::replay)) {
      track.hit_scorer.flight(problem.detectors, kernel.sink, mask && track.lineage.is_on_path(),
                              flight());
    }
  }
  note_flight(track, kernel, mask, late, length, flight);
  if constexpr (Track::template may_use<feature::fission> &&
                requires { problem.physics.k_along_flight(track.medium, 1.F); }) {
    if (const Bank& bank = kernel.sink.bank(); bank.children != nullptr) {
      const Real score =
          problem.physics.k_along_flight(track.medium, bank.last_k) * flight().length;
      set(mask, track.produced, fma(track.weight, score, track.produced));
    }
  }
  if constexpr (Track::template may_use<feature::rich_media>) {
    if (kernel.uses(feature::rich_media)) pass_through_medium(track, kernel, mask, length, flight);
  }
  rejoin();

  problem.geometry.move(track.location, track.direction, length);
  track.time = arrival;

  track.free_paths = fma(-length, track.medium.attenuation, track.free_paths);
  Mask<Real> collides = mask && to_face > to_stop && !late;
  if (kernel.uses(feature::stops)) {
    if constexpr (Track::template may_use<feature::windows>)
      track.paths_to_look = fma(-length, track.medium.attenuation, track.paths_to_look);
    set(mask && to_stop < to_collision, track.stage, stage::at_stop);
    collides = collides && to_stop >= to_collision;
  }
  set(mask && !(to_face > to_stop), track.stage, stage::at_face);

  if constexpr (Track::template may_use<feature::cameras>) {
    if (kernel.uses(feature::cameras)) collides = hold_for_cameras(track, kernel, collides);
  }
  return collides;
}

/// Whether one lane's next flight is sure to end in a collision. The margins are wider than any
/// rounding in `fly`.
template <class Track, class Problem>
MCSIM_INLINE bool is_clear(const Track& track, const Problem& problem) {
  const float length = distance_to_collision(track);
  return problem.geometry.holds(track.location, track.direction, 1.00001F * length) &
         (fma(length, track.medium.slowness, track.time) < 0.99999F * problem.limits.time);
}

/// All that `fly` does for such a flight of plain light, to the same bits.
template <class Track, class Kernel>
MCSIM_INLINE void fly_clear(Track& track, const Kernel& kernel,
                            DenseRun<typename Track::Description>& run) {
  const auto& problem = kernel.problem;
  Event<float> flight = track.event(problem);
  flight.length = distance_to_collision(track);
  flight.reach = endless;
  run.score(kernel.sink, flight,
            MatterAlong<float, typename Track::Description>{problem, track.medium});
  problem.geometry.move(track.location, track.direction, flight.length);
  track.time = fma(flight.length, track.medium.slowness, track.time);
}

}  // namespace mcsim
