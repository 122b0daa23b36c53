#pragma once

#include <cstdint>
#include <memory>
#include <optional>

#include "core/run/job.hpp"
#include "core/run/station.hpp"

namespace mcsim {

/// What the scheduler knows of a station.
///
/// A station works through a lease of consecutive histories, so it mostly has whole batches to
/// itself. One that runs out takes half of the longest lease, which balances unequal devices.
struct StationState {
  std::shared_ptr<Job> job;
  HistoryRange lease;
  std::optional<Order::Kind> doing;  ///< Empty while it waits for an order.
  std::uint64_t ordered_end = 0;     ///< While it runs, the lease is being run up to here.
  bool holds_scores = false;         ///< That it has not handed in.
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
