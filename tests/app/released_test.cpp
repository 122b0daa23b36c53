// Files that the first release wrote open whole, resume and merge, unless a correction forbids it.
#include <gmock/gmock.h>

#include <cmath>
#include <nlohmann/json.hpp>

#include "core/io/result_file.hpp"
#include "core/results/statistics.hpp"
#include "tests/app/program.hpp"

namespace mcsim::test {
namespace {

using ::testing::AllOf;
using ::testing::HasSubstr;
using ::testing::Not;

class ReleasedFiles : public Program {
 protected:
  ReleasedFiles() {
    std::filesystem::copy(MCSIM_SOURCE_DIR "/tests/data/released", folder_.path(),
                          std::filesystem::copy_options::overwrite_existing |
                              std::filesystem::copy_options::recursive);
  }

  static Arguments resume(const std::string& scenario, Arguments more = {}) {
    more.insert(more.begin(), {"run", scenario, "--backend", "cpu", "--resume"});
    return more;
  }

  /// Expects the command to succeed, and both it and its result `file` to tell of mixed bits.
  [[nodiscard]] ResultOverview mixed_result(const Arguments& arguments,
                                            const std::string& file) const {
    const Outcome outcome = mcsim(arguments);
    EXPECT_EQ(outcome.status, 0) << outcome.err;
    EXPECT_THAT(outcome.err, HasSubstr("bits of this result are mixed (stream versions 3 and"));
    EXPECT_THAT(mcsim({"show", file}).out, HasSubstr("the bits are mixed"));
    ResultOverview result = read_overview(folder_ / file);
    const Provenance& run = result.provenance;
    EXPECT_EQ(std::tuple(run.complete, run.math, run.oldest_stream_version, run.stream_version,
                         run.physics_version),
              std::tuple(true, "mixed", 3, stream_version, physics_version));
    return result;
  }

