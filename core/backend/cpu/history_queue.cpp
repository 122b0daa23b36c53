#include "core/backend/cpu/history_queue.hpp"

#include <algorithm>

namespace mcsim {

HistoryQueue::HistoryQueue(const Launch& launch, int threads)
    : launch_(launch),
      threads_(threads),
      closing_time_(std::chrono::steady_clock::now() + std::chrono::seconds(1)) {}

HistoryQueue::Piece HistoryQueue::take() {
  std::uint32_t first = next_.load(std::memory_order_relaxed);
  if (first > 0 && std::chrono::steady_clock::now() > closing_time_) return {};
  while (first < launch_.count) {
    // Small at first too, in case the histories turn out to be very long.
    const std::uint32_t size =
        std::clamp(std::min(first, launch_.count - first) / (4 * threads_), 4U, 256U);
    const std::uint32_t end = std::min({first + size, launch_.next_batch(first), launch_.count});
    if (next_.compare_exchange_weak(first, end, std::memory_order_relaxed)) {
      return {first, end, launch_.batch_of(first) * launch_.bins};
    }
  }
  return {};
}

}  // namespace mcsim
