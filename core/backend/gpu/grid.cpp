#include "core/backend/gpu/grid.hpp"

#include <algorithm>
#include <vector>

namespace mcsim::gpu {
namespace {

template <class Attribute>
int device_attribute(Attribute attribute, int device) {
  int value = 0;
  check(MCSIM_GPU_API(DeviceGetAttribute)(&value, attribute, device), "reading its properties");
  return value;
}

}  // namespace

Grid::Grid(std::unique_ptr<TransportKernel> kernel, int device, const Outputs& outputs,
           std::uint32_t cases, std::uint32_t slots)
    : kernel_(std::move(kernel)),
      slots_(slots),
      roomy_cache_bytes_(16 * outputs.bins * cases * slots),
      status_(1) {
  // The rest of a multiprocessor's fast memory is left to cache the tables.
  constexpr std::size_t most_cache_bytes = 128 * 1024;
  constexpr std::size_t reserved_bytes = 2048;
  const std::size_t offered = device_attribute(shared_memory_attribute, device);
  const std::size_t fitting = std::min(offered, most_cache_bytes) - reserved_bytes;
  // Many cases at once have no bin that is hot for long.
  const std::size_t wanted = cases > 64 ? row_bytes : 2 * roomy_cache_bytes_;
  cache_bytes_ = static_cast<std::uint32_t>(std::min(fitting, wanted) / row_bytes * row_bytes);
  kernel_->allow_shared_bytes(static_cast<int>(fitting));
  blocks_ =
      kernel_->resident_blocks(cache_bytes_) * device_attribute(multiprocessors_attribute, device);
  parked_ = DeviceArray<std::byte>(kernel_->track_bytes * threads());
  reserve_entries(outputs, cases);
}

/// A bin of a small tally takes a large share of all scores. It gets an entry for the batches on
/// either side of the current one too, since their few histories would swamp one address.
void Grid::reserve_entries(const Outputs& outputs, std::uint32_t cases) {
  std::vector<std::pair<std::uint64_t, std::uint64_t>> by_size{
      {outputs.summary.back().first_bin + 1, 0}};
  for (const Output& tally : outputs.tallies) by_size.emplace_back(tally.bins, tally.first_bin);
  std::ranges::sort(by_size);

  std::vector<std::uint32_t> cache(cache_bytes_ / 4);
  for (std::size_t row = 0; row < cache.size(); row += row_bytes / 4) {
    std::fill_n(&cache[row], row_entries, vacant);
  }
  const std::uint64_t current = slots_ - 1;
  std::uint64_t room = cache_bytes_ / 256;
  for (const auto& [size, first] : by_size) {
    if (size > room || slots_ == 1 || cases > 1) break;
    room -= size;
    for (const std::uint64_t batch : {current, current - 1, current + 1}) {
      for (std::uint64_t bin = first; bin < first + size; ++bin) {
        const auto key = static_cast<std::uint32_t>(batch * outputs.bins + bin);
        std::uint32_t& tag = cache[tag_offset(key, cache_bytes_) / 4];
        if (tag == vacant) tag = key;
      }
    }
  }
  first_cache_ = DeviceArray<std::uint32_t>(cache.size());
  first_cache_.write(0, cache.size(), cache.data());
}

void Grid::run(void* problem, KernelArguments arguments, LaunchStatus& status) {
  const bool all_fit = roomy_cache_bytes_ <= cache_bytes_;
  arguments.status = status_.data();
  arguments.parked = parked_.data();
  arguments.first_cache = first_cache_.data();
  arguments.cache_bytes = cache_bytes_;
  arguments.last_slot = slots_ - 1;
  arguments.histories_between_flushes =
      all_fit ? arguments.turns : static_cast<std::uint32_t>(2 * threads());
  arguments.most_cycles = 800'000'000;
  void* parameters[] = {problem, &arguments};

  status.unfinished = 0;
  status.next_turn = std::min(status.next_turn, arguments.turns);
  status_.write(0, 1, &status);
  kernel_->launch(blocks_, cache_bytes_, parameters);
  finish_launch("running transport");
  status_.read(0, 1, &status);
}

}  // namespace mcsim::gpu
