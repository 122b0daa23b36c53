#include "core/run/crew.hpp"

#include <utility>

namespace mcsim {

Crew::Crew(const std::vector<Device>& devices, OtherRanks* ranks)
    : ranks_(ranks), posts_(devices.size()) {
  try {
    for (std::size_t station = 0; station < devices.size(); ++station) {
      posts_[station].thread = std::thread(&Crew::work, this, station, devices[station]);
    }
  } catch (...) {
    dismiss();
    throw;
  }
}

Crew::~Crew() { dismiss(); }

void Crew::dismiss() {
  {
    const std::scoped_lock lock(mutex_);
    dismissed_ = true;
  }
  for (Post& post : posts_) post.has_order.notify_one();
  for (Post& post : posts_) {
    if (post.thread.joinable()) post.thread.join();
  }
}

void Crew::give(std::size_t station, Order order) {
  if (station >= posts_.size()) return ranks_->give(station - posts_.size(), std::move(order));
  {
    const std::scoped_lock lock(mutex_);
    posts_[station].order = std::move(order);
  }
  posts_[station].has_order.notify_one();
}

Report Crew::next_report() {
  for (;;) {
    if (std::optional<Report> report = ranks_ ? ranks_->poll() : std::nullopt) {
      report->station += posts_.size();
      return std::move(*report);
    }
    // MPI's own waiting would spin on a core that transport needs.
    const std::chrono::microseconds patience(ranks_ ? 500 : 1'000'000);
    std::unique_lock lock(mutex_);
    if (!has_report_.wait_for(lock, patience, [&] { return failure_ || !reports_.empty(); }))
      continue;
    if (failure_) std::rethrow_exception(failure_);
    Report report = std::move(reports_.front());
    reports_.pop_front();
    return report;
  }
}

void Crew::work(std::size_t station, const Device& device) {
  Post& post = posts_[station];
  try {
    for (Station own(device);;) {
      std::unique_lock lock(mutex_);
      post.has_order.wait(lock, [&] { return dismissed_ || post.order; });
      if (dismissed_) return;
      Order order = std::exchange(post.order, std::nullopt).value();
      lock.unlock();
      Report report = own.obey(std::move(order));
      report.station = station;
      lock.lock();
      reports_.push_back(std::move(report));
      has_report_.notify_one();
    }
  } catch (...) {
    const std::scoped_lock lock(mutex_);
    failure_ = std::current_exception();
    has_report_.notify_one();
  }
}

}  // namespace mcsim
