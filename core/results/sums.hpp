// The exact integer state of a run: everything that estimates, resuming and merging need.
#pragma once

#include <cstdint>
#include <map>
#include <vector>

#include "core/kernel/tally/moments.hpp"
#include "core/results/bin_array.hpp"

namespace mcsim {

/// The history numbers from `first` up to, but not including, `end`.
struct HistoryRange {
  std::uint64_t first = 0, end = 0;

  [[nodiscard]] std::uint64_t size() const { return end - first; }
  bool operator==(const HistoryRange&) const = default;
};

/// The scores of a batch that has not been run in full. It is squared only once it has.
struct PartialBatch {
  std::uint64_t histories = 0;
  BinArray<std::int64_t> scores;

  bool operator==(const PartialBatch&) const = default;
};

/// The scores of a case, as integers.
///
/// Histories are grouped into batches by their numbers. For each bin this keeps the sum of the
/// batches' scores and of their squares, from which come the mean and its error. Integers add up
/// exactly in any order, so the sums do not depend on threads, devices, shards or restarts.
struct Sums {
  Sums() = default;
  Sums(std::uint64_t bin_count, std::uint64_t histories_per_batch,
       std::vector<Ratio> ratio_list = {}, bool is_sparse = false);

  std::uint64_t bins = 0;
  std::uint64_t batch_size = 1;
  std::vector<Ratio> ratios;
  /// These histories have been scored. The ranges rise, and do not touch.
  std::vector<HistoryRange> done;
  /// These cover the whole batches in `done`. There is one for each bin, and then come the products
  /// of `ratios`.
  BinArray<Moments> moments;
  std::map<std::uint64_t, PartialBatch> partial;  ///< The rest of `done`, by batch number.

  [[nodiscard]] std::uint64_t histories() const;
  [[nodiscard]] std::uint64_t whole_batches() const;

  /// Zeros for the bins of one batch, which are sparse if the moments are.
  [[nodiscard]] BinArray<std::int64_t> empty_scores() const { return {bins, moments.is_sparse()}; }

  /// Notes that `range` has been scored. Throws if any of it had been before.
  void mark_done(HistoryRange range);

  /// Adds and marks the scores of `range`, which lies within one batch.
  void add_partial(HistoryRange range, BinArray<std::int64_t> scores);

  /// Adds `batch` to batch `number`, and squares that if it is now whole. `done` is left as it is.
  void add_to_batch(std::uint64_t number, PartialBatch batch);

  /// Adds sums of the same layout, and of other histories.
  void add(Sums other);

  /// Adds the products of one whole batch's scores, for the bins from `first` up to `end`.
  void add_products(const std::int64_t* scores, std::uint64_t first, std::uint64_t end);

  bool operator==(const Sums&) const = default;
};

/// Adds `range` to rising `ranges`, joining neighbours. Returns false, and changes nothing, if they
/// overlap.
bool insert_range(std::vector<HistoryRange>& ranges, HistoryRange range);

/// The parts of `wanted` that are not in the rising ranges `done`.
std::vector<HistoryRange> missing_from(const std::vector<HistoryRange>& done, HistoryRange wanted);

/// A range that passes the end of a batch is cut back to the last such end, so that no batch is
/// split without need.
HistoryRange cut_at_batch_end(HistoryRange range, std::uint64_t batch_size);

std::uint64_t histories_in(const std::vector<HistoryRange>& ranges);

/// Part `index` of `count` equal parts of every case's histories. Shards run apart, and merge into
/// the very sums of one whole run.
struct Shard {
  std::uint64_t index = 0, count = 1;

  [[nodiscard]] HistoryRange of(std::uint64_t histories) const {
    const auto cut = [&](std::uint64_t part) {
      return static_cast<std::uint64_t>(Uint128{histories} * part / count);
    };
    return {cut(index), cut(index + 1)};
  }
};

}  // namespace mcsim
