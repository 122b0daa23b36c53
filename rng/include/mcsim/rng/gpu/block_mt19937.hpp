// An MT19937 that the threads of a block advance together in shared memory.
#pragma once

#include "mcsim/rng/gpu/runtime.hpp"
#include "mcsim/rng/mt19937.hpp"

namespace mcsim::rng::gpu {

/// Declare it `__shared__`. Every thread of the block must make every call; where threads draw at
/// different times, give each its own `Mt19937`. The block may have any size and shape.
class BlockMt19937 {
 public:
  /// Continues the stream of `state`.
  __device__ void load(const Mt19937& state) {
    __syncthreads();
    for (unsigned i = thread(); i < size; i += threads()) words_[i] = state.ring[i];
    if (thread() == 0) oldest_ = 0;
    __syncthreads();
  }

  /// Leaves in `state` the stream's next place, for a later launch, a single thread or the host.
  __device__ void store(Mt19937& state) const {
    for (unsigned i = thread(); i < size; i += threads()) state.ring.words[i] = at(oldest_ + i);
    if (thread() == 0) state.ring.oldest = 0;
    __syncthreads();
  }

  /// Draws one word for each thread. Thread t, counted with x fastest, gets the t-th of them.
  __device__ std::uint32_t next() {
    const unsigned oldest = oldest_;
    std::uint32_t word = 0;
    for (unsigned first = 0; first < threads(); first += independent) {
      if (thread() >= first && thread() < first + independent) {
        const unsigned n = oldest + thread();
        word = Mt19937::twist(at(n), at(n + 1), at(n + Mt19937::middle));
        words_[(n + size) % capacity] = word;
      }
      __syncthreads();
    }
    if (thread() == 0) oldest_ = (oldest + threads()) % capacity;
    __syncthreads();
    return Mt19937::temper(word);
  }

 private:
  static constexpr unsigned size = Mt19937::size;
  /// So many new words in a row depend on none of each other.
  static constexpr unsigned independent = size - Mt19937::middle;
  /// With room to spare, a round's new words overwrite none that it reads.
  static constexpr unsigned capacity = 1024;
  static_assert(capacity >= size + independent);

  __device__ static unsigned thread() {
    return (threadIdx.z * blockDim.y + threadIdx.y) * blockDim.x + threadIdx.x;
  }
  __device__ static unsigned threads() { return blockDim.x * blockDim.y * blockDim.z; }
  [[nodiscard]] __device__ std::uint32_t at(unsigned n) const { return words_[n % capacity]; }

  std::uint32_t words_[capacity];
  unsigned oldest_;
};

}  // namespace mcsim::rng::gpu
