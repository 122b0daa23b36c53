// All that the host and the kernels know of each other. The GPU's compiler sees no other host code:
// it is slow on that, and Debian's hipcc crashes on parts of the standard library.
#pragma once

#include <cstddef>
#include <cstdint>

#include "core/kernel/tally/moments.hpp"
#include "core/kernel/transport/problem.hpp"

namespace mcsim::gpu {

/// A block's cache is rows of 32 tags and then their 32 sums, so that each spreads over all banks.
inline constexpr std::uint32_t row_entries = 32;
inline constexpr std::uint32_t row_bytes = 8 * row_entries;

inline constexpr std::uint32_t vacant = ~0U;

/// In bytes, the place of the one tag that may hold `key`.
MCSIM_INLINE std::uint32_t tag_offset(std::uint32_t key, std::uint32_t cache_bytes) {
  return high_product(key * 0x9E3779B1U, cache_bytes) & ~(row_bytes / 2 + 3);
}

/// What a launch tells the host.
struct LaunchStatus {
  std::uint32_t next_turn;
  std::uint32_t unfinished;  ///< Not 0 if histories were parked.
  std::uint32_t overflowed, ran_away;
  std::uint32_t hit_count;
  std::uint32_t lost_count;
  std::uint32_t lost[max_lost_reported];
};

struct KernelArguments {
  Launch launch;
  std::uint32_t turns;   ///< The histories of all cases, or the hits to replay.
  const void* problems;  ///< One for each case.
  Hit<float>* hits;      ///< With room for all that the launch could make.
  Replay replay;
  Bank bank;
  std::int64_t* slots;
  LaunchStatus* status;
  void* parked;  ///< A track for each thread, kept between the kernels of one launch.
  bool resumes;
  const std::uint32_t* first_cache;  ///< What each block's cache starts as.
  std::uint32_t cache_bytes;
  std::uint32_t last_slot;  ///< The cache shifts the current batch's bins to this slot's.
  /// The cache moves on when a new batch begins, but not before this many more histories have.
  std::uint32_t histories_between_flushes;
  std::int64_t most_cycles;  ///< After which the kernel parks its histories and returns.
};

/// A build of transport_kernel, for the runtime's calls that take any kernel.
struct KernelChoice {
  const void* function;
  int block_threads;
  std::size_t track_bytes;
};

struct Kernels {
  KernelChoice transport, replay;
};

/// kernels.cu defines this for each problem.
template <class Problem>
Kernels choose_kernels(const Problem& problem, bool fast_math, bool several_cases);

/// The moments on a device, which flags the pages of them that it has added to.
struct DeviceMoments {
  static constexpr std::uint64_t page = 4096;

  Moments* moments;
  std::uint8_t* touched;
};

/// Adds the products of `count` slots of whole batches to the moments.
void fold_products(const std::int64_t* slots, std::uint32_t bins, std::uint32_t count,
                   const Ratio* ratios, std::uint32_t ratio_count, std::uint64_t widest,
                   DeviceMoments to);

/// Adds those slots themselves, and clears them.
void fold_slots(std::int64_t* slots, std::uint32_t bins, std::uint32_t count, DeviceMoments to);

/// A kernel that loads quickly. A card that can load it can load them all.
const void* small_kernel();

/// The size of the engine's state in kernels, which may differ from that on the host.
std::size_t state_bytes(std::uint32_t engine);

/// Fills `streams.states` with the first state of each history of the launch.
void start_streams(const Streams& streams, const Launch& launch);

}  // namespace mcsim::gpu
