// One history in each lane. The functions of events/ move it on; this folder is the only place
// where physics, geometry, source and tallies meet.
#pragma once

#include "core/kernel/transport/light_state.hpp"
#include "core/kernel/transport/secondaries.hpp"

namespace mcsim {

/// What a lane is waiting for. At a stop in its flight it may split, play roulette or fluoresce.
namespace stage {
inline constexpr std::uint32_t idle = 0, flying = 1, at_face = 2, at_stop = 3;
inline constexpr std::uint32_t before_camera = 4;  ///< It is about to send estimates.
/// The summary's bin for its weight is added to this, and the next byte holds the kind of face that
/// it left by.
inline constexpr std::uint32_t ended = 5;
inline constexpr std::uint32_t never_entered = 1U << 16;
}  // namespace stage

/// All that every particle carries, which a new branch copies whole. Its energy is in its medium,
/// which depends on it. Light may have a LightState too.
template <class Real, class Description>
struct ParticleState {
  typename Description::Geometry::template Location<Real> location;
  typename Description::Physics::template Medium<Real> medium;
  Vec3<Real> direction;
  Real weight, time;
  Word<Real> collisions;
};

/// The optional parts of a Track. These last through all of a history's branches.
template <class Real, class Description>
struct TrackParts {
  using Stack = SecondaryStack<Real, ParticleState<Real, Description>>;

  struct Branching {
    Stack secondaries;
  };
  struct Splitting {
    CurrentZone<Real> zone;
  };
  struct Steering {
    Real paths_to_look;  ///< The free paths left before it next looks at its window.
    Word<Real> copies_run;
  };
  struct Settling {
    Real settled_weight;  ///< Its weight when the summary last counted what it had absorbed.
  };
  struct RichMedium {
    Word<Real> known_medium;  ///< The next two parts are those of this medium, or of `no_medium`.
  };
  struct Retarding {
    OpticAxis<Real> optic_axis;
  };
  struct Emitting {
    Real emission_rate;       ///< See Dye.
    Real emission_weight;     ///< The next photon that it emits gets this weight.
    Real weight_to_emission;  ///< What it is expected to emit before it really does.
    Real emitted;             ///< What it was expected to emit, and the summary has yet to count.
    Word<Real> emissions;
  };
  struct Accounting {
    PathLedger<Real, Description::may_use(feature::ledger)> ledger;
  };
  struct Trailing {
    Trail<Real, typename Description::Math, 0> trail;
  };
  struct TrailingCollisions {
    Trail<Real, typename Description::Math, 1> collision_trail;
  };
  struct Metering {
    Meter<Real, typename Description::Math> meter;
  };
  struct Estimating {
    Word<Real> estimate_key;  ///< Seeds the random numbers of its next estimate.
  };
  struct Imaging {
    Word<Real> view;
  };
  struct Counting {
    PulseCounter<Real> pulses;
    Word<Real> pulse_key;  ///< Seeds the noise that broadens them.
  };
  struct LastFlight {
    Real flight_length, flight_reach;  ///< As in Event.
  };
  struct Fission {
    Real produced;  ///< The neutrons that the summary has yet to count.
  };
  struct Detection {
    Real exit_cosine;  ///< To the normal of the face that it left by.
  };
  struct Replaying {
    HitScorer<Real, typename Description::Math, Description::particle> hit_scorer;
    Lineage<Real, Stack> lineage;
  };

