#include "app/text.hpp"

#include <spdlog/fmt/fmt.h>

#include <array>
#include <cmath>

namespace mcsim::app {

std::string join(const std::vector<std::string>& parts, std::string_view separator,
                 std::string_view last_separator) {
  if (last_separator.empty()) last_separator = separator;
  std::string text;
  for (const std::string& part : parts) {
    if (&part != &parts.front()) text += &part == &parts.back() ? last_separator : separator;
    text += part;
  }
  return text;
}

std::string join_first(const std::vector<std::string>& parts) {
  constexpr std::size_t most = 6;
  if (parts.size() <= most) return join(parts, ", ");
  return join({parts.begin(), parts.begin() + most}, ", ") + " and " +
         format_count(parts.size() - most) + " more";
}

std::string format_point(const std::array<double, 3>& point) {
  // Adding zero turns -0 into 0.
  return fmt::format("[{:.4g}, {:.4g}, {:.4g}]", point[0] + 0.0, point[1] + 0.0, point[2] + 0.0);
}

std::string format_count(std::uint64_t count) {
  if (count < 1000) return std::to_string(count);
  return fmt::format("{},{:03}", format_count(count / 1000), count % 1000);
}

std::string format_rate(std::uint64_t histories, double seconds) {
  constexpr std::array prefixes{"", "k ", "M ", "G ", "T "};
  double rate = seconds > 0 ? static_cast<double>(histories) / seconds : 0;
  std::size_t prefix = 0;
  for (; rate >= 999.5 && prefix + 1 < prefixes.size(); ++prefix) rate /= 1000;
  return fmt::format("{:.3g} {}histories/s", rate, prefixes[prefix]);
}

std::string format_duration(double seconds) {
  if (seconds < 0.9995) return fmt::format("{:.3g} ms", seconds * 1000);
  if (seconds < 59.95) return fmt::format("{:.1f} s", seconds);
  if (!(seconds < 100 * 3600)) return fmt::format("{:.0f} days", seconds / (24 * 3600));
  const long whole = std::lround(seconds);
  if (whole < 3600) return fmt::format("{}m{:02}s", whole / 60, whole % 60);
  return fmt::format("{}h{:02}m", whole / 3600, whole / 60 % 60);
}

std::string format_throughput(std::uint64_t histories, double seconds) {
  return fmt::format("{} {} in {}, {}", format_count(histories),
                     histories == 1 ? "history" : "histories", format_duration(seconds),
                     format_rate(histories, seconds));
}

}  // namespace mcsim::app
