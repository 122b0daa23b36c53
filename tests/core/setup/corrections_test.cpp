// Which scenarios each correction touches, judged from an outline as a merge has to.
#include "core/results/corrections.hpp"

#include <gmock/gmock.h>

#include "core/io/scenario_file.hpp"

namespace mcsim::test {
namespace {

using ::testing::HasSubstr;

constexpr char box_of_voxels[] = R"(histories: 10
geometry: {voxels: {shape: [2, 2, 4], spacing: 1, origin: [-1, -1, 0], fill: m}}
)";

/// `cut_off` is that of the last case, and the others have none.
std::string changes(const std::string& text, const std::vector<Override>& overrides = {},
                    double cut_off = 0, int version = 1) {
  const Scenario study =
      parse_outline(scenario_text(parse_scenario(box_of_voxels + text, "scenario", overrides)));
  return describe_corrections(corrections_since(version, study, [&](std::uint64_t number) {
    return StoredSummary{{"cut_off", number == 3 ? cut_off : 0}};
  }));
}

TEST(Corrections, TouchDetectorsWithAGivenDirectionAndNoAperture) {
  const auto with = [](const std::string& keys, int version = 1) {
    return changes(
        "materials: {m: {mua: 1}}\ndetectors: {d: {position: [0, 0, 0], radius: 5" + keys + "}}",
        {}, 0, version);
  };
  EXPECT_THAT(with(", direction: [0, 0, 1]"), HasSubstr("`direction`"));
  EXPECT_THAT(with(", direction: [0, 0, 1], snap: true"), HasSubstr("`direction`"));
  for (const char* keys :
       {"", ", direction: [0, 0, 1], na: 0.2", ", direction: [0, 0, 1], omnidirectional: true"})
    EXPECT_EQ(with(keys), "") << keys;
  EXPECT_EQ(with(", direction: [0, 0, 1]", physics_version), "");
}

TEST(Corrections, TouchWhatSinglePrecisionGotWrongAndNoMore) {
  const auto of = [](const std::string& text) {
    const Scenario study =
        parse_scenario("histories: 1\nmaterials: {m: {mua: 1}, air: {}}\n" + text);
    return describe_corrections(
        corrections_since(1, study, [](std::uint64_t) { return StoredSummary{}; }));
  };
  const std::string room =
      "geometry: {solids: [{box: {min: [-9, -9, 0], max: [9, 9, 2000]}, material: air}, ";
  const std::string slab = "geometry: {layers: [{material: m, thickness: 1}]}\n";
  const std::string half_space = "geometry: {layers: [{material: m, thickness: inf}]}\n";
  EXPECT_THAT(of(room + "{box: {min: [-9, -9, 1000], max: [9, 9, 1000.001]}, material: m}]}"),
              HasSubstr("thin"));
  EXPECT_EQ(of(room + "{box: {min: [-9, -9, 1000], max: [9, 9, 1001]}, material: m}]}"), "");
  EXPECT_THAT(of(slab + "source: {position: [-1e6, 0, -1e6], direction: [1, 0, 1]}"),
              HasSubstr("distant"));
  EXPECT_EQ(of(slab + "source: {position: [-100, 0, -100], direction: [1, 0, 1]}"), "");
  EXPECT_THAT(of(slab + "source: {position: [0, 0, 0.99999999]}"), HasSubstr("near a face"));
  EXPECT_THAT(of(half_space + "tallies: {f: {score: fluence}}"), HasSubstr("`fluence`"));
  EXPECT_EQ(of(slab + "tallies: {f: {score: fluence}}"), "");
  EXPECT_EQ(of(half_space + "detectors: {d: {position: [5, 0, 0], radius: 1, direction: [0, 0, "
                            "1]}}\ncutoff: {time: 1}"),
            "");
}

TEST(Corrections, TouchMirrorsWhereAnyCaseWasCutOff) {
  const std::string study =
      "materials: {m: {mua: 1}}\nsources: {a: {}, b: {}}\nsweep: {materials.m.mua: [1, 2]}";
  for (const char* kinds : {"{x_max: mirror}", "{y_min: periodic, y_max: periodic}"}) {
    const Override faces{"geometry.boundaries", kinds, "test"};
    EXPECT_THAT(changes(study, {faces}, 0.1), HasSubstr("`cutoff.reflections`"));
    EXPECT_EQ(changes(study, {faces}, 0), "");
    EXPECT_EQ(changes(study, {faces, {"cutoff.time", "1", "test"}}, 0.1), "");
  }
  EXPECT_EQ(changes(study, {}, 0.1), "");
}

TEST(Corrections, TouchADoseWhoseBinsAreNotTheVoxels) {
  Scenario scenario = parse_scenario(
      box_of_voxels +
      std::string("materials: {m: {mua: 1}}\ntallies: {t: {score: absorption, bins: voxels}}"));
  const auto is_touched = [&] {
    return !corrections_since(1, scenario, [](std::uint64_t) { return StoredSummary{}; }).empty();
  };
  Tally& tally = scenario.tallies[0];
  tally.score = Score::dose;
  EXPECT_FALSE(is_touched());
  tally.axes[0].to += 0.5;
  EXPECT_TRUE(is_touched());
  tally.axes.clear();
  EXPECT_TRUE(is_touched());
  tally.score = Score::absorption;
  EXPECT_FALSE(is_touched());
}

}  // namespace
}  // namespace mcsim::test
