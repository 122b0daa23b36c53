// The little of OpenCL's host API that the tests need. A failed call throws.
#pragma once

#include <CL/cl.h>

#include <array>
#include <memory>
#include <span>
#include <string>
#include <type_traits>
#include <variant>
#include <vector>

namespace mcsim::test::opencl {

/// The first device of any platform, or null.
cl_device_id find_device();

using Shape = std::array<std::size_t, 3>;

/// A device, with a program built for it.
class Device {
 public:
  /// The bytes of a buffer, which are copied in and back, or a number.
  using Argument = std::variant<std::span<std::byte>, cl_uint>;

  Device(cl_device_id id, const std::string& source);

  [[nodiscard]] std::size_t largest_group(const std::string& kernel) const;

  /// Runs a row of `groups` work-groups and waits for them.
  void run(const std::string& kernel, std::size_t groups, Shape group,
           const std::vector<Argument>& arguments) const;

 private:
  template <class Handle>
  using Owned = std::shared_ptr<std::remove_pointer_t<Handle>>;

  [[nodiscard]] Owned<cl_kernel> find_kernel(const std::string& name) const;

  cl_device_id id_;
  Owned<cl_context> context_;
  Owned<cl_command_queue> queue_;
  Owned<cl_program> program_;
};

template <class T>
std::span<std::byte> buffer(std::vector<T>& values) {
  return std::as_writable_bytes(std::span(values));
}

}  // namespace mcsim::test::opencl
