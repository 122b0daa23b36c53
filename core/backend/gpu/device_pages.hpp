// A worker's PageTable in a device's memory.
#pragma once

#include <vector>

#include "core/backend/gpu/kernels.hpp"
#include "core/backend/gpu/runtime.hpp"
#include "core/results/sums.hpp"

namespace mcsim::gpu {

/// The device keeps no moments of a case in pages. Each fold sends the host those that are not
/// empty.
class DevicePages {
 public:
  DevicePages(std::uint64_t case_bins, std::uint32_t slot_bins,
              const std::vector<std::uint32_t>& fixed_pages,
              const std::vector<SortedRatio>& ratios);

  [[nodiscard]] PageTable table() const;
  [[nodiscard]] std::uint32_t used() const;
  [[nodiscard]] std::vector<std::uint32_t> owners() const;

  /// Adds `count` slots of whole batches to the sums, on `threads` of the host.
  void fold(const std::int64_t* slots, std::uint32_t count, Sums& sums, int threads);

 private:
  std::uint32_t slot_bins_, ratio_count_;
  DeviceArray<std::uint32_t> rooms_, owners_, used_;
  DeviceArray<SortedRatio> ratios_;
  DeviceArray<unsigned long long> listed_;
  DeviceArray<FoldedEntry> list_;
  ZeroedArray<FoldedEntry> copy_;  ///< It is as long as the list.
};

}  // namespace mcsim::gpu
