// The way of a case through a run: from the queue into a workload, alone or with others, and back
// to a result of its own.
#pragma once

#include <deque>
#include <memory>
#include <vector>

#include "core/backend/workload.hpp"
#include "core/results/case_store.hpp"
#include "core/results/sums.hpp"

namespace mcsim {

/// Returns a case with its outputs described and its sums empty.
CaseResult start_case(std::uint64_t number, Scenario scenario);

/// Makes one workload of cases that share their launches and have run the same histories. It also
/// makes any pilot runs that are still due, as they are on every rank but the first.
std::shared_ptr<Workload> join_cases(std::vector<CaseResult> cases);

/// Returns empty sums for a workload of these cases.
Sums empty_sums(const std::vector<Outputs>& outputs, std::uint64_t batch_size);

/// Moves the sums out of a workload that no worker is using.
std::vector<CaseResult> split_cases(Workload& workload, const std::vector<std::uint64_t>& numbers);

/// Copies one case's share of the sums. `place` is its position in the workload.
Sums sums_of_case(const Workload& workload, std::size_t place);

/// The cases of a study that have histories left to run, and that no job has taken.
///
/// A study can have a million cases, so each is made only when the scheduler asks for more work.
/// Cases that the store already has in full are skipped, and those that it has in part are loaded.
/// A case that a checkpoint interrupts is put back at the front.
class CaseQueue {
 public:
  /// `threads` work out each case's primary images.
  CaseQueue(const Scenario& study, Shard shard, CaseStore& store, int threads = 1);

  /// Says whether work is left, and makes the next case if none is waiting. Throws InputError if an
  /// earlier run of that case holds histories outside this run's range.
  [[nodiscard]] bool has_case();

  /// Removes the next case, with those that share its walk. If they are small, others that can
  /// share their launches follow, up to `most` in all. There must be a next case.
  std::vector<CaseResult> take(std::uint64_t most);
  void put_back(std::vector<CaseResult> cases);

  /// This is an upper bound, since cases that have not been looked at may turn out to be finished.
  [[nodiscard]] std::uint64_t size() const { return waiting_.size() + count_ - next_; }

  /// Removes the cases that have been loaded, for a checkpoint. The caller must put them back.
  std::vector<CaseResult> take_open();

 private:
  /// Removes the next case, with those that share its paths.
  std::vector<CaseResult> take_walk();

  const Scenario& study_;
  Cases cases_;
  Shard shard_;
  CaseStore& store_;
  int threads_;
  std::uint64_t next_ = 0, count_;  ///< These count turns, as `case_in_turn` takes them.
  std::deque<CaseResult> waiting_;
};

}  // namespace mcsim
