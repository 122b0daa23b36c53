// The two ways to start a transport kernel: one that is built in, and one compiled at run time.
#pragma once

#include <memory>
#include <string>

#include "core/backend/gpu/kernels.hpp"

namespace mcsim::gpu {

/// A kernel on the current device.
class TransportKernel {
 public:
  TransportKernel(int threads, std::size_t bytes) : block_threads(threads), track_bytes(bytes) {}
  TransportKernel(const TransportKernel&) = delete;
  TransportKernel& operator=(const TransportKernel&) = delete;
  virtual ~TransportKernel() = default;

  virtual void allow_shared_bytes(int bytes) = 0;
  /// The blocks that fit on one multiprocessor.
  [[nodiscard]] virtual int resident_blocks(std::size_t shared_bytes) const = 0;
  virtual void launch(std::uint32_t blocks, std::uint32_t shared_bytes, void** parameters) = 0;

  const int block_threads;
  const std::size_t track_bytes;
};

std::unique_ptr<TransportKernel> load_kernel(const GeneralKernel& kernel);

/// From the machine code that KernelCompiler gives. Null if the driver refuses it, as one that is
/// older than the compiler may, and always on HIP.
std::unique_ptr<TransportKernel> load_kernel(const std::string& code, int block_threads);

}  // namespace mcsim::gpu
