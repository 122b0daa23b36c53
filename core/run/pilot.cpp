#include "core/run/pilot.hpp"

#include <algorithm>
#include <cmath>

#include "core/results/statistics.hpp"
#include "core/run/simulate.hpp"
#include "core/setup/frame.hpp"

namespace mcsim {
namespace {

/// A beam along z has a fluence of 1. Far more comes from particles that stay in a slice, as those
/// of a beam across z do however thin it is cut. They are no more in number for that.
constexpr double highest_fluence = 16;

/// In a half space, only as deep as any tally looks.
Axis first_slices(const Scenario& scenario) {
  const Box box = bounds_of(scenario.geometry);
  Axis slices{AxisKind::z, 128, box.min[2], box.max[2], {}};
  if (extent_of(scenario.geometry).whole < infinity) return slices;
  double deepest = 0;
  for (const Tally& tally : scenario.tallies) {
    for (const Axis& axis : tally.axes)
      deepest = std::max(deepest, axis.kind == AxisKind::z ? axis.to : 0);
  }
  if (deepest > 0) slices.to = deepest;
  return slices;
}

/// The fluence of each slice, or 0 where it is not known well enough.
std::vector<double> known_fluence(const Result& pilot) {
  const Output& output = pilot.outputs.tallies.front();
  std::vector<double> fluence(output.bins), errors(output.bins);
  estimate_bins(pilot.sums, output, 0, fluence, errors);
  for (std::size_t slice = 0; slice < fluence.size(); ++slice) {
    if (errors[slice] >= 0.3 * fluence[slice]) fluence[slice] = 0;
    fluence[slice] = std::min(fluence[slice], highest_fluence);
  }
  return fluence;
}

/// How often the fluence has halved between its peak and each slice. Where it is unknown, the last
/// level stands.
std::vector<int> halvings(const std::vector<double>& fluence) {
  const std::ptrdiff_t peak = std::ranges::max_element(fluence) - fluence.begin();
  std::vector<int> levels(fluence.size());
  for (const int step : {1, -1}) {
    for (std::ptrdiff_t slice = peak + step; slice >= 0 && slice < std::ssize(levels);
         slice += step) {
      levels[slice] = std::max(fluence[slice] > 0 ? std::ilogb(fluence[peak] / fluence[slice]) : 0,
                               levels[slice - step]);
    }
  }
  return levels;
}

/// Cuts up the slices at a steep fall, as at a thin shield in a large room. `least` is about the
/// faintest fluence that the run could have measured, so that merely fading out is no fall.
/// `fluence` may go on for one more than the slices.
/// The kernel's z is 0 at `zero`.
Axis refined(const Axis& slices, const std::vector<double>& fluence, double least, double zero) {
  constexpr int pieces = 8;
  const double thinnest = 0x1p-16 * std::max(zero - slices.from, slices.to - zero);
  const auto falls = [&](std::size_t slice, std::size_t other) {
    if (other >= fluence.size()) return false;
    const auto [low, high] = std::minmax(fluence[slice], fluence[other]);
    if (high == highest_fluence && low > 0) return false;
    return high > 3 * std::max(low, least);
  };
  std::vector<double> edges;
  for (std::size_t slice = 0; slice < slices.count; ++slice) {
    const double width = slices.edge(slice + 1) - slices.edge(slice);
    const bool cut = (falls(slice, slice - 1) || falls(slice, slice + 1)) &&
                     width > pieces * thinnest &&
                     edges.size() + slices.count - slice + pieces < max_importance_zones;
    for (int piece = 0; piece < (cut ? pieces : 1); ++piece)
      edges.push_back(slices.edge(slice) + width * piece / pieces);
  }
  edges.push_back(slices.to);
  return {AxisKind::z, edges.size() - 1, slices.from, slices.to, edges};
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

Splitting pilot_importances(const Scenario& scenario, const RunObserver& observer) {
  constexpr int most_rounds = 16;
  Axis slices = first_slices(scenario);
  const double first_width = slices.edge(1) - slices.edge(0);
  const double zero = origin_in(scenario.geometry, frame_of(scenario))[2];
  Scenario pilot = scenario;
  pilot.sources.clear();
  pilot.detectors.clear();
  pilot.records = false;
  pilot.source.power = pilot.source.pulse_energy = std::nullopt;
  pilot.until.reset();
  pilot.splitting = Splitting{};
  pilot.engine = Scenario().engine;
  pilot.histories = 10'000;
  pilot.batch_size = 200;
  RunOptions options;
  options.backend = Backend::cpu;

  int deepest = -2;
  for (int round = 0; round < most_rounds; ++round) {
    pilot.seed = ~scenario.seed - round;
    pilot.tallies = {{"fluence", Score::fluence, {slices}}, {"through", Score::transmittance, {}}};
    // Else every flight would pay for the thinnest slice, which only short ones need.
    pilot.tallies.front().least_width = first_width;
    pilot.tallies.front().on_grid = true;  // Zones follow an oblique grid's own z.
    const Result result = simulate(pilot, options, observer);
    std::vector<double> fluence = known_fluence(result);
    const std::vector<int> levels = halvings(fluence);
    const std::vector<double>& used = pilot.splitting->importance;
    const double least =
        0.01 * std::ranges::max(fluence) / (used.empty() ? 1 : std::ranges::max(used));
    pilot.splitting = zones_of(slices, levels);
    // What gets through shows a shield in the last slice. Diffuse rays have a few times that
    // fluence.
    if (extent_of(scenario.geometry).whole < infinity)
      fluence.push_back(4 * estimate_bin(result.sums, result.outputs.tallies[1]).value);
    slices = refined(slices, fluence, least, zero);
    const int reached = levels.front() + levels.back();
    if (reached <= deepest + 1 && slices.count == levels.size()) break;
    deepest = std::max(deepest, reached);
  }
  return *pilot.splitting;
}

}  // namespace

bool resolve_splitting(Scenario& scenario, const std::function<bool()>& wants_stop) {
  if (!scenario.splitting || !scenario.splitting->automatic) return true;
  RunObserver observer;
  if (wants_stop) observer.wants_stop = [&](const Progress& /*pilot*/) { return wants_stop(); };
  try {
    scenario.splitting = pilot_importances(scenario, observer);
  } catch (const RunStopped&) {
    return false;
  }
  return true;
}

}  // namespace mcsim
