#include "core/backend/cpu/score_buffer.hpp"

#include <algorithm>
#include <array>
#include <atomic>
#include <bit>

#include "core/model/errors.hpp"
#include "core/transport/problem.hpp"

namespace mcsim {
namespace {

constexpr int most_cache_bits = 18;  // 4 MB for each thread
constexpr std::uint32_t most_entries = 1U << most_cache_bits;

}  // namespace

ScoreBuffer::ScoreBuffer(std::int64_t* slots, std::uint32_t bins_per_slot)
    : slots_(slots),
      cache_(std::bit_ceil(std::clamp(bins_per_slot, 4096U, most_entries))),
      scatter_(bins_per_slot > most_entries ? 0x9E3779B1U : 0) {}

void ScoreBuffer::add_shared(const Eviction& eviction) {
  std::int64_t sum =
      std::atomic_ref(*eviction.target).fetch_add(eviction.sum, std::memory_order_relaxed);
  overflowed_ |= __builtin_add_overflow(sum, eviction.sum, &sum);
}

template <class Quanta>
void ScoreBuffer::drain(Queue<Quanta>& queue) {
  const auto size = static_cast<std::size_t>(queue.size);
  const auto mask = static_cast<std::uint32_t>(cache_.size() - 1);
  const std::uint32_t scatter = scatter_;
  Entry* const cache = cache_.data();
  // Neighbouring bins keep neighbouring entries, but planes a power of two apart do not collide.
  const auto entry_of = [&](std::uint32_t bin) -> Entry& {
    return cache[(bin + (bin >> most_cache_bits) * scatter) & mask];
  };

  std::array<Eviction, queue_size + widest_vector> evictions;
  std::size_t evicted = 0;
  bool overflowed = false;
  for (std::size_t i = 0; i < size; ++i) {
    constexpr std::size_t ahead = widest_vector;
    __builtin_prefetch(&entry_of(queue.bins[std::min(i + ahead, size - 1)]), 1);
    const std::uint32_t bin = queue.bins[i];
    Entry& entry = entry_of(bin);
    if (entry.bin != bin) {
      if (entry.sum != 0) {
        __builtin_prefetch(slots_ + entry.bin, 1);
        evictions[evicted++] = {slots_ + entry.bin, entry.sum};
      }
      entry = {0, bin};
    }
    if constexpr (std::is_floating_point_v<Quanta>) {
      if (!(abs(queue.quanta[i]) < 0x1p62F)) throw ScoreOverflow();
    }
    overflowed |=
        __builtin_add_overflow(entry.sum, static_cast<std::int64_t>(queue.quanta[i]), &entry.sum);
  }
  for (std::size_t i = 0; i < evicted; ++i) add_shared(evictions[i]);
  overflowed_ |= overflowed;
  queue.size = 0;
}

void ScoreBuffer::drain() {
  drain(counts);
  drain(reals);
}

void ScoreBuffer::flush() {
  drain();
  for (Entry& entry : cache_.span()) {
    if (entry.sum == 0) continue;
    add_shared({slots_ + entry.bin, entry.sum});
    entry.sum = 0;
  }
  if (overflowed_) throw ScoreOverflow();
}

void ScoreBuffer::note_lost(std::uint32_t index) {
  if (lost.size() < max_lost_reported) lost.push_back(index);
}

}  // namespace mcsim
