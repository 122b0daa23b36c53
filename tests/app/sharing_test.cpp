// Runs that share an output, a folder, a launcher or a machine with other processes.
#include <gmock/gmock.h>
#include <signal.h>

#include "tests/app/program.hpp"

namespace mcsim::test {
namespace {

namespace fs = std::filesystem;
using ::testing::AllOf;
using ::testing::ElementsAre;
using ::testing::HasSubstr;
using ::testing::UnorderedElementsAre;

class Sharing : public Program {
 protected:
  static Arguments endless_run(Arguments more) {
    more.insert(more.end(), {"-n", endless, "--threads", "1", "--launch-size", "1000"});
    return run_slab(more);
  }

  [[nodiscard]] std::vector<std::uint64_t> seeds_of_results() const {
    std::vector<std::uint64_t> seeds;
    for (const std::string& name : folder_.names()) {
      if (name.ends_with(".h5")) seeds.push_back(provenance(name).seed);
    }
    return seeds;
  }
};

TEST_F(Sharing, RunsOnOneOutputAllKeepTheirResults) {
  Process first(folder_.path(), endless_run({"--seed", "1", "--checkpoint-every", "0.05"}));
  ASSERT_TRUE(first.wait_until([&] { return fs::exists(folder_ / "slab.h5"); }));
  for (const Arguments& more : {Arguments{"--seed", "2", "--checkpoint-every", "1ms"},
                                Arguments{"--seed", "3", "--force"}}) {
    const Outcome outcome = mcsim(run_slab(more));
    EXPECT_EQ(outcome.status, 0);
    EXPECT_THAT(outcome.err, HasSubstr("is writing slab.h5; this result goes to slab."));
  }
  first.send(SIGTERM);
  EXPECT_EQ(first.finish().status, 75);
  EXPECT_THAT(seeds_of_results(), UnorderedElementsAre(1, 2, 3));
  EXPECT_EQ(provenance("slab.h5").seed, 1U);
}

TEST_F(Sharing, ForceSparesAResultThatEndedMeanwhile) {
  write_file(folder_ / "slab.h5", "old");
  Process slow(folder_.path(), endless_run({"--seed", "1", "--force"}));
  ASSERT_TRUE(slow.wait_until_it_says("back end"));
  ASSERT_EQ(mcsim(run_slab({"--seed", "2", "--force"})).status, 0);
  slow.send(SIGTERM);
  EXPECT_THAT(slow.finish().err, HasSubstr("moved the earlier slab.h5"));
  EXPECT_THAT(seeds_of_results(), UnorderedElementsAre(1, 2));
}

TEST_F(Sharing, ALivingRunBlocksResumeAndMergeButAKilledOneDoesNot) {
  ASSERT_EQ(mcsim(run_slab({"-o", "other.h5"})).status, 0);
  fs::create_symlink("slab.h5", folder_ / "link");
  Process first(folder_.path(), endless_run({"--resume"}));
  ASSERT_TRUE(first.wait_until_it_says("back end"));
  first.send(SIGSTOP);
  expect_refusal(run_slab({"--resume", "-o", "link"}), "another run (process");
  expect_refusal({"merge", "other.h5", "-o", "slab.h5", "--force"}, "another run (process");
  first.send(SIGKILL);
  EXPECT_EQ(mcsim(run_slab({"--resume"})).status, 0);
  EXPECT_THAT(folder_.names(), ElementsAre("link", "other.h5", "slab.h5", "slab.yaml"));
}

TEST_F(Sharing, OutputGoesThroughSymbolicLinks) {
  fs::create_directory(folder_ / "disk");
  fs::create_symlink("real.h5", folder_ / "disk/near.h5");
  fs::create_symlink("disk/near.h5", folder_ / "link.h5");
  for (const Arguments& arguments :
       {run_slab({"-o", "link.h5"}), run_slab({"-o", "link.h5", "--resume", "-n", "3000"}),
        Arguments{"merge", "link.h5", "-o", "link.h5"}}) {
    ASSERT_EQ(mcsim(arguments).status, 0);
    EXPECT_TRUE(fs::is_symlink(folder_ / "link.h5") && fs::is_symlink(folder_ / "disk/near.h5"));
  }
  for (const char* name : {"disk/real.h5", "disk/real.1.h5"})
    EXPECT_EQ(provenance(name).histories, 3000U);

  fs::create_symlink("loop", folder_ / "loop");
  expect_refusal(run_slab({"-o", "loop"}), "symbolic links");
  fs::create_symlink("absent/out.h5", folder_ / "astray");
  expect_refusal(run_slab({"-o", "astray"}), "there is no folder absent");
}

TEST_F(Sharing, AHardLinkKeepsTheEarlierResultWithAWarning) {
  ASSERT_EQ(mcsim(run_slab()).status, 0);
  fs::create_hard_link(folder_ / "slab.h5", folder_ / "backup.h5");
  EXPECT_THAT(mcsim(run_slab({"--resume", "-n", "3000"})).err, HasSubstr("hard links"));
  EXPECT_EQ(provenance("backup.h5").histories, 2000U);
}

TEST_F(Sharing, WorkOutlivesItsFolder) {
  fs::create_directory(folder_ / "gone");
  Process process(folder_.path(), endless_run({"-o", "gone/out.h5"}));
  ASSERT_TRUE(process.wait_until_it_says("back end"));
  fs::remove_all(folder_ / "gone");
  process.send(SIGTERM);
  const Outcome outcome = process.finish();
  const std::string saved = *folder_.names().begin();
  EXPECT_EQ(outcome.status, 1);
  EXPECT_THAT(outcome.err, AllOf(HasSubstr("cannot write gone/out.h5"), HasSubstr("is saved as"),
                                 HasSubstr("/" + saved)));
  EXPECT_THAT(seeds_of_results(), ElementsAre(1));
}

TEST_F(Sharing, RanksThatMpiDidNotJoinNeedOutputsOfTheirOwn) {
  // A rank whose number is in its folder's name may have that folder to itself, and the scratch
  // folder's name has six random characters.
  const Surroundings step{.environment = {"SLURM_STEP_NUM_TASKS=4000000", "SLURM_PROCID=1000000"}};
  expect_refusal(run_slab(), "4000000 ranks were started", step);
  expect_refusal(run_slab(), "--no-mpi",
                 {.environment = {"PMI_SIZE=4000000", "PMI_RANK=1000000", overlook_leaks}});

  const auto rank = [&](const Arguments& more) {
    return Process(folder_.path(), run_slab(more), step);
  };
  // The first is held up, as on a busy node, until the second has come and gone.
  Process first = rank({"-o", "same.h5"});
  ASSERT_TRUE(first.wait_until([&] {
    return std::ranges::any_of(folder_.names(),
                               [](const std::string& name) { return name.ends_with(".rank"); });
  }));
  first.send(SIGSTOP);
  EXPECT_EQ(rank({"-o", "same.h5"}).finish().status, 2);
  first.send(SIGCONT);
  EXPECT_EQ(first.finish().status, 2);

  std::array own{rank({"-o", "a.h5"}), rank({"--shard", "0/4"}), rank({"--no-mpi"})};
  for (Process& process : own) EXPECT_EQ(process.finish().status, 0);
  EXPECT_THAT(folder_.names(), ElementsAre("a.h5", "slab.h5", "slab.shard-0-of-4.h5", "slab.yaml"));
  EXPECT_EQ(mcsim(run_slab(), {.environment = {"OMPI_COMM_WORLD_SIZE=2", "MCSIM_NO_MPI=1"}}).status,
            0);
}

TEST_F(Sharing, AMemoryLimitIsMetWithTheTallyAndTheBytes) {
  if (MCSIM_SANITIZED) GTEST_SKIP() << "AddressSanitizer cannot run under such a limit";
  const std::string axis = "{from: 0, to: 1, count: 5000}";
  const Arguments large =
      run_slab({"--set", "tallies.map={score: fluence, bins: {x: " + axis + ", y: " + axis + "}}"});
  expect_refusal(large, "'map', whose bins take 1.2 GB; the limit is that of `ulimit -v`",
                 {.max_memory_bytes = 1'000'000'000});
}

}  // namespace
}  // namespace mcsim::test
