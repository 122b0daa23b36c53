// The fluence at points, against exact answers, published ones, and the paths through small bins.
#include <cmath>
#include <numbers>
#include <sstream>

#include "tests/support/reference.hpp"
#include "tests/support/runs.hpp"

namespace mcsim::test {
namespace {

MCSIM_ON_EVERY_BACKEND(PointTallies);

constexpr double whole_sphere = 4 * std::numbers::pi;

TEST_P(PointTallies, AnAbsorberGivesTheInverseSquareLawInsideAndBeyond) {
  for (const char* shape :
       {"layers: [{material: m, thickness: 4}]",
        "solids: [{box: {min: [-9, -9, 0], max: [9, 9, 4]}, material: m}]",
        "voxels: {shape: [6, 6, 4], spacing: [3, 3, 1], origin: [-9, -9, 0], fill: m}"}) {
    const Result result = run(R"(
particle: neutron
materials: {m: {total: 0.5}}
source: {type: isotropic, position: [0, 0, -1]}
tallies: {p: {score: fluence, at: [[0, 0, 2], [0, 6, 7], [1, 0, -1]]}}
geometry: {)" + std::string(shape) +
                                  "}",
                              100);
    const std::array exact{std::exp(-1.0) / 9, std::exp(-0.5 * 4 * 10 / 8) / 100, 1.0};
    for (std::size_t point = 0; point < exact.size(); ++point)
      EXPECT_NEAR(tally(result, "p")[point].value * whole_sphere / exact[point], 1, 1e-5)
          << shape << point;
  }
}

TEST_P(PointTallies, EverySourceGivesWhatASmallBinReads) {
  const std::string box = "x: {edges: [0.3, 0.5]}, y: {edges: [0.1, 0.3]}, z: {edges: [1.9, 2.1]}";
  for (const char* source :
       {"type: disk, radius: 1, position: [0, 0, -1], direction: [0.1, 0, 1]",
        "type: disk, radius: 1, inner_radius: 0.2, sector: [-20, 200]",
        "type: rectangle, size: [3, 2], stripes: {cycles: [0.7, 0.2], depth: 0.6}",
        "type: line, edge: [1, 0, 0], spread: {type: gaussian, slopes: [0.2, 0.3]}",
        "spread: {type: table, angles: [0, 40], intensities: [1, 0.5]}",
        "type: gaussian, waist: 2, focus: 9", "type: rectangle, size: [3, 2], focus: -5",
        "type: pattern, image: [[1, 2], [0, 5]], size: [2, 2]", "type: diffuse, radius: 0.5",
        "type: cone, half_angle: 30",
        "type: collimated, distance: 4, size: [3, 2], position: [0, 0, -2]",
        "type: collimated, distance: 1e6, size: [2, 2], position: [0, 0, -1e6]",
        "type: disk, radius: 1, position: [0, 0, -1e7]", "type: pencil",
        "mix: [{type: isotropic, position: [0, 0, 1], weight: 3}, {type: disk, radius: 1}]"}) {
    const Result result = run(R"(
particle: neutron
materials: {m: {total: 0.5, scatter: [[[0.4]], [[0.1]]]}}
geometry: {solids: [{box: {min: [-3, -3, 0], max: [3, 3, 4]}, material: m}]}
tallies:
  point: {score: fluence, at: [0.4, 0.2, 2]}
  bin: {score: fluence, bins: {)" +
                                  box + "}}\nsource: {" + source + "}",
                              4e5);
    const Estimate point = tally(result, "point")[0];
    Estimate bin = tally(result, "bin")[0];
    bin.error = std::hypot(bin.error, 0.002 * bin.value);  // The fluence curves across the bin.
    EXPECT_TRUE(agrees(point, bin, 0.06 * bin.value)) << source;
  }
}

TEST_P(PointTallies, NothingComesBackInAcrossAGap) {
  const Result result = run(R"(
particle: neutron
materials: {m: {total: 0.5, scatter: 0.2}}
geometry: {voxels: {shape: [4, 4, 9], spacing: 1, fill: m, paint: [{box: {min: [0, 0, 3], max: [4, 4, 5]}, material: null}]}}
source: {type: isotropic, position: [2, 2, 1]}
tallies: {p: {score: fluence, at: [[2, 2, 2.5], [2, 2, 7]]}}
)",
                            1000);
  EXPECT_GT(tally(result, "p")[0].value, std::exp(-0.75) / (whole_sphere * 2.25));
  EXPECT_EQ(tally(result, "p")[1].value, 0);
}

TEST_P(PointTallies, AGroupWithAShortFreePathHasASphereOfItsOwn) {
  const Result result = run(R"(
particle: neutron
materials: {m: {total: [0.01, 1], scatter: [[0.005, 0], [0, 0.5]]}}
geometry: {solids: [{box: {min: [-99, -99, -99], max: [99, 99, 99]}, material: m}]}
source: {type: disk, radius: 200, position: [0, 0, 0], groups: [0, 1]}
splitting: {toward: [tallies.point]}
tallies:
  point: {score: fluence, at: [0, 0, 4]}
  bin: {score: fluence, bins: {z: {edges: [3.9, 4.1]}, r: {edges: [0, 10]}}}
)",
                            1e6);
  const Estimate bin = tally(result, "bin")[0];
  EXPECT_TRUE(agrees(tally(result, "point")[0], bin, 0.15 * bin.value));
}

TEST_P(PointTallies, KeepTheirScaleFarAwayAndBesideAPencil) {
  const Result far = run(R"(
particle: neutron
materials: {m: {total: 1e-9}}
geometry: {layers: [{material: m, thickness: 1e9}]}
source: {type: isotropic, position: [0, 0, -1e9]}
splitting: auto
tallies: {p: {score: fluence, at: [0, 0, 1e9]}}
)",
                         100);
  EXPECT_NEAR(tally(far, "p")[0].value * whole_sphere * 4e18 / std::exp(-1.0), 1, 1e-5);