  template <std::uint32_t Features, class Part>
  using With = OptionalPart<(Description::possible & Features) != 0, Part>;
  struct All : With<feature::branching, Branching>,
               With<feature::splitting, Splitting>,
               With<feature::windows, Steering>,
               With<feature::faint_weights, Settling>,
               With<feature::rich_media, RichMedium>,
               With<feature::birefringence, Retarding>,
               With<feature::fluorescence, Emitting>,
               OptionalPart<Description::may_keep_ledger, Accounting>,
               OptionalPart<Description::may_trail, Trailing>,
               OptionalPart<Description::may_trail && Description::may_use(feature::ledger),
                            TrailingCollisions>,
               With<feature::measured_flights, Metering>,
               With<feature::next_event | feature::cameras, Estimating>,
               With<feature::panels, Imaging>,
               With<feature::analogue, Counting>,
               OptionalPart<TallyPlan<Description>::spreads, LastFlight>,
               With<feature::fission, Fission>,
               With<feature::detectors, Detection>,
               With<feature::replay, Replaying> {};
};

/// The whole state of a history under way. All zero bytes make an idle track, and a copy of its
/// bytes carries on where it stopped.
template <class RealType, class DescriptionType>
struct Track : ParticleState<RealType, DescriptionType>,
               LightState<RealType, DescriptionType>,
               TrackParts<RealType, DescriptionType>::All {
  using Real = RealType;
  using Description = DescriptionType;
  using State = ParticleState<Real, Description>;
  using Math = typename Description::Math;
  using Problem = typename Description::Problem;
  using Lanes = Mask<Real>;
  using Medium = typename Description::Physics::template Medium<Real>;
  using Face = typename Description::Geometry::template Face<Real>;
  static constexpr Traits traits = Description::Physics::traits;
  template <std::uint32_t Features>
  static constexpr bool may_use = (Description::possible & Features) != 0;

  using State::collisions;
  using State::direction;
  using State::location;
  using State::medium;
  using State::time;
  using State::weight;

  Word<Real> stage;
  Word<Real> label;  ///< See Assignments.
  Real weight_residue;
  Real free_paths;   ///< Left before the next collision.
  Word<Real> turns;  ///< Since the last collision; see Limits.
  typename Description::Stream stream;
  Scorer<Real, Description> scorer;

  MCSIM_INLINE State& state() { return *this; }
  MCSIM_INLINE LightState<Real, Description>& light() { return *this; }

  template <class Work>
  MCSIM_INLINE void for_each_trail([[maybe_unused]] Work work) {
    if constexpr (Description::may_trail) work(this->trail);
    if constexpr (Description::may_trail && may_use<feature::ledger>) work(this->collision_trail);
  }

  [[nodiscard]] MCSIM_INLINE Lanes idle() const { return stage == stage::idle; }
  [[nodiscard]] MCSIM_INLINE Lanes flying() const { return stage == stage::flying; }
  [[nodiscard]] MCSIM_INLINE Lanes at_face() const { return stage == stage::at_face; }
  [[nodiscard]] MCSIM_INLINE Lanes at_stop() const { return stage == stage::at_stop; }

  [[nodiscard]] MCSIM_INLINE Lanes ended() const { return stage >= stage::ended; }
  [[nodiscard]] MCSIM_INLINE Lanes under_way() const { return stage - 1U < stage::ended - 1; }
  [[nodiscard]] MCSIM_INLINE Lanes left_by(std::uint32_t face_flags) const {
    return has(stage, face_flags << 8);
  }

  [[nodiscard]] MCSIM_INLINE Lanes is_late(const Limits& limits) const {
    return time > limits.time;
  }
  /// Whether its weight or its number of collisions has reached a limit.
  template <class Kernel>
  [[nodiscard]] MCSIM_INLINE Lanes is_spent(const Kernel& kernel) const {
    const Limits& limits = kernel.problem.limits;
    Real least = splat<Real>(limits.roulette_below);
    if constexpr (may_use<feature::fluorescence>) {
      if (kernel.uses(feature::fluorescence)) least = max(least * this->unit_weight, 1 / endless);
    }
    return weight < least || collisions >= limits.collisions;
  }

  /// Those of the lanes that have just collided that need no other event before their next flight.
  template <class Kernel>
  [[nodiscard]] MCSIM_INLINE Lanes flies_on(const Kernel& kernel, Lanes collided) const {
    const Lanes spent = is_spent(kernel);
    if constexpr (traits.has_energy) collided = collided && flying();
    return collided && !spent;
  }

  [[nodiscard]] MCSIM_INLINE Coordinates<Real> coordinates() const {
    Real energy{};
    if constexpr (traits.has_energy) energy = medium.energy;
    if constexpr (may_use<feature::fluorescence>)
      energy = to_real(bits_as<Int<Real>>(this->band)) + 0.5F;
    Word<Real> element{};
    if constexpr (requires { location.element; }) element = location.element;
    return {location.point(), direction, time, energy, location.medium(), collisions, element};
  }

  /// The members that every kind of event has.
  [[nodiscard]] MCSIM_INLINE Event<Real> event(const Problem& problem) const {
    Event<Real> now{};
    now.at = coordinates();
    now.weight = weight;
    now.particles = problem.physics.template particles<Math>(medium, weight);
    now.attenuation = medium.attenuation;
    now.free_path = medium.free_path;
    now.slowness = medium.slowness;
    if constexpr (traits.has_density) now.inverse_density = medium.inverse_density;
    return now;
  }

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

  /// Loads the medium that it flies through where the geometry has medium `number`. By Woodcock's
  /// method that is the majorant, whatever the voxel holds.
  template <class Kernel>
  static MCSIM_INLINE void load_medium(const Kernel& kernel, Lanes mask, Medium& into,
                                       Word<Real> number) {
    const auto& physics = kernel.problem.physics;
    if constexpr (may_use<feature::woodcock> && !traits.refracts) {
      if (kernel.uses(feature::woodcock)) number = splat<Word<Real>>(physics.majorant);
    }
    physics.template load<Math>(mask, into, number);
    if constexpr (may_use<feature::woodcock> && traits.refracts) {
      if (kernel.uses(feature::woodcock)) physics.attenuate_as_majorant(mask, into);
    }
  }

  /// Starts the first flight of a history or of a branch, whose ParticleState has been set.
  MCSIM_INLINE void set_out(const Problem& problem, Lanes mask) {
    set(mask, weight_residue, 0.F);
    set(mask, free_paths, -Math::log(uniform(problem, mask)));
    keep_flying(mask);
    set(mask, turns, 0U);
    if constexpr (may_use<feature::windows>)
      set(mask, this->paths_to_look, +WeightWindows::least_step);
    if constexpr (may_use<feature::faint_weights>) set(mask, this->settled_weight, weight);
    forget_medium(mask);
    if constexpr (may_use<feature::cameras>)
      set(mask, this->estimate_key, this->estimate_key & ~1U);
  }

  /// Has the next flight look up its medium's dye and optic axis anew.
  MCSIM_INLINE void forget_medium([[maybe_unused]] Lanes mask) {
    if constexpr (may_use<feature::rich_media>) set(mask, this->known_medium, no_medium);
  }

  /// Rounding can leave no free paths, and none times an endless one must not be a collision.
  MCSIM_INLINE void keep_flying(Lanes mask) {
    set(mask, stage, stage::flying);
    set(mask, free_paths, max(free_paths, 1e-9F));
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

/// The words that a back end must set aside for each level of a lane's stack, in any kernel for
/// this problem.
template <class Problem>
inline constexpr std::uint32_t stack_level_words =
    TrackParts<float, Description<Problem, PortableMath, void>>::Stack::level_words;

/// The same for the LightState beside it, in a run that has one.
template <class Problem>
inline constexpr std::uint32_t light_state_words =
    sizeof(LightState<float, Description<Problem, PortableMath, void>>) / 4;

}  // namespace mcsim
