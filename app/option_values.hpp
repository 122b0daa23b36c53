// Reads the values of options. Each function throws an InputError that names the option.
#pragma once

#include <cstdint>
#include <filesystem>
#include <string>
#include <vector>

#include "core/io/scenario_file.hpp"
#include "core/results/sums.hpp"

namespace mcsim::app {

/// Reads a count as a scenario would, so that 1e7 and 20_000 will do. It is exact to 64 bits.
std::uint64_t parse_count(const std::string& option, const std::string& text,
                          std::uint64_t least = 0, std::uint64_t most = UINT64_MAX);

/// Returns the seconds in a positive time, such as "90", "11h50m", "1.5d" or "200ms", or Slurm's
/// "1-12:00:00", "12:00:00" or "30:00".
double parse_duration(const std::string& option, const std::string& text);

/// Refuses an empty name, which a script gives when a variable is not set.
std::filesystem::path parse_file_name(const std::string& option, const std::string& text);

/// Reads the "key.path=value" of --set.
Override parse_setting(const std::string& setting);

/// Reads the "0,1,..." of --devices.
std::vector<int> parse_devices(const std::string& list);

/// Reads the "I/N" of --shard.
Shard parse_shard(const std::string& text);

}  // namespace mcsim::app
