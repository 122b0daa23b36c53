#pragma once

#include <atomic>
#include <cstdint>

#include "core/transport/problem.hpp"

namespace mcsim {

/// Hands a launch's histories to threads, in pieces that shrink so that all finish together.
class HistoryQueue {
 public:
  /// Indices within one batch; empty once the launch has run out.
  struct Piece {
    std::uint32_t first, end;
    std::uint32_t batch_offset;
  };

  HistoryQueue(const Launch& launch, int threads) : launch_(launch), threads_(threads) {}

  Piece take();
  [[nodiscard]] MCSIM_INLINE std::uint64_t first_history() const { return launch_.first_history; }

 private:
  Launch launch_;
  std::uint32_t threads_;
  std::atomic<std::uint32_t> next_ = 0;
};

}  // namespace mcsim
