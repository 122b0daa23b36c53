// The masses of dose tallies, through parts, resumed runs and merges.
#include "core/data/xray_data.hpp"
#include "tests/core/io/hdf5/store_fixture.hpp"

namespace mcsim::test {
namespace {

class DoseStore : public Store {
 protected:
  void SetUp() override {
    if (!has_xray_data()) GTEST_SKIP() << "this build has no X-ray data";
    // At the first thickness, each bin of `depth` has one density.
    study_ = parse_scenario(R"(
particle: xray
histories: 100
batch_size: 10
units: {length: cm}
materials: {skin: {element: C, density: 1}, bone: {element: C, density: 2}}
geometry: {layers: [{material: skin, thickness: 1}, {material: bone, thickness: 5}]}
sources: {soft: {energy: 20}, hard: {energy: 90}}
tallies:
  depth: {score: dose, bins: {t: {edges: [0, 1, 3]}, z: {edges: [0, 1, 2]}}}
  whole: {score: dose}
  wide: {score: dose, bins: {material: all, x: {from: 0, to: 9000, count: 9000}}}
sweep: {geometry.layers.0.thickness: [1, 0.5, 0.25, 1.5]}
)");
  }
};

TEST_F(DoseStore, ShowsTheMassesOfEachCase) {
  run("a.h5", {0, 100});
  const std::vector<double> whole = numbers("a.h5", "tallies/whole/mass");
  ASSERT_EQ(whole.size(), 8);
  EXPECT_DOUBLE_EQ(whole[1], 0.011);
  EXPECT_DOUBLE_EQ(whole[7], 0.0115);
  const std::vector<double> depth = numbers("a.h5", "tallies/depth/mass");
  ASSERT_EQ(depth.size(), 16);
  EXPECT_THAT(depth[0], IsNan());
  EXPECT_DOUBLE_EQ(depth[4], 0.0015);
  EXPECT_DOUBLE_EQ(numbers("a.h5", "tallies/wide/mass").at(7 * 18000 + 8999), 0.0015);
  CaseResult last = empty_case(study_, 7);
  make_up(last, {0, 100});
  EXPECT_GT(numbers("a.h5", "tallies/depth/value").at(28), 0);
  EXPECT_EQ(numbers("a.h5", "tallies/depth/value").at(28),
            estimate_bin(last.sums, last.outputs.tallies[0]).value);
  expect_fit_for_netcdf(folder_ / "a.h5");
}

TEST_F(DoseStore, KeepsThemInPartsAndShards) {
  run("0.h5", {0, 33}, tight);
  run("1.h5", {33, 100});
  merge({"1.h5", "0.h5"}, "all.h5");
  expect_as_single_run("all.h5");
  run_half("half.h5");
  run("half.h5", {0, 100}, tight);
  expect_as_single_run("half.h5");
}

TEST_F(DoseStore, RefusesDamagedMasses) {
  run("good.h5", {0, 10});
  spoil<double>("bin_mass", -1);
  EXPECT_THAT([&] { merge({"a.h5"}, "b.h5"); }, refusal("a mass that is negative"));
  spoil<std::uint64_t>("dose_tally", 3);
  EXPECT_THAT([&] { merge({"a.h5"}, "b.h5"); }, refusal("does not fit"));
}

}  // namespace
}  // namespace mcsim::test
