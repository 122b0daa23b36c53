#include "core/scenario/steering.hpp"

namespace mcsim {
namespace {

std::vector<Watched> within_separation(const std::vector<Watched>& all, const Scenario& scenario) {
  if (!scenario.until || !scenario.until->max_separation) return all;
  std::vector<Watched> kept;
  for (const Watched& watched : all) {
    if (watched.name != "detectors" || watched.detector) {
      kept.push_back(watched);
      continue;
    }
    for (std::uint32_t detector = 0; detector < scenario.detectors.size(); ++detector) {
      if (is_within(scenario.detectors[detector], *scenario.until->max_separation, scenario.source))
        kept.push_back({false, watched.name, detector});
    }
  }
  return kept;
}

}  // namespace

Until until_of_case(const Scenario& scenario) {
  Until until = scenario.until.value();
  until.of = within_separation(until.of, scenario);
  return until;
}

std::vector<Watched> targets_of(const Scenario& scenario) {
  if (scenario.splitting && !scenario.splitting->toward.empty())
    return within_separation(scenario.splitting->toward, scenario);
  if (scenario.until) return until_of_case(scenario).of;
  std::vector<Watched> targets;
  if (!scenario.detectors.empty()) targets.push_back({false, "detectors", {}});
  for (const Tally& tally : scenario.tallies) {
    if (!tally.at.empty() || tally.panel) targets.push_back({false, tally.name, {}});
  }
  return targets;
}

}  // namespace mcsim
