// Whole runs of fluorescent light.
#include <cmath>

#include "tests/support/reference.hpp"
#include "tests/support/runs.hpp"

namespace mcsim::test {
namespace {

MCSIM_ON_EVERY_BACKEND(FluorescentRuns);

/// The slab `tissue` of tests/reference/fluorescence.txt. The host absorbs what the dye does not.
std::string dyed_tissue(double dye) {
  testing::Message text;
  text << "materials: {m: {mus: 15, g: 0.9, n: 1.4, emission: {mua: 0.05, mus: 10, g: 0.85}, mua: "
       << 0.3 - dye << ", fluorophore: {quantum_yield: 0.5, lifetime: 4, mua: " << dye << R"(}}}
geometry: {layers: [{material: m, thickness: 2}]}
tallies: {R: {score: reflectance, bins: {band: all, frequency: [0, 100]}}}
)";
  return text.GetString();
}

void expect_balance(const Result& result) {
  EXPECT_NEAR(balance(result), 1 + value(result, "produced"), 1e-6);
}

TEST_P(FluorescentRuns, GiveDiscreteOrdinatesAsPreciselyForAWeakDyeAsForAStrongOne) {
  const std::vector<double> top = read_reference("fluorescence.txt").at("tissue.faces");
  for (const double dye : {0.1, 1e-6}) {
    const Result result = run(dyed_tissue(dye), 1e5);
    const std::vector<Estimate> ours = tally(result, "R");
    const double emitted = top[1] * dye / 0.1;
    EXPECT_TRUE(agrees(ours[0], {top[0]}, 1e-3)) << dye;
    EXPECT_TRUE(agrees(ours[2], {emitted}, 0.008 * emitted)) << dye;
    EXPECT_TRUE(agrees(ours[3], {top[2] * dye / 0.1}, 0.008 * emitted)) << dye;
    expect_balance(result);
  }
}

// The emitted light takes the same paths whatever the yield, so only quanta can make these differ.
TEST_P(FluorescentRuns, GiveADetectorTheTimesAndPathsOfAWeakDye) {
  const auto with_yield = [&](const std::string& yield) {
    return run(
        "materials: {m: {mua: 0.1, mus: 2, n: 1.4, fluorophore: {mua: 0.1, lifetime: 1, "
        "quantum_yield: " +
            yield + R"(}}}
geometry: {voxels: {shape: [400, 400, 4], spacing: 1, origin: [-200, -200, 0], fill: m}}
detectors: {d: {position: [0, 0, 0], radius: 3, band: emission}}
)",
        2e4);
  };
  const Result strong = with_yield("0.1"), weak = with_yield("1e-8");
  for (const char* name : {"detector_moments", "detector_paths"}) {
    const Estimate expected = tally(strong, name)[0], found = tally(weak, name)[0];
    EXPECT_NEAR(found.value, expected.value, 2 * expected.error) << name;
    EXPECT_LT(found.error, 1.3 * expected.error) << name;
  }
}

TEST_P(FluorescentRuns, AreNotBiasedBySteering) {
  const double emitted = read_reference("fluorescence.txt").at("tissue.faces")[1];
  const Result result = run(dyed_tissue(0.1) + "splitting: {toward: tallies.R}", 5e4);
  EXPECT_TRUE(agrees(tally(result, "R")[2], {emitted}, 0.02 * emitted));
  expect_balance(result);
}

TEST_P(FluorescentRuns, SampleAWeakDyeInAClearCuvette) {
  const Result result = run(R"(
materials: {water: {fluorophore: {mua: 1e-6, quantum_yield: 0.9}}}
geometry: {layers: [{material: water, thickness: 1}]}
tallies: {R: {score: reflectance, bins: {band: all}}})",
                            1e5);
  EXPECT_TRUE(agrees(tally(result, "R")[1], {0.45e-6}, 3e-9));
}

/// Nothing leaves, and both bands of emission are absorbed again.
std::string endless_dye(double host) {
  return R"(
wavelengths: [500]
emission_wavelengths: {edges: [520, 560, 600]}
geometry: {solids: [{box: {min: [-9, -9, -9], max: [9, 9, 9]}, material: m}], boundaries: {all: mirror}}
tallies: {spectrum: {score: fluence, bins: {emission_wavelength: all}}}
materials:
  m:
    fluorophore:
      mua: {wavelengths: [500, 600], values: [1, 0.5]}
      spectrum: {wavelengths: [520, 600], values: [2, 0]}
      quantum_yield: 1
    mua: )" +
         std::to_string(host);
}

