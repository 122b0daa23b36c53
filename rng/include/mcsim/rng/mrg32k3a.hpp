// MRG32k3a (L'Ecuyer 1999) with the vendors' spacing of subsequences, and neither's library.
#pragma once

#include <stdexcept>
#include <string>

#include "mcsim/rng/engine.hpp"

namespace mcsim::rng {

inline constexpr std::uint32_t mrg_modulus_1 = 4294967087U;
inline constexpr std::uint32_t mrg_modulus_2 = 4294944443U;

/// The last three values of x[n] = Lag1 x[n-1] + Lag2 x[n-2] - Lag3 x[n-3], modulo `Modulus`.
template <std::uint32_t Modulus, std::uint32_t Lag1, std::uint32_t Lag2, std::uint32_t Lag3>
struct MrgComponent {
  MCSIM_RNG_INLINE constexpr std::uint32_t step() {
    const std::uint64_t sum = std::uint64_t{Lag1} * newest + std::uint64_t{Lag2} * middle +
                              std::uint64_t{Lag3} * (Modulus - oldest);
    *this = {middle, newest, reduce(sum)};
    return newest;
  }

  /// Takes `count` * 2^Log2Stride steps, in time proportional to log(count).
  template <int Log2Stride>
  MCSIM_RNG_INLINE void skip(std::uint64_t count) {
    constexpr Matrix first_stride = power_of_two(Log2Stride);
    for (Matrix stride = first_stride; count > 0; count /= 2) {
      if (count % 2 == 1) *this = stride.times(*this);
      if (count > 1) stride = stride.squared();
    }
  }

  [[nodiscard]] constexpr bool is_zero() const {
    return oldest % Modulus == 0 && middle % Modulus == 0 && newest % Modulus == 0;
  }

  MCSIM_RNG_INLINE void copy_from(const std::uint32_t (&values)[3]) {
    *this = {values[0], values[1], values[2]};
  }
  MCSIM_RNG_INLINE void copy_to(std::uint32_t (&values)[3]) const {
    values[0] = oldest;
    values[1] = middle;
    values[2] = newest;
  }

  std::uint32_t oldest, middle, newest;

 private:
  /// Keeps the residue of `value`, because 2^32 is congruent to the small 2^32 - Modulus.
  MCSIM_RNG_INLINE static constexpr std::uint64_t fold(std::uint64_t value) {
    return std::uint64_t{high_word(value)} * (0U - Modulus) + low_word(value);
  }

  /// `value` modulo `Modulus`, for values below 2^55.
  MCSIM_RNG_INLINE static constexpr std::uint32_t reduce(std::uint64_t value) {
    value = fold(value);
    if constexpr (0U - Modulus > 256) value = fold(value);
    return low_word(value >= Modulus ? value - Modulus : value);
  }

  /// A template, since NVRTC would lay out a plain member class before this one is complete.
  template <class Column>
  struct MatrixOf {
    [[nodiscard]] MCSIM_RNG_INLINE constexpr Column times(const Column& v) const {
      return {dot(first.oldest, second.oldest, third.oldest, v),
              dot(first.middle, second.middle, third.middle, v),
              dot(first.newest, second.newest, third.newest, v)};
    }
    [[nodiscard]] MCSIM_RNG_INLINE constexpr MatrixOf squared() const {
      return {times(first), times(second), times(third)};
    }

    Column first, second, third;  // columns
  };
  using Matrix = MatrixOf<MrgComponent>;

  MCSIM_RNG_INLINE static constexpr std::uint32_t dot(std::uint64_t a, std::uint64_t b,
                                                      std::uint64_t c, const MrgComponent& v) {
    return reduce(fold(a * v.oldest) + fold(b * v.middle) + fold(c * v.newest));
  }

  MCSIM_RNG_INLINE static constexpr Matrix power_of_two(int log2) {
    Matrix power{{0, 0, Modulus - Lag3}, {1, 0, Lag2}, {0, 1, Lag1}};
    for (int i = 0; i < log2; ++i) power = power.squared();
    return power;
  }
};

struct alignas(8) MrgState {
  MrgComponent<mrg_modulus_1, 0, 1403580, 810728> first;
  MrgComponent<mrg_modulus_2, 527612, 0, 1370589> second;
};

/// `Rules` are a vendor's: the state that a seed starts, and the word that a value becomes.
template <class Rules>
struct Mrg32k3a {
  static constexpr std::string_view name = Rules::name;
  static constexpr std::string_view guarantees = Rules::guarantees;

#ifndef __CUDACC_RTC__  // NVRTC has no exceptions.
  static void check(Position position) {
    const MrgState start = Rules::start(position.seed);
    if (start.first.is_zero() || start.second.is_zero()) {
      throw std::invalid_argument(std::string(name) + " cannot use seed " +
                                  std::to_string(position.seed) +
                                  ": it leaves a component of the generator at zero for ever");
    }
    if (position.subsequence > Rules::last_subsequence) {
      throw std::invalid_argument(std::string(name) + " has no subsequence " +
                                  std::to_string(position.subsequence) + ": its last is " +
                                  std::to_string(Rules::last_subsequence));
    }
  }
#endif

  MCSIM_RNG_INLINE void seek(Position position) {
    state = Rules::start(position.seed);
    skip<log2_spacing>(position.subsequence);
    skip<0>(position.offset);
  }

  MCSIM_RNG_INLINE std::uint32_t next() {
    const std::uint32_t first = state.first.step();
    const std::uint32_t second = state.second.step();
    return Rules::word(first - second + (first <= second ? mrg_modulus_1 : 0U));
  }

  MCSIM_RNG_INLINE void next_subsequence() { skip<log2_spacing>(1); }

  MrgState state;

 private:
  static constexpr int log2_spacing = 76;

  template <int Log2Stride>
  MCSIM_RNG_INLINE void skip(std::uint64_t count) {
    state.first.skip<Log2Stride>(count);
    state.second.skip<Log2Stride>(count);
  }
};

}  // namespace mcsim::rng
