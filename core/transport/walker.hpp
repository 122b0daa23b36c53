// One history in each lane, and the events that happen to it. This folder is the only place
// where physics, geometry, source and tallies meet.
#pragma once

#include "core/tally/scorer.hpp"
#include "core/transport/branch_events.hpp"

namespace mcsim {

/// A history between two events.
template <class Real>
struct Snapshot {
  Coordinates<Real> at;
  Vec3<Real> direction;
  Real weight;
  Word<Real> collisions;
};

/// All zero bytes make an idle walker, and a copy of its bytes carries on where it stopped.
template <class RealType, class Math, class Stream, class ProblemType,
          template <class, class, bool> class ScorerType = Scorer>
class Walker {
 public:
  using Real = RealType;
  using Problem = ProblemType;
  using Lanes = Mask<Real>;
  static constexpr Traits traits = Problem::Physics::traits;

  [[nodiscard]] MCSIM_INLINE Lanes flying() const { return stage_ == in_flight; }
  [[nodiscard]] MCSIM_INLINE Lanes at_face() const { return stage_ == on_face; }
  [[nodiscard]] MCSIM_INLINE Lanes at_plane() const { return stage_ == on_plane; }
  [[nodiscard]] MCSIM_INLINE Lanes ended() const { return stage_ >= ended_as; }
  [[nodiscard]] MCSIM_INLINE Lanes idle() const { return stage_ == no_history; }

  [[nodiscard]] MCSIM_INLINE Word<Real> label() const { return history_.label; }
  [[nodiscard]] MCSIM_INLINE Snapshot<Real> snapshot() const {
    return {coordinates(), direction_, weight_, collisions_};
  }

  /// Emits new histories, and brings those from outside through the first face.
  template <class Sink>
  MCSIM_INLINE void launch(const Problem& problem, Sink& sink, std::uint64_t first_history,
                           const Tickets<Real>& tickets) {
    const Lanes born = tickets.granted;
    const Word<Real> low = tickets.index + rng::low_word(first_history);
    Word<Real> high = splat<Word<Real>>(rng::high_word(first_history));
    set(low < tickets.index, high, high + 1U);
    stream_.begin(problem.streams, born, {low, high, tickets.index});
    scorer_.begin(problem.tallies, sink, born,
                  Birth<Real>{low, high, tickets.turn, tickets.batch_offset});

    const auto [ray, energy] = first_ray(problem, sink, tickets);
    const Approach<Real> approach =
        problem.geometry.template start<Math>(born, place_, ray.point, ray.direction);
    if constexpr (traits.has_energy) set(born, medium_.energy, energy);
    if constexpr (traits.branches)
      history_.branches.template begin<Math>(problem.branching, born, place_.point().z);
    load_medium<Math>(problem, born, medium_, place_.medium());
    set(born, history_.label, tickets.label);
    set(born, travelled_, 0.F);
    set_out(problem, born, ray.direction, splat<Real>(1.F), approach.distance * medium_.slowness,
            Word<Real>{});

    leave(born, approach.missed);
    end(born && time_ > problem.limits.time, summary::cut_off);
    const Lanes arriving = born && approach.outside && flying();
    if (any(arriving)) arrive(problem, sink, arriving);
  }

  /// Flies to the next face, plane of importance or collision. A history that is still `flying` is
  /// at a collision.
  template <class Sink>
  MCSIM_INLINE void fly(const Problem& problem, Sink& sink, Lanes mask) {
    // Rounding can leave no free paths, and none times an endless one must not be a collision.
    const Real to_collision = max(free_paths_, 1e-9F) * medium_.free_path;
    const Real to_stop = Branchings::nearer_plane(*this, problem, to_collision);
    const Real to_face =
        problem.geometry.template distance_to_face<Math>(mask, place_, direction_, to_stop);
    const Real length = mask ? min(to_face, to_stop) : Real{};
    const Real arrival = fma(length, medium_.slowness, time_);
    const Lanes late = mask && arrival > problem.limits.time;
    scorer_.flight(problem.tallies, sink, mask, flight(problem, length, late));

    problem.geometry.move(place_, direction_, length);
    time_ = arrival;
    travelled_ += length;
    free_paths_ = fma(-length, medium_.attenuation, free_paths_);
    if constexpr (traits.branches) set(mask && to_stop < to_collision, stage_, on_plane);
    set(mask && to_face <= to_stop, stage_, on_face);
    end(late, summary::cut_off);
  }

