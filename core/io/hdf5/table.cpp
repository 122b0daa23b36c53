#include "core/io/hdf5/table.hpp"

#include <algorithm>
#include <cstring>

namespace mcsim::h5 {

std::uint64_t Table::chunk_rows() const {
  constexpr std::uint64_t most_rows = 8192;
  constexpr std::uint64_t most_bytes = 1 << 19;
  std::uint64_t rows = most_rows;
  for (const Column& entry : columns) rows = std::min(rows, most_bytes / entry.row_bytes());
  return std::max<std::uint64_t>(rows, 1);
}

Rows::Rows(const Table& table, std::uint64_t count) : size_(count) {
  for (const Column& entry : table.columns) columns_.emplace_back(count * entry.row_bytes());
}

TableWriter::TableWriter(hid_t group, Table table, ChunkWriter& chunks)
    : group_(group),
      table_(std::move(table)),
      chunks_(chunks),
      chunk_rows_(table_.chunk_rows()),
      pending_(table_, chunk_rows_) {}

void TableWriter::append(std::uint64_t count, const FillRows& fill) {
  for (std::uint64_t first = 0; first < count;) {
    const std::uint64_t at = rows_ % chunk_rows_;
    const std::uint64_t whole_chunks = (count - first) / chunk_rows_;
    if (at != 0 || whole_chunks < 2 * static_cast<std::uint64_t>(chunks_.threads())) {
      const std::uint64_t taken = std::min(count - first, chunk_rows_ - at);
      fill(first, taken, pending_, at);
      advance(taken);
      first += taken;
      continue;
    }
    // With enough chunks for all the threads, they do the filling too.
    grow_to(rows_ + whole_chunks * chunk_rows_);
    parallel_for(whole_chunks, chunks_.threads(), [&](std::uint64_t chunk) {
      Rows rows(table_, chunk_rows_);
      fill(first + chunk * chunk_rows_, chunk_rows_, rows, 0);
      for (std::size_t index = 0; index < datasets_.size(); ++index) {
        chunks_.store({datasets_[index], table_.columns[index].element_bytes},
                      corner(index, rows_ + chunk * chunk_rows_), rows.bytes(index));
      }
    });
    rows_ += whole_chunks * chunk_rows_;
    first += whole_chunks * chunk_rows_;
  }
}

void TableWriter::append(const Rows& rows, std::uint64_t first, std::uint64_t count) {
  append(count, [&](std::uint64_t skipped, std::uint64_t taken, Rows& to, std::uint64_t at) {
    for (std::size_t index = 0; index < table_.columns.size(); ++index) {
      const std::size_t size = table_.columns[index].row_bytes();
      std::memcpy(&to.bytes(index)[at * size], &rows.bytes(index)[(first + skipped) * size],
                  taken * size);
    }
  });
}

std::vector<Handle> TableWriter::finish(const Dimension* second_axis) {
  if (datasets_.empty()) {
    write_short_table();
  } else if (const std::uint64_t rest = rows_ % chunk_rows_; rest > 0) {
    for (std::size_t index = 0; index < datasets_.size(); ++index) {
      std::ranges::fill(pending_.bytes(index).subspan(rest * table_.columns[index].row_bytes()),
                        std::byte{});
    }
    queue_pending(rows_ - rest);
  }
  chunks_.flush();

  const Dimension rows = ArrayWriter(group_, chunks_).dimension(table_.dimension, rows_);
  for (std::size_t index = 0; index < datasets_.size(); ++index) {
    const Column& entry = table_.columns[index];
    label(datasets_[index], entry.units,
          entry.width == 0 ? Dimensions{&rows} : Dimensions{&rows, second_axis});
  }
  return std::move(datasets_);
}

void TableWriter::advance(std::uint64_t count) {
  rows_ += count;
  if (rows_ % chunk_rows_ == 0) queue_pending(rows_ - chunk_rows_);
}

void TableWriter::grow_to(std::uint64_t rows) {
  for (std::size_t index = 0; index < table_.columns.size(); ++index) {
    const Column& entry = table_.columns[index];
    if (index < datasets_.size()) {
      resize(datasets_[index], entry.shape(rows));
    } else {
      datasets_.push_back(create_dataset(group_, entry.name, entry.type(), entry.shape(rows),
                                         {.chunk = entry.shape(chunk_rows_), .grows = true}));
    }
  }
}

void TableWriter::queue_pending(std::uint64_t first_row) {
  grow_to(rows_);
  for (std::size_t index = 0; index < datasets_.size(); ++index) {
    chunks_.queue({datasets_[index], table_.columns[index].element_bytes}, corner(index, first_row),
                  pending_.bytes(index));
  }
}

void TableWriter::write_short_table() {
  for (std::size_t index = 0; index < table_.columns.size(); ++index) {
    const Column& entry = table_.columns[index];
    const Extents shape = entry.shape(rows_);
    const auto bytes = pending_.bytes(index).first(rows_ * entry.row_bytes());
    if (element_count(shape) < min_compressed_elements) {
      datasets_.push_back(write_small(group_, entry.name, entry.type(), shape, bytes.data()));
    } else {
      datasets_.push_back(create_dataset(group_, entry.name, entry.type(), shape, {shape}));
      chunks_.queue({datasets_.back(), entry.element_bytes}, corner(index, 0), bytes);
    }
  }
}

Extents TableWriter::corner(std::size_t column, std::uint64_t row) const {
  return table_.columns[column].width == 0 ? Extents{row} : Extents{row, 0};
}

std::uint64_t count_rows(hid_t root, const Table& table) {
  const Handle group = open(root, table.group);
  const std::uint64_t rows = only(shape_of(open(group, table.dimension)));
  for (const Column& entry : table.columns) {
    if (entry.may_be_absent && !has_child(group, entry.name)) continue;
    if (shape_of(open(group, entry.name)) != entry.shape(rows)) {
      throw Error("/" + table.group + "/" + entry.name + " has the wrong shape");
    }
  }
  return rows;
}

Rows read_rows(hid_t root, const Table& table, std::uint64_t first, std::uint64_t count) {
  const Handle group = open(root, table.group);
  std::size_t row_bytes = 0;
  for (const Column& entry : table.columns) row_bytes += entry.row_bytes();
  Rows rows(table, room_for({count}, row_bytes));
  for (std::size_t index = 0; index < table.columns.size(); ++index) {
    const Column& entry = table.columns[index];
    const Extents box = entry.shape(count);
    if (entry.may_be_absent && !has_child(group, entry.name)) {
      std::fill_n(rows.cells<float>(index), element_count(box),
                  std::numeric_limits<float>::quiet_NaN());
      continue;
    }
    Extents corner(box.size());
    corner[0] = first;
    read_box(open(group, entry.name), entry.type(), corner, box, rows.bytes(index).data());
  }
  return rows;
}

Rows read_rows(hid_t root, const Table& table) {
  return read_rows(root, table, 0, count_rows(root, table));
}

TableReader::TableReader(SavedFile file, Table table)
    : file_(std::move(file)), table_(std::move(table)) {}

void TableReader::read(std::uint64_t first, std::uint64_t count, const Take& take) {
  constexpr std::uint64_t most_chunks = 16;
  const std::uint64_t chunk_rows = table_.chunk_rows();
  for (const std::uint64_t end = first + count; first < end;) {
    if (first < window_first_ || first >= window_first_ + window_.size()) {
      window_ = {};
      window_first_ = first - first % chunk_rows;
      const auto chunks =
          std::clamp<std::uint64_t>((end - window_first_) / chunk_rows, 1, most_chunks);
      window_ = file_.read([&](hid_t root) {
        const std::uint64_t rows =
            only(shape_of(open(root, table_.group + "/" + table_.dimension)));
        if (end > rows) throw Error("/" + table_.group + " is too short");
        return read_rows(root, table_, window_first_,
                         std::min(chunks * chunk_rows, rows - window_first_));
      });
    }
    const std::uint64_t window_end = window_first_ + window_.size();
    const std::uint64_t taken = std::min(end, window_end) - first;
    take(window_, first - window_first_, taken);
    first += taken;
    if (first == window_end) window_ = {};
  }
}

}  // namespace mcsim::h5
