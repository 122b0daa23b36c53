// Turns one history's events into whole numbers of quanta, and gives those to the back end's sink.
#pragma once

#include "core/kernel/math/mix_bits.hpp"
#include "core/kernel/tally/estimator.hpp"
#include "core/kernel/tally/summary.hpp"

namespace mcsim {

/// The random numbers of tallies. They come from a hash of the history's number, not from its
/// stream, so adding a tally changes neither a path nor another tally.
template <class Real>
struct Dither {
  Word<Real> rounding;  ///< Makes a score that is rounded down right on average.
  Word<Real> phase;     ///< Places the points at which a flight is sampled.

  static MCSIM_INLINE Dither of(const Tallies& tallies, Word<Real> history_low,
                                Word<Real> history_high) {
    const Word<Real> hash = mix_bits(history_low + tallies.hash_keys[0]) + history_high;
    const Word<Real> first = mix_bits(hash ^ tallies.hash_keys[1]);
    return {first, mix_bits(first + hash)};
  }
};

/// The part of a history's state that tallies need.
template <class Real, class Description>
class Scorer {
  using Plan = TallyPlan<Description>;
  using Known = typename Description::Tallies;
  using Finder = BinFinder<typename Description::Math, Description::particle, Known::are_known>;
  static constexpr std::uint32_t no_register = Plan::no_register;

 public:
  /// `batch_offset` is where the bins of the history's batch begin.
  MCSIM_INLINE void begin(Mask<Real> mask, const Dither<Real>& dither, Word<Real> batch_offset) {
    set(mask, state_.rounding, to_uniform<Real>(dither.rounding));
    set(mask, state_.batch_offset, batch_offset);
    set(mask, state_.absorbed, 0U);
    estimator().begin(mask, dither.phase);
  }

  [[nodiscard]] MCSIM_INLINE Word<Real> batch_offset() const { return state_.batch_offset; }
  [[nodiscard]] MCSIM_INLINE Real rounding() const { return state_.rounding; }
  MCSIM_INLINE Estimator<Real, Description>& estimator() { return state_; }

  /// A history of many branches would otherwise round all its faint scores the same way.
  MCSIM_INLINE void change_rounding(Mask<Real> mask) {
    const Real next = state_.rounding + 0.618034F;
    set(mask, state_.rounding, next - floor(next));
  }

  /// Scores every tally of this kind of event. `make_event` is called only if there is one. For a
  /// flight, `matter` is a MatterAlong. For a collision, it gives the Coordinates at some distance
  /// beyond it.
  template <EventKind Kind, class Kernel, class MakeEvent, class Matter = int>
  MCSIM_INLINE void score(const Kernel& kernel, Mask<Real> mask, MakeEvent make_event,
                          const Matter& matter = {}) {
    constexpr auto kind = static_cast<std::uint32_t>(Kind);
    constexpr bool has_only_map =
        kind < step_event_kinds && (Kernel::possible & feature::step_tallies) == 0;
    constexpr bool may_have_any =
        Known::are_known ? Known::count(Kind) > 0 : !(has_only_map && Kind == EventKind::flight);
    if constexpr (Plan::template scores<Kind> != 0 && may_have_any) {
      const Tallies& tallies = kernel.problem.tallies;
      if (!Known::are_known && (tallies.lists[kind].count == 0 || kernel.uses(feature::replay)))
        return;
      Event<Real> event = make_event();  // g++ keeps a const aggregate in memory.
      Plan::template for_each<Kind, has_only_map>(
          tallies, [&](const TallyForm& form, const TallyView& tally, auto held_in) MCSIM_LAMBDA {
            score_one<Kind, decltype(held_in)::value>(form, tally, kernel.sink, mask, event,
                                                      matter);
          });
      if constexpr (Kind == EventKind::flight) estimator().end_flight(mask, event.length);
    }
  }

