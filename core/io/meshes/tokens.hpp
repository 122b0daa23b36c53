// A mesh file as a stream of numbers, in text or in binary.
#pragma once

#include <algorithm>
#include <bit>
#include <cstdint>
#include <cstring>
#include <filesystem>
#include <string>
#include <string_view>

#include "core/scenario/points.hpp"

namespace mcsim::mesh_io {

/// Reads a whole file from its start. Every fault throws InputError, as "FILE:LINE: cause".
class Tokens {
 public:
  explicit Tokens(const std::filesystem::path& file);

  [[nodiscard]] std::string_view rest() const { return std::string_view(text_).substr(place_); }
  /// Skips blanks, and comments from `#` on.
  [[nodiscard]] bool is_at_end();
  /// What is left of the line, without its end.
  std::string_view line();
  std::string_view word();
  /// Whether the line has no word left.
  [[nodiscard]] bool is_at_line_end() const;
  double number();
  /// It may be written as MATLAB does, such as 1.0000000e+00.
  std::int64_t whole();
  Point point() { return {number(), number(), number()}; }
  /// Refuses a count of items that the rest of the file is too short for.
  std::size_t checked_count(std::int64_t count, std::size_t least_bytes_each) const;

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

  /// That of the last word that was read, from 1.
  [[nodiscard]] int line_number() const;
  [[noreturn]] void fail(const std::string& cause) const;

 private:
  std::string file_, text_;
  std::size_t place_ = 0;
  bool has_lines_ = true;
};

}  // namespace mcsim::mesh_io
