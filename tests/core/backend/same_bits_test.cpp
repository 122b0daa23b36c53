// However the work is split, a seed gives the same integers.

#include "core/backend/worker.hpp"
#include "core/scenario/errors.hpp"
#include "tests/support/runs.hpp"

namespace mcsim::test {
namespace {

const std::string stack_scenario = R"(
materials:
  glass: {mua: 0, mus: 0, n: 1.5}
  skin: {mua: 2, mus: 10, g: 0.8, n: 1.4}
  fat: {mua: 0.3, mus: 3, g: -0.2, n: 1.4}
geometry:
  layers: [{material: glass, thickness: 0.3}, {material: skin, thickness: 0.4},
           {material: fat, thickness: 1}]
source: {type: cone, half_angle: 70, radius: 0.3, position: [0.1, 0, -0.1], direction: [1, 2, 3]}
cutoff: {time: 0.03}
roulette: {below: 0.05, survival: 0.2}
tallies:
  zr: {score: absorption, bins: {z: {from: 0, to: 2, count: 30}, r: {from: 0, to: 3, count: 40}}}
)";
const std::string more_tallies = R"(
  xyz: {score: fluence, bins: {x: {from: -2, to: 2, count: 80}, y: {from: -2, to: 2, count: 80},
                               z: {from: 0, to: 2, count: 50}}}
  times: {score: fluence, bins: {t: {edges: [0, 0.001, 0.01, 0.03]}, material: all}}
  by_material: {score: absorption, bins: {material: all}}
  up: {score: reflectance, bins: {angle: {from: 0, to: 90, count: 9}, r: {from: 0, to: 3, count: 5}}}
  down: {score: transmittance, bins: {x: {from: -2, to: 2, count: 8}}}
)";

Scenario everything(double histories, std::string_view engine = "xoshiro128pp") {
  Scenario scenario = scenario_of(stack_scenario + more_tallies, histories);
  scenario.engine = engine;
  return scenario;
}

/// Only the default engine gets all the tallies, whose large map costs more than a short run does.
Scenario drawn_from(std::string_view engine, double histories) {
  Scenario scenario = scenario_of(stack_scenario, histories);
  if (engine == scenario.engine) return everything(histories);
  scenario.engine = engine;
  return scenario;
}

TEST(SameBits, OnEveryInstructionSet) {
  for (const std::string_view engine : available_engines()) {
    const Scenario scenario = drawn_from(engine, 5'003);
    const Result widest = simulate(scenario, on_cpu());
    for (const InstructionSet set : usable_instruction_sets()) {
      RunOptions options = on_cpu();
      options.instruction_set = set;
      EXPECT_TRUE(simulate(scenario, options).sums == widest.sums) << engine << word_for(set);
    }
  }
}

/// The same bodies as voxels and as solids, with every kind of face.
std::vector<Scenario> in_three_dimensions(double histories) {
  const std::string head = R"(
materials:
  glass: {n: 1.5}
  skin: {mua: 2, mus: 10, phase: rayleigh, n: 1.4}
  fat: {mua: 0.3, mus: 3, g: -0.2, n: 1.3}
source: {type: pattern, image: [[1, 2], [0, 3]], size: [3, 2], focus: 2, position: [0.1, 0, -0.5],
         direction: [1, 2, 3]}
tallies:)" + more_tallies + R"(
geometry:
  boundaries: {x_min: mirror, x_max: absorb, y_min: periodic, y_max: periodic}
)";
  const std::string bodies = R"({box: {min: [-2, -2, 0.2], max: [2, 2, 2]}, material: fat},
      {sphere: {center: [0.5, 0.5, 1], radius: 0.6}, material: skin},
      {cylinder: {from: [-2, -1, 0], to: [1, 1, 1.5], radius: 0.3}, material: glass}])";
  return {scenario_of(head + "  solids: [" + bodies, histories),
          scenario_of(head +
                          "  voxels: {shape: [21, 30, 25], spacing: [0.19, 0.133, 0.08], origin: "
                          "[-2, -2, 0], paint: [" +
                          bodies + "}",
                      histories)};
}

