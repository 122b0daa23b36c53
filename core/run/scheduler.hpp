// Runs a study on any number of devices and ranks.
#pragma once

#include <cstdint>
#include <functional>

#include "core/results/case_store.hpp"
#include "core/results/sums.hpp"
#include "core/run/ranks.hpp"

namespace mcsim {

/// How far this run has come, in histories of all cases together.
struct Progress {
  std::uint64_t done = 0, total = 0;
  double seconds = 0;  ///< The clock starts when the first device is ready.
};

/// Callbacks by which a caller follows a run, or stops it. Any may be empty. All are called on the
/// caller's thread.
struct RunObserver {
  std::function<void(const Hardware&)> on_start;
  /// Called a few times a second, and at the end.
  std::function<void(const Progress&)> on_progress;
  /// Called with each finished case, before the store keeps it.
  std::function<void(const CaseResult&)> on_case;
  std::function<bool(const Progress&)> wants_stop;  ///< Asked after every launch.
};

/// Where and how a study is to run. `plan_for` fills in the hardware, and the caller may then
/// choose a shard and how often to write a checkpoint.
struct Plan {
  std::vector<Device> devices;  ///< These are the devices of this process.
  OtherRanks* ranks = nullptr;  ///< This is null without MPI.
  Hardware hardware;            ///< It describes the devices of all ranks together.
  bool all_gpus = false;        ///< Only then may small cases share launches.
  Shard shard{};
  std::uint64_t launch_size = 0;  ///< See RunOptions.
  double checkpoint_seconds = infinity;
};

Plan plan_for(std::vector<Device> devices, const std::vector<Hardware>& other_ranks = {});

/// What one call of `run_study` did. The sums themselves are in the store.
struct Outcome {
  Effort effort;
  std::uint64_t histories = 0;    ///< Those of earlier runs are not counted.
  bool stopped = false;           ///< It was stopped with work left, and wrote a checkpoint.
  std::vector<LostHistory> lost;  ///< Only the first few are listed.
};

/// Runs all the histories of the plan's shard that the store lacks. Throws InputError, before any
/// work, if a device lacks the memory, and std::runtime_error if a case's weights do not balance.
/// The store's last checkpoint then stays.
Outcome run_study(const Scenario& study, const Plan& plan, CaseStore& store,
                  const RunObserver& observer = {});

}  // namespace mcsim
