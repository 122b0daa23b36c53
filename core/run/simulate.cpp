#include "core/run/simulate.hpp"

#include <stdexcept>
#include <utility>

namespace mcsim {

Result simulate(const Scenario& scenario, const RunOptions& options, const RunObserver& observer) {
  if (case_count(scenario) > 1)
    throw std::invalid_argument("a study has many results; see run_study");
  Plan plan = plan_for(choose_devices(options));
  plan.launch_size = options.launch_size;

  MemoryStore store;
  const Outcome outcome = run_study(scenario, plan, store, observer);
  if (outcome.stopped) throw RunStopped();

  CaseResult& only = store.cases.begin()->second;
  Result result{std::move(only.scenario),
                std::move(only.outputs),
                std::move(only.sums),
                outcome.effort.hardware,
                outcome.effort.transport_seconds,
                {},
                store.records(only.number),
                only.converged,
                std::move(only.chain)};
  for (const LostHistory& lost : outcome.lost) result.lost_histories.push_back(lost.history);
  return result;
}

CaseProgress MemoryStore::progress(std::uint64_t number) const {
  const auto found = cases.find(number);
  if (found == cases.end()) return {};
  return {found->second.sums.done, found->second.converged, found->second.next_check};
}

void MemoryStore::load(CaseResult& result) {
  if (auto earlier = cases.extract(result.number)) {
    result.sums = std::move(earlier.mapped().sums);
    result.chain = std::move(earlier.mapped().chain);
    result.next_check = earlier.mapped().next_check;
  }
}

void MemoryStore::keep(CaseResult result) { cases[result.number] = std::move(result); }

void MemoryStore::keep(RecordBlock block) {
  const std::pair key{block.case_number, block.range.first};
  blocks_[key] = std::move(block);
}

RecordBlock MemoryStore::records(std::uint64_t number) const {
  RecordBlock all{number, {}, {}, {}};
  for (auto entry = blocks_.lower_bound({number, 0});
       entry != blocks_.end() && entry->first.first == number; ++entry) {
    const RecordBlock& block = entry->second;
    all.range.end = block.range.end;
    all.records.insert(all.records.end(), block.records.begin(), block.records.end());
    all.paths.insert(all.paths.end(), block.paths.begin(), block.paths.end());
    all.scatterings.insert(all.scatterings.end(), block.scatterings.begin(),
                           block.scatterings.end());
  }
  return all;
}

}  // namespace mcsim
