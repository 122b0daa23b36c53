#include "core/data/neutron_spectra.hpp"

#include <algorithm>
#include <cmath>

#include "core/scenario/host_functions.hpp"

namespace mcsim {
namespace {

/// The first bin ends at 1e-5 of `scale`.
template <class Density>
std::vector<EnergyBin> bins_of_density(double scale, double top, Density density) {
  top = std::min(top, 2e4);
  std::vector<EnergyBin> bins;
  double sum = 0;
  for (double low = 0; low < top; low = bins.back().high) {
    const double high = std::min(std::max(1.01 * low, 1e-5 * scale), top);
    // This is Simpson's rule.
    bins.push_back(
        {low, high, (high - low) * (density(low) + 4 * density((low + high) / 2) + density(high))});
    sum += bins.back().share;
  }
  for (EnergyBin& bin : bins) bin.share /= sum;
  return bins;
}

}  // namespace

std::vector<EnergyBin> watt_bins(double a, double b) {
  return bins_of_density(a, a * (40 + a * b / 1000), [&](double energy) {
    const double root = std::sqrt(b * energy / 1000);
    return portable_exp(root - energy / a) - portable_exp(-root - energy / a);
  });
}

std::vector<EnergyBin> maxwell_bins(double temperature) {
  return bins_of_density(temperature, 25 * temperature, [&](double energy) {
    return std::sqrt(energy) * portable_exp(-energy / temperature);
  });
}

}  // namespace mcsim
