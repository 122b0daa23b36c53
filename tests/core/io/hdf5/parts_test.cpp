// Checkpoints and their parts, through resumes, kills and a full disk.
#include <sys/resource.h>
#include <sys/wait.h>
#include <unistd.h>
#include <chrono>
#include <csignal>
#include <thread>

#include "tests/core/io/hdf5/store_fixture.hpp"

namespace mcsim::test {
namespace {

TEST_F(Store, OrderAndPartsLeaveNoTrace) {
  ResultStore results = store("a.h5");
  for (const int number : {11, 3, 7, 0, 1, 9, 2, 10, 4, 6, 5, 8}) {
    results.keep(advance(results, study_, number, {0, 100}, 7));
  }
  EXPECT_TRUE(fs::exists(parts() / "3.h5"));
  results.finish(some_effort);
  EXPECT_THAT(folder_.names(), ElementsAre("a.h5"));
  expect_as_single_run("a.h5");
}

TEST_F(Store, LoneLargeCaseGoesStraightToTheResult) {
  study_.sweep = nullptr;
  study_.records = false;
  study_.sources.pop_back();
  study_.tallies.pop_back();
  for (const std::uint64_t end : {50, 100}) {
    ResultStore results = store("a.h5", 1);
    if (end == 100) results.resume();
    results.keep(advance(results, study_, 0, {0, end}));
    results.checkpoint({}, some_effort);
    EXPECT_THAT(folder_.names(), ElementsAre("a.h5"));
  }
  expect_as_single_run("a.h5");
}

TEST_F(Store, CheckpointShowsOnlyTheSummariesOfCasesInParts) {
  run("whole.h5", {0, 100});
  run_half("a.h5");
  const ResumePoint point = read_resume_point(folder_ / "a.h5");
  EXPECT_TRUE(point.has_parts && !point.complete);
  EXPECT_EQ(point.histories, 737U);
  EXPECT_EQ(point.identity.text, scenario_text(study_));
  for (const char* path : {"summary/absorbed_errors", "tallies/detectors/value"}) {
    EXPECT_EQ(numbers("a.h5", path)[1], numbers("whole.h5", path)[1]);
    EXPECT_THAT(numbers("a.h5", path).back(), IsNan());
  }
  const std::vector<double> depth = numbers("a.h5", "tallies/depth/value");
  EXPECT_THAT(depth[0], IsNan());
  EXPECT_GE(depth[7 * 50], 0);
  EXPECT_LT(numbers("a.h5", "records/history").size(), 300U);
  EXPECT_GT(read_overview(folder_ / "a.h5").records, 700U);
  expect_fit_for_netcdf(folder_ / "a.h5");
}

TEST_F(Store, ResumedRunsGiveTheSingleRun) {
  for (const auto& [first, second] : {std::pair(tight, tight), {roomy, tight}, {tight, roomy}}) {
    fs::remove(folder_ / "a.h5");
    run_half("a.h5", first);
    {
      ResultStore results = store("a.h5", second);
      results.resume();
      EXPECT_THAT(results.progress(7).done, ElementsAre(HistoryRange{0, 37}));
      results.checkpoint({}, some_effort);
      EXPECT_EQ(read_overview(folder_ / "a.h5").cases[0].summary[0].value,
                numbers("a.h5", "summary/specular")[0]);
      EXPECT_GT(numbers("a.h5", "summary/specular")[0], 0);
      results.keep(advance(results, study_, 7, {0, 55}));
      results.checkpoint({}, some_effort);
      // No checkpoint counts these.
      for (const int number : {8, 9, 10}) results.keep(advance(results, study_, number, {0, 100}));
    }
    run("a.h5", {0, 100}, second, {{Backend::cuda, MathMode::fast, "a card", {"fast sm_90"}}, 2});
    EXPECT_THAT(folder_.names(), ElementsAre("a.h5"));
    expect_as_single_run("a.h5");
    const Provenance run = read_overview(folder_ / "a.h5").provenance;
    EXPECT_EQ(std::tuple(run.math, run.device, run.transport_seconds),
              std::tuple("mixed", "a card", 5));
    EXPECT_THAT(read_resume_point(folder_ / "a.h5").arithmetic,
                ElementsAre("fast sm_90", "portable"));
  }
}

TEST_F(Store, FinishedRunExtendsAndIsLinkedOnlyIfLarge) {
  for (const std::uint64_t held : {roomy, tight}) {
    fs::remove(folder_ / "a.h5");
    study_ = study_with("histories", "45");
    run("a.h5", {0, 45});
    const std::string before = read_file(folder_ / "a.h5");
    study_ = parse_scenario(study_text);
    {
      ResultStore results = store("a.h5", held);
      results.resume();
      results.checkpoint({}, some_effort);
    }
    EXPECT_FALSE(read_resume_point(folder_ / "a.h5").complete);
    EXPECT_TRUE(held == roomy ? parts().empty() : read_file(parts() / "1.h5") == before);
    run("a.h5", {0, 100}, held);
    expect_as_single_run("a.h5");
  }
}

TEST_F(Store, CheckpointKeepsItsPartsWhenMovedAsideOrCopied) {
  run_half("a.h5");
  {
    ResultStore results = store("a.h5");
    results.checkpoint({}, some_effort);
    results.finish(some_effort);
    EXPECT_EQ(results.moved_aside(), folder_ / "a.1.h5");
  }
  run("a.h5", {0, 100}, tight);
  fs::copy_file(folder_ / "a.1.h5", folder_ / "copy.h5");
  run("copy.h5", {0, 100}, tight);
  run("a.1.h5", {0, 100}, tight);
  EXPECT_THAT(folder_.names(), ElementsAre("a.1.h5", "a.h5", "copy.h5"));
  expect_as_single_run("a.1.h5");
  expect_as_single_run("copy.h5");
}

TEST_F(Store, ReplacedCheckpointTakesItsPartsWithIt) {
  run_half("a.h5");
  store("a.h5", tight, IfExists::replace).checkpoint({}, some_effort);
  EXPECT_THAT(folder_.names(), ElementsAre("a.h5"));
}

TEST_F(Store, KillsAtAnyMomentLoseNothingAndLeaveNothing) {
  write_file(folder_ / "a.h5.mine.tmp", "");
  std::minstd_rand random(1);
  for (int kills = 0; kills < 12; ++kills) {
    const pid_t child = ::fork();
    ASSERT_GE(child, 0);
    if (child == 0) {
      ResultStore results = store("a.h5");
      if (fs::exists(folder_ / "a.h5")) results.resume();
      for (std::uint64_t number = 0; number < 12; ++number) {
        if (histories_in(results.progress(number).done) == 100) continue;
        std::vector<CaseResult> open;
        open.push_back(advance(results, study_, number, {0, 43}));
        results.checkpoint(open, some_effort);
        results.keep(make_up(open[0], {43, 100}));
        results.keep(std::move(open[0]));
      }
      results.finish(some_effort);
      ::_exit(0);
    }
    std::this_thread::sleep_for(std::chrono::microseconds(random() % 100'000));
    ::kill(child, SIGKILL);
    int status = 0;
    ::waitpid(child, &status, 0);
    EXPECT_TRUE(status == 0 || WTERMSIG(status) == SIGKILL);
  }
  remove_leftovers(folder_ / "a.h5");
  run("a.h5", {0, 100}, tight);
  EXPECT_THAT(folder_.names(), ElementsAre("a.h5", "a.h5.mine.tmp"));
  expect_as_single_run("a.h5");
}

TEST_F(Store, FullDiskLeavesTheCheckpointResumable) {
  run_half("a.h5");
  const std::set<std::string> before = folder_.names();
  rlimit usual{};
  ASSERT_EQ(::getrlimit(RLIMIT_FSIZE, &usual), 0);
  const auto handler = std::signal(SIGXFSZ, SIG_IGN);
  for (const rlim_t bytes : {5'000, 60'000}) {  // Too little for a part, and for the result.
    const rlimit limit{bytes, usual.rlim_max};
    ::setrlimit(RLIMIT_FSIZE, &limit);
    std::string message;
    try {
      run("a.h5", {0, 100}, tight);
    } catch (const std::runtime_error& error) {
      message = error.what();
    }
    ::setrlimit(RLIMIT_FSIZE, &usual);
    EXPECT_THAT(message, ::testing::AllOf(HasSubstr("cannot write"), HasSubstr("File too large")));
    EXPECT_EQ(folder_.names(), before);
  }
  std::signal(SIGXFSZ, handler);
  run("a.h5", {0, 100}, tight);
  expect_as_single_run("a.h5");
}

}  // namespace
}  // namespace mcsim::test
