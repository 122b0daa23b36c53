// The search for the importance that steers a run.
#include "core/importance/search.hpp"

#include <algorithm>

#include "core/scenario/steering.hpp"
#include "tests/support/reference.hpp"
#include "tests/support/runs.hpp"

namespace mcsim::test {
namespace {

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
    EXPECT_LT(reading.error, 0.04 * reading.value) << detector;  // A plain run has 8%.
  }
}

}  // namespace
}  // namespace mcsim::test
