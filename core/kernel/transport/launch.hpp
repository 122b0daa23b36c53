// Which histories a kernel runs, and how they are handed to lanes.
#pragma once

#include <cstdint>

#include "core/kernel/math/lanes.hpp"

namespace mcsim {

/// Keeps every turn, and every count past the end, within 32 bits.
inline constexpr std::uint32_t max_launch_size = 1U << 30;

inline constexpr std::uint32_t max_lost_reported = 8;

/// Histories handed to idle lanes.
template <class Real>
struct Assignments {
  Mask<Real> lanes;
  Word<Real> turn;   ///< In the order of handing out.
  Word<Real> label;  ///< The index, with the case above it.
  Word<Real> index;  ///< From Launch::first_history.
  Word<Real> batch_offset;
};

/// The same consecutive histories of one case, or of several. Each batch among them has a slot,
/// which holds the bins of one case after another.
struct Launch {
  std::uint64_t first_history;
  std::uint32_t count;       ///< For each case.
  std::uint32_t into_batch;  ///< The histories of the first batch that come before.
  std::uint32_t batch_size;
  std::uint32_t bins;  ///< The size of a slot.
  std::uint32_t cases, bins_per_case;
  std::uint32_t index_bits;

  /// Cases take turns of this many histories: enough to keep a warp on one case, and few enough
  /// that a launch can end early with all of them equally far.
  static constexpr std::uint32_t stripe = 2048;

  [[nodiscard]] MCSIM_INLINE std::uint32_t batch_of(std::uint32_t index) const {
    return (into_batch + index) / batch_size;
  }
  /// The index at which the batch after that of `index` begins.
  [[nodiscard]] MCSIM_INLINE std::uint32_t next_batch(std::uint32_t index) const {
    return (batch_of(index) + 1) * batch_size - into_batch;
  }

  [[nodiscard]] MCSIM_INLINE std::uint32_t case_of(std::uint32_t label) const {
    return label >> index_bits;
  }
  [[nodiscard]] MCSIM_INLINE std::uint32_t index_of(std::uint32_t label) const {
    return label & ((1U << index_bits) - 1);
  }

  /// `turn` must be below `count` times `cases`.
  [[nodiscard]] MCSIM_INLINE std::uint32_t label_of(std::uint32_t turn) const {
    if (cases == 1) return turn;
    const std::uint32_t first = turn / (stripe * cases) * stripe;
    const std::uint32_t width = lesser(count - first, +stripe);
    const std::uint32_t rest = turn - first * cases;
    return rest / width << index_bits | (first + rest % width);
  }

  [[nodiscard]] MCSIM_INLINE Assignments<float> assignment(std::uint32_t turn,
                                                           std::uint32_t label) const {
    const std::uint32_t index = index_of(label);
    return {true, turn, label, index, batch_of(index) * bins + case_of(label) * bins_per_case};
  }
};

}  // namespace mcsim
