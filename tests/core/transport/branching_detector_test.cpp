// Detectors in histories that branch, against plain runs and against tallies of the same run.
#include <algorithm>
#include <cmath>

#include "tests/support/runs.hpp"

namespace mcsim::test {
namespace {

MCSIM_ON_EVERY_BACKEND(BranchingDetectors);

const std::string deep_slab = R"(
materials: {a: {mua: 0.25, mus: 1.5, n: 1.4}, b: {mua: 0.15, mus: 1, g: 0.3, n: 1.4}}
geometry: {layers: [{material: a, thickness: 2}, {material: b, thickness: 3}]}
detectors:
  far: {position: [0, 0, 5], radius: 1e4, direction: [0, 0, -1]}
  near: {position: [1, 0, 0], radius: 1}
detector_times: {edges: [0, 0.03, 0.04, 0.06, 0.1]}
tallies: {J: {score: jacobian, bins: {z: {from: 0, to: 5, count: 10}}}}
)";
const std::string steep_splitting = "splitting: {z: [1, 2, 3, 4], importance: [1, 3, 6, 18, 30]}\n";

TEST_P(BranchingDetectors, SplittingChangesNoReadingPathOrJacobian) {
  const Result split = run(deep_slab + steep_splitting, 1.2e5);
  const Result plain = run(deep_slab + "rng: {seed: 4}", 3e5);
  EXPECT_NEAR(tally(split, "detectors")[0].value, value(split, "transmitted"), 1e-6);
  EXPECT_TRUE(agrees(tally(split, "detectors")[0], tally(plain, "detectors")[0], 3e-4));
  EXPECT_TRUE(profiles_agree(tally(split, "detector_times"), tally(plain, "detector_times"), 7));
  EXPECT_TRUE(profiles_agree(tally(split, "J"), tally(plain, "J"), 14));
  for (std::size_t bin = 0; bin < 3; ++bin) {
    EXPECT_TRUE(
        agrees(tally(split, "detector_paths")[bin], tally(plain, "detector_paths")[bin], 0.04))
        << bin;
  }
}

TEST_P(BranchingDetectors, ARecordsPathIsThatOfItsOwnBranchAndItsAncestors) {
  const Result result = expect_same_bits_for_any_split(
      scenario_of(deep_slab + steep_splitting + "records: true", 2e3));
  const std::vector<Record>& records = result.records.records;
  EXPECT_NE(std::ranges::adjacent_find(records, {}, &Record::history), records.end())
      << "some history is detected more than once";
  // Its time has been kept apart from the replay, and both materials have the same speed.
  for (std::size_t row = 0; row < records.size(); ++row) {
    const double path = result.records.paths[2 * row] + result.records.paths[2 * row + 1];
    ASSERT_NEAR(path * 1.4 / 299.792458 / records[row].time, 1, 1e-4) << records[row].history;
  }
}

const std::string fuel_ball = R"(
particle: neutron
geometry: {solids: [{sphere: {center: [0, 0, 0], radius: 5}, material: fuel}]}
source: {type: isotropic}
detectors: {around: {position: [0, 0, 0], radius: 6}}
)";

std::string fuel(double capture, const std::string& more = "") {
  return "materials: {fuel: {total: " + std::to_string(0.4 + capture) + ", scatter: 0.3, " +
         "nu_fission: 0.16, chi: 1" + more + "}}\n";
}

TEST_P(BranchingDetectors, AMeanPathThroughFissionIsTheReadingsDerivative) {
  const Result result = run(fuel_ball + fuel(0), 1e5);
  EXPECT_NEAR(tally(result, "detectors")[0].value, value(result, "escaped"), 1e-6);
  constexpr double step = 0.01;
  const Estimate less =
      summary_value(run(fuel_ball + fuel(-step) + "rng: {seed: 2}", 4e5), "escaped");
  const Estimate more =
      summary_value(run(fuel_ball + fuel(step) + "rng: {seed: 3}", 4e5), "escaped");
  const Estimate derivative{
      std::log(less.value / more.value) / (2 * step),
      std::hypot(less.error / less.value, more.error / more.value) / (2 * step)};
  EXPECT_TRUE(agrees(tally(result, "detector_paths")[0], derivative, 0.4));
}

TEST_P(BranchingDetectors, CountTheLeakageOfACriticalityRun) {
  const Scenario scenario = scenario_of(
      fuel_ball + fuel(0, ", multiplicity: 1.05") + "eigenvalue: {generations: 8, inactive: 3}",
      1e3);
  const Result result = expect_same_bits_for_any_split(scenario);
  EXPECT_NEAR(tally(result, "detectors")[0].value, value(result, "escaped"), 1e-6);
  Scenario without = scenario;
  without.detectors.clear();
  EXPECT_EQ(simulate(without, options()).chain.k, simulate(scenario, options()).chain.k);
}

TEST(SignedSums, ANegativeRatioHasTheErrorOfItsOpposite) {
  const auto estimate = [](std::int64_t sign) {
    const Ratio ratio{1, 1, 0, 2};
    Sums sums(2, 1, {ratio});
    for (std::uint64_t batch = 0; batch < 4; ++batch) {
      ZeroedArray<std::int64_t> scores(2);
      scores[0] = std::array{3, 5, 4, 9}[batch];
      scores[1] = sign * std::array{7, -2, 11, 20}[batch];
      sums.add_partial({batch, batch + 1}, std::move(scores));
    }
    Output output;
    output.first_bin = 1;
    output.ratios = {ratio};
    return estimate_bin(sums, output);
  };
  EXPECT_DOUBLE_EQ(estimate(1).value, 36.0 / 21);
  EXPECT_DOUBLE_EQ(estimate(-1).value, -36.0 / 21);
  EXPECT_GT(estimate(1).error, 0);
  EXPECT_DOUBLE_EQ(estimate(-1).error, estimate(1).error);
}

}  // namespace
}  // namespace mcsim::test
