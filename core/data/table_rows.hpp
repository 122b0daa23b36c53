// The rows of the tables that are compiled in.
#pragma once

#include <algorithm>
#include <string_view>
#include <vector>

#include "core/scenario/parse_number.hpp"

namespace mcsim {

struct TableRow {
  std::vector<std::string_view> words;
  std::vector<double> numbers;
};

/// `text` has commas between its cells and one line of headings, and must outlive the rows.
inline std::vector<TableRow> table_rows(std::string_view text) {
  std::vector<TableRow> rows;
  text.remove_prefix(text.find('\n'));
  while (text.size() > 1) {
    if (text.front() == '\n') rows.emplace_back();
    const std::string_view cell = text.substr(1, text.find_first_of(",\n", 1) - 1);
    if (const std::optional<double> number = parse_double(cell)) {
      rows.back().numbers.push_back(*number);
    } else {
      rows.back().words.push_back(cell);
    }
    text.remove_prefix(1 + cell.size());
  }
  return rows;
}

}  // namespace mcsim
