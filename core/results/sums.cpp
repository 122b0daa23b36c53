#include "core/results/sums.hpp"

#include <algorithm>
#include <stdexcept>
#include <utility>

#include "core/scenario/errors.hpp"

namespace mcsim {

Sums::Sums(std::uint64_t bin_count, std::uint64_t histories_per_batch,
           std::vector<Ratio> ratio_list, bool is_sparse)
    : bins(bin_count),
      batch_size(histories_per_batch),
      ratios(std::move(ratio_list)),
      moments(ratios.empty() ? bins : ratios.back().first_product + ratios.back().bins, is_sparse) {
}

std::uint64_t Sums::histories() const { return histories_in(done); }

std::uint64_t Sums::whole_batches() const {
  std::uint64_t in_whole = histories();
  for (const auto& [number, batch] : partial) in_whole -= batch.histories;
  return in_whole / batch_size;
}

void Sums::mark_done(HistoryRange range) {
  if (!insert_range(done, range)) throw std::logic_error("a history was scored twice");
}

void Sums::add_partial(HistoryRange range, BinArray<std::int64_t> scores) {
  mark_done(range);
  add_to_batch(range.first / batch_size, {range.size(), std::move(scores)});
}

void Sums::add_to_batch(std::uint64_t number, PartialBatch batch) {
  PartialBatch& total = partial[number];
  if (total.histories == 0) {
    total.scores = std::move(batch.scores);
  } else {
    batch.scores.for_each([&](std::size_t bin, std::int64_t score) {
      std::int64_t& sum = total.scores[bin];
      if (__builtin_add_overflow(sum, score, &sum)) throw ScoreOverflow();
    });
  }
  total.histories += batch.histories;
  if (total.histories < batch_size) return;
  const BinArray<std::int64_t>& scores = total.scores;
  for (const Ratio& ratio : ratios) {
    scores.for_each(ratio.first_bin, ratio.first_bin + ratio.bins,
                    [&](std::size_t bin, std::int64_t score) {
                      const std::uint64_t place = bin - ratio.first_bin;
                      moments[ratio.first_product + place].add_product(
                          score, scores[ratio.denominator_of(place)]);
                    });
  }
  scores.for_each([&](std::size_t bin, std::int64_t score) { moments[bin].add_batch(score); });
  partial.erase(number);
}

void Sums::add(Sums other) {
  other.moments.for_each([&](std::size_t entry, const Moments& more) { moments[entry].add(more); });
  for (const HistoryRange& range : other.done) mark_done(range);
  for (auto& [number, batch] : other.partial) add_to_batch(number, std::move(batch));
}

void Sums::add_products(const std::int64_t* scores, std::uint64_t first, std::uint64_t end) {
  for (const Ratio& ratio : ratios) {
    if (ratio.run == 0 && scores[ratio.denominator] == 0) continue;
    for (std::uint64_t bin = std::max(first, ratio.first_bin);
         bin < std::min(end, ratio.first_bin + ratio.bins); ++bin) {
      const std::uint64_t place = bin - ratio.first_bin;
      if (scores[bin] != 0)
        moments[ratio.first_product + place].add_product(scores[bin],
                                                         scores[ratio.denominator_of(place)]);
    }
  }
}

bool insert_range(std::vector<HistoryRange>& ranges, HistoryRange range) {
  if (range.size() == 0) return true;
  auto next = std::ranges::upper_bound(ranges, range.first, {}, &HistoryRange::end);
  if (next != ranges.end() && next->first < range.end) return false;
  if (next != ranges.end() && next->first == range.end) {
    range.end = next->end;
    next = ranges.erase(next);
  }
  if (next != ranges.begin() && std::prev(next)->end == range.first) {
    std::prev(next)->end = range.end;
  } else {
    ranges.insert(next, range);
  }
  return true;
}

std::vector<HistoryRange> missing_from(const std::vector<HistoryRange>& done, HistoryRange wanted) {
  std::vector<HistoryRange> missing;
  for (const HistoryRange& range : done) {
    const std::uint64_t gap_end = std::min(range.first, wanted.end);
    if (gap_end > wanted.first) missing.push_back({wanted.first, gap_end});
    wanted.first = std::max(wanted.first, range.end);
  }
  if (wanted.first < wanted.end) missing.push_back(wanted);
  return missing;
}

HistoryRange cut_at_batch_end(HistoryRange range, std::uint64_t batch_size) {
  const std::uint64_t batch_end = range.end - range.end % batch_size;
  return {range.first, batch_end > range.first ? batch_end : range.end};
}

std::uint64_t histories_in(const std::vector<HistoryRange>& ranges) {
  std::uint64_t total = 0;
  for (const HistoryRange& range : ranges) total += range.size();
  return total;
}

}  // namespace mcsim
