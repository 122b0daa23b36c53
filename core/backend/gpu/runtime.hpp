// The GPU runtime, with every call checked.
#pragma once

#include <cuda_runtime.h>

#include <cstddef>
#include <cstdint>
#include <stdexcept>
#include <string>
#include <utility>

#include "core/model/result.hpp"

namespace mcsim::gpu {

inline constexpr Backend backend = Backend::cuda;

inline void check(cudaError_t status, const char* doing) {
  if (status == cudaSuccess) return;
  throw std::runtime_error(std::string("the GPU failed while ") + doing + ": " +
                           cudaGetErrorString(status));
}

/// Waits for the kernel just launched, and reports an error in its launch or its run.
inline void finish_launch(const char* doing) {
  check(cudaGetLastError(), doing);
  check(cudaDeviceSynchronize(), doing);
}

/// Owns an array in the current device's memory, which starts as zeros.
template <class T>
class DeviceArray {
 public:
  DeviceArray() = default;
  explicit DeviceArray(std::size_t size) : DeviceArray() {
    check(cudaMalloc(&data_, size * sizeof(T)), "allocating memory");
    clear(0, size);
  }
  DeviceArray(DeviceArray&& other) noexcept : data_(std::exchange(other.data_, nullptr)) {}
  DeviceArray& operator=(DeviceArray&& other) noexcept {
    std::swap(data_, other.data_);
    return *this;
  }
  // A failure here follows one that has been reported already.
  ~DeviceArray() { static_cast<void>(cudaFree(data_)); }

  [[nodiscard]] T* data() const { return data_; }

  void clear(std::size_t first, std::size_t count) {
    check(cudaMemset(data_ + first, 0, count * sizeof(T)), "clearing memory");
  }
  void write(std::size_t first, std::size_t count, const T* from) {
    check(cudaMemcpy(data_ + first, from, count * sizeof(T), cudaMemcpyHostToDevice), "copying in");
  }
  void read(std::size_t first, std::size_t count, T* to) const {
    check(cudaMemcpy(to, data_ + first, count * sizeof(T), cudaMemcpyDeviceToHost), "copying out");
  }

 private:
  T* data_ = nullptr;
};

inline constexpr int warp_width = 32;
using WarpBits = std::uint32_t;

__device__ inline WarpBits warp_ballot(bool vote) { return __ballot_sync(~0U, vote); }
__device__ inline int count_bits(WarpBits bits) { return __popc(bits); }
__device__ inline std::uint32_t from_first_lane(std::uint32_t value) {
  return __shfl_sync(~0U, value, 0);
}

/// A word in shared memory, by its 32-bit address: from a pointer, the compiler works the address
/// out afresh at every use. All three operations are relaxed atomics.
struct SharedWord {
  static __device__ SharedWord at(std::uint32_t* word) {
    auto address = static_cast<std::uint32_t>(__cvta_generic_to_shared(word));
    asm volatile("" : "+r"(address));
    return {address};
  }
  __device__ SharedWord operator+(std::uint32_t bytes) const { return {address + bytes}; }

  __device__ std::uint32_t read() const {
    std::uint32_t value;
    asm volatile("ld.relaxed.cta.shared.u32 %0, [%1];" : "=r"(value) : "r"(address));
    return value;
  }
  /// Returns the value before.
  __device__ std::uint32_t add(std::uint32_t value) const {
    asm volatile("atom.shared.add.u32 %0, [%1], %0;" : "+r"(value) : "r"(address));
    return value;
  }
  __device__ void replace(std::uint32_t expected, std::uint32_t value) const {
    asm volatile("atom.shared.cas.b32 %0, [%1], %2, %0;"
                 : "+r"(value)
                 : "r"(address), "r"(expected));
  }

  std::uint32_t address;
};

}  // namespace mcsim::gpu
