// Turns one history's events into whole numbers of quanta, and gives those to the back end's sink.
#pragma once

#include "core/kernel/math/mix_bits.hpp"
#include "core/kernel/tally/scores.hpp"
#include "core/kernel/tally/summary.hpp"
#include "core/kernel/tally/tally.hpp"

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

/// Says that a kernel reads the forms of its tallies at run time. A kernel that knows them has a
/// type with the same members in its place.
struct AnyTallies {
  static constexpr bool are_known = false;
  static constexpr std::uint32_t count(EventKind /*kind*/) { return 0; }
  static constexpr TallyForm form(EventKind /*kind*/, std::uint32_t /*number*/) { return {}; }
};

template <class Description>
class DenseRun;

/// The part of a history's state that tallies need.
///
/// All the lanes of a warp may add to the one bin of a tally by material at every step, and would
/// have to take turns. So a kernel that knows such a tally keeps its score in a register until the
/// history leaves the region. Sums of whole numbers come out the same either way.
template <class Real, class Description>
class Scorer {
  using Math = typename Description::Math;
  using Known = typename Description::Tallies;
  using Finder = BinFinder<Math, Description::particle, Known::are_known>;

  /// The registers that are taken by the held tallies before this one, counting through all kinds.
  static constexpr std::uint32_t registers_before(std::uint32_t held) {
    std::uint32_t count = 0;
    for (std::uint32_t i = 0; i < held && !Description::may_use(feature::woodcock); ++i) {
      const auto kind = static_cast<EventKind>(i / Tallies::held_count);
      const std::uint32_t number = i % Tallies::held_count;
      if (number < Known::count(kind) && Known::form(kind, number).is_by_region) ++count;
    }
    return count;
  }
  static constexpr std::uint32_t all_held = step_event_kinds * Tallies::held_count;
  static constexpr std::uint32_t register_count = registers_before(all_held);
  static constexpr std::uint32_t no_register = ~0U;
  static constexpr std::uint32_t register_of(EventKind kind, std::uint32_t number) {
    const std::uint32_t held = static_cast<std::uint32_t>(kind) * Tallies::held_count + number;
    return registers_before(held + 1) != registers_before(held) ? registers_before(held)
                                                                : no_register;
  }
  static constexpr bool samples_flights = Known::are_known
                                              ? Known::count(EventKind::flight) > 0
                                              : Description::may_use(feature::step_tallies);
  static constexpr bool is_light = Description::particle == Particle::optical;
  static constexpr bool is_stack = Description::Geometry::is_stack;
  /// Whether flights may be scored elsewhere than along their path. See Estimators.
  static constexpr bool samples_reach = !is_stack && Description::knows_reach;
  /// Whether `test(form)` may hold for a tally of this kind of event.
  template <class Test>
  static constexpr bool may_have(EventKind kind, Test test) {
    bool may = !Known::are_known && Description::may_use(feature::step_tallies);
    for (std::uint32_t number = 0; number != Known::count(kind); ++number)
      may = may || test(Known::form(kind, number));
    return may;
  }
  static constexpr bool has_likely_ends =
      samples_reach &&
      may_have(EventKind::flight, [](TallyForm form) { return form.estimators.takes_likely_ends; });
  static constexpr std::uint32_t likely_count = is_stack ? 3 : 2;
  template <EventKind Kind>
  static constexpr std::uint64_t candidates = Kind != EventKind::flight || samples_flights
                                                  ? scores_at(Kind, Description::particle)
                                                  : 0;

 public:
  /// Whether any tally may be spread.
  static constexpr bool spreads =
      is_light && is_stack &&
      may_have(EventKind::collision, [](TallyForm form) { return form.estimators.is_spread; });
  /// Whether a DenseRun can score all the tallies, in some medium.
  static constexpr bool allows_dense_runs =
      samples_reach && !may_have(EventKind::flight, [](TallyForm form) {
        return !form.is_by_region && !form.estimators.samples_collisions;
      });

  /// `batch_offset` is where the bins of the history's batch begin.
  MCSIM_INLINE void begin(Mask<Real> mask, const Dither<Real>& dither, Word<Real> batch_offset) {
    set(mask, state_.rounding, to_uniform<Real>(dither.rounding));
    set(mask, state_.batch_offset, batch_offset);
    set(mask, state_.absorbed, 0U);
    if constexpr (samples_flights) {
      set(mask, state_.phase, to_uniform<Real>(dither.phase));
      set(mask, state_.travelled, 0.F);
    }
    if constexpr (has_likely_ends || spreads) state_.template draw<Math>(mask, dither.phase);
  }

