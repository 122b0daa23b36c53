// XORWOW (Marsaglia 2003) with the vendors' spacing of subsequences, and neither's library.
#pragma once

#include "mcsim/rng/engine.hpp"
#include "mcsim/rng/linear_jump.hpp"

namespace mcsim::rng {

struct XorwowStep {
  MCSIM_RNG_INLINE constexpr Bits<5> operator()(const Bits<5>& bits) const {
    const std::uint32_t oldest = bits.word[0] ^ (bits.word[0] >> 2);
    const std::uint32_t newest = bits.word[4] ^ (bits.word[4] << 4);
    return {
        {bits.word[1], bits.word[2], bits.word[3], bits.word[4], newest ^ oldest ^ (oldest << 1)}};
  }
};

/// The vendors differ only in how `Seeding` scrambles the halves of the seed.
template <class Seeding>
struct alignas(8) Xorwow {
  static constexpr std::string_view name = Seeding::name;
  static constexpr std::string_view guarantees =
      "2^64 disjoint subsequences of 2^67 words; neighbouring seeds are correlated, so hash them";
  /// The counter is the same in every subsequence, so it does not hide the step's linearity.
  static constexpr bool needs_hashing = true;

  MCSIM_RNG_INLINE void seek(Position position) {
    const std::uint32_t low = Seeding::scramble_low(low_word(position.seed));
    const std::uint32_t high = Seeding::scramble_high(high_word(position.seed));
    bits = {
        {123456789U + low, 362436069U ^ low, 521288629U + high, 88675123U ^ high, 5783321U + low}};
    bits = Jump::skip<log2_spacing>(bits, position.subsequence);
    bits = Jump::skip(bits, position.offset);
    // The counter has period 2^32, so whole subsequences leave it alone.
    weyl = 6615241U + low + high + weyl_step * low_word(position.offset);
  }

  MCSIM_RNG_INLINE std::uint32_t next() {
    bits = XorwowStep{}(bits);
    weyl += weyl_step;
    return bits.word[4] + weyl;
  }

  MCSIM_RNG_INLINE void next_subsequence() { bits = Jump::leap<log2_spacing>(bits); }

  Bits<5> bits;
  std::uint32_t weyl;

 private:
  using Jump = LinearJump<5, XorwowStep>;
  static constexpr int log2_spacing = 67;
  static constexpr std::uint32_t weyl_step = 362437;
};

}  // namespace mcsim::rng
