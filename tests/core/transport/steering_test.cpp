// Steered runs against exact answers and against plain runs.
#include "core/scenario/steering.hpp"

#include <algorithm>
#include <cmath>

#include "tests/support/runs.hpp"

namespace mcsim::test {
namespace {

MCSIM_ON_EVERY_BACKEND(Steering);

TEST_P(Steering, IsUnbiasedInEveryGeometry) {
  const std::string box = "{min: [-300, -300, 0], max: [300, 300, 20]}";
  for (const std::string& geometry : std::vector<std::string>{
           "layers: [{material: m, thickness: 20}]", "solids: [{box: " + box + ", material: m}]",
           "voxels: {shape: [1, 1, 7], spacing: [600, 600, 2.857142857], origin: [-300, -300, 0], "
           "fill: m}"}) {
    // With g = 1 scattering changes nothing, so exp(-20) gets through.
    const Result result =
        run("materials: {m: {mua: 1, mus: 1, g: 1}}\nsplitting: auto\ngeometry: {" + geometry +
                "}\ntallies: {through: {score: transmittance}}",
            2e4);
    EXPECT_TRUE(agrees(tally(result, "through")[0], {std::exp(-20)}, 0.06 * std::exp(-20)))
        << geometry;
    EXPECT_EQ(value(result, "splits_capped"), 0);
  }
}

TEST_P(Steering, FindsAThinShieldInALargeRoom) {
  for (const std::string behind : {"", ", {material: air, thickness: 1000}"}) {
    const Result result = run(R"(
particle: neutron
materials: {air: {total: 0}, shield: {total: 15}}
splitting: auto
geometry: {layers: [{material: air, thickness: 1000}, {material: shield, thickness: 1})" +
                                  behind + "]}",
                              1e5);
    EXPECT_TRUE(agrees(summary_value(result, "transmitted"), {std::exp(-15)}, 0.08 * std::exp(-15)))
        << behind;
  }
}

TEST_P(Steering, KeepsEveryBinOfAProfilePreciseDownTo1eMinus15) {
  const Result result = run(R"(
particle: neutron
materials: {m: {total: 1}}
geometry: {layers: [{material: m, thickness: 35}]}
splitting: auto
tallies: {depth: {score: fluence, bins: {z: {from: 0, to: 35, count: 7}}}}
)",
                            3e5);
  EXPECT_TRUE(agrees(summary_value(result, "transmitted"), {std::exp(-35)}, 0.05 * std::exp(-35)));
  for (int bin = 0; const Estimate& mean : tally(result, "depth")) {
    const double exact = std::exp(-5 * bin++) * (1 - std::exp(-5)) / 5;
    EXPECT_TRUE(agrees(mean, {exact}, 0.07 * exact)) << bin;
  }
}

/// A clear layer between two turbid ones, as in a head.
const std::string layered_head = R"(
materials: {skin: {mua: 0.1, mus: 2, g: 0.5, n: 1.4}, clear: {mua: 0.002, mus: 0.02, n: 1.4},
            brain: {mua: 0.05, mus: 3, g: 0.5, n: 1.4}}
detectors: {near: {position: [3, 0, 0], radius: 1}, far: {position: [0, 8, 0], radius: 2}}
detector_times: {edges: [0, 0.04, 0.06, 0.09, 0.13, 0.2]}
cutoff: {time: 0.2}
tallies: {J: {score: jacobian, bins: {z: {from: 0, to: 6, count: 12}}}}
)";
const std::array<std::string, 3> head_shapes{
    "geometry: {layers: [{material: skin, thickness: 2}, {material: clear, thickness: 1},\n"
    "                    {material: brain, thickness: 45}]}\n",
    R"(geometry:
  solids: [{box: {min: [-48, -48, 0], max: [48, 48, 48]}, material: brain},
           {box: {min: [-48, -48, 0], max: [48, 48, 3]}, material: clear},
           {box: {min: [-48, -48, 0], max: [48, 48, 2]}, material: skin}]
)",
    R"(geometry:
  voxels: {shape: [8, 8, 48], spacing: [12, 12, 1], origin: [-48, -48, 0], fill: brain,
           paint: [{box: {min: [-48, -48, 0], max: [48, 48, 3]}, material: clear},
                   {box: {min: [-48, -48, 0], max: [48, 48, 2]}, material: skin}]}
)"};

