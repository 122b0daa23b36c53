// Open cases, and the sharing out of their histories.
#pragma once

#include <deque>
#include <memory>
#include <vector>

#include "core/backend/workload.hpp"

namespace mcsim {

struct Job {
  std::vector<std::uint64_t> cases;
  std::shared_ptr<Workload> workload;
  std::uint64_t moments = 0;
  std::uint64_t end = 0;  ///< Of the histories to run now: with `until`, up to the next look.
  std::uint64_t cap = 0;  ///< Of all its histories.
  std::deque<HistoryRange> unclaimed;  ///< Those to run now that are in no lease.
  std::uint64_t left = 0;              ///< Those to run now that have not been, leased or not.
};

/// What the scheduler knows of a station.
///
/// A station works through a lease of consecutive histories, so it mostly has whole batches to
/// itself. One that runs out takes half of the longest lease, which balances unequal devices.
struct Hand {
  std::shared_ptr<Job> job;
  HistoryRange lease;
  std::uint64_t ordered_end = 0;  ///< The lease is being run up to here, if `running`.
  bool busy = false, running = false, opening = false;
  bool holds_scores = false;  ///< That it has not handed in.
  std::uint64_t least_launch_size = 0;
  double rate = 0;  ///< Histories a second in its last launch, of all cases together.
  std::uint64_t last_launch_size = 0;

  /// The histories of each case that another station could take over.
  [[nodiscard]] std::uint64_t spare() const;

  /// Gives up the second half of its spare histories.
  HistoryRange split_lease();

  /// The start of its lease. `fixed_size` is RunOptions::launch_size.
  [[nodiscard]] HistoryRange next_launch(bool has_company, std::uint64_t fixed_size) const;
};

}  // namespace mcsim
