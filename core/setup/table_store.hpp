// Where set-up puts the tables that kernels read.
#pragma once

#include <cstddef>
#include <cstdint>
#include <map>
#include <memory>
#include <span>
#include <vector>

#include "core/scenario/spatial/grid_tables.hpp"

namespace mcsim {

/// Returns the size of a table in 32 bits, which is how kernels count and index.
template <class Table>
std::uint32_t count_of(const Table& table) {
  return static_cast<std::uint32_t>(table.size());
}

/// Copies tables to the memory that a back end's kernels read, and owns the copies. Set-up code
/// builds a table in a vector, passes it here, and puts the pointer that it gets into a kernel's
/// view. So the same code serves the CPU and a GPU.
class TableStore {
 public:
  virtual ~TableStore() = default;

  template <class T>
  const T* keep(const std::vector<T>& table) {
    if (table.empty()) return nullptr;
    return static_cast<const T*>(keep_bytes(std::as_bytes(std::span(table))));
  }

  /// Like `keep`, for a table that `owner` keeps alive and unchanged. Cases that share the table
  /// get the same copy.
  template <class T>
  const T* share(const std::vector<T>& table, const std::shared_ptr<const void>& owner) {
    if (table.empty()) return nullptr;
    Shared& shared = shared_tables_[table.data()];
    if (!shared.owner) shared = {owner, share_bytes(std::as_bytes(std::span(table)), owner)};
    return static_cast<const T*>(shared.copy);
  }

 private:
  /// The copy is aligned to at least 16 bytes.
  virtual const void* keep_bytes(std::span<const std::byte> bytes) = 0;
  virtual const void* share_bytes(std::span<const std::byte> bytes,
                                  const std::shared_ptr<const void>& owner) = 0;

  struct Shared {
    std::shared_ptr<const void> owner;
    const void* copy = nullptr;
  };
  std::map<const void*, Shared> shared_tables_;
};

inline CellGrids share_grids(const GridTables& tables, const std::shared_ptr<const void>& owner,
                             TableStore& store) {
  return {store.share(tables.nodes, owner), store.share(tables.cells, owner),
          store.share(tables.lists, owner)};
}

/// This is the store for the CPU. It reads shared tables where they are.
class HostTables final : public TableStore {
  const void* keep_bytes(std::span<const std::byte> bytes) override {
    return tables_.emplace_back(bytes.begin(), bytes.end()).data();
  }
  const void* share_bytes(std::span<const std::byte> bytes,
                          const std::shared_ptr<const void>& /*owner*/) override {
    return bytes.data();
  }

  std::vector<std::vector<std::byte>> tables_;
};

}  // namespace mcsim
