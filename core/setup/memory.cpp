#include "core/setup/memory.hpp"

#include <array>
#include <cstdio>

#include "core/setup/job_limits.hpp"

namespace mcsim {

double free_memory() { return memory_room().bytes; }

std::string format_bytes(double bytes) {
  constexpr std::array units{"bytes", "kB", "MB", "GB", "TB", "PB", "EB"};
  std::size_t unit = 0;
  for (; bytes >= 999.5 && unit + 1 < units.size(); ++unit) bytes /= 1000;
  std::array<char, 32> text{};
  std::snprintf(text.data(), text.size(), "%.3g %s", bytes, units[unit]);
  return text.data();
}

}  // namespace mcsim
