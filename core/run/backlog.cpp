#include "core/run/backlog.hpp"

#include <algorithm>
#include <iterator>

#include "core/run/grouping.hpp"
#include "core/scenario/errors.hpp"
#include "core/scenario/study.hpp"
#include "core/setup/views.hpp"

namespace mcsim {
namespace {

void refuse_unwanted(const std::vector<HistoryRange>& done, HistoryRange wanted) {
  if (done.empty() || (done.front().first >= wanted.first && done.back().end <= wanted.end)) return;
  throw InputError(
      "--resume",
      "the result holds histories from " + std::to_string(done.front().first) + " up to " +
          std::to_string(done.back().end) + ", but this run is of those from " +
          std::to_string(wanted.first) + " up to " + std::to_string(wanted.end) +
          "; give the same --shard if any, and an -n no smaller, nor fewer generations");
}

}  // namespace

Backlog::Backlog(const Scenario& study, Shard shard, Ledger& ledger)
    : cases_(study), shard_(shard), ledger_(ledger), count_(case_count(study)) {}

bool Backlog::has_case() {
  for (; waiting_.empty() && next_ < count_; ++next_) {
    const CaseProgress progress = ledger_.progress(next_);
    if (progress.converged) continue;
    Scenario scenario = cases_[next_];
    const HistoryRange wanted = shard_.of(scenario.histories);
    refuse_unwanted(progress.done, wanted);
    if (missing_from(progress.done, wanted).empty()) continue;
    CaseResult result = start_case(next_, std::move(scenario));
    weigher_.weigh(result.scenario, result.outputs);
    ledger_.load(result);
    waiting_.push_back(std::move(result));
  }
  return !waiting_.empty();
}

std::vector<CaseResult> Backlog::take(std::uint64_t most) {
  constexpr std::uint64_t most_moments = 1 << 21;
  constexpr std::uint64_t most_histories = 100'000'000;  // One such case fills its own launches.
  std::vector<CaseResult> group;
  const auto fits_first = [&](const CaseResult& next) {
    const CaseResult& first = group.front();
    return next.sums.done == first.sums.done && next.outputs.bins == first.outputs.bins &&
           share_launches(first.scenario, next.scenario);
  };
  while (group.size() < most && has_case() && (group.empty() || fits_first(waiting_.front()))) {
    const CaseResult& taken = group.emplace_back(std::move(waiting_.front()));
    waiting_.pop_front();
    most = std::min(most, most_moments / taken.sums.moments.size());
    if (shard_.of(taken.scenario.histories).size() > most_histories && !taken.scenario.until) break;
  }
  return group;
}

void Backlog::put_back(std::vector<CaseResult> cases) {
  waiting_.insert(waiting_.begin(), std::move_iterator(cases.begin()),
                  std::move_iterator(cases.end()));
}

std::vector<CaseResult> Backlog::take_open() {
  std::vector<CaseResult> open(std::move_iterator(waiting_.begin()),
                               std::move_iterator(waiting_.end()));
  waiting_.clear();
  std::ranges::sort(open, {}, &CaseResult::number);
  return open;
}

}  // namespace mcsim
