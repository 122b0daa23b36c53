#include "core/backend/cpu/lane_engines.hpp"

#include <algorithm>
#include <bit>
#include <cstring>

#include "core/kernel/math/mix_bits.hpp"

namespace mcsim {

LaneEngines::LaneEngines(const rng::EngineInfo& engine, std::uint64_t key)
    : engine_(&engine),
      key_(key),
      state_stride_((engine.state_bytes + sizeof(StateBytes) - 1) / sizeof(StateBytes)),
      states_((most_lanes + 1) * state_stride_),
      buffers_(most_lanes) {}

void LaneEngines::begin(int lane, std::uint64_t history) {
  void* const start = state(most_lanes);
  const bool follows = last_history_ && *last_history_ + 1 == history;
  (follows ? engine_->advance : engine_->seek)(start, {key_, history, 0});
  last_history_ = history;
  std::memcpy(state(lane), start, engine_->state_bytes);
  buffers_[lane].next = buffer_words;
}

void LaneEngines::refill(int lane) {
  Buffer& buffer = buffers_[lane];
  std::uint32_t* const fresh =
      std::copy(buffer.words + buffer.next, buffer.words + buffer_words, buffer.words);
  engine_->fill(state(lane), fresh, buffer.next);
  if (engine_->needs_hashing) {
    std::transform(fresh, fresh + buffer.next, fresh, [](auto word) { return mix_bits(word); });
  }
  buffer.next = 0;
}

void LaneEngines::draw(unsigned lanes, int count, Drawn& drawn) {
  const int spent = engine_->has_blocks ? 4 : count;
  Buffer* const buffers = buffers_.data();
  for (; lanes != 0; lanes &= lanes - 1) {
    const int lane = std::countr_zero(lanes);
    Buffer& buffer = buffers[lane];
    if (buffer.next + 4 > buffer_words) refill(lane);
    const int next = buffer.next;
    buffer.next = next + spent;
    drawn[0][lane] = buffer.words[next];
    drawn[1][lane] = buffer.words[next + 1];
    drawn[2][lane] = buffer.words[next + 2];
  }
}

}  // namespace mcsim
