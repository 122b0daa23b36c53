// Small scenarios of X-rays and neutrons, with a top-level key on each line.
#pragma once

#include <string>

#include "core/scenario/study.hpp"
#include "tests/core/io/yaml/world.hpp"

namespace mcsim::test {

inline constexpr int materials_row = 3, geometry_row = 4, first_added_row = 5;
inline constexpr const char* one_layer = "layers: [{material: m, thickness: 1}]";

inline std::string problem(const std::string& particle, const std::string& materials,
                           const std::string& lines = "", const std::string& geometry = one_layer) {
  return "particle: " + particle + "\nhistories: 100\nmaterials: {" + materials + "}\ngeometry: {" +
         geometry + "}\n" + lines;
}

/// Checks that the text gives the same materials, source and tallies, bit for bit, in outline too.
inline Scenario read_twice(const std::string& text, const std::string& file = "in.yaml") {
  const Scenario first = parse_scenario(text, file);
  const Scenario again = read_back(first);
  for (std::size_t index = 0; index < first.materials.size(); ++index) {
    EXPECT_EQ(again.materials[index].xray, first.materials[index].xray);
    EXPECT_EQ(again.materials[index].neutron, first.materials[index].neutron);
  }
  EXPECT_EQ(again.source.spectrum, first.source.spectrum);
  EXPECT_EQ(again.source.groups, first.source.groups);
  EXPECT_EQ(again.tallies, first.tallies);
  EXPECT_EQ(scenario_text(parse_outline(scenario_text(first))), scenario_text(first));
  return first;
}

/// Each point of a sweep over `key` must be what --set gives, from `text` and from its rewriting.
inline void expect_sweeps(const std::string& text, const std::string& key, const std::string& first,
                          const std::string& second) {
  SCOPED_TRACE(key);
  const Scenario study =
      parse_scenario(text + "\nsweep: {" + key + ": [" + first + ", " + second + "]}");
  EXPECT_EQ(study.sweep->axes[0].name, key);
  const std::string written = scenario_text(study);
  for (const Scenario& each : {study, read_back(study), parse_outline(written)}) {
    for (std::uint64_t point = 0; point < 2; ++point) {
      const Override change{key, point == 0 ? first : second, "--set"};
      EXPECT_EQ(scenario_text(each.sweep->point(point)),
                scenario_text(parse_scenario(text, "in.yaml", {change})));
    }
  }
}

}  // namespace mcsim::test
