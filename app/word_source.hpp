// The words of neighbouring streams, from the CPU or a GPU.
#pragma once

#include <cstdint>
#include <functional>
#include <span>

#include "app/commands.hpp"
#include "mcsim/rng/catalogue.hpp"

namespace mcsim::app {

struct WordSource {
  /// Gives the next words of one stream, counted from 0.
  std::function<void(std::size_t stream, std::span<std::uint32_t> words)> fill;
  std::size_t words_per_round;  ///< How many to ask of all the streams together, at a time.
};

/// Stream number i starts i subsequences after the command's position. Throws InputError for a back
/// end that cannot serve the command, and std::invalid_argument for a position that is refused.
WordSource open_streams(const rng::EngineInfo& engine, const RngCommand& command);

}  // namespace mcsim::app
