// The one file that a new engine takes.
#pragma once

#include "mcsim/rng/engine.hpp"

namespace mcsim::rng::test {

struct ToyEngine {
  static constexpr std::string_view name = "toy";
  static constexpr std::string_view guarantees = "counts, so that its words are easy to foresee";

  MCSIM_RNG_INLINE void seek(Position position) {
    count = low_word(1000 * position.seed + 100 * position.subsequence + position.offset);
  }
  MCSIM_RNG_INLINE std::uint32_t next() { return count++; }

  std::uint32_t count;
};

}  // namespace mcsim::rng::test
