#pragma once

#include <cstddef>
#include <map>
#include <memory>
#include <span>
#include <vector>

namespace mcsim {

/// Copies tables to the memory that a back end's kernels read, and owns the copies.
class TableStore {
 public:
  virtual ~TableStore() = default;

  template <class T>
  const T* keep(const std::vector<T>& table) {
    if (table.empty()) return nullptr;
    return static_cast<const T*>(keep_bytes(std::as_bytes(std::span(table))));
  }

  /// For a table that `owner` keeps alive and unchanged. Cases that share it get the same copy.
  template <class T>
  const T* share(const std::vector<T>& table, std::shared_ptr<const void> owner) {
    if (table.empty()) return nullptr;
    Shared& shared = shared_tables_[table.data()];
    if (!shared.owner) shared = {std::move(owner), share_bytes(std::as_bytes(std::span(table)))};
    return static_cast<const T*>(shared.copy);
  }

 private:
  /// The copy is aligned to at least 16 bytes.
  virtual const void* keep_bytes(std::span<const std::byte> bytes) = 0;
  virtual const void* share_bytes(std::span<const std::byte> bytes) { return keep_bytes(bytes); }

  struct Shared {
    std::shared_ptr<const void> owner;
    const void* copy = nullptr;
  };
  std::map<const void*, Shared> shared_tables_;
};

class HostTables final : public TableStore {
  const void* keep_bytes(std::span<const std::byte> bytes) override {
    return tables_.emplace_back(bytes.begin(), bytes.end()).data();
  }
  const void* share_bytes(std::span<const std::byte> bytes) override { return bytes.data(); }

  std::vector<std::vector<std::byte>> tables_;
};

}  // namespace mcsim