  // So near the beam, nearly all has scattered once, as if from an even line.
  const Result near = run(R"(
particle: neutron
materials: {m: {total: 0.02, scatter: 0.01}}
geometry: {layers: [{material: m, thickness: 100}]}
tallies: {p: {score: fluence, at: [[0.03, 0, 50], [0, 0, 50]]}}
)",
                          3e6);
  const double line = 0.01 * std::exp(-1.0) / (4 * 0.03);
  EXPECT_TRUE(agrees(tally(near, "p")[0], {line, 0.01 * line}, 0.05 * line));
}

TEST_P(PointTallies, SeeEveryImageInMirrorsAndPeriodicFaces) {
  for (const char* faces :
       {"all: mirror", "all: periodic", "all: mirror, y_min: periodic, y_max: periodic"}) {
    const Result result = run(R"(
particle: neutron
materials: {m: {total: 1, scatter: 0.6}}
source: {type: volume, box: {min: [0, 0, 0], max: [1, 2, 3]}}
tallies: {p: {score: fluence, at: [[0.2, 1.7, 1], [0, 0, 0]]}}
geometry: {solids: [{box: {min: [0, 0, 0], max: [1, 2, 3]}, material: m}], boundaries: {)" +
                                  std::string(faces) + "}}",
                              3e5);
    // The fluence is even, and all the source is absorbed.
    for (const Estimate& point : tally(result, "p"))
      EXPECT_TRUE(agrees(point, {1 / (0.4 * 6)}, 0.015)) << faces;
  }
}

TEST_P(PointTallies, AgreeWithKobayashisPublishedFluxes) {
  std::istringstream rows(project_file("tests/reference/kobayashi_points.txt"));
  std::string points;
  std::vector<Estimate> expected;
  int number = 0;
  for (std::string line; std::getline(rows, line);) {
    std::string name, x, y, z;
    double without = 0, with = 0, error = 0;
    std::istringstream(line) >> name >> x >> y >> z >> without >> with >> error;
    if (name != "kobayashi3" || number++ % 3 != 0) continue;
    points.append(points.empty() ? "[" : ", [")
        .append(x)
        .append(", ")
        .append(y)
        .append(", ")
        .append(z) += ']';
    expected.push_back({with / 1000, with * error / 1000});
  }
  const Result result = run(R"(
particle: neutron
materials: {shield: {total: 0.1, scatter: 0.05}, duct: {total: 1e-4, scatter: 5e-5}}
geometry:
  boundaries: {x_min: mirror, y_min: mirror, z_min: mirror}
  solids: [{box: {min: [0, 0, 0], max: [60, 100, 60]}, material: shield},
           {box: {min: [0, 10, 0], max: [10, 60, 10]}, material: duct},
           {box: {min: [10, 50, 0], max: [40, 60, 10]}, material: duct},
           {box: {min: [30, 50, 10], max: [40, 60, 40]}, material: duct},
           {box: {min: [30, 60, 30], max: [40, 100, 40]}, material: duct}]
source: {type: volume, box: {min: [0, 0, 0], max: [10, 10, 10]}}
splitting: auto
tallies: {flux: {score: fluence, at: [)" +
                                points + "]}}",
                            1e5);
  ASSERT_EQ(expected.size(), 7U);
  for (std::size_t point = 0; point < expected.size(); ++point)
    EXPECT_TRUE(agrees(tally(result, "flux")[point], expected[point], 0.05 * expected[point].value))
        << point;
}

const std::string water_ball = R"(
particle: xray
units: {length: cm}
materials: {water: {formula: H2O, density: 1}}
geometry: {solids: [{sphere: {center: [0, 0, 0], radius: 20}, material: water}]}
source: {type: isotropic, spectrum: {energies: [60, 2000], weights: [1, 1]}}
)";

TEST_P(PointTallies, XraysHaveTheSpectrumAndTheTimesOfAThinShell) {
  MCSIM_NEEDS_XRAY_DATA();
  for (const char* bins : {"energy: {edges: [0, 40, 59, 61, 200, 500, 520, 1999, 2001]}",
                           "t: {edges: [0, 0.3, 0.4, 0.5, 0.8, 1.5, 3]}"}) {
    const std::string shell =
        ", {sphere: {center: [0, 0, 0], radius: 8.05}, material: shell}, "
        "{sphere: {center: [0, 0, 0], radius: 7.95}, material: water}]}";
    std::string text = water_ball;
    text.replace(text.find("]}\nsource"), 2, shell);
    text.replace(text.find("{water:"), 1, "{shell: {formula: H2O, density: 1}, ");
    const Result result =
        run(text + "tallies:\n  point: {score: fluence, at: [0, 8, 0], bins: {" + bins +
                "}}\n  shell: {score: fluence, bins: {material: all, " + bins + "}}",
            3e5);
    std::vector<Estimate> expected;
    const std::vector<Estimate> by_material = tally(result, "shell");
    const double volume = whole_sphere / 3 * (std::pow(8.05, 3) - std::pow(7.95, 3));
    for (std::size_t bin = 0; bin < by_material.size(); bin += 2)
      expected.push_back(scaled(by_material[bin], 1 / volume));
    EXPECT_TRUE(profiles_agree(tally(result, "point"), expected, 5)) << bins;
  }
}

TEST_P(PointTallies, ChangeNoPathAndGiveTheSameBitsHoweverTheWorkIsSplit) {
  MCSIM_NEEDS_XRAY_DATA();
  const std::string one = "tallies: {a: {score: fluence, at: [[0, 8, 0]]}";
  const Result both = expect_same_bits_for_any_split(scenario_of(
      water_ball + one + ", b: {score: fluence, counts: energy, at: [[30, 0, 0]]}}", 3e3));
  EXPECT_EQ(value(both, "absorbed"),
            value(simulate(scenario_of(water_ball, 3e3), options()), "absorbed"));
  EXPECT_EQ(tally(both, "a")[0].value,
            tally(simulate(scenario_of(water_ball + one + "}", 3e3), options()), "a")[0].value);
}

TEST_P(PointTallies, CountFissionOnceInFixedSourceAndCriticalityRuns) {
  const std::string cell = R"(
particle: neutron
materials: {m: {total: 1, scatter: 0.5, nu_fission: 0.3, chi: 1}}
geometry: {solids: [{box: {min: [0, 0, 0], max: [2, 2, 2]}, material: m}], boundaries: {all: mirror}}
source: {type: volume, box: {min: [0, 0, 0], max: [2, 2, 2]}}
tallies: {p: {score: fluence, at: [0.5, 1, 1.2]}}
)";
  EXPECT_TRUE(agrees(tally(run(cell, 2e5), "p")[0], {1 / (0.2 * 8)}, 0.01));
  EXPECT_TRUE(agrees(tally(run(cell + "eigenvalue: {generations: 42, inactive: 2}", 5e3), "p")[0],
                     {1 / (0.5 * 8)}, 0.005));
}

}  // namespace
}  // namespace mcsim::test
