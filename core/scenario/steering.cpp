#include "core/scenario/steering.hpp"

#include "core/scenario/probe.hpp"

namespace mcsim {
namespace {

double watched_separation(const Scenario& scenario) {
  return scenario.until ? scenario.until->max_separation.value_or(infinity) : infinity;
}

/// Replaces `detectors` by the detectors of the source's channels that are near enough.
std::vector<Watched> within_separation(const std::vector<Watched>& all, const Scenario& scenario) {
  const double most = watched_separation(scenario);
  if (most == infinity && !has_channels(scenario)) return all;
  std::vector<Watched> kept;
  for (const Watched& watched : all) {
    if (watched.name != "detectors" || watched.detector) {
      kept.push_back(watched);
      continue;
    }
    for (std::uint32_t detector = 0; detector < scenario.detectors.size(); ++detector) {
      if (is_within(scenario.detectors[detector], most, scenario.source) &&
          is_channel(scenario, {scenario.source_number, detector}))
        kept.push_back({false, watched.name, detector});
    }
  }
  return kept;
}

/// An adjoint case must get light to the real sources, but nothing measures it there. So it watches
/// the other detectors that are no farther away than those sources. If all of those are much
/// nearer, it watches the ones up to half as far again.
std::vector<std::uint32_t> neighbours_of(const Scenario& scenario, std::uint32_t own) {
  const auto distance_to = [&](const Point& point) {
    return length_of(point - scenario.detectors[own].position);
  };
  double reach = 0;
  for (const Point& source : partners_of(scenario, own))
    reach = std::max(reach, distance_to(source));
  const bool has_enough = std::ranges::any_of(scenario.detectors, [&](const Detector& other) {
    return distance_to(other.position) > 0.7 * reach && distance_to(other.position) <= reach;
  });
  std::vector<std::uint32_t> near;
  for (std::uint32_t other = 0; other < scenario.detectors.size(); ++other) {
    if (other != own &&
        distance_to(scenario.detectors[other].position) <= (has_enough ? 1 : 1.5) * reach)
      near.push_back(other);
  }
  return near;
}

bool is_of_detectors(const Watched& watched, const Scenario& scenario) {
  if (watched.in_summary) return false;
  const auto tally = std::ranges::find(scenario.tallies, watched.name, &Tally::name);
  return tally == scenario.tallies.end() || tally->score == Score::jacobian ||
         tally->score == Score::reading;
}

/// What the case watches in place of the study's `all`.
std::vector<Watched> watched_in_case(std::vector<Watched> all, const Scenario& scenario) {
  const std::optional<std::uint32_t> own = adjoint_detector(scenario);
  if (!own) return within_separation(all, scenario);
  if (std::erase_if(all, [&](const Watched& one) { return is_of_detectors(one, scenario); }) == 0)
    return all;
  for (const std::uint32_t other : neighbours_of(scenario, *own))
    all.push_back({false, "detectors", other});
  return all;
}

}  // namespace

double ImportanceMap::span() const {
  const std::size_t cells = importance.size() / (slices() * groups());
  double most = 1;
  for (std::size_t place = 0; place < importance.size(); ++place) {
    const bool is_emitted = emitted_weight > 0 && place / cells % 2 == 1;
    most = std::max(most, importance[place] * (is_emitted ? emitted_weight : 1));
  }
  return most;
}

std::vector<Point> partners_of(const Scenario& scenario, std::uint32_t detector) {
  std::vector<Point> positions;
  for (std::uint32_t source = 0; source < real_source_count(scenario); ++source) {
    const Point& position = scenario.probe->sources[source];
    if (length_of(position - scenario.detectors[detector].position) <=
            watched_separation(scenario) &&
        is_channel(scenario, {source, detector}))
      positions.push_back(position);
  }
  return positions;
}

Until until_of_case(const Scenario& scenario) {
  Until until = scenario.until.value();
  until.of = watched_in_case(until.of, scenario);
  return until;
}

std::vector<Watched> targets_of(const Scenario& scenario) {
  if (scenario.splitting && !scenario.splitting->toward.empty())
    return watched_in_case(scenario.splitting->toward, scenario);
  if (scenario.until) return until_of_case(scenario).of;
  std::vector<Watched> targets;
  if (!scenario.detectors.empty()) targets.push_back({false, "detectors", {}});
  for (const Tally& tally : scenario.tallies) {
    if (!tally.at.empty() || tally.panel || tally.camera)
      targets.push_back({false, tally.name, {}});
  }
  return watched_in_case(targets, scenario);
}

}  // namespace mcsim
