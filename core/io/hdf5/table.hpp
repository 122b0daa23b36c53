// Tables of any length, as one array for each column. Neither side has more than a few chunks of
// rows in memory.
#pragma once

#include <cstddef>
#include <cstdint>
#include <functional>
#include <string>
#include <vector>

#include "core/io/hdf5/arrays.hpp"
#include "core/io/hdf5/hdf5.hpp"
#include "core/io/hdf5/saved_file.hpp"

namespace mcsim::h5 {

/// One array of a table, with an element or a short row of elements for each row.
struct Column {
  std::string name;
  hid_t (*type)();
  std::size_t element_bytes;
  std::string units;
  std::uint64_t width;         ///< The length of its second axis, or 0 if it has none.
  bool may_be_absent = false;  ///< It is of floats, and reads as NaN from a file that lacks it.

  [[nodiscard]] std::size_t row_bytes() const {
    return element_bytes * std::max<std::uint64_t>(width, 1);
  }
  [[nodiscard]] Extents shape(std::uint64_t rows) const {
    return width == 0 ? Extents{rows} : Extents{rows, width};
  }
};

template <class T = std::uint64_t>
Column column(std::string name, std::string units = dimensionless, std::uint64_t width = 0) {
  return {std::move(name), type_of<T>, sizeof(T), std::move(units), width};
}

/// Says where a table lies in a file, and which columns it has.
struct Table {
  std::string group;
  std::string dimension;  ///< The axis of its rows.
  std::vector<Column> columns;

  [[nodiscard]] std::uint64_t chunk_rows() const;
};

/// Consecutive rows in memory, by column.
class Rows {
 public:
  Rows() = default;
  Rows(const Table& table, std::uint64_t count);

  [[nodiscard]] std::uint64_t size() const { return size_; }
  [[nodiscard]] std::span<std::byte> bytes(std::size_t column) { return columns_[column]; }
  [[nodiscard]] std::span<const std::byte> bytes(std::size_t column) const {
    return columns_[column];
  }
  template <class T = std::uint64_t>
  [[nodiscard]] T* cells(std::size_t column) {
    return reinterpret_cast<T*>(columns_[column].data());
  }
  template <class T = std::uint64_t>
  [[nodiscard]] const T* cells(std::size_t column) const {
    return reinterpret_cast<const T*>(columns_[column].data());
  }

 private:
  std::uint64_t size_ = 0;
  std::vector<std::vector<std::byte>> columns_;
};

/// Appends rows to a table whose length is not known beforehand. It fills one chunk at a time, and
/// the ChunkWriter compresses the full ones.
class TableWriter {
 public:
  /// Puts `count` of the new rows, from number `first` on, into `rows` from row `at` on. Threads
  /// may call it at the same time.
  using FillRows =
      std::function<void(std::uint64_t first, std::uint64_t count, Rows& rows, std::uint64_t at)>;

  TableWriter(hid_t group, Table table, ChunkWriter& chunks);

  void append(std::uint64_t count, const FillRows& fill);
  void append(const Rows& rows, std::uint64_t first, std::uint64_t count);

  /// One row, of values that have exactly the columns' types.
  template <class... T>
  void add(T... values) {
    std::size_t index = 0;
    ((pending_.cells<T>(index++)[rows_ % chunk_rows_] = values), ...);
    advance(1);
  }

  /// `second_axis` is that of the columns that have one. Returns the columns' datasets.
  std::vector<Handle> finish(const Dimension* second_axis = nullptr);

 private:
  void advance(std::uint64_t count);
  void grow_to(std::uint64_t rows);
  void queue_pending(std::uint64_t first_row);
  void write_short_table();
  [[nodiscard]] Extents corner(std::size_t column, std::uint64_t row) const;

  hid_t group_;
  Table table_;
  ChunkWriter& chunks_;
  std::uint64_t chunk_rows_;
  std::uint64_t rows_ = 0;
  Rows pending_;  ///< The chunk that is being filled.
  std::vector<Handle> datasets_;
};

/// Throws Error unless all the columns are as long.
std::uint64_t count_rows(hid_t root, const Table& table);
Rows read_rows(hid_t root, const Table& table, std::uint64_t first, std::uint64_t count);
Rows read_rows(hid_t root, const Table& table);

/// Reads ranges of a table's rows. It keeps the rest of the last chunk that it read, because a
/// sweep makes many short reads in a row.
class TableReader {
 public:
  using Take = std::function<void(const Rows& rows, std::uint64_t first, std::uint64_t count)>;

  TableReader(SavedFile file, Table table);

  /// Hands over the rows piece by piece. Throws InputError if they cannot be read.
  void read(std::uint64_t first, std::uint64_t count, const Take& take);

 private:
  SavedFile file_;
  Table table_;
  std::uint64_t window_first_ = 0;
  Rows window_;
};

}  // namespace mcsim::h5

namespace mcsim {

/// The consecutive rows of a table in /state that belong to one case.
struct RowSpan {
  std::uint64_t first = 0, count = 0;
};

/// Gives each case in turn its rows of a table. Throws h5::Error if the rows are too few or too
/// many.
class RowCursor {
 public:
  explicit RowCursor(std::uint64_t rows) : rows_(rows) {}

  RowSpan take(std::uint64_t count) {
    if (count > rows_ - next_) throw h5::Error("/state counts rows that it does not have");
    next_ += count;
    return {next_ - count, count};
  }

  void check_exhausted() const {
    if (next_ != rows_) throw h5::Error("/state has rows that belong to no case");
  }

 private:
  std::uint64_t rows_, next_ = 0;
};

}  // namespace mcsim