TEST_P(Steering, ChangesNoReadingTimePathOrJacobian) {
  const Result plain = run(layered_head + head_shapes[0] + "rng: {seed: 2}", 1.5e6);
  for (const std::string& shape : head_shapes) {
    SCOPED_TRACE(shape);
    const Result steered = run(layered_head + shape + "splitting: auto", 1.5e5);
    for (const char* name : {"detectors", "detector_paths"}) {
      const std::vector<Estimate> expected = tally(plain, name);
      for (std::size_t bin = 0; bin < expected.size(); ++bin) {
        EXPECT_TRUE(agrees(tally(steered, name)[bin], expected[bin], 0.08 * expected[bin].value))
            << name << bin;
      }
    }
    EXPECT_TRUE(
        profiles_agree(tally(steered, "detector_times"), tally(plain, "detector_times"), 8));
    EXPECT_TRUE(profiles_agree(tally(steered, "J"), tally(plain, "J"), 14));
    EXPECT_TRUE(agrees(summary_value(steered, "absorbed"), summary_value(plain, "absorbed"), 0.02));
  }
}

TEST_P(Steering, ARecordsPathIsThatOfItsOwnBranchAndItsAncestors) {
  for (const char* engine : {"xoshiro128pp", "mt19937"}) {
    Scenario scenario =
        scenario_of(layered_head + head_shapes[2] + "splitting: auto\nrecords: true", 2e3);
    scenario.engine = engine;
    const Result result = expect_same_bits_for_any_split(scenario);
    const std::vector<Record>& records = result.records.records;
    ASSERT_NE(std::ranges::adjacent_find(records, {}, &Record::history), records.end());
    EXPECT_TRUE(std::ranges::is_sorted(records, {}, &Record::history));
    double far = 0;
    for (std::size_t row = 0; row < records.size(); ++row) {
      const float* const paths = &result.records.paths[3 * row];
      ASSERT_NEAR((paths[0] + paths[1] + paths[2]) * 1.4 / 299.792458 / records[row].time, 1, 1e-4);
      far += records[row].detector == 1 ? records[row].weight / 2e3 : 0;
    }
    EXPECT_NEAR(far / tally(result, "detectors")[1].value, 1, 1e-5);
  }
}

TEST_P(Steering, AJacobianStaysRightWhenItsSamplesAreThinned) {
  // Paths of about 20 mm, in steps of 0.002 mm, are many times what a trail can hold.
  const Result result = run(R"(
materials: {a: {mua: 0.1, mus: 1}, b: {mua: 0.1, mus: 1}}
geometry: {layers: [{material: a, thickness: 3}, {material: b, thickness: 4}]}
detectors: {behind: {position: [0, 0, 7], radius: 3}}
splitting: auto
tallies: {J: {score: jacobian, bins: {z: {edges: [0, 0.002, 3, 7]}}}}
)",
                            2e3);
  const std::vector<Estimate> map = tally(result, "J"), paths = tally(result, "detector_paths");
  EXPECT_NEAR((map[0].value + map[1].value) / paths[0].value, 1, 1e-3);
  EXPECT_NEAR(map[2].value / paths[1].value, 1, 1e-3);
}

TEST_P(Steering, ReachesALateGate) {
  const Result result = run(R"(
materials: {m: {mua: 0.3, mus: 1}}
geometry: {layers: [{material: m, thickness: 1000}]}
source: {type: isotropic, position: [0, 0, 500]}
splitting: {toward: tallies.alive}
tallies: {alive: {score: fluence, bins: {t: {from: 0, to: 0.2, count: 4}}}}
)",
                            5e3);
  // Nothing gets out, so the weight that is left falls as exp(-mua c t), to 1e-6 in the last gate.
  const double depth = 0.3 * 299.792458 * 0.05;
  for (int gate = 0; const Estimate& mean : tally(result, "alive")) {
    const double exact = std::exp(-depth * gate++) * (1 - std::exp(-depth)) / 0.3 / 0.05;
    EXPECT_TRUE(agrees(mean, {exact}, 0.1 * exact)) << gate;
  }
}

