// A GPU thread's stream for any engine of the registry, chosen at run time.
#pragma once

#include <type_traits>

#include "core/transport/streams.hpp"
#include "mcsim/rng/registry.hpp"

namespace mcsim::gpu {

/// Skip-ahead is far too slow for the history loop, so a kernel of its own has set up the state of
/// each history. A small state then moves into registers, and a Twister's stays where it is.
class AnyStream {
 public:
  __device__ void begin(const Streams& streams, bool mask, const HistoryNumber<float>& history) {
    if (!mask) return;
    if (streams.engine == philox_engine) {
      PhiloxStream<float> philox{};
      philox.begin(streams, true, history);
      return hold(philox);
    }
    rng::Registry::visit(streams.engine, [&]<class Engine>(std::type_identity<Engine>) {
      Engine* const start = static_cast<Engine*>(streams.states) + history.index;
      if constexpr (fits<Engine>) {
        hold(*start);
      } else {
        hold(start);
      }
    });
  }

  template <int Count>
  __device__ Vec3<std::uint32_t> draw(const Streams& streams, bool mask) {
    Vec3<std::uint32_t> words{};
    if (!mask) return words;
    if (streams.engine == philox_engine) {
      auto philox = held<PhiloxStream<float>>();
      words = philox.draw<Count>(streams, true);
      hold(philox);
      return words;
    }
    rng::Registry::visit(streams.engine, [&]<class Engine>(std::type_identity<Engine>) {
      if constexpr (fits<Engine>) {
        auto engine = held<Engine>();
        words = draw_from<Count>(engine);
        hold(engine);
      } else {
        words = draw_in_place<Count>(held<Engine*>());
      }
    });
    return words;
  }

 private:
  static constexpr int held_words = 16;
  template <class Engine>
  static constexpr bool fits = sizeof(Engine) % 4 == 0 && sizeof(Engine) <= 4 * held_words;

  template <int Count, class Engine>
  static __device__ Vec3<std::uint32_t> draw_from(Engine& engine) {
    if constexpr (requires { engine.next_block(); }) {
      const rng::Block<std::uint32_t> block = engine.next_block();
      return {block.x, block.y, block.z};
    } else {
      return {engine.next(), Count > 1 ? engine.next() : 0, Count > 2 ? engine.next() : 0};
    }
  }

  template <int Count, class Engine>
  static __device__ __attribute__((noinline)) Vec3<std::uint32_t> draw_in_place(Engine* engine) {
    return draw_from<Count>(*engine);
  }

  template <class Value>
  struct WordsOf {
    std::uint32_t words[sizeof(Value) / 4];
  };

  template <class Value>
  __device__ void hold(const Value& value) {
    const auto from = __builtin_bit_cast(WordsOf<Value>, value);
#pragma unroll
    for (unsigned i = 0; i < sizeof(Value) / 4; ++i) words_[i] = from.words[i];
  }

  template <class Value>
  __device__ Value held() const {
    WordsOf<Value> to;
#pragma unroll
    for (unsigned i = 0; i < sizeof(Value) / 4; ++i) to.words[i] = words_[i];
    return __builtin_bit_cast(Value, to);
  }

  std::uint32_t words_[held_words];
};

}  // namespace mcsim::gpu
