#include "core/run/pilot.hpp"

#include <algorithm>
#include <cmath>

#include "core/run/simulate.hpp"
#include "core/run/statistics.hpp"

namespace mcsim {
namespace {

/// In a half space, only as deep as any tally looks.
Axis pilot_depths(const Scenario& scenario) {
  constexpr std::uint64_t slices = 256;
  const Box box = bounds_of(scenario.geometry);
  double bottom = box.max[2];
  if (!std::holds_alternative<LayerStack>(scenario.geometry.shape) ||
      extent_of(scenario.geometry).whole < infinity) {
    return {AxisKind::z, slices, box.min[2], bottom, {}};
  }
  bottom = 0;
  for (const Tally& tally : scenario.tallies) {
    for (const Axis& axis : tally.axes)
      bottom = std::max(bottom, axis.kind == AxisKind::z ? axis.to : 0);
  }
  return {AxisKind::z, slices, 0, bottom > 0 ? bottom : box.max[2], {}};
}

/// How often the fluence has halved between its peak and each slice. Where it is not known well
/// enough, the last level stands.
std::vector<int> halvings(const Result& pilot) {
  constexpr int most = 60;
  const Output& output = pilot.outputs.tallies.front();
  std::vector<double> fluence(output.bins), errors(output.bins);
  estimate_bins(pilot.sums, output, 0, fluence, errors);
  const std::ptrdiff_t peak = std::ranges::max_element(fluence) - fluence.begin();
  std::vector<int> levels(output.bins);
  for (const int step : {1, -1}) {
    for (std::ptrdiff_t slice = peak + step; slice >= 0 && slice < std::ssize(levels);
         slice += step) {
      const bool is_known = errors[slice] < 0.3 * fluence[slice];
      levels[slice] = std::clamp(is_known ? std::ilogb(fluence[peak] / fluence[slice]) : 0,
                                 levels[slice - step], most);
    }
  }
  return levels;
}

Splitting zones_of(const Axis& depths, const std::vector<int>& levels) {
  Splitting splitting;
  for (std::size_t slice = 0; slice < levels.size(); ++slice) {
    if (slice > 0 && levels[slice] == levels[slice - 1]) continue;
    splitting.edges.push_back(depths.edge(slice));
    splitting.importance.push_back(std::ldexp(1.0, levels[slice]));
  }
  splitting.edges.push_back(depths.to);
  return splitting;
}

}  // namespace

Splitting pilot_importances(const Scenario& scenario) {
  constexpr int most_rounds = 12;
  const Axis depths = pilot_depths(scenario);
  Scenario pilot = scenario;
  pilot.sources.clear();
  pilot.until.reset();
  pilot.splitting = Splitting{};
  pilot.tallies = {{"fluence", Score::fluence, {depths}}};
  pilot.engine = Scenario().engine;
  pilot.histories = 10'000;
  pilot.batch_size = 200;
  RunOptions options;
  options.backend = Backend::cpu;

  int deepest = -2;
  for (int round = 0; round < most_rounds; ++round) {
    pilot.seed = ~scenario.seed - round;
    const std::vector<int> levels = halvings(simulate(pilot, options));
    pilot.splitting = zones_of(depths, levels);
    const int reached = levels.front() + levels.back();
    if (reached <= deepest + 1) break;
    deepest = reached;
  }
  return *pilot.splitting;
}

}  // namespace mcsim
