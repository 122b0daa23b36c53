// Executors on other MPI ranks. Rank 0 schedules and writes, and the others serve its requests.
#pragma once

#include <functional>
#include <optional>
#include <string>
#include <vector>

#include "core/run/cluster.hpp"
#include "core/run/executor.hpp"

namespace mcsim {

/// Stands for the other ranks on rank 0. It turns requests into messages, and messages into
/// replies. Its executors are numbered from 0, which is rank 1. A failure on another rank is thrown
/// here, as an InputError if it was one.
class OtherRanks {
 public:
  explicit OtherRanks(const Cluster& cluster) : workloads_(cluster.info().ranks - 1) {}

  [[nodiscard]] std::size_t count() const { return workloads_.size(); }

  /// Has each rank read a study for itself, and returns their hardware. `run_description` goes to
  /// the function that each rank gave to `serve_first_rank`.
  std::vector<Hardware> start_study(const std::vector<std::string>& run_description);

  void submit(std::size_t executor, WorkRequest request);
  /// Returns a reply if one has arrived. Flushed sums are added to that executor's open workload.
  std::optional<WorkReply> poll();

  /// Lets the ranks end.
  void shut_down() const;

  // These are the released names of three of the above.
  std::vector<Hardware> brief(const std::vector<std::string>& run) { return start_study(run); }
  void give(std::size_t executor, WorkRequest request) { submit(executor, std::move(request)); }
  void dismiss() const { shut_down(); }

 private:
  std::vector<std::shared_ptr<Workload>> workloads_;
};

/// The study that a rank other than 0 is to run, and the device that it runs it on.
struct RankSetup {
  Scenario study;
  Device device;
};

/// This is the main loop of a rank other than 0. It serves requests until it is shut down, and
/// sends any failure to rank 0.
void serve_first_rank(const std::function<RankSetup(const std::vector<std::string>&)>& read_study,
                      const std::function<bool()>& was_signalled);

/// Chooses the one device of a rank: the GPU of its local number, or its share of the cores.
Device device_of_rank(RunOptions options, const Cluster::RankInfo& info);

}  // namespace mcsim
