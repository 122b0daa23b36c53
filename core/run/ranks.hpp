// Stations on other ranks. Rank 0 schedules and writes; each other rank obeys its orders.
#pragma once

#include <functional>
#include <optional>
#include <string>
#include <vector>

#include "core/run/cluster.hpp"
#include "core/run/station.hpp"

namespace mcsim {

/// Rank 0's side. Stations are numbered from 0, for rank 1. A failure on another rank is thrown
/// here, as an InputError if it was one.
class OtherRanks {
 public:
  explicit OtherRanks(const Cluster& cluster) : workloads_(cluster.seat().ranks - 1) {}

  [[nodiscard]] std::size_t count() const { return workloads_.size(); }

  /// Has each rank take up a study, which `briefing` tells it how to find. Returns their hardware.
  std::vector<Hardware> brief(const std::vector<std::string>& briefing);

  void give(std::size_t station, Order order);
  /// Sums that are handed in go to the workload that the station has open.
  std::optional<Report> poll();

  /// Lets the ranks end.
  void dismiss() const;

 private:
  std::vector<std::shared_ptr<Workload>> workloads_;
};

struct Posting {
  Scenario study;
  Device device;
};

/// Any other rank's side: works until it is dismissed, and sends failures to rank 0.
void serve_first_rank(const std::function<Posting(const std::vector<std::string>&)>& take_briefing,
                      const std::function<bool()>& was_signalled);

/// The one device of a rank: the GPU of its place on the machine, or its share of the cores.
Device device_of_rank(RunOptions options, const Cluster::Seat& seat);

}  // namespace mcsim
