#include "core/io/volume/text_table.hpp"

#include <algorithm>
#include <charconv>
#include <cmath>
#include <map>
#include <optional>
#include <string>
#include <string_view>

#include "core/io/import/whole_file.hpp"
#include "core/model/errors.hpp"

namespace mcsim::volume_io {
namespace {

constexpr std::size_t most_bytes_per_number = 32;
constexpr std::size_t npos = std::string_view::npos;

std::string_view trimmed(std::string_view text) {
  for (std::size_t before = npos; before != text.size();) {
    before = text.size();
    for (const std::string_view padding : {" ", "\t", "\"", "\u00A0"}) {
      if (text.starts_with(padding)) text.remove_prefix(padding.size());
      if (text.ends_with(padding)) text.remove_suffix(padding.size());
    }
  }
  return text;
}

/// Cuts at separators outside quotes. Only a run of spaces counts as one.
std::vector<std::string_view> split(std::string_view line, char separator) {
  std::vector<std::string_view> cells;
  bool quoted = false;
  for (std::size_t start = 0, end = 0; end <= line.size(); ++end) {
    if (end < line.size() && line[end] == '"') quoted = !quoted;
    if (end < line.size() && (quoted || line[end] != separator)) continue;
    const std::string_view cell = trimmed(line.substr(start, end - start));
    if (!cell.empty() || separator != ' ') cells.push_back(cell);
    start = end + 1;
  }
  return cells;
}

/// A spreadsheet's error starts as a comment does, but stands for a cell.
std::string_view without_comment(std::string_view line) {
  const std::size_t mark = line.find('#');
  if (mark == npos) return line;
  for (const std::string_view error :
       {"#DIV/0!", "#N/A", "#NAME?", "#NULL!", "#NUM!", "#REF!", "#VALUE!"}) {
    if (line.substr(mark).starts_with(error)) return line;
  }
  return line.substr(0, mark);
}

/// Without empty cells at the end. Commas come late, because they may be decimal ones.
std::vector<std::string_view> cells_of(std::string_view line) {
  line = without_comment(line);
  line = line.substr(0, line.find_last_not_of(" \t") + 1);
  std::vector<std::string_view> cells;
  for (const char separator : {';', '\t', '|', ',', ' '}) {
    if (separator == '\t' && line.find(",\t") != npos) continue;
    cells = split(line, separator);
    if (cells.size() > 1) break;
  }
  while (!cells.empty() && cells.back().empty()) cells.pop_back();
  return cells;
}

std::optional<double> number_in(std::string_view cell) {
  constexpr std::string_view typographic_minus = "\u2212";
  std::string text(cell.substr(cell.starts_with('+') ? 1 : 0));
  if (const std::size_t at = text.find(typographic_minus); at != npos)
    text.replace(at, typographic_minus.size(), "-");
  std::ranges::replace(text, ',', '.');
  double value = 0;
  const auto [end, error] = std::from_chars(text.data(), text.data() + text.size(), value);
  if (error != std::errc{} || end != text.data() + text.size() || !std::isfinite(value))
    return std::nullopt;
  return value;
}

/// Such as "1,234", but not "0,234" or "1,23".
bool may_group_thousands(std::string_view cell, std::size_t mark) {
  return mark >= 1 && mark <= 3 && cell.size() == mark + 4 && cell.front() != '0' &&
         cell.find_first_of("eE") == npos;
}

std::string shown(std::string_view cell) {
  constexpr std::size_t longest = 40;
  return cell.empty() ? "an empty cell" : "'" + std::string(cell.substr(0, longest)) + "'";
}

[[noreturn]] void fail_at(const std::string& file, int line, const std::string& cause) {
  throw InputError(file + ":" + std::to_string(line), cause);
}

/// Makes sure that a file's commas within numbers are decimal ones.
class DecimalMarks {
 public:
  void note(std::string_view cell, int line) {
    if (point_line_ == 0 && cell.find('.') != npos) point_line_ = line;
    const std::size_t comma = cell.find(',');
    if (comma == npos) return;
    commas_are_decimal_ = commas_are_decimal_ || !may_group_thousands(cell, comma);
    if (comma_line_ > 0) return;
    comma_line_ = line;
    first_comma_ = cell;
  }

