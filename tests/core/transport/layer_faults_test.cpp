// Layers with closed-form answers, at the edges where simulators have gone wrong.
#include <cmath>
#include <numbers>

#include "tests/support/runs.hpp"

namespace mcsim::test {
namespace {

std::string slab(const std::string& material, const std::string& thickness) {
  return "materials: {m: {" + material +
         "}}\ngeometry: {layers: [{material: m, thickness: " + thickness + "}]}\n";
}
const std::string vacuum = slab("mua: 0, mus: 0", "1");

MCSIM_ON_EVERY_BACKEND(Scores);

TEST_P(Scores, APureAbsorberFollowsBeersLaw) {
  const Result result = run(slab("mua: 0.1, mus: 0", "10") + R"(
tallies:
  absorbed: {score: absorption, bins: {z: {from: 0, to: 10, count: 10}}}
  fluence: {score: fluence, bins: {z: {edges: [0, 1, 2.5, 10]}}}
)",
                            1e7);
  EXPECT_TRUE(agrees(tally(result, "absorbed")[0], {0.0951626}, 2e-4));
  EXPECT_TRUE(agrees(tally(result, "fluence")[0], {0.951626}, 2e-4));
  EXPECT_TRUE(
      agrees(tally(result, "fluence")[2], {10 * (std::exp(-0.25) - std::exp(-1)) / 7.5}, 4e-4));
  EXPECT_TRUE(agrees(summary_value(result, "transmitted"), {std::exp(-1)}, 3e-4));
}

TEST_P(Scores, FarBelowOneQuantumAreNotBiased) {
  // Each collision takes 1e-12 of the weight: a thousandth of a quantum.
  const Result result = run(slab("mua: 1e-11, mus: 10, g: 1", "1"), 1e7);
  EXPECT_TRUE(agrees(summary_value(result, "absorbed"), {1e-11}, 2e-13));
}

TEST_P(Scores, AWeakAbsorberLosesTheWeightThatItScores) {
  // The loss at each collision is 1.7 units in the last place of a weight near 1.
  const Result result = run(slab("mua: 1e-4, mus: 1000, g: 1", "1"), 1e4);
  EXPECT_TRUE(agrees(summary_value(result, "absorbed"), {-std::expm1(-1e-4)}, 1e-7));
  EXPECT_NEAR(balance(result), 1, 1e-7);
}

TEST_P(Scores, MapsOverTheirWholeRangeSumToTheSummary) {
  const Result result = run(slab("mua: 1, mus: 9, g: 0.75, n: 1.4", "0.7") + R"(
tallies:
  zr: {score: absorption, bins: {z: {from: 0, to: 0.7, count: 9}, r: {from: 0, to: 99, count: 50}}}
  xyt: {score: absorption, bins: {x: {edges: [-99, 0, 99]}, y: {from: -99, to: 99, count: 3},
                                  t: {from: 0, to: 9, count: 4}, material: all}}
  up: {score: reflectance, bins: {angle: {from: 0, to: 90, count: 7}, r: {edges: [0, 0.1, 99]}}}
  down: {score: transmittance, bins: {angle: {edges: [0, 1, 90]}, t: {from: 0, to: 9, count: 3}}}
  all_down: {score: transmittance}
  narrow: {score: absorption, bins: {r: {from: 0, to: 0.1, count: 2}}}
)",
                            1e5);
  EXPECT_NEAR(integral(result, "zr"), value(result, "absorbed"), 1e-6);
  EXPECT_NEAR(integral(result, "xyt"), value(result, "absorbed"), 1e-12);
  EXPECT_NEAR(integral(result, "up"), value(result, "reflected"), 1e-12);
  EXPECT_NEAR(integral(result, "down"), value(result, "transmitted"), 1e-12);
  EXPECT_EQ(tally(result, "all_down")[0].value, value(result, "transmitted"));
  EXPECT_LT(integral(result, "narrow"), 0.8 * value(result, "absorbed"));
  EXPECT_NEAR(balance(result), 1, 1e-7);
}

