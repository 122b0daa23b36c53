#pragma once

#include <algorithm>
#include <atomic>
#include <cstdint>
#include <functional>

#include "core/setup/threads.hpp"

namespace mcsim {

/// Calls `job` with each number below `count`, on up to `threads` threads with the caller's among
/// them. An exception ends the others' work early, and is passed on.
inline void in_parallel(std::uint64_t count, int threads,
                        const std::function<void(std::uint64_t)>& job) {
  std::atomic<std::uint64_t> next = 0;
  on_threads(static_cast<int>(std::min<std::uint64_t>(std::max(threads, 1), count)), [&](int) {
    try {
      for (std::uint64_t number = next++; number < count; number = next++) job(number);
    } catch (...) {
      next = count;
      throw;
    }
  });
}

}  // namespace mcsim
