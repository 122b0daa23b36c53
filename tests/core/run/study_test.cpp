// Sweeps, named sources, `until`, and the ways in which a study's work can be split.
#include <gmock/gmock.h>

#include <thread>

#include "core/run/convergence.hpp"
#include "tests/support/runs.hpp"

namespace mcsim::test {
namespace {

const std::string studied_slab = R"(
materials: {m: {mua: 1, mus: 9, g: 0.75, n: 1.3}}
geometry: {layers: [{material: m, thickness: 0.5}]}
detectors: {near: {position: [0.3, 0, 0], radius: 0.2}, dark: {position: [500, 0, 0], radius: 1}}
tallies:
  depth: {score: absorption, bins: {z: {from: 0, to: 1, count: 10}}}
  nowhere: {score: absorption, bins: {z: {from: 5, to: 6, count: 2}}}
)";
const std::string eight_points = R"(
sweep:
  materials.m.mua: [0.3, 3]
  geometry.layers.0.thickness: [0.2, 0.5]
  materials.m.n: [1, 1.5]
)";
const std::string two_sources = "sources: {a: {}, b: {type: disk, radius: 0.2}}\n";

class Study : public OnEveryBackend {
 protected:
  static MemoryStore run_all(const Scenario& study, const RunOptions& how = options()) {
    MemoryStore store;
    Plan plan = plan_for(choose_devices(how));
    plan.launch_size = how.launch_size;
    run_study(study, plan, store);
    return store;
  }

  static void expect_cases_equal_lone_runs(const Scenario& study) {
    const MemoryStore store = run_all(study);
    ASSERT_EQ(store.cases.size(), case_count(study));
    for (const auto& [number, result] : store.cases) {
      Scenario lone = case_of(study, number);
      lone.sources.clear();
      const Result alone = simulate(lone, options());
      EXPECT_TRUE(result.sums == alone.sums) << case_name(study, number);
      EXPECT_TRUE(store.records(number).records == alone.records.records);
      EXPECT_EQ(result.converged, alone.converged);
    }
  }

  static void expect_equal(const MemoryStore& store, const MemoryStore& expected) {
    ASSERT_EQ(store.cases.size(), expected.cases.size());
    for (const auto& [number, result] : expected.cases) {
      EXPECT_TRUE(store.cases.at(number).sums == result.sums) << number;
      EXPECT_TRUE(store.records(number).records == expected.records(number).records) << number;
    }
  }

  /// On a GPU, the one card listed twice.
  static RunOptions several_executors() {
    RunOptions how = options();
    how.threads = 5;
    if (GetParam() != Target::cpu) how.devices = {0, 0};
    return how;
  }
};
INSTANTIATE_TEST_SUITE_P(, Study,
                         testing::Values(Target::cpu, Target::gpu_fast, Target::gpu_portable),
                         target_name);

TEST_P(Study, APointEqualsItsRunAlone) {
  expect_cases_equal_lone_runs(
      scenario_of(studied_slab + eight_points + two_sources + "records: true", 5003));
  expect_cases_equal_lone_runs(
      scenario_of(studied_slab + "sweep: {rng.seed: [1, 2], source.direction.0: [0, 1]}", 5003));
  expect_cases_equal_lone_runs(scenario_of(
      studied_slab + "sweep: {roulette.below: [0, 0.1], cutoff.time: [0.002, 1]}", 5003));
}

TEST_P(Study, SoDoesOneInVoxelsOrSolids) {
  const std::string ball = "[{sphere: {center: [1, 1, 1], radius: 1}, material: m}]";
  for (const std::string& geometry :
       {"solids: " + ball, "voxels: {shape: [8, 8, 8], spacing: 0.25, paint: " + ball + "}"}) {
    expect_cases_equal_lone_runs(scenario_of("geometry: {" + geometry + R"(}
materials: {m: {mua: 1, mus: 2, n: 1.3}}
source: {position: [1, 1, -1]}
detectors: {d: {position: [1, 1, 2], radius: 1}}
tallies: {f: {score: fluence, bins: {z: {from: 0, to: 2, count: 8}}},
          j: {score: jacobian, bins: {x: {from: 0, to: 2, count: 8}}}}
sweep: {materials.m.mus: [1, 2, 90], source.position.0: [0.8, 1.1]}
)",
                                             3001));
  }
}

TEST_P(Study, SeveralExecutorsGiveTheBitsOfOne) {
  const double scale = GetParam() == Target::cpu ? 1 : 300;
  for (const auto& [more, histories] : {std::pair{eight_points + two_sources, 1e4}, {"", 1e5}}) {
    const Scenario study =
        scenario_of(studied_slab + more + "records: true", histories * scale + 3);
    RunOptions one = options();
    one.threads = 1;
    expect_equal(run_all(study, several_executors()), run_all(study, one));
  }
}

TEST_P(Study, CheckpointsAndExtensionChangeNothing) {
  const std::string text = studied_slab + eight_points + "records: true\nbatch_size: 300";
  Plan plan = plan_for(choose_devices(several_executors()));
  plan.launch_size = 211;
  plan.checkpoint_seconds = 0;
  MemoryStore store;
  run_study(scenario_of(text, 1000), plan, store);
  EXPECT_EQ(run_study(scenario_of(text, 2500), plan, store).histories, 8 * 1500);
  expect_equal(store, run_all(scenario_of(text, 2500)));
}

