// Joining results, those of format 1 included.
#include "tests/core/io/hdf5/store_fixture.hpp"

namespace mcsim::test {
namespace {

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

TEST_F(Store, MergingASteeredCheckpointKeepsItsNextCheck) {
  study_ = parse_scenario(R"(
histories: 100
batch_size: 10
materials: {m: {mua: 1, mus: 9}}
geometry: {layers: [{material: m, thickness: 1}]}
splitting: auto
until: {relative_error: 0.01, of: summary.transmitted}
)");
  {
    ResultStore results = store("a.h5");
    std::vector<CaseResult> open;
    open.push_back(advance(results, study_, 0, {0, 30}));
    open[0].next_check = 70;
    results.checkpoint(open, some_effort);
  }
  merge({"a.h5"}, "b.h5");
  ResultStore merged = store("b.h5");
  merged.resume();
  EXPECT_EQ(merged.progress(0).next_check, 70U);
}

TEST_F(Store, MergeAndResumeRefuseWhatDoesNotMatch) {
  run("a.h5", {0, 50});
  run("overlap.h5", {40, 60});
  run("newer.h5", {50, 100});
  set_version("newer.h5", "physics_version", physics_version + 1);
  EXPECT_THAT([&] { store("newer.h5").resume(); }, refusal("use a newer mcsim"));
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
  EXPECT_THAT(with("newer.h5"), refusal("use a newer mcsim"));
  EXPECT_THAT(with("longer.h5"), refusal("histories is 200, and was 100"));
  EXPECT_THAT(with("other.h5"), refusal("materials.fat.n"));
  EXPECT_FALSE(fs::exists(folder_ / "b.h5"));
}

TEST_F(Store, Format1ExtendsAndMerges) {
  const fs::path old = MCSIM_SOURCE_DIR "/tests/data/format_1.h5";
  fs::copy_file(old, folder_ / "a.h5");
  merge({"a.h5"}, "merged.h5");
  EXPECT_TRUE(read_state(folder_ / "merged.h5").sums == read_state(old).sums);

  study_ = parse_scenario(read_overview(old).scenario, "scenario", {{"histories", "1250", "test"}});
  EXPECT_EQ(difference(read_resume_point(old).identity, identity_of(study_)), std::nullopt);
  run("a.h5", {0, 1250});
  EXPECT_EQ(read_overview(folder_ / "a.h5").provenance.oldest_stream_version, 1);
  CaseResult expected = empty_case(study_, 0);
  expected.sums = read_state(old).sums;
  make_up(expected, {1003, 1250});
  EXPECT_TRUE(read_state(folder_ / "a.h5").sums == expected.sums);
}

}  // namespace
}  // namespace mcsim::test
