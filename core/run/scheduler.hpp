// Runs a study on any number of devices and ranks.
#pragma once

#include <cstdint>
#include <functional>

#include "core/results/ledger.hpp"
#include "core/run/ranks.hpp"
#include "core/run/shard.hpp"

namespace mcsim {

/// Of this run, in histories of all cases together.
struct Progress {
  std::uint64_t done = 0, total = 0;
  double seconds = 0;  ///< Since the first device was ready.
};

/// Any may be empty. All are called on the caller's thread.
struct RunObserver {
  std::function<void(const Hardware&)> on_start;
  std::function<void(const Progress&)> on_progress;  ///< A few times a second, and at the end.
  std::function<void(const CaseResult&)> on_case;    ///< Before the ledger keeps it.
  std::function<bool(const Progress&)> wants_stop;   ///< Asked after every launch.
};

struct Plan {
  std::vector<Device> devices;  ///< Of this process.
  OtherRanks* ranks = nullptr;
  Hardware hardware;  ///< Of all of them.
  bool all_gpus = false;
  Shard shard{};
  std::uint64_t launch_size = 0;  ///< See RunOptions.
  double checkpoint_seconds = infinity;
};

Plan plan_for(std::vector<Device> devices, const std::vector<Hardware>& other_ranks = {});

struct Outcome {
  Effort effort;
  std::uint64_t histories = 0;    ///< That this run has added.
  bool stopped = false;           ///< With work left, and a checkpoint written.
  std::vector<LostHistory> lost;  ///< The first few.
};

/// Runs all that the ledger lacks of the shard. Throws InputError, before any work, if a device
/// lacks the memory; std::runtime_error if a balance fails. The ledger's last checkpoint stays.
Outcome run_study(const Scenario& study, const Plan& plan, Ledger& ledger,
                  const RunObserver& observer = {});

}  // namespace mcsim
