#include "core/io/result_file.hpp"

#include <gmock/gmock.h>

#include <cmath>
#include <limits>
#include <random>

#include "core/io/hdf5/chunk_writer.hpp"
#include "core/io/hdf5/hdf5.hpp"
#include "core/io/scenario_file.hpp"
#include "core/scenario/errors.hpp"
#include "core/setup/footprint.hpp"
#include "tests/core/io/hdf5/contents.hpp"
#include "tests/core/io/hdf5/scratch_folder.hpp"

namespace mcsim::test {
namespace {

using ::testing::ElementsAre;
using ::testing::HasSubstr;
using ::testing::IsEmpty;
using ::testing::ThrowsMessage;

constexpr char small_tallies[] = R"({
  total: {score: fluence},
  глубина: {score: absorption, bins: {material: all, z: {edges: [0, 0.25, 1, 2]}}}})";

/// A result with no histories yet.
Result empty_result(const std::string& tallies) {
  Result result;
  result.scenario = parse_scenario(R"(
histories: 100
batch_size: 10
rng: {seed: 18446744073709551615}
materials: {кожа: {mua: 1, mus: 9}, fat: {mua: 2, mus: 3}}
geometry: {layers: [{material: кожа, thickness: 1}, {material: fat, thickness: 1}]}
tallies: )" + tallies);
  result.outputs = describe_outputs(result.scenario);
  result.sums = Sums(result.outputs.bins, result.scenario.batch_size);
  result.hardware = {Backend::cuda, MathMode::fast, "a card"};
  result.transport_seconds = 1.5;
  return result;
}

/// Made-up sums of both signs that fill every word, with a gap in the histories and two partial
/// batches.
Result filled_result(const std::string& tallies = small_tallies) {
  Result result = empty_result(tallies);
  std::mt19937_64 random(1);
  const auto score = [&] { return static_cast<std::int64_t>(random()); };
  for (Moments& moments : result.sums.moments.span()) {
    for (int batch = 0; batch < 5; ++batch) moments.add_batch(score());
  }
  result.sums.moments[0].squares_high = 3;
  result.sums.mark_done({0, 50});
  for (const HistoryRange range : {HistoryRange{50, 53}, HistoryRange{72, 79}}) {
    ZeroedArray<std::int64_t> scores(result.outputs.bins);
    for (std::int64_t& bin : scores.span()) bin = score();
    result.sums.add_partial(range, std::move(scores));
  }
  return result;
}

std::string volume(int nz, int ny, int nx) {
  const auto axis = [](int count) {
    return "{from: 0, to: 1, count: " + std::to_string(count) + "}";
  };
  return "{map: {score: fluence, bins: {x: " + axis(nx) + ", y: " + axis(ny) + ", z: " + axis(nz) +
         "}}}";
}

std::vector<double> doubles(hid_t file, const std::string& path) {
  return h5::read_numbers<double>(h5::open(file, path));
}

class ResultFile : public ::testing::Test {
 protected:
  void write(const Result& result, int threads = 1) {
    write_result(result, OutputFile(path_, IfExists::replace), threads);
  }

  void expect_tallies_as_estimated(const Result& result) {
    const h5::Handle file = h5::open_file(path_);
    for (const Output& tally : result.outputs.tallies) {
      std::vector<double> values(tally.bins), errors(tally.bins);
      estimate_bins(result.sums, tally, 0, values, errors);
      EXPECT_TRUE(doubles(file, "tallies/" + tally.name + "/value") == values);
      EXPECT_TRUE(doubles(file, "tallies/" + tally.name + "/value_errors") == errors);
    }
  }

  void expect_refusal(const std::string& cause) {
    EXPECT_THAT([&] { read_overview(path_); }, ThrowsMessage<InputError>(HasSubstr(cause)));
    EXPECT_THAT([&] { read_state(path_); }, ThrowsMessage<InputError>(HasSubstr(cause)));
  }

  ScratchFolder folder_;
  std::filesystem::path path_ = folder_ / "result.h5";
};