TEST_P(FluorescentRuns, SumTheGenerationsOfReabsorption) {
  // With the weaker host, chains of a hundred emissions are common.
  for (const auto& [host, histories, error] : {std::array{0.3, 1e5, 0.005}, {0.02, 1e4, 0.015}}) {
    const double blue = 0.75 / (0.8 + host), red = 0.25 / (0.6 + host);
    const double produced = 1 / (1 + host) / (1 - 0.8 * blue - 0.6 * red);
    const Result result = run(endless_dye(host), histories);
    EXPECT_TRUE(agrees(summary_value(result, "produced"), {produced}, 1.5 * error * produced));
    for (std::size_t band = 0; const Estimate& ours : tally(result, "spectrum")) {
      const double exact = produced * (band++ == 0 ? blue : red) / 40;
      EXPECT_TRUE(agrees(ours, {exact}, 2 * error * exact)) << host;
    }
    expect_balance(result);
  }
}

TEST_P(FluorescentRuns, DecayWithTheLifetime) {
  // The flights take less than a picosecond.
  const Result result = run(R"(
materials: {m: {fluorophore: {mua: 1e4, quantum_yield: 0.5, lifetime: 2}}}
geometry: {solids: [{sphere: {center: [0, 0, 0], radius: 0.01}, material: m}]}
cutoff: {time: 5}
tallies: {out: {score: escape, bins: {t: {from: 0, to: 6, count: 6}}}})",
                            2e5);
  std::vector<Estimate> exact(6);
  for (int bin = 0; bin < 5; ++bin) exact[bin] = {0.5 * std::exp(-bin / 2.0) * -std::expm1(-0.5)};
  EXPECT_TRUE(profiles_agree(tally(result, "out"), exact, 6));
  EXPECT_TRUE(agrees(summary_value(result, "cut_off"), {0.5 * std::exp(-2.5)}, 5e-4));
}

TEST_P(FluorescentRuns, TakeAMapOfDyeAsTheyTakeMaterials) {
  const auto scenario = [](const std::string& paint) {
    return scenario_of(R"(
materials:
  weak: {mua: 0.1, mus: 3, n: 1.4, emission: {mus: 2}, fluorophore: {mua: 0.125, quantum_yield: 0.7}}
  strong: {mua: 0.1, mus: 3, n: 1.4, emission: {mus: 2}, fluorophore: {mua: 1, quantum_yield: 0.7}}
source: {position: [2, 2, 0]}
tallies: {z: {score: absorption, bins: {band: all, z: {from: 0, to: 2, count: 4}}}}
geometry: {voxels: {shape: [4, 4, 2], fill: weak)" +
                           paint + "}}",
                       5e4);
  };
  Scenario mapped = scenario("");
  auto values = std::make_shared<std::vector<float>>(16, 0.125F);
  values->resize(32, 1);
  std::get<VoxelGrid>(mapped.geometry.shape).maps.fluorophore = {values, ""};
  const Scenario painted =
      scenario(", paint: [{box: {min: [0, 0, 1], max: [4, 4, 2]}, material: strong}]");
  EXPECT_TRUE(profiles_agree(tally(simulate(mapped, options()), "z"),
                             tally(simulate(painted, options()), "z"), 8));
}

TEST_P(FluorescentRuns, GiveDetectorsTheBandThatTheyFilter) {
  const std::string scenario = R"(
materials: {m: {mua: 0.1, mus: 2, n: 1.4, fluorophore: {mua: 0.4, quantum_yield: 0.8}}}
geometry: {layers: [{material: m, thickness: 2}]}
detectors:
  own: {position: [0, 0, 0], direction: [0, 0, 1], radius: 1e4, band: excitation}
  emitted: {position: [0, 0, 0], direction: [0, 0, 1], radius: 1e4, band: emission}
tallies:
  R: {score: reflectance, bins: {band: all}}
  map: {score: jacobian, bins: {z: {from: 0, to: 2, count: 1}}}
)";
  const Result replayed = run(scenario, 1e4);
  const Result kept = run(scenario + "  F: {score: reading, bins: {frequency: [0]}}", 1e4);
  for (const std::size_t band : {0, 1}) {
    const double path = tally(replayed, "detector_paths")[band].value;
    for (const Result* const result : {&replayed, &kept}) {
      EXPECT_NEAR(tally(*result, "detectors")[band].value, tally(*result, "R")[band].value, 1e-5);
      EXPECT_NEAR(tally(*result, "detector_paths")[band].value, path, 1e-3 * path);
      EXPECT_NEAR(tally(*result, "map")[band].value, path, 0.01 * path);
    }
  }
}

}  // namespace
}  // namespace mcsim::test
