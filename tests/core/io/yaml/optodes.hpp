// Sources and detectors for tests to add to the slab, and the changes that --set makes.
#pragma once

#include "tests/core/io/yaml/world.hpp"

namespace mcsim::test {

using Settings = std::vector<std::pair<std::string, std::string>>;

inline Scenario read_with(const std::string& text, const Settings& settings) {
  std::vector<Override> overrides;
  for (const auto& [key, value] : settings) overrides.push_back({key, value, "--set"});
  return parse_scenario(text, "in.yaml", overrides);
}

/// On lines 7 and 8. The second source lands at x = 20, on the bottom.
inline const std::string optodes =
    "sources: {a: {}, b: {type: rectangle, size: [1, 2], position: [20, 0, 5], snap: true}}\n"
    "detectors: {near: {position: [3, 4, -9], radius: 1, snap: true}, Far: {position: [2 cm, 1, "
    "0], radius: 2, na: 0.2}}\n";

}  // namespace mcsim::test
