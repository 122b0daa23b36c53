// Collimated and mixed sources, and splitting, which every particle has.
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
       std::map<std::string, std::string>{{"true", "'auto' or"},
                                          {"{z: [0, 1], importance: [1, 2]}", "a list of 3 edges"},
                                          {"{z: [1, 0], importance: [1]}", "must rise"},
                                          {"{z: [0, 1], importance: [0]}", "must be from"}}) {
    EXPECT_TRUE(refused(slab_and("splitting: " + value), 7, cause)) << value;
  }
}

TEST(ScenarioSplitting, NeedsADepthInAHalfSpace) {
  const std::string text = slab_with("0.2", "inf") + "splitting: auto\n";
  EXPECT_TRUE(refused(text, 7, "a tally with 'z' bins"));
  read_twice(text + "tallies: {a: {score: fluence, bins: {z: {edges: [0, 9]}}}}");
}

}  // namespace
}  // namespace mcsim::test
