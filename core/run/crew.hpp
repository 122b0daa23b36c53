#pragma once

#include <condition_variable>
#include <deque>
#include <exception>
#include <mutex>
#include <optional>
#include <thread>
#include <vector>

#include "core/run/ranks.hpp"

namespace mcsim {

/// The stations of a run, which work at the same time: those of this process, each on a thread, and
/// then one on each other rank.
class Crew {
 public:
  /// `ranks` may be null.
  Crew(const std::vector<Device>& devices, OtherRanks* ranks);
  /// Waits for this process's stations to finish their orders.
  ~Crew();
  Crew(const Crew&) = delete;
  Crew& operator=(const Crew&) = delete;

  [[nodiscard]] std::size_t size() const { return posts_.size() + (ranks_ ? ranks_->count() : 0); }

  /// Only to a station that has reported on its last order.
  void give(std::size_t station, Order order);

  /// Waits for any station's report. Throws what a station has thrown.
  Report next_report();

 private:
  struct Post {
    std::optional<Order> order;
    std::condition_variable has_order;
    std::thread thread;
  };

  void work(std::size_t station, const Device& device);
  void dismiss();

  OtherRanks* ranks_;
  std::mutex mutex_;
  std::condition_variable has_report_;
  std::deque<Report> reports_;
  std::exception_ptr failure_;
  bool dismissed_ = false;
  std::vector<Post> posts_;
};

}  // namespace mcsim
