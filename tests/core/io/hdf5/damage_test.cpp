// Sound HDF5 files whose contents no run would write.
#include "tests/core/io/hdf5/store_fixture.hpp"

namespace mcsim::test {
namespace {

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
    spoil(column, ~std::uint64_t{0});
    EXPECT_THAT([&] { merge({"a.h5"}, "b.h5"); }, refusal("a.h5: not a readable result"));
    EXPECT_THAT(folder_.names(), ElementsAre("a.h5", "good.h5"));
  }
}

class Damage : public Store {
 protected:
  Damage() { run("good.h5", {0, 95}); }

  /// An array that is never written takes no space, whatever its shape.
  void inflate(const std::string& path, const Extents& shape) {
    const h5::Handle file = edit("a.h5");
    const h5::Handle type(H5Dget_type(h5::open(file, path)));
    h5::check(H5Ldelete(file, path.c_str(), H5P_DEFAULT));
    h5::set_text(h5::create_dataset(file, path, type, shape, {.chunk = Extents(shape.size(), 1)}),
                 "units", "1");
  }

  static constexpr std::uint64_t vast = 1'000'000'000'000'000;
};

TEST_F(Damage, VastArraysAreRefusedUnread) {
  for (const char* path : {"scenario", "cases/materials.fat.mua", "cases/source_names"}) {
    copy_good();
    inflate(path, {vast});
    EXPECT_THAT([&] { read_overview(folder_ / "a.h5"); }, refusal("of memory")) << path;
  }
  copy_good();
  inflate("tallies/detector_paths/value", {vast, 2});
  EXPECT_THAT([&] { read_overview(folder_ / "a.h5"); }, refusal("a.h5: not a readable result"));
  copy_good();
  for (const char* path : {"state/output", "state/quantum"}) inflate(path, {vast});
  EXPECT_THAT([&] { read_state(folder_ / "a.h5"); }, refusal("of memory"));
}

TEST_F(Damage, RecordsOfHistoriesThatWereNotRunAreRefused) {
  run("rest.h5", {95, 100});
  spoil<std::uint64_t>("segment_end", 96);
  EXPECT_THAT([&] { merge({"a.h5", "rest.h5"}, "b.h5"); }, refusal("/records does not fit"));
}

TEST_F(Damage, FormatsStartAtOne) {
  set_version("good.h5", "format_version", 0);
  EXPECT_THAT([&] { read_overview(folder_ / "good.h5"); }, refusal("no format version 0"));
}

}  // namespace
}  // namespace mcsim::test
