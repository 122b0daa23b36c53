// MCX's sources, media formats, detectors and outputs beyond the plain ones, and its text input.
#include <cmath>
#include <fstream>
#include <numbers>

#include "core/io/arrays/formats.hpp"
#include "tests/core/io/import/input_folder.hpp"

namespace mcsim::test {
namespace {

using ::testing::DoubleNear;
using ::testing::ElementsAre;
using ::testing::FloatNear;
using ::testing::Pointwise;

constexpr const char* cube_shapes = R"("Shapes": [{"Grid": {"Tag": 1, "Size": [8, 8, 8]}}])";

struct McxForms : InputFolder {
  McxForms() : InputFolder("forms.json") {}

  /// The parts of an input, each of which goes on after the keys that all have.
  struct Parts {
    std::string source = R"("Pos": [2, 2, 2], "Dir": [0, 0, 1])";
    std::string session{}, domain{}, optode{};
    std::string volume = cube_shapes;
  };

  static std::string input(const Parts& parts) {
    return R"({"Session": {"Photons": 100)" + parts.session +
           R"(}, "Forward": {"T1": 1e-9, "Dt": 1e-9}, "Domain": {"OriginType": 1, "LengthUnit": 2,
"Media": [[0, 0, 1, 1], [1, 10, 0, 1.25], [3, 30, 0.5, 1.5]])" +
           parts.domain + R"(}, "Optode": {"Source": {)" + parts.source + "}" + parts.optode +
           "}, " + parts.volume + "}";
  }

  void expect_source(const std::string& keys, const std::string& yaml,
                     const std::string& aim = "0, 0, 1") {
    Source source = scenario(input({R"("Pos": [2, 2, 2], "Dir": [)" + aim + "], " + keys})).source;
    source.entry = Entry::fresnel;
    EXPECT_EQ(
        source,
        parse_scenario("{histories: 1, materials: {m: {mua: 1}}, geometry: {layers: [{material: m, "
                       "thickness: 1}]}, source: {" +
                       yaml + "}}")
            .source)
        << keys;
  }

  /// Writes an input whose volume is a row of three voxels.
  static std::string row_of(const std::string& format, int count, const std::string& numbers) {
    return input({.source = R"("Pos": [0.5, 0.5, 0], "Dir": [0, 0, 1])",
                  .domain = R"(, "MediaFormat": ")" + format + "\"",
                  .volume = R"("Shapes": {"_ArrayType_": "single", "_ArraySize_": [3, 1, 1, )" +
                            std::to_string(count) + R"(], "_ArrayData_": [)" + numbers + "]}"});
  }
  VoxelGrid grid_of(const std::string& json) {
    return std::get<VoxelGrid>(scenario(json).geometry.shape);
  }

  static auto holds(const std::vector<float>& values) {
    return testing::Pointee(Pointwise(FloatNear(1e-3F), values));
  }

  std::vector<std::string> tally_names(const Parts& parts) {
    std::vector<std::string> names;
    for (const Tally& tally : scenario(input(parts)).tallies) names.push_back(tally.name);
    return names;
  }

  /// Reads the converted scenario, after removing the original.
  Scenario converted(const std::string& json) {
    write_file(file_, json);
    const ConvertedRun run = convert_input(file_, "out.npy").runs.at(0);
    std::filesystem::remove(file_);
    for (const SavedArray& array : run.arrays) {
      std::ofstream stream(folder_ / array.file, std::ios::binary);
      volume_io::write_npy(stream, array.shape, array.values);
    }
    if (run.volume) {
      std::ofstream stream(folder_ / "out.npy", std::ios::binary);
      volume_io::write_npy(stream, run.volume->shape, run.volume->labels);
    }
    return parse_scenario(run.text, folder_ / "out.yaml");
  }
};

