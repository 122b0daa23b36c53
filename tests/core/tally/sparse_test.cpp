// Jacobians that keep only the pages which light reaches.

#include "core/kernel/tally/detectors.hpp"
#include "core/run/case_queue.hpp"
#include "core/run/executor.hpp"
#include "tests/support/runs.hpp"

namespace mcsim::test {
namespace {

MCSIM_ON_EVERY_BACKEND(SparseJacobians);

/// With 70 layers of bins its Jacobian is sparse, and with 7 it is not. Dense tallies lie on both
/// sides of it.
std::string half_space(int depth, const std::string& keys = "", const std::string& axes = "") {
  const std::string z = std::to_string(depth);
  return R"(
materials: {tissue: {mua: 0.03, mus: 1, g: 0, n: 1.4}}
geometry: {layers: [{material: tissue, thickness: inf}]}
detectors: {near: {position: [3, 0, 0], radius: 1}, far: {position: [0, 9, 0], radius: 2}}
cutoff: {time: 1}
tallies:
  before: {score: absorption, bins: {r: {from: 0, to: 7, count: 7}}}
  J: {score: jacobian, )" +
         keys + "bins: {" + axes + "z: {from: 0, to: " + z + ", count: " + z + R"(},
      x: {from: -32, to: 31, count: 63}, y: {from: -31, to: 30, count: 61}}}
  after: {score: reflectance, bins: {r: {from: 0, to: 5, count: 5}}}
  gated: {score: jacobian, bins: {arrival: {edges: [0, 0.2, 1]}}}
)";
}

void expect_same_estimates(const Result& sparse, const Output& deep, const Result& dense,
                           const Output& shallow) {
  const std::uint64_t run = 7 * 63 * 61, maps = shallow.bins / run;
  std::uint64_t scored = 0;
  for (std::uint64_t map = 0; map < maps; ++map) {
    std::vector<double> ours(2 * run), exact(2 * run);
    estimate_bins(sparse.sums, deep, map * 10 * run, {ours.data(), run}, {&ours[run], run});
    estimate_bins(dense.sums, shallow, map * run, {exact.data(), run}, {&exact[run], run});
    for (std::uint64_t bin = 0; bin < run; ++bin) {
      const double error = exact[run + bin];
      if (ours[bin] == 0 && exact[bin] == 0) continue;
      ++scored;
      ASSERT_NEAR(ours[bin], exact[bin], std::min(error / 512, std::abs(exact[bin]) / 8192));
      ASSERT_NEAR(ours[run + bin], error, error / 512);
    }
  }
  EXPECT_GT(scored, 300 * maps);
}

TEST_P(SparseJacobians, GiveWhatDenseOnesDo) {
  const std::array<std::array<std::string, 2>, 2> forms{
      {{"", ""}, {"of: mus, ", "frequency: 200, arrival: {edges: [0, 0.1, 1]}, "}}};
  for (const auto& [keys, axes] : forms) {
    const Result sparse = simulate(scenario_of(half_space(70, keys, axes), 20'050), options());
    const Result dense = simulate(scenario_of(half_space(7, keys, axes), 20'050), options());
    ASSERT_TRUE(sparse.sums.moments.is_sparse());
    ASSERT_FALSE(dense.sums.moments.is_sparse());
    const Output& deep = sparse.outputs.tallies[1];
    const Output& shallow = dense.outputs.tallies[1];
    expect_same_estimates(sparse, deep, dense, shallow);
    if (!axes.empty())
      expect_same_estimates(sparse, deep.companions[0], dense, shallow.companions[0]);
    for (const char* name :
         {"before", "after", "gated", "detectors", "detector_paths", "detector_moments"}) {
      const std::vector<Estimate> ours = tally(sparse, name), exact = tally(dense, name);
      for (std::size_t bin = 0; bin < exact.size(); ++bin) {
        EXPECT_GT(ours[bin].value, 0) << name;
        EXPECT_EQ(ours[bin].value, exact[bin].value) << name;
        EXPECT_EQ(ours[bin].error, exact[bin].error) << name;
      }
    }
    EXPECT_LT(sparse.sums.moments.bytes(), sparse.sums.moments.size() * sizeof(Moments) / 10);
  }
}

TEST_P(SparseJacobians, GiveTheSameBitsForAnySplit) {
  expect_same_bits_for_any_split(scenario_of("splitting: auto" + half_space(70), 2000));
}

TEST_P(SparseJacobians, LoseNothingWhenTheyOutgrowTheirPages) {
  const Scenario scenario = scenario_of("records: true" + half_space(70), 6000);
  const Result plain = simulate(scenario, options());
  std::vector<CaseResult> cases;
  cases.push_back(start_case(0, scenario));
  const std::shared_ptr<Workload> workload = join_cases(std::move(cases));
  const Device device = choose_devices(options()).front();
  std::shared_ptr<void> kept;
  EXPECT_THROW(make_worker(*workload, device, kept, 64)->run({0, 6000}), OutOfPages);

  Executor executor(device, 64);
  executor.execute({WorkRequest::Kind::open, {}, {0}, workload});
  std::size_t records = 0;
  for (std::uint64_t first = 0; first < 6000;) {
    const HistoryRange range{first, std::min<std::uint64_t>(2 * first + 30, 6000)};
    const LaunchResult launched = executor.execute({WorkRequest::Kind::run, range}).yield;
    records += launched.records[0].records.size();
    first = launched.range.end;
  }
  executor.execute({WorkRequest::Kind::flush});
  EXPECT_TRUE(workload->sums == plain.sums);
  EXPECT_EQ(records, plain.records.records.size());
}

TEST_P(SparseJacobians, KeepTheMeansOfASteeredRun) {
  const Result rounded = run("splitting: auto" + half_space(70), 4e4);
  const Result exact = run("splitting: auto" + half_space(7), 4e4);
  const std::vector<Estimate> map = tally(rounded, "J");
  for (std::size_t pair = 0; pair < 2; ++pair) {
    // The two runs have the same paths, so they differ only by the rounding of weights.
    const Estimate reading = tally(exact, "detectors")[pair];
    EXPECT_NEAR(tally(rounded, "detectors")[pair].value, reading.value, 0.4 * reading.error);
    EXPECT_NEAR(tally(rounded, "detectors")[pair].error, reading.error, 0.05 * reading.error);
    double sum = 0;
    for (const Estimate& bin : std::span(map).subspan(pair * map.size() / 2, map.size() / 2))
      sum += bin.value;
    const Estimate path = tally(exact, "detector_paths")[pair];
    EXPECT_NEAR(sum, path.value, path.error);
  }
}

TEST(SparseJacobian, RoundsAWeightToThreeBitsWithoutBias) {
  constexpr int draws = 200'000;
  for (const float weight : {1.1F, 1.9F, 3.3e-12F}) {
    double sum = 0;
    for (int draw = 0; draw < draws; ++draw) {
      const float rounded = rounded_weight(weight, (static_cast<float>(draw) + 0.5F) / draws);
      const float digits = std::ldexp(rounded, 2 - std::ilogb(rounded));
      ASSERT_EQ(digits, std::floor(digits));
      sum += rounded;
    }
    EXPECT_TRUE(agrees({sum / draws / weight, 0.125 / std::sqrt(draws)}, {1, 0}, 3e-4));
  }
}

}  // namespace
}  // namespace mcsim::test