  [[nodiscard]] MCSIM_INLINE Word<Real> batch_offset() const { return state_.batch_offset; }
  [[nodiscard]] MCSIM_INLINE Real rounding() const { return state_.rounding; }

  /// A history of many branches would otherwise round all its faint scores the same way.
  MCSIM_INLINE void change_rounding(Mask<Real> mask) {
    const Real next = state_.rounding + 0.618034F;
    set(mask, state_.rounding, next - floor(next));
  }

  /// Scores every tally of this kind of event. `make_event` is called only if there is one. A
  /// flight also has `matter`, as events/flight.hpp describes it.
  template <EventKind Kind, class Kernel, class MakeEvent, class Matter = int>
  MCSIM_INLINE void score(const Kernel& kernel, Mask<Real> mask, MakeEvent make_event,
                          const Matter& matter = {}) {
    constexpr auto kind = static_cast<std::uint32_t>(Kind);
    constexpr bool has_only_map =
        kind < step_event_kinds && (Kernel::possible & feature::step_tallies) == 0;
    constexpr bool may_have_any =
        Known::are_known ? Known::count(Kind) > 0 : !(has_only_map && Kind == EventKind::flight);
    if constexpr (candidates<Kind> != 0 && may_have_any) {
      const Tallies& tallies = kernel.problem.tallies;
      if (!Known::are_known && (tallies.lists[kind].count == 0 || kernel.uses(feature::replay)))
        return;
      Event<Real> event = make_event();  // g++ keeps a const aggregate in memory.
      for_each_tally<Kind, has_only_map>(tallies, [&](const TallyForm& form, const TallyView& tally,
                                                      auto held_in) MCSIM_LAMBDA {
        score_one<Kind, decltype(held_in)::value>(form, tally, kernel.sink, mask, event, matter);
      });
      if constexpr (Kind == EventKind::flight)
        set(mask, state_.travelled, state_.travelled + event.length);
    }
  }

