#include "core/run/executor_pool.hpp"

#include <utility>

namespace mcsim {

ExecutorPool::ExecutorPool(const std::vector<Device>& devices, OtherRanks* ranks)
    : ranks_(ranks), mailboxes_(devices.size()) {
  try {
    for (std::size_t executor = 0; executor < devices.size(); ++executor) {
      mailboxes_[executor].thread =
          std::thread(&ExecutorPool::work, this, executor, devices[executor]);
    }
  } catch (...) {
    shut_down();
    throw;
  }
}

ExecutorPool::~ExecutorPool() { shut_down(); }

void ExecutorPool::shut_down() {
  {
    const std::scoped_lock lock(mutex_);
    shutting_down_ = true;
  }
  for (Mailbox& mailbox : mailboxes_) mailbox.has_request.notify_one();
  for (Mailbox& mailbox : mailboxes_) {
    if (mailbox.thread.joinable()) mailbox.thread.join();
  }
}

void ExecutorPool::submit(std::size_t executor, WorkRequest request) {
  if (executor >= mailboxes_.size())
    return ranks_->submit(executor - mailboxes_.size(), std::move(request));
  {
    const std::scoped_lock lock(mutex_);
    mailboxes_[executor].request = std::move(request);
  }
  mailboxes_[executor].has_request.notify_one();
}

WorkReply ExecutorPool::next_reply() {
  for (;;) {
    if (std::optional<WorkReply> reply = ranks_ ? ranks_->poll() : std::nullopt) {
      reply->station += mailboxes_.size();
      return std::move(*reply);
    }
    // Other ranks are polled, since MPI's own waiting would spin on a core that transport needs.
    const std::chrono::microseconds patience(ranks_ ? 500 : 1'000'000);
    std::unique_lock lock(mutex_);
    if (!has_reply_.wait_for(lock, patience, [&] { return failure_ || !replies_.empty(); }))
      continue;
    if (failure_) std::rethrow_exception(failure_);
    WorkReply reply = std::move(replies_.front());
    replies_.pop_front();
    return reply;
  }
}

void ExecutorPool::work(std::size_t executor, const Device& device) {
  Mailbox& mailbox = mailboxes_[executor];
  try {
    for (Executor own(device);;) {
      std::unique_lock lock(mutex_);
      mailbox.has_request.wait(lock, [&] { return shutting_down_ || mailbox.request; });
      if (shutting_down_) return;
      WorkRequest request = std::exchange(mailbox.request, std::nullopt).value();
      lock.unlock();
      WorkReply reply = own.execute(std::move(request));
      reply.station = executor;
      lock.lock();
      replies_.push_back(std::move(reply));
      has_reply_.notify_one();
    }
  } catch (...) {
    const std::scoped_lock lock(mutex_);
    failure_ = std::current_exception();
    has_reply_.notify_one();
  }
}

}  // namespace mcsim
