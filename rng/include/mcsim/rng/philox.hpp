// Philox4x32-10 (Salmon, Moraes, Dror and Shaw 2011), laid out as in cuRAND and rocRAND.
#pragma once

#include "mcsim/rng/engine.hpp"

namespace mcsim::rng {

/// The upper half of a 32 x 32 bit product. Vector code passes its own to `philox_block`.
struct HighProduct {
  MCSIM_RNG_INLINE std::uint32_t operator()(std::uint32_t a, std::uint32_t b) const {
    return high_word(std::uint64_t{a} * b);
  }
};

template <class Word, class High = HighProduct>
MCSIM_RNG_INLINE Block<Word> philox_block(Block<Word> counter, std::uint64_t key, High high = {}) {
  constexpr std::uint32_t multiplier_x = 0xD2511F53U;
  constexpr std::uint32_t multiplier_z = 0xCD9E8D57U;
  std::uint32_t key_low = low_word(key);
  std::uint32_t key_high = high_word(key);
  for (int round = 0; round < 10; ++round) {
    counter = {high(counter.z, multiplier_z) ^ counter.y ^ key_low, counter.z * multiplier_z,
               high(counter.x, multiplier_x) ^ counter.w ^ key_high, counter.x * multiplier_x};
    key_low += 0x9E3779B9U;
    key_high += 0xBB67AE85U;
  }
  return counter;
}

/// Block number `block` of a subsequence: its words 4 * block to 4 * block + 3.
MCSIM_RNG_INLINE Block<std::uint32_t> philox_block(std::uint64_t seed, std::uint64_t subsequence,
                                                   std::uint64_t block) {
  return philox_block<std::uint32_t>(
      {low_word(block), high_word(block), low_word(subsequence), high_word(subsequence)}, seed);
}

/// Subsequences are 2^66 words apart, and any position is reached at once.
struct Philox {
  static constexpr std::string_view name = "philox";
  static constexpr std::string_view guarantees =
      "2^64 disjoint subsequences of 2^66 words; every seed and position at once";

  MCSIM_RNG_INLINE void seek(Position position) {
    seed = position.seed;
    subsequence = position.subsequence;
    block = position.offset / 4;
    unread = 0;
    for (std::uint64_t skip = position.offset % 4; skip > 0; --skip) next();
  }

  MCSIM_RNG_INLINE std::uint32_t next() {
    if (unread == 0) {
      words = philox_block(seed, subsequence, block++);
      unread = 4;
    }
    // Shifting, unlike indexing, keeps the words in a GPU's registers.
    const std::uint32_t word = words.x;
    words = {words.y, words.z, words.w, 0};
    --unread;
    return word;
  }

  MCSIM_RNG_INLINE Block<std::uint32_t> next_block() {
    return philox_block(seed, subsequence, block++);
  }

  std::uint64_t seed, subsequence, block;
  Block<std::uint32_t> words;
  std::uint32_t unread;
};

}  // namespace mcsim::rng
