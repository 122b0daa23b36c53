// A GPU thread's stream for any engine of the registry, chosen at run time.
#pragma once

#include <type_traits>

#include "core/backend/gpu/engine_stream.hpp"
#include "mcsim/rng/registry.hpp"

namespace mcsim::gpu {

/// Skip-ahead is far too slow for the history loop, so a kernel of its own has set up the state of
/// each history. A small state then moves into registers, and a Twister's stays where it is.
///
/// Inlining every engine at every draw would take the compiler most of its time, so all but the
/// default engine go through a call.
class AnyStream {
 public:
  MCSIM_DEVICE void begin(const Streams& streams, bool mask, const HistoryNumber<float>& history) {
    if (!mask) return;
    if (streams.engine == philox_engine) return begin_own<PhiloxStream<float>>(streams, history);
    if (streams.engine == xoshiro_engine) return begin_own<XoshiroStream<float>>(streams, history);
    rng::Registry::visit(streams.engine, [&]<class Engine>(std::type_identity<Engine>) {
      Engine* const start = static_cast<Engine*>(streams.states) + history.index;
      if constexpr (fits<Engine>) {
        hold(*start);
      } else if (streams.scratch == nullptr) {
        hold(start);
      } else {
        Engine* const copy =
            static_cast<Engine*>(streams.scratch) + blockIdx.x * blockDim.x + threadIdx.x;
        copy_state(copy, start);
        hold(copy);
      }
    });
  }

  template <int Count, bool HasAzimuth = false>
  MCSIM_DEVICE Vec3<std::uint32_t> draw(const Streams& streams, bool mask) {
    Vec3<std::uint32_t> words{};
    if (!mask) return words;
    if (streams.engine == xoshiro_engine)
      return draw_own<Count, XoshiroStream<float>, HasAzimuth>(streams);
    AnyStream copy = *this;  // Whose address may be taken, so that this one stays in registers.
    words = copy.draw_by_call<Count>(streams);
    *this = copy;
    return words;
  }

 private:
  static constexpr int held_words = 16;
  template <class Engine>
  static constexpr bool fits = sizeof(Engine) % 4 == 0 && sizeof(Engine) <= 4 * held_words;

  template <int Count>
  MCSIM_DEVICE Vec3<std::uint32_t> draw_listed(std::uint32_t number) {
    Vec3<std::uint32_t> words{};
    rng::Registry::visit(number, [&]<class Engine>(std::type_identity<Engine>) {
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

  template <int Count>
  __device__ __attribute__((noinline)) Vec3<std::uint32_t> draw_by_call(Streams streams) {
    if (streams.engine == philox_engine) return draw_own<Count, PhiloxStream<float>>(streams);
    return draw_listed<Count>(streams.engine);
  }

  // Two streams start from a history's number alone.
  template <class Stream>
  MCSIM_DEVICE void begin_own(const Streams& streams, const HistoryNumber<float>& history) {
    Stream stream{};
    stream.begin(streams, true, history);
    hold(stream);
  }

  template <int Count, class Stream, bool HasAzimuth = false>
  MCSIM_DEVICE Vec3<std::uint32_t> draw_own(const Streams& streams) {
    auto stream = held<Stream>();
    const Vec3<std::uint32_t> words = stream.template draw<Count, HasAzimuth>(streams, true);
    hold(stream);
    return words;
  }

  template <int Count, class Engine>
  static __device__ __attribute__((noinline)) Vec3<std::uint32_t> draw_in_place(Engine* engine) {
    return draw_from<Count>(*engine);
  }

  template <class Engine>
  static __device__ __attribute__((noinline)) void copy_state(Engine* to, const Engine* from) {
#pragma unroll 4
    for (unsigned i = 0; i != sizeof(Engine) / 4; ++i) {
      reinterpret_cast<std::uint32_t*>(to)[i] = reinterpret_cast<const std::uint32_t*>(from)[i];
    }
  }

  template <class Value>
  struct WordsOf {
    std::uint32_t words[sizeof(Value) / 4];
  };

  template <class Value>
  MCSIM_DEVICE void hold(const Value& value) {
    const auto from = __builtin_bit_cast(WordsOf<Value>, value);
#pragma unroll
    for (unsigned i = 0; i < sizeof(Value) / 4; ++i) words_[i] = from.words[i];
  }

  template <class Value>
  MCSIM_DEVICE Value held() const {
    WordsOf<Value> to;
#pragma unroll
    for (unsigned i = 0; i < sizeof(Value) / 4; ++i) to.words[i] = words_[i];
    return __builtin_bit_cast(Value, to);
  }

  std::uint32_t words_[held_words];
};

}  // namespace mcsim::gpu
