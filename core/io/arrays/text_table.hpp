// Rows of numbers, as spreadsheets and scripts save them.
#pragma once

#include <cstddef>
#include <filesystem>
#include <vector>

#include "core/io/arrays/text_cells.hpp"

namespace mcsim::volume_io {

/// A rectangle of numbers, with the lines that messages need.
struct TextTable {
  std::size_t columns = 0;
  std::vector<double> values;  ///< Row by row, and finite.
  std::vector<int> lines;      ///< Each row's line in the file, counted from 1.
  /// The last line above the rows that could be one of them with a mistake in it, or 0.
  int doubtful_heading = 0;
  std::vector<Remark> remarks;  ///< The titles, headings and comments.
};

/// Skips headings above the numbers, blank rows and `#` comments. Throws InputError, as
/// "FILE:LINE: cause", on anything else that is not a number, and on more than `most` numbers.
TextTable read_text_table(const std::filesystem::path& file, std::size_t most);

}  // namespace mcsim::volume_io
