// However a job is stopped, split or spread, it gives the bits of a plain run.
#include <gmock/gmock.h>
#include <signal.h>
#include <unistd.h>

#include <random>

#include "core/io/hdf5/hdf5.hpp"
#include "core/io/result_file.hpp"
#include "core/run/cluster.hpp"
#include "tests/app/program.hpp"

namespace mcsim::test {
namespace {

namespace fs = std::filesystem;
using ::testing::AllOf;
using ::testing::ElementsAre;
using ::testing::HasSubstr;

constexpr char study[] = R"(histories: 3001
materials: {m: {mua: 0.3, mus: 9, g: 0.75, n: 1.3}}
geometry: {layers: [{material: m, thickness: 1}]}
sources: {a: {}, b: {position: [0.2, 0, 0]}}
detectors: {d: {position: [0.5, 0, 0], radius: 0.5}}
records: true
tallies: {j: {score: jacobian, bins: {z: {from: 0, to: 1, count: 5}}}}
sweep: {materials.m.mus: [3, 9]}
)";

class BatchJob : public Program {
 protected:
  BatchJob() { write_file(folder_ / "study.yaml", study); }

  static Arguments run(const std::string& scenario, const std::string& output,
                       Arguments more = {}) {
    more.insert(more.begin(), {"run", scenario, "--backend", "cpu", "-o", output});
    return more;
  }

  void succeed(const Arguments& arguments, const Surroundings& surroundings = {}) const {
    const Outcome outcome = mcsim(arguments, surroundings);
    ASSERT_EQ(outcome.status, 0) << outcome.err;
  }

