// The tallies of flights, while one lane goes from collision to collision in a dense medium.
#pragma once

#include "core/kernel/tally/scorer.hpp"

namespace mcsim {

/// It gives the bits that the Scorer would, in a kernel that knows its tallies. Few of the flights
/// have a point for the first tally, so that is held until many lanes can add theirs together.
template <class Description>
class DenseRun {
  using Plan = TallyPlan<Description>;
  using Known = typename Description::Tallies;
  static constexpr int flights = static_cast<int>(EventKind::flight);
  static constexpr bool holds =
      Plan::samples_flights && !Known::form(EventKind::flight, 0).is_by_region;

 public:
  /// The most flights between two calls of `release`.
  static constexpr int most_flights = SampledCollisions<float>::least_period;

  /// Whether it serves in a medium with this free path.
  static MCSIM_INLINE bool serves(const Tallies& tallies, float free_path) {
    bool is_dense = true;
    Plan::template for_each<EventKind::flight>(
        tallies, [&](const TallyForm& form, const TallyView& tally, auto /*held_in*/) MCSIM_LAMBDA {
          is_dense = is_dense && (form.is_by_region || tally.sampling.is_dense(free_path));
        });
    return is_dense;
  }

  MCSIM_INLINE DenseRun(Scorer<float, Description>& scorer, const Tallies& tallies,
                        const Event<float>& start)
      : scorer_(scorer), tallies_(tallies), first_(tallies.held[flights][0]) {
    if constexpr (holds) sampled_ = scorer.estimator().sampled_collisions(first_.sampling, start);
  }

  template <class Sink, class Matter>
  MCSIM_INLINE void score(Sink& sink, Event<float> flight, const Matter& matter) {
    if constexpr (Plan::samples_flights) {
      if (holds && sampled_.takes(flight.at.collisions)) {
        at_ = flight.after(flight.length);
        amount_ = scores::Fluence::of(flight);
      }
      Plan::template for_each<EventKind::flight>(
          tallies_, [&](const TallyForm& form, const TallyView& tally, auto held_in) MCSIM_LAMBDA {
            if (holds && &tally == &first_) return;
            scorer_.template score_one<EventKind::flight, decltype(held_in)::value>(
                form, tally, sink, true, flight, matter);
          });
      scorer_.estimator().end_flight(true, flight.length);
    }
  }

  template <class Sink>
  MCSIM_INLINE void release(Sink& sink) {
    if constexpr (holds) {
      if (amount_ < 0) return;
      constexpr TallyForm form = Known::form(EventKind::flight, 0);
      const float quanta =
          fma(amount_ * sampled_.path, first_.sampling.quanta_per_length, scorer_.rounding());
      scorer_.template add<Plan::no_register>(form, first_, sink, true, at_, quanta, false);
      amount_ = -1;
    }
  }

 private:
  Scorer<float, Description>& scorer_;
  const Tallies& tallies_;
  const TallyView& first_;
  SampledCollisions<float> sampled_{};
  Coordinates<float> at_{};
  float amount_ = -1;  ///< Negative while nothing is held.
};

}  // namespace mcsim