  /// Empties the registers of histories that are about to leave the medium at `at`, or to end.
  template <class Kernel>
  MCSIM_INLINE void leave_region(const Kernel& kernel, Mask<Real> mask,
                                 const Coordinates<Real>& at) {
    if constexpr (register_count > 0) {
      const auto flush_one = [&](const TallyForm& form, const TallyView& tally,
                                 auto held_in) MCSIM_LAMBDA {
        if constexpr (decltype(held_in)::value != no_register)
          flush(form, tally, kernel.sink, mask, at, state_.region_sums[decltype(held_in)::value]);
      };
      for_each_tally<EventKind::flight>(kernel.problem.tallies, flush_one);
      for_each_tally<EventKind::collision>(kernel.problem.tallies, flush_one);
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
  friend class DenseRun<Description>;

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

  /// Calls `work(form, tally, Constant<its register>)`. If forms are read at run time, there must
  /// be at least one tally.
  template <EventKind Kind, bool HasOnlyMap = false, class Work>
  static MCSIM_INLINE void for_each_tally(const Tallies& tallies, Work work) {
    constexpr auto kind = static_cast<std::uint32_t>(Kind);
    constexpr bool has_held = kind < step_event_kinds;
    const Tallies::List& list = tallies.lists[kind];
    if constexpr (Known::are_known) {
      constexpr std::uint32_t count = Known::count(Kind);
      for_each_constant<count>([&](auto constant) MCSIM_LAMBDA {
        constexpr std::uint32_t number = decltype(constant)::value;
        constexpr TallyForm form = Known::form(Kind, number);
        if constexpr (has_held && number < Tallies::held_count) {
          work(form, tallies.held[kind][number], Constant<register_of(Kind, number)>{});
        } else {
          work(form, list.all[number], Constant<no_register>{});
        }
      });
    } else if constexpr (HasOnlyMap) {
      TallyForm form = tallies.held[kind][0].form;
      form.layout = Layout::even_zr;
      form.is_bounded = true;
      form.estimators.is_spread = false;
      work(form, tallies.held[kind][0], Constant<no_register>{});
    } else {
      if constexpr (has_held)
        work(tallies.held[kind][0].form, tallies.held[kind][0], Constant<no_register>{});
      for (std::uint32_t number = has_held ? 1 : 0; number < list.count; ++number)
        work(list.all[number].form, list.all[number], Constant<no_register>{});
    }
  }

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
    Scores::visit<candidates<Kind>>(form.score, [&](auto row) MCSIM_LAMBDA {
      constexpr bool of_row = decltype(row)::info.is_at_any_face;
      constexpr Folding folding_of_row = decltype(row)::info.folding;
      is_at_any_face = of_row;
      folding = folding_of_row;
      amount = decltype(row)::of(event);
    });
    event.weight = weight;
    if constexpr (Kind == EventKind::collision && is_light && is_stack) {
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
      if constexpr (Kind == EventKind::collision && spreads) {
        if (form.estimators.is_spread)
          return spread(form, tally, sink, mask, event, quanta, matter);
      }
      const Vec3<Real> point = event.at.point;
      if (is_at_any_face) event.at.point = event.inner_point;
      add<Register>(form, tally, sink, mask, event.at, quanta, form.is_bounded);
      if (is_at_any_face) event.at.point = point;
    }
  }

  /// Shares a collision's score among other places along its flight's reach, where it was as likely
  /// to have happened. That leaves the sum of a map as it is, and takes out much of the noise of
  /// bins that are finer than a free path. `moved(by)` gives the coordinates of such a place.
  template <class Sink, class Moved>
  MCSIM_INLINE void spread(const TallyForm& form, const TallyView& tally, Sink& sink,
                           Mask<Real> mask, const Event<Real>& collision, Real quanta,
                           const Moved& moved) {
    const Mask<Real> is_coarse = collision.free_path >= 0.5F * tally.sampling.bin_width;
    // Whole shares leave an exact rest for the first place, so that all add up to the score.
    const Real share = is_coarse ? floor(quanta * (1.F / likely_count)) : Real{};
    quanta = fma(share, 1.F - likely_count, quanta);
    LikelyFlights<Real, likely_count> likely = state_;
    for (std::uint32_t place = 0; place < likely_count; ++place) {
      const Real distance = likely.take() * collision.free_path;
      const Real by =
          is_coarse && distance < collision.reach ? distance - collision.length : Real{};
      add<no_register>(form, tally, sink, mask, moved(by), quanta, form.is_bounded);
      quanta = share;
      mask = mask && is_coarse;
      if (!any(mask)) return;
    }
  }

  MCSIM_INLINE FlightPoints<Real> points_of(const TallyForm& form, const FlightSampling& sampling,
                                            Mask<Real> mask, const Event<Real>& flight) const {
    FlightPoints<Real> points{};
    if constexpr (has_likely_ends) {
      if (form.estimators.takes_likely_ends) {
        points = sampling.at_likely_ends(flight, state_);
        mask = mask && !sampling.is_like_bin(flight.free_path);
      }
    }
    if constexpr (samples_reach && samples_flights) {
      const Mask<Real> is_dense = mask && sampling.is_dense(flight.free_path);
      if (form.estimators.samples_collisions && any(is_dense)) {
        set_members<Real>(is_dense, points, sampling.collisions(flight, state_.phase).of(flight));
        mask = mask && !is_dense;
      }
    }
    // Light gains more from even points in its long flights than it loses by them.
    constexpr float even_for = is_light ? 3 : 1;
    if (any(mask)) set_members<Real>(mask, points, sampling.along(flight, state_, even_for));
    return points;
  }

  /// `factor(mask, medium)` is the part of the score that depends on the medium.
  template <std::uint32_t Register, class Sink, class Factor, class Matter>
  MCSIM_INLINE void score_along(const TallyForm& form, const TallyView& tally, Sink& sink,
                                Mask<Real> mask, const Event<Real>& flight, Real per_length,
                                Factor factor, [[maybe_unused]] const Matter& matter) {
    constexpr bool may_look_up =
        Description::may_use(feature::woodcock) && Description::particle != Particle::optical;
    const FlightSampling& sampling = tally.sampling;
    FlightPoints<Real> points = points_of(form, sampling, mask, flight);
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

  template <class Sink>
  MCSIM_INLINE void flush(const TallyForm& form, const TallyView& tally, Sink& sink,
                          Mask<Real> mask, const Coordinates<Real>& at, Word<Real>& sum) const {
    const FoundBin<Real> found = Finder::find(form, tally, mask && sum != 0U, at);
    sink.add(found.inside, state_.batch_offset + found.bin, sum);
    set(mask, sum, 0U);
  }

  struct RegionSums {
    Word<Real> region_sums[register_count > 0 ? register_count : 1];
  };
  struct State : OptionalPart<samples_flights, PathPhase<Real>>,
                 OptionalPart<has_likely_ends || spreads, LikelyFlights<Real, likely_count>>,
                 OptionalPart<(register_count > 0), RegionSums> {
    Real rounding;
    Word<Real> batch_offset;
    Word<Real> absorbed;  ///< Quanta for the summary, which are added when the branch ends.
  };
  State state_;
};

}  // namespace mcsim
