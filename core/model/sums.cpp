#include "core/model/sums.hpp"

#include <algorithm>
#include <stdexcept>
#include <utility>

#include "core/model/errors.hpp"

namespace mcsim {

std::uint64_t Sums::histories() const {
  std::uint64_t total = 0;
  for (const HistoryRange& range : done) total += range.size();
  return total;
}

std::uint64_t Sums::whole_batches() const {
  std::uint64_t in_whole = histories();
  for (const auto& [number, batch] : partial) in_whole -= batch.histories;
  return in_whole / batch_size;
}

void Sums::mark_done(HistoryRange range) {
  if (range.size() == 0) return;
  auto next = std::ranges::upper_bound(done, range.first, {}, &HistoryRange::end);
  if (next != done.end() && next->first < range.end) {
    throw std::logic_error("a history was scored twice");
  }
  if (next != done.end() && next->first == range.end) {
    range.end = next->end;
    next = done.erase(next);
  }
  if (next != done.begin() && std::prev(next)->end == range.first) {
    std::prev(next)->end = range.end;
  } else {
    done.insert(next, range);
  }
}

void Sums::add_partial(HistoryRange range, ZeroedArray<std::int64_t> scores) {
  mark_done(range);
  const std::uint64_t number = range.first / batch_size;
  PartialBatch& batch = partial[number];
  if (batch.histories == 0) {
    batch.scores = std::move(scores);
  } else {
    for (std::size_t bin = 0; bin < scores.size(); ++bin) {
      if (scores[bin] == 0) continue;
      if (__builtin_add_overflow(batch.scores[bin], scores[bin], &batch.scores[bin])) {
        throw ScoreOverflow();
      }
    }
  }
  batch.histories += range.size();
  if (batch.histories < batch_size) return;
  for (std::size_t bin = 0; bin < moments.size(); ++bin) {
    if (batch.scores[bin] != 0) moments[bin].add_batch(batch.scores[bin]);
  }
  partial.erase(number);
}

}  // namespace mcsim
