// The functions of energy by which doses and users' responses weigh a fluence.
#include <cmath>

#include "core/data/radiation.hpp"
#include "core/data/xray/curves.hpp"
#include "core/scenario/host_functions.hpp"
#include "core/setup/units.hpp"
#include "core/setup/views.hpp"

namespace mcsim {
namespace {

Response table_of(const Scenario& scenario, const Tally& tally) {
  if (tally.score == Score::ambient_dose) return ambient_dose_coefficients(scenario.particle);
  if (tally.score == Score::effective_dose)
    return effective_dose_coefficients(scenario.particle, tally.irradiation);
  return tally.response.value();
}

/// The mean over a group, as if its fluence were even in lethargy. The lowest group is taken to
/// start among thermal energies, whatever its edge.
double group_mean(const Response& table, double low, double high) {
  constexpr int steps = 256;
  constexpr double thermal = 1e-5;
  if (low < thermal) low = std::min(thermal, high / 2);
  double sum = 0;
  for (int step = 0; step < steps; ++step) {
    const double energy = low * portable_exp(portable_log(high / low) * (step + 0.5) / steps);
    sum += table.at(energy);
  }
  return sum / steps;
}

Response table_for_neutrons(const Scenario& scenario, const Tally& tally) {
  Response table = table_of(scenario, tally);
  if (is_dose(tally)) {
    // Published coefficients are level beyond their ends, near enough.
    table.energies.insert(table.energies.begin(), 0);
    table.values.insert(table.values.begin(), table.values.front());
    table.energies.push_back(1e12);
    table.values.push_back(table.values.back());
  }
  return table;
}

Curve continuous_neutron_curve(const Scenario& scenario, const Tally& tally) {
  constexpr double scale = ContinuousNeutron::curve_scale;
  const Response table = table_for_neutrons(scenario, tally);
  const double unit = response_unit(scenario, tally);
  std::vector<float> cuts;
  cuts.reserve(table.energies.size());
  for (const double energy : table.energies) cuts.push_back(narrow(energy * scale));
  const auto value = [&](float scaled, EdgeSide side) {
    return table.at(scaled / scale * (side == EdgeSide::above ? 1 + 1e-7 : 1 - 1e-7)) / unit;
  };
  return tabulate(cuts, value, narrow(1.001 * nuclear::highest_energy * scale));
}

Curve group_curve(const Scenario& scenario, const Tally& tally) {
  const Response table = table_for_neutrons(scenario, tally);
  Curve groups;
  for (std::size_t group = 0; group < group_count(scenario); ++group) {
    const double value = table.energies.empty() ? table.values[group]
                                                : group_mean(table, scenario.group_edges[group + 1],
                                                             scenario.group_edges[group]);
    groups.push_back({{narrow(value / response_unit(scenario, tally)), 0}, endless, 0});
  }
  return groups;
}

Curve xray_curve(const Scenario& scenario, const Tally& tally) {
  const Response table = table_of(scenario, tally);
  // A weight is a share of the energy, and a dose's table is for each photon.
  const double mean = mean_energy(scenario.source), unit = response_unit(scenario, tally);
  return tabulate({table.energies.begin(), table.energies.end()}, [&](float energy, EdgeSide side) {
    const double within = energy * (side == EdgeSide::above ? 1 + 1e-7 : 1 - 1e-7);
    return table.at(within) / unit * (is_dose(tally) ? mean / energy : 1);
  });
}

Curve transfer_curve(const MassFractions& fractions, bool doppler, bool bremsstrahlung,
                     double factor) {
  if (fractions.empty()) return tabulate({}, [](float /*energy*/, EdgeSide /*side*/) { return 0; });
  const auto transfer = energy_transfer(fractions, doppler, bremsstrahlung);
  return tabulate(cuts_of(fractions),
                  [&](float energy, EdgeSide side) { return factor * transfer(energy, side); });
}

Curve air_kerma_curve(const Scenario& scenario) {
  // NIST's dry air, near sea level.
  const MassFractions air{{6, 0.000124}, {7, 0.755268}, {8, 0.231781}, {18, 0.012827}};
  constexpr double picograys = joules_per_kev * 1e3 * 1e12;
  const double factor = mean_energy(scenario.source) * picograys;
  return *scenario.setup.remembered(factor,
                                    [&] { return transfer_curve(air, false, false, factor); });
}

}  // namespace

const CurvePiece<float>* make_response(const Scenario& scenario, const Tally& tally,
                                       TableStore& store, std::optional<MaterialIndex> material) {
  if (is_continuous(scenario)) return store.keep(continuous_neutron_curve(scenario, tally));
  if (scenario.particle == Particle::neutron) return store.keep(group_curve(scenario, tally));
  if (tally.score == Score::air_kerma) return store.keep(air_kerma_curve(scenario));
  if (tally.score != Score::kerma) return store.keep(xray_curve(scenario, tally));
  return store.keep(
      transfer_curve(material ? scenario.materials[*material].xray.mass_fractions : MassFractions{},
                     scenario.doppler, scenario.bremsstrahlung, 1 / Xray::transfer_unit));
}

}  // namespace mcsim
