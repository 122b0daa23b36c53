// Thin, far and tiny things, which single precision gets wrong unless it is kept from them.
#include <gmock/gmock.h>

#include <cmath>
#include <iomanip>
#include <numbers>
#include <sstream>

#include "core/setup/views.hpp"
#include "tests/support/runs.hpp"

namespace mcsim::test {
namespace {

using testing::ElementsAre;
using testing::HasSubstr;
using testing::IsEmpty;

const Estimate one_free_path{1 - std::exp(-1.0), 0};

std::string exactly(double value) {
  return (std::ostringstream() << std::setprecision(17) << value).str();
}

std::string film_between(double low, double high, const std::string& material = "film") {
  return "{box: {min: [-10, -10, " + exactly(low) + "], max: [10, 10, " + exactly(high) +
         "]}, material: " + material + "}";
}

std::string film_in_air(double thickness, const std::string& solids) {
  return "materials: {air: {}, film: {mua: " + exactly(1 / thickness) + "}}\n" +
         "geometry: {solids: [" + film_between(0, 2000, "air") + ", " + solids + "]}\n";
}

MCSIM_ON_EVERY_BACKEND(Precision);

TEST_P(Precision, AThinFilmKeepsItsThicknessAnywhere) {
  for (const double depth : {1000.0, 1777.7}) {
    for (const double thickness : {1e-2, 1e-3, 1e-6}) {
      const std::string yaml = film_in_air(thickness, film_between(depth, depth + thickness));
      EXPECT_TRUE(agrees(summary_value(run(yaml, 2e5), "absorbed"), one_free_path, 1.5e-3)) << yaml;
      EXPECT_THAT(precision_warnings(scenario_of(yaml, 1)), IsEmpty());
    }
  }
}

TEST_P(Precision, ThinRegionsThatAreNoBoxKeepTheirThickness) {
  const std::string disc =
      "{cylinder: {from: [0, 0, 1500], to: [0, 0, 1500.0001], radius: 9}, material: film}";
  const std::string gap = film_between(1200, 1300.0001) + ", " + film_between(1100, 1300, "air");
  for (const std::string& solids : {disc, gap}) {
    EXPECT_TRUE(agrees(summary_value(run(film_in_air(1e-4, solids), 2e5), "absorbed"),
                       one_free_path, 1.5e-3))
        << solids;
  }
  // Both walls of a shell that is a ten-thousandth of its radius.
  const std::string shell =
      "{sphere: {center: [0, 0, 1500], radius: 5.0005}, material: film}, "
      "{sphere: {center: [0, 0, 1500], radius: 5}, material: air}";
  EXPECT_TRUE(
      agrees(summary_value(run(film_in_air(1e-3, shell), 5e5), "absorbed"), one_free_path, 1e-3));
}

TEST_P(Precision, AFilmIsNotHiddenByTheNextFromAfar) {
  const Result result = run(film_in_air(2e-6, film_between(1500.000002, 1500.000003) + ", " +
                                                  film_between(1500, 1500.000001)),
                            2e5);
  EXPECT_TRUE(agrees(summary_value(result, "absorbed"), one_free_path, 1.5e-3));
}

TEST_P(Precision, AVesselMayBeWrittenAsEndless) {
  const Result result = run(R"(
materials: {clear: {}, blood: {mua: 5}}
geometry:
  solids:
    - {box: {min: [-2, -2, 0], max: [2, 2, 2]}, material: clear}
    - {cylinder: {from: [-1e7, -1e7, 1], to: [1e7, 1e7, 1], radius: 0.1}, material: blood}
)",
                            2e5);
  EXPECT_TRUE(agrees(summary_value(result, "absorbed"), one_free_path, 1.5e-3));
}

TEST_P(Precision, ADistantSourceLandsAsANearOneDoes) {
  const std::string materials = "materials: {t: {mua: 0.1, mus: 5, g: 0.8, n: 1.4}}\n";
  const std::string tallies =
      "tallies: {x: {score: absorption, bins: {x: {from: -1, to: 1, count: 10}}}}\n";
  const auto from = [](const std::string& keys, double distance) {
    const std::string at = exactly(-distance);
    return "source: {position: [" + at + ", " + at + ", " + at + "], direction: [1, 1, 1], " +
           keys + "}\n";
  };
  for (const std::string geometry :
       {"geometry: {solids: [{sphere: {center: [0, 0, 0], radius: 1}, material: t}]}\n",
        "geometry: {voxels: {shape: [2, 2, 2], origin: [-1, -1, -1], fill: t}}\n",
        "geometry: {layers: [{material: t, thickness: 1}]}\n"}) {
    const std::string head = materials + tallies + geometry;
    const Result near = run(head + from("type: disk, radius: 0.9", 3) + "rng: {seed: 2}", 4e4);
    // So narrow a cone is 0.9 wide when it lands.
    const std::string cone =
        "type: cone, half_angle: " + exactly(0.9 / std::sqrt(3e14) * 180 / std::numbers::pi);
    for (const std::string& source : {from("type: disk, radius: 0.9", 1e6), from(cone, 1e7)}) {
      const Result far = run(head + source, 4e4);
      EXPECT_TRUE(agrees(summary_value(far, "specular"), summary_value(near, "specular"), 3e-4))
          << geometry << source;
      EXPECT_TRUE(profiles_agree(tally(far, "x"), tally(near, "x"), 9)) << geometry << source;
    }
  }
}

TEST_P(Precision, ADistantSourceKeepsItsTimesAndItsBits) {
  const double flight = 1e8 / 299.792458;
  const std::string times =
      "{from: " + exactly(flight) + ", to: " + exactly(flight + 0.02) + ", count: 4}";
  Scenario scenario = scenario_of(R"(
materials: {glass: {n: 1.5}}
geometry: {solids: [{box: {min: [-1, -1, 0], max: [1, 1, 2.5]}, material: glass}], fresnel: false}
source: {type: disk, radius: 0.5, position: [0, 0, -1e8]}
detectors: {behind: {position: [0, 0, 2.5], radius: 1}}
records: true
detector_times: )" + times,
                                  2000);
  const Result result = expect_same_bits_for_any_split(scenario);
  const std::vector<Estimate> arrivals = tally(result, "detector_times");
  EXPECT_NEAR(arrivals[2].value * 0.005, 1, 1e-5);  // After 12.5 ps in the glass.
  EXPECT_FLOAT_EQ(result.records.records.at(0).time, static_cast<float>(flight + 0.0125));
}

