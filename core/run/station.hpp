// One device at work, and what passes between it and the scheduler.
#pragma once

#include <memory>
#include <vector>

#include "core/backend/worker.hpp"

namespace mcsim {

struct Order {
  enum class Kind { open, run, hand_in };

  Kind kind = Kind::run;
  HistoryRange range{};                  ///< To run, or as much of its start as suits the device.
  std::vector<std::uint64_t> cases{};    ///< To open, in place of any opened before.
  std::shared_ptr<Workload> workload{};  ///< Of those cases; it does not travel to other ranks.
  std::vector<FissionSite<float>> parents{};  ///< For each history of the range, or none.
};

struct Report {
  std::size_t station = 0;
  Yield yield{};
  double seconds = 0;
  std::uint64_t least_launch_size = 0;
  bool ran_away = false;  ///< A fission chain did not end. Only the scheduler can name its case.
  bool was_signalled = false;  ///< Another rank has been told to stop.
};

class Station {
 public:
  explicit Station(Device device) : device_(std::move(device)) {}

  /// After `hand_in`, the workload's sums hold all that it has run.
  Report obey(Order order);

 private:
  Device device_;
  std::shared_ptr<Workload> workload_;
  std::unique_ptr<Worker> worker_;
};

}  // namespace mcsim
