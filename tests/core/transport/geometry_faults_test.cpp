// Voxels and solids, against layers and closed forms.
#include <cmath>
#include <memory>
#include <numbers>

#include "tests/support/runs.hpp"

namespace mcsim::test {
namespace {

using std::numbers::pi;

/// The same box of material `m`, from 0 to [3, 4, 2], in both geometries.
std::vector<std::string> boxes(const std::string& boundaries) {
  return {
      "geometry: {voxels: {shape: [3, 2, 20], spacing: [1, 2, 0.1], fill: m}, boundaries: {" +
          boundaries + "}}\n",
      "geometry: {solids: [{box: {min: [0, 0, 0], max: [3, 4, 2]}, material: m}], boundaries: {" +
          boundaries + "}}\n"};
}

MCSIM_ON_EVERY_BACKEND(Geometries);

TEST_P(Geometries, OneProblemHasOneAnswer) {
  const std::string common = R"(
materials: {a: {mua: 0.1 /mm, mus: 1 /mm, n: 1.3}, b: {mua: 0.2 /mm, mus: 20 /mm, g: 0.8, n: 1.5}}
source: {position: [0, 0, 0], direction: [1, 0.3, 1]}
tallies:
  up: {score: reflectance, bins: {angle: {from: 0, to: 90, count: 6}}}
  down: {score: transmittance, bins: {t: {from: 0, to: 0.06, count: 6}}}
  depth: {score: fluence, bins: {z: {from: 0, to: 2 mm, count: 8}}}
)";
  const std::string sides =
      ", boundaries: {x_min: mirror, x_max: mirror, y_min: periodic, y_max: periodic}}\nrng: "
      "{seed: 3}";
  const std::string top = "{box: {min: [-1 mm, -1 mm, 0], max: [1 mm, 1 mm, 1 mm]}, material: a}";
  const std::string bottom =
      "{box: {min: [-1 mm, -1 mm, 1 mm], max: [1 mm, 1 mm, 2 mm]}, material: b}";
  const std::string world = "{box: {min: [-1 mm, -1 mm, 0], max: [1 mm, 1 mm, 2 mm]}, material: a}";
  const std::string voxels =
      "geometry: {voxels: {origin: [-1 mm, -1 mm, 0], paint: [" + top + ", " + bottom + "], ";
  const std::vector<std::string> others{
      voxels + "shape: [1, 1, 2], spacing: [2 mm, 2 mm, 1 mm]}" + sides,
      voxels + "shape: [20, 8, 50], spacing: [0.1 mm, 0.25 mm, 40 um]}" + sides,
      "geometry: {solids: [" + world + ", " + bottom + "]" + sides,
      // Nothing of the world may show between two boxes that touch.
      "geometry: {solids: [" + world +
          ", {box: {min: [-9, -9, -9], max: [9, 9, 9]}, material: a}, " + bottom + ", " + top +
          "]" + sides};

  for (const std::string unit : {"mm", "cm"}) {
    const std::string head = common + "units: {length: " + unit + "}\n";
    const Result layers = run(
        head +
            "geometry: {layers: [{material: a, thickness: 1 mm}, {material: b, thickness: 1 mm}]}",
        1.5e5);
    for (const std::string& geometry : others) {
      const Result other = run(head + geometry, 1.5e5);
      EXPECT_NEAR(value(other, "specular"), value(layers, "specular"), 1e-7) << geometry;
      EXPECT_TRUE(agrees(summary_value(other, "absorbed"), summary_value(layers, "absorbed"), 1e-3))
          << geometry;
      EXPECT_NEAR(integral(other, "up") + integral(other, "down"), value(other, "escaped"), 0.05)
          << geometry;
      EXPECT_EQ(value(other, "reflected") + value(other, "transmitted"), 0);
      for (const char* name : {"up", "down", "depth"}) {
        EXPECT_TRUE(profiles_agree(tally(other, name), tally(layers, name), 4)) << name << geometry;
      }
    }
  }
}

TEST_P(Geometries, AClosedBoxIsAnInfiniteMedium) {
  for (const std::string boundary : {"mirror", "periodic"}) {
    for (const std::string& box : boxes("all: " + boundary)) {
      const Result result = run("materials: {m: {mua: 0.25, mus: 0.25, n: 1.4}}\n" + box + R"(
source: {type: volume, box: {min: [0, 0, 0], max: [3, 4, 2]}}
tallies: {f: {score: fluence, bins: {x: {from: 0, to: 3, count: 3}, y: {from: 0, to: 4, count: 2},
                                     z: {from: 0, to: 2, count: 2}}}}
)",
                                5e4);
      EXPECT_EQ(value(result, "escaped") + value(result, "cut_off") + value(result, "lost"), 0)
          << box;
      for (const Estimate bin : tally(result, "f"))
        EXPECT_TRUE(agrees(bin, {4.0 / 24}, 2e-3)) << box;
    }
  }
}

