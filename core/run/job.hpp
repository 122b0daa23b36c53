// The cases that are being run, and how their histories are shared among executors.
#pragma once

#include <cstdint>
#include <deque>
#include <memory>
#include <optional>
#include <vector>

#include "core/backend/worker.hpp"
#include "core/results/case_store.hpp"
#include "core/results/sums.hpp"
#include "core/run/executor.hpp"

namespace mcsim {

/// One workload while it runs, with the histories that it still needs.
///
/// A job runs in stages, and all executors must flush their scores before the next stage starts. A
/// plain run has one stage. With `until` a stage lasts to the next check of the errors, and in a
/// criticality run it is one generation.
class Job {
 public:
  Job(std::vector<CaseResult> open_cases, Shard shard);

  [[nodiscard]] const Scenario& scenario() const { return workload->scenarios.front(); }

  /// Whether a generation has begun and not ended. If it is cut short, it has to be run again.
  [[nodiscard]] bool is_amid_generation() const {
    return scenario().eigenvalue && left < stage_.size();
  }

  /// Returns the most histories that each of its cases may still need.
  [[nodiscard]] std::uint64_t histories_to_come() const { return left + later_; }

  /// Returns the fission sites at which these histories start. There are none in a first
  /// generation, with a fixed source, or once a ResidentBank has them.
  [[nodiscard]] std::vector<FissionSite<float>> parents_of(HistoryRange range) const;
  [[nodiscard]] float last_k() const;  ///< See Bank.
  /// Notes that a launch has run, and keeps its fission sites.
  void note_launch(const LaunchResult& launched);

  /// Ends a stage that has been run and flushed, and starts the next. Returns false instead if any
  /// of the cases has ended.
  bool advance();

  /// Moves the cases out. Every executor must have flushed its scores.
  std::vector<CaseResult> close();

  /// Says whether a case that `close` has returned needs no more histories.
  [[nodiscard]] bool has_ended(const CaseResult& result) const {
    return result.converged || histories_to_come() == 0;
  }

  std::vector<std::uint64_t> cases;  ///< These are their numbers in the study.
  std::shared_ptr<Workload> workload;
  std::uint64_t moments = 0;           ///< The size of the workload's sums.
  std::deque<HistoryRange> unclaimed;  ///< The stage's histories that are in no lease.
  std::uint64_t left = 0;  ///< The stage's histories that have not been run, leased or not.

 private:
  /// With `until`, the stage ends at the first check of the errors from `least` histories on.
  void start_stage(std::uint64_t least);
  /// Notes whether the case at this place has met `until`, and plans the next check.
  void check_errors(std::size_t place);

  Shard shard_;
  HistoryRange stage_;
  std::uint64_t later_ = 0;  ///< The most histories that later stages may need.
  std::vector<bool> converged_;
  std::uint64_t next_check_;  ///< As in CaseResult.
  FissionChain chain_;
  std::vector<FissionSite<float>> children_;
  Int128 k_sum_before_ = 0;
};

/// What the scheduler knows of one executor.
///
/// An executor works through a lease of consecutive histories, so it mostly has whole batches to
/// itself. One that runs out takes half of the longest lease, which balances unequal devices.
struct ExecutorState {
  std::shared_ptr<Job> job;
  HistoryRange lease;
  std::optional<WorkRequest::Kind> doing;  ///< This is empty while it waits for a request.
  std::uint64_t requested_end = 0;         ///< While it runs, the lease is being run up to here.
  bool holds_scores = false;               ///< It has scores that it has not flushed.
  std::uint64_t least_launch_size = 0;
  double rate = 0;  ///< Histories a second in its last launch, of all cases together.
  std::uint64_t last_launch_size = 0;

  /// Returns how many histories of each case another executor could take over.
  [[nodiscard]] std::uint64_t spare() const;

  /// Gives up the second half of its spare histories.
  HistoryRange split_lease();

  /// Returns the start of its lease, cut to a size that suits its rate. `has_others` says that
  /// there are other executors, and `fixed_size` is RunOptions::launch_size.
  [[nodiscard]] HistoryRange next_launch(bool has_others, std::uint64_t fixed_size) const;
};

}  // namespace mcsim
