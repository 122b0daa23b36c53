// The threads and ranks on which the executors of a run work.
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

/// All the executors of a run, which work at the same time. Those of this process come first, each
/// on a thread of its own, and then there is one on each other MPI rank. The scheduler submits a
/// request to an idle executor by its number, and takes the replies in the order in which they
/// come.
class ExecutorPool {
 public:
  /// `ranks` may be null.
  ExecutorPool(const std::vector<Device>& devices, OtherRanks* ranks);
  /// Waits for this process's executors to finish their requests.
  ~ExecutorPool();
  ExecutorPool(const ExecutorPool&) = delete;
  ExecutorPool& operator=(const ExecutorPool&) = delete;

  [[nodiscard]] std::size_t size() const {
    return mailboxes_.size() + (ranks_ ? ranks_->count() : 0);
  }

  /// The executor must have replied to its last request.
  void submit(std::size_t executor, WorkRequest request);

  /// Waits for the next reply of any executor. Rethrows an exception that one has thrown.
  WorkReply next_reply();

 private:
  struct Mailbox {
    std::optional<WorkRequest> request;
    std::condition_variable has_request;
    std::thread thread;
  };

  void work(std::size_t executor, const Device& device);
  void shut_down();

  OtherRanks* ranks_;
  std::mutex mutex_;
  std::condition_variable has_reply_;
  std::deque<WorkReply> replies_;
  std::exception_ptr failure_;
  bool shutting_down_ = false;
  std::vector<Mailbox> mailboxes_;
};

}  // namespace mcsim