TEST_P(Geometries, AnAbsorbingFaceDoesNotReflect) {
  for (const std::string& box : boxes("z_max: absorb")) {
    const Result result =
        run("materials: {m: {n: 1.5}}\n" + box +
                "source: {position: [1, 1, -5]}\ntallies: {down: {score: transmittance}}",
            100);
    EXPECT_NEAR(value(result, "specular"), 0.04, 1e-7) << box;
    EXPECT_NEAR(tally(result, "down")[0].value, 0.96, 1e-7) << box;
  }
}

TEST_P(Geometries, RaysOnFacesEdgesAndCornersAreCountedOnce) {
  for (const std::string boundary : {"open", "mirror", "periodic"}) {
    for (const std::string& box : boxes("all: " + boundary)) {
      for (const std::string position :
           {"0, 0, 0", "3, 4, 2", "1, 2, 0", "0, 2, 1", "3, 0, 1", "1, 2, 1"}) {
        for (const std::string aim : {"direction: [0, 0, 1]", "direction: [-1, 0, 0]",
                                      "direction: [1, 2, 0.1]", "type: isotropic"}) {
          const std::string yaml = "materials: {m: {mua: 0.3, mus: 0.2, n: 1.4}}\n" + box +
                                   "source: {position: [" + position + "], " + aim + "}";
          const Result result = simulate(scenario_of(yaml, 50), options());
          EXPECT_NEAR(balance(result), 1, 1e-6) << yaml;
          EXPECT_EQ(value(result, "lost") + value(result, "cut_off"), 0) << yaml;
          if (boundary != "open") {
            EXPECT_EQ(value(result, "escaped") + value(result, "specular"), 0) << yaml;
          }
        }
      }
    }
  }
}

TEST_P(Geometries, ARayThroughCornersHasItsWholeLength) {
  std::string checks;
  for (const std::string corner : {"1, 1, 1", "2, 1, 1", "2, 2, 2"}) {
    checks += "{sphere: {center: [" + corner + "], radius: 0.9}, material: b}, ";
  }
  const Result result =
      run("materials: {a: {}, b: {}}\ngeometry: {voxels: {shape: [4, 4, 4], fill: a, paint: [" +
              checks + R"(]}}
source: {position: [-1, -1, -1], direction: [1, 1, 1]}
tallies: {path: {score: fluence}}
)",
          1e4);
  EXPECT_TRUE(agrees(tally(result, "path")[0], {4 * std::sqrt(3.0), 1e-6}, 1e-2));
  EXPECT_EQ(value(result, "escaped"), 1);
}

TEST_P(Geometries, ATiltedDiskOnAFaceEntersWhole) {
  for (const std::string& box : boxes("")) {
    const Result result =
        run("materials: {m: {mua: 9, n: 1.5}}\n" + box +
                "source: {type: disk, radius: 0.5, position: [1.5, 2, 0], direction: [1.5, 0, 1]}",
            1e3);
    EXPECT_NEAR(value(result, "specular"), std::pow(1.25 / 3.25, 2) / 2, 1e-6) << box;
  }
}