TEST_F(McxForms, EveryTypeOfSourceHasItsKeys) {
  const std::string at = "position: [4, 4, 4], ";
  expect_source(R"("Type": "arcsine")",
                at + "spread: {type: table, angles: [0, 180], weights: [1]}");
  expect_source(R"("Type": "cone", "Param1": [1.5707963267948966, 1])",
                at + "spread: {type: table, angles: [0, 90], weights: [1]}");
  expect_source(R"("AngleInverseCDF": [0.25, 0.5])",
                at + "spread: {type: table, angles: [45, 90], weights: [1]}");
  expect_source(R"("AngleInverseCDF": [0.25, 0.5])",
                at + "spread: {type: table, angles: [45, 90], weights: [1, 1]}", "0, 0, 1, 1");
  expect_source(R"("Type": "disk", "Param1": [2, 1])",
                at + "type: disk, radius: 4, inner_radius: 2");
  expect_source(R"("Type": "ring", "Param1": [2, 1, 1.5707963267948966, 0])",
                at + "type: disk, radius: 4, inner_radius: 2, sector: [0, 90]");
  expect_source(R"("Type": "hyperboloid", "Param1": [0.25, 2, 3])",
                at + "type: gaussian, waist: 0.5, focus: 4, rayleigh_range: 6");
  const std::string line = "type: line, position: [6, 4, 4], edge: [4, 0, 0], ";
  expect_source(R"("Type": "line", "Param1": [2])", line + "spread: {type: fan, half_angle: 180}");
  expect_source(R"("Type": "slit", "Param1": [2])", line + "focus: 6", "0, 0, 1, 3");
  expect_source(R"("Type": "slit", "Param1": [2], "Param2": [0.1, 0.2])",
                line + "spread: {type: gaussian, slopes: [0.2, 0.1]}");
  const std::string square =
      "type: rectangle, position: [6, 5, 4], edges: [[4, 0, 0], [0, 2, 0]], ";
  expect_source(R"("Type": "planar", "Param1": [2], "Param2": [0, 1])",
                square + "spread: lambertian", R"(0, 0, 1, "-_Inf_")");
  expect_source(R"("Type": "pencilarray", "Param1": [2, 0, 0, 3], "Param2": [0, 1, 0, 2])",
                square + "pencils: [3, 2]");
  expect_source(R"("Type": "fourier", "Param1": [2, 0, 0, 3.25], "Param2": [0, 1, 0, 1.75])",
                square + "stripes: {cycles: [3, 1], phase: 90, depth: 0.25}");
  expect_source(R"("Type": "fourierx", "Param1": [2, 0, 0, 1], "Param2": [1.5, 2, 0.5, 0.25])",
                square + "stripes: {cycles: [1.5, 2], phase: 180, depth: 0.75}");
  expect_source(
      R"("Type": "fourierx2d", "Param1": [2, 0, 0, 1], "Param2": [1.5, 2, 0.5, 0])",
      square + "stripes: {cycles: [1.5, 0], phase: 90, cross_cycles: [0, 2], cross_phase: -90}");
}

TEST_F(McxForms, AZenithGaussianHasTheMeanAngleOfItsProduct) {
  const AngularSpread table =
      scenario(input({Parts{}.source + R"(, "Type": "zgaussian", "Param1": [0.2])"}))
          .source.spread.value();
  double sum = 0, moment = 0;
  for (std::size_t bin = 0; bin < table.weights.size(); ++bin) {
    sum += table.weights[bin];
    moment += table.weights[bin] * (table.angles[bin] + table.angles[bin + 1]) / 2;
  }
  EXPECT_NEAR(moment / sum * std::numbers::pi / 180, 0.2 * std::sqrt(std::numbers::pi / 2) / 2,
              2e-5);
}

TEST_F(McxForms, SeveralSourcesRunTogetherApartOrAlone) {
  const std::string two = R"("Pos": [[1, 1, 1, 3], [2, 2, 2]], "Dir": [0, 0, 1], "ID": )";
  const Source together = scenario(input({two + "0"})).source;
  ASSERT_EQ(together.mix.size(), 2U);
  EXPECT_EQ(together.mix[0].weight, 0.75);
  const Scenario apart = scenario(input({two + "-1"}));
  ASSERT_EQ(apart.sources.size(), 2U);
  EXPECT_EQ(apart.sources[1].source, scenario(input({two + "2"})).source);
  EXPECT_EQ(apart.sources[1].source.position, (Point{4, 4, 4}));
  EXPECT_THAT(refusal(input({two + "3"})),
              testing::HasSubstr("ID: this must be a whole number from 1 to 2"));
  EXPECT_THAT(refusal(input({with(two, "3]", "-3]") + "0"})),
              testing::HasSubstr("a negative weight"));
}

