// Alias tables, which draw one of many weighted entries in constant time.
#pragma once

#include <cstdint>
#include <vector>

namespace mcsim {

/// Draw an entry evenly; then take its own number with the chance `keep`, and else `other`.
struct Alias {
  double keep;
  std::uint32_t other;
};

/// Walker's table for weights of any scale, by Vose's method (1991).
std::vector<Alias> alias_table(const std::vector<double>& weights);

}  // namespace mcsim
