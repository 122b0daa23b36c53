// What every particle shares: given importances, and mixed or collimated sources; and X-rays'
// tallies.
#include <algorithm>
#include <cmath>

#include "tests/support/runs.hpp"

namespace mcsim::test {
namespace {

MCSIM_ON_EVERY_BACKEND(AnyParticle);

TEST(LeastWidth, SamplesThinSlicesSparselyWithoutBias) {
  Scenario scenario = scenario_of(R"(
materials: {m: {mua: 1, mus: 0}}
geometry: {layers: [{material: m, thickness: 4}]}
tallies: {depth: {score: fluence, bins: {z: {edges: [0, 1, 1.01, 4]}}}}
)",
                                  1e6);
  const Estimate dense = tally(simulate(scenario, on_cpu()), "depth")[1];
  scenario.tallies.front().least_width = 0.25;
  const Estimate sparse = tally(simulate(scenario, on_cpu()), "depth")[1];
  EXPECT_TRUE(agrees(sparse, {(std::exp(-1) - std::exp(-1.01)) / 0.01}, 0.006));
  EXPECT_GT(sparse.error, 2 * dense.error);
}

TEST_P(AnyParticle, GivenImportancesKeepTheAnswerAndReportTheirCap) {
  const std::string plain =
      "materials: {m: {mua: 0.3, mus: 3, n: 1.4}}\ngeometry: {layers: [{material: m, thickness: "
      "3}]}\n";
  const Result expected = run(plain, 2e5);
  const Result result = run(plain + "splitting: {z: [0, 1, 2, 3], importance: [1, 2.6, 300]}", 4e4);
  for (const char* name : {"reflected", "transmitted", "transmitted_unscattered", "absorbed"}) {
    if (value(expected, name) > 1e-3) {
      EXPECT_TRUE(agrees(summary_value(result, name), summary_value(expected, name),
                         0.02 * value(expected, name)))
          << name;
    }
  }
  EXPECT_GT(value(result, "splits_capped"), 0);
}

TEST_P(AnyParticle, AMixDrawsByWeightAndACollimatorByAngle) {
  const Result result = run(R"(
materials: {m: {}}
geometry: {layers: [{material: m, thickness: 1}]}
source:
  mix: [{weight: 1, position: [9, 0, 0]},
        {weight: 3, type: collimated, position: [0, 0, -1], distance: 2, size: [4, 2]}]
tallies: {field: {score: transmittance, bins: {x: {edges: [-2, -1, 2, 8, 10]}, y: {edges: [-1, 1]}}}}
)",
                            4e5);
  // The solid angle of the field from x = 0 to `x`, seen from 2 away.
  const auto angle = [](double x) { return std::atan(x / (2 * std::sqrt(x * x + 5))); };
  const double outer = 0.75 * (angle(2) - angle(1)) / (2 * angle(2));
  const std::vector<Estimate> field = tally(result, "field");
  EXPECT_TRUE(agrees(field[0], {outer / 2}, 4e-4));
  EXPECT_TRUE(agrees(field[1], {(0.75 - outer) / 6}, 2e-4));
  EXPECT_NEAR(field[2].value, 0, 1e-7);
  EXPECT_TRUE(agrees(field[3], {0.25 / 4}, 3e-4));
}

class XrayTallies : public OnEveryBackend {
  void SetUp() override {
    OnEveryBackend::SetUp();
    MCSIM_NEEDS_XRAY_DATA();
  }
};
INSTANTIATE_TEST_SUITE_P(, XrayTallies,
                         testing::Values(Target::cpu, Target::gpu_fast, Target::gpu_portable),
                         target_name);