MCSIM_ON_EVERY_BACKEND(VoxelGrids);

TEST_P(VoxelGrids, OneAbsorbingVoxelShowsWhereItIs) {
  const Result result = run(R"(
materials: {clear: {}, ink: {mua: 1}}
geometry:
  voxels: {shape: [3, 5, 7], spacing: [1, 0.5, 2], origin: [10, -1, 4], fill: clear,
           paint: [{sphere: {center: [12.5, -0.25, 13], radius: 0.1}, material: ink}]}
source: {type: rectangle, size: [3, 2.5], position: [11.5, 0.25, 0]}
tallies: {a: {score: absorption, bins: voxels}}
)",
                            3e5);
  const std::vector<Estimate> bins = tally(result, "a");
  constexpr std::size_t inked = (4 * 5 + 1) * 3 + 2;
  EXPECT_TRUE(agrees(bins[inked], {-std::expm1(-2) / 15}, 6e-4));
  EXPECT_NEAR(bins[inked].value, value(result, "absorbed"), 1e-6);
}

TEST_P(VoxelGrids, ASourceFliesThroughLabelZeroAndLightEndsInIt) {
  for (const std::string z : {"-3", "0", "1.5", "3"}) {
    const Result result = run(R"(
materials: {glass: {n: 1.5}, ink: {mua: 9, n: 1.5}}
geometry:
  voxels: {shape: [5, 5, 9], paint: [{box: {min: [0, 0, 3], max: [5, 5, 5]}, material: glass},
                                     {box: {min: [0, 0, 7], max: [5, 5, 9]}, material: ink}]}
tallies: {down: {score: transmittance, bins: {t: {from: 0, to: 0.04, count: 4000}}}}
source: {position: [2, 2, )" + z + "]}",
                              1e4);
    EXPECT_NEAR(value(result, "specular"), 0.04, 1e-7) << z;
    EXPECT_EQ(value(result, "absorbed"), 0) << z;
    const auto arrival = static_cast<std::size_t>((3 - std::stod(z) + 2 * 1.5) / 299.792458 / 1e-5);
    EXPECT_NEAR(tally(result, "down")[arrival].value * 1e-5, 0.96 * 0.96, 0.01) << z;
  }
}