TEST_P(Precision, AScenarioMayLieFarFromTheOrigin) {
  const auto placed = [](double far, int kind) {
    const auto at = [&](double x, double y, double z) {
      return "[" + exactly(far + x) + ", " + exactly(y - far) + ", " +
             exactly(z + (kind < 2 ? far : 0)) + "]";
    };
    const std::array geometries{
        "solids: [{box: {min: " + at(-1, -1, 0) + ", max: " + at(1, 1, 1) +
            "}, material: t}, {sphere: {center: " + at(0, 0, 0.3) + ", radius: 0.2}, material: u}]",
        "voxels: {shape: [4, 4, 2], spacing: 0.5, fill: t, origin: " + at(-1, -1, 0) + "}",
        std::string("layers: [{material: t, thickness: 1}]")};
    return "materials: {t: {mua: 0.3, mus: 8, g: 0.5, n: 1.4}, u: {mua: 2, mus: 5, n: 1.6}}\n"
           "geometry: {" +
           geometries[kind] + "}\nsource: {position: " + at(0.1, 0, 0) + "}\n" +
           "detectors: {d: {position: " + at(0.5, 0, 0) + ", radius: 0.25}}\nrecords: true\n" +
           "tallies: {x: {score: fluence, bins: {x: {from: " + exactly(far - 1) +
           ", to: " + exactly(far + 1) + ", count: 8}}}}\nrng: {seed: " + (far == 0 ? "2}" : "1}");
  };
  constexpr double far = 5e4;
  for (int kind = 0; kind < 3; ++kind) {
    const Result here = run(placed(0, kind), 4e4);
    const Result there = run(placed(far, kind), 4e4);
    EXPECT_TRUE(agrees(summary_value(there, "absorbed"), summary_value(here, "absorbed"), 2e-3));
    EXPECT_TRUE(agrees(tally(there, "detectors")[0], tally(here, "detectors")[0], 2e-3));
    EXPECT_TRUE(profiles_agree(tally(there, "x"), tally(here, "x"), 8)) << kind;
    EXPECT_NEAR(there.records.records.at(0).position[0], far + 0.5, 0.26);
  }
}

TEST_P(Precision, RadiusIsFromTheWorldsAxisInAnyFrame) {
  const Result result = run(R"(
materials: {dark: {mua: 100}}
geometry: {solids: [{box: {min: [2999, 3999, 0], max: [3001, 4001, 1]}, material: dark}]}
source: {position: [3000, 4000, 0]}
tallies: {r: {score: absorption, bins: {r: {edges: [0, 4999.9, 5000.1, 6000]}}}}
)",
                            1e3);
  EXPECT_NEAR(integral(result, "r"), 1, 1e-6);
  EXPECT_EQ(tally(result, "r")[0].value + tally(result, "r")[2].value, 0);
}

