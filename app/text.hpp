// Lists, counts, rates and times for people to read.
#pragma once

#include <array>
#include <cstdint>
#include <string>
#include <string_view>
#include <vector>

namespace mcsim::app {

/// `last_separator`, if given, stands before the last part, as in "a, b or c".
std::string join(const std::vector<std::string>& parts, std::string_view separator,
                 std::string_view last_separator = {});

/// The first few, such as "a, b, c, d, e, f and 3 more".
std::string join_first(const std::vector<std::string>& parts);

/// Such as "[1.5, 0, -20]", to four digits.
std::string format_point(const std::array<double, 3>& point);

/// Such as "10,000,000".
std::string format_count(std::uint64_t count);

/// Such as "12.3 M histories/s".
std::string format_rate(std::uint64_t histories, double seconds);

/// Such as "42 ms", "3.1 s", "12m05s" or "3h20m".
std::string format_duration(double seconds);

/// Such as "1,000,000 histories in 2.0 s, 500 k histories/s".
std::string format_throughput(std::uint64_t histories, double seconds);

}  // namespace mcsim::app
