// Rows of numbers, as spreadsheets and scripts save them.
#pragma once

#include <cstddef>
#include <filesystem>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

namespace mcsim::volume_io {

struct TextTable {
  std::size_t columns = 0;
  std::vector<double> values;  ///< Row by row, and finite.
  std::vector<int> lines;      ///< Of each row, from 1.
  /// The last line above the rows that could be one of them with a mistake in it, or 0.
  int doubtful_heading = 0;
};

/// Skips headings above the numbers, blank rows and `#` comments. Throws InputError, as
/// "FILE:LINE: cause", on anything else that is not a number, and on more than `most` numbers.
TextTable read_text_table(const std::filesystem::path& file, std::size_t most);

struct HeadedTable {
  struct Row {
    int line;
    std::vector<std::string> cells;  ///< One for each heading. Numbers have decimal points.
  };

  int header_line = 0;
  std::vector<std::string> headings;
  std::vector<Row> rows;  ///< At least one.
};

/// The same for a table of named columns, whose cells may be any text. Its header is the row with a
/// cell that `marks_header`, which messages describe as `mark`.
HeadedTable read_headed_table(const std::filesystem::path& file,
                              bool (*marks_header)(std::string_view), const std::string& mark);

/// The same, but nothing if no row is such a header.
std::optional<HeadedTable> find_headed_table(const std::filesystem::path& file,
                                             bool (*marks_header)(std::string_view));

}  // namespace mcsim::volume_io
