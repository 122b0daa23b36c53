// Text tables of named columns, whose cells may be any text.
#pragma once

#include <filesystem>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "core/io/arrays/text_cells.hpp"

namespace mcsim::volume_io {

/// The cells of a table as text, under their headings, with the lines that messages need.
struct HeadedTable {
  struct Row {
    int line;
    std::vector<std::string> cells;  ///< One for each heading. Numbers have decimal points.
  };

  int header_line = 0;
  std::vector<std::string> headings;
  std::vector<Row> rows;  ///< At least one.
  /// The line just above the headings, if it could be the header too, and has as many cells. One
  /// of the two is then likely to be a row of units.
  std::vector<std::string> upper_headings{};
  std::vector<Remark> remarks{};  ///< The titles and comments.
  /// For the user: how lines were read that could be either rows or comments, and the remedy.
  std::vector<Remark> doubts{};
};

/// The header is the row with a cell that `marks_header`, which messages describe as `mark`. Throws
/// InputError, as "FILE:LINE: cause".
HeadedTable read_headed_table(const std::filesystem::path& file,
                              bool (*marks_header)(std::string_view), const std::string& mark);

/// The same, but nothing if no row with at least `fewest_headings` is such a header.
std::optional<HeadedTable> find_headed_table(const std::filesystem::path& file,
                                             bool (*marks_header)(std::string_view),
                                             std::size_t fewest_headings);

}  // namespace mcsim::volume_io
