#pragma once

#include <vector>

#include "core/backend/gpu/runtime.hpp"
#include "core/setup/table_store.hpp"

namespace mcsim::gpu {

/// Small tables share an allocation and a copy, since a sweep has thousands of them.
class DeviceTables final : public TableStore {
 public:
  /// Call before a kernel reads any table.
  void upload() {
    if (!staged_.empty()) shared_.back().write(0, staged_.size(), staged_.data());
  }

 private:
  static constexpr std::size_t block_bytes = 1 << 20, alignment = 16;

  const void* keep_bytes(std::span<const std::byte> bytes) override {
    if (bytes.size() > block_bytes / 4) {
      DeviceArray<std::byte>& table = large_.emplace_back(bytes.size());
      table.write(0, bytes.size(), bytes.data());
      return table.data();
    }
    if (shared_.empty() || staged_.size() + bytes.size() > block_bytes) {
      upload();
      shared_.emplace_back(block_bytes);
      staged_.clear();
    }
    const std::size_t start = staged_.size();
    staged_.insert(staged_.end(), bytes.begin(), bytes.end());
    staged_.resize((staged_.size() + alignment - 1) / alignment * alignment);
    return shared_.back().data() + start;
  }

  std::vector<DeviceArray<std::byte>> large_, shared_;
  std::vector<std::byte> staged_;  ///< The contents of the last shared block.
};

}  // namespace mcsim::gpu
