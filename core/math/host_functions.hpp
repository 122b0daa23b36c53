// Functions for tables built on the host. Each C library rounds its own differently, and a table
// must have the same bits everywhere.
#pragma once

#include <numbers>

namespace mcsim {

/// 1 - cos of an angle from 0 to 180 degrees, to about 1e-16.
constexpr double versine_of_degrees(double degrees) {
  const double half = degrees * (std::numbers::pi / 360);
  double series = 1;
  for (int n = 24; n >= 2; n -= 2) series = 1 - series * half * half / (n * (n + 1));
  return 2 * (half * series) * (half * series);
}

}  // namespace mcsim
