#include "core/setup/units.hpp"

#include <algorithm>
#include <cmath>

#include "core/kernel/physics/xray/xray.hpp"
#include "core/setup/masses.hpp"

namespace mcsim {
namespace {

bool counts_particles(const Scenario& scenario, const Tally& tally) {
  return scenario.particle == Particle::neutron ||
         (scenario.particle == Particle::xray && tally.counts == Counted::particles);
}

std::string units_of_amount(const Scenario& scenario, const Tally& tally) {
  const std::optional<Strength> given = strength_of(scenario);
  const std::string per = given && given->is_power ? "/s" : "";
  if (tally.score == Score::ambient_dose || tally.score == Score::effective_dose) return "Sv" + per;
  if (is_dose(tally)) return "Gy" + per;
  if (!given || counts_particles(scenario, tally)) return "1" + per;
  return given->is_power ? "W" : "J";
}

}  // namespace

std::string axis_units(const Scenario& scenario, const AxisInfo& axis) {
  switch (axis.quantity) {
    case AxisInfo::Quantity::length: return scenario.length_unit.name;
    case AxisInfo::Quantity::time: return "ns";
    case AxisInfo::Quantity::angle:
    case AxisInfo::Quantity::azimuth: return "degree";
    case AxisInfo::Quantity::band: return axis.size == AxisInfo::Size::width ? "nm" : "1";
    case AxisInfo::Quantity::energy: return "keV";
    default: return "1";
  }
}

double response_unit(const Scenario& scenario, const Tally& tally) {
  if (tally.response) return std::ldexp(1.0, std::ilogb(std::ranges::max(tally.response->values)));
  return scenario.particle == Particle::neutron && is_dose(tally) ? 128 : 1;
}

double worth_of_score(const Scenario& scenario, const Tally& tally) {
  const ScoreInfo& score = info_of(tally.score);
  const double in_cm = scenario.length_unit.in_cm();
  const std::optional<Strength> given = strength_of(scenario);
  const double each =
      scenario.particle == Particle::xray ? mean_energy(scenario.source) * joules_per_kev : 1;
  const double particles = given ? given->amount / each : 1;
  double worth = response_unit(scenario, tally);
  if (score.folding >= Folding::transfer) worth = Xray::transfer_unit * in_cm;
  if (score.averaging == Averaging::by_volume) return worth * particles * 1e-12 / (in_cm * in_cm);
  if (score.averaging == Averaging::none)
    return worth * (given && !counts_particles(scenario, tally) ? given->amount : particles);
  // Masses are in kg. Without them, each score has been divided by a density in g/cm3.
  const double joules = worth * (given ? given->amount : each);
  return needs_masses(scenario, tally) ? joules : joules * 1000 / (in_cm * in_cm * in_cm);
}

std::string times_length(const std::string& amount, const Scenario& scenario, int power) {
  if (power == 0) return amount;
  const int size = std::abs(power);
  const std::string lengths =
      scenario.length_unit.name + (size > 1 ? std::string{'^', static_cast<char>('0' + size)} : "");
  if (power < 0) return amount + "/" + lengths;
  return amount == "1" ? lengths : amount + "*" + lengths;
}

std::string tally_units(const Scenario& scenario, const Tally& tally, int length_power) {
  const ScoreInfo& score = info_of(tally.score);
  length_power += score.length_power + (score.event == EventKind::flight ? 1 : 0);
  if (!tally.at.empty() || needs_volumes(tally)) length_power -= 3;
  std::string per;
  for (const Axis& axis : tally.axes) {
    const AxisInfo& info = info_of(axis.kind);
    if (info.size == AxisInfo::Size::solid_angle) {
      per += "/sr";
    } else if (axis.kind == AxisKind::azimuth && has_axis(tally, AxisKind::angle)) {
      continue;
    } else if (info.quantity == AxisInfo::Quantity::length) {
      length_power -= info.size == AxisInfo::Size::ring_area ? 2 : 1;
    } else if (info.size == AxisInfo::Size::width && axis_units(scenario, info) != "1") {
      per += "/" + axis_units(scenario, info);
    }
  }
  if (is_dose(tally)) length_power = endless_axes(scenario, tally);
  return times_length(units_of_amount(scenario, tally), scenario, length_power) + per;
}

}  // namespace mcsim
