#include "core/run/case_queue.hpp"

#include <algorithm>
#include <iterator>
#include <utility>

#include "core/importance/search.hpp"
#include "core/run/emission.hpp"
#include "core/scenario/errors.hpp"
#include "core/scenario/study.hpp"
#include "core/setup/masses.hpp"
#include "core/setup/pages.hpp"
#include "core/setup/primary.hpp"
#include "core/setup/views.hpp"

namespace mcsim {
namespace {

/// Where a case's bins and products begin in some sums.
struct CaseOffsets {
  std::uint64_t first_bin, first_product;
};

CaseOffsets offsets_of(const Sums& group, std::uint64_t cases, std::uint64_t place) {
  return {group.bins / cases * place,
          group.bins + (group.moments.size() - group.bins) / cases * place};
}

/// Copies one case between its own sums and those of its workload, in either direction. `one` is
/// whichever of the two holds only that case.
void copy_case(const Sums& from, CaseOffsets source, Sums& to, CaseOffsets target,
               const Sums& one) {
  std::copy_n(&from.moments[source.first_bin], one.bins, &to.moments[target.first_bin]);
  std::copy_n(from.moments.data() + source.first_product, one.moments.size() - one.bins,
              to.moments.data() + target.first_product);
  to.done = from.done;
  for (const auto& [number, batch] : from.partial) {
    PartialBatch& copy = to.partial[number];
    if (copy.histories == 0) copy = {batch.histories, ZeroedArray<std::int64_t>(to.bins)};
    std::copy_n(&batch.scores[source.first_bin], one.bins, &copy.scores[target.first_bin]);
  }
}

void refuse_histories_outside(const std::vector<HistoryRange>& done, HistoryRange wanted) {
  if (done.empty() || (done.front().first >= wanted.first && done.back().end <= wanted.end)) return;
  throw InputError(
      "--resume",
      "the result holds histories from " + std::to_string(done.front().first) + " up to " +
          std::to_string(done.back().end) + ", but this run is of those from " +
          std::to_string(wanted.first) + " up to " + std::to_string(wanted.end) +
          "; give the same --shard if any, and an -n no smaller, nor fewer generations");
}

}  // namespace

CaseResult start_case(std::uint64_t number, Scenario scenario) {
  CaseResult result;
  result.number = number;
  result.scenario = std::move(scenario);
  result.outputs = describe_outputs(result.scenario);
  result.sums = empty_sums_for(result.outputs, result.scenario.batch_size);
  return result;
}

Sums empty_sums(const std::vector<Outputs>& outputs, std::uint64_t batch_size) {
  const std::uint64_t bins = outputs.front().bins;
  std::uint64_t next_product = bins * outputs.size();
  std::vector<Ratio> ratios;
  for (std::uint64_t place = 0; place < outputs.size(); ++place) {
    for (const Ratio& own : outputs[place].ratios) {
      ratios.push_back({own.first_bin + place * bins, own.bins, own.denominator + place * bins,
                        next_product, own.run});
      next_product += own.bins;
    }
  }
  return {bins * outputs.size(), batch_size, std::move(ratios), has_sparse_tally(outputs.front())};
}

std::shared_ptr<Workload> join_cases(std::vector<CaseResult> cases) {
  std::vector<Scenario> scenarios;
  std::vector<Outputs> outputs;
  for (CaseResult& one : cases) {
    resolve_splitting(one.scenario);
    resolve_emission(one.scenario);
    scenarios.push_back(std::move(one.scenario));
    outputs.push_back(std::move(one.outputs));
  }
  Sums sums =
      cases.size() == 1 ? std::move(cases[0].sums) : empty_sums(outputs, scenarios[0].batch_size);
  for (std::size_t place = 0; cases.size() > 1 && place < cases.size(); ++place) {
    const Sums& own = cases[place].sums;
    if (!own.done.empty())
      copy_case(own, {0, own.bins}, sums, offsets_of(sums, cases.size(), place), own);
  }
  return std::make_shared<Workload>(std::move(scenarios), std::move(outputs), std::move(sums));
}

Sums sums_of_case(const Workload& workload, std::size_t place) {
  const Outputs& outputs = workload.outputs[place];
  Sums own(outputs.bins, workload.sums.batch_size, outputs.ratios);
  copy_case(workload.sums, offsets_of(workload.sums, workload.outputs.size(), place), own,
            {0, own.bins}, own);
  return own;
}

std::vector<CaseResult> split_cases(Workload& workload, const std::vector<std::uint64_t>& numbers) {
  std::vector<CaseResult> cases;
  cases.reserve(numbers.size());
  for (std::size_t place = 0; place < numbers.size(); ++place) {
    Sums sums = numbers.size() == 1 ? std::move(workload.sums) : sums_of_case(workload, place);
    cases.push_back({numbers[place], std::move(workload.scenarios[place]),
                     std::move(workload.outputs[place]), std::move(sums)});
  }
  workload.sums = {};
  return cases;
}

CaseQueue::CaseQueue(const Scenario& study, Shard shard, CaseStore& store, int threads)
    : study_(study),
      cases_(study),
      shard_(shard),
      store_(store),
      threads_(threads),
      count_(case_count(study)) {}

bool CaseQueue::has_case() {
  for (; waiting_.empty() && next_ < count_; ++next_) {
    const std::uint64_t number = case_in_turn(study_, next_);
    const CaseProgress progress = store_.progress(number);
    if (progress.converged) continue;
    Scenario scenario = cases_[number];
    const HistoryRange wanted = shard_.of(scenario.histories);
    refuse_histories_outside(progress.done, wanted);
    if (missing_from(progress.done, wanted).empty()) continue;
    CaseResult result = start_case(number, std::move(scenario));
    add_masses(result.scenario, result.outputs);
    add_primaries(result.scenario, result.outputs, threads_);
    store_.load(result);
    waiting_.push_back(std::move(result));
  }
  return !waiting_.empty();
}

std::vector<CaseResult> CaseQueue::take_walk() {
  constexpr std::uint64_t most_moments = 1 << 22;
  std::vector<CaseResult> walk;
  const auto joins = [&](const CaseResult& next) {
    return share_walk(walk.front().scenario, next.scenario) &&
           next.sums.done == walk.front().sums.done &&
           (walk.size() + 1) * next.sums.moments.size() <= most_moments;
  };
  do {
    walk.push_back(std::move(waiting_.front()));
    waiting_.pop_front();
  } while (walk.front().scenario.walk && has_case() && joins(waiting_.front()));
  return walk;
}

std::vector<CaseResult> CaseQueue::take(std::uint64_t most) {
  constexpr std::uint64_t most_moments = 1 << 21;
  constexpr std::uint64_t most_histories = 100'000'000;  // One such case fills its own launches.
  std::vector<CaseResult> group = take_walk();
  const std::size_t sharers = group.size();
  most = std::min(most, most_moments / group[0].sums.moments.size());
  if (2 * sharers > most || has_sparse_tally(group[0].outputs) ||
      (shard_.of(group[0].scenario.histories).size() > most_histories && !group[0].scenario.until))
    return group;

  const auto scenarios_of = [](const std::vector<CaseResult>& walk) {
    std::vector<Scenario> scenarios(walk.size());
    std::ranges::transform(walk, scenarios.begin(), &CaseResult::scenario);
    return scenarios;
  };
  const std::vector<Scenario> first = scenarios_of(group);
  while (group.size() + sharers <= most && has_case()) {
    const CaseResult& next = waiting_.front();
    if (next.sums.done != group[0].sums.done || next.outputs.bins != group[0].outputs.bins) break;
    std::vector<CaseResult> walk = take_walk();
    if (!walks_share_launches(first, scenarios_of(walk))) {
      put_back(std::move(walk));
      break;
    }
    std::ranges::move(walk, std::back_inserter(group));
  }
  return group;
}

void CaseQueue::put_back(std::vector<CaseResult> cases) {
  std::ranges::stable_sort(cases, {}, [](const CaseResult& one) {
    return one.scenario.walk ? one.scenario.walk->number : 0;
  });
  waiting_.insert(waiting_.begin(), std::move_iterator(cases.begin()),
                  std::move_iterator(cases.end()));
}

std::vector<CaseResult> CaseQueue::take_open() {
  std::vector<CaseResult> open(std::move_iterator(waiting_.begin()),
                               std::move_iterator(waiting_.end()));
  waiting_.clear();
  std::ranges::sort(open, {}, &CaseResult::number);
  return open;
}

}  // namespace mcsim