TEST_P(Study, UntilStopsAtTheSameBatchForAnySplit) {
  const std::string text =
      studied_slab + eight_points +
      "batch_size: 100\nuntil: {relative_error: 0.02, of: [detectors.near, tallies.depth]}";
  const Scenario study = scenario_of(text + "\nshare_paths: false", 1e9);
  const MemoryStore plain = run_all(study);
  for (const auto& [number, result] : plain.cases) {
    EXPECT_TRUE(result.converged);
    EXPECT_EQ(result.sums.histories() % 100, 0);
    const double error = watched_error(result.scenario, result.outputs, result.sums);
    EXPECT_LE(error, 0.02);
    EXPECT_GT(error, 0.016) << "it ran for too long";
  }
  RunOptions split = several_executors();
  split.launch_size = 333;
  expect_equal(run_all(study, split), plain);
  // Cases that share a walk end together, when the last of them is precise enough.
  const Scenario shared = scenario_of(text, 1e9);
  const MemoryStore together = run_all(shared);
  for (const auto& [number, result] : together.cases)
    EXPECT_LE(watched_error(result.scenario, result.outputs, result.sums), 0.02);
  expect_equal(run_all(shared, split), together);
  expect_cases_equal_lone_runs(study);
}

TEST_P(Study, UntilNeverTakesNoHitsForConvergence) {
  for (const char* watched : {"detectors.dark", "tallies.nowhere", "summary.lost"}) {
    const Result result = simulate(
        scenario_of(studied_slab + "until: {relative_error: 0.5, of: " + watched + "}", 1e4),
        options());
    EXPECT_FALSE(result.converged) << watched;
    EXPECT_EQ(result.sums.histories(), 10'000);
  }
}

TEST_P(Study, ShowsItsEndOnce) {
  int ends = 0;
  RunObserver observer;
  observer.on_progress = [&](const Progress& now) { ends += now.done == now.total ? 1 : 0; };
  // So that the last launch ends when it is time to show progress again.
  observer.on_start = [](const Hardware&) {
    std::this_thread::sleep_for(std::chrono::milliseconds(250));
  };
  MemoryStore store;
  run_study(scenario_of(studied_slab, 1), plan_for(choose_devices(options())), store, observer);
  EXPECT_EQ(ends, 1);
}

TEST_P(Study, NamesThePointWhoseFissionFails) {
  const std::string fuel = R"(particle: neutron
materials: {m: {total: 1, scatter: 0.6, chi: 1, nu_fission: 0.1}}
geometry: {layers: [{material: m, thickness: 100}]}
source: {type: isotropic, position: [0, 0, 50]}
)";
  const auto names = [](const char* point) {
    return testing::ThrowsMessage<std::runtime_error>(testing::HasSubstr(point));
  };
  EXPECT_THAT(
      [&] { run_all(scenario_of(fuel + "sweep: {materials.m.nu_fission: [0.1, 0.9]}", 100)); },
      names("nu_fission = 0.9: a fission chain does not end"));
  const std::string thinning =
      "eigenvalue: {generations: 3}\nsweep: {geometry.layers.0.thickness: [100, 1e-9]}";
  EXPECT_THAT([&] { run_all(scenario_of(fuel + thinning, 100)); },
              names("thickness = 1e-09: no neutron of generation 0"));
}

TEST(Until, IsNotFooledByAMeanPathOfFewHits) {
  Scenario scenario = scenario_of(R"(
materials: {t: {mua: 0.05, mus: 2, n: 1.37}}
geometry: {layers: [{material: t, thickness: 20}]}
detectors: {far: {position: [8, 0, 0], radius: 0.3}}
until: {relative_error: 0.01, of: tallies.detector_paths}
)",
                                  2e4);
  for (scenario.seed = 1; scenario.seed < 4; ++scenario.seed) {
    const Result result = simulate(scenario, on_cpu());
    EXPECT_FALSE(result.converged);
    const Estimate path = tally(result, "detector_paths")[0];
    EXPECT_GE(path.error, 0.01 * path.value);
  }
}

TEST(Until, CanLeaveOutDimBins) {
  const auto histories = [](const std::string& above) {
    return simulate(scenario_of(R"(
materials: {m: {mua: 1}}
geometry: {layers: [{material: m, thickness: 5}]}
tallies: {z: {score: absorption, bins: {z: {from: 0, to: 5, count: 5}}}}
batch_size: 100
until: {relative_error: 0.02, of: tallies.z, above: )" +
                                    above + "}",
                                1e7),
                    on_cpu())
        .sums.histories();
  };
  // A bin that takes the share p needs (1 - p) / p / 0.02^2 histories.
  EXPECT_NEAR(histories("0"), 213'000, 50'000);
  EXPECT_NEAR(histories("0.1"), 26'700, 8'000);
}

TEST(Shards, CoverEveryHistoryOnce) {
  for (const std::uint64_t histories : {7ULL, 1'000'003ULL, 1'000'000'000'000'000ULL}) {
    std::vector<HistoryRange> all;
    for (std::uint64_t index = 0; index < 100'000; ++index) {
      ASSERT_TRUE(insert_range(all, Shard{index, 100'000}.of(histories)));
    }
    EXPECT_EQ(all, (std::vector<HistoryRange>{{0, histories}}));
  }
}

// A tally this large is shared by a pool of threads, where a small one is copied for each.
TEST(ThreadPool, GivesTheBitsOfOneThread) {
  const Scenario scenario = scenario_of(studied_slab + R"(
  map: {score: jacobian, bins: {x: {from: -1, to: 1, count: 1000}, z: {from: 0, to: 1, count: 600}}}
records: true
batch_size: 3000
)",
                                        20'003);
  RunOptions options = on_cpu();
  options.threads = 1;
  const Result one = simulate(scenario, options);
  options.threads = 3;
  const Result three = simulate(scenario, options);
  EXPECT_TRUE(same_bits(one, three));
}

}  // namespace
}  // namespace mcsim::test
