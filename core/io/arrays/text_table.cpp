#include "core/io/arrays/text_table.hpp"

#include <algorithm>
#include <map>
#include <string>
#include <string_view>

#include "core/scenario/errors.hpp"

namespace mcsim::volume_io {
namespace {

constexpr std::size_t most_bytes_per_number = 32;

class TableReader {
 public:
  TableReader(const std::filesystem::path& file, std::size_t most)
      : file_(file.string()), most_(most) {}

  void add_line(std::string_view text) {
    ++line_;
    std::vector<std::string_view> cells = cells_of(text);
    if (cells.empty()) return add_remark(table_.remarks, line_, text);
    const auto margin = std::ranges::find_if_not(cells, &std::string_view::empty) - cells.begin();
    cells.erase(cells.begin(), cells.begin() + margin);
    if (table_.lines.empty()) {
      const auto numbers =
          std::ranges::count_if(cells, [](auto cell) { return number_in(cell).has_value(); });
      if (numbers < std::ssize(cells)) {
        if (numbers > 0) headings_with_numbers_[cells.size()] = line_;
        return add_remark(table_.remarks, line_, text);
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
    add_remark(table_.remarks, line_, text.substr(without_comment(text).size()));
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

}  // namespace

TextTable read_text_table(const std::filesystem::path& file, std::size_t most) {
  const std::string bytes = read_text(file, most * most_bytes_per_number);
  TableReader reader(file, most);
  for (std::string_view text = bytes; !text.empty();) reader.add_line(take_line(text));
  return reader.finish();
}

}  // namespace mcsim::volume_io