  void check(const std::string& file) const {
    if (comma_line_ > 0 && point_line_ > 0) {
      fail_at(file, comma_line_,
              shown(first_comma_) + " has a comma, but line " + std::to_string(point_line_) +
                  " has a decimal point; write all numbers with a point and no commas");
    }
    if (comma_line_ > 0 && !commas_are_decimal_) {
      fail_at(file, comma_line_,
              "the comma in " + shown(first_comma_) +
                  " could mark decimals or thousands; write numbers with a point and no commas");
    }
  }

 private:
  int point_line_ = 0, comma_line_ = 0;  ///< Of the first number with each.
  std::string first_comma_;
  bool commas_are_decimal_ = false;
};

class TableReader {
 public:
  TableReader(const std::filesystem::path& file, std::size_t most)
      : file_(file.string()), most_(most) {}

  void add_line(std::string_view text) {
    ++line_;
    std::vector<std::string_view> cells = cells_of(text);
    if (cells.empty()) return;
    const auto margin = std::ranges::find_if_not(cells, &std::string_view::empty) - cells.begin();
    cells.erase(cells.begin(), cells.begin() + margin);
    if (table_.lines.empty()) {
      const auto numbers =
          std::ranges::count_if(cells, [](auto cell) { return number_in(cell).has_value(); });
      if (numbers < std::ssize(cells)) {
        if (numbers > 0) headings_with_numbers_[cells.size()] = line_;
        return;
      }
      margin_ = margin;
      table_.columns = cells.size();
      table_.doubtful_heading = headings_with_numbers_[cells.size()];
    }
    for (const std::string_view cell : cells) add_number(cell);
    if (cells.size() != table_.columns || margin != margin_) {
      fail(line_, "this row has " + std::to_string(cells.size()) +
                      " numbers, which do not line up with the " + std::to_string(table_.columns) +
                      " on line " + std::to_string(table_.lines.front()));
    }
    table_.lines.push_back(line_);
  }

  TextTable finish() {
    if (table_.lines.empty()) {
      throw InputError(
          file_, "it has no row of plain numbers, separated by commas, semicolons, tabs or spaces");
    }
    marks_.check(file_);
    return std::move(table_);
  }

 private:
  [[noreturn]] void fail(int line, const std::string& cause) const { fail_at(file_, line, cause); }

  void add_number(std::string_view cell) {
    const std::optional<double> number = number_in(cell);
    if (!number) fail(line_, shown(cell) + " is not a plain number");
    if (table_.values.size() == most_)
      fail(line_, "there can be at most " + std::to_string(most_) + " numbers");
    table_.values.push_back(*number);
    marks_.note(cell, line_);
  }

  std::string file_;
  std::size_t most_;
  TextTable table_;
  int line_ = 0;
  std::ptrdiff_t margin_ = 0;                         ///< Empty columns on the left.
  std::map<std::size_t, int> headings_with_numbers_;  ///< Lines, by their number of cells.
  DecimalMarks marks_;
};

std::string read_text(const std::filesystem::path& file, std::size_t most_bytes) {
  std::string text = read_whole_file(file, most_bytes, file.string());
  if (text.find('\0') != npos) {
    throw InputError(file.string(), "it is not UTF-8 text; save it as CSV in UTF-8");
  }
  constexpr std::string_view byte_order_mark = "\uFEFF";
  if (text.starts_with(byte_order_mark)) text.erase(0, byte_order_mark.size());
  return text;
}

std::string_view take_line(std::string_view& text) {
  const std::string_view line = text.substr(0, text.find_first_of("\r\n"));
  text.remove_prefix(line.size());
  text.remove_prefix(text.starts_with("\r\n") ? 2 : std::min<std::size_t>(text.size(), 1));
  return line;
}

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

TextTable read_text_table(const std::filesystem::path& file, std::size_t most) {
  const std::string bytes = read_text(file, most * most_bytes_per_number);
  TableReader reader(file, most);
  for (std::string_view text = bytes; !text.empty();) reader.add_line(take_line(text));
  return reader.finish();
}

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
