// Steered runs against exact answers and against plain runs, and the importance that steers them.
#include "core/scenario/steering.hpp"

#include <algorithm>
#include <cmath>

#include "core/importance/search.hpp"
#include "tests/support/reference.hpp"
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

TEST(ImportanceSearch, DoesNotChaseABeamThatRunsAcrossItsSlices) {
  Scenario scenario = scenario_of(R"(
materials: {m: {mua: 0.3, mus: 0.3}}
geometry: {layers: [{material: m, thickness: 4}]}
source: {position: [0, 0, 1.9], direction: [1, 0, 0]}
splitting: auto
)",
                                  1);
  resolve_splitting(scenario);
  EXPECT_LE(std::ranges::max(scenario.splitting.value().map->importance), 256);
}

TEST(ImportanceSearch, HeedsAStopAndLeavesTheRunToResume) {
  const Scenario scenario = scenario_of(project_file("configs/neutron_shield.yaml"), 200);
  const Plan plan = plan_for(choose_devices(on_cpu()));
  int questions = 0;
  RunObserver observer;
  observer.wants_stop = [&](const Progress& /*progress*/) { return ++questions > 1; };
  MemoryStore store;
  const Outcome outcome = run_study(scenario, plan, store, observer);
  EXPECT_TRUE(outcome.stopped);
  EXPECT_EQ(outcome.histories, 0U);

  EXPECT_EQ(run_study(scenario, plan, store).histories, 200U);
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

TEST(ImportanceSearch, DependsOnNeitherSeedNorThreads) {
  Scenario one = scenario_of(R"(
particle: neutron
materials: {m: {total: 0.3, scatter: 0.2}}
geometry: {boundaries: {x_min: mirror}, solids: [{box: {min: [0, -9, -9], max: [30, 9, 9]}, material: m}]}
source: {type: isotropic, position: [1, 0, 0]}
tallies: {end: {score: fluence, at: [[28, 5, 5]]}}
splitting: auto
)",
                             1);
  Scenario other = one;
  other.seed = 7;
  resolve_splitting(one);
  resolve_splitting(other, {}, 3);
  EXPECT_GT(std::ranges::max(one.splitting.value().map->importance), 1e4);
  EXPECT_EQ(one.splitting->map->importance, other.splitting.value().map->importance);
  EXPECT_EQ(one.splitting->map->paths, other.splitting->map->paths);
}

TEST(ImportanceSearch, AimsAtOnlyTheFaceThatALargeDetectorSees) {
  for (const std::string detector : {"{face: z_max}", "{position: [15, 15, 10], size: [30, 30]}"}) {
    const Scenario scenario = scenario_of(R"(
materials: {a: {mua: 0.1, mus: 1, n: 1.37}}
geometry: {voxels: {shape: [30, 30, 10], fill: a}}
source: {position: [15, 15, 0]}
splitting: auto
detectors: {far: )" + detector + "}",
                                          1e4);
    const Estimate reading = tally(simulate(scenario, on_cpu()), "detectors")[0];
    EXPECT_LT(reading.error, 0.035 * reading.value) << detector;  // A plain run has 8%.
  }
}

