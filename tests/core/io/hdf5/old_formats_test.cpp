// Files that a release has written must open for ever. Never rewrite those in tests/data.
#include <gmock/gmock.h>

#include "core/io/hdf5/hdf5.hpp"
#include "core/io/result_file.hpp"
#include "core/io/result_store.hpp"
#include "core/io/scenario_file.hpp"
#include "tests/core/io/hdf5/contents.hpp"
#include "tests/core/io/hdf5/scratch_folder.hpp"

namespace mcsim {
namespace {

using ::testing::ElementsAre;

constexpr char format_1[] = MCSIM_SOURCE_DIR "/tests/data/format_1.h5";
constexpr char format_2[] = MCSIM_SOURCE_DIR "/tests/data/format_2.h5";
constexpr char format_3[] = MCSIM_SOURCE_DIR "/tests/data/format_3.h5";

TEST(Format1, OverviewReads) {
  const ResultOverview overview = read_overview(format_1);
  const auto [run, scenario, summary, tallies] =
      std::tie(overview.provenance, overview.scenario, overview.summary, overview.tallies);
  EXPECT_EQ(run.format_version, 1);
  EXPECT_EQ(run.stream_version, 1);
  EXPECT_EQ(run.mcsim_version, "0.1.0");
  EXPECT_EQ(run.histories, 1003U);
  EXPECT_TRUE(run.complete);
  EXPECT_EQ(run.seed, 18446744073709551615U);
  EXPECT_EQ(run.engine, "xoshiro128pp");
  EXPECT_EQ(run.math, "portable");
  EXPECT_EQ(run.backend, "cpu");
  EXPECT_EQ(run.device, "2 threads, avx2");
  EXPECT_EQ(run.transport_seconds, 0.012006483);
  EXPECT_EQ(parse_scenario(scenario).materials.at(0).name, "épiderme");

  ASSERT_EQ(summary.size(), 9U);
  EXPECT_EQ(summary[1].name, "reflected");
  EXPECT_EQ(summary[1].estimate.value, 0.13279396809306987);
  EXPECT_EQ(summary[1].estimate.error, 0.0047565008479241245);

  ASSERT_EQ(tallies.size(), 3U);
  EXPECT_EQ(tallies[0].quantity, "fluence");
  EXPECT_TRUE(tallies[0].axes.empty());
  EXPECT_EQ(tallies[1].name, "深さ");
  EXPECT_THAT(tallies[1].axes.at(0).labels, ElementsAre("épiderme", "fat"));
  EXPECT_EQ(tallies[2].units, "1/mm^2");
  const AxisEntry& r = tallies[2].axes.at(0);
  EXPECT_EQ(std::tuple(r.name, r.units, r.count, r.from, r.to), std::tuple("r", "mm", 600U, 0, 30));
}

TEST(Format1, StateGivesTheStoredValues) {
  const ResultState state = read_state(format_1);
  EXPECT_EQ(state.sums.batch_size, 100U);
  EXPECT_THAT(state.sums.done, ElementsAre(HistoryRange{0, 1003}));
  EXPECT_EQ(state.sums.partial.at(10).histories, 3U);

  const ResultOverview overview = read_overview(format_1);
  Outputs outputs = describe_outputs(parse_scenario(overview.scenario));
  const h5::Handle file = h5::open_file(format_1);
  std::size_t row = overview.summary.size();
  for (Output& tally : outputs.tallies) {
    SCOPED_TRACE(tally.name);
    tally.first_bin = state.first_bins.at(row);
    tally.quantum = state.quanta.at(row++);
    const h5::Handle group = h5::open(file, "tallies/" + tally.name);
    const auto values = h5::read_numbers<double>(h5::open(group, "value"));
    const auto errors = h5::read_numbers<double>(h5::open(group, "value_errors"));
    for (std::uint64_t bin = 0; bin < tally.bins; ++bin) {
      const Estimate estimate = estimate_bin(state.sums, tally, bin);
      EXPECT_NEAR(estimate.value, values.at(bin), 1e-12 * values.at(bin));
      EXPECT_NEAR(estimate.error, errors.at(bin), 1e-12 * errors.at(bin));
    }
  }
  EXPECT_EQ(row, state.quanta.size());
}

TEST(Format2, OverviewReads) {
  const ResultOverview overview = read_overview(format_2);
  EXPECT_EQ(overview.provenance.format_version, 2);
  EXPECT_EQ(overview.provenance.histories, 100U);
  EXPECT_THAT(overview.case_axes.at(0).values, ElementsAre(0.5, 2));
  EXPECT_THAT(overview.case_axes.at(1).labels, ElementsAre("left", "7"));
  EXPECT_EQ(overview.cases.at(2).summary.at(1).value, 0.003936774954199791);
  EXPECT_THAT(overview.detector_names, ElementsAre("near", "far"));
  EXPECT_THAT(overview.tallies.at(1).axes.at(1).labels,
              ElementsAre("7/far", "left/near", "7/near"));
  EXPECT_EQ(overview.records, 99U);
  EXPECT_TRUE(read_resume_point(format_2).complete);
  EXPECT_EQ(read_state(format_2, 3).sums.partial.at(2).histories, 5U);
}

TEST(Formats2And3, StateAndRecordsGiveEveryStoredArrayAgain) {
  for (const char* file : {format_2, format_3}) {
    const test::ScratchFolder folder;
    merge_results({file}, OutputFile(folder / "again.h5", IfExists::replace), 1);
    auto again = test::datasets_of(folder / "again.h5");
    for (const auto& [name, dataset] : test::datasets_of(file)) {
      if (!name.starts_with("./state/")) {
        EXPECT_TRUE(again[name] == dataset) << file << name;
      }
    }
  }
}

}  // namespace
}  // namespace mcsim
