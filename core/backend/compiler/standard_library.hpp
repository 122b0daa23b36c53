// NVRTC has no standard library. This stands in for each of its headers that kernels and engines
// include, with the few names that they use, and for the builtins of g++ that NVRTC lacks.
#ifndef MCSIM_STANDARD_LIBRARY  // It is included under many names, which `#pragma once` would miss.
#define MCSIM_STANDARD_LIBRARY

#define __builtin_fmaf ::fmaf
#define __builtin_sqrtf ::sqrtf
#define __builtin_fabsf ::fabsf
#define __builtin_floorf ::floorf
#define __builtin_copysignf ::copysignf
#define __builtin_memcpy ::memcpy
#define __builtin_inff() __int_as_float(0x7F800000)
#define __builtin_ctz(bits) (__ffs(bits) - 1)

namespace std {

using uint8_t = unsigned char;
using int16_t = short;
using uint16_t = unsigned short;
using int32_t = int;
using uint32_t = unsigned;
using int64_t = long;
using uint64_t = unsigned long;
using size_t = unsigned long;

template <class A, class B>
inline constexpr bool is_same_v = false;
template <class A>
inline constexpr bool is_same_v<A, A> = true;
template <class A>
inline constexpr bool is_trivial_v = __is_trivial(A);
template <class A, class B>
concept same_as = is_same_v<A, B>;
template <class A, class B>
concept convertible_to = __is_convertible_to(A, B);

// Engines name these only where they skip ahead, which no transport kernel does.
template <class Type, Type... Values>
struct integer_sequence;
template <class Type, Type Count>
struct make_integer_sequence;

/// Engines have names, which no kernel reads.
struct string_view {
  constexpr string_view(const char* /*text*/) {}
};

}  // namespace std

#endif