TEST_P(XrayTallies, CountPhotonsOrEnergyOfAMixedSpectrum) {
  const Result result = run(R"(
particle: xray
materials: {void: {}}
geometry: {layers: [{material: void, thickness: 3}]}
source: {mix: [{weight: 3, spectrum: {edges: [10, 30], weights: [1]}}, {weight: 1, energy: 100}]}
tallies:
  energy: {score: transmittance, bins: {energy: {edges: [10, 20, 30, 100]}}}
  photons: {score: transmittance, counts: particles, bins: {energy: {edges: [10, 20, 30, 100]}}}
  path: {score: fluence}
)",
                            2e5);
  // The mean energy is 40 keV.
  EXPECT_TRUE(profiles_agree(tally(result, "photons"), {{0.0375}, {0.0375}, {0.25 / 70}}, 3));
  EXPECT_TRUE(profiles_agree(tally(result, "energy"),
                             {{0.0375 * 15 / 40}, {0.0375 * 25 / 40}, {0.25 / 70 * 2.5}}, 3));
  EXPECT_TRUE(agrees(tally(result, "path")[0], {3}, 0.01));
}

const std::string phantom = R"(
particle: xray
units: {length: cm}
materials: {water: {formula: H2O, density: 1}, bone: {element: Ca, density: 2}}
source: {type: disk, radius: 2, position: [4, 4, -1], energy: 80}
tallies:
  dose: {score: dose, bins: {material: all}}
  absorbed: {score: absorption, bins: {material: all}}
  depth: {score: fluence, bins: {z: {from: 0, to: 8, count: 8}}}
  back: {score: reflectance, bins: {material: all}}
geometry:
  voxels: {shape: [20, 20, 20], spacing: 0.4, fill: water,
           paint: [{sphere: {center: [4, 4, 1], radius: 1.5}, material: bone},
                   {box: {min: [0, 0, 6], max: [4, 8, 8]}, material: null}]}
)";

TEST_P(XrayTallies, DoseIsEnergyOverMass) {
  // A cubic centimetre of water, with a void behind it.
  const Result result = run(R"(particle: xray
materials: {water: {formula: H2O, density: 1}, gap: {}}
geometry:
  voxels: {shape: [1, 1, 2], spacing: 10, origin: [-5, -5, 0], fill: water,
           paint: [{box: {min: [-5, -5, 10], max: [5, 5, 20]}, material: gap}]}
source: {energy: 60}
tallies:
  fine: {score: dose, bins: voxels}
  coarse: {score: dose, bins: {x: {edges: [-5, 5]}, y: {edges: [-5, 5]}, z: {edges: [0, 20]}}}
  organ: {score: dose, bins: {material: all}}
  whole: {score: dose}
  timed: {score: dose, bins: {t: {edges: [0, 4, 5]}, z: {edges: [-7, 13, 50]}}}
)",
                            1e5);
  const double gray = value(result, "absorbed") * 60 * 1.602176634e-16 / 1e-3;
  for (const char* name : {"fine", "coarse", "organ", "whole"})
    EXPECT_NEAR(tally(result, name)[0].value / gray, 1, 1e-5) << name;
  EXPECT_NEAR(tally(result, "timed")[0].value / gray, 0.25, 1e-5);
  EXPECT_TRUE(agrees(tally(result, "organ")[0], {3.10e-13, 3e-15}, 6e-15));
  EXPECT_EQ(tally(result, "organ")[1].value, 0);
}

TEST_P(XrayTallies, WoodcockAgreesWithSurfaceTracking) {
  const Result surface = run(phantom + "  tracking: surface", 3e5);
  const Result woodcock = run(phantom + "  tracking: woodcock", 3e5);
  EXPECT_NE(value(surface, "absorbed"), value(woodcock, "absorbed"));
  for (const char* name : {"dose", "depth", "back"})
    EXPECT_TRUE(profiles_agree(tally(woodcock, name), tally(surface, name), 2)) << name;
}

TEST_P(XrayTallies, KeepTheirBitsForAnySplit) {
  for (const char* more :
       {"  tracking: woodcock\nsplitting: {z: [0, 3, 8], importance: [1, 3]}",
        "  tracking: surface\ndetectors: {d: {position: [4, 4, 0], radius: 3}}\nrecords: true"}) {
    const Scenario scenario = scenario_of(phantom + more, 20'003);
    SCOPED_TRACE(more);
    const Result result = expect_same_bits_for_any_split(scenario);
    EXPECT_EQ(result.records.records.empty(), !scenario.records);
  }
}

}  // namespace
}  // namespace mcsim::test
