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
    if (comma_line_ > 0 && point_line_ > 0) {
      fail(comma_line_, shown(first_comma_) + " has a comma, but line " +
                            std::to_string(point_line_) +
                            " has a decimal point; write all numbers with a point and no commas");
    }
    if (comma_line_ > 0 && !commas_are_decimal_) {
      fail(comma_line_,
           "the comma in " + shown(first_comma_) +
               " could mark decimals or thousands; write numbers with a point and no commas");
    }
    return std::move(table_);
  }

 private:
  [[noreturn]] void fail(int line, const std::string& cause) const {
    throw InputError(file_ + ":" + std::to_string(line), cause);
  }

  void add_number(std::string_view cell) {
    const std::optional<double> number = number_in(cell);
    if (!number) fail(line_, shown(cell) + " is not a plain number");
    if (table_.values.size() == most_)
      fail(line_, "there can be at most " + std::to_string(most_) + " numbers");
    table_.values.push_back(*number);
    if (point_line_ == 0 && cell.find('.') != npos) point_line_ = line_;
    const std::size_t comma = cell.find(',');
    if (comma == npos) return;
    commas_are_decimal_ = commas_are_decimal_ || !may_group_thousands(cell, comma);
    if (comma_line_ > 0) return;
    comma_line_ = line_;
    first_comma_ = cell;
  }

  std::string file_;
  std::size_t most_;
  TextTable table_;
  int line_ = 0;
  std::ptrdiff_t margin_ = 0;                         ///< Empty columns on the left.
  std::map<std::size_t, int> headings_with_numbers_;  ///< Lines, by their number of cells.
  int point_line_ = 0, comma_line_ = 0;               ///< Of the first number with each.
  std::string first_comma_;
  bool commas_are_decimal_ = false;
};

}  // namespace

TextTable read_text_table(const std::filesystem::path& file, std::size_t most) {
  const std::string bytes = read_whole_file(file, most * most_bytes_per_number, file.string());
  if (bytes.find('\0') != npos) {
    throw InputError(file.string(), "it is not UTF-8 text; save it as CSV in UTF-8");
  }
  constexpr std::string_view byte_order_mark = "\uFEFF";
  std::string_view text = bytes;
  if (text.starts_with(byte_order_mark)) text.remove_prefix(byte_order_mark.size());
  TableReader reader(file, most);
  while (!text.empty()) {
    const std::size_t end = std::min(text.find_first_of("\r\n"), text.size());
    reader.add_line(text.substr(0, end));
    text.remove_prefix(std::min(end + (text.substr(end, 2) == "\r\n" ? 2 : 1), text.size()));
  }
  return reader.finish();
}

}  // namespace mcsim::volume_io
