#include "core/io/result_store.hpp"

#include <gmock/gmock.h>
#include <sys/resource.h>
#include <sys/wait.h>
#include <unistd.h>

#include <chrono>
#include <cmath>
#include <csignal>
#include <cstring>
#include <thread>

#include "core/io/result_file.hpp"
#include "core/model/errors.hpp"
#include "tests/core/io/result/contents.hpp"
#include "tests/core/io/result/made_up_study.hpp"
#include "tests/core/io/result/scratch_folder.hpp"

namespace mcsim::test {
namespace {

namespace fs = std::filesystem;
using ::testing::AllOf;
using ::testing::Each;
using ::testing::ElementsAre;
using ::testing::HasSubstr;
using ::testing::IsNan;
using ::testing::ThrowsMessage;

constexpr std::uint64_t roomy = ResultStore::usual_held_bytes;
constexpr std::uint64_t tight = 20'000;  // About two cases.

Scenario study_with(const std::string& key, const std::string& value) {
  return parse_scenario(study_text, "scenario", {{key, value, "test"}});
}

auto refusal(const std::string& cause) { return ThrowsMessage<InputError>(HasSubstr(cause)); }

class Store : public ::testing::Test {
 protected:
  ResultStore store(const std::string& name, std::uint64_t held = tight,
                    IfExists if_exists = IfExists::move_aside) {
    return {study_, OutputFile(folder_ / name, if_exists), 2, held};
  }

  /// Runs `range` of every case to the end, going on from the file if there is one.
  void run(const std::string& name, HistoryRange range, std::uint64_t held = roomy,
           const Effort& effort = some_effort) {
    ResultStore results = store(name, held);
    if (fs::exists(folder_ / name)) results.resume();
    for (std::uint64_t number = 0; number < case_count(study_); ++number) {
      if (missing_from(results.progress(number).done, range).empty()) continue;
      results.keep(advance(results, study_, number, range));
    }
    results.finish(effort);
  }

  /// Leaves a checkpoint with cases 0 to 6 finished and case 7 open.
  void run_half(const std::string& name, std::uint64_t held = tight) {
    ResultStore results = store(name, held);
    for (std::uint64_t number = 0; number < 7; ++number) {
      results.keep(advance(results, study_, number, {0, 100}));
    }
    std::vector<CaseResult> open;
    open.push_back(advance(results, study_, 7, {0, 37}));
    results.checkpoint(open, some_effort);
  }

  void merge(const std::vector<std::string>& names, const std::string& output) {
    std::vector<fs::path> files;
    files.reserve(names.size());
    for (const std::string& name : names) files.push_back(folder_ / name);
    merge_results(files, OutputFile(folder_ / output, IfExists::replace), 2);
  }

  void expect_as_single_run(const std::string& name) {
    const ScratchFolder other;
    ResultStore results(study_, OutputFile(other / "single.h5", IfExists::replace), 1);
    for (std::uint64_t number = 0; number < case_count(study_); ++number) {
      results.keep(advance(results, study_, number, {0, study_.histories}));
    }
    results.finish(some_effort);
    expect_same_datasets(folder_ / name, other / "single.h5");
    EXPECT_TRUE(read_resume_point(folder_ / name).complete);
  }

  template <class T = double>
  std::vector<T> numbers(const std::string& name, const std::string& path) {
    return h5::read_numbers<T>(h5::open(h5::open_file(folder_ / name), path));
  }

