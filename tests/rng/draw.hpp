#pragma once

#include <cstddef>
#include <cstdint>
#include <vector>

#include "mcsim/rng/catalogue.hpp"

namespace mcsim::test {

inline std::vector<std::uint32_t> draw(const rng::EngineInfo& engine, rng::Position position,
                                       std::size_t count) {
  std::vector<std::max_align_t> state(engine.state_bytes / sizeof(std::max_align_t) + 1);
  std::vector<std::uint32_t> words(count);
  engine.seek(state.data(), position);
  engine.fill(state.data(), words.data(), count);
  return words;
}

}  // namespace mcsim::test
