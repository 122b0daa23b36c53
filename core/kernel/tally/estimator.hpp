// Where along its path a history scores.
#pragma once

#include "core/kernel/tally/tally_plan.hpp"

namespace mcsim {

/// Chooses, for each tally and medium, among the estimators of flight_sampling.hpp, and holds the
/// random numbers that a history draws for them.
template <class Real, class Description, class Plan = TallyPlan<Description>,
          std::uint32_t LikelyCount = (Plan::is_stack ? 3 : 2)>
class Estimator
    : OptionalPart<Plan::samples_flights, PathPhase<Real>>,
      OptionalPart<Plan::has_likely_ends || Plan::spreads, LikelyFlights<Real, LikelyCount>> {
 public:
  MCSIM_INLINE void begin([[maybe_unused]] Mask<Real> mask, [[maybe_unused]] Word<Real> word) {
    if constexpr (Plan::samples_flights) {
      set(mask, this->phase, to_uniform<Real>(word));
      set(mask, this->travelled, 0.F);
    }
    if constexpr (Plan::has_likely_ends || Plan::spreads)
      this->template draw<typename Description::Math>(mask, word);
  }

  /// Call this once all tallies have scored the flight.
  MCSIM_INLINE void end_flight(Mask<Real> mask, Real length) {
    set(mask, this->travelled, this->travelled + length);
  }

  [[nodiscard]] MCSIM_INLINE SampledCollisions<Real> sampled_collisions(
      const FlightSampling& sampling, const Event<Real>& flight) const {
    return sampling.collisions(flight, this->phase);
  }

  [[nodiscard]] MCSIM_INLINE FlightPoints<Real> points_of([[maybe_unused]] const TallyForm& form,
                                                          const FlightSampling& sampling,
                                                          Mask<Real> mask,
                                                          const Event<Real>& flight) const {
    FlightPoints<Real> points{};
    if constexpr (Plan::has_likely_ends) {
      if (form.estimators.takes_likely_ends) {
        points = sampling.at_likely_ends<Real>(flight, *this);
        mask = mask && !sampling.is_like_bin(flight.free_path);
      }
    }
    if constexpr (Plan::samples_reach) {
      const Mask<Real> is_dense = mask && sampling.is_dense(flight.free_path);
      if (form.estimators.samples_collisions && any(is_dense)) {
        set_members<Real>(is_dense, points, sampled_collisions(sampling, flight).of(flight));
        mask = mask && !is_dense;
      }
    }
    // Light gains more from even points in its long flights than it loses by them.
    constexpr float even_for = Plan::is_light ? 3 : 1;
    if (any(mask)) set_members<Real>(mask, points, sampling.along<Real>(flight, *this, even_for));
    return points;
  }

  /// Shares a collision's score among other places along its flight's reach, where it was as likely
  /// to have happened. That leaves the sum of a map as it is, and takes out much of the noise of
  /// bins that are finer than a free path. `add(mask, by, quanta)` scores one share, at a distance
  /// `by` beyond the collision.
  template <class Add>
  MCSIM_INLINE void spread(const FlightSampling& sampling, Mask<Real> mask,
                           const Event<Real>& collision, Real quanta, Add add) const {
    const Mask<Real> spans_bins = collision.free_path >= 0.5F * sampling.bin_width;
    // Whole shares leave an exact rest for the first place, so that all add up to the score.
    const Real share = spans_bins ? floor(quanta * (1.F / LikelyCount)) : Real{};
    quanta = fma(share, 1.F - LikelyCount, quanta);
    LikelyFlights<Real, LikelyCount> likely = *this;
    for (std::uint32_t place = 0; place < LikelyCount; ++place) {
      const Real distance = likely.take() * collision.free_path;
      add(mask, spans_bins && distance < collision.reach ? distance - collision.length : Real{},
          quanta);
      quanta = share;
      mask = mask && spans_bins;
      if (!any(mask)) return;
    }
  }
};

}  // namespace mcsim