  /// Every array holds each case's own estimates in its place, and NaN for cases from `run` on.
  void expect_estimates(const std::string& name, std::uint64_t run) {
    std::map<std::string, std::vector<double>> arrays;
    for (std::uint64_t number = 0; number < case_count(study_); ++number) {
      CaseResult result = empty_case(study_, number);
      make_up(result, {0, study_.histories});
      const auto expect_slab = [&](const std::string& path, const Output& output,
                                   std::uint64_t slab, std::uint64_t first, std::uint64_t size) {
        std::array expected{std::vector<double>(size), std::vector<double>(size)};
        estimate_bins(result.sums, output, first, expected[0], expected[1]);
        for (const int errors : {0, 1}) {
          const std::string full = errors != 0 ? path + "_errors" : path;
          if (!arrays.contains(full)) arrays[full] = numbers(name, full);
          const double* found = &arrays[full].at(slab * size);
          EXPECT_TRUE(number < run ? std::equal(found, found + size, expected[errors].data())
                                   : std::all_of(found, found + size,
                                                 [](double x) { return std::isnan(x); }))
              << full << " of case " << number;
        }
      };
      for (const Output& output : result.outputs.summary) {
        expect_slab("summary/" + output.name, output, number, 0, 1);
      }
      for (const Output& output : result.outputs.tallies) {
        const std::string path = "tallies/" + output.name + "/value";
        if (output.name != "map") expect_slab(path, output, number, 0, output.bins);
        for (std::size_t row = 0; row < output.pairs.size(); ++row) {
          const std::uint64_t size = output.bins / output.pairs.size();
          expect_slab(path, output, number / 2 * 3 + output.pairs[row], row * size, size);
        }
      }
    }
  }

  [[nodiscard]] fs::path parts() const {
    for (const std::string& name : folder_.names()) {
      if (name.ends_with(".parts")) return folder_ / name;
    }
    return {};
  }

