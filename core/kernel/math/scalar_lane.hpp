// The primitives of lanes.hpp for one lane: a GPU thread, or the host.
#pragma once

#include <cstdint>

#include "core/kernel/math/inline.hpp"

namespace mcsim {

template <class Real>
struct LaneTypes;

template <>
struct LaneTypes<float> {
  using Int = std::int32_t;
  using Word = std::uint32_t;
  using Mask = bool;
};

MCSIM_INLINE bool any(bool mask) { return mask; }
/// Bit i is lane i.
MCSIM_INLINE unsigned lane_bits(bool mask) { return mask ? 1 : 0; }

MCSIM_INLINE float fused_multiply_add(float a, float b, float c) { return __builtin_fmaf(a, b, c); }
#ifdef __HIP_DEVICE_COMPILE__
// Older clangs turn the builtin into a bare v_sqrt_f32, which can be one unit off in the last
// place. HIP's own function is correctly rounded with old and new ones.
MCSIM_INLINE float sqrt(float value) { return ::sqrtf(value); }
#else
MCSIM_INLINE float sqrt(float value) { return __builtin_sqrtf(value); }
#endif
MCSIM_INLINE float abs(float value) { return __builtin_fabsf(value); }
MCSIM_INLINE float floor(float value) { return __builtin_floorf(value); }
MCSIM_INLINE float copysign(float size, float sign) { return __builtin_copysignf(size, sign); }
MCSIM_INLINE float to_real(std::int32_t value) { return static_cast<float>(value); }

template <class Number>
MCSIM_INLINE Number lesser(Number a, Number b) {
  return a < b ? a : b;
}
template <class Number>
MCSIM_INLINE Number greater(Number a, Number b) {
  return a > b ? a : b;
}
#ifdef MCSIM_ON_GPU
// One instruction there, where a comparison and a choice are two.
MCSIM_INLINE float lesser(float a, float b) { return ::fminf(a, b); }
MCSIM_INLINE float greater(float a, float b) { return ::fmaxf(a, b); }
#endif

/// Truncates. A value out of range gives some integer, which differs between processors.
MCSIM_INLINE std::int32_t to_int(float value) {
#ifdef MCSIM_ON_GPU
  return static_cast<std::int32_t>(value);
#else
  return abs(value) < 0x1p31F ? static_cast<std::int32_t>(value) : 0;
#endif
}

MCSIM_INLINE std::uint32_t high_product(std::uint32_t a, std::uint32_t b) {
#ifdef __CUDA_ARCH__
  return __umulhi(a, b);
#else
  return static_cast<std::uint32_t>((std::uint64_t{a} * b) >> 32);
#endif
}

/// Copies `table[index]` to `target` in the lanes of `mask`; other lanes read no memory. With
/// several lanes, a `Record<float>` of 4-byte members goes into a `Record<Real>`.
template <class Entry, class Index>
MCSIM_INLINE void gather(bool mask, Entry& target, const Entry* table, Index index) {
  // Tables start at a multiple of 16 bytes, which lets a GPU load several members at once.
  constexpr unsigned alignment = sizeof(Entry) % 16 == 0 ? 16 : (sizeof(Entry) % 8 == 0 ? 8 : 4);
  if (mask) target = *static_cast<const Entry*>(__builtin_assume_aligned(table + index, alignment));
}

/// Returns word `index` of a table of 4-byte words in the lanes of `mask`, and 0 in the others.
MCSIM_INLINE std::uint32_t gather_words(bool mask, const void* table, std::uint32_t index) {
  std::uint32_t word = 0;
  if (mask) __builtin_memcpy(&word, static_cast<const std::uint32_t*>(table) + index, sizeof(word));
  return word;
}

/// Like `gather`, for entries of four floats, which several lanes read in a quicker way.
template <class Entry>
MCSIM_INLINE void gather_quads(bool mask, Entry& target, const Entry* table, std::uint32_t index) {
  gather(mask, target, table, index);
}

}  // namespace mcsim
