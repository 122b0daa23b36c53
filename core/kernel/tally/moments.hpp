// Exact first and second moments of one bin over whole batches.
#pragma once

#include <cstdint>

#include "core/kernel/math/inline.hpp"

namespace mcsim {

using Int128 = __int128;
using Uint128 = unsigned __int128;

/// A signed 96-bit sum and a 160-bit sum of squares: enough for 2^32 batches of 63 bits each.
/// Integer addition is associative, so any split of the batches gives the same bits.
struct Moments {
  std::uint64_t sum_low;
  std::uint64_t squares_low, squares_middle;
  std::int32_t sum_high;
  std::uint32_t squares_high;

  [[nodiscard]] MCSIM_INLINE Int128 sum() const {
    return static_cast<Int128>(static_cast<Uint128>(sum_high) << 64 | sum_low);
  }
  /// The sum of squares, less its top 32 bits.
  [[nodiscard]] MCSIM_INLINE Uint128 low_squares() const {
    return static_cast<Uint128>(squares_middle) << 64 | squares_low;
  }

  MCSIM_INLINE void add_batch(std::int64_t value) {
    add(value, static_cast<Uint128>(static_cast<Int128>(value) * value), 0);
  }
  /// Keeps a sum of products in place of the squares. It may be negative, and is then in two's
  /// complement.
  MCSIM_INLINE void add_product(std::int64_t value, std::int64_t other) {
    const Int128 product = static_cast<Int128>(value) * other;
    add(0, static_cast<Uint128>(product), product < 0 ? ~0U : 0U);
  }
  MCSIM_INLINE void add(const Moments& other) {
    add(other.sum(), other.low_squares(), other.squares_high);
  }

  /// Whether nothing but zeros has been added.
  [[nodiscard]] MCSIM_INLINE bool empty() const {
    return (squares_low | squares_middle | squares_high) == 0;
  }

  bool operator==(const Moments&) const = default;

 private:
  MCSIM_INLINE void add(Int128 more, Uint128 more_squares, std::uint32_t more_squares_high) {
    const Int128 total = sum() + more;
    sum_low = static_cast<std::uint64_t>(total);
    sum_high = static_cast<std::int32_t>(total >> 64);
    const Uint128 squares = low_squares() + more_squares;
    squares_low = static_cast<std::uint64_t>(squares);
    squares_middle = static_cast<std::uint64_t>(squares >> 64);
    squares_high += more_squares_high + (squares < more_squares ? 1U : 0U);
  }
};

/// Bins that are reported over the score of another, such as path over weight. The error of such a
/// ratio needs the sum over batches of the two scores' product, for which each has more Moments.
struct Ratio {
  std::uint64_t first_bin, bins;
  std::uint64_t denominator;
  std::uint64_t first_product;  ///< Where those Moments begin, after the ones of all bins.
  /// If this is not 0, each run of so many bins has a denominator of its own, after the last one's.
  std::uint64_t run = 0;

  /// The denominator of the bin at this place among its own.
  [[nodiscard]] MCSIM_INLINE std::uint64_t denominator_of(std::uint64_t place) const {
    return denominator + (run == 0 ? 0 : place / run);
  }

  bool operator==(const Ratio&) const = default;
};

}  // namespace mcsim
