// The points at which a flight is scored. However they are chosen, the expected score of a bin is
// that of the path inside it.
#pragma once

#include "core/kernel/tally/event.hpp"

namespace mcsim {

/// Light has other estimators than points along its path, each for the media in which it gives the
/// least error in a given time. These say which of them a tally has such media for.
struct Estimators {
  bool samples_collisions;  ///< See FlightSampling::is_dense.
  bool is_of_collisions;    ///< It is a fluence, to which each collision adds a free path.
  bool takes_likely_ends;   ///< See FlightSampling::is_like_bin.
  bool is_spread;           ///< See Estimator::spread.

  bool operator==(const Estimators&) const = default;
};

/// The points along one ray, by their distances from its start.
template <class Real>
struct FlightPoints {
  Real distance;      ///< The point at this distance is to be scored now.
  Real second, step;  ///< From the second on, points are a step apart.
  Real end;           ///< No point lies this far or farther.
  Real path;          ///< The length that each point stands for.
  Real passed{};

  [[nodiscard]] MCSIM_INLINE Mask<Real> has_point() const { return distance < end; }
  MCSIM_INLINE void advance() {
    distance = fma(passed, step, second);
    passed += 1.F;
  }

  /// What `distance` would be after so many calls of `advance`.
  [[nodiscard]] MCSIM_INLINE Real at(Word<Real> number) const {
    return number == 0U ? distance : fma(to_real(bits_as<Int<Real>>(number - 1U)), step, second);
  }
  /// No fewer than their number, whatever the rounding.
  template <class Math>
  [[nodiscard]] MCSIM_INLINE Word<Real> most() const {
    return to_word(Math::divide(end - second, step) + 2.001F);
  }
};

/// Where a history stands in the sampling of its path.
template <class Real>
struct PathPhase {
  Real phase;      ///< A uniform of the history's own.
  Real travelled;  ///< Its path before this flight.
};

/// Lengths of a flight in free paths, which a history draws once for all its flights. Each is
/// exponential, and there is one from each of `Count` equally likely ranges.
template <class Real, std::uint32_t Count>
struct LikelyFlights {
  Real free_paths[Count];

  template <class Math>
  MCSIM_INLINE void draw(Mask<Real> mask, Word<Real> word) {
    for_each_constant<Count>([&](auto range) MCSIM_LAMBDA {
      constexpr std::uint32_t turn = range.value * (~0U / Count + 1);
      set(mask, free_paths[range.value], -Math::log(to_uniform<Real>(word + turn)));
    });
  }

  /// Returns the first, and moves the others up. An index would take them all out of registers.
  MCSIM_INLINE Real take() {
    const Real first = free_paths[0];
    for_each_constant<Count - 1>(
        [&](auto number) MCSIM_LAMBDA { free_paths[number.value] = free_paths[number.value + 1]; });
    return first;
  }
};

/// One of every so many collisions in a medium, from a random start. That period is a power of two.
template <class Real>
struct SampledCollisions {
  static constexpr int least_period = 4;

  Word<Real> start, period_bits;
  Real path;

  [[nodiscard]] MCSIM_INLINE Mask<Real> takes(Word<Real> collisions) const {
    return ((collisions + start) & period_bits) == 0U;
  }
  /// The end of the flight, if that is such a collision.
  [[nodiscard]] MCSIM_INLINE FlightPoints<Real> of(const Event<Real>& flight) const {
    return {flight.length, splat<Real>(endless), Real{},
            takes(flight.at.collisions) ? min(flight.reach, endless) : Real{}, path};
  }
};

struct FlightSampling {
  float quanta_per_length;
  float bin_width, inverse_bin_width;  ///< The narrowest.
  /// Flights shorter than this share points, which saves most of the scores in dense media.
  float least_spacing, inverse_least_spacing;

  /// Evenly spaced points, with a random start. They are a bin apart in a flight of up to
  /// `even_for` free paths. A longer one gets no more of them, which keeps lanes in step.
  template <class Real>
  [[nodiscard]] MCSIM_INLINE FlightPoints<Real> along(const Event<Real>& flight,
                                                      const PathPhase<Real>& at,
                                                      float even_for = 1) const {
    constexpr float most_points = 256;
    const Real share = max(bin_width / even_for * flight.attenuation, 1 / most_points);
    const Real spacing =
        max(min(max(flight.length * share, bin_width), flight.length), least_spacing);
    // Shifting the start by the path so far carries the even spacing across short flights.
    const Real passed = at.travelled * inverse_least_spacing;
    const Real shifted = at.phase - (passed - floor(passed));
    const Real first = (shifted < 0.F ? shifted + 1.F : shifted) * spacing;
    return {first, first + spacing, spacing, flight.length, spacing};
  }

  /// Whether light collides so often that some of its collisions can stand for its path.
  template <class Real>
  [[nodiscard]] MCSIM_INLINE Mask<Real> is_dense(Real free_path) const {
    return 3.F * free_path < least_spacing;
  }

  /// Its collisions then lie about the least spacing apart.
  template <class Real>
  [[nodiscard]] MCSIM_INLINE SampledCollisions<Real> collisions(const Event<Real>& flight,
                                                                Real phase) const {
    constexpr std::uint32_t exponent_bits = 0x7F800000;
    const Real most =
        min(max(least_spacing * flight.attenuation, 1.F * SampledCollisions<Real>::least_period),
            1024.F);
    const Real period = bits_as<Real>(bits_as<Word<Real>>(most) & exponent_bits);
    return {to_word(phase * period), to_word(period) - 1U, period * flight.free_path};
  }

  /// Whether a free path is about as long as a bin, and as the finest part of the geometry.
  template <class Real>
  [[nodiscard]] MCSIM_INLINE Mask<Real> is_like_bin(Real free_path) const {
    return free_path >= 0.5F * bin_width && free_path < 3 * least_spacing;
  }

  /// Two places where the flight was as likely to end as where it did. This expected-value
  /// estimator is free of the noise of the flight's own length, and so quieter than its exact path.
  template <class Real>
  [[nodiscard]] static MCSIM_INLINE FlightPoints<Real> at_likely_ends(
      const Event<Real>& flight, const LikelyFlights<Real, 2>& likely) {
    const Real one = likely.free_paths[0], other = likely.free_paths[1];
    return {min(one, other) * flight.free_path, max(one, other) * flight.free_path,
            splat<Real>(endless), min(flight.reach, 0.5F * endless), 0.5F * flight.free_path};
  }
};

}  // namespace mcsim
