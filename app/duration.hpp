#pragma once

#include <string>

namespace mcsim::app {

/// Seconds from "90", "11h50m", "1.5d" or "200ms", or from Slurm's "1-12:00:00", "12:00:00" or
/// "30:00". Throws InputError, in the name of `option`, unless that is a positive time.
double parse_duration(const std::string& option, const std::string& text);

}  // namespace mcsim::app