  /// Van de Hulst's table gives the slab's reflectance.
  static void expect_slab_answer(const ResultOverview& result) {
    EXPECT_EQ(result.provenance.histories, 20'000U);
    EXPECT_NEAR(result.summary.at(1).estimate.value, 0.09739, 0.007);
  }
};

TEST_F(ReleasedFiles, OpenWholeAndAreWrittenAgainUnchanged) {
  for (const char* file : {"study.h5", "checkpoint.h5", "slab.shard-1-of-2.h5", "critical.h5"}) {
    SCOPED_TRACE(file);
    const Outcome shown = mcsim({"show", "--json", file});
    EXPECT_EQ(shown.err, "");
    ASSERT_EQ(mcsim({"merge", file, "-o", "again.h5", "--force"}).status, 0);
    const auto json = nlohmann::json::parse(shown.out);
    EXPECT_EQ(json["physics_version"], 1);
    auto again = nlohmann::json::parse(mcsim({"show", "--json", "again.h5"}).out);
    for (const char* key : {"mcsim_version", "format_version"}) again[key] = json[key];
    again["tallies"].erase("detector_moments");  // It has no values, since the release had none.
    EXPECT_EQ(again, json);
    EXPECT_TRUE(read_state(folder_ / "again.h5").sums == read_state(folder_ / file).sums);
  }
  EXPECT_EQ(read_overview(folder_ / "study.h5").records, 63U);
}

TEST_F(ReleasedFiles, ACheckpointGoesOn) {
  expect_slab_answer(mixed_result(resume("slab.yaml", {"-o", "checkpoint.h5"}), "checkpoint.h5"));
  ASSERT_EQ(mcsim(resume("slab.yaml", {"-o", "checkpoint.h5", "-n", "21000"})).status, 0);
  EXPECT_EQ(read_overview(folder_ / "checkpoint.h5").provenance.math, "mixed");
}

TEST_F(ReleasedFiles, AStudyStaysAsItIsUntilItGrows) {
  const std::string bytes = read_file(folder_ / "study.h5");
  EXPECT_THAT(mcsim(resume("study.yaml")).err,
              AllOf(HasSubstr("finished already"), Not(HasSubstr("mixed"))));
  EXPECT_TRUE(read_file(folder_ / "study.h5") == bytes);
  const ResultOverview result = mixed_result(resume("study.yaml", {"-n", "400"}), "study.h5");
  EXPECT_EQ(result.provenance.histories, 1600U);
  EXPECT_GT(result.records, 90U);
}

TEST_F(ReleasedFiles, ACriticalityRunGrowsFromItsOwnSites) {
  const ResultOverview result =
      mixed_result(resume("critical.yaml", {"--set", "eigenvalue.generations=25"}), "critical.h5");
  ASSERT_EQ(result.generations->run, 25U);
  EXPECT_NEAR(result.generations->k[15], 1, 0.2);
  EXPECT_NEAR(result.summary.back().estimate.value, 1, 0.05);
}

TEST_F(ReleasedFiles, ShardsMergeWithEachOtherAndWithNewOnes) {
  const Arguments merge{"merge", "slab.shard-0-of-2.h5", "slab.shard-1-of-2.h5", "-o", "all.h5"};
  EXPECT_THAT(mcsim(merge).err, Not(HasSubstr("warning")));
  const ResultOverview old = read_overview(folder_ / "all.h5");
  expect_slab_answer(old);
  EXPECT_EQ(std::tuple(old.provenance.math, old.provenance.stream_version),
            std::tuple("portable", 3));
  ASSERT_EQ(mcsim(run_slab({"--shard", "1/2", "--force"})).status, 0);
  expect_slab_answer(mixed_result(merge, "all.h5"));
}

TEST_F(ReleasedFiles, SumsOfAutomaticSplittingAreConvertedToFinerQuanta) {
  const auto expect_exact = [&](const std::string& file) {
    const ResultState result = read_state(folder_ / file);
    EXPECT_EQ(result.sums.histories(), 20'000U);
    // The summary's `transmitted`, and the last bin of the only tally.
    for (const std::size_t output : {std::size_t{2}, result.quanta.size() - 1}) {
      const double exact = output == 2 ? std::exp(-8) : std::exp(-7) - std::exp(-8);
      const std::uint64_t bin = result.first_bins[output] + (output == 2 ? 0 : 7);
      const auto [value, error] =
          estimate_bin(result.sums, {"", "", "", {}, bin, 1, result.quanta[output]});
      EXPECT_NEAR(value, exact, 4 * error);
      EXPECT_NEAR(error / exact, 0.035, 0.025);
    }
  };
  ASSERT_EQ(mcsim({"run", "shield.yaml", "--backend", "cpu", "--shard", "1/2"}).status, 0);
  (void)mixed_result({"merge", "shield.shard-1-of-2.h5", "shield.shard-0-of-2.h5", "-o", "all.h5"},
                     "all.h5");
  expect_exact("all.h5");
  (void)mixed_result(resume("shield.yaml", {"-o", "shield.shard-0-of-2.h5"}),
                     "shield.shard-0-of-2.h5");
  expect_exact("shield.shard-0-of-2.h5");
}

TEST_F(ReleasedFiles, CorrectedSumsAreNeverJoinedWithOldOnes) {
  const std::string correction = "a detector with a `direction` and no `na`";
  const Arguments merge{"merge", "ports.shard-0-of-2.h5", "ports.shard-1-of-2.h5", "-o", "all.h5"};
  for (const Arguments& arguments : {merge, Arguments{"show", "all.h5"}}) {
    const Outcome outcome = mcsim(arguments);
    EXPECT_EQ(outcome.status, 0);
    EXPECT_THAT(outcome.err, AllOf(HasSubstr("warning"), HasSubstr(correction)));
  }
  expect_refusal(resume("ports.yaml", {"-o", "all.h5", "-n", "400"}), correction);
  expect_refusal(resume("ports.yaml", {"-o", "all.h5", "--seed", "7"}), correction);
  ASSERT_EQ(mcsim({"run", "ports.yaml", "--backend", "cpu", "--shard", "0/2", "--force"}).status,
            0);
  expect_refusal(merge, correction);
}

TEST_F(ReleasedFiles, ADirectionThatSnapGaveIsNotCorrected) {
  const Arguments snapped =
      resume("ports.yaml",
             {"--shard", "0/2", "--set",
              "detectors.port={position: [0, 0, 0], radius: 0.5, snap: true}", "-o", "snapped.h5"});
  const Outcome outcome = mcsim(snapped);
  EXPECT_EQ(outcome.status, 0);
  EXPECT_THAT(outcome.err, HasSubstr("finished already"));
}

TEST_F(ReleasedFiles, AreNotTakenForScenarios) {
  std::filesystem::rename(folder_ / "checkpoint.h5", folder_ / "result.json");
  for (const char* command : {"run", "check", "convert"}) {
    expect_refusal({command, "study.h5"}, "study.h5: this is a result of mcsim, not a scenario");
    expect_refusal({command, "result.json"}, "--resume -o result.json");
  }
  EXPECT_THAT(mcsim({"trace", "result.json", "--history", "0"}).err, HasSubstr("other bits"));
  write_file(folder_ / "again.yaml", mcsim({"show", "--scenario", "study.h5"}).out);
  EXPECT_EQ(mcsim(resume("again.yaml", {"-o", "study.h5"})).status, 0);

  std::filesystem::resize_file(folder_ / "study.h5", 3000);
  expect_refusal({"run", "study.h5"}, "this is an HDF5 file");
  expect_refusal({"trace", "study.h5", "--history", "0"}, "this is an HDF5 file");
}

}  // namespace
}  // namespace mcsim::test
