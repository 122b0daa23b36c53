// The engines as run-time values, for code that includes no engine and no vendor's header.
#pragma once

#include <cstddef>
#include <cstdint>
#include <span>
#include <string_view>
#include <vector>

#include "mcsim/rng/engine.hpp"

namespace mcsim::rng {

/// No state needs a stricter alignment.
inline constexpr std::size_t state_alignment = 16;

/// An engine on the CPU. A `state` is `state_bytes` of the caller's memory.
struct EngineInfo {
  std::string_view name;
  std::string_view guarantees;
  std::string_view implementation;  ///< "cuRAND", "rocRAND" or "portable".
  bool available;                   ///< If not, `check` throws and says what the build lacks.
  bool has_blocks;
  std::size_t state_bytes;
  /// Throws `std::invalid_argument` for a position that `seek` must not be given.
  void (*check)(Position);
  void (*seek)(void* state, Position);
  /// Moves a state just sought to the subsequence before `next`, the cheapest way, to `next`.
  void (*advance)(void* state, Position next);
  void (*fill)(void* state, std::uint32_t* words, std::size_t count);
  bool needs_hashing;  ///< See `WeakEngine`.
};

/// Every engine, in the order of `Registry`.
std::span<const EngineInfo> engines();

/// Null if no engine has the name.
const EngineInfo* find_engine(std::string_view name);

/// Words drawn by a kernel on the current GPU. Link `mcsim::rng_gpu` for it. Throws
/// `std::invalid_argument` for a bad name or position, and `std::runtime_error` if the GPU fails.
std::vector<std::uint32_t> gpu_words(std::string_view engine, Position position, std::size_t count);

}  // namespace mcsim::rng
