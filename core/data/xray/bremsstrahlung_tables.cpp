#include <algorithm>
#include <cmath>
#include <numbers>
#include <numeric>

#include "core/data/table_rows.hpp"
#include "core/data/table_texts.hpp"
#include "core/data/xray/tables.hpp"
#include "core/scenario/host_functions.hpp"

namespace mcsim {
namespace {

/// The columns of the table of cross sections: the photon's share of the electron's energy.
constexpr std::array tabulated_shares{0.0, 0.1, 0.2, 0.3, 0.4, 0.5, 0.6, 0.7, 0.8, 0.9, 0.95, 1.0};
constexpr std::size_t tabulated_energies = 10;

/// Returns the mean excitation energy in keV, by a rule of thumb.
double mean_excitation(int z) {
  if (z == 1) return 0.0192;
  return 1e-3 * (z < 13 ? 12 * z + 7 : z * (9.76 + 58.8 * portable_exp(-1.19 * portable_log(z))));
}

/// Integrates from 0 to `energy`, with steps that crowd toward the end of an electron's path.
template <class Function>
double while_slowing(double energy, Function function) {
  constexpr int steps = 32;
  double sum = 0;
  for (int step = 0; step < steps; ++step) {
    const double root = (step + 0.5) / steps;
    sum += 2 * root * function(energy * root * root);
  }
  return sum * energy / steps;
}

/// The shares of an electron's energy at which a spectrum is worked out, falling from 1. Softer
/// photons than the last carry next to nothing.
std::vector<double> spectrum_shares() {
  std::vector<double> shares{1};
  while (shares.back() > 1e-3)
    shares.push_back(shares.back() - std::min(0.02, 0.1 * shares.back()));
  return shares;
}

/// `harder` is the cumulative spectrum at each of `spectrum_shares`.
void add_row(Segment<float> yield, std::vector<double> harder,
             std::vector<Segment<float>>& tables) {
  for (const double whole = harder.back(); double& part : harder) part /= whole;
  const Polyline inverse{std::move(harder), spectrum_shares()};
  const auto place = [](std::uint32_t node) {
    return static_cast<double>(node) / thick_target::quantiles;
  };
  const auto at = [&](std::uint32_t node) {
    const double squared = place(node) * place(node);
    return inverse.at(squared * squared);
  };
  tables.push_back(yield);
  for (std::uint32_t i = 0; i < thick_target::quantiles; ++i)
    tables.push_back(segment_through(place(i), at(i), place(i + 1), at(i + 1)));
}

}  // namespace

ElectronSlowing::ElectronSlowing(const MassFractions& fractions)
    : cross_sections_(tabulated_energies, std::vector<double>(tabulated_shares.size())) {
  static const std::vector<TableRow> rows = table_rows(table_texts::bremsstrahlung);
  for (std::size_t energy = 0; energy < tabulated_energies; ++energy)
    log_energies_.push_back(portable_log(rows[energy].numbers[1]));
  for (const auto& [z, fraction] : fractions) {
    const double electrons = z * fraction / atomic_weight(z);
    electrons_ += electrons;
    squared_charges_ += z * electrons;
    log_excitation_ += electrons * portable_log(mean_excitation(z));
    for (std::size_t energy = 0; energy < tabulated_energies; ++energy) {
      for (std::size_t share = 0; share < tabulated_shares.size(); ++share) {
        Polyline by_element;
        for (std::size_t row = energy; row < rows.size(); row += tabulated_energies)
          by_element.add(rows[row].numbers[0], rows[row].numbers[2 + share]);
        cross_sections_[energy][share] += z * electrons * by_element.at(z);
      }
    }
  }
  log_excitation_ /= electrons_;
}

ElectronSlowing::Step ElectronSlowing::step_at(double energy) const {
  energy = std::max(energy, 1.0);
  const double tau = energy / electron_energy, gamma = 1 + tau, speed2 = 1 - 1 / (gamma * gamma);
  const double logarithm =
      portable_log(energy * energy * (tau + 2) / 2) - 2 * log_excitation_ +
      (1 + tau * tau / 8 - (2 * tau + 1) * std::numbers::ln2) / (gamma * gamma);
  Step step{{}, 153.536 * electrons_ / speed2 * std::max(logarithm, 1.0), 0};

  constexpr double millibarn_moles = 6.02214e-4;
  const double log_energy = portable_log(energy);
  const auto above =
      std::upper_bound(log_energies_.begin() + 1, log_energies_.end() - 1, log_energy);
  const double part = (log_energy - above[-1]) / (*above - above[-1]);
  const auto row = cross_sections_.begin() + (above - log_energies_.begin());
  for (std::size_t i = 0; i < tabulated_shares.size(); ++i) {
    step.spectrum.add(tabulated_shares[i],
                      millibarn_moles / speed2 * (row[-1][i] + part * (row[0][i] - row[-1][i])));
    if (i > 0)
      step.radiation += energy * (step.spectrum.ys[i - 1] + step.spectrum.ys[i]) / 2 *
                        (tabulated_shares[i] - tabulated_shares[i - 1]);
  }
  return step;
}

double ElectronSlowing::radiated_share(double energy) const {
  return while_slowing(energy,
                       [&](double now) {
                         const Step step = step_at(now);
                         return step.radiation / (step.collisions + step.radiation);
                       }) /
         energy;
}

double ElectronSlowing::range(double energy) const {
  return while_slowing(energy, [&](double now) {
    const Step step = step_at(now);
    return 1 / (step.collisions + step.radiation);
  });
}

// Scattering goes as Z (Z + 1), and stopping as Z.
double ElectronSlowing::scattering() const { return 0.3 * (squared_charges_ / electrons_ + 1); }

void ElectronSlowing::add_tables(std::vector<Segment<float>>& tables) const {
  const std::vector<double> shares = spectrum_shares();
  std::vector<std::vector<double>> by_energy, by_number;
  for (std::uint32_t node = 0; node <= ElectronGrid::cells; ++node) {
    // While it slows from one share to the next, an electron emits photons of all lesser shares.
    const double energy = ElectronGrid::start(node);
    std::vector<double> radiated(shares.size()), photons(shares.size());
    for (std::size_t i = 1; i < shares.size(); ++i) {
      const double now = (shares[i - 1] + shares[i]) / 2;
      const Step step = step_at(energy * now);
      const double path = energy * (shares[i - 1] - shares[i]) / (step.collisions + step.radiation);
      for (std::size_t j = i; j < shares.size(); ++j) {
        const double top = j == i ? now : shares[j - 1], middle = (top + shares[j]) / 2;
        const double emitted = path * step.spectrum.at(middle / now) * (top - shares[j]);
        radiated[j] += emitted;
        photons[j] += emitted / middle;
      }
    }
    std::partial_sum(radiated.begin(), radiated.end(), radiated.begin());
    std::partial_sum(photons.begin(), photons.end(), photons.begin());
    by_energy.push_back(std::move(radiated));
    by_number.push_back(std::move(photons));
  }
  for (const auto* kind : {&by_energy, &by_number}) {
    for (std::uint32_t cell = 0; cell < ElectronGrid::cells; ++cell) {
      add_row(segment_through(ElectronGrid::start(cell), (*kind)[cell].back(),
                              ElectronGrid::start(cell + 1), (*kind)[cell + 1].back()),
              (*kind)[cell], tables);
    }
  }
}

}  // namespace mcsim
