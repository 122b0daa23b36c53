#include "core/run/station_state.hpp"

#include <algorithm>
#include <utility>

namespace mcsim {

std::uint64_t StationState::spare() const {
  return lease.end - (doing == Order::Kind::run ? ordered_end : lease.first);
}

HistoryRange StationState::split_lease() {
  const std::uint64_t batch_size = job->scenario().batch_size;
  std::uint64_t middle = lease.end - spare() / 2;
  if (spare() >= 4 * batch_size) middle -= middle % batch_size;
  return {middle, std::exchange(lease.end, middle)};
}

HistoryRange StationState::next_launch(bool has_company, std::uint64_t fixed_size) const {
  // Long enough that the wait for a launch's last history is a small part of it, and short enough
  // to show progress and heed a signal.
  constexpr double wanted_seconds = 0.35;
  constexpr double shortest_seconds = 0.01;
  constexpr std::uint64_t most_growth = 100;
  const std::uint64_t cases = job->cases.size();
  const auto lasting = [&](double seconds) {
    return std::max(static_cast<std::uint64_t>(rate * seconds), least_launch_size);
  };
  std::uint64_t size = std::max(std::min(lasting(wanted_seconds), most_growth * last_launch_size),
                                (last_launch_size == 0 ? 16 : 1) * least_launch_size);
  // Launches shrink toward the end, so that all stations finish together.
  if (has_company)
    size = std::min(size, std::max(lease.size() / 2 * cases, lasting(shortest_seconds)));
  const std::uint64_t end = lease.first + (fixed_size > 0 ? fixed_size : size / cases + 1);
  return end < lease.end ? cut_at_batch_end({lease.first, end}, job->scenario().batch_size) : lease;
}

}  // namespace mcsim