  /// Scores one tally, whose sum is held in `Register` unless that is `no_register`.
  template <EventKind Kind, std::uint32_t Register, class Sink, class Matter>
  MCSIM_INLINE void score_one(const TallyForm& form, const TallyView& tally, Sink& sink,
                              Mask<Real> mask, Event<Real>& event,
                              [[maybe_unused]] const Matter& matter) {
    const Real weight = event.weight;
    if (Description::particle == Particle::xray && form.counts_particles)
      event.weight = event.particles;
    Real amount{};
    bool is_at_any_face = false;
    [[maybe_unused]] Folding folding = Folding::none;
    Scores::visit<Plan::template scores<Kind>>(form.score, [&](auto row) MCSIM_LAMBDA {
      constexpr bool of_row = decltype(row)::info.is_at_any_face;
      constexpr Folding folding_of_row = decltype(row)::info.folding;
      is_at_any_face = of_row;
      folding = folding_of_row;
      amount = decltype(row)::of(event);
    });
    event.weight = weight;
    if constexpr (Kind == EventKind::collision && Plan::is_light && Plan::is_stack) {
      if (form.estimators.is_of_collisions) amount = scores::Fluence::of(event) * event.free_path;
    }
    if constexpr (Kind == EventKind::flight) {
      if constexpr (Description::particle != Particle::optical) {
        if (folding == Folding::response)
          amount *= Description::Physics::response_at(mask, tally.response, event.at.energy);
      }
      score_along<Register>(form, tally, sink, mask, event, amount,
                            matter.factor(folding, tally.rate), matter);
    } else {
      if constexpr (Kind != EventKind::collision) {
        mask = mask && amount != 0.F;
        if (!any(mask)) return;
      }
      const Real quanta = fma(amount, form.quanta_per_weight, state_.rounding);
      if constexpr (Kind == EventKind::collision && Plan::spreads) {
        if (form.estimators.is_spread) {
          return estimator().spread(tally.sampling, mask, event, quanta,
                                    [&](Mask<Real> lanes, Real by, Real share) MCSIM_LAMBDA {
                                      add<no_register>(form, tally, sink, lanes, matter(by), share,
                                                       form.is_bounded);
                                    });
        }
      }
      const Vec3<Real> point = event.at.point;
      if (is_at_any_face) event.at.point = event.inner_point;
      add<Register>(form, tally, sink, mask, event.at, quanta, form.is_bounded);
      if (is_at_any_face) event.at.point = point;
    }
  }

  /// Adds `quanta`, rounded down, to the bin at `at`.
  template <std::uint32_t Register, class Sink>
  MCSIM_INLINE void add(const TallyForm& form, const TallyView& tally, Sink& sink, Mask<Real> mask,
                        const Coordinates<Real>& at, Real quanta, bool is_bounded) {
    if constexpr (Register != no_register) {
      Word<Real>& sum = state_.region_sums[Register];
      const Mask<Real> fits = is_bounded ? mask : mask && quanta >= 0.F && quanta < 0x1p31F;
      set(fits, sum, sum + to_word(quanta));
      const Mask<Real> is_full = has(sum, 1U << 31);
      mask = mask && !fits;
      if (!rarely(is_full || mask)) return;
      flush(form, tally, sink, is_full, at, sum);
    }
    const FoundBin<Real> found = Finder::find(form, tally, mask, at);
    if (is_bounded) {
      sink.add(found.inside, state_.batch_offset + found.bin, to_word(quanta));
    } else {
      sink.add_floor(found.inside, state_.batch_offset + found.bin, quanta);
    }
  }

  /// Empties the registers of histories that are about to leave the medium at `at`, or to end.
  template <class Kernel>
  MCSIM_INLINE void leave_region(const Kernel& kernel, Mask<Real> mask,
                                 const Coordinates<Real>& at) {
    if constexpr (Plan::register_count > 0) {
      const auto flush_one = [&](const TallyForm& form, const TallyView& tally,
                                 auto held_in) MCSIM_LAMBDA {
        if constexpr (decltype(held_in)::value != no_register)
          flush(form, tally, kernel.sink, mask, at, state_.region_sums[decltype(held_in)::value]);
      };
      Plan::template for_each<EventKind::flight>(kernel.problem.tallies, flush_one);
      Plan::template for_each<EventKind::collision>(kernel.problem.tallies, flush_one);
    }
  }

  // The summary follows. It is no tally, since every run has it and its terms must balance.

  /// Faint weights do not fit 32 bits, so a history that has them counts what it absorbs by itself.
  MCSIM_INLINE void absorb(Mask<Real> mask, Real weight) {
    set(mask, state_.absorbed, state_.absorbed + to_word(dithered(weight)));
  }

  /// Counts `weight`, which is at most 1 unless the run has faint weights.
  template <class Kernel, class Bin>
  MCSIM_INLINE void count(const Kernel& kernel, Mask<Real> mask, Bin bin, Real weight) const {
    if (kernel.uses(feature::faint_weights)) {
      count_any(kernel, mask && weight != 0.F, bin, weight);
    } else if (!kernel.uses(feature::replay)) {
      kernel.sink.add(mask, state_.batch_offset + bin, to_word(dithered(weight)));
    }
  }

  /// Counts an `amount` of any size and sign.
  template <class Kernel, class Bin>
  MCSIM_INLINE void count_any(const Kernel& kernel, Mask<Real> mask, Bin bin, Real amount) const {
    if (!kernel.uses(feature::replay))
      kernel.sink.add_floor(mask, state_.batch_offset + bin,
                            fma(amount, quanta_per_weight(kernel), state_.rounding));
  }

  /// `removed` is negative for a survivor.
  template <class Kernel>
  MCSIM_INLINE void roulette(const Kernel& kernel, Mask<Real> mask, Real removed) {
    count_any(kernel, mask, summary::roulette, removed);
    flush_absorbed(kernel, mask);  // With the weight that it gains, the sum could pass 32 bits.
  }

  /// Ends a branch with `weight` left, which goes to the bin `fate`.
  template <class Kernel>
  MCSIM_INLINE void end(const Kernel& kernel, Mask<Real> mask, Word<Real> fate, Real weight) {
    flush_absorbed(kernel, mask);
    count(kernel, mask, fate, weight);
  }

