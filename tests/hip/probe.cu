// One kernel for each operation whose AMD assembly scripts/check_hip reads.
#include "core/backend/gpu/device.hpp"
#include "core/kernel/math/arithmetic.hpp"

using namespace mcsim;

extern "C" {

__global__ void probe_root(float* value) { *value = PortableMath::root(*value); }

__global__ void probe_divide(float* values) {
  *values = PortableMath::divide(values[0], values[1]);
}

__global__ void probe_fast_divide(float* values) {
  *values = FastMath::divide(values[0], values[1]);
}

__global__ void probe_clock(std::int64_t* count) { *count = gpu::cycle_count(); }

__global__ void probe_width() { asm volatile("; warp_width %0" ::"n"(gpu::warp_width)); }
}
