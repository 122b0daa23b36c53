#include "core/model/footprint.hpp"

#include <algorithm>
#include <array>
#include <cstdio>
#include <fstream>

namespace mcsim {

double free_memory() {
  std::ifstream meminfo("/proc/meminfo");
  for (std::string line; std::getline(meminfo, line);) {
    constexpr std::string_view key = "MemAvailable:";
    if (line.starts_with(key)) return 1024 * std::stod(line.substr(key.size()));
  }
  return infinity;
}

Footprint estimate_footprint(const Scenario& scenario) {
  constexpr double file_bytes_per_bin = 56;  // Value, error, moments and a partial batch.
  constexpr double bytes_per_coordinate = 24;
  constexpr double program_bytes = 2e7;
  constexpr double header_bytes = 5e4;
  Footprint footprint{program_bytes, header_bytes};
  if (const auto* grid = std::get_if<VoxelGrid>(&scenario.geometry.shape)) {
    footprint.memory_bytes +=
        static_cast<double>(grid->count()) *
        (grid->maps.any() ? memory_bytes_per_mapped_voxel : memory_bytes_per_voxel);
  }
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
