// Open cases, and the sharing out of their histories.
#pragma once

#include <deque>
#include <memory>
#include <vector>

#include "core/backend/worker.hpp"
#include "core/results/ledger.hpp"
#include "core/run/shard.hpp"

namespace mcsim {

/// A job runs in stages: one for all its histories, or one for each look of `until`, or one for
/// each generation.
class Job {
 public:
  Job(std::vector<CaseResult> open_cases, Shard shard);

  [[nodiscard]] const Scenario& scenario() const { return workload->scenarios.front(); }

  /// A generation that is cut short has to be run again.
  [[nodiscard]] bool is_amid_generation() const {
    return scenario().eigenvalue && left < stage_.size();
  }

  /// Of each case, at most.
  [[nodiscard]] std::uint64_t histories_to_come() const { return left + later_; }

  [[nodiscard]] std::vector<FissionSite<float>> parents_of(HistoryRange range) const;
  void take(const Yield& yield);

  /// Once the stage has run and been handed in: starts the next, unless some case has ended.
  bool advance();

  /// Moves the cases out. No station may hold scores.
  std::vector<CaseResult> close();

  /// Of a case that `close` has given.
  [[nodiscard]] bool has_ended(const CaseResult& result) const {
    return result.converged || histories_to_come() == 0;
  }

  std::vector<std::uint64_t> cases;
  std::shared_ptr<Workload> workload;
  std::uint64_t moments = 0;
  std::deque<HistoryRange> unclaimed;  ///< The stage's histories that are in no lease.
  std::uint64_t left = 0;              ///< Those that have not been run, leased or not.

 private:
  /// With `until`, the stage ends at the first look from `least` histories on.
  void start_stage(std::uint64_t least);

  Shard shard_;
  HistoryRange stage_;
  std::uint64_t later_ = 0;
  std::vector<bool> converged_;
  FissionChain chain_;
  std::vector<FissionSite<float>> children_;
  Int128 k_sum_before_ = 0;
};

}  // namespace mcsim