TEST_F(ResultFile, ProvenanceScenarioAndSummaryComeBack) {
  const Result result = filled_result();
  write(result);
  const ResultOverview overview = read_overview(path_);
  EXPECT_EQ(overview.provenance.format_version, 3);
  EXPECT_EQ(overview.provenance.stream_version, stream_version);
  EXPECT_EQ(overview.provenance.histories, 60U);
  EXPECT_FALSE(overview.provenance.complete);
  EXPECT_EQ(overview.provenance.seed, std::numeric_limits<std::uint64_t>::max());
  EXPECT_EQ(overview.provenance.backend, "cuda");
  EXPECT_EQ(overview.provenance.math, "fast");
  EXPECT_EQ(overview.provenance.device, "a card");
  EXPECT_EQ(overview.provenance.transport_seconds, 1.5);
  EXPECT_EQ(overview.scenario, scenario_text(result.scenario));
  ASSERT_EQ(overview.summary.size(), result.outputs.summary.size());
  for (const auto& [name, estimate] : overview.summary) {
    EXPECT_EQ(estimate.value, summary_value(result, name).value) << name;
    EXPECT_EQ(estimate.error, summary_value(result, name).error) << name;
  }
}

TEST_F(ResultFile, StateComesBackExactly) {
  const Result result = filled_result();
  write(result);
  const ResultState state = read_state(path_);
  EXPECT_TRUE(state.sums == result.sums);
  ASSERT_EQ(state.quanta.size(), result.outputs.summary.size() + 2);
  EXPECT_EQ(state.quanta.back(), result.outputs.tallies.back().quantum);
  EXPECT_EQ(state.first_bins.back(), result.outputs.tallies.back().first_bin);
}

TEST_F(ResultFile, NoTalliesAndNoHistories) {
  const Result result = empty_result("{}");
  write(result);
  EXPECT_THAT(read_overview(path_).tallies, IsEmpty());
  EXPECT_TRUE(read_state(path_).sums == result.sums);
}

TEST_F(ResultFile, TalliesAreNexusDataWithBoundsAndNames) {
  const Result result = filled_result();
  write(result);
  expect_tallies_as_estimated(result);
  const h5::Handle file = h5::open_file(path_);
  const h5::Handle entry = h5::open(file, h5::get_text(file, "default"));
  EXPECT_THAT(h5::child_names(entry), ElementsAre("total", "глубина"));
  const h5::Handle tally = h5::open(entry, h5::get_text(entry, "default"));
  EXPECT_EQ(h5::get_text(tally, "NX_class"), "NXdata");
  EXPECT_EQ(h5::get_text(tally, "signal"), "value");
  EXPECT_THAT(h5::get_texts(tally, "axes"), ElementsAre("material", "z"));
  EXPECT_THAT(h5::shape_of(h5::open(tally, "value")), ElementsAre(2, 3));
  EXPECT_THAT(doubles(tally, "material"), ElementsAre(0, 1));
  EXPECT_THAT(h5::read_texts(h5::open(tally, "material_names")), ElementsAre("кожа", "fat"));
  EXPECT_THAT(doubles(tally, "z"), ElementsAre(0.125, 0.625, 1.5));
  EXPECT_THAT(doubles(tally, "z_bounds"), ElementsAre(0, 0.25, 0.25, 1, 1, 2));
  EXPECT_THAT(h5::shape_of(h5::open(entry, "total/value")), IsEmpty());
}

TEST_F(ResultFile, EveryArrayHasUnitsAndScalesAndNoObjectHasATime) {
  write(filled_result());
  expect_fit_for_netcdf(path_);
}

TEST_F(ResultFile, EmptyBinsOfOneBatchHaveNoErrorEither) {
  Result result = empty_result(volume(64, 64, 32));
  result.sums.mark_done({0, 10});
  result.sums.moments[result.outputs.bins - 1].add_batch(7);
  write(result);
  const std::vector<double> errors = doubles(h5::open_file(path_), "tallies/map/value_errors");
  EXPECT_TRUE(std::ranges::all_of(errors, [](double error) { return std::isnan(error); }));
}

