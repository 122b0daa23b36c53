#include "core/run/station.hpp"

#include "core/run/stopwatch.hpp"
#include "core/scenario/errors.hpp"

namespace mcsim {

Report Station::obey(Order order) {
  const Stopwatch stopwatch;
  Report report;
  switch (order.kind) {
    case Order::Kind::open:
      worker_.reset();  // Its memory may be needed.
      workload_ = std::move(order.workload);
      worker_ = make_worker(*workload_, device_);
      break;
    case Order::Kind::run: {
      try {
        report.yield = worker_->run(order.range, order.parents);
      } catch (const RunawayFission&) {
        report.ran_away = true;
      }
      break;
    }
    case Order::Kind::hand_in: worker_->collect(); break;
  }
  report.seconds = stopwatch.seconds();
  report.least_launch_size = worker_->least_launch_size();
  return report;
}

}  // namespace mcsim
