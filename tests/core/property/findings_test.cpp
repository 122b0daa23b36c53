// Faults that random scenarios have found, each cut down to a small test.
#include <gmock/gmock.h>

#include <cmath>

#include "tests/support/runs.hpp"

namespace mcsim::test {
namespace {

TEST(RandomFindings, ASourceSnapsToABodyWhoseHoleSharesItsFaces) {
  const Scenario scenario = scenario_of(R"(materials: {m: {mua: 1}}
geometry:
  solids:
    - difference:
        - intersection:
            - {box: {min: [0, 0, 0], max: [4, 4, 4]}}
            - {half_space: {point: [2, 2, 2], normal: [0, 0.5326, 1]}}
        - {box: {min: [0, 0, 0], max: [2, 2, 4]}}
      material: m
source: {position: [0.036, 0.877, 1.813], snap: true})",
                                        1);
  EXPECT_NEAR(scenario.source.position[1], 2, 1e-3);
  EXPECT_NEAR(scenario.source.direction[1], 1, 1e-6);
}

/// A void ball of neutrons, whose cell holds `contents`.
std::string ball_of_cells(const std::string& contents) {
  return R"(particle: neutron
materials: {void: {}}
geometry:
  surfaces: {tank: {sphere: [0, 0, 0, 10], boundary: vacuum}, cut: {plane: [1, 1, 0, 0.5]}}
  universes:
    whole: [{material: void}]
    halves: [{within: -cut, material: void}, {within: +cut, material: void}]
  cells: [{within: -tank, )" +
         contents + "}]\n";
}

TEST(RandomFindings, SnappingToCellsIsRefusedForItsTrueReason) {
  EXPECT_THAT([] { scenario_of(ball_of_cells("fill: whole") + "source: {snap: true}", 1); },
              testing::ThrowsMessage<std::exception>(testing::HasSubstr("surface of cells")));
}

void expect_straight_rays(const std::string& contents, std::size_t histories) {
  const std::string rays = R"(source: {type: isotropic}
detectors: {all: {position: [0, 0, 0], radius: 11}}
records: true)";
  const Result result = simulate(scenario_of(ball_of_cells(contents) + rays, histories), on_cpu());
  ASSERT_EQ(result.records.records.size(), histories);
  for (const Record& record : result.records.records) {
    const auto [x, y, z] = record.position;
    const auto [u, v, w] = record.direction;
    ASSERT_LT(std::hypot(x - 10 * u, y - 10 * v, z - 10 * w), 1e-2) << record.history;
  }
}

TEST(RandomFindings, RaysGoStraightPastSurfacesInOuterTiles) {
  expect_straight_rays(
      "lattice: {pitch: 1, center: [0, 0], shape: [1, 1], fill: halves}, outer: halves", 200'000);
}

TEST(RandomFindings, RaysGoStraightThroughOuterHexagons) {
  expect_straight_rays(
      "lattice: {type: hexagonal, pitch: 1, center: [0, 0], shape: [4, 3], fill: whole}, outer: "
      "whole",
      100);
}

TEST(RandomFindings, ABinThatEndsOnAFlatFaceTakesAllThatEscapesThere) {
  const Result result = simulate(scenario_of(R"(materials: {m: {mua: 0.1, mus: 1}}
geometry:
  solids:
    - intersection: [{box: {min: [-2, -2, 0], max: [2, 2, 4]}}, {sphere: {center: [0, 0, 2], radius: 3}}]
      material: m
source: {type: isotropic, position: [0, 0, 0.2]}
tallies:
  flush: {score: escape, bins: {z: {edges: [0, 1]}}}
  wider: {score: escape, bins: {z: {edges: [-1, 1]}}})",
                                             1e3),
                                 on_cpu());
  EXPECT_NEAR(integral(result, "flush"), integral(result, "wider"), 1e-3);
}

}  // namespace
}  // namespace mcsim::test
