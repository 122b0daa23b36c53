#include "core/backend/cpu/history_queue.hpp"

#include <algorithm>

namespace mcsim {

HistoryQueue::Piece HistoryQueue::take() {
  std::uint32_t first = next_.load(std::memory_order_relaxed);
  while (first < launch_.count) {
    const std::uint32_t size = std::max((launch_.count - first) / (4 * threads_), 4U);
    const std::uint32_t end = std::min({first + size, launch_.next_batch(first), launch_.count});
    if (next_.compare_exchange_weak(first, end, std::memory_order_relaxed)) {
      return {first, end, launch_.batch_of(first) * launch_.bins};
    }
  }
  return {};
}

}  // namespace mcsim
