// What the Mersenne Twisters share: a ring of words that belongs to one subsequence alone.
#pragma once

#include <stdexcept>
#include <string>

#include "mcsim/rng/engine.hpp"
#include "mcsim/rng/philox.hpp"

namespace mcsim::rng {

/// One thread of a GPU steps this far in well under a second.
inline constexpr std::uint64_t twister_max_offset = std::uint64_t{1} << 20;

inline void check_twister_offset(std::string_view name, std::uint64_t offset) {
  if (offset <= twister_max_offset) return;
  throw std::invalid_argument(std::string(name) + " cannot skip ahead, so its offset is at most " +
                              std::to_string(twister_max_offset) + ", not " +
                              std::to_string(offset));
}

/// Word `index` of the Twisters' standard seeding, from the word before (Matsumoto and Nishimura).
MCSIM_RNG_INLINE std::uint32_t twister_seed_word(std::uint32_t previous, std::uint32_t index) {
  return 1812433253U * (previous ^ (previous >> 30)) + index;
}

/// The last `Size` words of a recurrence. Each draw replaces one, so draws all cost the same.
template <std::uint32_t Size>
struct TwisterRing {
  /// Starts at a scattered point of the period: the first words of Philox's subsequence.
  MCSIM_RNG_INLINE void scatter(std::uint64_t seed, std::uint64_t subsequence) {
    for (std::uint32_t i = 0; i < Size; i += 4) {
      const Block<std::uint32_t> block = philox_block(seed, subsequence, i / 4);
      words[i] = block.x;
      if (i + 1 < Size) words[i + 1] = block.y;
      if (i + 2 < Size) words[i + 2] = block.z;
      if (i + 3 < Size) words[i + 3] = block.w;
    }
    oldest = 0;
  }

  /// The word `distance` after the oldest, for a distance below `Size`.
  MCSIM_RNG_INLINE std::uint32_t operator[](std::uint32_t distance) const {
    const std::uint32_t index = oldest + distance;
    return words[index < Size ? index : index - Size];
  }

  MCSIM_RNG_INLINE void push(std::uint32_t word) {
    const std::uint32_t index = oldest;
    words[index] = word;
    oldest = index + 1 < Size ? index + 1 : 0;
  }

  std::uint32_t words[Size];
  std::uint32_t oldest;
};

}  // namespace mcsim::rng