TEST_P(Scores, FluenceTimesMuaIsAbsorption) {
  const Result result = run(R"(
materials: {a: {mua: 0.05, mus: 20, g: 0.9, n: 1.4}, b: {mua: 0.05, mus: 0.3, n: 1.3}}
geometry: {layers: [{material: a, thickness: 1}, {material: b, thickness: 2}]}
tallies:
  f: {score: fluence, bins: {z: {from: 0, to: 3, count: 6}, r: {from: 0, to: 3, count: 6}}}
  a: {score: absorption, bins: {z: {from: 0, to: 3, count: 6}, r: {from: 0, to: 3, count: 6}}}
  ft: {score: fluence, bins: {t: {from: 0, to: 0.05, count: 20}, material: all}}
  at: {score: absorption, bins: {t: {from: 0, to: 0.05, count: 20}, material: all}}
)",
                            5e5);
  for (const std::string axes : {"", "t"}) {
    std::vector<Estimate> fluence = tally(result, "f" + axes);
    for (Estimate& bin : fluence) bin = {0.05 * bin.value, 0.05 * bin.error};
    EXPECT_TRUE(profiles_agree(fluence, tally(result, "a" + axes), 35)) << axes;
  }
}

TEST_P(Scores, DiffuseLightMakesFluenceUniformWhereNothingAbsorbs) {
  // Light that enters with the cosine law has a mean path of 2 n^2 d, whatever scatters it.
  const Result result = run(slab("mua: 0, mus: 5, g: 0.5, n: 1.5", "1") +
                                "source: {type: diffuse}\ntallies: {path: {score: fluence}}",
                            1e6);
  EXPECT_TRUE(agrees(tally(result, "path")[0], {2 * 1.5 * 1.5}, 0.01));
  EXPECT_EQ(value(result, "absorbed"), 0);
}

TEST_P(Scores, AxesAreNotSwapped) {
  const Result result = run(vacuum + R"(
source: {position: [2.5, -0.75, 0]}
tallies:
  f: {score: fluence, bins: {x: {from: 0, to: 3, count: 3}, y: {from: -2, to: 0.5, count: 5},
                             z: {from: -6, to: 1, count: 7}}}
)",
                            100);
  const std::vector<Estimate> bins = tally(result, "f");
  for (std::size_t i = 0; i < bins.size(); ++i) {
    EXPECT_NEAR(bins[i].value, i == (6 * 5 + 2) * 3 + 2 ? 2 : 0, 1e-6) << i;
  }
}

MCSIM_ON_EVERY_BACKEND(Media);

TEST_P(Media, FluenceIsRightInAClearLayer) {
  const Result result =
      run(slab("mua: 0, mus: 0, n: 1.5", "2") +
              "tallies: {f: {score: fluence, bins: {z: {from: 0, to: 2, count: 7}}}}",
          1e6);
  // 0.96 enters, and 0.04 of it turns back at each face.
  for (const Estimate bin : tally(result, "f")) EXPECT_TRUE(agrees(bin, {1}, 3e-4));
  EXPECT_TRUE(agrees(summary_value(result, "transmitted"), {0.96 / 1.04}, 3e-4));
  EXPECT_EQ(value(result, "transmitted_unscattered"), value(result, "transmitted"));
}

TEST_P(Media, ExtremeAnisotropyGivesTheOneDimensionalAnswers) {
  for (const std::string g : {"1", "0.9999999"}) {
    const Result result = run(slab("mua: 1, mus: 5, g: " + g, "1"), 2e5);
    EXPECT_TRUE(agrees(summary_value(result, "transmitted"), {std::exp(-1)}, 1e-3)) << g;
  }
  for (const std::string g : {"-1", "-0.9999999"}) {
    const Result result = run(slab("mua: 0, mus: 3, g: " + g, "1"), 2e5);
    EXPECT_TRUE(agrees(summary_value(result, "transmitted"), {1 / (1 + 3.0)}, 2e-3)) << g;
  }
  for (const std::string g : {"0", "1e-8", "-1e-6"}) {
    const Result result = run(slab("mua: 0.5, mus: 0.5, g: " + g, "0.1"), 1e6);
    EXPECT_TRUE(agrees(summary_value(result, "reflected"), {0.021733, 3e-6}, 2e-4)) << g;
  }
}

TEST_P(Media, AlmostNoScatteringChangesNothing) {
  const Result result = run(slab("mua: 0, mus: 1e-25", "1"), 1e4);
  EXPECT_EQ(value(result, "transmitted"), 1);
}

TEST_P(Media, LayersCanBeSplitAndUnitsChanged) {
  const std::string materials =
      "materials: {a: {mua: 0.1 /mm, mus: 1 /mm, n: 1.3}, b: {mua: 0.2 /mm, mus: 20 /mm, g: 0.8, "
      "n: 1.5}}\n";
  const Result whole = run(
      materials + "geometry: {layers: [{material: a, thickness: 1}, {material: b, thickness: 1}]}",
      5e5);
  std::string layers = "{material: a, thickness: 0.1}";
  for (int i = 0; i < 50; ++i) layers += ", {material: b, thickness: 20 um}";
  const Result split = run(
      materials + "rng: {seed: 2}\nunits: {length: cm}\ngeometry: {layers: [" + layers + "]}", 5e5);
  for (const char* name : {"reflected", "transmitted", "absorbed"}) {
    EXPECT_TRUE(agrees(summary_value(split, name), summary_value(whole, name), 1e-3)) << name;
  }
}

