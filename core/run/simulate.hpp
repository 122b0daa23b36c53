#pragma once

#include <map>
#include <stdexcept>
#include <utility>

#include "core/run/scheduler.hpp"

namespace mcsim {

class RunStopped : public std::runtime_error {
 public:
  RunStopped() : std::runtime_error("the run was stopped") {}
};

/// Runs a plain scenario in memory. Throws as `run_study` does, InputError if the options ask for
/// hardware that is absent, and RunStopped if the observer stops it.
Result simulate(const Scenario& scenario, const RunOptions& options = {},
                const RunObserver& observer = {});

/// Holds a whole study in memory, and writes no checkpoints.
class MemoryLedger final : public Ledger {
 public:
  [[nodiscard]] CaseProgress progress(std::uint64_t number) const override;
  void load(CaseResult& result) override;
  void keep(CaseResult result) override;
  void keep(RecordBlock block) override;
  void checkpoint(const std::vector<CaseResult>& /*open*/, const Effort& /*effort*/) override {}

  /// Those of one case, in order.
  [[nodiscard]] RecordBlock records(std::uint64_t number) const;

  std::map<std::uint64_t, CaseResult> cases;

 private:
  std::map<std::pair<std::uint64_t, std::uint64_t>, RecordBlock> blocks_;  ///< By case and history.
};

}  // namespace mcsim
