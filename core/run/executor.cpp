#include "core/run/executor.hpp"

#include "core/scenario/errors.hpp"

namespace mcsim {

WorkReply Executor::execute(WorkRequest request) {
  const Stopwatch stopwatch;
  WorkReply reply;
  switch (request.kind) {
    case WorkRequest::Kind::open:
      worker_.reset();  // Its memory may be needed.
      workload_ = std::move(request.workload);
      worker_ = make_worker(*workload_, device_, kept_);
      break;
    case WorkRequest::Kind::run: {
      try {
        reply.yield = worker_->run(request.range, request.parents);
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