TEST_P(Precision, NothingIsAbsorbedInAClearRegionsBin) {
  const std::string materials = "materials: {dark: {mua: 1, mus: 10}, white: {mus: 10}}\n";
  for (const double depth : {0.0, 50.0, 100.0}) {
    const Result voxels =
        run(materials + "geometry: {voxels: {shape: [1, 1, 4], spacing: 0.1, origin: [0, 0, " +
                exactly(depth) + "], fill: dark, paint: [" +
                film_between(depth + 0.1, depth + 0.2, "white") +
                "]}, boundaries: {all: periodic, z_min: open, z_max: open}}\nsource: {position: "
                "[0.05, 0.05, " +
                exactly(depth) + "]}\ntallies: {map: {score: absorption, bins: voxels}}",
            2e5);
    EXPECT_EQ(tally(voxels, "map")[1].value, 0) << depth;
    EXPECT_NEAR(integral(voxels, "map"), value(voxels, "absorbed"), 1e-12) << depth;
  }
  const Result layers = run(materials + R"(
geometry:
  layers: [{material: white, thickness: 100}, {material: dark, thickness: 0.1},
           {material: white, thickness: 0.1}, {material: dark, thickness: 0.1}]
source: {position: [0, 0, 100]}
cutoff: {collisions: 20}
tallies: {map: {score: absorption, bins: {z: {from: 99.9, to: 100.3, count: 4}}}}
)",
                            2e5);
  EXPECT_EQ(tally(layers, "map")[0].value + tally(layers, "map")[2].value, 0);
}

TEST_P(Precision, ASourceNearAFaceStaysOnItsSide) {
  const std::string materials = "materials: {clear: {}, dark: {mua: 5, n: 1.4}}\n";
  const std::string dark = film_between(20, 40, "dark");
  for (const std::string& geometry :
       {"geometry: {voxels: {shape: [2, 2, 4000], origin: [-1, -1, 0], fill: clear, paint: [" +
            dark + "]}}\n",
        "geometry: {solids: [" + film_between(0, 40, "clear") + ", " + dark + "]}\n",
        "geometry: {solids: [" + film_between(0, 40, "clear") +
            ", {sphere: {center: [0, 0, 29], radius: 9}, material: dark}]}\n",
        std::string("geometry: {layers: [{material: clear, thickness: 20}, {material: dark, "
                    "thickness: 20}]}\n")}) {
    const auto absorbed = [&](const std::string& source) {
      return summary_value(run(materials + geometry + "source: {" + source + "}", 2e4), "absorbed");
    };
    const bool is_curved = geometry.find("sphere") != std::string::npos;
    const std::string before = is_curved ? "19.99999" : "19.9999999";
    EXPECT_TRUE(agrees(absorbed("position: [0, 0, " + before + "]"), {35.0 / 36, 0}, 1.5e-3))
        << geometry;
    EXPECT_NEAR(absorbed("position: [0, 0, 20]").value, 1, 1e-6) << geometry;
    const std::string after = is_curved ? "20.00001" : "20.0000001";
    EXPECT_TRUE(agrees(absorbed("direction: [0, 0, -1], position: [0, 0, " + after + "]"),
                       {1.0 / 36, 0}, 2e-3))
        << geometry;
  }
}

TEST_P(Precision, AHeadersRoundingLeavesASourceOnTheSurface) {
  const Result result = run(R"(
materials: {t: {mua: 1, n: 1.5}}
geometry: {voxels: {shape: [2, 2, 9], origin: [-1, -1, -10.050000190734863], fill: t}}
source: {position: [0, 0, -10.05]}
)",
                            100);
  EXPECT_NEAR(value(result, "specular"), 0.04, 1e-6);
}

TEST_P(Precision, MirrorsAreNoReflections) {
  for (const std::string faces : {"mirror", "periodic"}) {
    for (const std::string cell : {"solids: [{box: {min: [0, 0, 0], max: [1, 1, 1]}, material: t}]",
                                   "voxels: {shape: [1, 1, 1], fill: t}"}) {
      const Result result =
          run("materials: {t: {mua: 0.01}}\ngeometry: {" + cell + ", boundaries: {all: " + faces +
                  "}}\ncutoff: {reflections: 10}\n" +
                  "source: {type: isotropic, position: [0.5, 0.5, 0.5]}\n"
                  "tallies: {path: {score: fluence}}",
              4e3);
      EXPECT_EQ(value(result, "cut_off"), 0);
      EXPECT_TRUE(agrees(tally(result, "path")[0], {100, 0}, 2));
    }
  }
}