TEST(ImportanceSearch, AimsAtTheDetectorsThatUntilWaitsFor) {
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

/// Tissue that holds `dyed`, whose dye has this mua. It is quick to cross, for the plain runs'
/// sake.
std::string dyed_tissue(const std::string& mua, const std::string& lifetime = "0") {
  return "materials:\n"
         "  tissue: {mua: 0.1, mus: 1, n: 1.4, emission: {mua: 0.05}}\n"
         "  dyed: {mua: 0.1, mus: 1, n: 1.4, emission: {mua: 0.05},\n"
         "         fluorophore: {quantum_yield: 0.5, mua: " +
         mua + ", lifetime: " + lifetime + "}}\n";
}

std::string ball_in_tissue(const std::string& depth, const std::string& radius) {
  return "geometry: {solids: [{box: {min: [-30, -30, 0], max: [30, 30, 30]}, material: tissue},\n"
         "  {sphere: {center: [0, 0, " +
         depth + "], radius: " + radius + "}, material: dyed}]}\n";
}

const std::string dyed_half_space = "geometry: {layers: [{material: dyed, thickness: inf}]}\n";
const std::string glow_detector =
    "detectors: {glow: {position: [2, 0, 0], radius: 2, band: emission}}\n";
const std::string automatic = "splitting: auto\nrng: {seed: 2}\n";

double relative_error(const Estimate& estimate) { return estimate.error / estimate.value; }

TEST_P(Steering, ReadsADyedInclusionAsAPlainRunDoesFromFewerHistories) {
  const std::string scene = dyed_tissue("0.05") + ball_in_tissue("4.5", "2") + glow_detector;
  const Estimate plain = tally(run(scene, 8e4), "detectors")[0];
  const Estimate steered = tally(run(scene + automatic, 2e4), "detectors")[0];
  EXPECT_TRUE(agrees(steered, plain, 0.04 * plain.value));
}

TEST_P(Steering, AWeakDyeIsNoNoisierThanAStrongOneWhateverTheTargets) {
  for (const char* steering :
       {"splitting: auto", "splitting: {toward: [summary.reflected]}",
        "splitting: {toward: [summary.specular]}",
        "splitting: auto\ndetectors: {d: {position: [5, 0, 0], radius: 1, band: excitation}}"}) {
    const auto noise = [&](const std::string& mua) {
      const std::string tallies = "tallies: {R: {score: reflectance, bins: {band: all}}}\n";
      return relative_error(
          tally(run(dyed_tissue(mua) + dyed_half_space + tallies + steering, 2e4), "R")[1]);
    };
    const double strong = noise("0.02");
    EXPECT_LT(strong, 0.05) << steering;
    EXPECT_LT(noise("2e-7"), 1.5 * strong) << steering;
  }
}

TEST_P(Steering, FindsADyeThatIsTinyOrThinOrInAClearMedium) {
  const std::string clear =
      "materials: {tissue: {}, dyed: {fluorophore: {mua: 1e-4, quantum_yield: 0.5}}}\n";
  const std::string world = "{box: {min: [-30, -30, 0], max: [30, 30, 30]}, material: tissue}";
  // The beam passes 0.02 of dye in each, and half of what that absorbs leaves as fluorescence.
  for (const std::string& geometry : std::vector<std::string>{
           "solids: [" + world + ", {sphere: {center: [0, 0, 7], radius: 0.01}, material: dyed}]",
           "layers: [{material: tissue, thickness: 7}, {material: dyed, thickness: 0.02}, "
           "{material: tissue, thickness: 9}]",
           "voxels: {shape: [41, 41, 99], spacing: [1, 1, 0.02], origin: [-20.5, -20.5, 0], fill: "
           "tissue, "
           "paint: [{box: {min: [-0.5, -0.5, 1], max: [0.5, 0.5, 1.02]}, material: dyed}]}"}) {
    const Result result = run(clear + "geometry: {" + geometry + "}\n" + automatic +
                                  "tallies: {out: {score: escape, bins: {band: all}}}",
                              1e4);
    EXPECT_TRUE(agrees(tally(result, "out")[1], {1e-6}, 0.05e-6)) << geometry;
  }
}

TEST_P(Steering, FollowsADyesDecayIntoALateGate) {
  const std::string gates =
      "tallies: {R: {score: reflectance, bins: {band: all, t: {edges: [8, 10, 12]}}}}\n";
  const std::string whole = "tallies: {R: {score: reflectance, bins: {band: all}}}";
  const std::string scene = dyed_tissue("1e-3", "4") + dyed_half_space;
  const Estimate all = tally(run(scene + whole, 3e4), "R")[1];
  const std::vector<Estimate> late =
      tally(run(scene + gates + "splitting: {toward: [tallies.R]}", 2e4), "R");
  // Light spends about 0.04 ns in the tissue, which shifts the decay by that much.
  for (const int gate : {0, 1}) {
    const double share = std::exp(-(8 + 2 * gate - 0.04) / 4) * (1 - std::exp(-0.5)) / 2;
    EXPECT_TRUE(
        agrees(late[2 + gate], {all.value * share, all.error * share}, 0.07 * all.value * share));
  }
}

TEST_P(Steering, ChangesNoImageOfEitherBand) {
  const std::string scene = dyed_tissue("0.05") + ball_in_tissue("4", "2") + R"(
tallies:
  C: {score: image, bins: {band: all},
      camera: {position: [4, 0, -50], size: [8, 8], pixels: [3, 2], na: 0.1}}
)";
  const std::vector<Estimate> steered = tally(run(scene + automatic, 1.5e4), "C");
  EXPECT_TRUE(profiles_agree(steered, tally(run(scene, 5e4), "C"), 12));
  for (const Estimate& pixel : steered) EXPECT_LT(relative_error(pixel), 0.15);
}