TEST_F(ResultFile, RecordsAndConvergenceOfAPlainScenario) {
  Result result = empty_result(R"({}
detectors: {near: {position: [2, 0, 0], radius: 1}}
records: true
until: {relative_error: 0.1, of: summary.absorbed})");
  result.sums = Sums(result.outputs.bins, 10, result.outputs.ratios);
  result.sums.mark_done({0, 20});
  result.converged = true;
  result.records.records = {{3, 0, 1, 2, {}, {}}, {17, 0, 0.5, 4, {}, {}}};
  result.records.paths = {1, 2, 3, 4};
  write(result);
  const ResultOverview overview = read_overview(path_);
  EXPECT_TRUE(overview.provenance.complete && overview.provenance.converged.value());
  EXPECT_EQ(overview.records, 2U);
  const h5::Handle file = h5::open_file(path_);
  EXPECT_THAT(doubles(file, "records/history"), ElementsAre(3, 17));
  EXPECT_THAT(doubles(file, "records/paths"), ElementsAre(1, 2, 3, 4));
  EXPECT_FALSE(h5::has_child(file, "records/source"));
  EXPECT_THAT(doubles(file, "cases/histories"), ElementsAre(20));
}

TEST_F(ResultFile, ChunksWithRaggedEdgesLandInPlace) {
  for (const std::string& tallies : {volume(37, 41, 43), volume(3, 5, 7001), volume(7001, 5, 3)}) {
    SCOPED_TRACE(tallies);
    const Result result = filled_result(tallies);
    write(result, 3);
    expect_tallies_as_estimated(result);
    EXPECT_TRUE(read_state(path_).sums == result.sums);
  }
}

TEST_F(ResultFile, EmptyChunksTakeNoSpaceAndReadAsZero) {
  Result result = empty_result(volume(64, 64, 128));
  result.sums.mark_done({0, 100});
  result.sums.moments[result.outputs.bins - 1].add_batch(7);
  write(result, 2);
  expect_tallies_as_estimated(result);
  EXPECT_TRUE(read_state(path_).sums == result.sums);
  const h5::Handle file = h5::open_file(path_);
  const h5::Handle value = h5::open(file, "tallies/map/value");
  hsize_t chunks = 0;
  h5::check(H5Dget_num_chunks(value, h5::Handle(H5Dget_space(value)), &chunks));
  EXPECT_EQ(chunks, 1U);
}

TEST(ChunkCompressor, NoiseAndRunsUnpackToTheShuffledBytes) {
  std::mt19937 random(1);
  h5::ChunkCompressor compressor;
  for (const std::size_t count : {1, 2, 600, 65'535, 140'000}) {
    std::vector<std::array<Bytef, 4>> elements(count);
    for (auto& element : elements)
      element = {Bytef(random()), 0, Bytef(random()), Bytef(random() % 2)};
    const auto packed = compressor.pack(std::as_bytes(std::span(elements)), 4);
    EXPECT_LT(packed.size(), 2.4 * count + 100);
    std::vector<Bytef> expected, found(4 * count);
    for (const int place : {0, 1, 2, 3}) {
      for (const auto& element : elements) expected.push_back(element[place]);
    }
    uLongf size = found.size();
    ASSERT_EQ(uncompress(found.data(), &size, reinterpret_cast<const Bytef*>(packed.data()),
                         packed.size()),
              Z_OK);
    EXPECT_TRUE(found == expected) << count;
  }
}

TEST_F(ResultFile, SizeIsWithinTheEstimate) {
  for (const std::string& tallies : {std::string("{}"), volume(3, 5, 7), volume(20, 30, 40)}) {
    const Result result = filled_result(tallies);
    write(result);
    const double second_partial_batch = 8.0 * static_cast<double>(result.outputs.bins);
    EXPECT_LE(std::filesystem::file_size(path_),
              estimate_footprint(result.scenario).file_bytes + second_partial_batch);
  }
}

TEST_F(ResultFile, BadFilesAreInputErrors) {
  expect_refusal("No such file");
  h5::create_file(path_).close();
  expect_refusal("not a result of mcsim");
  write_file(path_, "histories: 10\n");
  expect_refusal("not a readable result");
  write(filled_result());
  std::filesystem::resize_file(path_, std::filesystem::file_size(path_) - 1);
  expect_refusal("truncated");
}

TEST_F(ResultFile, NewerFormatIsRefused) {
  {
    const h5::Handle file = h5::create_file(path_);
    h5::set_text(file, "mcsim_version", "9.0.0");
    h5::set_number(file, "format_version", format_version + 1);
  }
  expect_refusal("use a newer mcsim");
}

}  // namespace
}  // namespace mcsim::test
