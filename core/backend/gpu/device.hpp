// What differs between kernels for NVIDIA's GPUs and for AMD's.
#pragma once

#include <cstdint>

#ifndef __CUDACC_RTC__  // NVRTC has all that kernels need of the runtime built in.
#include "mcsim/rng/gpu/runtime.hpp"
#endif

namespace mcsim::gpu {

#ifdef __HIPCC__

#define MCSIM_KERNEL_CONSTANT const

static_assert(__clang_major__ >= 15, "older compilers do not name the card's family");

// ROCm 7 has no macro for the width of a wavefront, so it is told from the family.
#if defined(__GFX8__) || defined(__GFX9__)
inline constexpr int warp_width = 64;
#else
inline constexpr int warp_width = 32;
#endif
using WarpBits = unsigned long long;

/// A count of about 2e9 a second that does not wrap.
__device__ inline std::int64_t cycle_count() {
#if defined(__GFX8__) || defined(__GFX9__) || defined(__GFX10__) || !defined(__HIP_DEVICE_COMPILE__)
  return clock64();
#else
  // The cycle counter of gfx11 has only 20 bits, so this reads the real-time counter, which runs at
  // 100 MHz there. wall_clock64() does the same, but in HIP 5.2 it returns -1 on these cards.
  constexpr int get_real_time = 0x83;
  constexpr std::int64_t cycles_per_tick = 20;
  return cycles_per_tick *
         static_cast<std::int64_t>(__builtin_amdgcn_s_sendmsg_rtnl(get_real_time));
#endif
}

__device__ inline void rejoin_warp() {}  // A wavefront never parts.
__device__ inline WarpBits warp_ballot(bool vote) { return __ballot(vote); }
__device__ inline WarpBits present_lanes() { return __ballot(true); }
__device__ inline int count_bits(WarpBits bits) { return __popcll(bits); }
__device__ inline std::uint32_t from_lane(std::uint32_t value, std::uint32_t lane) {
  return __shfl(value, static_cast<int>(lane));
}

/// Adds to a word in device memory, without waiting for its old value.
__device__ inline void add_and_keep_cached(unsigned long long* word, std::uint64_t value) {
  atomicAdd(word, value);
}

/// A word in shared memory. All three operations are relaxed atomics.
struct SharedWord {
  static __device__ SharedWord at(std::uint32_t* word) { return {word}; }
  __device__ SharedWord operator+(std::uint32_t bytes) const { return {word + bytes / 4}; }

  __device__ std::uint32_t read() const { return __atomic_load_n(word, __ATOMIC_RELAXED); }
  /// Returns the value before.
  __device__ std::uint32_t add(std::uint32_t value) const { return atomicAdd(word, value); }
  __device__ void replace(std::uint32_t expected, std::uint32_t value) const {
    atomicCAS(word, expected, value);
  }

  std::uint32_t* word;
};

#else

#define MCSIM_KERNEL_CONSTANT const __grid_constant__

inline constexpr int warp_width = 32;
using WarpBits = std::uint32_t;

__device__ inline std::int64_t cycle_count() { return clock64(); }

/// Only for the whole warp: syncing the threads of an __activemask() has hung this kernel.
__device__ inline void rejoin_warp() { __syncwarp(); }
__device__ inline WarpBits warp_ballot(bool vote) { return __ballot_sync(~0U, vote); }
/// Those that happen to run together, so it may steer only the schedule.
__device__ inline WarpBits present_lanes() { return __activemask(); }
__device__ inline int count_bits(WarpBits bits) { return __popc(bits); }
__device__ inline std::uint32_t from_lane(std::uint32_t value, std::uint32_t lane) {
  return __shfl_sync(~0U, value, static_cast<int>(lane));
}

/// Adds to a word in device memory, without waiting for its old value. It asks the L2 cache to keep
/// that word before others, since each bin that drops out costs both a write and a read.
__device__ inline void add_and_keep_cached(unsigned long long* word, std::uint64_t value) {
#if __CUDA_ARCH__ >= 800
  std::uint64_t policy;
  asm("createpolicy.fractional.L2::evict_last.b64 %0, 1.0;" : "=l"(policy));
  asm volatile("red.relaxed.gpu.global.add.L2::cache_hint.u64 [%0], %1, %2;" ::"l"(
                   __cvta_generic_to_global(word)),
               "l"(value), "l"(policy));
#else
  atomicAdd(word, value);
#endif
}

/// The same by its 32-bit address: from a pointer, nvcc works the address out afresh at every use.
struct SharedWord {
  static __device__ SharedWord at(std::uint32_t* word) {
    auto address = static_cast<std::uint32_t>(__cvta_generic_to_shared(word));
    asm volatile("" : "+r"(address));
    return {address};
  }
  __device__ SharedWord operator+(std::uint32_t bytes) const { return {address + bytes}; }

  __device__ std::uint32_t read() const {
    std::uint32_t value;
    asm volatile("ld.relaxed.cta.shared.u32 %0, [%1];" : "=r"(value) : "r"(address));
    return value;
  }
  /// Returns the value before.
  __device__ std::uint32_t add(std::uint32_t value) const {
    asm volatile("atom.shared.add.u32 %0, [%1], %0;" : "+r"(value) : "r"(address));
    return value;
  }
  __device__ void replace(std::uint32_t expected, std::uint32_t value) const {
    asm volatile("atom.shared.cas.b32 %0, [%1], %2, %0;"
                 : "+r"(value)
                 : "r"(address), "r"(expected));
  }

  std::uint32_t address;
};

#endif

}  // namespace mcsim::gpu
