// A mesh file as a stream of numbers, in text or in binary.
#pragma once

#include <algorithm>
#include <bit>
#include <cstdint>
#include <filesystem>
#include <string>
#include <string_view>

namespace mcsim::mesh_io {

/// Reads a whole file from its start. Every fault throws InputError, as "FILE:LINE: cause".
class Tokens {
 public:
  explicit Tokens(const std::filesystem::path& file);

  [[nodiscard]] const std::string& file() const { return file_; }
  [[nodiscard]] std::string_view rest() const { return std::string_view(text_).substr(place_); }
  /// Skips blanks, and comments from `#` on.
  [[nodiscard]] bool is_at_end();
  /// What is left of the line, without its end.
  std::string_view line();
  std::string_view word();
  /// Whether the line has no word left.
  [[nodiscard]] bool is_at_line_end() const;
  double number();
  /// A whole number may be written as MATLAB does, such as 1.0000000e+00.
  std::int64_t whole();
  /// Refuses a count of items that the rest of the file is too short for.
  std::size_t checked_count(std::int64_t count, std::size_t least_bytes_each) const;

  void skip_past(std::string_view mark);
  void skip(std::size_t bytes);
  template <class Value>
  Value binary(std::endian order = std::endian::native) {
    std::array<char, sizeof(Value)> bytes{};
    const std::string_view from = rest();
    skip(sizeof(Value));
    from.copy(bytes.data(), sizeof(Value));
    if (order != std::endian::native) std::ranges::reverse(bytes);
    has_lines_ = false;
    return std::bit_cast<Value>(bytes);
  }

  /// Lines count from 1.
  [[nodiscard]] int line_number() const { return line_number_; }
  [[noreturn]] void fail(const std::string& cause) const;

 private:
  /// Commas may part numbers, so a line such as "1 0,5 2" would be misread.
  void refuse_decimal_comma();

  std::string file_, text_;
  std::size_t place_ = 0;
  int line_number_ = 1;
  bool has_lines_ = true;
  bool commas_part_line_ = false, blanks_part_line_ = false;
};

}  // namespace mcsim::mesh_io
