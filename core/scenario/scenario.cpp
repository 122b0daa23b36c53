#include "core/scenario/scenario.hpp"

#include <algorithm>
#include <array>

#include "core/scenario/sparse.hpp"
#include "core/scenario/steering.hpp"

namespace mcsim {

bool has_analysers(const Scenario& scenario) {
  return std::ranges::any_of(scenario.detectors,
                             [](const Detector& one) { return one.analyser.has_value(); });
}

bool is_polarised(const Scenario& scenario) {
  return scenario.source.polarisation || has_analysers(scenario) ||
         std::ranges::any_of(scenario.tallies, &Tally::reads_polarisation);
}

bool is_birefringent(const Scenario& scenario) {
  return is_polarised(scenario) && std::ranges::any_of(scenario.materials, [](const Material& one) {
           return one.birefringence.has_value();
         });
}

bool is_fluorescent(const Scenario& scenario) {
  return std::ranges::any_of(scenario.materials,
                             [](const Material& one) { return one.fluorophore.has_value(); });
}

bool has_faint_weights(const Scenario& scenario) {
  return is_steered(scenario) || is_fluorescent(scenario);
}

bool keeps_ledger(const Scenario& scenario) {
  return scenario.particle == Particle::optical &&
         (scenario.walk || (scenario.records && has_faint_weights(scenario)) ||
          std::ranges::any_of(scenario.tallies, needs_ledger));
}

std::vector<View> views_of(const Scenario& scenario) {
  const std::optional<Orbit>& orbit = scenario.source.orbit;
  if (!orbit) return {View{}};
  if (orbit->separate) return {{orbit->motion_to(scenario.view), 1}};
  std::vector<View> views;
  for (const double share : orbit->shares())
    views.push_back({orbit->motion_to(views.size()), share});
  return views;
}

std::optional<Strength> strength_of(const Scenario& scenario) {
  std::optional<Strength> strength = strength_of(scenario.source, scenario.length_unit.in_cm());
  if (const std::optional<Orbit>& orbit = scenario.source.orbit;
      strength && orbit && orbit->separate) {
    // A view lasts for only its part of the time.
    strength->amount *= orbit->shares()[scenario.view] *
                        (strength->is_power ? static_cast<double>(orbit->views) : 1);
  }
  return strength;
}

Pose pose_of(const Panel& panel, const Source& source, const Pose& motion) {
  Pose pose;
  if (panel.distance) {
    pose.axes = axes_of(source, panel.up);
    pose.origin = centre_of(source) + pose.axes[2] * *panel.distance;
  } else {
    // A fixed panel has the axes that a source along its normal would have.
    Source facing;
    facing.orbit = source.orbit;
    facing.direction = panel.normal.value();
    pose.origin = panel.center.value();
    const Point from = centre_of(source.mix.empty() ? source : source.mix.front());
    if (dot(pose.origin - from, facing.direction) < 0) facing.direction = facing.direction * -1;
    pose.axes = axes_of(facing, panel.up);
  }
  pose.origin = pose.outer_point({panel.offset[0], panel.offset[1], 0});
  return panel.distance ? motion.holding(pose) : pose;
}

std::size_t group_count(const Scenario& scenario) {
  return scenario.materials.front().neutron.total.size();
}

std::vector<const nuclear::Ingredient*> ingredients_of(const Scenario& scenario) {
  std::vector<const nuclear::Ingredient*> all;
  for (const Material& material : scenario.materials) {
    if (!material.recipe) continue;
    for (const nuclear::Ingredient& one : material.recipe->ingredients) all.push_back(&one);
  }
  return all;
}

std::vector<AskedRate> rates_asked(const Scenario& scenario) {
  std::vector<AskedRate> rates;
  for (const Tally& tally : scenario.tallies) {
    if (tally.score != Score::reaction_rate) continue;
    if (tally.nuclides.empty()) rates.push_back({tally.reaction, ""});
    for (const std::string& nuclide : tally.nuclides) rates.push_back({tally.reaction, nuclide});
  }
  return rates;
}

bool is_fissile(const Material& material) {
  const auto fissions = [](const nuclear::Ingredient& one) { return one.nuclide->is_fissile(); };
  return material.recipe ? std::ranges::any_of(material.recipe->ingredients, fissions)
                         : std::ranges::any_of(material.neutron.nu_fission,
                                               [](double rate) { return rate > 0; });
}

bool has_fission(const Scenario& scenario) {
  return std::ranges::any_of(scenario.materials, is_fissile);
}

double separation_of(const Detector& detector, const Source& source) {
  if (source.mix.empty()) return length_of(detector.position - centre_of(source));
  double least = infinity;
  for (const Source& part : source.mix) {
    if (part.weight > 0) least = std::min(least, separation_of(detector, part));
  }
  return least;
}

bool is_within(const Detector& detector, double separation, const Source& source) {
  // A detector at exactly the limit counts, however its coordinates round.
  return separation_of(detector, source) <= separation * (1 + 1e-9);
}

double index_at_source(const Scenario& scenario) {
  return index_at_source(scenario, scenario.source);
}

double index_at_source(const Scenario& scenario, const Source& source) {
  const double step_back = 1e-6 * std::min(extent_of(scenario.geometry).finest, 1.0);
  const auto material =
      scenario.geometry.material_at(source.position - normalised(source.direction) * step_back);
  return material ? scenario.materials[*material].optical.n : 1;
}

std::uint64_t default_batch_size(std::uint64_t histories) {
  constexpr std::uint64_t fewest_batches = 50;  // An error bar is then itself good to 10%.
  constexpr std::uint64_t largest = 100'000'000;
  std::uint64_t size = 1;
  for (std::uint64_t decade = 1; decade <= largest; decade *= 10) {
    for (const std::uint64_t candidate : {decade, 2 * decade, 5 * decade}) {
      if (candidate <= largest && candidate * fewest_batches <= histories) size = candidate;
    }
  }
  return size;
}

std::uint64_t default_batch_size(const Scenario& scenario) {
  const std::uint64_t usual = default_batch_size(scenario.histories);
  const bool detects_faint_light = is_fluorescent(scenario) && !scenario.detectors.empty();
  if (!scenario.until && !is_steered(scenario) && !detects_faint_light) return usual;
  // Every batch costs a pass over all the bins.
  double bins = 0;
  for (const Tally& tally : scenario.tallies)
    bins += is_steered(scenario) ? held_bins(tally) : tally.bins();
  // A steered history does the work of many. Even so, a GPU needs millions in each launch.
  const std::uint64_t most_batches = scenario.until ? max_batches : 1'000'000;
  std::uint64_t size = is_steered(scenario) ? 1000 : 10'000;
  while (static_cast<double>(size) * 100 < bins || size * most_batches < scenario.histories)
    size *= 10;
  return std::min(size, usual);
}

Axis default_detector_times(double time_limit, bool are_slow) {
  if (time_limit < infinity) return {AxisKind::t, 100, 0, time_limit, {}};
  // The preferred numbers R20 of ISO 3.
  constexpr std::array steps{100, 112, 125, 140, 160, 180, 200, 224, 250, 280,
                             315, 355, 400, 450, 500, 560, 630, 710, 800, 900};
  std::vector<double> edges{0};
  for (int divisor = 1'000'000; divisor >= 1; divisor /= 10) {
    for (const int step : steps) edges.push_back(static_cast<double>(step) / divisor);
  }
  for (double factor = 10; are_slow && factor <= 1e6; factor *= 10) {
    for (const int step : steps) edges.push_back(step * factor);
  }
  edges.push_back(are_slow ? 1e9 : 1000);
  return {AxisKind::t, edges.size() - 1, 0, edges.back(), edges};
}

bool has_one_index(const Scenario& scenario) {
  const std::vector<bool> is_used = materials_named(scenario.geometry, scenario.materials.size());
  std::optional<double> index;
  for (std::size_t material = 0; material < is_used.size(); ++material) {
    if (!is_used[material]) continue;
    const double own = scenario.materials[material].optical.n;
    if (index.value_or(own) != own) return false;
    index = own;
  }
  return true;
}

}  // namespace mcsim
