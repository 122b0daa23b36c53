#pragma once

#include <deque>
#include <vector>

#include "core/results/ledger.hpp"
#include "core/run/shard.hpp"
#include "core/setup/masses.hpp"

namespace mcsim {

/// The cases that have histories left to run and are in no job, made only as they are needed.
class Backlog {
 public:
  Backlog(const Scenario& study, Shard shard, Ledger& ledger);

  /// Makes the next case if none waits. Throws InputError if that has run unwanted histories.
  [[nodiscard]] bool has_case();

  /// The next case and, while they are small, up to `most` - 1 more that can share its launches.
  std::vector<CaseResult> take(std::uint64_t most);
  void put_back(std::vector<CaseResult> cases);

  /// At most; finished cases among them are not yet known.
  [[nodiscard]] std::uint64_t size() const { return waiting_.size() + count_ - next_; }

  /// The cases that the ledger counts as open. Whoever takes them must put them back.
  std::vector<CaseResult> take_open();

 private:
  Cases cases_;
  Shard shard_;
  Ledger& ledger_;
  std::uint64_t next_ = 0, count_;
  std::deque<CaseResult> waiting_;
  BinWeigher weigher_;
};

}  // namespace mcsim
