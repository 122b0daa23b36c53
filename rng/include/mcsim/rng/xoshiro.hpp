// xoshiro128++ (Blackman and Vigna 2021), started for each subsequence from a Philox block.
#pragma once

#include "mcsim/rng/engine.hpp"
#include "mcsim/rng/linear_jump.hpp"
#include "mcsim/rng/philox.hpp"

namespace mcsim::rng {

template <int Bits, class Word>
MCSIM_RNG_INLINE constexpr Word rotate_left(Word word) {
  return (word << Bits) | (word >> (32 - Bits));
}

template <class Word>
MCSIM_RNG_INLINE constexpr Word xoshiro_next(Block<Word>& state) {
  const Word output = rotate_left<7>(state.x + state.w) + state.x;
  const Word yw = state.y ^ state.w;
  const Word xz = state.x ^ state.z;
  state = {state.x ^ yw, state.y ^ xz, xz ^ (state.y << 9), rotate_left<11>(yw)};
  return output;
}

struct XoshiroStep {
  MCSIM_RNG_INLINE constexpr Bits<4> operator()(const Bits<4>& bits) const {
    Block<std::uint32_t> state{bits.word[0], bits.word[1], bits.word[2], bits.word[3]};
    xoshiro_next(state);
    return {{state.x, state.y, state.z, state.w}};
  }
};

/// Philox is a bijection, so the subsequences of one seed start at distinct, scattered points of
/// the period of 2^128 - 1.
struct Xoshiro128pp {
  static constexpr std::string_view name = "xoshiro128pp";
  static constexpr std::string_view guarantees =
      "period 2^128-1; subsequences start at distinct, scattered points; every seed and position";

  MCSIM_RNG_INLINE void seek(Position position) {
    state = philox_block(position.seed, position.subsequence, 0);
    if (position.offset == 0) return;
    const Bits<4> bits =
        LinearJump<4, XoshiroStep>::skip({{state.x, state.y, state.z, state.w}}, position.offset);
    state = {bits.word[0], bits.word[1], bits.word[2], bits.word[3]};
  }

  MCSIM_RNG_INLINE std::uint32_t next() { return xoshiro_next(state); }

  Block<std::uint32_t> state;
};

}  // namespace mcsim::rng
