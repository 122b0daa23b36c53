#pragma once

#include <atomic>
#include <chrono>
#include <cstdint>

#include "core/kernel/transport/launch.hpp"

namespace mcsim {

/// Hands a launch's histories to threads, in pieces that shrink so that all finish together. It
/// closes early if they take far longer than a launch should.
class HistoryQueue {
 public:
  /// Indices within one batch; empty once the queue has run out.
  struct Piece {
    std::uint32_t first, end;
    std::uint32_t batch_offset;
  };

  HistoryQueue(const Launch& launch, int threads);

  Piece take();
  [[nodiscard]] std::uint32_t handed_out() const { return next_; }
  [[nodiscard]] MCSIM_INLINE const Launch& launch() const { return launch_; }

 private:
  Launch launch_;
  std::uint32_t threads_;
  std::chrono::steady_clock::time_point closing_time_;
  std::atomic<std::uint32_t> next_ = 0;
};

}  // namespace mcsim
