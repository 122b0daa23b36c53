#pragma once

#include <map>
#include <memory>
#include <vector>

#include "core/backend/gpu/runtime.hpp"
#include "core/setup/table_store.hpp"

namespace mcsim::gpu {

/// The large tables that stay on a device from one case to the next, such as a patient's voxels
/// through the views of a scan. Each is found by its address on the host.
struct ResidentTable {
  std::weak_ptr<const void> owner;
  DeviceArray<std::byte> copy;
};
using ResidentTables = std::map<const void*, ResidentTable>;

/// Small tables share an allocation and a copy, since a sweep has thousands of them.
class DeviceTables final : public TableStore {
 public:
  explicit DeviceTables(std::shared_ptr<ResidentTables> resident)
      : resident_(std::move(resident)) {}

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

  const void* share_bytes(std::span<const std::byte> bytes,
                          const std::shared_ptr<const void>& owner) override {
    if (bytes.size() <= block_bytes / 4) return keep_bytes(bytes);
    std::erase_if(*resident_, [](const auto& entry) { return entry.second.owner.expired(); });
    if (!resident_->contains(bytes.data())) {
      DeviceArray<std::byte> copy(bytes.size());
      copy.write(0, bytes.size(), bytes.data());
      resident_->emplace(bytes.data(), ResidentTable{owner, std::move(copy)});
    }
    return resident_->at(bytes.data()).copy.data();
  }

  std::shared_ptr<ResidentTables> resident_;
  std::vector<DeviceArray<std::byte>> large_, shared_;
  std::vector<std::byte> staged_;  ///< The contents of the last shared block.
};

}  // namespace mcsim::gpu
