// Checks of X-ray scenarios, mostly for where it matters that electrons do not move.
#include <spdlog/fmt/fmt.h>

#include <algorithm>
#include <cmath>

#include "app/warnings/setup_checks.hpp"
#include "core/data/xray/tables.hpp"
#include "core/setup/fine_features.hpp"

namespace mcsim::app {
namespace {

double highest_energy(const Scenario& scenario) {
  double highest = 0;
  for (const auto& [key, source] : keyed_beams(scenario)) {
    for (const EnergyBin& bin : source->spectrum.bins) {
      if (bin.share > 0) highest = std::max(highest, bin.high);
    }
  }
  return highest;
}

std::vector<const Material*> matter_in(const Scenario& scenario) {
  const std::vector<bool> is_used = materials_named(scenario.geometry, scenario.materials.size());
  std::vector<const Material*> matter;
  for (std::size_t number = 0; number < is_used.size(); ++number) {
    if (is_used[number] && scenario.materials[number].xray.density > 0)
      matter.push_back(&scenario.materials[number]);
  }
  return matter;
}

double narrowest_bin(const Tally& tally) {
  double narrowest = infinity;
  for (const Axis& axis : tally.axes) {
    if (is_spatial(axis.kind) && axis.count > 1)
      narrowest = std::min(narrowest, axis.narrowest_bin());
  }
  return narrowest;
}

Messages false_pulse_heights(const Scenario& scenario) {
  if (scenario.particle != Particle::xray) return {};
  const auto is_deposit_by_energy = [](const Tally& tally) {
    return (tally.score == Score::absorption || tally.score == Score::dose) &&
           has_axis(tally, AxisKind::energy);
  };
  return about(tallies_that(scenario, is_deposit_by_energy),
               "`energy` bins each deposit by the energy of the photon that made it, not by all "
               "that a history deposits, so this is no pulse-height spectrum. Drop the axis for "
               "the total deposit, or score `pulse_height`");
}

Messages empty_images(const Scenario& scenario) {
  if (std::holds_alternative<LayerStack>(scenario.geometry.shape)) return {};
  const Sphere body = sphere_around(scenario.geometry);
  const double ahead =
      dot(body.center - centre_of(scenario.source), normalised(scenario.source.direction));
  const auto sees_nothing = [&](const Tally& tally) {
    return tally.panel && tally.panel->distance &&
           (ahead + body.radius < 0 || ahead - body.radius > *tally.panel->distance);
  };
  return about(tallies_that(scenario, sees_nothing),
               "none of the geometry lies between the source and the panel. Check the source's "
               "`direction`, and the unit of the panel's `distance`");
}

Messages missing_bremsstrahlung(const Scenario& scenario) {
  if (scenario.particle != Particle::xray || scenario.bremsstrahlung_was_given) return {};
  // Below this, in keV, what electrons radiate is too soft to leave the metal in which it is made.
  constexpr double lowest_that_matters = 800;
  constexpr double share_that_matters = 0.03;
  const double energy = highest_energy(scenario);
  if (energy < lowest_that_matters) return {};
  const Material* worst = nullptr;
  double most = share_that_matters;
  for (const Material* material : matter_in(scenario)) {
    const double share = ElectronSlowing(material->xray.mass_fractions).radiated_share(energy);
    if (share > most) std::tie(worst, most) = std::pair{material, share};
  }
  if (worst == nullptr) return {};
  return {fmt::format(
      "bremsstrahlung: it is off, but an electron of {:g} keV radiates {:.0f}% of its energy in "
      "'{}'. So less leaves the material than really would, and a shield errs on the unsafe side. "
      "Set `bremsstrahlung: true`, or `false` if you mean to leave it out",
      energy, 100 * most, worst->name)};
}

Messages bins_within_electron_range(const Scenario& scenario) {
  if (scenario.particle != Particle::xray) return {};
  // Below this, in keV, the electrons of photons stop within a millimetre of tissue.
  constexpr double lowest_that_matters = 500;
  const double energy = highest_energy(scenario);
  const std::vector<const Material*> matter = matter_in(scenario);
  if (energy < lowest_that_matters || matter.empty()) return {};
  const XrayProperties& densest =
      std::ranges::max(matter, {}, [](const Material* one) { return one->xray.density; })->xray;
  const double range = ElectronSlowing(densest.mass_fractions).range(energy) / densest.density /
                       scenario.length_unit.in_cm();
  const auto is_too_fine = [&](const Tally& tally) {
    return tally.score == Score::dose && narrowest_bin(tally) < range;
  };
  return about(tallies_that(scenario, is_too_fine),
               fmt::format("electrons do not move here, but one of {:g} keV would go {:.2g} {}, "
                           "which is more than a bin. So this is kerma, with no build-up at "
                           "surfaces and boundaries. Score `kerma` if that is what you want",
                           energy, range, scenario.length_unit.name));
}

}  // namespace

std::vector<SetupCheck> xray_checks() {
  using enum SetupCheck::Scope;
  return {
      {each_source, empty_images},
      {each_point, false_pulse_heights},
      {each_source, missing_bremsstrahlung},
      {each_source, bins_within_electron_range},
  };
}

}  // namespace mcsim::app
