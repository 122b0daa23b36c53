// Which rows of a table in /state belong to a case.
#pragma once

#include <cstdint>

#include "core/io/hdf5/hdf5.hpp"

namespace mcsim {

struct RowSpan {
  std::uint64_t first = 0, count = 0;
};

/// Deals out a table's rows in turn. Throws h5::Error if they are too few or too many.
class RowDealer {
 public:
  explicit RowDealer(std::uint64_t rows) : rows_(rows) {}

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