const std::string polarised_slab = R"(
wavelengths: [532]
materials:
  m: {mua: 0.4, mus: 1, n: 1.33, phase: {type: mie, diameter: 0.5 um, index: 1.59},
      birefringence: {delta_n: 2e-5, axis: [1, 1, 0]}}
geometry: {layers: [{material: m, thickness: 8}]}
)";

TEST_P(Steering, ChangesNoMuellerMatrix) {
  const std::string scene = polarised_slab + R"(
source: {polarization: mueller}
tallies: {M: {score: transmittance, basis: xy, bins: {stokes: all, azimuth: {edges: [0, 45, 360]}}}}
)";
  const std::vector<Estimate> plain = tally(run(scene, 6e4), "M");
  const std::vector<Estimate> steered =
      tally(run(scene + "splitting: {toward: [tallies.M]}\nrng: {seed: 2}", 2e4), "M");
  for (std::size_t bin = 0; bin < plain.size(); ++bin)
    EXPECT_TRUE(agrees(steered[bin], plain[bin], 0.04 * plain[bin % 2].value)) << bin;
}

TEST(Until, JudgesStokesParametersByTheirIntensity) {
  const Result result = simulate(scenario_of(R"(
materials: {m: {mua: 0.3, mus: 1, phase: rayleigh}}
geometry: {layers: [{material: m, thickness: 2}]}
source: {polarization: mueller}
tallies: {M: {score: reflectance, bins: {stokes: all}}}
until: {relative_error: 0.005, of: tallies.M}
)",
                                             1e6),
                                 on_cpu());
  EXPECT_TRUE(result.converged);
  const std::vector<Estimate> matrix = tally(result, "M");
  for (const Estimate& element : matrix) EXPECT_LE(element.error, 0.005 * matrix[0].value);
  EXPECT_GT(matrix[2].error, 0.1 * std::abs(matrix[2].value));  // It is 0 by symmetry.
}

TEST(Until, WaitsForTheFaintBandWhateverItsAbove) {
  const std::string scene = dyed_tissue("1e-6") + dyed_half_space + R"(
detectors: {bright: {position: [0, 0, 0], radius: 9, band: excitation},
            glow: {position: [4, 0, 0], radius: 2, band: emission}}
tallies: {R: {score: reflectance, bins: {band: all, r: {edges: [0, 1]}}}}
until: {relative_error: 0.03, above: 0.1, of: )";
  for (const std::string name : {"R", "detectors"}) {
    const Result result =
        simulate(scenario_of(scene + "tallies." + name + "}\nbatch_size: 500", 1e7), on_cpu());
    EXPECT_TRUE(result.converged);
    EXPECT_LE(relative_error(tally(result, name)[1]), 0.03) << name;
  }
}

}  // namespace
}  // namespace mcsim::test
