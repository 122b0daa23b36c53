// Named sources, detectors, Jacobians and `until`, as they are read and written.
#include <gmock/gmock.h>

#include "core/scenario/study.hpp"
#include "core/setup/footprint.hpp"
#include "core/setup/outputs.hpp"
#include "tests/core/io/yaml/optodes.hpp"

namespace mcsim::test {
namespace {

using testing::ElementsAre;

TEST(Optodes, AreReadAndSnapped) {
  const Scenario study =
      read_back(parse_scenario(slab_and(optodes + "records: true\ncutoff: {time: 5}")));
  EXPECT_EQ(case_count(study), 2U);
  EXPECT_EQ(study.source, Source{});
  const Source second = case_of(study, 1).source;
  EXPECT_EQ(second.position, (Point{20, 0, 0.2}));
  EXPECT_EQ(second.direction, (Point{0, 0, -1}));
  EXPECT_EQ(second.edges, (std::array<Point, 2>{{{-1, 0, 0}, {0, 2, 0}}}));
  EXPECT_THAT(study.detectors, ElementsAre(Detector{"near", {3, 4, 0}, 1, {}, Point{0, 0, 1}, {}},
                                           Detector{"Far", {20, 1, 0}, 2, 0.2, {}, {}}));
  EXPECT_TRUE(study.records);
  EXPECT_EQ(study.detector_times, (Axis{AxisKind::t, 100, 0, 5, {}}));
  EXPECT_EQ(read_back(parse_scenario(slab_and(optodes + "detector_times: {edges: [0, 5 ps, 1]}")))
                .detector_times.edge(1),
            0.005);
}

TEST(Optodes, MistakesAreRefused) {
  EXPECT_TRUE(refused(slab_and(optodes + "source: {}"), 9, "either 'source' or 'sources'"));
  EXPECT_TRUE(refused(slab_and("sources: {}"), 7, "at least one"));
  EXPECT_TRUE(refused(slab_and("sources: {a: {power: 1}, b: {}}"), 7, "different units"));
  EXPECT_TRUE(refused(slab_and("records: true"), 7, "needs 'detectors'"));
  EXPECT_TRUE(refused(slab_and("detectors: {d: {position: [0, 0, 0]}}"), 7, "'radius' is missing"));
  EXPECT_TRUE(refused(world("voxels: {shape: [2, 2, 2]}", "source: {snap: true}"), next_line,
                      "no surface"));
}

TEST(Optodes, AreUsersNamesToSet) {
  const std::string text = slab_and(optodes);
  EXPECT_EQ(read_with(text, {{"Detectors.Far.Radius", "3"}}).detectors[1].radius, 3);
  EXPECT_EQ(read_with(text, {{"sources.a.position.1", "3"}}).source.position, (Point{0, 3, 0}));
  EXPECT_TRUE(read_with(text, {{"detectors", "null"}}).detectors.empty());
  EXPECT_TRUE(fails(
      [&] {
        read_with(text, {{"detectors.far.radius", "3"}});
      },
      "--set", "did you mean 'Far'"));
}

std::string jacobian(const std::string& keys) {
  return slab_and(optodes + "tallies: {j: {score: jacobian, " + keys + "}}");
}

TEST(Jacobian, HasTheChosenPairs) {
  using Pairs = std::vector<OptodePair>;
  const auto pairs = [](const std::string& text) {
    return read_back(parse_scenario(text)).tallies[0].pairs;
  };
  EXPECT_EQ(pairs(jacobian("")), (Pairs{{0, 0}, {0, 1}, {1, 0}, {1, 1}}));
  EXPECT_EQ(pairs(jacobian("pairs: [[b, near], [a, Far]]")), (Pairs{{1, 0}, {0, 1}}));
  EXPECT_EQ(pairs(jacobian("pairs: {max_separation: 5}")), (Pairs{{0, 0}, {1, 1}}));
  EXPECT_EQ(pairs(jacobian("pairs: 5 mm")), (Pairs{{0, 0}, {1, 1}}));
  EXPECT_EQ(pairs(slab_and(optodes.substr(optodes.find("detectors")) +
                           "tallies: {j: {score: jacobian, pairs: [Far]}}")),
            (Pairs{{0, 1}}));
  EXPECT_TRUE(refused(jacobian("pairs: [[a, neer]]"), 9, "did you mean 'near'"));
  EXPECT_TRUE(refused(jacobian("pairs: [[a, near], [a, near]]"), 9, "repeats"));
  EXPECT_TRUE(refused(jacobian("pairs: {max_separation: 1}"), 9, "the nearest is 1.01"));
  EXPECT_TRUE(refused(jacobian("bins: {angle: {edges: [0, 90]}}"), 9, "'angle' bins"));
  EXPECT_TRUE(refused(slab_and("tallies: {j: {score: jacobian}}"), 7, "needs 'detectors'"));
  EXPECT_TRUE(
      refused(slab_and("tallies: {j: {score: fluence, pairs: all}}"), 7, "only a jacobian"));
}

TEST(Jacobian, CountsOneSourceInMemoryAndAllInTheFile) {
  const auto bins = [](const std::string& count) {
    return "bins: {x: {from: 0, to: 1, count: 1e5}, y: {from: 0, to: 1, count: " + count + "}}, ";
  };
  const auto footprint = [&](const std::string& count) {
    return estimate_footprint(
        parse_scenario(jacobian(bins(count)) + "sweep: {rng.seed: [1, 2, 3]}"));
  };
  EXPECT_NEAR((footprint("2").memory_bytes - footprint("1").memory_bytes) / 1e5, 2 * 80, 0.1);
  EXPECT_NEAR((footprint("2").file_bytes - footprint("1").file_bytes) / 1e5, 3 * 4 * 88, 0.1);
  // A sparse one needs its tables of pages, and little else.
  EXPECT_NEAR(footprint("1e4").memory_bytes / 1e9, 2 * 0.5, 0.1);
  EXPECT_TRUE(refused(jacobian(bins("3e4")), 9, "the limit is 4000000000 bins"));
  EXPECT_NO_THROW(parse_scenario(jacobian(bins("3e4") + "pairs: [[a, near], [b, near]]")));
}

TEST(Jacobian, MeasuresSeparationFromTheNearestPartOfAMix) {
  const Scenario scenario = parse_scenario(
      slab_and("source: {mix: [{position: [50, 0, 0]}, {position: [-50, 0, 0]}, {weight: 0}]}\n"
               "detectors: {middle: {position: [1, 0, 0], radius: 1}, side: {position: [53, 0, 0], "
               "radius: 1}}\n"
               "tallies: {j: {score: jacobian, pairs: {max_separation: 5}}}"));
  EXPECT_THAT(scenario.tallies[0].pairs, ElementsAre(OptodePair{0, 1}));
}

TEST(Until, WatchesResultsByName) {
  const auto until = [](const std::string& keys) {
    return slab_and(optodes + "tallies: {Total: {score: fluence}}\nuntil: {" + keys + "}");
  };
  const std::string text = until(
      "relative_error: 0.02, above: 0.1, of: [Summary.Absorbed, tallies.Total, detectors, "
      "detectors.Far, tallies.detector_paths]");
  const Scenario scenario = read_with(text, {{"histories", "1e9"}});
  EXPECT_EQ(scenario.batch_size, 10'000U);
  EXPECT_FALSE(scenario.batch_size_was_given);
  const Until read = read_back(scenario).until.value();
  using testing::FieldsAre;
  EXPECT_THAT(read, FieldsAre(0.02,
                              ElementsAre(FieldsAre(true, "absorbed", std::nullopt),
                                          FieldsAre(false, "Total", std::nullopt),
                                          FieldsAre(false, "detectors", std::nullopt),
                                          FieldsAre(false, "detectors", 1U),
                                          FieldsAre(false, "detector_paths", std::nullopt)),
                              0.1, std::nullopt));
  EXPECT_FALSE(read_with(text, {{"until", "null"}}).until);
  EXPECT_TRUE(
      refused(until("relative_error: 0.1, of: tallies.total"), 10, "did you mean 'tallies.Total'"));
  EXPECT_TRUE(refused(until("relative_error: 0.1, of: lost"), 10, "did you mean 'summary.lost'"));
  EXPECT_TRUE(refused(until("relative_error: 1, of: detectors"), 10, "below 1"));
}

}  // namespace
}  // namespace mcsim::test
