// Skip-ahead for recurrences that are linear over GF(2), by jump polynomials (Haramoto, Matsumoto,
// Nishimura, Panneton and L'Ecuyer 2008).
#pragma once

#include <utility>

#include "mcsim/rng/engine.hpp"

namespace mcsim::rng {

/// A generator's state, or a polynomial whose coefficient of x^i is bit i.
template <int Words>
struct Bits {
  [[nodiscard]] MCSIM_RNG_INLINE constexpr std::uint32_t bit(int i) const {
    return (word[i / 32] >> (i % 32)) & 1U;
  }

  /// Adds `other` if `factor` is 1 and not if it is 0, with no branch.
  MCSIM_RNG_INLINE constexpr void add(const Bits& other, std::uint32_t factor) {
    for (int i = 0; i < Words; ++i) word[i] ^= other.word[i] & (0U - factor);
  }

  /// Shifts up by one place, and returns the bit that falls off.
  MCSIM_RNG_INLINE constexpr std::uint32_t shift_in(std::uint32_t carry) {
    for (int i = 0; i < Words; ++i) {
      const std::uint32_t top = word[i] >> 31;
      word[i] = (word[i] << 1) | carry;
      carry = top;
    }
    return carry;
  }

  std::uint32_t word[Words];
};

/// The characteristic polynomial of a full-period `Step` less its leading term, by the
/// Berlekamp-Massey algorithm on one bit of the state.
template <int Words, class Step>
constexpr Bits<Words> characteristic_polynomial() {
  constexpr int degree = 32 * Words;
  Bits<Words> state{{1}};
  Bits<Words + 1> recent{};
  Bits<Words + 1> taps{{1}};
  Bits<Words + 1> correction{{1}};
  int length = 0;
  for (int n = 0; n < 2 * degree; ++n) {
    recent.shift_in(state.bit(0));
    state = Step{}(state);
    correction.shift_in(0);
    std::uint32_t parity = 0;
    for (int i = 0; i <= Words; ++i) parity ^= taps.word[i] & recent.word[i];
    for (int half = 16; half > 0; half /= 2) parity ^= parity >> half;
    if (parity % 2 == 0) continue;
    const Bits<Words + 1> before = taps;
    taps.add(correction, 1);
    if (2 * length <= n) {
      length = n + 1 - length;
      correction = before;
    }
  }
  Bits<Words> reversed{};
  for (int i = 1; i <= degree; ++i) reversed.shift_in(taps.bit(i));
  return reversed;
}

/// n steps equal the polynomial x^n, reduced by the characteristic one, with `Step` in place of x.
template <int Words, class Step>
class LinearJump {
 public:
  using State = Bits<Words>;
  using Polynomial = Bits<Words>;

  /// The state after `count` * 2^Log2Stride steps, in time proportional to log(count).
  template <int Log2Stride = 0>
  MCSIM_RNG_INLINE static State skip(State state, std::uint64_t count) {
    if (Log2Stride == 0 && count < cheaper_to_step) {
      for (; count > 0; --count) state = Step{}(state);
      return state;
    }
    constexpr Polynomial first_stride = power_of_two<Log2Stride>;
    for (Polynomial stride = first_stride; count > 0; count /= 2) {
      if (count % 2 == 1) state = evaluate(stride, Step{}, state);
      if (count > 1) stride = square(stride);
    }
    return state;
  }

  /// The state after 2^Log2Stride steps. Unrolled, so that zero coefficients cost nothing.
  template <int Log2Stride>
  MCSIM_RNG_INLINE static State leap(const State& state) {
    return leap<Log2Stride>(state, std::make_integer_sequence<int, degree>{});
  }

 private:
  static constexpr int degree = 32 * Words;
  static constexpr std::uint64_t cheaper_to_step = 4096;
  static constexpr Polynomial characteristic = characteristic_polynomial<Words, Step>();

  struct TimesX {
    MCSIM_RNG_INLINE constexpr Polynomial operator()(Polynomial polynomial) const {
      constexpr Polynomial modulus = characteristic;  // A GPU cannot refer to the host's copy.
      polynomial.add(modulus, polynomial.shift_in(0));
      return polynomial;
    }
  };

  /// polynomial(map) applied to `value`, by Horner's rule.
  template <class Map>
  MCSIM_RNG_INLINE static constexpr State evaluate(Polynomial polynomial, Map map, State value) {
    State sum{};
    for (int i = 0; i < degree; ++i) {
      sum = map(sum);
      sum.add(value, polynomial.shift_in(0));
    }
    return sum;
  }

  MCSIM_RNG_INLINE static constexpr Polynomial square(const Polynomial& polynomial) {
    return evaluate(polynomial, TimesX{}, polynomial);
  }

  // One constant for each squaring keeps every evaluation within the compilers' limits.
  template <int Log2>
  static constexpr Polynomial make_power_of_two() {
    if constexpr (Log2 == 0) {
      return {{2}};
    } else {
      return square(power_of_two<Log2 - 1>);
    }
  }
  template <int Log2>
  static constexpr Polynomial power_of_two = make_power_of_two<Log2>();

  template <int Log2Stride, int... Index>
  MCSIM_RNG_INLINE static State leap(const State& state, std::integer_sequence<int, Index...>) {
    constexpr Polynomial stride = power_of_two<Log2Stride>;
    State sum{};
    ((sum = Step{}(sum), sum.add(state, stride.bit(degree - 1 - Index))), ...);
    return sum;
  }
};

}  // namespace mcsim::rng
