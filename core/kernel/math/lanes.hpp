// The vocabulary in which transport is written once. `Real` is a float on a GPU, and a vector of
// floats in a CPU kernel; operators and `mask ? a : b` work on both. Every function here is exact
// or correctly rounded, so all widths give the same bits.
#pragma once

#include <cstdint>
#include <type_traits>

#include "core/kernel/math/inline.hpp"
#include "core/kernel/math/scalar_lane.hpp"
#ifdef MCSIM_VECTOR_LANES
#include "core/kernel/math/vector_lanes.hpp"
#endif

namespace mcsim {

template <class Real>
using Int = typename LaneTypes<Real>::Int;
template <class Real>
using Word = typename LaneTypes<Real>::Word;
template <class Real>
using Mask = typename LaneTypes<Real>::Mask;
template <class Real>
inline constexpr int lane_count = sizeof(Real) / 4;

/// `value` in every lane of `Lanes`, unless it has lanes already.
template <class Lanes, class Value>
MCSIM_INLINE Lanes splat(Value value) {
  if constexpr (sizeof(Value) == sizeof(Lanes)) {
    return value;
  } else {
    return value - Lanes{};
  }
}

template <class To, class From>
MCSIM_INLINE To bits_as(const From& from) {
  static_assert(sizeof(To) == sizeof(From));
  To to;
  __builtin_memcpy(&to, &from, sizeof(To));
  return to;
}

template <class Lanes>
MCSIM_INLINE auto lane_of(Lanes value, [[maybe_unused]] int lane) {
  if constexpr (sizeof(Lanes) == 4) {
    return value;
  } else {
    return value[lane];
  }
}

template <class Lanes, class Value>
MCSIM_INLINE void set_lane(Lanes& target, [[maybe_unused]] int lane, Value value) {
  if constexpr (sizeof(Lanes) == 4) {
    target = value;
  } else {
    target[lane] = value;
  }
}

/// One lane of a record of lanes, such as a `Location<float>` from a `Location<Real>`.
template <class One, class Many>
MCSIM_INLINE One record_in_lane(const Many& many, [[maybe_unused]] int lane) {
  if constexpr (sizeof(One) == sizeof(Many)) {
    return many;
  } else {
    constexpr unsigned lanes = sizeof(Many) / sizeof(One);
    One one;
    for (unsigned member = 0; member < sizeof(One) / 4; ++member) {
      __builtin_memcpy(
          reinterpret_cast<char*>(&one) + sizeof(float) * member,
          reinterpret_cast<const char*>(&many) + sizeof(float) * (member * lanes + lane), 4);
    }
    return one;
  }
}

/// Puts such a record back.
template <class Many, class One>
MCSIM_INLINE void set_record_in_lane(Many& many, [[maybe_unused]] int lane, const One& one) {
  if constexpr (sizeof(One) == sizeof(Many)) {
    many = one;
  } else {
    constexpr unsigned lanes = sizeof(Many) / sizeof(One);
    for (unsigned member = 0; member < sizeof(One) / 4; ++member) {
      __builtin_memcpy(reinterpret_cast<char*>(&many) + sizeof(float) * (member * lanes + lane),
                       reinterpret_cast<const char*>(&one) + sizeof(float) * member, 4);
    }
  }
}

/// Calls `work(lane)` for each lane of `mask`: for events that are too branchy for vectors.
template <class Condition, class Work>
MCSIM_INLINE void for_each_lane(Condition mask, Work work) {
  if constexpr (std::is_same_v<Condition, bool>) {
    if (mask) work(0);
  } else {
    for (unsigned bits = lane_bits(mask); bits != 0; bits &= bits - 1) work(__builtin_ctz(bits));
  }
}

/// A number that is known from its type.
template <std::uint32_t Value>
struct Constant {
  static constexpr std::uint32_t value = Value;
};

/// Calls `work(Constant<0>{})`, and so on up to `Count` - 1: a loop that is always unrolled.
template <std::uint32_t Count, class Work>
MCSIM_INLINE void for_each_constant([[maybe_unused]] Work work) {
  if constexpr (Count > 0) {
    for_each_constant<Count - 1>(work);
    work(Constant<Count - 1>{});
  }
}

/// `any`, for a branch that is seldom taken.
template <class Condition>
MCSIM_INLINE bool rarely(Condition mask) {
  return __builtin_expect(any(mask), 0);
}

/// `mask`, where some lane is known to be in it. For one lane that is a constant.
template <class Condition>
MCSIM_INLINE Condition known_any(Condition mask) {
  if constexpr (std::is_same_v<Condition, bool>) mask = true;
  return mask;
}

/// The lanes that have any of the bits of `flags`.
template <class Lanes>
MCSIM_INLINE auto has(Lanes word, std::uint32_t flags) {
  return (word & flags) != 0U;
}

/// Assigns in the lanes of `mask`.
template <class Condition, class Lanes, class Value>
MCSIM_INLINE void set(Condition mask, Lanes& target, Value value) {
  target = mask ? splat<Lanes>(value) : target;
}

/// The same for each member of a record of lanes.
template <class Real, class Record>
MCSIM_INLINE void set_members(Mask<Real> mask, Record& target, const Record& value) {
  if constexpr (lane_count<Real> == 1) {
    if (mask) target = value;
  } else {
    // One at a time and at constant offsets, since g++ takes a whole record through memory.
    for_each_constant<sizeof(Record) / sizeof(Real)>([&](auto member) MCSIM_LAMBDA {
      constexpr auto offset = decltype(member)::value * sizeof(Real);
      char* const place = reinterpret_cast<char*>(&target) + offset;
      Word<Real> word;
      Word<Real> given;
      __builtin_memcpy(&word, place, sizeof(Real));
      __builtin_memcpy(&given, reinterpret_cast<const char*>(&value) + offset, sizeof(Real));
      set(mask, word, given);
      __builtin_memcpy(place, &word, sizeof(Real));
    });
  }
}

// These take any mix of lanes and plain numbers. None is defined for NaN.
template <class A, class B, class C>
MCSIM_INLINE auto fma(A a, B b, C c) {
  using Real = decltype(a * b + c);
  return fused_multiply_add(splat<Real>(a), splat<Real>(b), splat<Real>(c));
}
template <class A, class B>
MCSIM_INLINE auto min(A a, B b) {
  return lesser(splat<decltype(a + b)>(a), splat<decltype(a + b)>(b));
}
template <class A, class B>
MCSIM_INLINE auto max(A a, B b) {
  return greater(splat<decltype(a + b)>(a), splat<decltype(a + b)>(b));
}

/// Truncates a value in [0, 2^31).
template <class Real>
MCSIM_INLINE Word<Real> to_word(Real value) {
  return bits_as<Word<Real>>(to_int(value));
}

/// A length or time that no scenario reaches, yet finite, so that zero times it is still zero.
inline constexpr float endless = 1e30F;

}  // namespace mcsim
