// Engines' states in a GPU's memory, one for each logical worker.
#pragma once

#include <algorithm>
#include <cstddef>
#include <span>
#include <stdexcept>
#include <vector>

#include "mcsim/rng/engine.hpp"
#include "mcsim/rng/gpu/runtime.hpp"

namespace mcsim::rng::gpu {
namespace detail {

inline constexpr unsigned start_block_size = 128;

/// Each thread seeks the first of `run` neighbouring states, and moves on from it to the others.
template <class E>
__global__ void __launch_bounds__(start_block_size)
    start_runs(E* states, std::size_t count, std::size_t run, Position position) {
  std::size_t index = (std::size_t{blockIdx.x} * blockDim.x + threadIdx.x) * run;
  if (index >= count) return;
  position.subsequence += index;
  if constexpr (JumpEngine<E>) {
    const std::size_t end = index + run < count ? index + run : count;
    E state;
    state.seek(position);
    states[index] = state;
    while (++index < end) {
      state.next_subsequence();
      states[index] = state;
    }
  } else {
    states[index].seek(position);
  }
}

/// Keeps a launch short enough for a display's watchdog.
template <class E>
std::size_t states_per_launch(std::uint64_t offset) {
  if (SteppingEngine<E>) return (std::size_t{1} << 30) / (sizeof(E) / 4 + offset) + 1;
  return std::size_t{1} << (offset == 0 || JumpEngine<E> ? 24 : 20);
}

}  // namespace detail

/// Puts state i at subsequence `first.subsequence + i`, and waits until that is done. Throws
/// `std::invalid_argument` if the engine refuses a position.
template <Engine E>
void start_states(E* device_memory, std::size_t count, Position first) {
  check_position<E>(first);
  if (count == 0) return;
  const Position last{first.seed, first.subsequence + (count - 1), first.offset};
  if (last.subsequence < first.subsequence) {
    throw std::invalid_argument("the states would pass the last subsequence, 2^64 - 1");
  }
  check_position<E>(last);

  // Enough threads to fill a GPU, and no more: each costs a seek, which is worth many jumps.
  constexpr std::size_t jumping_threads = std::size_t{1} << 16;
  const std::size_t per_launch = detail::states_per_launch<E>(first.offset);
  for (std::size_t done = 0; done < count; done += per_launch) {
    const std::size_t batch = std::min(per_launch, count - done);
    const std::size_t run = JumpEngine<E> ? (batch - 1) / jumping_threads + 1 : 1;
    const auto blocks = static_cast<unsigned>((batch - 1) / (run * detail::start_block_size) + 1);
    detail::start_runs<<<blocks, detail::start_block_size>>>(
        device_memory + done, batch, run,
        Position{first.seed, first.subsequence + done, first.offset});
    finish_launch("starting random streams");
  }
}

/// What a kernel takes. Only one thread at a time may use a given state.
template <Engine E>
struct StatesView {
  __device__ E& operator[](std::size_t number) const { return data[number]; }

  E* data;
  std::size_t size;
};

/// Owns states on the current device. State i starts at subsequence `first.subsequence + i`.
template <Engine E>
class States {
 public:
  States(std::size_t count, Position first) : memory_(count), size_(count) {
    start_states(memory_.data(), count, first);
  }
  explicit States(std::span<const E> saved) : memory_(saved.size()), size_(saved.size()) {
    restore(saved);
  }

  [[nodiscard]] std::size_t size() const { return size_; }
  [[nodiscard]] StatesView<E> view() const { return {memory_.data(), size_}; }

  /// The copies also work on the host, where they continue the same streams.
  [[nodiscard]] std::vector<E> save() const {
    std::vector<E> saved(size_);
    if (size_ > 0) memory_.read(0, size_, saved.data());
    return saved;
  }

  void restore(std::span<const E> saved) {
    if (saved.size() != size_) {
      throw std::invalid_argument("cannot restore " + std::to_string(saved.size()) +
                                  " states in place of " + std::to_string(size_));
    }
    if (size_ > 0) memory_.write(0, size_, saved.data());
  }

 private:
  DeviceArray<E> memory_;
  std::size_t size_;
};

}  // namespace mcsim::rng::gpu
