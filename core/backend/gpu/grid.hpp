#pragma once

#include "core/backend/gpu/runtime.hpp"
#include "core/backend/gpu/transport_kernel.hpp"

namespace mcsim::gpu {

/// One kernel with as many blocks as stay resident on the current device, and their memory.
class Grid {
 public:
  /// `outputs` are those of each of `cases`.
  Grid(std::unique_ptr<TransportKernel> kernel, int device, const Outputs& outputs,
       std::uint32_t cases, std::uint32_t slots);

  [[nodiscard]] std::uint64_t threads() const {
    return std::uint64_t{blocks_} * kernel_->block_threads;
  }

  /// Runs for about half a second at most, and adds to `status`. If that is then `unfinished`,
  /// histories are parked for a call that `resumes`. Of the arguments it sets those of its own.
  void run(void* problem, KernelArguments arguments, LaunchStatus& status);

 private:
  void reserve_entries(const Outputs& outputs, std::uint32_t cases);

  std::unique_ptr<TransportKernel> kernel_;
  std::uint32_t slots_;
  std::size_t roomy_cache_bytes_;  ///< Two entries for each bin of each slot: few go without one.
  std::uint32_t cache_bytes_ = 0, blocks_ = 0;
  DeviceArray<std::uint32_t> first_cache_;
  DeviceArray<LaunchStatus> status_;
  DeviceArray<std::byte> parked_;
};

}  // namespace mcsim::gpu
