#pragma once

#include <algorithm>
#include <atomic>
#include <cstddef>
#include <deque>
#include <mutex>

#include "core/setup/zeroed_array.hpp"

namespace mcsim {

/// Hands out small pieces of memory to any number of threads, and frees them all at once. With
/// malloc, the millions of pages of a study's Jacobians take longer to free than to write to a
/// file, and with a lock for each, the threads spend their time waiting.
class Arena {
 public:
  /// `bytes` is a multiple of the alignment that is needed, and at most 256 kB.
  void* allocate(std::size_t bytes) {
    for (;;) {
      Chunk* const chunk = last_.load();
      if (chunk != nullptr) {
        const std::size_t start = chunk->used.fetch_add(bytes);
        if (start + bytes <= chunk->memory.size()) return &chunk->memory[start];
      }
      const std::scoped_lock lock(mutex_);
      if (last_.load() != chunk) continue;
      constexpr std::size_t least = 1 << 18, most = 1 << 25;
      last_ = &chunks_.emplace_back(chunk ? std::min(8 * chunk->memory.size(), most) : least);
    }
  }

 private:
  struct Chunk {
    explicit Chunk(std::size_t bytes) : memory(bytes) {}

    ZeroedArray<std::byte> memory;
    std::atomic<std::size_t> used = 0;
  };

  std::mutex mutex_;
  std::deque<Chunk> chunks_;
  std::atomic<Chunk*> last_ = nullptr;
};

}  // namespace mcsim
