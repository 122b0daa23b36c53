// Collimated and mixed sources, and splitting, which every particle has.
#include "core/scenario/steering.hpp"
#include "tests/core/io/hdf5/scratch_folder.hpp"
#include "tests/core/io/yaml/particles.hpp"

namespace mcsim::test {
namespace {

TEST(ScenarioCollimated, LaysItsFieldAcrossTheBeam) {
  const std::string text = slab_and("source: {type: collimated, size: [4, 2 cm], distance: 1}");
  const Source source = read_twice(text).source;
  EXPECT_EQ(source.edges, (std::array<Point, 2>{{{4, 0, 0}, {0, 20, 0}}}));
  expect_sweeps(text, "source.direction.0", "0", "1");
  EXPECT_TRUE(refused(slab_and("source: {type: collimated, size: [4, 21], distance: 1}"), 7,
                      "at least 1.05"));
  EXPECT_TRUE(refused(slab_and("source: {type: collimated, distance: 1}"), 7, "'size' is missing"));
}

TEST(ScenarioMix, SharesItsHistoriesByWeight) {
  const std::string text = slab_and(
      "sources: {a: {power: 2}, b: {power: 1, entry: direct, mix: [{weight: 3, type: disk, radius: "
      "1}, {}]}}");
  const Source mix = read_twice(text).sources[1].source;
  EXPECT_EQ(mix.entry, Entry::direct);
  EXPECT_EQ(mix.mix[0].radius, 1);
  EXPECT_EQ(mix.mix[1].weight, 0.25);
  expect_sweeps(text, "sources.b.mix.0.weight", "2", "5");
  for (const auto& [source, cause] : std::map<std::string, std::string>{
           {"mix: []", "a list of 1 to 1024"},
           {"mix: [{weight: 0}]", "above 0"},
           {"mix: [{mix: [{}]}]", "cannot be a mix itself"},
           {"mix: [{power: 1}]", "put it beside 'mix'"},
           {"mix: [{}], type: disk", "belongs to a part"},
           {"mix: [{type: fiber, radius: 1, na: 2}]", "refractive index at the source"},
           {"weight: 1", "only the parts of a 'mix'"}}) {
    EXPECT_TRUE(refused(slab_and("source: {" + source + "}"), 7, cause)) << source;
  }
}

TEST(ScenarioMix, ImagesOfItsPartsHaveChecksums) {
  const ScratchFolder folder;
  const auto identity = [&](const char* pixels) {
    write_file(folder / "a.csv", pixels);
    return identity_of(
        parse_scenario(slab_and("source: {mix: [{}, {type: pattern, size: [1, 1], image: a.csv}]}"),
                       folder / "in.yaml"));
  };
  EXPECT_TRUE(
      difference(identity("1 2"), identity("1 3")).value().starts_with("source.mix.1.image"));
}

TEST(ScenarioSplitting, TakesAllEdgesOrTheInnerOnes) {
  const auto zones = [](const std::string& value) {
    return read_twice(slab_and("splitting: " + value)).splitting.value();
  };
  EXPECT_TRUE(zones("auto").automatic);
  EXPECT_EQ(zones("{z: [0, 100 um, 1], importance: [1, 2]}").edges,
            (std::vector<double>{0, 0.1, 1}));
  const std::string inner = "{z: [0.1], importance: [1, 2]}";
  EXPECT_EQ(zones(inner).edges.size(), 3);
  EXPECT_EQ(zones(inner).edges[1], 0.1);
  expect_sweeps(slab_and("splitting: " + inner), "splitting.z.0", "0.05", "0.1");
  read_twice(slab_and("splitting: auto\nuntil: {relative_error: 0.1, of: summary.splits_capped}"));
  for (const auto& [value, cause] :
       std::map<std::string, std::string>{{"true", "'auto', {toward"},
                                          {"{toward: tallies.none}", "tallies.none"},
                                          {"{toward: []}", "at least one result"},
                                          {"{toward: summary.absorbed, importance: [1]}", "toward"},
                                          {"{z: [0, 1], importance: [1, 2]}", "a list of 3 edges"},
                                          {"{z: [1, 0], importance: [1]}", "must rise"},
                                          {"{z: [0, 1], importance: [0]}", "must be from"}}) {
    EXPECT_TRUE(refused(slab_and("splitting: " + value), 7, cause)) << value;
  }
}

TEST(ScenarioSplitting, NamesItsTargetsAsUntilDoes) {
  const Scenario scenario = read_twice(slab_and(
      "detectors: {a: {position: [1, 0, 0], radius: 1}, b: {position: [9, 0, 0], radius: 1}}\n"
      "splitting: {toward: [detectors.b, summary.transmitted]}\n"
      "until: {relative_error: 0.1, of: detectors, max_separation: 0.5 cm}"));
  const std::vector<Watched> targets = targets_of(scenario);
  ASSERT_EQ(targets.size(), 2U);
  EXPECT_EQ(targets[0].detector, 1U);
  EXPECT_TRUE(targets[1].in_summary);
  ASSERT_EQ(until_of_case(scenario).of.size(), 1U);
  EXPECT_EQ(until_of_case(scenario).of[0].detector, 0U);
  EXPECT_TRUE(
      refused(slab_and("until: {relative_error: 0.1, of: summary.absorbed, max_separation: 5}"), 7,
              "must have 'detectors'"));
}

TEST(ScenarioPoints, AreOneOrAListAndOnlyForFluence) {
  const std::string neutrons =
      "particle: neutron\nhistories: 1\nmaterials: {m: {total: 1}}\n"
      "geometry: {layers: [{material: m, thickness: 1}]}\ntallies:\n  p: ";
  EXPECT_EQ(read_twice(neutrons + "{score: fluence, at: [1, 2, 3 cm]}").tallies[0].at,
            (std::vector<Point>{{1, 2, 30}}));
  EXPECT_EQ(
      read_twice(neutrons + "{score: fluence, at: [[1, 2, 3], [0, 0, 1]], bins: {group: all}}")
          .tallies[0]
          .bins(),
      2);
  EXPECT_TRUE(refused(neutrons + "{score: absorption, at: [1, 2, 3]}", 6, "fluence"));
  EXPECT_TRUE(refused(neutrons + "{score: fluence, at: []}", 6, "1 to 4096 points"));
  EXPECT_TRUE(refused(neutrons + "{score: fluence, at: [1, 2, 3], bins: {material: all}}", 6,
                      "no 'material' bins"));
  EXPECT_TRUE(refused(slab_and("tallies: {p: {score: fluence, at: [1, 2, 3]}}"), 7, "'radius'"));
}

TEST(ScenarioSplitting, NeedsADepthInAHalfSpace) {
  const std::string text = slab_with("0.2", "inf") + "splitting: auto\n";
  EXPECT_TRUE(refused(text, 7, "a tally with 'z' bins"));
  read_twice(text + "tallies: {a: {score: fluence, bins: {z: {edges: [0, 9]}}}}");
}

}  // namespace
}  // namespace mcsim::test
