// A small scenario for tests to give a geometry and a source.
#pragma once

#include <string>

#include "tests/core/io/yaml/slab.hpp"

namespace mcsim::test {

inline constexpr int geometry_line = 3, next_line = 4;

/// Voxels of the materials a, b, clear and air have the cells 1 to 4.
inline std::string world(const std::string& geometry, const std::string& lines = "") {
  return "histories: 10\n"
         "materials: {a: {mua: 1}, b: {mua: 2, n: 1.5}, clear: {}, air: {phase: rayleigh}}\n"
         "geometry: {" +
         geometry + "}\n" + lines;
}

inline const VoxelGrid& grid_of(const Scenario& scenario) {
  return std::get<VoxelGrid>(scenario.geometry.shape);
}

/// Returns the scenario as it reads back from its own text, which must not change on the way.
inline Scenario read_back(const Scenario& scenario) {
  const std::string text = scenario_text(scenario);
  Scenario again = parse_scenario(text);
  EXPECT_EQ(scenario_text(again), text);
  return again;
}

}  // namespace mcsim::test