  /// Absorbs a share of the weight, and scatters the rest.
  template <class Sink>
  MCSIM_INLINE void collide(const Problem& problem, Sink& sink, Lanes mask) {
    const Vec3<Real> random = uniforms(problem, mask);
    const Lanes stopped = mask;
    if constexpr (may_use_woodcock<Problem>) {
      if (problem.geometry.fine_media != nullptr)
        mask = real_collisions<Math, Real>(problem, mask, uniform(problem, mask), place_, medium_);
    }
    const Collision<Real> collision = problem.physics.template collide<Math>(
        mask, medium_, direction_, random.x, random.y,
        [&](Lanes drawing) MCSIM_LAMBDA { return uniforms(problem, drawing); });
    if constexpr (traits.multiplies)
      Branchings::multiply(*this, problem, sink, mask, collision.offspring);
    const Real absorbed = mask ? weight_ * collision.absorbed_share : Real{};
    scorer_.absorb(problem.tallies, sink, mask, coordinates(), absorbed);
    if constexpr (traits.has_density) {
      const Real dose = absorbed * medium_.inverse_density;
      scorer_.at_point(problem.tallies.dose, sink, mask, coordinates(), dose, dose);
    }
    lose_weight(mask, absorbed);
    set(mask, direction_, collision.direction);
    set(stopped, free_paths_, -Math::log(random.z));
    set(mask, collisions_, collisions_ + 1U);
    set(mask, reflections_, 0U);
    if constexpr (traits.has_energy) {
      const Lanes gone = mask && collision.absorbed_share >= 1.F;
      set(gone, weight_, 0.F);
      end(gone, summary::absorbed);
      mask = mask && !gone;
      set(mask, medium_.energy, collision.energy);
      load_medium<Math>(problem, mask, medium_, place_.medium());
    }

    const Lanes faint = mask && weight_ < problem.limits.roulette_below;
    const Lanes spent = mask && collisions_ >= problem.limits.collisions;
    if (rarely(faint || spent)) {
      end(spent, summary::cut_off);
      play_roulette(problem, sink, faint && !spent);
    }
  }

  /// Makes the weight suit the zone of importance that it has come to.
  template <class Sink>
  MCSIM_INLINE void rebalance(const Problem& problem, Sink& sink, Lanes mask) {
    Branchings::rebalance(*this, problem, sink, mask);
  }

  /// Reflects from the face, or passes it into the next medium or out of the geometry.
  MCSIM_INLINE void cross(const Problem& problem, Lanes mask) {
    const auto face = problem.geometry.template reach_face<Math>(mask, place_, direction_);
    const Medium next = medium_beyond(problem, mask, face);
    set(mask, stage_, in_flight);

    const Real cosine = face.cosine(direction_);
    Lanes reflects = mask && has(face.kind, face::mirrors);
    if constexpr (traits.refracts) {
      const Lanes bends =
          mask && next.index != medium_.index && !has(face.kind, face::absorbs | face::mirrors);
      if (any(bends)) {
        const Refraction<Real> refraction = fresnel<Math>(medium_.index, next.index, cosine);
        const Lanes refracts = uniform(problem, bends) >= refraction.reflectance;
        set(bends && refracts, direction_,
            face.redirect(direction_, refraction.sine_ratio, refraction.cosine));
        reflects = reflects || (bends && !refracts);
      }
    }
    set(reflects, direction_, face.redirect(direction_, splat<Real>(1.F), -cosine));

    const Lanes turns_back = reflects || (mask && has(face.kind, face::wraps));
    set(turns_back, reflections_, reflections_ + 1U);
    end(turns_back && reflections_ > problem.limits.reflections, summary::cut_off);
    pass(problem, mask && !reflects, face, next);
    if (problem.tallies.detectors.count > 0) {
      set(mask && ended(), exit_cosine(), face.cosine(direction_));
    }
  }

