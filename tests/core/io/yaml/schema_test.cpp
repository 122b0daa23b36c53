// What each key of a scenario means, and which values it refuses.
#include <filesystem>
#include <limits>
#include <numbers>

#include "tests/core/io/yaml/slab.hpp"

namespace mcsim::test {
namespace {

std::string with_histories(const std::string& count) { return slab_with("1000", count); }
std::string with_thickness(const std::string& value) { return slab_with("0.2", value); }

std::string with_source(const std::string& keys) { return slab_and("source: {" + keys + "}"); }
std::string with_bins(const std::string& score, const std::string& bins) {
  return slab_and("tallies: {map: {score: " + score + ", bins: {" + bins + "}}}");
}

OpticalProperties tissue_of(const std::string& text) {
  return parse_scenario(text).materials.at(0).optical;
}
double thickness_of(const std::string& text) {
  return stack_of(parse_scenario(text)).layers.at(0).thickness;
}

TEST(ScenarioSchema, ReadsTheExampleSlab) {
  const Scenario scenario = read_scenario(MCSIM_SOURCE_DIR "/configs/slab.yaml");
  EXPECT_EQ(scenario.histories, 10'000'000U);
  EXPECT_EQ(scenario.seed, 42U);
  EXPECT_EQ(scenario.materials.at(0).name, "tissue");
  EXPECT_EQ(scenario.materials.at(0).optical.mus, 9);
  EXPECT_EQ(stack_of(scenario).layers.at(0).thickness, 0.2);
  EXPECT_EQ(scenario.tallies.at(1).name, "radial");
  EXPECT_EQ(scenario.tallies.at(1).score, Score::reflectance);
  EXPECT_EQ(scenario.tallies.at(1).axes.at(0).kind, AxisKind::r);
  EXPECT_EQ(scenario.tallies.at(1).axes.at(0).count, 100U);
}

TEST(ScenarioSchema, TakesDefaultsFromTheModel) {
  Scenario expected;
  expected.histories = 1000;
  expected.batch_size = default_batch_size(1000);
  expected.materials = {{"tissue", {.mua = 1, .mus = 9, .g = 0.75}}};
  std::get<LayerStack>(expected.geometry.shape).layers = {{0, 0.2}};
  EXPECT_EQ(scenario_text(parse_scenario(slab_text)), scenario_text(expected));
}

TEST(ScenarioSchema, NamesTheParticles) {
  EXPECT_TRUE(refused(slab_and("particle: Neutron"), 3, "'mua' needs 'particle: optical'"));
  EXPECT_TRUE(refused(slab_and("particle: optic"), 7, "did you mean 'optical'"));
}

TEST(ScenarioSchema, WritesTheFlightInOnlyIfItIsNotTheDefault) {
  const Scenario mix = parse_scenario(with_source("flight_in: Untimed, mix: [{}, {}]"));
  EXPECT_EQ(parse_scenario(scenario_text(mix)).source.flight_in, FlightIn::untimed);
  EXPECT_EQ(scenario_text(parse_scenario(with_source("flight_in: surroundings"))).find("flight_in"),
            std::string::npos);
  EXPECT_TRUE(refused(with_source("mix: [{flight_in: vacuum}]"), 7, "put it beside 'mix'"));
}

TEST(ScenarioCounts, AreExact) {
  EXPECT_EQ(parse_scenario(with_histories("1e10")).histories, 10'000'000'000U);
  EXPECT_EQ(parse_scenario(with_histories("2.5E+6")).histories, 2'500'000U);
  EXPECT_EQ(parse_scenario(with_histories("20_000")).histories, 20'000U);
  EXPECT_EQ(parse_scenario(with_histories("100.0")).histories, 100U);
  EXPECT_EQ(parse_scenario(with_histories("4294967303")).histories, 4'294'967'303U);
  EXPECT_EQ(parse_scenario(slab_and("rng: {seed: 18446744073709551615}")).seed,
            std::numeric_limits<std::uint64_t>::max());
}

TEST(ScenarioCounts, AreWholeAndInRange) {
  for (const char* count : {"1.5", "-1", "0", "1e16", "1e-3", "1e99999999999", "inf", ".nan", "1e",
                            "10k", "1__0", "1,000", "100.000", "1 000", "", "[1]"}) {
    EXPECT_TRUE(refused(with_histories(count), 1, "a whole number from 1")) << count;
  }
  EXPECT_TRUE(refused(slab_and("rng: {seed: 18446744073709551616}"), 7, "a whole number"));
  EXPECT_TRUE(refused(slab_with("histories: 1000\n", ""), 1, "'histories' is missing"));
}

TEST(ScenarioCounts, BoundTheBatches) {
  EXPECT_EQ(parse_scenario(with_histories("1e12\nbatch_size: 1000")).batch_size, 1000U);
  EXPECT_TRUE(refused(with_histories("1e12\nbatch_size: 999"), 2, "at least 1000"));
  EXPECT_TRUE(refused(with_histories("1e12\nbatch_size: 2e9"), 2, "to 1000000000"));
}

TEST(ScenarioRng, ChoosesAnEngineAndDrawsASeed) {
  const std::string text = slab_and("rng: {engine: PHILOX, seed: Random}");
  const Scenario scenario = parse_scenario(text);
  EXPECT_EQ(scenario.engine, "philox");
  EXPECT_TRUE(scenario.seed_was_drawn);
  EXPECT_NE(scenario.seed, parse_scenario(text).seed);
  EXPECT_EQ(parse_scenario(scenario_text(scenario)).seed, scenario.seed);
  EXPECT_TRUE(refused(slab_and("rng: {engine: filox}"), 7, "did you mean 'philox'"));
  EXPECT_TRUE(refused(slab_and("rng: {seed: rnadom}"), 7, "did you mean 'random'"));
}

TEST(ScenarioUnits, ConvertWithoutRounding) {
  for (const char* length :
       {"200 um", "200\u00B5m", "200 \u03BCm", "2e5nm", "0.2 mm", ".02 CM", "2e-4\u00A0m"}) {
    EXPECT_EQ(thickness_of(with_thickness(length)), 0.2) << length;
  }
  for (const char* mua : {"7 /cm", "7/cm", "7 1/cm", "7 cm^-1", "7cm-1", "700 /m", "0.7 /mm"}) {
    EXPECT_EQ(tissue_of(with_tissue(std::string("mua: ") + mua)).mua, 0.7) << mua;
  }
  for (const char* time : {"5e5 fs", "500ps", "0.5 ns", "5e-4 us", "5e-7 ms", "5e-10 s"}) {
    const std::string text = slab_and(std::string("cutoff: {time: ") + time + "}");
    EXPECT_EQ(parse_scenario(text).cutoff.time, 0.5) << time;
  }
  EXPECT_DOUBLE_EQ(parse_scenario(with_source("type: cone, half_angle: 1 rad")).source.half_angle,
                   180 / std::numbers::pi);
}

TEST(ScenarioUnits, StayInTheFilesOwnLength) {
  const Scenario scenario =
      parse_scenario(with_tissue("mua: 1, mus: 9 /mm") + "units: {length: cm}\n" +
                     "source: {position: [3 mm, 1, 0]}");
  EXPECT_EQ(scenario.length_unit.in_mm, 10);
  EXPECT_EQ(scenario.materials[0].optical.mua, 1);
  EXPECT_EQ(scenario.materials[0].optical.mus, 90);
  EXPECT_EQ(scenario.source.position, (Point{0.3, 1, 0}));
}

TEST(ScenarioUnits, MustHaveTheRightDimension) {
  EXPECT_TRUE(refused(with_thickness("2 ns"), 6, "must be a length"));
  EXPECT_TRUE(refused(with_thickness("2 /cm"), 6, "must be a length"));
  EXPECT_TRUE(refused(with_tissue("mua: 2 cm"), 3, "must be an inverse length"));
  EXPECT_TRUE(refused(with_tissue("g: 0.5 mm"), 3, "no unit"));
}

TEST(ScenarioMaterials, DeriveMusFromMusp) {
  EXPECT_EQ(tissue_of(with_tissue("musp: 2, g: 0.75")).mus, 8);
  EXPECT_TRUE(refused(with_tissue("musp: 0, g: 1"), 3, "at g = 1"));
  EXPECT_TRUE(refused(with_tissue("mus: 1,\n    musp: 1"), 4, "either 'mus' or 'musp'"));
}

TEST(ScenarioMaterials, StayWithinTheirRanges) {
  EXPECT_EQ(tissue_of(with_tissue("g: -1")).g, -1);
  EXPECT_EQ(tissue_of(with_tissue("g: 1")).g, 1);
  for (const char* keys : {"g: 1.01", "mua: -1", "mus: 1e13", "mus: 1e999", "n: 0", "n: 1e3",
                           "mua: inf", "mua: .nan", "mua: nan", "mua: "}) {
    EXPECT_TRUE(refused(with_tissue(keys), 3, "must be")) << keys;
  }
}

TEST(ScenarioGeometry, ReadsItsSurroundings) {
  const Scenario scenario = parse_scenario(slab_with(
      "geometry:\n",
      "  glass: {n: 1.5}\ngeometry:\n  outside: glass\n  below: tissue\n  fresnel: No\n"));
  EXPECT_EQ(scenario.geometry.outside, 1U);
  EXPECT_EQ(stack_of(scenario).below, 0U);
  EXPECT_FALSE(stack_of(scenario).above);
  EXPECT_FALSE(scenario.geometry.fresnel);
}

TEST(ScenarioGeometry, AllowsAHalfSpaceWhereHistoriesEnd) {
  for (const char* spelling : {"inf", ".inf", "Infinity"}) {
    EXPECT_EQ(thickness_of(with_thickness(spelling)), infinity);
  }
  EXPECT_EQ(thickness_of(with_thickness("1e8 cm")), 1e9);
  std::string clear = with_thickness("inf");
  clear.replace(clear.find("mua: 1"), 6, "mua: 0");
  EXPECT_TRUE(refused(clear, 6, "set cutoff.time"));
  EXPECT_EQ(thickness_of(clear + "cutoff: {time: 5}"), infinity);
}

TEST(ScenarioGeometry, RefusesImpossibleLayers) {
  const std::string another = "    - {material: tissue, thickness: 0.1}";
  EXPECT_TRUE(refused(with_thickness("inf") + another, 6, "only the last layer"));
  EXPECT_TRUE(refused(with_thickness("1e8") + another, 7, "too thin"));
  EXPECT_TRUE(refused(with_thickness("1e12") + another, 7, "deeper than"));
  EXPECT_TRUE(refused(with_thickness("0"), 6, "'thickness' must be"));
  EXPECT_TRUE(refused(slab_with(", thickness: 0.2", ""), 6, "'thickness' is missing"));
  EXPECT_TRUE(refused(slab_with("- {material: tissue, thickness: 0.2}", "[]"), 5, "at least one"));
}

TEST(ScenarioSource, ReadsTheKeysOfItsType) {
  const Source cone =
      parse_scenario(
          with_source("type: cone, half_angle: 30, radius: 2, direction: [1, 0, 2], entry: direct"))
          .source;
  EXPECT_EQ(cone.type, SourceType::cone);
  EXPECT_EQ(cone.half_angle, 30);
  EXPECT_EQ(cone.radius, 2);
  EXPECT_EQ(cone.direction, (Point{1, 0, 2}));
  EXPECT_EQ(cone.entry, Entry::direct);
  EXPECT_EQ(parse_scenario(with_source("type: gaussian, waist: 50 um")).source.waist, 0.05);
}

TEST(ScenarioSource, RefusesMistakes) {
  EXPECT_TRUE(refused(with_source("radius: 1"), 7, "does not belong to a source of type 'pencil'"));
  EXPECT_TRUE(refused(with_source("type: gaussian, radius: 1"), 7, "does not belong"));
  EXPECT_TRUE(refused(with_source("type: disk"), 7, "'radius' is missing"));
  EXPECT_TRUE(refused(with_source("type: disc"), 7, "did you mean 'disk'"));
  EXPECT_TRUE(refused(with_source("type: cone, half_angle: 181"), 7, "from 0 to 180"));
  EXPECT_TRUE(refused(with_source("direction: [0, 0, 0]"), 7, "cannot be zero"));
  EXPECT_TRUE(refused(with_source("position: [0, 0]"), 7, "three numbers"));
}

TEST(ScenarioTallies, SortTheirAxes) {
  const std::string bins =
      "r: {edges: [0, 1, 1 cm]}, material: all, t: {from: 0, to: 500 ps, count: 5}";
  const std::vector<Axis> axes = parse_scenario(with_bins("fluence", bins)).tallies.at(0).axes;
  ASSERT_EQ(axes.size(), 3U);
  EXPECT_EQ(axes[0].kind, AxisKind::t);
  EXPECT_EQ(axes[0].to, 0.5);
  EXPECT_EQ(axes[1].kind, AxisKind::material);
  EXPECT_EQ(axes[1].count, 1U);
  EXPECT_EQ(axes[2].edges, (std::vector<double>{0, 1, 10}));
  EXPECT_EQ(axes[2].count, 2U);
  EXPECT_EQ(axes[2].to, 10);
}

TEST(ScenarioTallies, RefuseAxesThatDoNotSuit) {
  const std::string one_bin = "{edges: [0, 1]}";
  EXPECT_TRUE(refused(with_bins("fluence", "angle: " + one_bin), 7, "only reflectance"));
  EXPECT_TRUE(refused(with_bins("transmittance", "z: " + one_bin), 7, "no 'z' bins"));
  EXPECT_TRUE(refused(with_bins("fluence", "y: " + one_bin + ", r: " + one_bin), 7, "not both"));
  EXPECT_TRUE(refused(with_bins("reflectance", "angle: {edges: [0, 91]}"), 7, "from 0 to 90"));
  EXPECT_TRUE(refused(with_bins("fluence", "r: {edges: [-1, 1]}"), 7, "from 0 to"));
  EXPECT_TRUE(refused(with_bins("fluence", "material: tissue"), 7, "(valid: all)"));
}

TEST(ScenarioTallies, RefuseBadBins) {
  const auto with_z = [](const std::string& keys) {
    return with_bins("fluence", "z: {" + keys + "}");
  };
  EXPECT_TRUE(refused(with_z("from: 1, to: 1, count: 2"), 7, "greater than 'from'"));
  EXPECT_TRUE(refused(with_z("from: 0, to: inf, count: 2"), 7, "finite"));
  EXPECT_TRUE(refused(with_z("from: 1000, to: 1001, count: 1e5"), 7, "too narrow"));
  EXPECT_TRUE(refused(with_z("edges: [1, 1.00000001]"), 7, "too narrow"));
  EXPECT_TRUE(refused(with_z("edges: [0, 2, 1]"), 7, "must rise"));
  EXPECT_TRUE(refused(with_z("edges: [0]"), 7, "a list of 2 to"));
  EXPECT_TRUE(refused(with_z("edges: [0, 1], count: 1"), 7, "not both"));
  EXPECT_EQ(parse_scenario(with_z("from: 0, to: 1, count: 1e7")).tallies.at(0).bins(), 1e7);
}

TEST(ScenarioTallies, RefuseTooManyBinsWithTheirBytes) {
  const std::string cube = "x: &axis {from: 0, to: 1, count: 100000}, y: *axis, z: *axis";
  EXPECT_TRUE(refused(with_bins("fluence", cube), 7, "'map'"));
  EXPECT_TRUE(refused(with_bins("fluence", cube), 7, " PB "));
  EXPECT_TRUE(refused(
      slab_and(
          "tallies:\n"
          "  a: &tally {score: fluence, bins: {x: &axis {from: 0, to: 1, count: 5e4}, y: *axis}}\n"
          "  b: *tally"),
      9, "'b'"));
}

TEST(ScenarioEndings, AreReadAndChecked) {
  const Scenario scenario = parse_scenario(
      slab_and("cutoff: {collisions: 1e3, reflections: 7}\nroulette: {below: 0, survival: 0.5}"));
  EXPECT_EQ(scenario.cutoff.collisions, 1000U);
  EXPECT_EQ(scenario.cutoff.reflections, 7U);
  EXPECT_EQ(scenario.roulette.below, 0);
  EXPECT_EQ(scenario.roulette.survival, 0.5);
  EXPECT_TRUE(refused(slab_and("cutoff: {time: 0}"), 7, "'time' must be"));
  EXPECT_TRUE(refused(slab_and("roulette: {survival: 1}"), 7, "'survival' must be"));
  EXPECT_TRUE(refused(slab_and("roulette: {below: 0.5}"), 7, "cannot exceed"));
}

TEST(ScenarioExamples, AllReadAndWriteBack) {
  for (const auto& file : std::filesystem::directory_iterator(MCSIM_SOURCE_DIR "/configs")) {
    if (file.path().extension() != ".yaml") continue;
    const std::string text = scenario_text(read_scenario(file.path()));
    EXPECT_EQ(scenario_text(parse_scenario(text)), text) << file.path();
  }
}

}  // namespace
}  // namespace mcsim::test
