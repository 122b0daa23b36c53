#include "core/run/job.hpp"

#include <algorithm>
#include <utility>

#include "core/run/case_queue.hpp"
#include "core/run/convergence.hpp"
#include "core/run/criticality.hpp"
#include "core/scenario/steering.hpp"

namespace mcsim {

Job::Job(std::vector<CaseResult> open_cases, Shard shard)
    : shard_(shard),
      converged_(open_cases.size()),
      next_check_(open_cases.front().next_check),
      chain_(std::move(open_cases.front().chain)) {
  for (const CaseResult& one : open_cases) cases.push_back(one.number);
  workload = join_cases(std::move(open_cases));
  moments = workload->sums.moments.size();
  // A check that fell due at the last history so far has been made, unless histories are missing.
  const std::vector<HistoryRange>& done = workload->sums.done;
  const bool has_gap = done.size() > 1 || (!done.empty() && done.front().first > 0);
  start_stage(done.empty() ? 0 : done.back().end + (has_gap ? 0 : 1));
}

void Job::start_stage(std::uint64_t least) {
  if (const std::optional<Eigenvalue>& eigenvalue = scenario().eigenvalue) {
    stage_ = generation_range(scenario(), chain_.k.size());
    later_ = (eigenvalue->generations - chain_.k.size() - 1) * stage_.size();
    k_sum_before_ = k_sum(workload->sums);
  } else if (scenario().until) {
    const bool is_planned = is_steered(scenario()) && next_check_ >= least && next_check_ > 0;
    stage_ = {0, is_planned ? std::min(next_check_, scenario().histories)
                            : next_check(scenario(), least)};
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

float Job::last_k() const {
  // Generations of a few neutrons could otherwise feed their own noise.
  return chain_.k.empty() ? 1 : static_cast<float>(std::clamp(chain_.k.back(), 0.0, 2.0));
}

void Job::note_launch(const LaunchResult& launched) {
  left -= launched.range.size();
  if (launched.children.empty()) return;
  children_.resize(stage_.size());
  std::ranges::copy(launched.children, &children_[launched.range.first - stage_.first]);
}

void Job::check_errors(std::size_t place) {
  const Scenario& own = workload->scenarios[place];
  const Sums share = cases.size() > 1 ? sums_of_case(*workload, place) : Sums();
  const double error =
      watched_error(own, workload->outputs[place], cases.size() > 1 ? share : workload->sums);
  const double wanted = own.until.value().relative_error;
  converged_[place] = error <= wanted;
  // A check that only the cap on histories has caused changes no plan. So a run that is extended
  // from there ends where one without that cap would.
  if (is_steered(scenario()) && stage_.end >= std::max(next_check_, first_check(scenario())))
    next_check_ = planned_check(scenario(), stage_.end, error / wanted);
}

bool Job::advance() {
  if (workload->bank) {
    end_generation(scenario(), *workload->bank, k_sum_before_, chain_, workload->sums);
  } else if (scenario().eigenvalue) {
    end_generation(scenario(), children_, k_sum_before_, chain_, workload->sums);
  }
  for (std::size_t place = 0; scenario().until && place < cases.size(); ++place)
    check_errors(place);
  if (later_ == 0 || std::ranges::count(converged_, true) > 0) return false;
  start_stage(stage_.end + 1);
  return true;
}

std::vector<CaseResult> Job::close() {
  if (left > 0 && is_amid_generation()) drop_generation(scenario(), chain_, workload->sums);
  if (workload->bank && chain_.sites.empty() && !chain_.k.empty())
    chain_.sites = workload->bank->source();
  workload->bank.reset();
  std::vector<CaseResult> results = split_cases(*workload, cases);
  for (std::size_t place = 0; place < results.size(); ++place)
    results[place].converged = converged_[place];
  results.front().chain = std::move(chain_);
  results.front().next_check = next_check_;
  return results;
}

std::uint64_t ExecutorState::spare() const {
  return lease.end - (doing == WorkRequest::Kind::run ? requested_end : lease.first);
}

HistoryRange ExecutorState::split_lease() {
  const std::uint64_t batch_size = job->scenario().batch_size;
  std::uint64_t middle = lease.end - spare() / 2;
  if (spare() >= 4 * batch_size) middle -= middle % batch_size;
  return {middle, std::exchange(lease.end, middle)};
}

HistoryRange ExecutorState::next_launch(bool has_others, std::uint64_t fixed_size) const {
  // Long enough that the wait for a launch's last history is a small part of it, and short enough
  // to show progress and heed a signal.
  const double wanted_seconds = is_steered(job->scenario()) ? 0.9 : 0.35;
  constexpr double shortest_seconds = 0.01;
  constexpr std::uint64_t most_growth = 100;
  const std::uint64_t cases = job->cases.size();
  const auto lasting = [&](double seconds) {
    return std::max(static_cast<std::uint64_t>(rate * seconds), least_launch_size);
  };
  std::uint64_t size = std::max(std::min(lasting(wanted_seconds), most_growth * last_launch_size),
                                (last_launch_size == 0 ? 16 : 1) * least_launch_size);
  // Launches shrink toward the end, so that all executors finish together.
  if (has_others)
    size = std::min(size, std::max(lease.size() / 2 * cases, lasting(shortest_seconds)));
  const std::uint64_t end = lease.first + (fixed_size > 0 ? fixed_size : size / cases + 1);
  return end < lease.end ? cut_at_batch_end({lease.first, end}, job->scenario().batch_size) : lease;
}

}  // namespace mcsim
