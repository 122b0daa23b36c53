// CUDA's or HIP's runtime under one set of names, with every call checked.
#pragma once

// MCSIM_HIP alone means HIP source built by nvcc, for an NVIDIA card.
#if defined(__HIPCC__) && !defined(MCSIM_HIP)
#define MCSIM_HIP
#endif

#ifdef MCSIM_HIP
#include <hip/hip_runtime.h>
#define MCSIM_GPU_API(name) hip##name
#else
#include <cuda_runtime.h>
#define MCSIM_GPU_API(name) cuda##name
#endif

#include <cstddef>
#include <stdexcept>
#include <string>
#include <utility>

namespace mcsim::rng::gpu {

inline void check(MCSIM_GPU_API(Error_t) status, const char* doing) {
  if (status == MCSIM_GPU_API(Success)) return;
  throw std::runtime_error(std::string("the GPU failed while ") + doing + ": " +
                           MCSIM_GPU_API(GetErrorString)(status));
}

/// Waits for the kernel just launched, and reports an error in its launch or its run.
inline void finish_launch(const char* doing) {
  check(MCSIM_GPU_API(GetLastError)(), doing);
  check(MCSIM_GPU_API(DeviceSynchronize)(), doing);
}

/// Owns an array in the current device's memory, which starts as zeros.
template <class T>
class DeviceArray {
 public:
  DeviceArray() = default;
  explicit DeviceArray(std::size_t size) : DeviceArray() {
    if (size == 0) return;
    check(MCSIM_GPU_API(Malloc)(&data_, size * sizeof(T)), "allocating memory");
    clear(0, size);
  }
  DeviceArray(DeviceArray&& other) noexcept : data_(std::exchange(other.data_, nullptr)) {}
  DeviceArray& operator=(DeviceArray&& other) noexcept {
    std::swap(data_, other.data_);
    return *this;
  }
  // A failure here follows one that has been reported already.
  ~DeviceArray() { static_cast<void>(MCSIM_GPU_API(Free)(data_)); }

  [[nodiscard]] T* data() const { return data_; }

  void clear(std::size_t first, std::size_t count) {
    check(MCSIM_GPU_API(Memset)(data_ + first, 0, count * sizeof(T)), "clearing memory");
  }
  void write(std::size_t first, std::size_t count, const T* from) {
    check(MCSIM_GPU_API(Memcpy)(data_ + first, from, count * sizeof(T),
                                MCSIM_GPU_API(MemcpyHostToDevice)),
          "copying in");
  }
  void read(std::size_t first, std::size_t count, T* to) const {
    check(MCSIM_GPU_API(Memcpy)(to, data_ + first, count * sizeof(T),
                                MCSIM_GPU_API(MemcpyDeviceToHost)),
          "copying out");
  }

 private:
  T* data_ = nullptr;
};

}  // namespace mcsim::rng::gpu
