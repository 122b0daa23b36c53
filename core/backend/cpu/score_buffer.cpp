#include "core/backend/cpu/score_buffer.hpp"

#include <algorithm>
#include <array>
#include <atomic>
#include <bit>
#include <utility>

#include "core/kernel/transport/launch.hpp"
#include "core/scenario/errors.hpp"

namespace mcsim {
namespace {

constexpr int most_cache_bits = 18;  // 4 MB for each thread
constexpr std::uint32_t most_entries = 1U << most_cache_bits;

/// Returns whether the sum has overflowed.
template <class Quanta>
bool add_to(std::int64_t& sum, Quanta quanta) {
  if constexpr (std::is_floating_point_v<Quanta>) {
    if (!(abs(quanta) < 0x1p62F)) return true;
  }
  return __builtin_add_overflow(sum, static_cast<std::int64_t>(quanta), &sum);
}

}  // namespace

ScoreBuffer::ScoreBuffer(std::int64_t* slots, std::uint32_t bins_per_slot, bool shared,
                         std::uint8_t* touched)
    : slots_(slots),
      touched_(touched),
      cache_(shared ? std::bit_ceil(std::clamp(bins_per_slot, 4096U, most_entries)) : 0),
      scatter_(bins_per_slot > most_entries ? 0x9E3779B1U : 0) {}

void ScoreBuffer::add_shared(const Eviction& eviction) {
  std::int64_t sum =
      std::atomic_ref(*eviction.target).fetch_add(eviction.sum, std::memory_order_relaxed);
  overflowed_ |= __builtin_add_overflow(sum, eviction.sum, &sum);
  if (touched_ == nullptr) return;
  const std::atomic_ref flag(touched_[(eviction.target - slots_) / page_bins]);
  if (flag.load(std::memory_order_relaxed) == 0) flag.store(1, std::memory_order_relaxed);
}

template <class Quanta>
void ScoreBuffer::drain_to_slots(Queue<Quanta>& queue) {
  const int size = std::exchange(queue.size, 0);
  std::int64_t* const slots = slots_;
  bool overflowed = false;
#pragma GCC unroll 4
  for (int i = 0; i < size; ++i) {
    __builtin_prefetch(slots + queue.bins[i + widest_vector], 1);
    overflowed |= add_to(slots[queue.bins[i]], queue.quanta[i]);
  }
  if (std::uint8_t* const touched = touched_) {
#pragma GCC unroll 4
    for (int i = 0; i < size; ++i) touched[queue.bins[i] / page_bins] = 1;
  }
  overflowed_ |= overflowed;
}

template <class Quanta>
void ScoreBuffer::drain_to_cache(Queue<Quanta>& queue) {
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
    overflowed |= add_to(entry.sum, queue.quanta[i]);
  }
  for (std::size_t i = 0; i < evicted; ++i) add_shared(evictions[i]);
  overflowed_ |= overflowed;
  queue.size = 0;
}

void ScoreBuffer::drain() {
  if (cache_.size() == 0) {
    drain_to_slots(counts);
    drain_to_slots(reals);
  } else {
    drain_to_cache(counts);
    drain_to_cache(reals);
  }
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

void ScoreBuffer::note_runaway() { throw RunawayFission(); }

void ScoreBuffer::note_hit(const Hit<float>& hit) { hits.push_back(hit); }

float* ScoreBuffer::keep_record(const Hit<float>& hit, const Departure<float>& ray,
                                std::uint32_t materials) {
  hits.push_back(hit);
  departures.push_back(ray);
  return &*paths.insert(paths.end(), materials, 0);
}

void ScoreBuffer::note_lost(std::uint32_t label) {
  if (lost.size() < max_lost_reported) lost.push_back(label);
}

}  // namespace mcsim
