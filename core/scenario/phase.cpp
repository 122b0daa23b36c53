#include "core/scenario/phase.hpp"

#include <algorithm>
#include <cmath>
#include <numeric>
#include <stdexcept>

#include "core/scenario/host_functions.hpp"

namespace mcsim {
namespace {

/// 1 + g^2 - 2 g cos, without its cancellation near the peak.
double kernel_base(double g, double degrees) {
  const double size = std::abs(g);
  return (1 - size) * (1 - size) + 2 * size * versine_of_degrees(g < 0 ? 180 - degrees : degrees);
}

// Densities per solid angle, each on its own scale.

double density(const HenyeyGreenstein& /*phase*/, double /*degrees*/) {
  throw std::logic_error("Henyey-Greenstein has no table");
}

double density(const TwoTerm& phase, double degrees) {
  const auto term = [&](double g) {
    const double base = kernel_base(g, degrees);
    return (1 - g * g) / (base * std::sqrt(base));
  };
  return phase.fraction * term(phase.g1) + (1 - phase.fraction) * term(phase.g2);
}

double density(const Gegenbauer& phase, double degrees) {
  return portable_exp(-(phase.alpha + 1) * portable_log(kernel_base(phase.g, degrees)));
}

double density(const Rayleigh& /*phase*/, double degrees) {
  const double cosine = 1 - versine_of_degrees(degrees);
  return 1 + cosine * cosine;
}

double density(const PhaseTable& table, double degrees) {
  const auto above = std::upper_bound(table.angles.begin() + 1, table.angles.end() - 1, degrees);
  const auto i = static_cast<std::size_t>(above - table.angles.begin());
  const double part = (degrees - table.angles[i - 1]) / (table.angles[i] - table.angles[i - 1]);
  return table.values[i - 1] + part * (table.values[i] - table.values[i - 1]);
}

/// The ends of the pieces over which a step is integrated: a table's corners are among them.
std::vector<double> piece_ends(const Phase& phase, double from, double to) {
  constexpr int pieces = 8;
  std::vector<double> ends;
  for (int i = 0; i <= pieces; ++i) ends.push_back(from + (to - from) * i / pieces);
  if (const auto* table = std::get_if<PhaseTable>(&phase)) {
    ends.insert(ends.end(), std::ranges::upper_bound(table->angles, from),
                std::ranges::lower_bound(table->angles, to));
    std::ranges::sort(ends);
  }
  return ends;
}

}  // namespace

double PhaseSteps::mean_cosine() const {
  double mean = 0;
  for (int i = 0; i < count; ++i) mean += shares[i] * (1 - (edges[i] + edges[i + 1]) / 2);
  return mean;
}

PhaseSteps phase_steps(const Phase& phase) {
  const auto angle = [](int edge) {
    const double part = static_cast<double>(edge) / PhaseSteps::count;
    return 180 * part * part * (3 - 2 * part);
  };
  PhaseSteps steps{{0}, {}};
  for (int step = 0; step < PhaseSteps::count; ++step) {
    const std::vector<double> ends = piece_ends(phase, angle(step), angle(step + 1));
    double share = 0;
    for (std::size_t i = 1; i < ends.size(); ++i) {
      const double middle = (ends[i - 1] + ends[i]) / 2;
      share += std::visit([&](const auto& kind) { return density(kind, middle); }, phase) *
               (versine_of_degrees(ends[i]) - versine_of_degrees(ends[i - 1]));
    }
    steps.edges.push_back(versine_of_degrees(angle(step + 1)));
    steps.shares.push_back(std::max(share, 0.0));
  }
  const double total = std::accumulate(steps.shares.begin(), steps.shares.end(), 0.0);
  for (double& share : steps.shares) share /= total;
  return steps;
}

}  // namespace mcsim
