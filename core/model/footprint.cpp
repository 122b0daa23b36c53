#include "core/model/footprint.hpp"

#include <algorithm>
#include <array>
#include <cstdio>

namespace mcsim {

Footprint estimate_footprint(const Scenario& scenario) {
  constexpr double file_bytes_per_bin = 56;  // Value, error, moments and a partial batch.
  constexpr double bytes_per_coordinate = 24;
  constexpr double program_bytes = 2e7;
  constexpr double header_bytes = 5e4;
  Footprint footprint{program_bytes, header_bytes};
  for (const Tally& tally : scenario.tallies) {
    double coordinates = 0;
    for (const Axis& axis : tally.axes) coordinates += static_cast<double>(axis.count);
    const double axis_bytes = bytes_per_coordinate * coordinates;
    footprint.memory_bytes += memory_bytes_per_bin * tally.bins() + axis_bytes;
    footprint.file_bytes += file_bytes_per_bin * tally.bins() + axis_bytes + header_bytes;
  }
  return footprint;
}

std::string memory_shortage(const Scenario& scenario, double needed, double available,
                            const std::string& kind_of_memory) {
  std::string message = "the run needs " + format_bytes(needed) + " of " + kind_of_memory +
                        ", and " + format_bytes(available) + " are free";
  const auto largest = std::ranges::max_element(scenario.tallies, {}, &Tally::bins);
  if (largest == scenario.tallies.end()) return message;
  return message + "; its largest tally is '" + largest->name + "'";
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