TEST_P(Steering, FollowsFissionAndItsDetectors) {
  const std::string assembly = R"(
particle: neutron
materials:
  fuel: {total: [0.5, 0.8], scatter: [[0.3, 0.1], [0.02, 0.5]], nu_fission: [0.05, 0.25],
         chi: [1, 0], multiplicity: [[1.05, 1], [1, 0.9]]}
  shield: {total: [0.6, 1], scatter: [[0.2, 0.2], [0, 0.5]]}
geometry:
  solids: [{box: {min: [-4, -4, -4], max: [9, 4, 4]}, material: shield},
           {sphere: {center: [0, 0, 0], radius: 3}, material: fuel}]
source: {type: isotropic, groups: [1, 0]}
detectors: {end: {position: [9, 0, 0], radius: 3}}
)";
  const Result plain = run(assembly + "rng: {seed: 2}", 2e6);
  const Result steered = run(assembly + "splitting: auto", 1e5);
  for (const char* name : {"detectors", "detector_paths"}) {
    const Estimate expected = tally(plain, name)[0];
    EXPECT_TRUE(agrees(tally(steered, name)[0], expected, 0.05 * expected.value)) << name;
  }
  EXPECT_TRUE(agrees(summary_value(steered, "produced"), summary_value(plain, "produced"), 0.03));
}

TEST_P(Steering, GoesThroughAWallAlongAnyAxis) {
  MCSIM_NEEDS_XRAY_DATA();
  std::vector<Estimate> behind;
  for (const char* wall :
       {"min: [20, -60, -60], max: [80, 60, 60]", "min: [-60, -60, 20], max: [60, 60, 80]"}) {
    const std::string centre = behind.empty() ? "[95, 0, 0]" : "[0, 0, 95]";
    const std::string world = behind.empty() ? "[110, 60, 60]" : "[60, 60, 110]";
    const Result result =
        run(R"(
particle: xray
units: {length: cm}
materials: {air: {formula: N2, density: 0.0012}, wall: {formula: SiO2, density: 2.3},
            probe: {formula: N2, density: 0.0012}}
source: {type: isotropic, energy: 1250}
splitting: auto
tallies: {phi: {score: fluence, bins: {material: all}}}
geometry:
  solids: [{material: air, box: {min: [-60, -60, -60], max: )" +
                world + "}}, {material: wall, box: {" + wall +
                "}}, {material: probe, sphere: {radius: 12, center: " + centre + "}}]",
            1.5e5);
    behind.push_back(tally(result, "phi")[2]);
  }
  EXPECT_TRUE(agrees(behind[0], behind[1], 0.06 * behind[0].value));
  EXPECT_LT(behind[1].error, 0.06 * behind[1].value);
}

TEST_P(Steering, AnAbsurdImportanceCostsTimeButEndsWithoutBias) {
  const std::string slab =
      "materials: {m: {mua: 0.2, mus: 2}}\ngeometry: {layers: [{material: m, thickness: 2}]}\n";
  Scenario scenario = scenario_of(slab + "splitting: auto", 600);
  // It asks for 1e18 copies of whatever gets through, and jumps up and down on the way.
  ImportanceMap map{
      {{{0, 1}, {0, 1}, {0, 0.4, 0.8, 1.2, 1.6, 2}}}, {}, {}, {1, 1e3, 10, 1e9, 1e18}, {}};
  map.paths.assign(5, 0.1F);
  scenario.splitting.value().map = std::make_shared<ImportanceMap>(map);
  const Result result = simulate(scenario, options());
  EXPECT_GT(value(result, "splits_capped"), 0.1);
  EXPECT_TRUE(
      agrees(summary_value(result, "reflected"), summary_value(run(slab, 1e5), "reflected"), 0.03));
}

TEST(Until, SteersTowardTheDetectorsThatItWaitsFor) {
  const std::string until = "splitting: auto\nuntil: {relative_error: 0.05, of: detectors";
  const auto span = [&](const std::string& rest) {
    Scenario scenario = scenario_of(layered_head + head_shapes[0] + until + rest, 1e7);
    const Result result = simulate(scenario, on_cpu());
    EXPECT_TRUE(result.converged);
    EXPECT_LT(tally(result, "detectors")[0].error, 0.05 * tally(result, "detectors")[0].value);
    return std::ranges::max(result.scenario.splitting.value().map->importance);
  };
  EXPECT_GT(span("}"), 3 * span(", max_separation: 5}"));
}

TEST_P(Steering, TheFluenceOfTrappedLightHasRoomInItsSums) {
  const std::string glass = R"(
batch_size: 1000
materials: {glass: {n: 1.5, mua: 1e-5}}
geometry: {solids: [{sphere: {center: [0, 0, 0], radius: 1}, material: glass}]}
source: {type: isotropic, position: [0.9, 0, 0]}
tallies: {f: {score: fluence}}
)";
  const Estimate plain = tally(run(glass, 2000), "f")[0];
  EXPECT_NEAR(tally(run(glass + "splitting: auto", 2000), "f")[0].value / plain.value, 1, 0.15);
}

}  // namespace
}  // namespace mcsim::test
