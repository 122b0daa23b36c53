// The checks before a run, and the helpers that they share. A check is a function that returns its
// messages about one case. To add one, write it in the file of its topic, and list it at the end.
#pragma once

#include <functional>
#include <string>
#include <vector>

#include "app/warnings/geometry_facts.hpp"
#include "core/scenario/scenario.hpp"

namespace mcsim::app {

using Messages = std::vector<std::string>;

struct SetupCheck {
  /// A check runs once at each point of a sweep, or once for each source at each point. It then
  /// finds that source in Scenario::source.
  enum Scope { each_point, each_source };

  Scope scope;
  std::function<Messages(const Scenario&)> find;
};

/// These look at the geometry, and at where the sources and detectors lie in it.
std::vector<SetupCheck> placement_checks(GeometryFacts& facts);
std::vector<SetupCheck> tally_checks();
std::vector<SetupCheck> xray_checks();
/// These look at cameras and fluorescence.
std::vector<SetupCheck> light_checks();

/// Returns one message that begins with all the keys, or none if there are no keys.
Messages about(const std::vector<std::string>& keys, const std::string& fault);

struct KeyedBeam {
  std::string key;
  const Source* beam;
};

/// Returns the source that runs, or each part of it if it is a mix.
std::vector<KeyedBeam> keyed_beams(const Scenario& scenario);

// Each of these returns the keys of the things that pass `test`.

template <class Test>
std::vector<std::string> beams_that(const Scenario& scenario, Test test) {
  std::vector<std::string> keys;
  for (const auto& [key, beam] : keyed_beams(scenario)) {
    if (test(*beam)) keys.push_back(key);
  }
  return keys;
}

template <class Test>
std::vector<std::string> tallies_that(const Scenario& scenario, Test test) {
  std::vector<std::string> keys;
  for (const Tally& tally : scenario.tallies) {
    if (test(tally)) keys.push_back("tallies." + tally.name);
  }
  return keys;
}

template <class Test>
std::vector<std::string> detectors_that(const Scenario& scenario, Test test) {
  std::vector<std::string> keys;
  for (const Detector& detector : scenario.detectors) {
    if (test(detector)) keys.push_back("detectors." + detector.name);
  }
  return keys;
}

}  // namespace mcsim::app
