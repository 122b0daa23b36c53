#include "core/run/executor.hpp"

#include "core/scenario/errors.hpp"

namespace mcsim {

void Executor::start_worker() {
  worker_.reset();  // Its memory may be needed.
  worker_ = make_worker(*workload_, device_, kept_, free_pages_);
}

LaunchResult Executor::run(const WorkRequest& request) {
  for (;;) {
    try {
      return worker_->run(request.range, request.parents, request.last_k);
    } catch (const OutOfPages&) {
      free_pages_ *= 2;
      start_worker();
    }
  }
}

WorkReply Executor::execute(WorkRequest request) {
  const Stopwatch stopwatch;
  WorkReply reply;
  switch (request.kind) {
    case WorkRequest::Kind::open:
      worker_.reset();  // It refers to the last workload.
      workload_ = std::move(request.workload);
      start_worker();
      break;
    case WorkRequest::Kind::run: {
      try {
        reply.yield = run(request);
      } catch (const RunawayFission&) {
        reply.ran_away = true;
      }
      break;
    }
    case WorkRequest::Kind::flush: worker_->collect(); break;
  }
  reply.seconds = stopwatch.seconds();
  reply.least_launch_size = worker_->least_launch_size();
  return reply;
}

}  // namespace mcsim