TEST_F(McxForms, PatternsLieTogetherInEachPixel) {
  const std::string data = Parts{}.source + R"(, "SrcNum": 2, "Pattern": {"Data": [1, 2, 3, 4]}, )";
  const Scenario flat = scenario(
      input({data + R"("Type": "pattern", "Param1": [1, 0, 0, 2], "Param2": [0, 1, 0, 1])"}));
  EXPECT_THAT(flat.sources.at(1).source.pattern.weights, ElementsAre(2, 4));
  const std::string deep = input({data + R"("Type": "pattern3d", "Param1": [1, 1, 2])"});
  for (const Scenario& read : {scenario(deep), converted(deep)}) {
    const SourceMap& map = read.sources.at(1).source.map.value();
    EXPECT_THAT(map.weights, holds({2, 4}));
    EXPECT_EQ(map.origin + map.size(), (Point{6, 6, 8}));
  }
}

TEST_F(McxForms, ContinuousMediaBecomeMaps) {
  const std::string floats = row_of("asgn_float", 4, "1, 2, 0.5, 1.5, 3, 4, 0, 1.25, 5, 6, 0, 1");
  EXPECT_THAT(grid_of(floats).maps.mus.values, holds({2, 4, 6}));
  EXPECT_THAT(std::get<VoxelGrid>(converted(floats).geometry.shape).maps.n.values,
              holds({1.5, 1.25, 1}));
  // 15360 and 16384 are the halves 1 and 2, which are for a voxel of 2 mm.
  const VoxelGrid halves = grid_of(row_of("muamus_half", 2, "15360, 16384, 0, 0, 16384, 15360"));
  EXPECT_THAT(halves.maps.mua.values, holds({0.5, 0, 1}));
  EXPECT_EQ((*halves.cells.values)[1], 0);
  EXPECT_THAT(grid_of(row_of("muamus_short", 2, "65535, 0, 1, 13107, 32768, 0")).maps.mus.values,
              holds({10, 14, 10}));
  EXPECT_THAT(grid_of(row_of("asgn_byte", 4, "1, 0, 0, 127, 1, 0, 0, 0, 1, 0, 0, 0")).maps.n.values,
              holds({1.5, 1.25, 1.25}));
  EXPECT_THAT(grid_of(row_of("labelplus", 2, "16385, 16384, 2, 15360, 1, 0")).maps.mus.values,
              holds({1, 30, 10}));
  const std::string mixed = row_of("mixlabel", 2, "513, 8192, 513, 0, 513, 32767");
  EXPECT_THAT(grid_of(mixed).maps.mua.values, holds({1.5, 1, 3}));
  EXPECT_THAT(grid_of(mixed).maps.g.values, holds({0.25, 0, 0.5}));
  EXPECT_THAT(read(mixed).warnings, ElementsAre(testing::HasSubstr("approximated")));
}

TEST_F(McxForms, NotANumberInARawFileIsTheOutside) {
  const std::array values{0.5F, NAN, 0.F};
  write_file(folder_ / "mua.bin",
             std::string(reinterpret_cast<const char*>(values.data()), sizeof values));
  const VoxelGrid grid = grid_of(
      input({.source = R"("Pos": [0.5, 0.5, 0], "Dir": [0, 0, 1])",
             .domain = R"(, "MediaFormat": "mua_float", "Dim": [3, 1, 1], "VolumeFile": "mua.bin")",
             .volume = R"("Shapes": [])"}));
  EXPECT_THAT(*grid.cells.values, ElementsAre(2, 0, 2));
  EXPECT_THAT(grid.maps.mua.values, holds({0.5, 0, 0}));
}

TEST_F(McxForms, SplitVoxelsKeepTheirPlanes) {
  // The middle voxel is parted at a fifth of its length, with label 2 toward +x.
  const std::string json =
      row_of("svmc", 8,
             "1, 0, 0, 0, 0, 0, 0, 0, 1, 2, 51, 127, 127, 255, 127, 127, 2, 0, 0, 0, 0, 0, 0, 0");
  for (const Scenario& read : {parse_scenario(scenario_text(scenario(json))), converted(json)}) {
    EXPECT_EQ(read.geometry.material_at({2.38, 1, 1}), 1);
    EXPECT_EQ(read.geometry.material_at({2.42, 1, 1}), 2);
  }
}

