// The lines, cells and numbers of a text table.
#pragma once

#include <cstddef>
#include <filesystem>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

namespace mcsim::volume_io {

inline constexpr std::size_t npos = std::string_view::npos;

/// A title, or a line with a comment. These are no part of a table, but may name its units.
struct Remark {
  int line;
  std::string text;
};

/// Units are named near the top, so any remarks after this many are dropped.
inline constexpr std::size_t max_remarks = 1000;

/// Throws InputError unless it is UTF-8 of at most that size.
std::string read_text(const std::filesystem::path& file, std::size_t most_bytes);

std::string_view take_line(std::string_view& text);

/// Adds `text` to `remarks`, unless it is blank or they are full.
void add_remark(std::vector<Remark>& remarks, int line, std::string_view text);

/// A spreadsheet's error starts as a comment does, but stands for a cell.
std::string_view without_comment(std::string_view line);

/// Cuts at separators outside quotes. Only a run of spaces counts as one.
std::vector<std::string_view> split(std::string_view line, char separator);

/// Finds the separator itself, and leaves out any comment and empty cells at the end.
std::vector<std::string_view> cells_of(std::string_view line);

/// Reads a finite number, with a decimal point or comma.
std::optional<double> number_in(std::string_view cell);

/// Returns the cell as messages quote it.
std::string shown(std::string_view cell);

[[noreturn]] void fail_at(const std::string& file, int line, const std::string& cause);

/// Makes sure that a file's commas within numbers are decimal ones. The reader notes every number,
/// and checks at the end.
class DecimalMarks {
 public:
  void note(std::string_view cell, int line);
  void check(const std::string& file) const;

 private:
  /// These are the lines of the first number with each mark.
  int point_line_ = 0, comma_line_ = 0;
  std::string first_comma_;
  bool commas_are_decimal_ = false;
};

}  // namespace mcsim::volume_io
