#pragma once

#include <cstddef>
#include <cstdint>

#include "core/model/result.hpp"

namespace mcsim::gpu {

/// A build of transport_kernel, for the runtime's calls that take any kernel.
struct KernelChoice {
  const void* function;
  int block_threads;
  std::size_t walker_bytes;
};

/// kernels.cu defines this for each problem.
template <class Problem>
KernelChoice choose_kernel(const Problem& problem, MathMode math);

}  // namespace mcsim::gpu