  /// Scores what is left of histories that have ended, which frees their lanes unless a branch is
  /// waiting. Returns the summary's bin that took it.
  template <class Sink>
  MCSIM_INLINE Word<Real> finish(const Problem& problem, Sink& sink, Lanes mask) {
    if constexpr (may_use_woodcock<Problem>) {
      if (problem.geometry.fine_media != nullptr)
        problem.geometry.resolve(mask, place_, direction_);
    }
    Coordinates<Real> at = coordinates();
    const Real sine_squared = fma(direction_.x, direction_.x, direction_.y * direction_.y);
    at.versine = min(Math::divide(sine_squared, 1.F + abs(direction_.z)), 1.F);

    const Lanes lost = mask && !(abs(at.point.x + at.point.y + at.point.z) < __builtin_inff());
    if (rarely(lost)) {
      end(lost, summary::lost);
      sink.note_lost(lost, history_.label);
    }
    const Word<Real> fate = (stage_ & 0xFFU) - ended_as;
    scorer_.end(sink, mask, fate, weight_);
    const auto score_exits = [&](auto... amounts) MCSIM_LAMBDA {
      const Tallies& tallies = problem.tallies;
      scorer_.at_point(tallies.reflectance, sink, mask && has(stage_ >> 8, face::top), at,
                       amounts...);
      scorer_.at_point(tallies.transmittance, sink, mask && has(stage_ >> 8, face::bottom), at,
                       amounts...);
    };
    if constexpr (traits.has_density) {
      score_exits(weight_, particles(problem));
    } else {
      score_exits(weight_);
    }
    if constexpr (Problem::Geometry::is_stack) {
      scorer_.count(sink, mask && fate == summary::transmitted && collisions_ == 0U,
                    summary::transmitted_unscattered, weight_);
    }
    if (problem.tallies.detectors.count > 0) {
      // A ray that never entered has not travelled.
      const Lanes leaves = mask && has(stage_ >> 8, face::leaves) && travelled_ > 0.F;
      scorer_.depart(problem.tallies, sink, leaves,
                     {at.point, direction_, exit_cosine(), time_, weight_, history_.label});
    }
    set(mask, stage_, no_history);
    if constexpr (traits.multiplies) {
      scorer_.count_any(sink, mask && history_.produced > 0.F, summary::produced,
                        history_.produced);
      set(mask, history_.produced, 0.F);
    }
    if constexpr (traits.branches) {
      const Lanes goes_on = mask && history_.branches.waiting();
      if (any(goes_on)) Branchings::take_up(*this, problem, sink, goes_on);
    }
    return fate;
  }

 private:
  using Branchings = BranchEvents<Walker, Math>;
  friend Branchings;
  using Medium = typename Problem::Physics::template Medium<Real>;
  using Place = typename Problem::Geometry::template Place<Real>;
  using Face = typename Problem::Geometry::template Face<Real>;

  /// An ended history's stage is `ended_as` plus the summary's bin for its weight, with the kind of
  /// face that it left by in the second byte.
  static constexpr std::uint32_t no_history = 0, in_flight = 1, on_face = 2, on_plane = 3,
                                 ended_as = 4;

  MCSIM_INLINE Vec3<Real> uniforms(const Problem& problem, Lanes mask) {
    return to_uniforms<Real>(stream_.template draw<3>(problem.streams, mask));
  }

  MCSIM_INLINE Real uniform(const Problem& problem, Lanes mask) {
    return to_uniform<Real>(stream_.template draw<1>(problem.streams, mask).x);
  }

  MCSIM_INLINE void end(Lanes mask, std::uint32_t bin) { set(mask, stage_, ended_as + bin); }

  /// A history that has ended has no free paths to keep, and a GPU no register to spare.
  MCSIM_INLINE Real& exit_cosine() { return free_paths_; }

  static MCSIM_INLINE Lanes has(Word<Real> kind, std::uint32_t flags) {
    return (kind & flags) != 0U;
  }

  MCSIM_INLINE void leave(Lanes mask, Word<Real> kind) {
    Word<Real> bin = splat<Word<Real>>(summary::escaped);
    if constexpr (Problem::Geometry::is_stack) {
      set(has(kind, face::top), bin, summary::reflected);
      set(has(kind, face::bottom), bin, summary::transmitted);
    }
    set(mask && has(kind, face::leaves), stage_, (kind << 8) + bin + ended_as);
  }

  [[nodiscard]] MCSIM_INLINE Coordinates<Real> coordinates() const {
    return {place_.point(), time_, place_.medium(), Real{}, energy()};
  }

  [[nodiscard]] MCSIM_INLINE Real energy() const {
    if constexpr (traits.has_energy) {
      return medium_.energy;
    } else {
      return Real{};
    }
  }

  [[nodiscard]] MCSIM_INLINE Real particles(const Problem& problem) const {
    return problem.physics.template particles<Math>(medium_, weight_);
  }

  /// From the source, or in a criticality run from a fission of the generation before.
  template <class Sink>
  MCSIM_INLINE Emission<Real> first_ray(const Problem& problem, [[maybe_unused]] Sink& sink,
                                        const Tickets<Real>& tickets) {
    if constexpr (traits.multiplies) {
      if (sink.bank().parents != nullptr) {
        FissionSite<Real> site{};
        gather(tickets.granted, site, sink.bank().parents, tickets.index);
        Emission<Real> emission{{site.point, {}}, {}};
        problem.physics.template bear<Math>(tickets.granted, site.medium,
                                            uniforms(problem, tickets.granted),
                                            emission.ray.direction, emission.energy);
        return emission;
      }
    }
    return emit<traits.has_energy, Math, Real>(
        problem.source, problem.mix, tickets.granted,
        [&](Lanes mask) MCSIM_LAMBDA { return stream_.template draw<3>(problem.streams, mask); });
  }

