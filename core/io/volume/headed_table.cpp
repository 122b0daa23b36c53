#include "core/io/volume/headed_table.hpp"

#include <algorithm>
#include <utility>

#include "core/io/volume/text_cells.hpp"

namespace mcsim::volume_io {
namespace {

bool is_blank(std::string_view line) { return cells_of(line).empty(); }

struct Header {
  int line;
  char separator;
  std::vector<std::string_view> cells;
  std::string_view below;
};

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
                                  bool commented) {
  std::optional<Header> found;
  for (int line = 1; !text.empty(); ++line) {
    const std::string_view whole = take_line(text);
    const std::string_view part = commented && whole.starts_with('#') ? whole.substr(1) : whole;
    if (is_blank(part)) continue;
    Header header = split_header(part, line, text);
    if (std::ranges::any_of(header.cells, marks_header)) {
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

/// Leaves out unnamed columns on the left, such as the index that pandas writes.
std::vector<std::string> named_cells(std::string_view text, int line, const Header& header,
                                     DecimalMarks& marks, const std::string& file) {
  std::vector<std::string_view> cells = split(without_comment(text), header.separator);
  if (cells.size() < header.cells.size()) cells = split(text, header.separator);  // "sample #2"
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
  std::optional<HeadedTable> table = find_headed_table(file, marks_header);
  if (!table) fail_at(file.string(), 1, "no row is a header that names a column by " + mark);
  return std::move(*table);
}

std::optional<HeadedTable> find_headed_table(const std::filesystem::path& file,
                                             bool (*marks_header)(std::string_view)) {
  constexpr std::size_t most_bytes = 16'000'000, most_cells = 4'000'000;
  const std::string name = file.string();
  const std::string bytes = read_text(file, most_bytes);
  std::optional<Header> header = find_header(bytes, marks_header, false);
  if (!header) header = find_header(bytes, marks_header, true);
  if (!header) return std::nullopt;
  HeadedTable table{header->line, {}, {}};
  for (const std::string_view cell : header->cells) {
    if (!cell.empty()) table.headings.emplace_back(cell);
  }
  DecimalMarks marks;
  std::string_view text = header->below;
  for (int line = header->line + 1; !text.empty(); ++line) {
    const std::string_view row = take_line(text);
    if (is_blank(row)) continue;
    table.rows.push_back({line, named_cells(row, line, *header, marks, name)});
    if (table.rows.size() * header->cells.size() > most_cells) {
      fail_at(name, line, "there can be at most " + std::to_string(most_cells) + " cells");
    }
  }
  if (table.rows.empty()) fail_at(name, header->line, "there are no rows below this header");
  marks.check(name);
  return table;
}

}  // namespace mcsim::volume_io
