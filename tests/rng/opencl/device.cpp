#include "tests/rng/opencl/device.hpp"

#include <map>
#include <stdexcept>

namespace mcsim::test::opencl {
namespace {

void check(cl_int status, const char* doing) {
  if (status == CL_SUCCESS) return;
  throw std::runtime_error("OpenCL error " + std::to_string(status) + " while " + doing);
}

std::string build_log(cl_program program, cl_device_id device) {
  std::size_t size = 0;
  clGetProgramBuildInfo(program, device, CL_PROGRAM_BUILD_LOG, 0, nullptr, &size);
  std::string log(size, ' ');
  clGetProgramBuildInfo(program, device, CL_PROGRAM_BUILD_LOG, size, log.data(), nullptr);
  return log;
}

}  // namespace

cl_device_id find_device() {
  cl_uint count = 0;
  if (clGetPlatformIDs(0, nullptr, &count) != CL_SUCCESS || count == 0) return nullptr;
  std::vector<cl_platform_id> platforms(count);
  check(clGetPlatformIDs(count, platforms.data(), nullptr), "listing platforms");
  for (cl_platform_id platform : platforms) {
    cl_device_id id = nullptr;
    if (clGetDeviceIDs(platform, CL_DEVICE_TYPE_ALL, 1, &id, nullptr) == CL_SUCCESS) return id;
  }
  return nullptr;
}

Device::Device(cl_device_id id, const std::string& source) : id_(id) {
  cl_int status = CL_SUCCESS;
  context_ = {clCreateContext(nullptr, 1, &id_, nullptr, nullptr, &status), clReleaseContext};
  check(status, "making a context");
  queue_ = {clCreateCommandQueue(context_.get(), id_, 0, &status), clReleaseCommandQueue};
  check(status, "making a queue");
  const char* text = source.c_str();
  program_ = {clCreateProgramWithSource(context_.get(), 1, &text, nullptr, &status),
              clReleaseProgram};
  check(status, "reading the program");
  if (clBuildProgram(program_.get(), 1, &id_, "-cl-std=CL1.2", nullptr, nullptr) != CL_SUCCESS) {
    throw std::runtime_error("the kernels do not build:\n" + build_log(program_.get(), id_));
  }
}

Device::Owned<cl_kernel> Device::find_kernel(const std::string& name) const {
  cl_int status = CL_SUCCESS;
  cl_kernel kernel = clCreateKernel(program_.get(), name.c_str(), &status);
  check(status, "finding a kernel");
  return {kernel, clReleaseKernel};
}

std::size_t Device::largest_group(const std::string& kernel) const {
  std::size_t size = 0;
  check(clGetKernelWorkGroupInfo(find_kernel(kernel).get(), id_, CL_KERNEL_WORK_GROUP_SIZE,
                                 sizeof size, &size, nullptr),
        "asking for the largest work-group");
  return size;
}

void Device::run(const std::string& kernel, std::size_t groups, Shape group,
                 const std::vector<Argument>& arguments) const {
  const Owned<cl_kernel> code = find_kernel(kernel);
  std::map<cl_uint, Owned<cl_mem>> buffers;
  for (cl_uint index = 0; index < arguments.size(); ++index) {
    if (const auto* number = std::get_if<cl_uint>(&arguments[index])) {
      check(clSetKernelArg(code.get(), index, sizeof *number, number), "passing a number");
      continue;
    }
    const auto bytes = std::get<std::span<std::byte>>(arguments[index]);
    cl_int status = CL_SUCCESS;
    cl_mem memory =
        clCreateBuffer(context_.get(), CL_MEM_COPY_HOST_PTR, bytes.size(), bytes.data(), &status);
    check(status, "making a buffer");
    buffers[index] = {memory, clReleaseMemObject};
    check(clSetKernelArg(code.get(), index, sizeof(cl_mem), static_cast<void*>(&memory)),
          "passing a buffer");
  }

  const Shape grid{groups * group[0], group[1], group[2]};
  check(clEnqueueNDRangeKernel(queue_.get(), code.get(), grid.size(), nullptr, grid.data(),
                               group.data(), 0, nullptr, nullptr),
        "launching");
  for (const auto& [index, memory] : buffers) {
    const auto bytes = std::get<std::span<std::byte>>(arguments[index]);
    check(clEnqueueReadBuffer(queue_.get(), memory.get(), CL_TRUE, 0, bytes.size(), bytes.data(), 0,
                              nullptr, nullptr),
          "copying out");
  }
}

}  // namespace mcsim::test::opencl

// OpenCL drivers keep memory until exit, partly in modules that are gone by then and so cannot be
// named in a suppression.
// NOLINTNEXTLINE(bugprone-reserved-identifier,readability-identifier-naming)
extern "C" int __lsan_is_turned_off() { return 1; }