  [[nodiscard]] Outcome interrupt(const Arguments& arguments, int signal,
                                  const Surroundings& surroundings = {}) const {
    Process process(folder_.path(), arguments, surroundings);
    EXPECT_TRUE(process.wait_until_it_says("back end"));
    ::usleep(20'000);
    surroundings.ranks > 0 ? process.send_to_last_child(signal) : process.send(signal);
    return process.finish();
  }
};

TEST_F(BatchJob, EachSignalLeavesACheckpointThatResumes) {
  for (const int signal : {SIGTERM, SIGUSR1, SIGINT}) {
    const Arguments job =
        run("slab.yaml", "job.h5",
            {"--resume", "-n", endless, "--launch-size", "5003", "--threads", "1"});
    const std::uint64_t before =
        fs::exists(folder_ / "job.h5") ? provenance("job.h5").histories : 0;
    const Outcome outcome = interrupt(job, signal);
    EXPECT_EQ(outcome.status, 75) << outcome.err;
    EXPECT_FALSE(provenance("job.h5").complete);
    EXPECT_GT(provenance("job.h5").histories, before) << "progress inside a batch is kept";
  }
  const std::string histories = std::to_string(provenance("job.h5").histories + 100'000);
  succeed(run("slab.yaml", "job.h5", {"--resume", "-n", histories, "--threads", "3"}));
  succeed(run("slab.yaml", "plain.h5", {"-n", histories, "--set", "batch_size=1e8"}));
  expect_same_bits("job.h5", "plain.h5");
}

TEST_F(BatchJob, StopsAheadOfItsTimeLimitUntilItIsDone) {
  const Arguments size{"-n", "3e5"};
  Arguments job = run("study.yaml", "job.h5",
                      {"-n", "3e5", "--resume", "--time-limit", "1ms", "--launch-size", "997",
                       "--isa", "portable"});
  EXPECT_EQ(mcsim(job).status, 75);
  job.resize(job.size() - 2);
  Outcome outcome;
  do {
    outcome = mcsim(job);
  } while (outcome.status == 75);
  ASSERT_EQ(outcome.status, 0) << outcome.err;
  succeed(run("study.yaml", "plain.h5", size));
  expect_same_bits("job.h5", "plain.h5");
}

TEST_F(BatchJob, ResumingAFinishedRunChangesNothingUnlessItGrows) {
  succeed(run("study.yaml", "job.h5", {"--resume", "--seed", "random"}));
  const std::string bytes = read_file(folder_ / "job.h5");
  succeed(run("study.yaml", "job.h5", {"--resume", "--seed", "random"}));
  EXPECT_EQ(read_file(folder_ / "job.h5"), bytes);

  succeed(run("study.yaml", "job.h5", {"--resume", "--seed", "random", "-n", "20000"}));
  succeed(run("study.yaml", "plain.h5",
              {"-n", "20000", "--set", "batch_size=50", "--seed",
               std::to_string(provenance("job.h5").seed)}));
  expect_same_bits("job.h5", "plain.h5");
}

TEST_F(BatchJob, ResumeNamesWhatHasChanged) {
  succeed(run_slab());
  const std::string bytes = read_file(folder_ / "slab.h5");
  expect_refusal(run_slab({"--resume", "--set", "materials.tissue.mua=2"}), "materials.tissue.mua");
  expect_refusal(run_slab({"--resume", "--seed", "9"}), "seed");
  expect_refusal(run_slab({"--resume", "--set", "batch_size=7"}), "batch_size");
  expect_refusal(run_slab({"--resume", "-n", "1000"}), "an -n no smaller");
  EXPECT_EQ(read_file(folder_ / "slab.h5"), bytes);
  for (const std::string& broken : {bytes.substr(0, bytes.size() / 2), std::string("notes")}) {
    write_file(folder_ / "slab.h5", broken);
    expect_refusal(run_slab({"--resume"}), "slab.h5: ");
  }

  const Arguments pattern{"--set", "source={type: pattern, image: spot.csv, size: [1, 1]}",
                          "--resume", "-o", "p.h5"};
  write_file(folder_ / "spot.csv", "1,2\n3,4\n");
  succeed(run_slab(pattern));
  write_file(folder_ / "spot.csv", "1,2\n3,5\n");
  expect_refusal(run_slab(pattern), "spot.csv");
}

TEST_F(BatchJob, AFullDiskLeavesTheLastCheckpoint) {
  succeed(run("study.yaml", "job.h5"));
  const std::string bytes = read_file(folder_ / "job.h5");
  const Outcome outcome = mcsim(run("study.yaml", "job.h5", {"--resume", "-n", "3e4"}),
                                {.max_file_bytes = bytes.size() + 1000});
  EXPECT_EQ(outcome.status, 1) << outcome.err;
  EXPECT_EQ(read_file(folder_ / "job.h5"), bytes);
  EXPECT_THAT(folder_.names(), ElementsAre("job.h5", "slab.yaml", "study.yaml"));
}

// The wider detector makes so many records that they go to parts before the job ends.
TEST_F(BatchJob, KillsAtRandomMomentsLoseNothing) {
  const auto job_for = [](const std::string& output, Arguments more) {
    more.insert(more.end(), {"-n", "3e5", "--set", "detectors.d.radius=0.9"});
    return run("study.yaml", output, more);
  };
  const Arguments job = job_for("job.h5", {"--resume", "--checkpoint-every", "5ms", "--launch-size",
                                           "2003", "--threads", "2"});
  std::mt19937 moments(2026);
  std::uint64_t saved = 0;
  for (int kill = 0; kill < 14; ++kill) {
    Process process(folder_.path(), job);
    // Every other run first gets as far as a checkpoint, however slow this machine is.
    const auto has_saved = [&] {
      return fs::exists(folder_ / "job.h5") && provenance("job.h5").histories > saved;
    };
    ASSERT_TRUE(kill % 2 == 1 || process.wait_until(has_saved)) << process.err();
    ::usleep(moments() % 120'000);
    process.send(SIGKILL);
    ASSERT_EQ(process.finish().signal, SIGKILL) << process.err();
    ASSERT_GE(provenance("job.h5").histories, saved);
    saved = provenance("job.h5").histories;
  }
  succeed(job_for("job.h5", {"--resume"}));
  succeed(job_for("plain.h5", {}));
  expect_same_bits("job.h5", "plain.h5");
  EXPECT_THAT(folder_.names(), ElementsAre("job.h5", "plain.h5", "slab.yaml", "study.yaml"));
}

TEST_F(BatchJob, ShardsMergeInAnyOrder) {
  for (const std::string name : {"slab", "study"}) {
    const auto shard = [&](const char* index) { return name + ".shard-" + index + "-of-3.h5"; };
    for (const char* part : {"0/3", "1/3", "2/3"})
      succeed({"run", name + ".yaml", "--backend", "cpu", "--shard", part});
    succeed(run(name + ".yaml", "plain.h5", {"--force"}));
    succeed({"merge", shard("2"), shard("0"), "-o", "two.h5", "--force"});
    EXPECT_FALSE(provenance("two.h5").complete);
    succeed({"merge", shard("1"), "two.h5", "-o", "all.h5", "--force"});
    expect_same_bits("all.h5", "plain.h5");
    expect_refusal({"merge", shard("0"), "two.h5", "-o", "bad.h5"}, "two.h5");
    succeed(run(name + ".yaml", "two.h5", {"--resume"}));
    expect_same_bits("two.h5", "plain.h5");
  }
  succeed(run_slab({"--shard", "1/3", "--seed", "5", "-o", "other.h5"}));
  expect_refusal({"merge", "slab.shard-0-of-3.h5", "other.h5", "-o", "bad.h5"}, "seed");
  expect_refusal(run_slab({"--shard", "0/3", "--resume", "-o", "slab.shard-1-of-3.h5"}),
                 "the same --shard");
}

TEST_F(BatchJob, BadOptionsAreRefused) {
  expect_refusal(run_slab({"--shard", "3/3"}), "numbered from 0");
  expect_refusal(run_slab({"--shard", "1"}), "I/N");
  expect_refusal(run_slab({"--shard", "0/2", "--seed", "random"}), "seed: random");
  expect_refusal(
      run_slab({"--shard", "0/2", "--set", "until={relative_error: 0.1, of: summary.absorbed}"}),
      "until");
  for (const char* time : {"0", "-5m", "soon", "5m1h", "1:2:3:4", "h", ""}) {
    expect_refusal(run_slab({"--time-limit", time}), "--time-limit");
  }
  for (const char* time : {"90", "11h50m", "1.5D", "2 min 3 s", "1-12:00:00", "30:00"}) {
    succeed(run_slab({"--time-limit", time, "--force"}));
  }
}

TEST_F(BatchJob, UntilReportsItsCapAndGoesOnWithALargerOne) {
  const Arguments until{"--set", "until={relative_error: 0.01, of: summary.reflected}", "--resume"};
  const auto with = [&](const std::string& output, Arguments more) {
    more.insert(more.end(), until.begin(), until.end());
    return run("slab.yaml", output, more);
  };
  const Outcome capped = mcsim(with("job.h5", {"-q"}));
  EXPECT_EQ(capped.status, 0);
  EXPECT_THAT(capped.err, AllOf(HasSubstr("not converged"), HasSubstr("cap")));
  succeed(with("job.h5", {"-n", "1e7"}));
  succeed(with("plain.h5", {"-n", "1e7", "--set", "batch_size=20"}));
  expect_same_bits("job.h5", "plain.h5");
  EXPECT_LT(provenance("job.h5").histories, 200'000);
}

TEST_F(BatchJob, TraceTakesAScenarioOrItsResult) {
  succeed(run("study.yaml", "job.h5"));
  const Outcome traced =
      mcsim({"trace", "study.yaml", "--history", "7", "--source", "b", "--point", "1"});
  EXPECT_THAT(traced.out, AllOf(HasSubstr("materials.m.mus = 9, source b"),
                                ::testing::ContainsRegex("\nlaunch +0.2")));
  EXPECT_EQ(mcsim({"trace", "job.h5", "--history", "7", "--source", "b", "--point", "1"}).out,
            traced.out);
  expect_refusal({"trace", "study.yaml", "--history", "7", "--source", "c"}, "--source");
  expect_refusal({"trace", "study.yaml", "--history", "7", "--point", "2"}, "--point");
}

const std::string critical_sphere = MCSIM_SOURCE_DIR "/configs/critical_sphere.yaml";

TEST_F(BatchJob, ACriticalityRunResumesAndGrows) {
  const Arguments job = run(critical_sphere, "job.h5",
                            {"-n", "3000", "--resume", "--launch-size", "700", "--checkpoint-every",
                             "20ms", "--set", "eigenvalue.generations=200"});
  EXPECT_EQ(interrupt(job, SIGTERM).status, 75);
  succeed(job);
  succeed(run(critical_sphere, "job.h5",
              {"-n", "3000", "--resume", "--set", "eigenvalue.generations=210"}));
  succeed(run(critical_sphere, "plain.h5", {"-n", "3000", "--set", "eigenvalue.generations=210"}));
  expect_same_bits("job.h5", "plain.h5");
  expect_refusal(run(critical_sphere, "shard.h5", {"--shard", "0/2"}), "eigenvalue");
}

TEST_F(BatchJob, ASteeredStudyStopsResumesAndMergesWithItsImportances) {
  const Arguments steered{"--set", "splitting=auto", "--set", "detectors.d.position=[3, 0, 0]"};
  const auto with = [&](Arguments more) {
    more.insert(more.end(), steered.begin(), steered.end());
    return more;
  };
  succeed(run("study.yaml", "plain.h5", steered));
  EXPECT_TRUE(h5::find_dataset(h5::open_file(folder_ / "plain.h5"), "importance/3/value"));
  for (const std::string shard : {"0", "1"})
    succeed(run("study.yaml", shard + ".h5", with({"--shard", shard + "/2"})));
  succeed({"merge", "1.h5", "0.h5", "-o", "job.h5"});
  expect_same_bits("job.h5", "plain.h5");

  // Where `until` looks next depends on what it has seen, which a checkpoint must keep.
  const Arguments until = with({"--set", "until={relative_error: 0.02, of: detectors}", "--set",
                                "sweep=null", "--set", "records=false", "--set", "batch_size=100"});
  const auto up_to = [&](const std::string& cap, const std::string& output) {
    Arguments arguments = run("study.yaml", output, until);
    arguments.insert(arguments.end(), {"-n", cap, "--resume"});
    succeed(arguments);
  };
  up_to("1e6", "whole.h5");
  for (const char* cap : {"700", "2000", "4321", "1e6"}) up_to(cap, "steps.h5");
  EXPECT_GT(provenance("whole.h5").histories, 2 * 4321);
  expect_same_bits("steps.h5", "whole.h5");
}

class MpiJob : public BatchJob {
  void SetUp() override {
    if (!Cluster::is_built_in()) GTEST_SKIP() << "this build has no MPI";
  }
};

TEST_F(MpiJob, AnyNumberOfRanksGivesTheSameBits) {
  struct Job {
    std::string scenario;
    Arguments options;
    std::vector<int> rank_counts{3};
  };
  const std::vector<Job> jobs{
      {"slab.yaml", {"-n", "300007", "--set", "batch_size=2e5"}},  // Ranks outnumber the batches.
      {"slab.yaml", {"-n", "1e8", "--set", "until={relative_error: 0.003, of: summary.reflected}"}},
      {critical_sphere,
       {"-n", "5000", "--set", "eigenvalue={generations: 20, inactive: 5}"},
       {2, 3}},
      {"study.yaml", {"--set", "splitting=auto", "--set", "sweep=null"}},
      {"study.yaml", {"--checkpoint-every", "1ms", "--launch-size", "700"}, {1, 3}}};
  for (auto [scenario, options, rank_counts] : jobs) {
    options.emplace_back("--force");
    succeed(run(scenario, "plain.h5", options));
    for (const int ranks : rank_counts) {
      succeed(run(scenario, "job.h5", options), {.ranks = ranks});
      expect_same_bits("job.h5", "plain.h5");
    }
    EXPECT_THAT(provenance("job.h5").device, HasSubstr("3 x "));
  }
}

TEST_F(MpiJob, SharesARandomSeedAndStopsOnASignal) {
  const Arguments job = run("slab.yaml", "job.h5", {"-n", endless, "--seed", "random", "--resume"});
  const Outcome outcome = interrupt(job, SIGUSR1, {.ranks = 2});
  EXPECT_EQ(outcome.status, 75) << outcome.err;
  EXPECT_GT(provenance("job.h5").histories, 0);
}

TEST_F(MpiJob, AFailingRankEndsTheJobWithItsMessage) {
  // Only rank 1 is sent to a file that is not there.
  const Outcome outcome =
      mcsim(run("slab.yaml", "job.h5",
                {"-n", endless, ":", "-n", "1", MCSIM_PROGRAM, "run", "absent.yaml"}),
            {.ranks = 1});
  EXPECT_EQ(outcome.status, 2);
  EXPECT_THAT(outcome.err, HasSubstr("rank 1: absent.yaml"));
}

}  // namespace
}  // namespace mcsim::test
