#include "core/model/memory.hpp"

#include <array>
#include <cstdio>
#include <fstream>
#include <limits>
#include <string_view>

namespace mcsim {

double free_memory() {
  std::ifstream meminfo("/proc/meminfo");
  for (std::string line; std::getline(meminfo, line);) {
    constexpr std::string_view key = "MemAvailable:";
    if (line.starts_with(key)) return 1024 * std::stod(line.substr(key.size()));
  }
  return std::numeric_limits<double>::infinity();
}

std::string format_bytes(double bytes) {
  constexpr std::array units{"bytes", "kB", "MB", "GB", "TB", "PB", "EB"};
  std::size_t unit = 0;
  for (; bytes >= 999.5 && unit + 1 < units.size(); ++unit) bytes /= 1000;
  std::array<char, 32> text{};
  std::snprintf(text.data(), text.size(), "%.3g %s", bytes, units[unit]);
  return text.data();
}

}  // namespace mcsim