TEST_F(McxForms, AnInverseDistributionBecomesThePhaseFunction) {
  const Scenario read = scenario(input({.domain = R"(, "InverseCDF": [0, 0.8, 0.8, 1])"}));
  // Each fifth is even between its two cosines.
  for (const int label : {1, 2})
    EXPECT_NEAR(phase_steps(read.materials.at(label).phase).mean_cosine(),
                (-0.5 + 0.4 + 0.8 + 0.9 + 1) / 5, 5e-4);
}

TEST_F(McxForms, DetectorsAreRingsOrWholeFaces) {
  const std::vector<Detector> detectors =
      scenario(input({.session = R"(, "BCFlags": "______000001")",
                      .optode = R"(, "Detector": [[4, 4, 0, -1], [4, 4, 0, 3]])"}))
          .detectors;
  ASSERT_EQ(detectors.size(), 2U);
  EXPECT_EQ(detectors[0].name, "2");
  EXPECT_EQ(detectors[0].inner_radius, 2);
  EXPECT_EQ(detectors[1].name, "z_max");
  EXPECT_EQ(detectors[1].position, (Point{8, 8, 16}));
  EXPECT_THAT(refusal(input({.optode = R"(, "Detector": [[5, 4, 0, -1], [4, 4, 0, 3]])"})),
              testing::HasSubstr("same centre"));
}

TEST_F(McxForms, OutputsBecomeTallies) {
  const std::string detector = R"(, "Detector": [[4, 4, 0, 1]])",
                    replay = R"(, "RNGSeed": "old.mch")";
  const std::string modulated = Parts{}.source + R"(, "Frequency": 1e8)";
  EXPECT_THAT(tally_names({.session = R"(, "OutputType": "L", "DoSaveRef": 1)"}),
              ElementsAre("fluence", "escape"));
  EXPECT_THAT(tally_names({.session = R"(, "OutputType": "wp")" + replay, .optode = detector}),
              ElementsAre("jacobian", "jacobian_mus"));
  EXPECT_THAT(tally_names({modulated, R"(, "OutputType": "rf")" + replay, "", detector}),
              ElementsAre("jacobian", "reading"));
  EXPECT_THAT(scenario(input({modulated})).tallies.at(0).frequencies,
              ElementsAre(DoubleNear(100, 1e-9)));
  EXPECT_THAT(refusal(input({.session = R"(, "OutputType": "j")"})),
              testing::HasSubstr("needs at least one detector"));
  EXPECT_THAT(refusal(input({.session = R"(, "OutputType": "m")"})),
              testing::HasSubstr("momentum transfer"));
}

TEST_F(McxForms, TheTextInputSaysWhatTheJsonDoes) {
  const Scenario expected = scenario(
      input({.source = R"("Pos": [2, 3, 1], "Dir": [0, 0, 1, 5], "Type": "disk", "Param1": [1])",
             .optode = R"(, "Detector": [[4, 4, 0, 1], [1, 1, 0, 0.5]])"}));
  const std::string text =
      "100 photons\r\n-1\r\n2 3 1 1 # from 0\r\n0 0 1 5\r\n0 1e-9 1e-9\r\n\r\nlabels.bin\r\n"
      "2 8 1 8\r\n2 8 1 8\r\n2 8 1 8\r\n2\r\n10 0 1 1.25\r\n30 0.5 3 1.5\r\n2 1\r\n4 4 0\r\n1 1 0 "
      "0.5\r\ndisk\r\n1 0 0 0\r\n0 0 0 0";
  file_ = folder_ / "forms.inp";
  EXPECT_THAT(refusal(text), testing::StartsWith(":7: Domain.VolumeFile: cannot read"));
  write_file(folder_ / "labels.bin", std::string(512, '\1'));
  EXPECT_EQ(scenario_text(scenario(text)), scenario_text(expected));
  EXPECT_THAT(refusal(with(text, "30 0.5", "30 0,5")),
              testing::StartsWith(":13: this line has a comma within a number"));
  write_file(folder_ / "labels.bin", std::string(511, '\1') + '\2');
  EXPECT_EQ(grid_of(text).cells.values->back(), 3);
}

}  // namespace
}  // namespace mcsim::test