  /// Returns the quanta that have been absorbed but not yet counted, for the caller to count.
  MCSIM_INLINE Real take_absorbed(Mask<Real> mask) {
    const Real quanta = to_real(bits_as<Int<Real>>(state_.absorbed));
    set(mask, state_.absorbed, 0U);
    return quanta;
  }

  template <class Kernel>
  static MCSIM_INLINE float quanta_per_weight(const Kernel& kernel) {
    return kernel.uses(feature::faint_weights) ? kernel.problem.tallies.fine_quanta_per_weight
                                               : summary::quanta_per_weight;
  }

 private:
  /// Rounding this down is right on average, however small the weight.
  [[nodiscard]] MCSIM_INLINE Real dithered(Real weight) const {
    return fma(weight, summary::quanta_per_weight, state_.rounding);
  }

  template <class Kernel>
  MCSIM_INLINE void flush_absorbed(const Kernel& kernel, Mask<Real> mask) {
    if (!kernel.uses(feature::replay | feature::faint_weights))
      kernel.sink.add(mask, state_.batch_offset + summary::absorbed, state_.absorbed);
    set(mask, state_.absorbed, 0U);
  }

  /// `factor(mask, medium)` is the part of the score that depends on the medium.
  template <std::uint32_t Register, class Sink, class Factor, class Matter>
  MCSIM_INLINE void score_along(const TallyForm& form, const TallyView& tally, Sink& sink,
                                Mask<Real> mask, const Event<Real>& flight, Real per_length,
                                Factor factor, [[maybe_unused]] const Matter& matter) {
    constexpr bool may_look_up =
        Description::may_use(feature::woodcock) && Description::particle != Particle::optical;
    const FlightSampling& sampling = tally.sampling;
    FlightPoints<Real> points = estimator().points_of(form, sampling, mask, flight);
    mask = mask && points.has_point();
    const auto quanta_in = [&](Word<Real> medium) MCSIM_LAMBDA {
      return fma(per_length * points.path * factor(mask, medium), sampling.quanta_per_length,
                 state_.rounding);
    };
    Real quanta = may_look_up && form.looks_up_media ? Real{} : quanta_in(flight.at.medium);

    if constexpr (Register != no_register) {
      // With no bins in space or time, the spacing is at least the flight.
      add<Register>(form, tally, sink, mask, flight.at, quanta, false);
    } else {
      if constexpr (Known::are_known && requires { Sink::pools_work; }) {
        if (form.may_pool_points() && pool_points(form, tally, sink, mask, flight, points, quanta))
          return;
      }
      for (; any(mask); mask = mask && points.has_point()) {
        Coordinates<Real> at = flight.after(points.distance);
        if constexpr (may_look_up) {
          if (form.looks_up_media) quanta = quanta_in(at.medium = matter.medium_at(mask, at.point));
        }
        add<Register>(form, tally, sink, mask, at, quanta, false);
        points.advance();
      }
    }
  }

  /// A warp would take as long over its lanes' points as over those of its longest flight. So if
  /// some lane has many, they are dealt out evenly among all. Returns whether that was done.
  template <class Sink>
  MCSIM_INLINE bool pool_points(const TallyForm& form, const TallyView& tally, Sink& sink,
                                bool mask, const Event<float>& flight,
                                const FlightPoints<float>& points, float quanta) const {
    struct Job {
      Coordinates<float> start;
      FlightPoints<float> points;
      float slowness, quanta;
      std::uint32_t batch_offset;
    };
    const Job own{flight.at, points, flight.slowness, quanta, state_.batch_offset};
    return sink.pool(mask ? points.template most<typename Description::Math>() : 0, own,
                     [&](bool is_given, const Job& job, std::uint32_t number) MCSIM_LAMBDA {
                       const float distance = job.points.at(number);
                       const FoundBin<float> found =
                           Finder::find(form, tally, is_given && distance < job.points.end,
                                        job.start.after(distance, job.slowness));
                       sink.add_floor(found.inside, job.batch_offset + found.bin, job.quanta);
                     });
  }

  template <class Sink>
  MCSIM_INLINE void flush(const TallyForm& form, const TallyView& tally, Sink& sink,
                          Mask<Real> mask, const Coordinates<Real>& at, Word<Real>& sum) const {
    const FoundBin<Real> found = Finder::find(form, tally, mask && sum != 0U, at);
    sink.add(found.inside, state_.batch_offset + found.bin, sum);
    set(mask, sum, 0U);
  }

  struct RegionSums {
    Word<Real> region_sums[Plan::register_count > 0 ? Plan::register_count : 1];
  };
  struct State : Estimator<Real, Description>,
                 OptionalPart<(Plan::register_count > 0), RegionSums> {
    Real rounding;
    Word<Real> batch_offset;
    Word<Real> absorbed;  ///< Quanta for the summary, which are added when the branch ends.
  };
  State state_;
};

}  // namespace mcsim