TEST_P(Media, RouletteIsUnbiased) {
  const Result result =
      run(slab("mua: 1, mus: 9, g: 0.75", "0.2") + "roulette: {below: 0.85, survival: 0.85}", 4e6);
  EXPECT_TRUE(agrees(summary_value(result, "reflected"), {0.097395, 3e-6}, 2e-4));
  EXPECT_TRUE(agrees(summary_value(result, "roulette"), {0}, 3e-4));
  EXPECT_GT(summary_value(result, "roulette").error, 0);
}

TEST_P(Media, SurroundingsAndFresnelSwitchSetTheFaces) {
  const std::string materials =
      "materials: {glass: {mua: 0, mus: 0, n: 1.5}, water: {mua: 9, mus: 9, n: 1.33}}\n";
  const std::string layers = "geometry: {layers: [{material: glass, thickness: 1}], ";
  const Result wet = run(materials + layers + "above: water, below: glass}", 100);
  EXPECT_NEAR(value(wet, "specular"), std::pow(0.17 / 2.83, 2), 1e-7);
  EXPECT_EQ(value(wet, "reflected"), 0);
  EXPECT_EQ(value(run(materials + layers + "outside: glass}", 100), "transmitted"), 1);
  EXPECT_EQ(value(run(materials + layers + "fresnel: false}", 100), "transmitted"), 1);
  EXPECT_EQ(
      value(run(materials + layers + "below: glass}\nsource: {entry: direct}", 100), "transmitted"),
      1);
}

MCSIM_ON_EVERY_BACKEND(Endings);

TEST_P(Endings, TheTimeLimitStopsLightWhereItIs) {
  // In 0.01 ns light goes 2 mm at this index.
  const Result result = run(slab("mua: 0.5, mus: 0, n: 1.49896229", "inf") + R"(
source: {entry: direct}
cutoff: {time: 0.01}
tallies:
  path: {score: fluence, bins: {t: {from: 0, to: 0.01, count: 5}}}
  beyond: {score: fluence, bins: {z: {from: 2.001, to: 3, count: 1}}}
)",
                            1e6);
  EXPECT_TRUE(agrees(summary_value(result, "cut_off"), {std::exp(-1)}, 6e-4));
  EXPECT_NEAR(integral(result, "path"), 2 * (1 - std::exp(-1)), 3e-3);
  EXPECT_EQ(tally(result, "beyond")[0].value, 0);
}

TEST_P(Endings, ArrivalAtTheLastTimeEdgeIsCountedOnce) {
  const Result result = run(slab("mua: 0, mus: 0", "299.792458") + R"(
cutoff: {time: 1}
tallies: {t: {score: transmittance, bins: {t: {from: 0, to: 1, count: 4}}}}
)",
                            100);
  EXPECT_EQ(value(result, "transmitted") + value(result, "cut_off"), 1);
  EXPECT_EQ(tally(result, "t")[3].value / 4, value(result, "transmitted"));
}

TEST_P(Endings, TrappedLightIsCutOff) {
  const Result result =
      run(slab("mua: 0, mus: 0, n: 1.5", "1") + "source: {type: isotropic, position: [0, 0, 0.5]}",
          1e4);
  EXPECT_TRUE(agrees(summary_value(result, "cut_off"), {std::sqrt(1 - 1 / 2.25)}, 6e-3));
}

TEST_P(Endings, EndlessDiffusionIsCutOff) {
  const Result result = run(slab("mua: 0, mus: 1", "1e9") + "cutoff: {collisions: 1000}", 1e4);
  EXPECT_GT(value(result, "cut_off"), 0.02);
  EXPECT_NEAR(value(result, "cut_off") + value(result, "reflected"), 1, 1e-12);
}

