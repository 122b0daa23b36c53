// What stays on a device from one case to the next.
#pragma once

#include <optional>

#include "core/backend/gpu/device_tables.hpp"
#include "core/kernel/tally/moments.hpp"
#include "core/setup/zeroed_array.hpp"

namespace mcsim::gpu {

/// An array that is used again if the next case wants one as long. Freeing and allocating gigabytes
/// takes as long as a short case does.
template <class T>
class KeptArray : public DeviceArray<T> {
 public:
  /// What it then holds is undefined.
  void resize(std::size_t size) {
    if (size == size_) return;
    *this = {};
    DeviceArray<T>::operator=(DeviceArray<T>(size));
    size_ = size;
  }

  [[nodiscard]] std::size_t size() const { return size_; }
  [[nodiscard]] std::size_t bytes() const { return size_ * sizeof(T); }

 private:
  std::size_t size_ = 0;
};

/// Host memory that a GPU can write to directly, which is several times as fast.
template <class T>
class PinnedArray {
 public:
  explicit PinnedArray(std::size_t size) : array_(size) {
    check(MCSIM_GPU_API(HostRegister)(data(), size * sizeof(T), 0), "pinning memory");
  }
  PinnedArray(const PinnedArray&) = delete;
  PinnedArray& operator=(const PinnedArray&) = delete;
  ~PinnedArray() { static_cast<void>(MCSIM_GPU_API(HostUnregister)(data())); }

  [[nodiscard]] T* data() { return array_.data(); }

 private:
  ZeroedArray<T> array_;
};

/// One worker at a time uses it.
struct KeptMemory {
  std::shared_ptr<ResidentTables> tables = std::make_shared<ResidentTables>();
  KeptArray<std::int64_t> slots;
  KeptArray<std::uint32_t> stacks, trails;
  std::optional<PinnedArray<Moments>> staging;  ///< For copying out large tallies.

  [[nodiscard]] std::size_t array_bytes() const {
    return slots.bytes() + stacks.bytes() + trails.bytes();
  }
  void free_stacks() {
    stacks.resize(0);
    trails.resize(0);
  }
};

}  // namespace mcsim::gpu
