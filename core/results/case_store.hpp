// Where a study's work is kept while it is not being run.
#pragma once

#include <cstdint>
#include <vector>

#include "core/results/result.hpp"

namespace mcsim {

/// One case, as far as it has been run.
struct CaseResult {
  std::uint64_t number = 0;
  Scenario scenario;
  Outputs outputs;
  Sums sums;
  bool converged = false;  ///< It has met `until`, and needs no more histories.
  FissionChain chain{};    ///< It is saved and loaded with the sums.
  /// In a steered run, the histories at which `until` next looks; 0 before its first look.
  std::uint64_t next_check = 0;
};

/// Which histories of a case have been run. This is known without reading its sums.
struct CaseProgress {
  std::vector<HistoryRange> done;
  bool converged = false;
  std::uint64_t next_check = 0;  ///< As in CaseResult.
};

/// The place where a study's finished work is kept, in memory or on disk.
///
/// The scheduler asks what an earlier run left of each case, loads those that need more histories,
/// and gives each back when it is done. Now and then it passes the cases that are still open for a
/// checkpoint. All calls come from one thread.
class CaseStore {
 public:
  virtual ~CaseStore() = default;

  /// Returns what an earlier run left of a case. It is asked before the case is loaded.
  [[nodiscard]] virtual CaseProgress progress(std::uint64_t number) const = 0;

  /// Adds to the empty sums of `result` those that an earlier run left. From then on the case is
  /// open: it is among those of every checkpoint, until it is kept.
  virtual void load(CaseResult& result) = 0;

  /// Takes a case on which this run has no more to do.
  virtual void keep(CaseResult result) = 0;

  /// Blocks come in any order, and also for ranges in which nothing was detected. At a checkpoint
  /// and at the end, they cover exactly the histories that this run has added to the sums.
  virtual void keep(RecordBlock block) = 0;

  /// Saves all that has been kept, with the `open` cases. `effort` is that of this run so far.
  virtual void checkpoint(const std::vector<CaseResult>& open, const Effort& effort) = 0;
};

}  // namespace mcsim
