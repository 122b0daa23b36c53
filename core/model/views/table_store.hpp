#pragma once

#include <cstddef>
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

 private:
  /// The copy is aligned to at least 16 bytes.
  virtual const void* keep_bytes(std::span<const std::byte> bytes) = 0;
};

class HostTables final : public TableStore {
  const void* keep_bytes(std::span<const std::byte> bytes) override {
    return tables_.emplace_back(bytes.begin(), bytes.end()).data();
  }
  std::vector<std::vector<std::byte>> tables_;
};

}  // namespace mcsim
