// One history in each lane. The functions of events/ move it on; this folder is the only place
// where physics, geometry, source and tallies meet.
#pragma once

#include "core/kernel/tally/scorer.hpp"
#include "core/kernel/transport/woodcock.hpp"

namespace mcsim {

/// What a lane is waiting for.
namespace stage {
inline constexpr std::uint32_t idle = 0, flying = 1, at_face = 2, at_plane = 3;
/// The summary's bin for its weight is added to this, and the next byte holds the kind of face that
/// it left by.
inline constexpr std::uint32_t ended = 4;
inline constexpr std::uint32_t never_entered = 1U << 16;
}  // namespace stage

/// All zero bytes make an idle track, and a copy of its bytes carries on where it stopped.
template <class RealType, class MathType, class Stream, class ProblemType,
          template <class, class, bool> class ScorerType = Scorer>
struct Track {
  using Real = RealType;
  using Math = MathType;
  using Problem = ProblemType;
  using Lanes = Mask<Real>;
  using Medium = typename Problem::Physics::template Medium<Real>;
  using Location = typename Problem::Geometry::template Location<Real>;
  using Face = typename Problem::Geometry::template Face<Real>;
  static constexpr Traits traits = Problem::Physics::traits;

  // What lasts through all of a history's branches. An empty member would cost a GPU a register.
  struct PlainHistory {
    Word<Real> label;  ///< See Tickets.
  };
  struct BranchingHistory : PlainHistory {
    Branches<Real, Location> branches;
    Real produced;  ///< By fission, and not yet scored.
  };

  Word<Real> stage;
  std::conditional_t<traits.branches, BranchingHistory, PlainHistory> history;
  Location location;
  Medium medium;
  Vec3<Real> direction;
  Real weight, weight_residue;
  Real time;
  Real free_paths;  ///< Left before the next collision.
  Word<Real> collisions;
  Word<Real> turns;  ///< Since the last collision; see Limits.
  Stream stream;
  ScorerType<Math, Real, traits.has_energy> scorer;

  [[nodiscard]] MCSIM_INLINE Lanes idle() const { return stage == stage::idle; }
  [[nodiscard]] MCSIM_INLINE Lanes flying() const { return stage == stage::flying; }
  [[nodiscard]] MCSIM_INLINE Lanes at_face() const { return stage == stage::at_face; }
  [[nodiscard]] MCSIM_INLINE Lanes at_plane() const { return stage == stage::at_plane; }

  [[nodiscard]] MCSIM_INLINE Lanes ended() const { return stage >= stage::ended; }
  [[nodiscard]] MCSIM_INLINE Lanes under_way() const { return stage - 1U < stage::ended - 1; }
  [[nodiscard]] MCSIM_INLINE Lanes left_by(std::uint32_t face_flags) const {
    return has(stage, face_flags << 8);
  }

  [[nodiscard]] MCSIM_INLINE Lanes late(const Limits& limits) const { return time > limits.time; }
  [[nodiscard]] MCSIM_INLINE Lanes faint(const Limits& limits) const {
    return weight < limits.roulette_below || collisions >= limits.collisions;
  }

  /// Those of the lanes that have just collided that need no other event before their next flight.
  [[nodiscard]] MCSIM_INLINE Lanes flies_on(const Limits& limits, Lanes collided) const {
    const Lanes weak = faint(limits);
    if constexpr (traits.has_energy) collided = collided && flying();
    return collided && !weak;
  }

  [[nodiscard]] MCSIM_INLINE Coordinates<Real> coordinates() const {
    return {location.point(), time, location.medium(), Real{}, energy()};
  }
  /// Of a collision, whose score must not be rounded into the region next door.
  [[nodiscard]] MCSIM_INLINE Coordinates<Real> inner_coordinates(const Problem& problem) const {
    return {problem.geometry.inner_point(location), time, location.medium(), Real{}, energy()};
  }
  [[nodiscard]] MCSIM_INLINE Real energy() const {
    if constexpr (traits.has_energy) {
      return medium.energy;
    } else {
      return Real{};
    }
  }
  [[nodiscard]] MCSIM_INLINE Real particles(const Problem& problem) const {
    return problem.physics.template particles<Math>(medium, weight);
  }
  /// A history that has ended has no free paths to keep, and a GPU no register to spare.
  MCSIM_INLINE Real& exit_cosine() { return free_paths; }

  template <int Count, bool HasAzimuth = false>
  MCSIM_INLINE Vec3<Word<Real>> draw(const Problem& problem, Lanes mask) {
    return stream.template draw<Count, HasAzimuth>(problem.streams, mask);
  }
  MCSIM_INLINE Real uniform(const Problem& problem, Lanes mask) {
    return to_uniform<Real>(draw<1>(problem, mask).x);
  }
  MCSIM_INLINE Vec3<Real> uniforms(const Problem& problem, Lanes mask) {
    return to_uniforms<Real>(draw<3>(problem, mask));
  }

  /// Starts a history, or one of its branches, from the present place.
  MCSIM_INLINE void set_out(const Problem& problem, Lanes mask, const Vec3<Real>& first_direction,
                            Real first_weight, Real first_time, Word<Real> earlier_collisions) {
    set(mask, direction, first_direction);
    set_weight(mask, first_weight);
    set(mask, time, first_time);
    set(mask, free_paths, -Math::log(uniform(problem, mask)));
    keep_flying(mask);
    set(mask, collisions, earlier_collisions);
    set(mask, turns, 0U);
  }

  /// Rounding can leave no free paths, and none times an endless one must not be a collision.
  MCSIM_INLINE void keep_flying(Lanes mask) {
    set(mask, stage, stage::flying);
    set(mask, free_paths, max(free_paths, 1e-9F));
  }

  MCSIM_INLINE void set_weight(Lanes mask, Real value) {
    set(mask, weight, value);
    set(mask, weight_residue, 0.F);
  }

  /// Kahan's compensated sum. A weak absorber takes only a few units in the weight's last place,
  /// and would round the same way at every collision.
  MCSIM_INLINE void lose_weight(Lanes mask, Real loss) {
    const Real owed = loss + weight_residue;
    const Real left = weight - owed;
    set(mask, weight_residue, owed - (weight - left));
    set(mask, weight, left);
  }

  MCSIM_INLINE void end(Lanes mask, std::uint32_t bin) { set(mask, stage, stage::ended + bin); }

  /// Ends the histories whose face has the surroundings beyond it.
  MCSIM_INLINE void leave(Lanes mask, Word<Real> face_kind) {
    set(mask && has(face_kind, face::leaves), stage,
        (face_kind << 8) + (stage::ended + summary::escaped));
  }
};

}  // namespace mcsim
