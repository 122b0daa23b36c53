#pragma once

#include <cstddef>
#include <cstdint>
#include <optional>
#include <vector>

#include "mcsim/rng/catalogue.hpp"

namespace mcsim {

/// Any engine, run lane by lane, for kernels that have no vector form of it.
class LaneEngines {
 public:
  static constexpr int most_lanes = 16;
  /// By place in the draw, and then by lane.
  using Drawn = std::uint32_t[3][most_lanes];

  LaneEngines(const rng::EngineInfo& engine, std::uint64_t key);

  void begin(int lane, std::uint64_t history);
  /// Draws `count` words in each lane whose bit is set.
  void draw(unsigned lanes, int count, Drawn& drawn);

 private:
  static constexpr int buffer_words = 64;
  struct Buffer {
    std::uint32_t words[buffer_words];
    int next;
  };
  struct alignas(16) StateBytes {
    std::byte bytes[16];
  };

  void* state(int lane) { return &states_[lane * state_stride_]; }
  void refill(int lane);

  const rng::EngineInfo* engine_;
  std::uint64_t key_;
  std::size_t state_stride_;
  /// One for each lane, and then the start of the last history, one jump from the next one's.
  std::vector<StateBytes> states_;
  std::optional<std::uint64_t> last_history_;
  std::vector<Buffer> buffers_;
};

}  // namespace mcsim
