// The primitives of lanes.hpp for MCSIM_VECTOR_LANES lanes, on the compiler's vector types: 16 with
// AVX-512, 8 with AVX2, and 4 with Arm's NEON or on any other processor.
#pragma once

#include <cstddef>
#include <cstdint>
#if MCSIM_VECTOR_LANES > 4
#include <immintrin.h>
#elif defined(__aarch64__)
#include <arm_neon.h>
#endif

#include "core/kernel/math/inline.hpp"
#include "core/kernel/math/scalar_lane.hpp"

namespace mcsim {

inline constexpr int vector_width = MCSIM_VECTOR_LANES;
using Floats = float __attribute__((vector_size(4 * vector_width)));
using Ints = std::int32_t __attribute__((vector_size(4 * vector_width)));
using Words = std::uint32_t __attribute__((vector_size(4 * vector_width)));

template <>
struct LaneTypes<Floats> {
  using Int = Ints;
  using Word = Words;
  using Mask = Ints;
};

MCSIM_INLINE Ints to_int(Floats value) { return __builtin_convertvector(value, Ints); }
MCSIM_INLINE Floats to_real(Ints value) { return __builtin_convertvector(value, Floats); }
MCSIM_INLINE Floats abs(Floats value) { return Floats(Words(value) & 0x7FFFFFFFU); }
MCSIM_INLINE Floats copysign(Floats size, Floats sign) {
  return Floats(Words(abs(size)) | (Words(sign) & 0x80000000U));
}

#if MCSIM_VECTOR_LANES == 16

MCSIM_INLINE Ints lane_numbers() {
  return Ints{0, 1, 2, 3, 4, 5, 6, 7, 8, 9, 10, 11, 12, 13, 14, 15};
}
MCSIM_INLINE unsigned lane_bits(Ints mask) { return _mm512_movepi32_mask(__m512i(mask)); }
MCSIM_INLINE Floats fused_multiply_add(Floats a, Floats b, Floats c) {
  return _mm512_fmadd_ps(a, b, c);
}
// The forms with a full mask, because g++ 12 warns of the others' undefined operand.
inline constexpr __mmask16 all_lanes = 0xFFFF;
MCSIM_INLINE Floats sqrt(Floats value) { return _mm512_maskz_sqrt_ps(all_lanes, value); }
MCSIM_INLINE Floats floor(Floats value) { return _mm512_floor_ps(value); }
MCSIM_INLINE Floats lesser(Floats a, Floats b) { return _mm512_maskz_min_ps(all_lanes, a, b); }
MCSIM_INLINE Floats greater(Floats a, Floats b) { return _mm512_maskz_max_ps(all_lanes, a, b); }
MCSIM_INLINE Words high_product(Words a, std::uint32_t b) {
  const auto factor = __m512i(b + Words{});
  const auto even = Words(_mm512_maskz_mul_epu32(0xFF, __m512i(a), factor));
  const Words odd_lanes =
      __builtin_shufflevector(a, a, 1, 1, 3, 3, 5, 5, 7, 7, 9, 9, 11, 11, 13, 13, 15, 15);
  const auto odd = Words(_mm512_maskz_mul_epu32(0xFF, __m512i(odd_lanes), factor));
  return __builtin_shufflevector(even, odd, 1, 17, 3, 19, 5, 21, 7, 23, 9, 25, 11, 27, 13, 29, 15,
                                 31);
}
/// Moves the lanes whose bit is set to the front.
MCSIM_INLINE Words pack(unsigned bits, Words value) {
  return Words(_mm512_maskz_compress_epi32(static_cast<__mmask16>(bits), __m512i(value)));
}

#elif MCSIM_VECTOR_LANES == 8

MCSIM_INLINE Ints lane_numbers() { return Ints{0, 1, 2, 3, 4, 5, 6, 7}; }
MCSIM_INLINE unsigned lane_bits(Ints mask) { return _mm256_movemask_ps(Floats(mask)); }
MCSIM_INLINE Floats fused_multiply_add(Floats a, Floats b, Floats c) {
  return _mm256_fmadd_ps(a, b, c);
}
MCSIM_INLINE Floats sqrt(Floats value) { return _mm256_sqrt_ps(value); }
MCSIM_INLINE Floats floor(Floats value) { return _mm256_floor_ps(value); }
MCSIM_INLINE Floats lesser(Floats a, Floats b) { return _mm256_min_ps(a, b); }
MCSIM_INLINE Floats greater(Floats a, Floats b) { return _mm256_max_ps(a, b); }
MCSIM_INLINE Words high_product(Words a, std::uint32_t b) {
  const auto factor = __m256i(b + Words{});
  const auto even = Words(_mm256_mul_epu32(__m256i(a), factor));
  const auto odd = Words(_mm256_mul_epu32(_mm256_srli_epi64(__m256i(a), 32), factor));
  return __builtin_shufflevector(even, odd, 1, 9, 3, 11, 5, 13, 7, 15);
}

/// For each of the 256 masks, the numbers of its lanes, four bits each.
struct PackOrders {
  std::uint32_t of[256]{};
  constexpr PackOrders() {
    for (unsigned bits = 0; bits < 256; ++bits) {
      for (int lane = 7; lane >= 0; --lane) {
        if ((bits >> lane & 1) != 0) of[bits] = of[bits] << 4 | lane;
      }
    }
  }
};
inline constexpr PackOrders pack_orders;
MCSIM_INLINE Words pack(unsigned bits, Words value) {
  const Words order = (pack_orders.of[bits] + Words{}) >> Words(4 * lane_numbers());
  return Words(_mm256_permutevar8x32_epi32(__m256i(value), __m256i(order)));
}

#elif defined(__aarch64__)

// NEON's minimum and maximum treat NaN and the two zeros otherwise than x86's do, so `lesser` and
// `greater` stay a comparison and a choice.
MCSIM_INLINE Ints lane_numbers() { return Ints{0, 1, 2, 3}; }
MCSIM_INLINE unsigned lane_bits(Ints mask) { return vaddvq_s32(mask & Ints{1, 2, 4, 8}); }
/// Narrowing the mask to one register is quicker than the sum across lanes of `lane_bits`.
MCSIM_INLINE bool any(Ints mask) {
  return vget_lane_u64(vreinterpret_u64_s16(vmovn_s32(mask)), 0) != 0;
}
MCSIM_INLINE Floats fused_multiply_add(Floats a, Floats b, Floats c) { return vfmaq_f32(c, a, b); }
MCSIM_INLINE Floats sqrt(Floats value) { return vsqrtq_f32(value); }
MCSIM_INLINE Floats floor(Floats value) { return vrndmq_f32(value); }
MCSIM_INLINE Words high_product(Words a, std::uint32_t b) {
  return vuzp2q_u32(vreinterpretq_u32_u64(vmull_n_u32(vget_low_u32(a), b)),
                    vreinterpretq_u32_u64(vmull_high_n_u32(a, b)));
}

/// For each of the 16 masks, the numbers of the bytes of its lanes.
struct PackOrders {
  std::uint8_t of[16][16]{};
  constexpr PackOrders() {
    for (unsigned bits = 0; bits < 16; ++bits) {
      for (std::uint8_t byte = 0, next = 0; byte < 16; ++byte) {
        if ((bits >> byte / 4 & 1) != 0) of[bits][next++] = byte;
      }
    }
  }
};
inline constexpr PackOrders pack_orders;
MCSIM_INLINE Words pack(unsigned bits, Words value) {
  return Words(vqtbl1q_u8(vreinterpretq_u8_u32(value), vld1q_u8(pack_orders.of[bits])));
}

#else

// The compiler turns these into vector instructions where the processor has them.
MCSIM_INLINE Ints lane_numbers() { return Ints{0, 1, 2, 3}; }
MCSIM_INLINE unsigned lane_bits(Ints mask) {
  const Ints bits = mask & Ints{1, 2, 4, 8};
  return bits[0] | bits[1] | bits[2] | bits[3];
}
MCSIM_INLINE Floats fused_multiply_add(Floats a, Floats b, Floats c) {
  return Floats{fused_multiply_add(a[0], b[0], c[0]), fused_multiply_add(a[1], b[1], c[1]),
                fused_multiply_add(a[2], b[2], c[2]), fused_multiply_add(a[3], b[3], c[3])};
}
MCSIM_INLINE Floats sqrt(Floats a) {
  return Floats{sqrt(a[0]), sqrt(a[1]), sqrt(a[2]), sqrt(a[3])};
}
MCSIM_INLINE Floats floor(Floats a) {
  return Floats{floor(a[0]), floor(a[1]), floor(a[2]), floor(a[3])};
}
MCSIM_INLINE Words high_product(Words a, std::uint32_t b) {
  return Words{high_product(a[0], b), high_product(a[1], b), high_product(a[2], b),
               high_product(a[3], b)};
}
MCSIM_INLINE Words pack(unsigned bits, Words value) {
  Words packed{};
  for (unsigned lane = 0, next = 0; lane < 4; next += bits >> lane++ & 1)
    packed[next] = value[lane];
  return packed;
}

#endif

#ifndef __aarch64__
MCSIM_INLINE bool any(Ints mask) { return lane_bits(mask) != 0; }
#endif

template <class Target, class Entry, class Index>
MCSIM_INLINE void gather(Ints mask, Target& target, const Entry* table, Index index) {
  static_assert(sizeof(Target) == sizeof(Entry) * vector_width);
  constexpr std::size_t members = sizeof(Entry) / 4;
  Words lanes[members];
  __builtin_memcpy(lanes, &target, sizeof(Target));
  // Few lanes change at a time, so a broadcast for each beats a gather instruction.
  for (unsigned bits = lane_bits(mask); bits != 0; bits &= bits - 1) {
    const int lane = __builtin_ctz(bits);
    const Ints here = lane_numbers() == lane;
    const auto* entry = reinterpret_cast<const char*>(table + index[lane]);
#pragma GCC unroll 16
    for (std::size_t member = 0; member < members; ++member) {
      std::uint32_t word;
      __builtin_memcpy(&word, entry + 4 * member, 4);
      lanes[member] = here ? word + Words{} : lanes[member];
    }
  }
  __builtin_memcpy(&target, lanes, sizeof(Target));
}

MCSIM_INLINE Words gather_words(Ints mask, const void* table, Words index) {
#if MCSIM_VECTOR_LANES == 8
  return Words(_mm256_mask_i32gather_epi32(__m256i{}, static_cast<const int*>(table),
                                           __m256i(index), __m256i(mask), 4));
#else
  Words words{};
  gather(mask, words, static_cast<const std::uint32_t*>(table), index);
  return words;
#endif
}

/// Like `gather`, for entries of four floats, where nearly all lanes read. Each entry is then one
/// load, and the other lanes read the table's first.
template <class Target, class Entry>
MCSIM_INLINE void gather_quads(Ints mask, Target& target, const Entry* table, Words index) {
#if MCSIM_VECTOR_LANES == 8
  static_assert(sizeof(Entry) == 16);
  index = mask ? index : Words{};
  const auto pair = [&](int lane) MCSIM_LAMBDA {
    return _mm256_loadu2_m128(reinterpret_cast<const float*>(table + index[lane + 4]),
                              reinterpret_cast<const float*>(table + index[lane]));
  };
  const __m256 a = pair(0), b = pair(1), c = pair(2), d = pair(3);
  const __m256 low = _mm256_unpacklo_ps(a, b), high = _mm256_unpackhi_ps(a, b);
  const __m256 next_low = _mm256_unpacklo_ps(c, d), next_high = _mm256_unpackhi_ps(c, d);
  auto& [first, second, third, fourth] = target;
  first = mask ? _mm256_shuffle_ps(low, next_low, 0x44) : first;
  second = mask ? _mm256_shuffle_ps(low, next_low, 0xEE) : second;
  third = mask ? _mm256_shuffle_ps(high, next_high, 0x44) : third;
  fourth = mask ? _mm256_shuffle_ps(high, next_high, 0xEE) : fourth;
#elif MCSIM_VECTOR_LANES == 16
  const auto* const floats = reinterpret_cast<const float*>(table);
  const auto bits = static_cast<__mmask16>(lane_bits(mask));
  const auto offsets = __m512i(index * 4U);
  auto& [first, second, third, fourth] = target;
  first = _mm512_mask_i32gather_ps(first, bits, offsets, floats, 4);
  second = _mm512_mask_i32gather_ps(second, bits, offsets, floats + 1, 4);
  third = _mm512_mask_i32gather_ps(third, bits, offsets, floats + 2, 4);
  fourth = _mm512_mask_i32gather_ps(fourth, bits, offsets, floats + 3, 4);
#else
  gather(mask, target, table, index);
#endif
}

}  // namespace mcsim
