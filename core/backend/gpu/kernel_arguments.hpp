// All that the host and a transport kernel know of each other. A GPU's compiler sees no other host
// code: it is slow on that, and the one that runs inside the program has no standard library.
#pragma once

#include "core/kernel/transport/description.hpp"

namespace mcsim::gpu {

/// A block's cache is rows of 32 tags and then their 32 sums, so that each spreads over all banks.
inline constexpr std::uint32_t row_entries = 32;
inline constexpr std::uint32_t row_bytes = 8 * row_entries;

inline constexpr std::uint32_t vacant = ~0U;

/// In bytes, the place of the one tag that may hold `key`.
MCSIM_INLINE std::uint32_t tag_offset(std::uint32_t key, std::uint32_t cache_bytes) {
  return high_product(key * 0x9E3779B1U, cache_bytes) & ~(row_bytes / 2 + 3);
}

/// A warp looks at the clock and at the list of hits after this many rounds of the history loop.
inline constexpr int rounds_between_looks = 16;

/// The host cannot know the size of a track in a kernel that is compiled at run time.
inline constexpr std::uint32_t most_compiled_track_bytes = 512;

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
  std::uint32_t features;  ///< The problem's, and those of the launch.
  std::uint32_t turns;     ///< The histories of all cases, or the hits to replay.
  const void* problems;    ///< One for each case.
  Hit<float>* hits;
  /// Histories that branch can make any number of hits, so they are parked once the list has this
  /// many. It has room beyond that for all that they make between two looks.
  std::uint32_t most_hits;
  Replay replay;
  Bank bank;
  Stacks stacks;
  std::int64_t* slots;
  LaunchStatus* status;
  void* parked;  ///< A track for each thread, kept between the kernels of one launch.
  bool resumes;
  const std::uint32_t* first_cache;  ///< What each block's cache starts as.
  std::uint32_t cache_bytes;
  std::uint32_t last_slot;  ///< The cache shifts the current batch's bins to this slot's.
  /// The cache moves on when a new batch begins, but not before this many more histories have.
  std::uint32_t histories_between_flushes;
  std::int64_t most_cycles;  ///< After so many, the kernel parks its histories and returns.
  PageTable pages;
};

}  // namespace mcsim::gpu
