#include "core/backend/gpu/device_pages.hpp"

#include <algorithm>
#include <numeric>

#include "core/scenario/parallel.hpp"

namespace mcsim::gpu {

DevicePages::DevicePages(std::uint64_t case_bins, std::uint32_t slot_bins,
                         const std::vector<std::uint32_t>& fixed_pages,
                         const std::vector<SortedRatio>& ratios)
    : slot_bins_(slot_bins),
      ratio_count_(static_cast<std::uint32_t>(ratios.size())),
      rooms_(PageTable::pages_for(case_bins)),
      owners_(slot_bins / PageTable::page_bins),
      used_(1),
      ratios_(ratios.size()),
      listed_(1) {
  const auto fixed = static_cast<std::uint32_t>(fixed_pages.size());
  std::vector<std::uint32_t> rooms(fixed);
  std::iota(rooms.begin(), rooms.end(), 1U);
  for (std::uint32_t first = 0, end = 1; first < fixed; first = end++) {
    while (end < fixed && fixed_pages[end] == fixed_pages[end - 1] + 1) ++end;
    rooms_.write(fixed_pages[first], end - first, &rooms[first]);
  }
  owners_.write(0, fixed, fixed_pages.data());
  used_.write(0, 1, &fixed);
  if (!ratios.empty()) ratios_.write(0, ratios.size(), ratios.data());
}

PageTable DevicePages::table() const {
  return {rooms_.data(), owners_.data(), used_.data(), slot_bins_ / PageTable::page_bins};
}

std::uint32_t DevicePages::used() const {
  std::uint32_t count = 0;
  used_.read(0, 1, &count);
  return count;
}

std::vector<std::uint32_t> DevicePages::owners() const {
  std::vector<std::uint32_t> copy(used());
  owners_.read(0, copy.size(), copy.data());
  return copy;
}

void DevicePages::fold(const std::int64_t* slots, std::uint32_t count, Sums& sums, int threads) {
  const PagedBatches batches{table(), slots, slot_bins_, count, ratios_.data(), ratio_count_};
  const std::uint64_t places = std::uint64_t{used()} * PageTable::page_bins;
  unsigned long long listed = 0;
  do {
    if (listed > copy_.size()) {
      copy_ = ZeroedArray<FoldedEntry>(2 * listed);
      list_ = DeviceArray<FoldedEntry>(copy_.size());
    }
    listed_.clear(0, 1);
    fold_pages(batches, places, list_.data(), copy_.size(), listed_.data());
    listed_.read(0, 1, &listed);
  } while (listed > copy_.size());
  list_.read(0, listed, copy_.data());

  constexpr std::uint64_t job_rows = 8192;
  parallel_for(listed / job_rows + 1, threads, [&](std::uint64_t job) {
    const std::uint64_t end = std::min<std::uint64_t>(listed, (job + 1) * job_rows);
    for (std::uint64_t row = job * job_rows; row < end; ++row)
      sums.moments[copy_[row].entry].add(copy_[row].moments);
  });
}

}  // namespace mcsim::gpu
