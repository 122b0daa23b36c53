#include "core/io/arrays/text_cells.hpp"

#include <algorithm>
#include <cmath>

#include "core/io/common/reading.hpp"
#include "core/scenario/errors.hpp"
#include "core/scenario/parse_number.hpp"

namespace mcsim::volume_io {
namespace {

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

/// The comma at `mark` may group thousands in "1,234", but not in "0,234" or "1,23".
bool may_group_thousands(std::string_view cell, std::size_t mark) {
  return mark >= 1 && mark <= 3 && cell.size() == mark + 4 && cell.front() != '0' &&
         cell.find_first_of("eE") == npos;
}

}  // namespace

std::string read_text(const std::filesystem::path& file, std::size_t most_bytes) {
  std::string text = read_whole_file(file, most_bytes, file.string());
  if (text.find('\0') != npos) {
    throw InputError(file.string(), "it is not UTF-8 text; save it as CSV in UTF-8");
  }
  drop_byte_order_mark(text);
  return text;
}

std::string_view take_line(std::string_view& text) {
  const std::string_view line = text.substr(0, text.find_first_of("\r\n"));
  text.remove_prefix(line.size());
  text.remove_prefix(text.starts_with("\r\n") ? 2 : std::min<std::size_t>(text.size(), 1));
  return line;
}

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

void add_remark(std::vector<Remark>& remarks, int line, std::string_view text) {
  if (remarks.size() < max_remarks && text.find_first_not_of(" \t,;|\"") != npos)
    remarks.push_back({line, std::string(text)});
}

std::string_view without_comment(std::string_view line) {
  const std::size_t mark = line.find('#');
  if (mark == npos) return line;
  for (const std::string_view error :
       {"#DIV/0!", "#N/A", "#NAME?", "#NULL!", "#NUM!", "#REF!", "#VALUE!"}) {
    if (line.substr(mark).starts_with(error)) return line;
  }
  return line.substr(0, mark);
}

std::vector<std::string_view> cells_of(std::string_view line) {
  line = without_comment(line);
  line = line.substr(0, line.find_last_not_of(" \t") + 1);
  std::vector<std::string_view> cells;
  // Commas come late, because they may be decimal ones.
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
  const std::optional<double> value = parse_double(text);
  return value && std::isfinite(*value) ? value : std::nullopt;
}

std::string shown(std::string_view cell) {
  constexpr std::size_t longest = 40;
  return cell.empty() ? "an empty cell" : "'" + std::string(cell.substr(0, longest)) + "'";
}

void fail_at(const std::string& file, int line, const std::string& cause) {
  throw InputError(file + ":" + std::to_string(line), cause);
}

void DecimalMarks::note(std::string_view cell, int line) {
  if (point_line_ == 0 && cell.find('.') != npos) point_line_ = line;
  const std::size_t comma = cell.find(',');
  if (comma == npos) return;
  commas_are_decimal_ = commas_are_decimal_ || !may_group_thousands(cell, comma);
  if (comma_line_ > 0) return;
  comma_line_ = line;
  first_comma_ = cell;
}

void DecimalMarks::check(const std::string& file) const {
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

}  // namespace mcsim::volume_io
