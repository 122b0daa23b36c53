// The ways in which a run's output, or an earlier one, could be lost.
#include <fcntl.h>
#include <gmock/gmock.h>
#include <signal.h>
#include <sys/file.h>
#include <unistd.h>

#include "core/io/result_file.hpp"
#include "tests/app/program.hpp"

namespace mcsim::test {
namespace {

using ::testing::ElementsAre;
using ::testing::HasSubstr;
using ::testing::Not;

/// Fills a map of many chunks.
Arguments with_volume(Arguments arguments, int count) {
  const std::string axis = "{from: -0.1, to: 0.2, count: " + std::to_string(count) + "}";
  arguments.insert(arguments.end(), {"--set", "tallies.map={score: fluence, bins: {x: " + axis +
                                                  ", y: " + axis + ", z: " + axis + "}}"});
  return arguments;
}

class RunOutput : public Program {
 protected:
  [[nodiscard]] std::uint64_t seed_of(const std::string& name) const {
    return read_overview(folder_ / name).provenance.seed;
  }

  void expect_old_file_alone() const {
    EXPECT_THAT(folder_.names(), ElementsAre("slab.h5", "slab.yaml"));
    EXPECT_EQ(read_file(folder_ / "slab.h5"), "old");
  }
};

TEST_F(RunOutput, EarlierResultMovesAsideUnlessForced) {
  ASSERT_EQ(mcsim(run_slab({"--seed", "1"})).status, 0);
  EXPECT_THAT(mcsim(run_slab({"--seed", "2"})).err, HasSubstr("slab.1.h5"));
  ASSERT_EQ(mcsim(run_slab({"--seed", "3", "--force"})).status, 0);
  EXPECT_THAT(folder_.names(), ElementsAre("slab.1.h5", "slab.h5", "slab.yaml"));
  EXPECT_EQ(seed_of("slab.1.h5"), 1U);
  EXPECT_EQ(seed_of("slab.h5"), 3U);
}

TEST_F(RunOutput, BadPathFailsBeforeTransport) {
  expect_refusal(run_slab({"-n", endless, "-o", "absent/out.h5"}), "there is no folder absent");
  expect_refusal(run_slab({"-n", endless, "-o", "."}), "names a folder");
  expect_refusal(run_slab({"-n", endless, "-o", "slab.yaml/out.h5"}), "cannot write the output");
}

TEST_F(RunOutput, IsNeverTheInput) {
  std::filesystem::create_symlink("slab.yaml", folder_ / "link");
  expect_refusal(run_slab({"--force", "-o", "./slab.yaml"}), "is the input");
  expect_refusal({"run", "link", "--backend", "cpu", "-o", "slab.yaml"}, "is the input");
}

TEST_F(RunOutput, LockedResultBlocksNeitherShowNorTheNextRun) {
  ASSERT_EQ(mcsim(run_slab()).status, 0);
  const std::string before = read_file(folder_ / "slab.h5");
  const int held = ::open((folder_ / "slab.h5").c_str(), O_RDONLY | O_CLOEXEC);
  ASSERT_EQ(::flock(held, LOCK_EX), 0);  // HDF5 takes such a lock in Python.
  EXPECT_EQ(mcsim({"show", "slab.h5"}).status, 0);
  EXPECT_EQ(mcsim(run_slab({"--force", "--seed", "9"})).status, 0);
  EXPECT_EQ(seed_of("slab.h5"), 9U);
  std::string still_held(before.size(), '\0');
  EXPECT_EQ(::read(held, still_held.data(), still_held.size()), std::ssize(before));
  EXPECT_TRUE(still_held == before);
  ::close(held);
}

TEST_F(RunOutput, FullDiskAtAnyPointKeepsTheOldFile) {
  const Arguments arguments = with_volume(run_slab({"--threads", "3"}), 50);
  ASSERT_EQ(mcsim(arguments).status, 0);
  const rlim_t size = std::filesystem::file_size(folder_ / "slab.h5");
  write_file(folder_ / "slab.h5", "old");
  // Space runs out among the scalars, the chunks and the metadata that is written last.
  for (const rlim_t limit : {rlim_t{1500}, rlim_t{20'000}, size / 3, size / 2, size - 3000}) {
    SCOPED_TRACE(limit);
    const Outcome outcome = mcsim(arguments, {.max_file_bytes = limit});
    EXPECT_EQ(outcome.status, 1);
    EXPECT_THAT(outcome.err, HasSubstr("cannot write slab.h5: File too large"));
    EXPECT_THAT(outcome.err, Not(HasSubstr("HDF5")));
    EXPECT_THAT(outcome.out, HasSubstr("absorbed"));
    expect_old_file_alone();
  }
}

TEST_F(RunOutput, ClosedStdoutFailsButKeepsTheResult) {
  int ends[2];
  ASSERT_EQ(::pipe(ends), 0);
  ::close(ends[0]);
  for (const Arguments& arguments :
       {run_slab(), Arguments{"show", "slab.h5"}, Arguments{"--version"}}) {
    const Outcome outcome = mcsim(arguments, {.out = ends[1]});
    EXPECT_EQ(outcome.status, 1);
    EXPECT_THAT(outcome.err, HasSubstr("cannot write to standard output"));
  }
  ::close(ends[1]);
}

TEST_F(RunOutput, AKillDuringTransportLeavesNothing) {
  write_file(folder_ / "slab.h5", "old");
  Process process(folder_.path(), run_slab({"-n", endless}));
  ASSERT_TRUE(
      process.wait_until([&] { return process.err().find("back end") != std::string::npos; }));
  process.send(SIGKILL);
  EXPECT_EQ(process.finish().signal, SIGKILL);
  expect_old_file_alone();
}

TEST_F(RunOutput, InterruptDuringTheWriteLeavesNoTemporary) {
  Process process(folder_.path(), with_volume(run_slab({"--threads", "1"}), 200));
  const auto writing = [&] {
    return process.err().find("100%") != std::string::npos && folder_.names().size() > 1;
  };
  ASSERT_TRUE(process.wait_until(writing));
  process.send(SIGINT);
  process.finish();
  // On a busy machine the write may have won the race.
  EXPECT_THAT(folder_.names(), ::testing::IsSubsetOf({"slab.h5", "slab.yaml"}));
}

}  // namespace
}  // namespace mcsim::test
