#include "core/run/simulate.hpp"

#include <algorithm>
#include <chrono>

#include "core/backend/worker.hpp"
#include "core/run/checks.hpp"

namespace mcsim {
namespace {

class Stopwatch {
 public:
  [[nodiscard]] double seconds() const {
    return std::chrono::duration<double>(std::chrono::steady_clock::now() - start_).count();
  }

 private:
  std::chrono::steady_clock::time_point start_ = std::chrono::steady_clock::now();
};

/// Long enough that the wait for a range's last history is a small part of it, and short enough
/// to show progress.
std::uint64_t next_launch_size(std::uint64_t last_size, double last_seconds) {
  constexpr double wanted_seconds = 0.35;
  constexpr double most_growth = 100;
  const double growth = std::min(wanted_seconds / last_seconds, most_growth);
  return static_cast<std::uint64_t>(static_cast<double>(last_size) * growth);
}

/// A range that passes the end of a batch stops at the end of one, so that no batch is split
/// without need.
HistoryRange next_range(const Scenario& scenario, const Worker& worker, std::uint64_t first,
                        std::uint64_t size) {
  const std::uint64_t end = first + std::min(size, worker.room_from(first));
  if (end >= scenario.histories) return {first, scenario.histories};
  const std::uint64_t batch_end = end - end % scenario.batch_size;
  return {first, batch_end > first ? batch_end : end};
}

}  // namespace

Result simulate(const Scenario& scenario, const RunOptions& options, const RunObserver& observer) {
  check_memory(scenario);
  Result result;
  result.scenario = scenario;
  result.outputs = describe_outputs(scenario);
  result.sums = Sums(result.outputs.bins, scenario.batch_size);
  const std::unique_ptr<Worker> worker =
      make_worker(scenario, result.outputs, result.sums, options);
  result.hardware = worker->hardware();
  if (observer.on_start) observer.on_start(result.hardware);

  const Stopwatch whole_run;
  std::uint64_t size = worker->first_launch_size();
  for (std::uint64_t done = 0; done < scenario.histories;) {
    const HistoryRange range =
        next_range(scenario, *worker, done, options.launch_size > 0 ? options.launch_size : size);
    const Stopwatch this_range;
    worker->run(range);
    size =
        std::max(next_launch_size(range.size(), this_range.seconds()), worker->first_launch_size());
    done = range.end;
    if (observer.on_progress) observer.on_progress({done, scenario.histories, whole_run.seconds()});
  }
  worker->collect();
  result.transport_seconds = whole_run.seconds();
  result.lost_histories = worker->lost_histories();
  check_balance(result);
  return result;
}

}  // namespace mcsim