TEST_P(Precision, ASmallMirroredCellHasTheInfiniteMultiplication) {
  const Result result = simulate(scenario_of(R"(
particle: neutron
units: {length: cm}
materials: {fuel: {total: 0.4, scatter: 0.3, nu_fission: 0.15, chi: 1}}
geometry:
  solids: [{box: {min: [0, 0, 0], max: [0.001, 0.001, 0.001]}, material: fuel}]
  boundaries: {all: mirror}
source: {type: isotropic, position: [0.0005, 0.0005, 0.0005]}
eigenvalue: {generations: 11, inactive: 1}
)",
                                             100),
                                 options());
  EXPECT_EQ(value(result, "cut_off"), 0);
  EXPECT_TRUE(agrees(summary_value(result, "k_eff"), {1.5, 0}, 0.06));
}

TEST_P(Precision, ADetectorTakesOnlyWhatTravelsTowardIt) {
  const Result result = run(R"(
materials: {t: {mua: 0.1, musp: 1.5, g: 0.8, n: 1.4}}
geometry: {layers: [{material: t, thickness: 1}]}
detectors:
  front: {position: [0, 0, 0], radius: 60, direction: [0, 0, 1]}
  back: {position: [0, 0, 1], radius: 60, direction: [0, 0, -1]}
  snapped: {position: [0, 0, -5], radius: 60, snap: true}
  both: {position: [0, 0, 0], radius: 60, direction: [0, 0, 1], omnidirectional: true}
)",
                            5e3);
  const std::vector<Estimate> readings = tally(result, "detectors");
  EXPECT_NEAR(readings[0].value, value(result, "reflected"), 1e-6);
  EXPECT_NEAR(readings[1].value, value(result, "transmitted"), 1e-6);
  EXPECT_EQ(readings[2].value, readings[0].value);
  EXPECT_NEAR(readings[3].value, readings[0].value + readings[1].value, 1e-6);
}

TEST_P(Precision, AnUnusedClearMaterialDoesNotRoundFluenceAway) {
  const Result result = run(R"(
materials: {t: {mua: 0.3, mus: 2, n: 1.4}, water: {n: 1.33}}
geometry: {layers: [{material: t, thickness: inf}], above: water}
tallies: {path: {score: fluence}}
)",
                            2e4);
  const Estimate absorbed = summary_value(result, "absorbed");
  EXPECT_TRUE(agrees(tally(result, "path")[0], {absorbed.value / 0.3, absorbed.error / 0.3}, 0.02));
}

TEST(SharedSetup, CasesOfAStudyGetTheSameGrid) {
  const Scenario study = scenario_of(R"(
materials: {t: {mua: 0.1, mus: 1}}
geometry: {voxels: {shape: [8, 8, 8], fill: t}}
sources: {a: {position: [1, 1, 0]}, b: {type: disk, radius: 1, position: [4, 4, 0]}}
sweep: {materials.t.mua: [0.1, 0.2]}
)",
                                     1);
  HostTables store;
  const auto cells_of = [&](std::uint64_t number) {
    const Scenario one = Cases(study)[number];
    return std::get<Problem<Optical, Voxels>>(make_problem(one, describe_outputs(one), store))
        .geometry.cells;
  };
  EXPECT_EQ(cells_of(0), cells_of(1));
  EXPECT_EQ(cells_of(0), cells_of(3));
}

TEST(PrecisionWarnings, NameTheSolidAndTheRatio) {
  const auto warnings = [](const std::string& yaml) {
    return precision_warnings(scenario_of(yaml, 1));
  };
  EXPECT_THAT(warnings(film_in_air(
                  1e-4, film_between(100, 100.001) + ", " + film_between(1200, 1200.0001))),
              ElementsAre(testing::AllOf(HasSubstr("(film)"), HasSubstr("geometry.solids."),
                                         HasSubstr("e+06 times"))));
  EXPECT_THAT(
      warnings(film_in_air(1e-6,
                           "{sphere: {center: [0, 0, 9], radius: 5.000001}, material: film},"
                           "{sphere: {center: [0, 0, 9], radius: 5}, material: air}")),
      ElementsAre(HasSubstr("the gap between geometry.solids.2 (air) and geometry.solids.1")));
}

TEST(Frames, DoNotDependOnTalliesOrMoveWithoutNeed) {
  const std::string film = film_in_air(1e-3, film_between(1500, 1500.001));
  EXPECT_NEAR(frame_of(scenario_of(film, 1)).origin[2], 1500, 0.6);
  EXPECT_EQ(frame_of(scenario_of(film, 1)),
            frame_of(scenario_of(film + "detectors: {d: {position: [0, 0, 0], radius: 1e-4}}", 1)));
  EXPECT_EQ(frame_of(scenario_of(film_in_air(10, film_between(1500, 1510)), 1)), Frame{});
}

}  // namespace
}  // namespace mcsim::test
