// The Mersenne Twister MT19937 (Matsumoto and Nishimura 1998).
#pragma once

#include "mcsim/rng/twister.hpp"

namespace mcsim::rng {

/// Subsequence 0 of a seed below 2^32 is `std::mt19937(seed)`.
struct Mt19937 {
  static constexpr std::string_view name = "mt19937";
  static constexpr std::string_view guarantees =
      "period 2^19937-1; scattered subsequences, the first as std::mt19937; offsets up to 2^20";
  static constexpr std::uint64_t max_offset = twister_max_offset;
  static constexpr std::uint32_t size = 624;
  static constexpr std::uint32_t middle = 397;

  static void check(Position position) { check_twister_offset(name, position.offset); }

  MCSIM_RNG_INLINE void seek(Position position) {
    if (position.subsequence == 0 && high_word(position.seed) == 0) {
      std::uint32_t word = ring.words[0] = low_word(position.seed);
      for (std::uint32_t i = 1; i < size; ++i) ring.words[i] = word = twister_seed_word(word, i);
      ring.oldest = 0;
    } else {
      ring.scatter(position.seed, position.subsequence);
    }
    for (std::uint64_t skip = position.offset; skip > 0; --skip) next();
  }

  MCSIM_RNG_INLINE std::uint32_t next() {
    const std::uint32_t word = twist(ring[0], ring[1], ring[middle]);
    ring.push(word);
    return temper(word);
  }

  /// x[n + size] from x[n], x[n + 1] and x[n + middle].
  MCSIM_RNG_INLINE static std::uint32_t twist(std::uint32_t first, std::uint32_t second,
                                              std::uint32_t far) {
    const std::uint32_t joined = (first & 0x80000000U) | (second & 0x7FFFFFFFU);
    return far ^ (joined >> 1) ^ (0x9908B0DFU & (0U - (joined & 1U)));
  }

  MCSIM_RNG_INLINE static std::uint32_t temper(std::uint32_t word) {
    word ^= word >> 11;
    word ^= (word << 7) & 0x9D2C5680U;
    word ^= (word << 15) & 0xEFC60000U;
    return word ^ (word >> 18);
  }

  TwisterRing<size> ring;
};

}  // namespace mcsim::rng
