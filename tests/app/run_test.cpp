// The command `mcsim run`: its options, and what it prints.
#include <gmock/gmock.h>
#include <pty.h>
#include <unistd.h>

#include <algorithm>

#include "core/io/result_file.hpp"
#include "core/io/scenario_file.hpp"
#include "tests/app/program.hpp"

namespace mcsim::test {
namespace {

using ::testing::AllOf;
using ::testing::ContainsRegex;
using ::testing::ElementsAre;
using ::testing::HasSubstr;
using ::testing::Not;
using ::testing::StartsWith;

using RunCommand = Program;

TEST_F(RunCommand, PrintsTheSummaryAndWritesTheResult) {
  const Outcome outcome = mcsim(run_slab());
  ASSERT_EQ(outcome.status, 0) << outcome.err;
  EXPECT_THAT(outcome.out, ContainsRegex("\ntransmitted +0\\.6[0-9]+ +\\+/- 0\\.0"));
  EXPECT_THAT(outcome.out, ContainsRegex("2,000 histories in .*histories/s\n$"));
  EXPECT_THAT(outcome.err, AllOf(HasSubstr("back end cpu"), HasSubstr("100%")));
  EXPECT_THAT(outcome.err,
              AllOf(Not(HasSubstr("warning")), Not(HasSubstr("\r")), Not(HasSubstr("\x1b"))));
  EXPECT_THAT(folder_.names(), ElementsAre("slab.h5", "slab.yaml"));
  EXPECT_TRUE(read_overview(folder_ / "slab.h5").provenance.complete);
}

TEST_F(RunCommand, DefaultOutputIsInTheCurrentFolder) {
  const ScratchFolder elsewhere;
  std::filesystem::rename(folder_ / "slab.yaml", elsewhere / "slab.v2.yaml");
  EXPECT_EQ(mcsim({"run", elsewhere / "slab.v2.yaml", "--backend", "cpu"}).status, 0);
  EXPECT_THAT(folder_.names(), ElementsAre("slab.v2.h5"));
}

TEST_F(RunCommand, QuietLeavesOnlyTheSummary) {
  const Outcome outcome = mcsim(run_slab({"--quiet"}));
  EXPECT_THAT(outcome.out, HasSubstr("absorbed"));
  EXPECT_EQ(outcome.err, "");
}

TEST_F(RunCommand, TerminalGetsABar) {
  int screen = 0, terminal = 0;
  ASSERT_EQ(::openpty(&screen, &terminal, nullptr, nullptr, nullptr), 0);
  Process process(folder_.path(), run_slab(), {.err = terminal});
  ::close(terminal);
  std::string shown;
  for (char byte = 0; ::read(screen, &byte, 1) == 1;) shown += byte;
  ::close(screen);
  EXPECT_EQ(process.finish().status, 0);
  EXPECT_THAT(shown, ContainsRegex("\r\\[#+\\] 100%, .*histories/s"));
}

TEST_F(RunCommand, OptionsChangeTheScenario) {
  const Outcome outcome =
      mcsim({"run", "-n", "1_500", "--set", "histories=7", "--set", "materials.tissue.mua=20 /cm",
             "--set", "source.direction=[0, 1, 1]", "slab.yaml", "--seed", "18446744073709551615",
             "--rng", "philox", "--backend", "cpu", "-o", "résultat.h5"});
  ASSERT_EQ(outcome.status, 0) << outcome.err;
  const ResultOverview overview = read_overview(folder_ / "résultat.h5");
  EXPECT_EQ(overview.provenance.histories, 1500U);
  EXPECT_EQ(overview.provenance.seed, 18446744073709551615U);
  EXPECT_EQ(overview.provenance.engine, "philox");
  const Scenario scenario = parse_scenario(overview.scenario);
  EXPECT_DOUBLE_EQ(scenario.materials[0].optical.mua, 2);
  EXPECT_EQ(scenario.source.direction, (Point{0, 1, 1}));
}

TEST_F(RunCommand, WorkSplitDoesNotChangeTheBits) {
  ASSERT_EQ(
      mcsim(run_slab({"-n", "10007", "-o", "a.h5", "--threads", "1", "--isa", "scalar"})).status,
      0);
  ASSERT_EQ(mcsim(run_slab({"-n", "10007", "-o", "b.h5", "--threads", "3", "--launch-size", "77"}))
                .status,
            0);
  EXPECT_THAT(read_overview(folder_ / "a.h5").provenance.device, HasSubstr("scalar"));
  EXPECT_TRUE(read_state(folder_ / "a.h5").sums == read_state(folder_ / "b.h5").sums);
}

TEST_F(RunCommand, StoredScenarioRepeatsARandomSeed) {
  ASSERT_EQ(mcsim(run_slab({"--seed", "random", "-o", "a.h5"})).status, 0);
  write_file(folder_ / "slab.yaml", read_overview(folder_ / "a.h5").scenario);
  ASSERT_EQ(mcsim(run_slab({"-o", "b.h5"})).status, 0);
  EXPECT_TRUE(read_state(folder_ / "a.h5").sums == read_state(folder_ / "b.h5").sums);
}

TEST_F(RunCommand, WarnsOfTooFewBatches) {
  EXPECT_THAT(mcsim(run_slab({"-q", "--set", "batch_size=201"})).err, HasSubstr("unreliable"));
  EXPECT_EQ(mcsim(run_slab({"-q", "--set", "batch_size=200"})).err, "");
}

TEST_F(RunCommand, WarnsOfACutOffThatNoTimeLimitExplains) {
  EXPECT_THAT(mcsim(run_slab({"-q", "--set", "cutoff.collisions=2"})).err,
              AllOf(HasSubstr("cutoff.collisions"), HasSubstr("cutoff.reflections")));
  EXPECT_EQ(mcsim(run_slab({"-q", "--set", "cutoff.time=1e-4"})).err, "");
}

TEST_F(RunCommand, MistakeIsOneBareLineAndWritesNothing) {
  write_file(folder_ / "slab.yaml", read_file(folder_ / "slab.yaml") + "sourse: {}\n");
  const Outcome outcome = mcsim(run_slab());
  EXPECT_EQ(outcome.status, 2);
  EXPECT_THAT(outcome.err, AllOf(StartsWith("slab.yaml:8: "), HasSubstr("source")));
  EXPECT_EQ(std::ranges::count(outcome.err, '\n'), 1);
  EXPECT_THAT(folder_.names(), ElementsAre("slab.yaml"));
}

TEST_F(RunCommand, BadValuesNameTheirOption) {
  expect_refusal(run_slab({"-n", "-5"}), "-n: ");
  expect_refusal(run_slab({"--rng", "filox"}), "philox");
  expect_refusal(run_slab({"--set", "materials.tissue.g=1.01"}), "--set materials.tissue.g: ");
  expect_refusal(run_slab({"--set", "histories"}), "key.path=value");
  expect_refusal(run_slab({"--threads", "0"}), "--threads: ");
  expect_refusal(run_slab({"--launch-size", "1.5"}), "--launch-size: ");
  expect_refusal(run_slab({"--devices", "0,,1"}), "--devices: ");
  expect_refusal(run_slab({"--math", "exact"}), "fast, portable");
  expect_refusal(run_slab({"-o", ""}), "-o: ");
  expect_refusal({"run", "absent.yaml"}, "absent.yaml: ");
}

TEST_F(RunCommand, AbsentBackEndIsRefused) {
  for (const std::string& backend : absent_backends()) {
    expect_refusal(run_slab({"--backend", backend}), "--backend " + backend + ": ");
  }
}

TEST_F(RunCommand, HugeTallyIsRefusedWithItsSize) {
  const std::string axis = "{from: 0, to: 1, count: 100000}";
  const std::string bins = "{x: " + axis + ", y: " + axis + ", z: " + axis + "}";
  expect_refusal(run_slab({"--set", "tallies.vast={score: fluence, bins: " + bins + "}"}), "PB");
}

}  // namespace
}  // namespace mcsim::test
