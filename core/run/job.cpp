#include "core/run/job.hpp"

#include <algorithm>
#include <utility>

#include "core/run/convergence.hpp"
#include "core/run/criticality.hpp"
#include "core/run/grouping.hpp"

namespace mcsim {

Job::Job(std::vector<CaseResult> open_cases, Shard shard)
    : shard_(shard), converged_(open_cases.size()), chain_(std::move(open_cases.front().chain)) {
  for (const CaseResult& one : open_cases) cases.push_back(one.number);
  workload = join_cases(std::move(open_cases));
  moments = workload->sums.moments.size();
  // A look that fell due before a checkpoint has been taken.
  const std::vector<HistoryRange>& done = workload->sums.done;
  const bool has_gap = done.size() > 1 || (!done.empty() && done.front().first > 0);
  start_stage(done.empty() ? 0 : done.back().end + (has_gap ? 0 : 1));
}

void Job::start_stage(std::uint64_t least) {
  if (const std::optional<Eigenvalue>& eigenvalue = scenario().eigenvalue) {
    stage_ = generation_range(scenario(), chain_.k.size());
    later_ = (eigenvalue->generations - chain_.k.size() - 1) * stage_.size();
    children_.resize(stage_.size());
    k_sum_before_ = k_sum(workload->sums);
  } else if (scenario().until) {
    stage_ = {0, next_look(scenario(), least)};
    later_ = scenario().histories - stage_.end;
  } else {
    stage_ = shard_.of(scenario().histories);
  }
  const std::vector<HistoryRange> missing = missing_from(workload->sums.done, stage_);
  unclaimed.assign(missing.begin(), missing.end());
  left = histories_in(missing);
}

std::vector<FissionSite<float>> Job::parents_of(HistoryRange range) const {
  if (chain_.sites.empty()) return {};
  const FissionSite<float>* const first = &chain_.sites[range.first - stage_.first];
  return {first, first + range.size()};
}

void Job::take(const Yield& yield) {
  left -= yield.range.size();
  if (!yield.children.empty())
    std::ranges::copy(yield.children, &children_[yield.range.first - stage_.first]);
}

bool Job::advance() {
  if (scenario().eigenvalue)
    end_generation(scenario(), children_, k_sum_before_, chain_, workload->sums);
  for (std::size_t place = 0; scenario().until && place < cases.size(); ++place) {
    const Until& until = workload->scenarios[place].until.value();
    const Sums share = cases.size() > 1 ? sums_of_case(*workload, place) : Sums();
    converged_[place] =
        watched_error(until, workload->outputs[place], cases.size() > 1 ? share : workload->sums) <=
        until.relative_error;
  }
  if (later_ == 0 || std::ranges::count(converged_, true) > 0) return false;
  start_stage(stage_.end + 1);
  return true;
}

std::vector<CaseResult> Job::close() {
  if (left > 0 && is_amid_generation()) drop_generation(scenario(), chain_, workload->sums);
  std::vector<CaseResult> results = split_cases(*workload, cases);
  for (std::size_t place = 0; place < results.size(); ++place)
    results[place].converged = converged_[place];
  results.front().chain = std::move(chain_);
  return results;
}

}  // namespace mcsim
