#include "core/io/arrays/headed_table.hpp"

#include <algorithm>
#include <utility>

namespace mcsim::volume_io {
namespace {

bool is_blank(std::string_view line) { return cells_of(line).empty(); }

struct Header {
  int line;
  char separator;
  std::vector<std::string_view> cells;
  std::string_view below;
  std::vector<std::string_view> upper_cells{};
};

std::vector<std::string> filled_cells(const std::vector<std::string_view>& cells) {
  std::vector<std::string> filled;
  for (const std::string_view cell : cells) {
    if (!cell.empty()) filled.emplace_back(cell);
  }
  return filled;
}

/// The header tells the separator, so that the rows' decimal commas cannot pass for it.
Header split_header(std::string_view text, int line, std::string_view below) {
  for (const char separator : {';', '\t', '|', ','}) {
    if (separator == '\t' && text.find(",\t") != npos) continue;
    if (const auto cells = split(text, separator); cells.size() > 1)
      return {line, separator, cells, below};
  }
  // Spaces may also lie within the name of a lone column.
  std::string_view rest = below, row;
  while (!rest.empty() && is_blank(row)) row = take_line(rest);
  const auto values = split(without_comment(row), ' ');
  const char separator = values.size() > 1 && number_in(values.back()) ? ' ' : '\n';
  return {line, separator, split(text, separator), below};
}

/// The last of the first run of marked lines. NumPy writes a header as a comment.
std::optional<Header> find_header(std::string_view text, bool (*marks_header)(std::string_view),
                                  std::size_t fewest_headings, bool commented) {
  std::optional<Header> found;
  for (int line = 1; !text.empty(); ++line) {
    const std::string_view whole = take_line(text);
    const std::string_view part = commented && whole.starts_with('#') ? whole.substr(1) : whole;
    if (is_blank(part)) continue;
    Header header = split_header(part, line, text);
    if (std::ranges::any_of(header.cells, marks_header) &&
        filled_cells(header.cells).size() >= fewest_headings) {
      if (found) header.upper_cells = std::move(found->cells);
      found = std::move(header);
    } else if (found) {
      break;
    }
  }
  return found;
}

std::string with_decimal_point(std::string_view cell, int line, DecimalMarks& marks) {
  std::string text(cell);
  const std::string_view number = cell.substr(0, cell.find_first_not_of("0123456789.,+-eE\u2212"));
  if (!number_in(number)) return text;
  marks.note(number, line);
  if (const std::size_t comma = number.find(','); comma != npos) text[comma] = '.';
  return text;
}

/// A '#' starts a comment only once every column has begun. Before that it is part of a cell, as in
/// "sample #2".
std::vector<std::string_view> row_cells(std::string_view text, const Header& header) {
  constexpr int most_marks = 16;  // Keeps the time linear in the length of the line.
  std::size_t end = without_comment(text).size();
  for (int mark = 0; mark < most_marks && end < text.size(); ++mark) {
    std::vector<std::string_view> cells = split(text.substr(0, end), header.separator);
    if (cells.size() >= header.cells.size()) return cells;
    end += 1 + without_comment(text.substr(end + 1)).size();
  }
  return split(text, header.separator);
}

bool starts_with_digit(std::string_view text) {
  return !text.empty() && text.front() >= '0' && text.front() <= '9';
}

/// A number, which a unit may follow.
bool is_quantity(std::string_view cell) {
  const std::size_t end = std::min(cell.find_first_not_of("0123456789.,+-eE"), cell.size());
  return number_in(cell.substr(0, end)) && split(cell.substr(end), ' ').size() <= 1;
}

/// Tells rows whose name starts with '#', as in "#1,0.1", from comments and from rows that were
/// commented out. Either can be meant only where the first column holds names.
class HashLines {
 public:
  HashLines(const Header& header, bool (*marks_header)(std::string_view))
      : header_(header), starts_with_values_(marks_header(header.cells.front())) {
    std::size_t rows = 0, numbers = 0;
    for (std::string_view text = header.below; !text.empty();) {
      const std::string_view row = take_line(text);
      if (is_blank(row)) continue;
      ++rows;
      if (is_quantity(split(row, header.separator).front())) ++numbers;
    }
    starts_with_numbers_ = rows > 0 && 2 * numbers >= rows;
  }

