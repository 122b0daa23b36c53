// Draws many words from one state.
#pragma once

#include <cstddef>

#include "mcsim/rng/engine.hpp"

namespace mcsim::rng {

/// A state up to this size is worth copying to a local, where it stays in registers.
inline constexpr std::size_t small_state_bytes = 64;

template <Engine E>
MCSIM_RNG_INLINE void fill_words(E& __restrict state, std::uint32_t* __restrict words,
                                 std::size_t count) {
  if constexpr (sizeof(E) <= small_state_bytes) {
    E local = state;
    for (std::size_t i = 0; i < count; ++i) words[i] = local.next();
    state = local;
  } else {
    for (std::size_t i = 0; i < count; ++i) words[i] = state.next();
  }
}

}  // namespace mcsim::rng
