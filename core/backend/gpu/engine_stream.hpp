// A GPU thread's stream for an engine whose states a kernel of their own has set up.
#pragma once

#include "core/kernel/math/mix_bits.hpp"
#include "core/kernel/transport/streams.hpp"

namespace mcsim::gpu {

/// `Count` words, as streams.hpp says that an engine gives them.
template <int Count, class Engine>
MCSIM_DEVICE Vec3<std::uint32_t> draw_from(Engine& engine) {
  Vec3<std::uint32_t> words;
  if constexpr (requires { engine.next_block(); }) {
    const rng::Block<std::uint32_t> block = engine.next_block();
    words = {block.x, block.y, block.z};
  } else {
    words = {engine.next(), Count > 1 ? engine.next() : 0, Count > 2 ? engine.next() : 0};
  }
  if constexpr (rng::WeakEngine<Engine>)
    words = {mix_bits(words.x), mix_bits(words.y), mix_bits(words.z)};
  return words;
}

/// For one engine that is known to the compiler, and whose state fits in registers.
template <class Engine>
class EngineStream {
 public:
  MCSIM_DEVICE void begin(const Streams& streams, bool mask, const HistoryNumber<float>& history) {
    if (mask) engine_ = static_cast<const Engine*>(streams.states)[history.index];
  }

  template <int Count, bool HasAzimuth = false>
  MCSIM_DEVICE Vec3<std::uint32_t> draw(const Streams& /*streams*/, bool mask) {
    return mask ? draw_from<Count>(engine_) : Vec3<std::uint32_t>{};
  }

 private:
  Engine engine_;
};

}  // namespace mcsim::gpu
