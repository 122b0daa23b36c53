// Which entries of a case's sums are not empty. Most entries of a large case are empty, so they are
// looked at once, and all later work goes by one bit for each.
#pragma once

#include <cstdint>
#include <vector>

#include "core/results/sums.hpp"

namespace mcsim {

/// A bit for each entry of an array, set where that is not zero. Running counts by block let
/// threads start at any rank.
class Occupancy {
 public:
  /// `T` is Moments or std::int64_t.
  template <class T>
  Occupancy(const BinArray<T>& entries, int threads);

  [[nodiscard]] std::uint64_t count() const { return before_block_.back(); }

  /// The first occupied entry from `first` on, or `end` if there is none before that.
  [[nodiscard]] std::uint64_t next(std::uint64_t first, std::uint64_t end) const;

  /// The occupied entry that has `rank` others before it.
  [[nodiscard]] std::uint64_t select(std::uint64_t rank) const;

 private:
  static constexpr std::uint64_t block_words = 256;

  ZeroedArray<std::uint64_t> words_;
  std::vector<std::uint64_t> before_block_;  ///< The last element is the total.
};

/// The occupancy of a case's moments, and of each of its partial batches.
struct SumsOccupancy {
  SumsOccupancy(const Sums& sums, int threads);

  /// The first bin from `first` on that has a score in any batch, or `end`.
  [[nodiscard]] std::uint64_t next(std::uint64_t first, std::uint64_t end) const;

  Occupancy moments;
  std::vector<Occupancy> partial;  ///< In the order of Sums::partial.
};

}  // namespace mcsim