  ScratchFolder folder_;
  Scenario study_ = parse_scenario(study_text);
};

TEST_F(Store, StudyHasItsAxesInFrontOfEveryArray) {
  run("a.h5", {0, 100});
  expect_estimates("a.h5", 12);
  expect_fit_for_netcdf(folder_ / "a.h5");
  const h5::Handle file = h5::open_file(folder_ / "a.h5");
  const h5::Handle map = h5::open(file, "tallies/map");
  EXPECT_THAT(h5::get_texts(map, "axes"),
              ElementsAre("materials.fat.mua", "materials.fat.mus", "pair", "z", "x"));
  EXPECT_THAT(h5::read_texts(h5::open(map, "pair_names")),
              ElementsAre("7/far", "left/near", "7/near"));
  EXPECT_EQ(h5::get_text(h5::open(map, "value"), "coordinates"),
            "pair_names pair_source pair_detector");
  EXPECT_THAT(h5::shape_of(h5::open(file, "tallies/detector_paths/value")),
              ElementsAre(3, 2, 2, 2, 2));
  EXPECT_THAT(numbers("a.h5", "summary/materials.fat.mua"), ElementsAre(0.5, 1, 2));
  EXPECT_THAT(numbers("a.h5", "cases/histories"), Each(100));

  const ResultOverview overview = read_overview(folder_ / "a.h5");
  EXPECT_EQ(overview.provenance.histories, 1200U);
  EXPECT_EQ(overview.provenance.converged, std::nullopt);
  EXPECT_THAT(overview.case_axes.at(2).labels, ElementsAre("left", "7"));
  EXPECT_EQ(overview.cases.at(5).summary.at(1).value, numbers("a.h5", "summary/reflected")[5]);
  const std::vector<double> paths = numbers("a.h5", "tallies/detector_paths/value");
  EXPECT_EQ(overview.cases[5].detectors.at(1).mean_path, paths[22] + paths[23]);
}

TEST_F(Store, SlabsOfEverySizeLandInPlaceAndMissingOnesAreNan) {
  // Several slabs in a chunk, with ragged ends; one to a chunk; and several chunks to a slab.
  for (const int count : {1500, 3500, 8000, 20'000}) {
    SCOPED_TRACE(count);
    const std::string bins =
        "{z: {from: 0, to: 2, count: 2}, x: {from: 0, to: 5, count: " + std::to_string(count) +
        "}}";
    study_ =
        parse_scenario(study_text, "scenario",
                       {{"tallies.map.bins", bins, "test"},
                        {"tallies.depth.bins", bins, "test"},
                        {"sweep", "{materials.fat.mua: [1, 2], materials.fat.g: [0, 0.5]}", "test"},
                        {"histories", "23", "test"}});
    ResultStore results = store("a.h5", roomy, IfExists::replace);
    for (const int number : {4, 0, 2, 1, 3})
      results.keep(advance(results, study_, number, {0, 23}));
    results.finish(some_effort);
    expect_estimates("a.h5", 5);
    EXPECT_FALSE(read_resume_point(folder_ / "a.h5").complete);
  }
}

TEST_F(Store, SweepNamesGiveWayToThoseOfTheResult) {
  auto sweep = std::make_shared<Sweep>(*study_.sweep);
  sweep->axes[0].columns.push_back({"z", "nm", {650, 750, 850}});
  sweep->axes[0].columns.push_back({"a b/c", "1", {1, 2, 3}});
  ResultStore results(
      [&] {
        Scenario renamed = study_;
        renamed.sweep = sweep;
        return renamed;
      }(),
      OutputFile(folder_ / "a.h5", IfExists::replace), 1);
  results.finish(some_effort);
  EXPECT_THAT(numbers("a.h5", "summary/z"), ElementsAre(650, 750, 850));
  EXPECT_THAT(numbers("a.h5", "tallies/depth/sweep.z"), ElementsAre(650, 750, 850));
  EXPECT_THAT(numbers("a.h5", "tallies/depth/a b_c"), ElementsAre(1, 2, 3));
  EXPECT_THAT(numbers("a.h5", "tallies/depth/value"), Each(IsNan()));
}

TEST_F(Store, ManyRecordsComeOutInOrder) {
  study_ = parse_scenario(study_text, "scenario",
                          {{"histories", "45000", "test"},
                           {"batch_size", "10000", "test"},
                           {"sweep", "{materials.fat.mua: [1]}", "test"}});
  ResultStore results = store("a.h5", 500'000);
  results.keep(advance(results, study_, 1, {0, 45'000}, 7001));
  results.keep(advance(results, study_, 0, {0, 45'000}, 45'000));
  results.finish(some_effort);

  std::vector<double> history, detector, source, paths;
  for (const int number : {0, 1}) {
    CaseResult result = empty_case(study_, number);
    const RecordBlock block = make_up(result, {0, 45'000});
    for (const Record& record : block.records) {
      history.push_back(static_cast<double>(record.history));
      detector.push_back(record.detector);
      source.push_back(number);
    }
    paths.insert(paths.end(), block.paths.begin(), block.paths.end());
  }
  EXPECT_EQ(read_overview(folder_ / "a.h5").records, 90'000U);
  EXPECT_TRUE(numbers("a.h5", "records/history") == history);
  EXPECT_TRUE(numbers("a.h5", "records/detector") == detector);
  EXPECT_TRUE(numbers("a.h5", "records/source") == source);
  EXPECT_TRUE(numbers("a.h5", "records/paths") == paths);
  EXPECT_TRUE(numbers("a.h5", "records/time") == numbers("a.h5", "records/z"));
  EXPECT_TRUE(numbers<float>("a.h5", "records/direction_z") == std::vector(90'000, -0.8F));
}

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

TEST_F(Store, CheckpointShowsOnlyTheBriefOfCasesInParts) {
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

TEST_F(Store, SittingsGiveTheSingleRun) {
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

TEST_F(Store, ConvergedCasesAreComplete) {
  study_ = study_with("until", "{relative_error: 0.1, of: summary.absorbed}");
  for (const bool all : {false, true}) {
    ResultStore results = store("a.h5", tight, IfExists::replace);
    for (std::uint64_t number = 0; number < 12; ++number) {
      const bool converged = all || number != 3;
      CaseResult result = advance(results, study_, number, {0, converged ? 20U : 100U});
      result.converged = converged;
      results.keep(std::move(result));
    }
    results.finish(some_effort);
    const ResultOverview overview = read_overview(folder_ / "a.h5");
    EXPECT_TRUE(overview.provenance.complete);
    EXPECT_EQ(overview.provenance.converged, all);
    EXPECT_EQ(overview.cases[3].converged, all);
  }
  ResultStore again = store("a.h5");
  again.resume();
  EXPECT_TRUE(again.progress(0).converged);
  EXPECT_THAT([&] { merge({"a.h5", "a.h5"}, "b.h5"); }, refusal("until"));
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
    EXPECT_THAT(message, AllOf(HasSubstr("cannot write"), HasSubstr("File too large")));
    EXPECT_EQ(folder_.names(), before);
  }
  std::signal(SIGXFSZ, handler);
  run("a.h5", {0, 100}, tight);
  expect_as_single_run("a.h5");
}

TEST_F(Store, DamagedPartsAreInputErrors) {
  run_half("a.h5");
  const fs::path part = parts() / "1.h5";
  const auto resume = [&] { store("a.h5").resume(); };
  EXPECT_THAT([&] { read_overview(part); }, refusal("only a part"));
  std::string bytes = read_file(part);
  bytes[bytes.size() / 2] ^= 1;
  for (const std::string& wrong : {bytes, bytes.substr(0, 999), read_file(parts() / "2.h5")}) {
    write_file(part, wrong);
    EXPECT_THAT(resume, refusal("1.h5: this part of"));
  }
  fs::remove(part);
  EXPECT_THAT(resume, refusal("is missing"));
}

TEST_F(Store, ImpossibleStateIsAnInputError) {
  run("good.h5", {0, 95});
  for (const char* column :
       {"moment_gap", "score_gap", "case_number", "case_entries", "case_moments", "case_batch_size",
        "done_end", "partial_batch", "segment_records"}) {
    SCOPED_TRACE(column);
    fs::copy_file(folder_ / "good.h5", folder_ / "a.h5", fs::copy_options::overwrite_existing);
    std::vector<std::uint64_t> values =
        numbers<std::uint64_t>("a.h5", std::string("state/") + column);
    values.back() = ~std::uint64_t{0};
    {
      const h5::Handle file(H5Fopen((folder_ / "a.h5").c_str(), H5F_ACC_RDWR, H5P_DEFAULT));
      h5::write_whole(h5::open(file, std::string("state/") + column), H5T_NATIVE_UINT64,
                      values.data());
    }
    EXPECT_THAT([&] { merge({"a.h5"}, "b.h5"); }, refusal("a.h5: not a readable result"));
    EXPECT_THAT(folder_.names(), ElementsAre("a.h5", "good.h5"));
  }
}

TEST_F(Store, ShardsMergeInAnyOrderAndGrouping) {
  run("0.h5", {0, 33});
  run("1.h5", {33, 38}, tight);
  run("2.h5", {38, 100});
  merge({"2.h5", "0.h5", "1.h5"}, "all.h5");
  expect_as_single_run("all.h5");
  EXPECT_EQ(read_overview(folder_ / "all.h5").provenance.transport_seconds, 4.5);

  merge({"0.h5", "2.h5"}, "ends.h5");
  EXPECT_FALSE(read_resume_point(folder_ / "ends.h5").complete);
  merge({"1.h5", "ends.h5"}, "1.h5");
  expect_as_single_run("1.h5");
  run("ends.h5", {0, 100}, tight);
  expect_as_single_run("ends.h5");
}

TEST_F(Store, MergingOneCheckpointJoinsItsParts) {
  run_half("held.h5", roomy);
  run_half("a.h5");
  merge({"a.h5"}, "a.h5");
  EXPECT_THAT(folder_.names(), ElementsAre("a.h5", "held.h5"));
  expect_same_datasets(folder_ / "a.h5", folder_ / "held.h5");
}

TEST_F(Store, MergeAndResumeRefuseWhatDoesNotMatch) {
  run("a.h5", {0, 50});
  run("overlap.h5", {40, 60});
  run("newer.h5", {50, 100});
  {
    const h5::Handle file(H5Fopen((folder_ / "newer.h5").c_str(), H5F_ACC_RDWR, H5P_DEFAULT));
    h5::check(H5Adelete(file, "stream_version"));
    h5::set_number(file, "stream_version", stream_version + 1);
  }
  EXPECT_THAT([&] { store("newer.h5").resume(); }, refusal("stream version"));
  study_ = study_with("histories", "200");
  run("longer.h5", {50, 100});
  study_ = study_with("materials.fat.n", "1.4");
  run("other.h5", {50, 100});

  const auto with = [&](const char* name) {
    return [this, name] { merge({"a.h5", name}, "b.h5"); };
  };
  EXPECT_THAT(with("overlap.h5"), refusal("overlap.h5: overlaps " + (folder_ / "a.h5").string() +
                                          ": both hold histories 40 to 49"));
  EXPECT_THAT(with("a.h5"), refusal("histories 0 to 49"));
  EXPECT_THAT(with("newer.h5"), refusal("stream version"));
  EXPECT_THAT(with("longer.h5"), refusal("histories is 200, and was 100"));
  EXPECT_THAT(with("other.h5"), refusal("materials.fat.n"));
  EXPECT_FALSE(fs::exists(folder_ / "b.h5"));
}

TEST_F(Store, Format1ExtendsAndMerges) {
  const fs::path old = MCSIM_SOURCE_DIR "/tests/data/format_1.h5";
  fs::copy_file(old, folder_ / "a.h5");
  merge({"a.h5"}, "merged.h5");
  EXPECT_TRUE(read_state(folder_ / "merged.h5").sums == read_state(old).sums);
  if (read_resume_point(old).stream_version != stream_version) return;

  study_ = parse_scenario(read_overview(old).scenario, "scenario", {{"histories", "1250", "test"}});
  EXPECT_EQ(difference(read_resume_point(old).identity, identity_of(study_)), std::nullopt);
  run("a.h5", {0, 1250});
  CaseResult expected = empty_case(study_, 0);
  expected.sums = read_state(old).sums;
  make_up(expected, {1003, 1250});
  EXPECT_TRUE(read_state(folder_ / "a.h5").sums == expected.sums);
}

class Criticality : public Store {
 protected:
  static constexpr std::uint64_t inactive = 2;

  Criticality() { plan(5); }

  void plan(std::uint64_t generations, std::uint64_t size = 600, const std::string& sweep = "") {
    study_ = parse_scenario("histories: " + std::to_string(size) +
                            "\neigenvalue: {generations: " + std::to_string(generations) +
                            ", inactive: " + std::to_string(inactive) + R"(}
particle: neutron
materials: {fuel: {total: 1, nu_fission: 2, chi: 1}, water: {total: 2}}
geometry: {layers: [{material: fuel, thickness: 1}, {material: water, thickness: 1}]}
tallies: {depth: {score: absorption, bins: {z: {from: 0, to: 2, count: 600}}}}
)" + sweep);
  }

  /// Makes up the generations that the case lacks of `end`, each from the sites of the last.
  static void breed(CaseResult& result, std::uint64_t end) {
    FissionChain& chain = result.chain;
    const std::uint64_t size = result.sums.batch_size;
    for (std::uint64_t generation = chain.k.size(); generation < end; ++generation) {
      chain.k.push_back(1 + static_cast<double>(generation + result.number) / 7);
      chain.entropy.push_back(chain.k.back() / 3);
      chain.sites.resize(size);
      std::minstd_rand random(generation + result.number + 1);
      for (FissionSite<float>& site : chain.sites) {
        site = {{site.point.x + static_cast<float>(random()) / 3e9F, -0.0F, site.point.x},
                static_cast<std::uint32_t>(random() % 2),
                2.43F};
      }
      if (generation < inactive) continue;
      make_up(result, {(generation - inactive) * size, (generation - inactive + 1) * size});
    }
  }

  CaseResult bred(ResultStore& results, std::uint64_t number, std::uint64_t end) {
    CaseResult result = empty_case(study_, number);
    results.load(result);
    breed(result, end);
    return result;
  }

  void expect_chain(const FissionChain& chain, std::uint64_t number, std::uint64_t generations) {
    CaseResult expected = empty_case(study_, number);
    breed(expected, generations);
    EXPECT_EQ(chain.k, expected.chain.k);
    EXPECT_EQ(chain.entropy, expected.chain.entropy);
    ASSERT_EQ(chain.sites.size(), expected.chain.sites.size());
    EXPECT_EQ(std::memcmp(chain.sites.data(), expected.chain.sites.data(),
                          std::span(chain.sites).size_bytes()),
              0);
  }

  /// Takes every case to generation `end` or its last, going on from the file if there is one.
  void run_to(const std::string& name, std::uint64_t end, std::uint64_t held = roomy) {
    ResultStore results = store(name, held);
    if (fs::exists(folder_ / name)) results.resume();
    for (std::uint64_t number = 0; number < case_count(study_); ++number) {
      const std::uint64_t last = case_of(study_, number).eigenvalue->generations;
      results.keep(bred(results, number, std::min(end, last)));
    }
    results.finish(some_effort);
  }

  template <class T>
  void spoil(const std::string& column, T value) {
    fs::copy_file(folder_ / "good.h5", folder_ / "a.h5", fs::copy_options::overwrite_existing);
    std::vector<T> values = numbers<T>("a.h5", "state/" + column);
    values.back() = value;
    const h5::Handle file(H5Fopen((folder_ / "a.h5").c_str(), H5F_ACC_RDWR, H5P_DEFAULT));
    h5::write_whole(h5::open(file, "state/" + column), h5::type_of<T>(), values.data());
  }
};

TEST_F(Criticality, InactiveGenerationsAreSavedWithoutEstimates) {
  {
    ResultStore results = store("a.h5");
    std::vector<CaseResult> open;
    open.push_back(bred(results, 0, 1));
    results.checkpoint(open, some_effort);
  }
  expect_fit_for_netcdf(folder_ / "a.h5");
  EXPECT_THAT(numbers("a.h5", "summary/absorbed"), Each(IsNan()));
  EXPECT_THAT(numbers("a.h5", "tallies/depth/value"), Each(IsNan()));
  EXPECT_THAT(numbers("a.h5", "generations/generation"), ElementsAre(0, 1, 2, 3, 4));
  EXPECT_THAT(numbers("a.h5", "generations/active"), ElementsAre(0, 0, 1, 1, 1));
  const ResultOverview overview = read_overview(folder_ / "a.h5");
  EXPECT_FALSE(overview.provenance.complete);
  ASSERT_TRUE(overview.generations);
  EXPECT_THAT(overview.generations->k, ElementsAre(1, IsNan(), IsNan(), IsNan(), IsNan()));
  EXPECT_EQ(overview.generations->run, 1U);
  EXPECT_EQ(overview.generations->inactive, inactive);

  run_to("a.h5", 5);
  run_to("whole.h5", 5);
  expect_same_datasets(folder_ / "a.h5", folder_ / "whole.h5");
}

TEST_F(Criticality, FinishedRunExtends) {
  plan(4, 40'000);  // Several chunks of sites.
  CaseResult first = empty_case(study_, 0);
  breed(first, 4);
  Result result;
  result.scenario = study_;
  result.outputs = first.outputs;
  result.sums = std::move(first.sums);
  result.chain = first.chain;
  write_result(result, OutputFile(folder_ / "a.h5", IfExists::replace), 2);
  EXPECT_TRUE(read_resume_point(folder_ / "a.h5").complete);
  expect_chain(read_state(folder_ / "a.h5").chain, 0, 4);

  plan(5, 40'000);
  run_to("a.h5", 5, tight);
  run_to("whole.h5", 5);
  expect_same_datasets(folder_ / "a.h5", folder_ / "whole.h5");
}

TEST_F(Criticality, SitesCountTowardPartsAndComeBackFromThem) {
  plan(6, 5000, "sweep: {materials.fuel.total: [1, 2, 3]}");
  constexpr std::uint64_t held = 90'000;  // More than the sums, and less than one case's sites.
  {
    ResultStore results = store("a.h5", held);
    results.keep(bred(results, 0, 6));
    results.keep(bred(results, 1, 1));
    std::vector<CaseResult> open;
    open.push_back(bred(results, 2, 3));
    results.checkpoint(open, some_effort);
  }
  EXPECT_TRUE(fs::exists(parts() / "2.h5"));
  expect_chain(read_state(folder_ / "a.h5", 1).chain, 1, 1);
  run_to("a.h5", 4, held);
  EXPECT_FALSE(read_resume_point(folder_ / "a.h5").complete);
  run_to("a.h5", 6, held);
  EXPECT_TRUE(read_resume_point(folder_ / "a.h5").complete);
  run_to("whole.h5", 6);
  expect_same_datasets(folder_ / "a.h5", folder_ / "whole.h5");
  expect_fit_for_netcdf(folder_ / "a.h5");

  const std::vector<double> k = numbers("a.h5", "generations/k");
  ASSERT_EQ(k.size(), 3U * 6);
  EXPECT_THAT(std::vector(&k[6], &k[12]),
              ElementsAre(1 + 1. / 7, 1 + 2. / 7, 1 + 3. / 7, 1 + 4. / 7, 1 + 5. / 7, 1 + 6. / 7));
}

TEST_F(Criticality, ChainComesBackFromMemory) {
  run_to("a.h5", 2);
  ResultStore results = store("a.h5", roomy);
  results.resume();
  results.checkpoint({}, some_effort);
  expect_chain(bred(results, 0, 0).chain, 0, 2);
}

TEST_F(Criticality, DamagedChainIsAnInputError) {
  run_to("good.h5", 5);
  const auto resume = [&] { run_to("a.h5", 5); };
  spoil<std::uint64_t>("chain_sites", 599);
  EXPECT_THAT(resume, refusal("belong to no case"));
  spoil<std::uint64_t>("chain_generations", 6);
  EXPECT_THAT(resume, refusal("rows that it does not have"));
  spoil<std::uint64_t>("case_batch_size", 900);
  EXPECT_THAT(resume, refusal("does not fit its batches"));
  spoil<std::uint32_t>("site_medium", 2);
  EXPECT_THAT(resume, refusal("in no material"));
  spoil("site_y", std::nanf(""));
  EXPECT_THAT(resume, refusal("site that is not finite"));
  spoil("generation_k", std::nan(""));
  EXPECT_THAT(resume, refusal("k or entropy"));
}

TEST_F(Criticality, TwoFilesDoNotMerge) {
  run_to("a.h5", 1);
  run_to("b.h5", 5);
  EXPECT_THAT([&] { merge({"a.h5", "b.h5"}, "c.h5"); }, refusal("criticality run"));
}

TEST_F(Store, OtherRunsHaveNoTraceOfGenerations) {
  run("a.h5", {0, 10});
  for (const auto& [name, dataset] : datasets_of(folder_ / "a.h5")) {
    for (const char* word : {"generation", "chain", "site"}) {
      EXPECT_THAT(name, ::testing::Not(HasSubstr(word)));
    }
  }
}

}  // namespace
}  // namespace mcsim::test
