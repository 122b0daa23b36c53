// Whole runs in a grid that is turned in the world.
#include <cmath>

#include "core/io/yaml/numbers.hpp"
#include "tests/support/runs.hpp"

namespace mcsim::test {
namespace {

/// These axes are exact in decimals, and none lies along one of the world's.
constexpr Axes turned_axes{{{0.8, 0.6, 0}, {-0.48, 0.64, 0.6}, {0.36, -0.48, 0.8}}};

/// A block of 12 x 10 x 8 with a ball in it. Points are given from its corner, along its axes.
struct TurnedBlock {
  Axes axes;
  Point origin;

  [[nodiscard]] std::string at(const Point& own) const {
    return scenario_io::list_text(origin + combination(own, axes));
  }
  [[nodiscard]] std::string along(const Point& own) const {
    return scenario_io::list_text(combination(own, axes));
  }
  [[nodiscard]] std::string geometry(const std::string& keys = "") const {
    return "geometry: {" + keys +
           "voxels: {shape: [12, 10, 4], spacing: [1, 1, 2], origin: " + at({0, 0, 0}) +
           ", axes: [" + along({1, 0, 0}) + ", " + along({0, 1, 0}) + ", " + along({0, 0, 1}) +
           "], fill: a, paint: [{sphere: {center: " + at({8.5, 3.5, 3}) +
           ", radius: 0.4}, material: b}]}}\n";
  }
  [[nodiscard]] std::string lit() const {
    return "materials: {a: {mua: 0.05, mus: 1, n: 1.4}, b: {mua: 2, n: 1.4}}\n" +
           geometry("boundaries: {x_min: mirror}, ") + "source: {position: " + at({5.2, 4.3, -3}) +
           ", direction: " + along({0.3, 0, 1}) +
           "}\ndetectors: {near: {position: " + at({8, 4, -1}) +
           ", snap: true, radius: 2, na: 0.8}}\n" +
           "tallies: {map: {score: fluence, bins: voxels}, face: {score: reflectance, bins: "
           "voxels}}";
  }
};

const TurnedBlock upright_block{world_axes, {0, 0, 0}}, turned_block{turned_axes, {30, -20, 10}};

MCSIM_ON_EVERY_BACKEND(ObliqueGrids);

TEST_P(ObliqueGrids, TurningEverythingChangesNoAnswer) {
  const Result upright = run(upright_block.lit(), 2e4), turned = run(turned_block.lit(), 2e4);
  for (const char* name : {"specular", "reflected", "transmitted", "escaped", "absorbed"})
    EXPECT_NEAR(value(turned, name), value(upright, name), 0.015) << name;
  EXPECT_GT(tally(upright, "detectors")[0].value, 0.01);
  EXPECT_TRUE(agrees(tally(turned, "detectors")[0], tally(upright, "detectors")[0], 0.005));
  EXPECT_TRUE(profiles_agree(tally(turned, "map"), tally(upright, "map"), 200));
  EXPECT_TRUE(profiles_agree(tally(turned, "face"), tally(upright, "face"), 30));
}

TEST_P(ObliqueGrids, WorldBinsFindTheAbsorberAtItsPlaceInTheWorld) {
  // The absorbing voxel's centre is at (36.2, -14.1, 14.5), and no part of it is 1.3 from there.
  const Result result = run("materials: {a: {}, b: {mua: 0.5}}\n" + turned_block.geometry() +
                                "source: {position: " + turned_block.at({8.5, 3.5, -5}) +
                                ", direction: " + turned_block.along({0, 0, 1}) +
                                "}\ntallies:\n  own: {score: absorption, bins: voxels}\n"
                                "  world: {score: absorption, bins: {x: {edges: [34.9, 37.5]}, "
                                "y: {edges: [-15.4, -12.8]}, z: {edges: [13.2, 15.8]}}}\n"
                                "  ring: {score: absorption, bins: {r: {edges: [37.5, 40.2]}}}",
                            1e4);
  const double absorbed = value(result, "absorbed");
  EXPECT_NEAR(absorbed, 1 - std::exp(-1), 0.02);
  EXPECT_NEAR(integral(result, "world"), absorbed, 1e-4);
  EXPECT_NEAR(integral(result, "ring"), absorbed, 1e-4);
  EXPECT_NEAR(tally(result, "own")[(1 * 10 + 3) * 12 + 8].value * 2, absorbed, 1e-4);
}

TEST_P(ObliqueGrids, AResolvedScenarioRunsToTheSameBits) {
  const Scenario scenario = scenario_of(turned_block.lit(), 2e3);
  const Result result = expect_same_bits_for_any_split(scenario);
  EXPECT_GT(value(result, "absorbed"), 0.1);
  EXPECT_TRUE(same_bits(result, simulate(parse_scenario(scenario_text(scenario)), options())));
}

}  // namespace
}  // namespace mcsim::test
