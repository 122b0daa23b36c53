// The slots in a GPU's memory, and the cache in front of them.
#pragma once

#include "core/backend/gpu/runtime.hpp"
#include "core/backend/worker.hpp"

namespace mcsim::gpu {

/// What a launch tells the host.
struct LaunchStatus {
  std::uint32_t next_index;  ///< Of the next history to hand out.
  std::uint32_t unfinished;  ///< Not 0 if histories were parked.
  std::uint32_t overflowed;
  std::uint32_t lost_count;
  std::uint32_t lost[max_lost_reported];
};

/// Each 64-bit sum lies in two arrays. Nearly all scores touch only the low words, and twice as
/// many of those fit the L2 cache.
struct DeviceSlots {
  std::uint32_t* low;
  std::int32_t* high;

  [[nodiscard]] static MCSIM_INLINE std::int64_t join(std::uint32_t low_word,
                                                      std::int32_t high_word) {
    return high_word * (std::int64_t{1} << 32) + low_word;
  }
};

/// A block's way into the slots. One address in device memory takes about 1e9 atomic additions a
/// second, and a source's bin needs far more, so bins are cached in shared memory. An entry goes
/// to the first bin that asks for it, which is nearly always the hottest, and stays until a flush.
class CachingSink {
 public:
  static constexpr std::size_t bytes_per_entry = 8;

  __device__ CachingSink(const DeviceSlots& slots, LaunchStatus* status, std::uint32_t* shared,
                         std::uint32_t entries)
      : slots_(slots), status_(status), tags_(shared), sums_(shared + entries), entries_(entries) {}

  __device__ void add(bool mask, std::uint32_t bin, std::uint32_t quanta) {
    if (mask && add_low(bin, quanta)) add_high(bin, 1);
  }

  __device__ void add_floor(bool mask, std::uint32_t bin, float quanta) {
    if (!mask) return;
    const std::int64_t whole = __float2ll_rd(quanta);
    const bool carry = add_low(bin, static_cast<std::uint32_t>(whole));
    if (carry || (whole >> 32) != 0) add_high(bin, (whole >> 32) + (carry ? 1 : 0));
  }

  __device__ void note_lost(bool mask, std::uint32_t index) {
    if (!mask) return;
    const std::uint32_t place = atomicAdd(&status_->lost_count, 1U);
    if (place < max_lost_reported) status_->lost[place] = index;
  }

  /// The whole block calls these two, between barriers.
  __device__ void clear() {
    for (std::uint32_t entry = threadIdx.x; entry < entries_; entry += blockDim.x) {
      tags_[entry] = vacant;
      sums_[entry] = 0;
    }
  }
  __device__ void flush() {
    for (std::uint32_t entry = threadIdx.x; entry < entries_; entry += blockDim.x) {
      const std::uint32_t sum = sums_[entry];
      if (sum != 0 && carries(slots_.low + tags_[entry], sum)) add_high(tags_[entry], 1);
    }
  }

 private:
  static constexpr std::uint32_t vacant = ~0U;

  static __device__ bool carries(std::uint32_t* sum, std::uint32_t quanta) {
    return atomicAdd(sum, quanta) > ~quanta;
  }

  /// Returns whether the addition carried.
  __device__ bool add_low(std::uint32_t bin, std::uint32_t quanta) {
    const std::uint32_t entry = __umulhi(bin * 0x9E3779B1U, entries_);
    std::uint32_t tag = read_shared(tags_ + entry);
    if (tag == vacant) {
      tag = atomicCAS(tags_ + entry, vacant, bin);
      if (tag == vacant) tag = bin;
    }
    if (tag == bin) return carries(sums_ + entry, quanta);
    return carries(slots_.low + bin, quanta);
  }

  __device__ void add_high(std::uint32_t bin, std::int64_t amount) {
    if (amount == 0) return;
    const std::int64_t sum =
        amount + atomicAdd(slots_.high + bin, static_cast<std::int32_t>(amount));
    if (sum >= INT32_MAX || sum <= INT32_MIN) status_->overflowed = 1;
  }

  DeviceSlots slots_;
  LaunchStatus* status_;
  std::uint32_t* tags_;
  std::uint32_t* sums_;
  std::uint32_t entries_;
};

}  // namespace mcsim::gpu
