// Weights that become shares of a whole.
#pragma once

#include <cmath>
#include <numeric>
#include <vector>

namespace mcsim::scenario_io {

inline double sum_of(const std::vector<double>& values) {
  return std::accumulate(values.begin(), values.end(), 0.0);
}

/// The sum must be positive. Shares are left as they are, so that written ones read back exactly.
inline std::vector<double> shares_of(std::vector<double> weights) {
  const double sum = sum_of(weights);
  if (std::abs(sum - 1) <= 0x1p-51 * static_cast<double>(weights.size())) return weights;
  for (double& weight : weights) weight /= sum;
  return weights;
}

}  // namespace mcsim::scenario_io