TEST(SameBits, InVoxelsAndSolids) {
  for (Scenario scenario : in_three_dimensions(10'007)) {
    scenario.batch_size = 2000;  // Each batch costs a pass over the large map.
    const Result widest = simulate(scenario, on_cpu());
    EXPECT_GT(value(widest, "absorbed"), 0.1);
    for (const InstructionSet set : usable_instruction_sets()) {
      RunOptions options = on_cpu();
      options.instruction_set = set;
      options.threads = 3;
      EXPECT_TRUE(simulate(scenario, options).sums == widest.sums) << word_for(set);
    }
  }
}

TEST(SameBits, OnAnyThreadsAndLaunchSize) {
  const Scenario scenario = everything(100'003);
  const Result plain = simulate(scenario, on_cpu());
  EXPECT_EQ(plain.sums.histories(), 100'003);
  for (const auto& [threads, launch_size] : {std::pair{1, 0}, {2, 777}, {3, 2000}, {7, 30'001}}) {
    RunOptions options = on_cpu();
    options.threads = threads;
    options.launch_size = launch_size;
    EXPECT_TRUE(simulate(scenario, options).sums == plain.sums) << threads;
  }
}

TEST(SameBits, ForEveryEngineOnAnyThreadsAndLaunchSize) {
  RunOptions split = on_cpu();
  split.threads = 3;
  split.launch_size = 333;
  for (const std::string_view engine : available_engines()) {
    const Scenario scenario = drawn_from(engine, 2003);
    EXPECT_TRUE(simulate(scenario, split).sums == simulate(scenario, on_cpu()).sums) << engine;
  }
}

TEST(SameBits, ForAllThreeNamesOfPhilox) {
  const Result ours = simulate(everything(2000, "philox"), on_cpu());
  EXPECT_TRUE(simulate(everything(2000, "curand-philox"), on_cpu()).sums == ours.sums);
  EXPECT_TRUE(simulate(everything(2000, "rocrand-philox"), on_cpu()).sums == ours.sums);
}

TEST(SameBits, ForRangesRunInAnyOrder) {
  const Scenario scenario = everything(1000);
  const Result plain = simulate(scenario, on_cpu());
  Workload workload({scenario}, {plain.outputs}, Sums(plain.outputs.bins, scenario.batch_size));
  const auto worker = make_worker(workload, choose_devices(on_cpu()).front());
  for (std::uint64_t first = 1000; first > 0;) {
    const std::uint64_t end = std::exchange(first, first - std::min<std::uint64_t>(first, 47));
    worker->run({first, end});
  }
  worker->collect();
  EXPECT_TRUE(workload.sums == plain.sums);
}

void expect_first_bins_equal(const Result& few, const Result& many) {
  for (std::size_t bin = 0; bin < few.sums.moments.size(); ++bin) {
    ASSERT_TRUE(few.sums.moments[bin] == many.sums.moments[bin]) << bin;
  }
}

TEST(SameBits, WhateverElseIsTallied) {
  expect_first_bins_equal(simulate(scenario_of(stack_scenario, 20'000), on_cpu()),
                          simulate(everything(20'000), on_cpu()));
}

TEST(SameBits, ButNotForAnotherSeedOrEngine) {
  Scenario scenario = everything(1000);
  const Result first = simulate(scenario, on_cpu());
  EXPECT_FALSE(simulate(everything(1000, "philox"), on_cpu()).sums == first.sums);
  ++scenario.seed;
  EXPECT_FALSE(simulate(scenario, on_cpu()).sums == first.sums);
}

MCSIM_ON_EVERY_BACKEND(HistoryNumbers);

TEST_P(HistoryNumbers, KeepTheirUpperWord) {
  constexpr std::uint64_t two_to_32 = std::uint64_t{1} << 32;
  Scenario scenario = scenario_of(stack_scenario, 1e10);
  const Outputs outputs = describe_outputs(scenario);
  const auto absorbed = [&](std::initializer_list<HistoryRange> ranges) {
    Workload workload({scenario}, {outputs}, Sums(outputs.bins, scenario.batch_size));
    const auto worker = make_worker(workload, choose_devices(options()).front());
    for (const HistoryRange range : ranges) worker->run(range);
    worker->collect();
    return estimate_bin(workload.sums, outputs.summary[4]).value;
  };
  EXPECT_NE(absorbed({{0, 50}}), absorbed({{two_to_32, two_to_32 + 50}}));
  EXPECT_EQ(absorbed({{two_to_32 - 50, two_to_32 + 50}}),
            absorbed({{two_to_32, two_to_32 + 50}, {two_to_32 - 50, two_to_32}}));
}

TEST(Backends, AnAbsentOneIsRefused) {
  RunOptions options;
  options.backend = survey_gpus().backend == Backend::hip ? Backend::cuda : Backend::hip;
  EXPECT_THROW(simulate(everything(10), options), InputError);
  options.backend.reset();
  options.devices = {99};
  EXPECT_THROW(simulate(everything(10), options), InputError);
}

class Gpu : public testing::Test {
  void SetUp() override {
    if (!has_gpu()) GTEST_SKIP() << survey_gpus().why_none;
  }
};

TEST_F(Gpu, PortableMathGivesTheBitsOfTheCpu) {
  for (const std::string_view engine : available_engines()) {
    const Scenario scenario = everything(300'007, engine);
    EXPECT_TRUE(simulate(scenario, on_gpu(MathMode::portable)).sums ==
                simulate(scenario, on_cpu()).sums)
        << engine;
  }
}

TEST_F(Gpu, VoxelsAndSolidsKeepTheirBitsToo) {
  RunOptions split = on_gpu(MathMode::fast);
  split.launch_size = 300'001;
  for (const Scenario& scenario : in_three_dimensions(2'000'003)) {
    EXPECT_TRUE(simulate(scenario, on_gpu(MathMode::portable)).sums ==
                simulate(scenario, on_cpu()).sums);
    EXPECT_TRUE(simulate(scenario, split).sums == simulate(scenario, on_gpu(MathMode::fast)).sums);
  }
}

TEST_F(Gpu, FastMathGivesTheSameBitsForAnyLaunchSize) {
  const Scenario scenario = everything(3'000'003);
  RunOptions options = on_gpu(MathMode::fast);
  const Result plain = simulate(scenario, options);
  for (const int launch_size : {9'999, 400'001}) {
    options.launch_size = launch_size;
    EXPECT_TRUE(simulate(scenario, options).sums == plain.sums) << launch_size;
  }
}

TEST_F(Gpu, EveryEngineGivesTheSameBitsForAnyLaunchSize) {
  RunOptions split = on_gpu(MathMode::fast);
  split.launch_size = 30'001;
  for (const std::string_view engine : available_engines()) {
    const Scenario scenario = everything(200'003, engine);
    EXPECT_TRUE(simulate(scenario, split).sums == simulate(scenario, on_gpu(MathMode::fast)).sums)
        << engine;
  }
}

TEST_F(Gpu, TheKernelForTheUsualTalliesGivesTheBitsOfTheGeneralOne) {
  expect_first_bins_equal(simulate(scenario_of(stack_scenario, 1e6), on_gpu(MathMode::fast)),
                          simulate(everything(1e6), on_gpu(MathMode::fast)));
}

TEST_F(Gpu, HistoriesThatOutlastAKernelGoOnInTheNext) {
  const Scenario scenario = scenario_of(R"(
materials: {m: {mua: 1e-7, mus: 1}}
geometry: {layers: [{material: m, thickness: 1e6}]}
source: {position: [0, 0, 5e5]}
cutoff: {collisions: 5e6}
tallies: {z: {score: absorption, bins: {z: {from: 499000, to: 501000, count: 20}}}}
)",
                                        100);
  EXPECT_TRUE(simulate(scenario, on_gpu(MathMode::portable)).sums ==
              simulate(scenario, on_cpu()).sums);
}

TEST_F(Gpu, LaunchesMoreHistoriesThan32BitsCount) {
  const Result result = simulate(scenario_of(R"(
materials: {m: {mua: 0.1, mus: 0}}
geometry: {layers: [{material: m, thickness: 10}]}
tallies: {z: {score: absorption, bins: {z: {from: 0, to: 10, count: 10}}}}
)",
                                             1e10 + 7),
                                 on_gpu(MathMode::fast));
  EXPECT_EQ(result.sums.histories(), 10'000'000'007);
  EXPECT_NEAR(summary_value(result, "absorbed").value + summary_value(result, "transmitted").value,
              1, 1e-14);
  EXPECT_TRUE(agrees(tally(result, "z")[0], {0.09516258}, 4e-6));
}

}  // namespace
}  // namespace mcsim::test
