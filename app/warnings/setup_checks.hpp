// What the checks before a run are made of. Each gives its messages about one case.
#pragma once

#include <spdlog/fmt/fmt.h>

#include <string>
#include <utility>
#include <vector>

#include "app/text.hpp"
#include "core/scenario/scenario.hpp"

namespace mcsim::app {

using Messages = std::vector<std::string>;

/// The source that runs, or each part of it if it is a mix, with its key.
inline std::vector<std::pair<std::string, const Source*>> emitters_of(const Scenario& scenario) {
  const std::string key = scenario.sources.empty()
                              ? "source"
                              : "sources." + scenario.sources[scenario.source_number].name;
  const std::vector<Source>& mix = scenario.source.mix;
  if (mix.empty()) return {{key, &scenario.source}};
  std::vector<std::pair<std::string, const Source*>> parts;
  for (std::size_t part = 0; part < mix.size(); ++part) {
    if (mix[part].weight > 0) parts.emplace_back(fmt::format("{}.mix.{}", key, part), &mix[part]);
  }
  return parts;
}

/// One message that begins with all the keys, or none if there are no keys.
inline Messages about(const std::vector<std::string>& keys, const std::string& fault) {
  if (keys.empty()) return {};
  return {join_first(keys) + ": " + fault};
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
std::vector<std::string> emitters_that(const Scenario& scenario, Test test) {
  std::vector<std::string> keys;
  for (const auto& [key, source] : emitters_of(scenario)) {
    if (test(*source)) keys.push_back(key);
  }
  return keys;
}

// Those of cameras and fluorescence are in light_warnings.cpp.
Messages doubtful_cameras(const Scenario& scenario);
Messages bands_added_together(const Scenario& scenario);
Messages filters_without_dye(const Scenario& scenario);
Messages decays_cut_off(const Scenario& scenario);

// Those of X-rays are in xray_warnings.cpp.
Messages false_pulse_heights(const Scenario& scenario);
Messages empty_images(const Scenario& scenario);
Messages missing_bremsstrahlung(const Scenario& scenario);
Messages bins_within_electron_range(const Scenario& scenario);

}  // namespace mcsim::app
