// Runs scenarios in memory. This header is part of the library's interface.
#pragma once

#include <map>
#include <stdexcept>
#include <utility>

#include "core/run/scheduler.hpp"

namespace mcsim {

/// `simulate` throws this when its observer stops it, since it has no checkpoint to leave.
class RunStopped : public std::runtime_error {
 public:
  RunStopped() : std::runtime_error("the run was stopped") {}
};

/// Runs a plain scenario in memory. Throws as `run_study` does, InputError if the options ask for
/// hardware that is absent, and RunStopped if the observer stops it.
Result simulate(const Scenario& scenario, const RunOptions& options = {},
                const RunObserver& observer = {});

/// A store that holds a whole study in memory, and writes no checkpoints. After `run_study`,
/// `cases` has the result of each case by its number.
class MemoryStore final : public CaseStore {
 public:
  [[nodiscard]] CaseProgress progress(std::uint64_t number) const override;
  void load(CaseResult& result) override;
  void keep(CaseResult result) override;
  void keep(RecordBlock block) override;
  void checkpoint(const std::vector<CaseResult>& /*open*/, const Effort& /*effort*/) override {}

  /// Returns all the records of one case, in the order of their histories.
  [[nodiscard]] RecordBlock records(std::uint64_t number) const;

  std::map<std::uint64_t, CaseResult> cases;

 private:
  std::map<std::pair<std::uint64_t, std::uint64_t>, RecordBlock> blocks_;  ///< By case and history.
};

// Programs that were written for earlier releases know these types by other names.
using Ledger = CaseStore;
using MemoryLedger = MemoryStore;
using Station = Executor;
using Order = WorkRequest;
using Report = WorkReply;
using Yield = LaunchResult;
using Posting = RankSetup;

}  // namespace mcsim
