#include <gmock/gmock.h>

#include <cmath>

#include "core/kernel/tally/summary.hpp"
#include "core/run/checks.hpp"
#include "core/scenario/errors.hpp"
#include "tests/support/reference.hpp"
#include "tests/support/runs.hpp"

namespace mcsim::test {
namespace {

ZeroedArray<std::int64_t> one_score(std::int64_t score) {
  ZeroedArray<std::int64_t> scores(1);
  scores[0] = score;
  return scores;
}

Estimate estimate_of(std::initializer_list<std::int64_t> batches) {
  Sums sums(1, 1);
  std::uint64_t first = 0;
  for (const std::int64_t score : batches) {
    sums.add_partial({first, first + 1}, one_score(score));
    ++first;
  }
  return estimate_bin(sums, Output{});
}

TEST(Statistics, GiveTheTextbookMeanAndError) {
  const Estimate estimate = estimate_of({-2, 4, 4, 6});
  EXPECT_DOUBLE_EQ(estimate.value, 3);
  EXPECT_DOUBLE_EQ(estimate.error, std::sqrt(36.0 / 3 / 4));
  EXPECT_TRUE(std::isnan(estimate_of({5}).error));
}

TEST(Statistics, LoseNothingToCancellation) {
  for (const std::int64_t large : {INT64_MAX - 1, INT64_MIN + 1}) {
    EXPECT_EQ(estimate_of({large, large, large, large, large}).error, 0);
    EXPECT_DOUBLE_EQ(estimate_of({large - 1, large, large, large, large + 1}).error,
                     std::sqrt(0.1));
  }
}

TEST(Statistics, WeighAPartialBatchByItsSize) {
  Sums sums(1, 4);
  sums.add_partial({8, 10}, one_score(10));
  sums.add_partial({0, 4}, one_score(4));
  sums.add_partial({5, 8}, one_score(5));
  sums.add_partial({4, 5}, one_score(1));
  EXPECT_THAT(sums.done, testing::ElementsAre(HistoryRange{0, 10}));
  EXPECT_EQ(sums.whole_batches(), 2);
  const Estimate estimate = estimate_bin(sums, Output{});
  EXPECT_DOUBLE_EQ(estimate.value, 2);
  EXPECT_DOUBLE_EQ(estimate.error, std::sqrt((4 * 1.0 + 4 * 0.25 + 2 * 9.0) / 2 / 10));
}

TEST(Sums, RefuseOverlapAndOverflow) {
  Sums sums(1, 10);
  sums.add_partial({2, 5}, one_score(INT64_MAX));
  EXPECT_THROW(sums.mark_done({4, 6}), std::logic_error);
  EXPECT_THROW(sums.add_partial({5, 6}, one_score(1)), ScoreOverflow);
}

TEST(Batches, DefaultToRoundSizes) {
  EXPECT_EQ(default_batch_size(7), 1);
  EXPECT_EQ(default_batch_size(1'000'003), 20'000);
  EXPECT_EQ(default_batch_size(10'000'000'000'000), 100'000'000);
}

TEST(Checks, ABrokenBalanceFailsTheRun) {
  Result result = simulate(scenario_of(project_file("configs/slab.yaml"), 1e5), on_cpu());
  result.sums.moments[summary::absorbed].add_batch(std::int64_t{10} << 30);
  EXPECT_THROW(check_balance(result.scenario, result.outputs, result.sums), std::runtime_error);
}

MCSIM_ON_EVERY_BACKEND(Errors);

// With 200 seeds the scatter is known to 5%, and the correlation of neighbours to 0.07.
TEST_P(Errors, MatchTheScatterOverSeeds) {
  constexpr int seeds = 200;
  Scenario scenario =
      scenario_of(project_file("configs/slab.yaml") +
                      "  f: {score: fluence, bins: {z: {from: 0, to: 0.2, count: 4}}}\n",
                  10'037);
  std::vector<std::vector<Estimate>> series(4);
  for (scenario.seed = 1; scenario.seed <= seeds; ++scenario.seed) {
    const Result result = simulate(scenario, options());
    series[0].push_back(summary_value(result, "transmitted"));
    series[1].push_back(tally(result, "depth")[7]);
    series[2].push_back(tally(result, "radial")[3]);
    series[3].push_back(tally(result, "f")[2]);
  }
  for (const std::vector<Estimate>& runs : series) {
    double mean = 0;
    for (const Estimate& run : runs) mean += run.value / seeds;
    double scatter = 0;
    double stated = 0;
    double neighbours = 0;
    for (int i = 0; i < seeds; ++i) {
      scatter += std::pow(runs[i].value - mean, 2) / (seeds - 1);
      stated += std::pow(runs[i].error, 2) / seeds;
      neighbours += (runs[i].value - mean) * (runs[(i + 1) % seeds].value - mean) / seeds;
    }
    EXPECT_NEAR(std::sqrt(scatter / stated), 1, 0.2);
    EXPECT_NEAR(neighbours / scatter, 0, 0.28);
  }
}

}  // namespace
}  // namespace mcsim::test
