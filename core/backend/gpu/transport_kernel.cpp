#include "core/backend/gpu/transport_kernel.hpp"

#include "core/backend/gpu/runtime.hpp"
#ifndef MCSIM_HIP
#include <cuda.h>

#include "core/backend/compiler/shared_library.hpp"
#endif

namespace mcsim::gpu {
namespace {

class BuiltInKernel final : public TransportKernel {
 public:
  explicit BuiltInKernel(const GeneralKernel& kernel)
      : TransportKernel(kernel.block_threads, kernel.track_bytes), function_(kernel.function) {}

  void allow_shared_bytes(int bytes) override {
    check(MCSIM_GPU_API(FuncSetAttribute)(
              function_, MCSIM_GPU_API(FuncAttributeMaxDynamicSharedMemorySize), bytes),
          "loading the kernel");
  }

  [[nodiscard]] int resident_blocks(std::size_t shared_bytes) const override {
    int blocks = 0;
    check(MCSIM_GPU_API(OccupancyMaxActiveBlocksPerMultiprocessor)(&blocks, function_,
                                                                   block_threads, shared_bytes),
          "sizing the grid");
    return blocks;
  }

  void launch(std::uint32_t blocks, std::uint32_t shared_bytes, void** parameters) override {
    check(MCSIM_GPU_API(LaunchKernel)(function_, blocks, block_threads, parameters, shared_bytes,
                                      nullptr),
          "launching transport");
  }

 private:
  const void* function_;
};

#ifndef MCSIM_HIP
/// This takes the driver's own interface, since the runtime's loads machine code only from CUDA
/// 12.8 on. The driver is found at run time, so that the program starts without one.
class CompiledKernel final : public TransportKernel {
 public:
  explicit CompiledKernel(int threads) : TransportKernel(threads, most_compiled_track_bytes) {}
  ~CompiledKernel() override {
    if (module_ != nullptr) unload_(module_);
  }

  bool load(const std::string& code) {
    return MCSIM_FUNCTION_OF(driver_, cuModuleLoadData)(&module_, code.data()) == CUDA_SUCCESS &&
           MCSIM_FUNCTION_OF(driver_, cuModuleGetFunction)(&function_, module_, "transport") ==
               CUDA_SUCCESS;
  }

  void allow_shared_bytes(int bytes) override {
    require(MCSIM_FUNCTION_OF(driver_, cuFuncSetAttribute)(
                function_, CU_FUNC_ATTRIBUTE_MAX_DYNAMIC_SHARED_SIZE_BYTES, bytes),
            "loading the compiled kernel");
  }

  [[nodiscard]] int resident_blocks(std::size_t shared_bytes) const override {
    int blocks = 0;
    require(MCSIM_FUNCTION_OF(driver_, cuOccupancyMaxActiveBlocksPerMultiprocessor)(
                &blocks, function_, block_threads, shared_bytes),
            "sizing the grid");
    return blocks;
  }

  void launch(std::uint32_t blocks, std::uint32_t shared_bytes, void** parameters) override {
    require(launch_(function_, blocks, 1, 1, block_threads, 1, 1, shared_bytes, nullptr, parameters,
                    nullptr),
            "launching transport");
  }

 private:
  void require(CUresult status, const std::string& doing) const {
    if (status == CUDA_SUCCESS) return;
    const char* cause = "an unknown error";
    MCSIM_FUNCTION_OF(driver_, cuGetErrorString)(status, &cause);
    throw std::runtime_error("the GPU failed while " + doing + ": " + cause);
  }

  SharedLibrary driver_{"libcuda.so.1"};
  decltype(&cuLaunchKernel) launch_ = MCSIM_FUNCTION_OF(driver_, cuLaunchKernel);
  decltype(&cuModuleUnload) unload_ = MCSIM_FUNCTION_OF(driver_, cuModuleUnload);
  CUmodule module_ = nullptr;
  CUfunction function_ = nullptr;
};
#endif

}  // namespace

std::unique_ptr<TransportKernel> load_kernel(const GeneralKernel& kernel) {
  return std::make_unique<BuiltInKernel>(kernel);
}

std::unique_ptr<TransportKernel> load_kernel([[maybe_unused]] const std::string& code,
                                             [[maybe_unused]] int block_threads) {
#ifndef MCSIM_HIP
  auto kernel = std::make_unique<CompiledKernel>(block_threads);
  if (kernel->load(code)) return kernel;
#endif
  return nullptr;
}

}  // namespace mcsim::gpu