  /// `text` has nothing but separators and quotes before its first '#', if it has one.
  bool is_row(std::string_view text, int line) {
    if (starts_with_values_ || text.find('#') == npos) return false;
    const std::vector<std::string_view> cells = row_cells(text, header_);
    if (cells.size() < 2 || cells.size() < filled_cells(header_.cells).size()) return false;
    const std::string_view name = cells.front();
    const bool has_values = std::any_of(cells.begin() + 1, cells.end(), is_quantity);
    if (text.starts_with('"') || !name.starts_with('#')) return has_values;

    const bool is_numbered = starts_with_digit(name.substr(1));
    if (is_numbered && !starts_with_numbers_) return has_values || name.find(' ') == npos;
    if (!has_values) return false;
    if (is_numbered ||
        (!starts_with_numbers_ && name.starts_with("# ") && starts_with_digit(name.substr(2)))) {
      skipped_.push_back(line);
    } else if (!starts_with_numbers_ && name.find(' ') == npos) {
      taken_.push_back(line);
      return true;
    }
    return false;
  }

  [[nodiscard]] std::vector<Remark> doubts() const {
    std::vector<Remark> doubts;
    const auto add = [&](const std::vector<int>& lines, const std::string& reading) {
      if (lines.empty()) return;
      const std::string more =
          lines.size() > 1 ? ", like " + std::to_string(lines.size() - 1) + " more," : "";
      doubts.push_back({lines.front(), "this line starts with '#' and" + more + " was " + reading});
    };
    add(skipped_, "skipped as a comment; if it is a row, remove the '#', and if not, the line");
    add(taken_,
        "read as a row; if it is one, put its first cell in quotes, and if it is a comment, put a "
        "space after the '#'");
    return doubts;
  }

 private:
  const Header& header_;
  bool starts_with_values_, starts_with_numbers_ = false;
  std::vector<int> skipped_, taken_;
};

/// Leaves out unnamed columns on the left, such as the index that pandas writes.
std::vector<std::string> named_cells(std::string_view text, int line, const Header& header,
                                     DecimalMarks& marks, const std::string& file) {
  std::vector<std::string_view> cells = row_cells(text, header);
  cells.resize(std::max(cells.size(), header.cells.size()));
  std::vector<std::string> named;
  for (std::size_t index = 0; index < cells.size(); ++index) {
    if (index < header.cells.size() && !header.cells[index].empty()) {
      named.push_back(with_decimal_point(cells[index], line, marks));
    } else if (!named.empty() && !cells[index].empty()) {
      fail_at(file, line,
              shown(cells[index]) + " is in a column that the header on line " +
                  std::to_string(header.line) + " does not name" +
                  (header.separator == ',' ? "; write numbers with a point and no commas" : ""));
    }
  }
  return named;
}

}  // namespace

HeadedTable read_headed_table(const std::filesystem::path& file,
                              bool (*marks_header)(std::string_view), const std::string& mark) {
  std::optional<HeadedTable> table = find_headed_table(file, marks_header, 1);
  if (!table) fail_at(file.string(), 1, "no row is a header that names a column by " + mark);
  return std::move(*table);
}

std::optional<HeadedTable> find_headed_table(const std::filesystem::path& file,
                                             bool (*marks_header)(std::string_view),
                                             std::size_t fewest_headings) {
  constexpr std::size_t most_bytes = 16'000'000, most_cells = 4'000'000;
  const std::string name = file.string();
  const std::string bytes = read_text(file, most_bytes);
  std::optional<Header> header = find_header(bytes, marks_header, fewest_headings, false);
  if (!header) header = find_header(bytes, marks_header, fewest_headings, true);
  if (!header) return std::nullopt;
  HeadedTable table{
      header->line, filled_cells(header->cells), {}, filled_cells(header->upper_cells)};
  if (table.upper_headings.size() != table.headings.size()) table.upper_headings.clear();
  std::string_view text = bytes;
  for (int line = 1; line < header->line; ++line) add_remark(table.remarks, line, take_line(text));

  DecimalMarks marks;
  HashLines hash_lines(*header, marks_header);
  text = header->below;
  for (int line = header->line + 1; !text.empty(); ++line) {
    const std::string_view row = take_line(text);
    const bool is_row = !is_blank(row) || hash_lines.is_row(row, line);
    add_remark(table.remarks, line, row.substr(without_comment(row).size()));
    if (!is_row) continue;
    table.rows.push_back({line, named_cells(row, line, *header, marks, name)});
    if (table.rows.size() * header->cells.size() > most_cells) {
      fail_at(name, line, "there can be at most " + std::to_string(most_cells) + " cells");
    }
  }
  if (table.rows.empty()) fail_at(name, header->line, "there are no rows below this header");
  marks.check(name);
  table.doubts = hash_lines.doubts();
  return table;
}

}  // namespace mcsim::volume_io