  MCSIM_INLINE void set_out(const Problem& problem, Lanes mask, const Vec3<Real>& direction,
                            Real weight, Real time, Word<Real> collisions) {
    set(mask, stage_, in_flight);
    set(mask, direction_, direction);
    set(mask, weight_, weight);
    set(mask, weight_residue_, 0.F);
    set(mask, time_, time);
    set(mask, free_paths_, -Math::log(uniform(problem, mask)));
    set(mask, collisions_, collisions);
    set(mask, reflections_, 0U);
  }

  /// A `late` flight counts up to the time limit, and not at all if nothing would ever end it.
  [[nodiscard]] MCSIM_INLINE Flight<Real> flight(const Problem& problem, Real length,
                                                 Lanes late) const {
    const Limits& limits = problem.limits;
    if (rarely(late)) {
      const Real time_left = limits.time < no_time_limit ? limits.time - time_ : Real{};
      set(late, length, Math::divide(time_left, medium_.slowness));
    }
    return {coordinates(),      direction_,          length,          travelled_, weight_,
            particles(problem), medium_.attenuation, medium_.slowness};
  }

  [[nodiscard]] MCSIM_INLINE Medium medium_beyond(const Problem& problem, Lanes mask,
                                                  const Face& face) const {
    Medium next = medium_;
    load_medium<Math>(problem, mask, next, face.medium());
    return next;
  }

  MCSIM_INLINE void pass(const Problem& problem, Lanes mask, const Face& face, const Medium& next) {
    leave(mask, face.kind);
    const Lanes enters = mask && !has(face.kind, face::leaves);
    problem.geometry.enter(enters, place_, face);
    set_members<Real>(enters, medium_, next);
  }

  /// The first face takes its share of every history's weight, so `specular` has no noise.
  template <class Sink>
  MCSIM_INLINE void arrive(const Problem& problem, Sink& sink, Lanes mask) {
    const auto face = problem.geometry.template reach_face<Math>(mask, place_, direction_);
    const Medium next = medium_beyond(problem, mask, face);
    if constexpr (traits.refracts) {
      const Lanes bends = mask && next.index != medium_.index;
      if (!problem.source.enters_directly && any(bends)) {
        const Refraction<Real> refraction =
            fresnel<Math>(medium_.index, next.index, face.cosine(direction_));
        scorer_.count(sink, bends, summary::specular, refraction.reflectance);
        set(bends, weight_, 1.F - refraction.reflectance);
        set(bends, direction_, face.redirect(direction_, refraction.sine_ratio, refraction.cosine));
        end(bends && weight_ <= 0.F, summary::specular);
      }
    }
    pass(problem, mask, face, next);
  }

  /// Kahan's compensated sum. A weak absorber takes only a few units in the weight's last place,
  /// and would round the same way at every collision.
  MCSIM_INLINE void lose_weight(Lanes mask, Real loss) {
    const Real owed = loss + weight_residue_;
    const Real left = weight_ - owed;
    set(mask, weight_residue_, owed - (weight_ - left));
    set(mask, weight_, max(left, 0.F));
  }

  template <class Sink>
  MCSIM_INLINE void play_roulette(const Problem& problem, Sink& sink, Lanes mask) {
    const Limits& limits = problem.limits;
    const Lanes survives = uniform(problem, mask) < limits.roulette_survival && weight_ > 0.F;
    const Real weight = survives ? weight_ * limits.roulette_gain : Real{};
    scorer_.roulette(sink, mask, weight_ - weight);
    set(mask, weight_, weight);
    end(mask && !survives, summary::roulette);
  }

  // What lasts through all of a history's branches. An empty member would cost a GPU a register.
  struct PlainHistory {
    Word<Real> label;  ///< See Tickets.
  };
  struct BranchingHistory : PlainHistory {
    Branches<Real, Place> branches;
    Real produced;  ///< By fission, and not yet scored.
  };

  Word<Real> stage_;
  std::conditional_t<traits.branches, BranchingHistory, PlainHistory> history_;
  Place place_;
  Medium medium_;
  Vec3<Real> direction_;
  Real weight_, weight_residue_;
  Real time_, travelled_;
  Real free_paths_;  ///< Left before the next collision.
  Word<Real> collisions_, reflections_;
  Stream stream_;
  ScorerType<Math, Real, traits.has_energy> scorer_;
};

}  // namespace mcsim