TEST_P(Endings, RaysOnAndAlongFacesAreCountedOnce) {
  const std::string stack = R"(
materials: {a: {mua: 0, mus: 0, n: 1.5}, b: {mua: 1, mus: 1, n: 1.2}}
geometry: {layers: [{material: a, thickness: 1}, {material: b, thickness: 1}]}
tallies: {f: {score: fluence, bins: {z: {from: 0, to: 2, count: 2}}}}
)";
  for (const std::string z : {"-1", "0", "0.5", "1", "2", "3"}) {
    for (const std::string aim : {"direction: [1, 0, 0]", "direction: [0, 0, -1]",
                                  "direction: [1, 0, 1e-3]", "type: isotropic"}) {
      const Result result = run(stack + "source: {position: [0, 0, " + z + "], " + aim + "}", 100);
      EXPECT_NEAR(balance(result), 1, 1e-6) << z << " " << aim;
      EXPECT_EQ(value(result, "lost"), 0) << z << " " << aim;
    }
  }
}

MCSIM_ON_EVERY_BACKEND(Sources);

TEST_P(Sources, AConeFillsItsSolidAngleEvenly) {
  const Result result = run(vacuum + R"(
source: {type: cone, half_angle: 40}
tallies: {a: {score: transmittance, bins: {angle: {from: 0, to: 50, count: 10}}}}
)",
                            1e6);
  std::vector<Estimate> expected(
      8, {1 / (2 * std::numbers::pi * (1 - std::cos(std::numbers::pi * 40 / 180)))});
  expected.resize(9);
  std::vector<Estimate> bins = tally(result, "a");
  bins.erase(bins.begin() + 8);  // Rounding may put a ray at 40 degrees here.
  EXPECT_TRUE(profiles_agree(bins, expected, 9));
}

TEST_P(Sources, BeamsHaveTheirStatedWidths) {
  const std::string inner = "\ntallies: {r: {score: transmittance, bins: {r: {edges: [0, 2]}}}}";
  const auto share = [&](const std::string& source) {
    const Estimate bin = tally(run(vacuum + "source: " + source + inner, 1e6), "r")[0];
    return Estimate{bin.value * 4 * std::numbers::pi, bin.error * 4 * std::numbers::pi};
  };
  EXPECT_TRUE(agrees(share("{type: gaussian, waist: 2}"), {0.864665}, 5e-4));
  EXPECT_TRUE(agrees(share("{type: disk, radius: 4}"), {0.25}, 6e-4));
}

TEST_P(Sources, AnObliqueBeamRefractsAtBrewstersAngle) {
  // tan = 1.5 outside and 1 / 1.5 inside, where only the s half of the light reflects.
  const Result result = run(R"(
materials: {glass: {mua: 0, mus: 0, n: 1.5}}
geometry: {layers: [{material: glass, thickness: 3}], below: glass}
source: {position: [-3, 0, -2], direction: [1.5, 0, 1]}
tallies: {spot: {score: transmittance, bins: {x: {edges: [1.9999, 2.0001]},
                                              angle: {edges: [33.689, 33.691]},
                                              t: {edges: [0.030066, 0.030068]}}}}
)",
                            100);
  EXPECT_NEAR(value(result, "specular"), std::pow(1.25 / 3.25, 2) / 2, 1e-6);
  EXPECT_NEAR(integral(result, "spot"), 1 - value(result, "specular"), 1e-6);
}

TEST_P(Sources, ATiltedDiskOnTheSurfaceEntersWhole) {
  const std::string glass = slab("mua: 1, mus: 0, n: 1.5", "9");
  const Result disk = run(glass + "source: {type: disk, radius: 3, direction: [1.5, 0, 1]}", 1e3);
  EXPECT_NEAR(value(disk, "specular"), std::pow(1.25 / 3.25, 2) / 2, 1e-6);
}

TEST_P(Sources, LightFromBelowMirrorsLightFromAbove) {
  const Result result = run(slab("mua: 1, mus: 9, g: 0.75", "0.2") +
                                "source: {position: [0, 0, 0.2], direction: [0, 0, -1]}",
                            1e6);
  EXPECT_TRUE(agrees(summary_value(result, "reflected"), {0.660958, 3e-6}, 6e-4));
}

TEST_P(Sources, ABuriedPointFollowsTheExponentialIntegral) {
  // Half of E2(1) reaches each face.
  const Result result =
      run(slab("mua: 1, mus: 0", "2") + "source: {type: isotropic, position: [0, 0, 1]}", 2e6);
  EXPECT_TRUE(agrees(summary_value(result, "reflected"), {0.1484955 / 2}, 3e-4));
  EXPECT_TRUE(agrees(summary_value(result, "transmitted"), {0.1484955 / 2}, 3e-4));
  EXPECT_EQ(value(result, "specular"), 0);
}

}  // namespace
}  // namespace mcsim::test
