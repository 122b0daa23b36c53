#pragma once

#include <cstdint>
#include <iterator>
#include <string_view>

namespace mcsim::fuzz {

/// Spends an input's bytes on decisions. Past its end, all of them are 0.
class Choices {
 public:
  explicit Choices(std::string_view input) : rest_(input) {}

  /// Takes one byte, or two if one cannot reach `count`.
  std::uint64_t below(std::uint64_t count) {
    std::uint64_t value = 0;
    for (const char byte : take(count > 256 ? 2 : 1)) {
      value = value << 8 | static_cast<unsigned char>(byte);
    }
    return value % count;
  }

  template <class List>
  const auto& among(const List& list) {
    return list[below(std::size(list))];
  }

  std::string_view take(std::size_t size) {
    const std::string_view taken = rest_.substr(0, size);
    rest_.remove_prefix(taken.size());
    return taken;
  }

  [[nodiscard]] std::string_view rest() const { return rest_; }

 private:
  std::string_view rest_;
};

/// Numbers at the edge of some type or limit.
inline constexpr std::string_view edge_numbers[]{
    "0",     "1",     "-1",     "2",          "0.5",        "0.9999999999", "1e-12",
    "1e-30", "1e-45", "1e-320", "90",         "180",        "256",          "65535",
    "65536", "1e7",   "1e9",    "2147483648", "4294967296", "1e12",         "-1e12",
    "1e15",  "1e19",  "1e39",   "1e308",      "-1e308",     "inf",          "nan"};

}  // namespace mcsim::fuzz
