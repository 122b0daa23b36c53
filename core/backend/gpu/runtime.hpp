// What differs between CUDA's runtime and HIP's, beyond the first letters of a name.
#pragma once

#include <string>

#include "core/results/result.hpp"
#include "mcsim/rng/gpu/runtime.hpp"

namespace mcsim::gpu {

using rng::gpu::check;
using rng::gpu::DeviceArray;
using rng::gpu::finish_launch;

#ifdef MCSIM_HIP
inline constexpr Backend backend = Backend::hip;
using DeviceProperties = hipDeviceProp_t;
inline constexpr auto shared_memory_attribute = hipDeviceAttributeMaxSharedMemoryPerBlock;
inline constexpr auto multiprocessors_attribute = hipDeviceAttributeMultiprocessorCount;
#else
inline constexpr Backend backend = Backend::cuda;
using DeviceProperties = cudaDeviceProp;
inline constexpr auto shared_memory_attribute = cudaDevAttrMaxSharedMemoryPerBlockOptin;
inline constexpr auto multiprocessors_attribute = cudaDevAttrMultiProcessorCount;
#endif

inline std::string architecture_of(const DeviceProperties& gpu) {
#ifdef __HIP_PLATFORM_AMD__
  return gpu.gcnArchName;
#else
  return "sm_" + std::to_string(10 * gpu.major + gpu.minor);
#endif
}

/// Whether the driver made this kernel from PTX, which is then for an older card than its code is.
inline bool was_compiled_by_driver([[maybe_unused]] const MCSIM_GPU_API(FuncAttributes) & kernel) {
#ifdef __HIP_PLATFORM_AMD__
  return false;
#else
  return kernel.ptxVersion < kernel.binaryVersion;
#endif
}

}  // namespace mcsim::gpu
