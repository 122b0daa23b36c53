#include "core/backend/devices.hpp"
#include "core/backend/gpu/kernels.hpp"
#include "core/backend/gpu/runtime.hpp"

namespace mcsim {
namespace {

KernelSupport load_small_kernel(int index) {
  MCSIM_GPU_API(FuncAttributes) kernel{};
  auto status = MCSIM_GPU_API(SetDevice)(index);
  if (status == MCSIM_GPU_API(Success))
    status = MCSIM_GPU_API(FuncGetAttributes)(&kernel, gpu::small_kernel());
  if (status == MCSIM_GPU_API(Success)) return {"", gpu::was_compiled_by_driver(kernel)};
  static_cast<void>(MCSIM_GPU_API(GetLastError)());  // Else the next launch would report it.
  return {MCSIM_GPU_API(GetErrorString)(status), false};
}

}  // namespace

GpuSurvey survey_gpus() {
  GpuSurvey survey{gpu::backend, {}, {}, load_small_kernel};
  int count = 0;
  if (const auto status = MCSIM_GPU_API(GetDeviceCount)(&count);
      status != MCSIM_GPU_API(Success) || count == 0) {
    survey.why_none = std::string("no usable GPU or driver was found (") +
                      MCSIM_GPU_API(GetErrorString)(status) + ")";
    return survey;
  }
  for (int index = 0; index < count; ++index) {
    gpu::DeviceProperties properties{};
    gpu::check(MCSIM_GPU_API(GetDeviceProperties)(&properties, index), "reading its properties");
    survey.gpus.push_back(
        {index, properties.name, gpu::architecture_of(properties), properties.totalGlobalMem});
  }
  return survey;
}

}  // namespace mcsim
