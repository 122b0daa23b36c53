// One device at work, and the messages that pass between it and the scheduler.
#pragma once

#include <chrono>
#include <memory>
#include <vector>

#include "core/backend/worker.hpp"

namespace mcsim {

/// Measures the time since it was made.
class Stopwatch {
 public:
  [[nodiscard]] double seconds() const {
    return std::chrono::duration<double>(std::chrono::steady_clock::now() - start_).count();
  }

 private:
  std::chrono::steady_clock::time_point start_ = std::chrono::steady_clock::now();
};

/// What the scheduler asks an executor to do next: open a workload in place of its last one, run a
/// launch in it, or flush its scores into the workload's sums.
struct WorkRequest {
  /// `hand_in` is the released name of `flush`.
  enum class Kind { open, run, flush, hand_in = flush };

  Kind kind = Kind::run;
  HistoryRange range{};  ///< `run` takes as much of the start of this range as suits the device.
  std::vector<std::uint64_t> cases{};  ///< `open` takes the numbers of the cases in the study.
  /// `open` takes their workload too, but another rank makes its own.
  std::shared_ptr<Workload> workload{};
  /// In a criticality run, `run` takes a site for each history.
  std::vector<FissionSite<float>> parents{};
  float last_k = 1;  ///< See Bank.
};

/// An executor's answer to one request. Its first two members keep their released names.
struct WorkReply {
  std::size_t station = 0;  ///< This is the executor's number in the pool.
  LaunchResult yield{};     ///< This is empty unless the request was to run.
  double seconds = 0;
  std::uint64_t least_launch_size = 0;
  bool ran_away = false;  ///< A fission chain did not end. Only the scheduler can name its case.
  bool was_signalled = false;  ///< Another rank has been told to stop.
};

/// Carries out the scheduler's requests on one device: a GPU, a CPU thread, or a group of CPU
/// threads. It lasts for the whole run, and makes a new Worker for each workload that it opens.
class Executor {
 public:
  explicit Executor(Device device, std::uint64_t free_pages = usual_free_pages)
      : device_(std::move(device)), free_pages_(free_pages) {}

  /// Returns when the request is done. After a flush, the workload's sums hold all that it has run.
  WorkReply execute(WorkRequest request);

  /// This is the released name of `execute`.
  WorkReply obey(WorkRequest request) { return execute(std::move(request)); }

 private:
  void start_worker();
  LaunchResult run(const WorkRequest& request);

  Device device_;
  std::uint64_t free_pages_;    ///< It grows until it serves every case.
  std::shared_ptr<void> kept_;  ///< The tables that one worker leaves for the next.
  std::shared_ptr<Workload> workload_;
  std::unique_ptr<Worker> worker_;
};

}  // namespace mcsim
