// Text tables of named columns, whose cells may be any text.
#pragma once

#include <filesystem>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

namespace mcsim::volume_io {

struct HeadedTable {
  struct Row {
    int line;
    std::vector<std::string> cells;  ///< One for each heading. Numbers have decimal points.
  };

  int header_line = 0;
  std::vector<std::string> headings;
  std::vector<Row> rows;  ///< At least one.
};

/// The header is the row with a cell that `marks_header`, which messages describe as `mark`. Throws
/// InputError, as "FILE:LINE: cause".
HeadedTable read_headed_table(const std::filesystem::path& file,
                              bool (*marks_header)(std::string_view), const std::string& mark);

/// The same, but nothing if no row is such a header.
std::optional<HeadedTable> find_headed_table(const std::filesystem::path& file,
                                             bool (*marks_header)(std::string_view));

}  // namespace mcsim::volume_io
