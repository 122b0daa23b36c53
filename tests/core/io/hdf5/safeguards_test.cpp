// Claims on an output, and a store whose files are taken or removed under it.
#include <atomic>
#include <future>
#include <thread>

#include "tests/core/io/hdf5/store_fixture.hpp"

namespace mcsim::test {
namespace {

using namespace std::chrono_literals;

constexpr char distant_claim[] = "node7 4711 another-machine 123 456 ";

TEST(OutputClaim, OfAnotherMachineCountsOnlyWhileItChanges) {
  const ScratchFolder folder;
  OutputClaim claim(folder / "a.h5", 200ms);
  write_file(claim.file(), distant_claim);
  std::atomic<bool> is_alive = true;
  auto heartbeat = std::async(std::launch::async, [&] {
    for (; is_alive; std::this_thread::sleep_for(10ms))
      std::ofstream(claim.file(), std::ios::app) << 1;
  });
  EXPECT_FALSE(claim.hold());
  EXPECT_EQ(claim.rival(), "process 4711 on node7");
  is_alive = false;
  heartbeat.get();
  EXPECT_TRUE(claim.hold());
}

TEST(OutputClaim, BeatsWhileItIsHeldAndThenGoes) {
  const ScratchFolder folder;
  {
    OutputClaim claim(folder / "a.h5");
    ASSERT_TRUE(claim.hold());
    const std::string before = read_file(claim.file());
    EXPECT_FALSE(OutputClaim(folder / "a.h5").hold());
    for (int wait = 0; wait < 500 && read_file(claim.file()) == before; ++wait)
      std::this_thread::sleep_for(20ms);
    EXPECT_NE(read_file(claim.file()), before);
    EXPECT_TRUE(claim.hold());
  }
  EXPECT_TRUE(folder.names().empty());
}

class ProtectedStore : public Store {
 protected:
  ProtectedStore() { fs::create_directory(folder_ / "out"); }

  void protect(ResultStore& results) {
    results.protect({std::make_shared<OutputClaim>(results.path()),
                     {folder_ / "absent", folder_.path()},
                     [this](const std::string& warning) { warnings_ += warning; }});
  }

  void run_cases(ResultStore& results, std::uint64_t first, std::uint64_t end) {
    for (std::uint64_t number = first; number < end; ++number)
      results.keep(advance(results, study_, number, {0, 100}));
  }

  /// Runs the cases from `first` on, and returns the result's name in the scratch folder.
  std::string finish_from(ResultStore& results, std::uint64_t first) {
    run_cases(results, first, 12);
    results.finish(some_effort);
    return results.path().lexically_relative(folder_.path());
  }

  std::string warnings_;
};

TEST_F(ProtectedStore, PartsAndRecordsOutliveTheirFolder) {
  for (const std::uint64_t finished : {7, 12}) {
    fs::create_directory(folder_ / "out");
    ResultStore results = store("out/a.h5");
    protect(results);
    run_cases(results, 0, finished);
    results.checkpoint({}, some_effort);
    fs::remove_all(folder_ / "out");
    results.checkpoint({}, some_effort);
    EXPECT_TRUE(read_resume_point(results.path()).has_parts);
    expect_as_single_run(finish_from(results, finished));
    EXPECT_THAT(warnings_, HasSubstr("this result goes to " + results.path().string()));
    EXPECT_THAT(results.failure_note(), HasSubstr("cannot write"));
  }
  EXPECT_EQ(folder_.names().size(), 2U);
}

TEST_F(ProtectedStore, AResumedCheckpointOutlivesItsFolder) {
  for (const std::uint64_t held : {tight, roomy}) {
    fs::create_directory(folder_ / "out");
    run_half("out/a.h5", held);
    ResultStore results = store("out/a.h5", held);
    protect(results);
    results.resume();
    fs::remove_all(folder_ / "out");
    expect_as_single_run(finish_from(results, 7));
  }
}

TEST_F(ProtectedStore, RemovedPartsAreMadeAgainInPlace) {
  ResultStore results = store("a.h5");
  protect(results);
  run_cases(results, 0, 7);
  fs::remove_all(parts());
  EXPECT_EQ(finish_from(results, 7), "a.h5");
  expect_as_single_run("a.h5");
  EXPECT_EQ(results.failure_note() + warnings_, "");
}

TEST_F(ProtectedStore, CasesInPartsThatCannotBeReadRunAgain) {
  std::string name;
  {
    ResultStore results = store("a.h5");
    protect(results);
    run_cases(results, 0, 7);
    fs::resize_file(parts() / "1.h5", 0);
    results.checkpoint({}, some_effort);
    EXPECT_EQ(read_state(results.path(), 6).sums.histories(), 100U);
    name = finish_from(results, 7);
    EXPECT_THAT(results.failure_note(), HasSubstr("which --resume runs again"));
  }
  const ResultOverview saved = read_overview(folder_ / name);
  EXPECT_FALSE(saved.provenance.complete);
  EXPECT_GE(saved.provenance.histories, 900U);
  run(name, {0, 100});
  run("whole.h5", {0, 100});
  EXPECT_EQ(numbers(name, "summary/absorbed"), numbers("whole.h5", "summary/absorbed"));
  const ResultOverview again = read_overview(folder_ / name);
  EXPECT_EQ(*again.records + again.provenance.lost_records,
            read_overview(folder_ / "whole.h5").records);
}

TEST_F(ProtectedStore, ASuspendedRunGivesWayToTheOneThatTookOver) {
  ResultStore results = store("a.h5");
  protect(results);
  run_cases(results, 0, 7);
  results.checkpoint({}, some_effort);
  fs::remove(folder_ / "a.h5.running");
  OutputClaim successor(folder_ / "a.h5");
  ASSERT_TRUE(successor.hold());
  run("a.h5", {0, 100}, tight);

  const std::string name = finish_from(results, 7);
  EXPECT_NE(name, "a.h5");
  expect_as_single_run(name);
  expect_as_single_run("a.h5");
}

TEST_F(ProtectedStore, PartsLieBesideTheTargetOfALink) {
  fs::create_symlink("out/real.h5", folder_ / "link.h5");
  run_half("link.h5");
  EXPECT_THAT(folder_.names(), ElementsAre("link.h5", "out"));
  run("link.h5", {0, 100}, tight);
  expect_as_single_run("out/real.h5");
  EXPECT_EQ(std::distance(fs::directory_iterator(folder_ / "out"), {}), 1);
}

}  // namespace
}  // namespace mcsim::test
