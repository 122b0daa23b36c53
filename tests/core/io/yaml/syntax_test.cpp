// How keys, names, files, aliases and overrides are read, whatever they stand for.
#include <filesystem>

#include "core/scenario/parse_number.hpp"
#include "tests/core/io/hdf5/scratch_folder.hpp"
#include "tests/core/io/yaml/slab.hpp"

namespace mcsim::test {
namespace {

std::string resolved(const std::string& text) { return scenario_text(parse_scenario(text)); }

std::string with_materials(const std::string& lines) {
  return slab_with("  tissue: {mua: 1, mus: 9, g: 0.75}\n", lines + "\n");
}

std::string with_edges(const std::string& list) {
  return slab_and("tallies: {a: {score: fluence, bins: {z: {edges: " + list + "}}}}");
}

testing::AssertionResult override_refused(const std::string& path, const std::string& value,
                                          const std::string& cause) {
  return fails(
      [&] {
        parse_scenario(slab_text, "in.yaml", {{path, value, "--set"}});
      },
      "--set", cause);
}

TEST(ScenarioKeys, MatchInAnyCase) {
  EXPECT_EQ(resolved(slab_with("geometry", "GEOMETRY") + "Source: {TYPE: Pencil}"),
            resolved(slab_text));
}

TEST(ScenarioKeys, SuggestTheNearestWord) {
  EXPECT_TRUE(refused(slab_with("mua", "mau"), 3, "unknown key 'mau'; did you mean 'mua'?"));
  EXPECT_TRUE(refused(slab_with("histories", "history"), 1, "did you mean 'histories'"));
  EXPECT_TRUE(refused(slab_with("mua: 1", "mua:1"), 3, "needs a space"));
}

TEST(ScenarioKeys, SuggestNoWordThatIsFar) {
  EXPECT_TRUE(refused(slab_and("colour: 800"), 7, "unknown key 'colour' (valid: "));
  EXPECT_TRUE(refused(slab_and("source: {flavour: 1}"), 7, "unknown key 'flavour' (valid: "));
  EXPECT_TRUE(refused(slab_with("mua", "q"), 3, "unknown key 'q' (valid: mua, "));
  EXPECT_TRUE(
      refused(slab_with("material: tissue", "material: bone"), 6, "'bone' (valid: tissue)"));
  for (const auto& [typed, meant] : {std::pair{"dir", "direction"},
                                     {"postion", "position"},
                                     {"angle", "half_angle"},
                                     {"radius_mm", "radius"}}) {
    EXPECT_TRUE(refused(slab_and("source: {" + std::string(typed) + ": 1}"), 7,
                        "did you mean '" + std::string(meant) + "'"));
  }
}

TEST(ScenarioNumbers, AreRoundedCorrectlyAndNeverOverflow) {
  EXPECT_EQ(parse_double("9007199254740993"), 0x1p53);
  EXPECT_EQ(parse_double("5e-324"), 0x1p-1074);
  for (const char* text : {"", "1e999", "1e-999", "0x10", " 1", "1,5", "nan", "1e"})
    EXPECT_FALSE(parse_double(text)) << text;
  std::string_view text = "1.5min";
  EXPECT_EQ(take_double(text), 1.5);
  EXPECT_EQ(text, "min");
}

TEST(ScenarioKeys, CannotRepeat) {
  EXPECT_TRUE(refused(slab_and("Histories: 5"), 7, "repeated; it is also on line 1"));
  EXPECT_TRUE(refused(with_materials("  tissue: {}\n  tissue: {}"), 4, "repeated"));
}

TEST(ScenarioNames, MatchExactly) {
  EXPECT_TRUE(
      refused(slab_with("material: tissue", "material: Tissue"), 6, "did you mean 'tissue'"));
  const Scenario scenario = parse_scenario(with_materials("  Tissue: {}\n  tissue: {}"));
  EXPECT_EQ(stack_of(scenario).layers.at(0).material, 1U);
}

TEST(ScenarioNames, MustSuitAResultFile) {
  const auto with_tally = [](const std::string& name) {
    return slab_and("tallies:\n  " + name + ": {score: fluence}");
  };
  EXPECT_TRUE(refused(with_tally("a.b"), 8, "cannot hold"));
  EXPECT_TRUE(refused(with_tally("a/b"), 8, "cannot hold"));
  EXPECT_TRUE(refused(with_tally("\"a\\0b\""), 8, "control characters"));
  EXPECT_TRUE(refused(with_tally("''"), 8, "empty"));
  EXPECT_TRUE(refused(with_tally("null"), 8, "in quotes"));
  EXPECT_TRUE(refused(with_tally("s\xE4tze"), 8, "UTF-8"));
  EXPECT_TRUE(refused(with_tally(std::string(256, 'a')), 8, "longer than"));
  EXPECT_TRUE(refused(with_tally("detectors"), 8, "reserved"));
  EXPECT_TRUE(refused(with_tally("detector_times"), 8, "reserved"));
}

TEST(ScenarioText, NeverMisreadsADecimalComma) {
  EXPECT_TRUE(refused(slab_with("0.75", "0,75"), 3, "decimal point"));
  EXPECT_TRUE(refused(slab_with("0.2", "0,2 mm"), 6, "decimal point"));
  EXPECT_TRUE(refused(with_materials("  tissue:\n    mua: 1,5"), 4, "decimal point"));
  EXPECT_TRUE(refused(slab_and("source: {position: [0, 0, 0,5]}"), 7, "decimal point"));
  EXPECT_TRUE(refused(with_edges("[0, 1,5, 7]"), 7, "'1,5' could be one number or two"));
  EXPECT_EQ(resolved(with_edges("[0,1,\n  5,7]")), resolved(with_edges("[0, 1, 5, 7]")));
}

TEST(ScenarioText, TakesWindowsFilesAndDocumentMarkers) {
  std::string windows = "\xEF\xBB\xBF";
  for (const char byte : std::string(slab_text))
    windows += byte == '\n' ? "\r\n" : std::string{byte};
  EXPECT_EQ(resolved(windows), resolved(slab_text));
  EXPECT_TRUE(refused(windows + "sorce: {}\r\n", 7, "did you mean 'source'"));
  EXPECT_EQ(resolved("---\n" + slab_and("---")), resolved(slab_text));
}

TEST(ScenarioText, NamesWhatIsBroken) {
  EXPECT_TRUE(refused("", 1, "empty"));
  EXPECT_TRUE(refused("# a comment\n", 1, "empty"));
  EXPECT_TRUE(refused("1.0 # an MCML file\n", 1, "not a scenario"));
  EXPECT_TRUE(refused(slab_with("  tissue", "\ttissue"), 3, "tab"));
  EXPECT_TRUE(refused(slab_with("    - ", "\t- "), 6, "tab"));
  EXPECT_TRUE(refused(slab_and("---\nhistories: 5"), 8, "second YAML document"));
  EXPECT_TRUE(refused("# a comment\rhistories: 1\r", 1, "carriage return"));
  EXPECT_TRUE(refused(slab_with(" 1000", "\u00A01000"), 2, "line 1 has a no-break space"));
  EXPECT_TRUE(refused(",", 1, "second YAML document"));
  EXPECT_TRUE(refused(slab_with("0.75}", "0.75"), 4, "bracket from line 3"));
  EXPECT_TRUE(refused(slab_and("source: !include beam.yaml"), 7, "'!include'"));
}

TEST(ScenarioFile, NamesWhyItCannotBeRead) {
  const std::string folder = MCSIM_SOURCE_DIR "/configs";
  const std::string missing = folder + "/missing.yaml";
  EXPECT_TRUE(fails([&] { read_scenario(folder); }, folder, "directory"));
  EXPECT_TRUE(fails([&] { read_scenario(missing); }, missing, "No such file"));
}

TEST(ScenarioAliases, MergeWithOwnKeysFirst) {
  const Scenario scenario =
      parse_scenario(with_materials("  tissue: &tissue {mua: 1, mus: 9}\n"
                                    "  glass: &glass {MUA: 2, <<: *tissue, n: 1.5}\n"
                                    "  both: {<<: [*tissue, *glass], mus: 3}"));
  EXPECT_EQ(scenario.materials.at(1).optical.mua, 2);
  EXPECT_EQ(scenario.materials.at(1).optical.mus, 9);
  EXPECT_EQ(scenario.materials.at(2).optical.mua, 1);
  EXPECT_EQ(scenario.materials.at(2).optical.mus, 3);
  EXPECT_EQ(scenario.materials.at(2).optical.n, 1.5);
}

TEST(ScenarioAliases, RefuseMistakes) {
  EXPECT_TRUE(refused(with_materials("  tissue: *nothing"), 3, "anchor"));
  EXPECT_TRUE(refused(with_materials("  tissue: &self {<<: *self}"), 3, "its own anchor"));
  EXPECT_TRUE(refused(with_materials("  tissue: {<<: 1}"), 3, "takes a map"));
  EXPECT_TRUE(refused(with_materials("  tissue: {g: 0, <<: {g: 0, g: 1}}"), 3, "repeated"));
}

TEST(ScenarioOverrides, ReplaceAndAddBeforeChecking) {
  const Scenario scenario = parse_scenario(slab_with("histories: 1000\n", ""), "in.yaml",
                                           {{"histories", "1e6", "-n"},
                                            {"rng.seed", "3", "--set"},
                                            {"RNG.Seed", "7", "--seed"},
                                            {"Materials.tissue.MUA", "5 /cm", "--set"},
                                            {"materials.Tissue", "{n: 1.5}", "--set"},
                                            {"geometry.layers.0.thickness", "3", "--set"}});
  EXPECT_EQ(scenario.histories, 1'000'000U);
  EXPECT_EQ(scenario.batch_size, default_batch_size(1'000'000));
  EXPECT_EQ(scenario.seed, 7U);
  EXPECT_EQ(scenario.materials.at(0).optical.mua, 0.5);
  EXPECT_EQ(scenario.materials.at(1).optical.n, 1.5);
  EXPECT_EQ(stack_of(scenario).layers.at(0).thickness, 3);
}

TEST(ScenarioOverrides, DoNotLeakThroughAliases) {
  const Scenario scenario = parse_scenario(
      with_materials("  tissue: &base {mua: 1}\n  copy: *base\n  merged: {<<: *base}"), "in.yaml",
      {{"materials.tissue.mua", "2", "--set"}, {"materials.merged.mua", "3", "--set"}});
  EXPECT_EQ(scenario.materials.at(0).optical.mua, 2);
  EXPECT_EQ(scenario.materials.at(1).optical.mua, 1);
  EXPECT_EQ(scenario.materials.at(2).optical.mua, 3);
}

TEST(ScenarioOverrides, AreNamedInTheirMistakes) {
  EXPECT_TRUE(override_refused("histories", "1.5", "a whole number"));
  EXPECT_TRUE(override_refused("histories", "", "not empty"));
  EXPECT_TRUE(override_refused("histories", "[1", "cannot read the YAML"));
  EXPECT_TRUE(override_refused("histories.count", "1", "single value"));
  EXPECT_TRUE(override_refused("rgn.seed", "1", "did you mean 'rng'"));
  EXPECT_TRUE(override_refused("rng..seed", "1", "not a key path"));
  EXPECT_TRUE(override_refused("materials.Tissue.mua", "1", "did you mean 'tissue'"));
  EXPECT_TRUE(override_refused("materials.tissue.musp", "1", "not both"));
  EXPECT_TRUE(override_refused("geometry.layers.1.thickness", "1", "no item '1'"));
}

TEST(ScenarioLimits, RefuseDeepNesting) {
  EXPECT_TRUE(refused(slab_and("source: " + std::string(10'000, '[') + std::string(10'000, ']')), 7,
                      "nested more than"));
}

TEST(ScenarioLimits, RefuseAliasesThatMultiply) {
  std::string list = "source: [&a [" + std::string(1000, 'x') + "]";
  for (char anchor = 'b'; anchor <= 'z'; ++anchor) {
    const std::string previous{'*', static_cast<char>(anchor - 1)};
    list += std::string(", &") + anchor + " [" + previous + ", " + previous + "]";
  }
  EXPECT_TRUE(refused(slab_and(list + "]"), 7, "aliases expand"));
}

TEST(ScenarioLimits, RefuseAHugeFile) {
  const ScratchFolder folder;
  const std::string file = folder / "huge.yaml";
  write_file(file, slab_text);
  std::filesystem::resize_file(file, 17'000'000);
  EXPECT_TRUE(fails([&] { read_scenario(file); }, file, "at most 16 MB"));
}

TEST(ScenarioLimits, NeedAMaterialEvenForAnEmptyGrid) {
  EXPECT_TRUE(refused("histories: 1\nmaterials: {}\ngeometry: {voxels: {shape: [1, 1, 1]}}", 2,
                      "at least one material"));
}

TEST(ScenarioLimits, AllowTheMostMaterialsAndNoMore) {
  std::string materials = "  tissue: {}";
  for (std::size_t index = 1; index < max_materials; ++index) {
    materials += "\n  m" + std::to_string(index) + ": {}";
  }
  const Scenario scenario = parse_scenario(with_materials(materials) + "  below: m65534");
  EXPECT_EQ(stack_of(scenario).below, max_materials - 1);
  EXPECT_TRUE(refused(with_materials(materials + "\n  more: {}"), max_materials + 3, "at most"));
}

}  // namespace
}  // namespace mcsim::test