TEST_P(VoxelGrids, MapsGiveTheAnswersOfLabels) {
  const std::string head = R"(
materials: {a: {mua: 0.1, mus: 2, g: 0.5, n: 1.3}, b: {mua: 0.4, mus: 6, g: -0.2, n: 1.6}}
source: {position: [8, 8, 0]}
tallies: {z: {score: absorption, bins: {z: {from: 0, to: 2, count: 10}}}}
geometry: {voxels: {shape: [16, 16, 20], spacing: [1, 1, 0.1], fill: a)";
  const Result labelled = simulate(
      scenario_of(head + ", paint: [{box: {min: [0, 0, 1], max: [16, 16, 2]}, material: b}]}}",
                  2e5),
      options());
  // With a drift, every voxel has a medium of its own.
  for (const float drift : {0.F, 1.2e-7F}) {
    Scenario mapped = scenario_of(head + "}}", 2e5);
    const auto map = [&](float top, float bottom) {
      auto values = std::make_shared<std::vector<float>>(16 * 16 * 10, top);
      values->resize(2 * values->size(), bottom);
      for (std::size_t i = 0; i < values->size() && top == 2; ++i)
        (*values)[i] *= 1 + drift * static_cast<float>(i);
      return VoxelArray<float>{values, ""};
    };
    std::get<VoxelGrid>(mapped.geometry.shape).maps = {map(0.1F, 0.4F), map(2, 6), map(0.5F, -0.2F),
                                                       map(1.3F, 1.6F)};
    const Result result = simulate(mapped, options());
    EXPECT_TRUE(profiles_agree(tally(result, "z"), tally(labelled, "z"), 10)) << drift;
    EXPECT_EQ(result.sums == labelled.sums, drift == 0);
  }
}

MCSIM_ON_EVERY_BACKEND(ExactSolids);

TEST_P(ExactSolids, ABallLensFocusesWhereGeometricOpticsSays) {
  // The focus is n R / (2 (n - 1)) from the centre. Aberration blurs this beam by about 3e-5.
  const auto share_in_focus = [&](const std::string& z) {
    const Result result = run(
        R"(
materials: {air: {}, glass: {n: 1.5}}
source: {type: disk, radius: 0.2, position: [0, 0, -9]}
tallies: {spot: {score: transmittance, bins: {r: {edges: [0, 2e-4]}}}}
geometry:
  solids: [{box: {min: [-9, -9, -9], max: [9, 9, )" +
            z + "]}, material: air}, {sphere: {center: [0, 0, 0], radius: 5}, material: glass}]",
        1e5);
    return integral(result, "spot");
  };
  EXPECT_NEAR(share_in_focus("7.5"), 0.96 * 0.96, 4e-3);
  EXPECT_LT(share_in_focus("7.45"), 0.05);
  EXPECT_LT(share_in_focus("7.55"), 0.05);
}

TEST_P(ExactSolids, EscapeFromASphereHasItsClosedForm) {
  const std::string ball = "sphere: {center: [30, -20, 10], radius: 2}";
  const auto from_ball = [&](const std::string& material, double histories) {
    return run("materials: {m: {" + material +
                   "}}\ncutoff: {reflections: 300}\ngeometry: {solids: [{" + ball +
                   ", material: m}]}\nsource: {type: volume, " + ball + "}",
               histories);
  };
  EXPECT_TRUE(agrees(summary_value(from_ball("mua: 0.5", 1e6), "escaped"),
                     {3 * (1 + 3 * std::exp(-2)) / 8}, 7e-4));
  // Light born too near the rim of a clear ball circles in it for ever.
  EXPECT_TRUE(agrees(summary_value(from_ball("n: 1.5", 3e4), "cut_off"),
                     {std::pow(1 - 1 / 2.25, 1.5), 1e-5}, 4e-3));
}

TEST_P(ExactSolids, AGlassRodGuidesLight) {
  const Result result = run(R"(
materials: {glass: {n: 1.5}, ink: {mua: 1e3, n: 1.5}}
geometry:
  solids: [{cylinder: {from: [0, 0, 0], to: [20, 30, 60], radius: 0.5}, material: glass},
           {sphere: {center: [20, 30, 60], radius: 7}, material: ink}]
source: {type: fiber, radius: 0.49, na: 0.9, direction: [2, 3, 6], entry: fresnel}
)",
                            2e4);
  EXPECT_GT(value(result, "specular"), 0.04);
  // Light may leak where the sphere cuts the rod's wall, within rounding of that edge.
  EXPECT_NEAR(value(result, "absorbed"), 1 - value(result, "specular"), 3e-4);
}

TEST_P(ExactSolids, HundredsOfThemHoldLightByTheirVolumes) {
  std::string solids = "{box: {min: [0, 0, 0], max: [10, 10, 10]}, material: host}";
  for (int i = 0; i < 125; ++i) {
    const auto at = [&](double dx, double dy, double dz) {
      const int column = i % 5;
      const int row = i / 5 % 5;
      const int level = i / 25;
      return "[" + std::to_string(2 * column + dx) + ", " + std::to_string(2 * row + dy) + ", " +
             std::to_string(2 * level + dz) + "]";
    };
    solids += ", {sphere: {center: " + at(1, 1, 1) + ", radius: 0.9}, material: ball}";
    solids += ", {cylinder: {from: " + at(0.8, 0.7, 0.4) + ", to: " + at(1, 1, 1) +
              ", radius: 0.3}, material: rod}";
    solids +=
        ", {box: {min: " + at(-0.2, 0, 0) + ", max: " + at(0.2, 0.3, 0.4) + "}, material: brick}";
  }
  const Result result = run(R"(
materials: {host: &m {mua: 0.5, mus: 2}, ball: *m, rod: *m, brick: *m}
source: {type: volume, box: {min: [0, 0, 0], max: [10, 10, 10]}}
roulette: {below: 0.25, survival: 0.5}
tallies: {a: {score: absorption, bins: {material: all}}}
geometry: {boundaries: {all: mirror}, solids: [)" +
                                solids + "]}",
                            2e5);
  const double rods = 0.125 * pi * 0.09 * 0.7;
  const std::vector<Estimate> shares = tally(result, "a");
  EXPECT_TRUE(agrees(shares[1], {0.125 * 4 * pi / 3 * 0.729 - rods}, 8e-4));
  EXPECT_TRUE(agrees(shares[2], {rods}, 3e-4));
  EXPECT_TRUE(agrees(shares[3], {0.125 * 0.048 * 0.9}, 2e-4));  // The world clips the first column.
}

MCSIM_ON_EVERY_BACKEND(MoreOptics);

const std::string empty_slab =
    "materials: {m: {}}\ngeometry: {layers: [{material: m, thickness: 10}]}\n";

TEST_P(MoreOptics, APatternDosesByItsWeights) {
  const Result result = run(empty_slab + R"(
source: {type: pattern, size: [3, 2], image: [[1, 0.5, 0], [0, 0, 2.5]], power: 8 mW}
tallies: {dose: {score: transmittance, bins: {x: {from: -1.5, to: 1.5, count: 3}, y: {from: -1, to: 1, count: 2}}}}
)",
                            1e6);
  EXPECT_TRUE(profiles_agree(tally(result, "dose"), {{2e-3}, {1e-3}, {0}, {0}, {0}, {5e-3}}, 6));
  EXPECT_EQ(result.outputs.tallies[0].units, "W/mm^2");
  EXPECT_EQ(value(result, "transmitted"), 1);
}

TEST_P(MoreOptics, ABeamMeetsAtItsFocus) {
  const auto share_within = [&](const std::string& focus, const std::string& radius) {
    return integral(
        run(empty_slab + "source: {type: disk, radius: 2, focus: " + focus +
                "}\ntallies: {r: {score: transmittance, bins: {r: {edges: [0, " + radius + "]}}}}",
            1e5),
        "r");
  };
  EXPECT_NEAR(share_within("10", "1e-5"), 1, 1e-9);
  EXPECT_NEAR(share_within("-10", "2"), 0.25, 6e-3);
}

TEST_P(MoreOptics, AFibreKeepsToItsAperture) {
  // Its angle in glass is the same from the air and from within.
  for (const std::string z : {"0", "1"}) {
    const Result result = run(R"(
materials: {glass: {n: 1.5}}
geometry: {layers: [{material: glass, thickness: 2}], below: glass}
tallies: {a: {score: transmittance, bins: {angle: {edges: [0, 19.4, 19.48, 90]}}}}
source: {type: fiber, radius: 0.1, na: 0.5, position: [0, 0, )" +
                                  z + "]}",
                              1e4);
    EXPECT_GT(tally(result, "a")[1].value, 0) << z;
    EXPECT_EQ(tally(result, "a")[2].value, 0) << z;
  }
}

TEST_P(MoreOptics, TablesOfHenyeyGreensteinGiveItsAnswers) {
  for (const std::string phase : {"{type: gegenbauer, g: 0.75, alpha: 0.5}",
                                  "{type: two_term, g1: -0.3, g2: 0.75, fraction: 0}"}) {
    const Result result =
        run("materials: {unused: {phase: rayleigh}, m: {mua: 1, mus: 9, phase: " + phase +
                "}}\ngeometry: {layers: [{material: m, thickness: 0.2}]}",
            2e6);
    EXPECT_TRUE(agrees(summary_value(result, "reflected"), {0.097395, 3e-6}, 3e-4)) << phase;
  }
}

}  // namespace
}  // namespace mcsim::test
