// Where a study's cases and records land in its file.
#include <cmath>

#include "tests/core/io/hdf5/store_fixture.hpp"

namespace mcsim::test {
namespace {

class StudyFile : public Store {
 protected:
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
};

TEST_F(StudyFile, StudyHasItsAxesInFrontOfEveryArray) {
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

TEST_F(StudyFile, SlabsOfEverySizeLandInPlaceAndMissingOnesAreNan) {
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

TEST_F(StudyFile, SweepNamesGiveWayToThoseOfTheResult) {
  auto sweep = std::make_shared<Sweep>(*study_.sweep);
  sweep->axes[0].columns.push_back({"z", "nm", {650, 750, 850}});
  sweep->axes[0].columns.push_back({"a b/c", "1", {1, 2, 3}});
  study_.sweep = sweep;
  ResultStore results = store("a.h5");
  results.finish(some_effort);
  EXPECT_THAT(numbers("a.h5", "summary/z"), ElementsAre(650, 750, 850));
  EXPECT_THAT(numbers("a.h5", "tallies/depth/sweep.z"), ElementsAre(650, 750, 850));
  EXPECT_THAT(numbers("a.h5", "tallies/depth/a b_c"), ElementsAre(1, 2, 3));
  EXPECT_THAT(numbers("a.h5", "tallies/depth/value"), Each(IsNan()));
}

TEST_F(StudyFile, AColumnIsNotTakenForTheNamesOfItsAxis) {
  study_ = study_with("sweep", "{rows: [{site: 1, site_names: 2, materials.fat.mua: 3}]}");
  run("a.h5", {0, 10});
  EXPECT_THAT(read_overview(folder_ / "a.h5").case_axes.at(0).values, ElementsAre(1));
}

TEST_F(StudyFile, ManyRecordsComeOutInOrder) {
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

TEST_F(StudyFile, ConvergedCasesAreComplete) {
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

}  // namespace
}  // namespace mcsim::test
