// Reading the inputs of MCX.
#include <fstream>

#include "core/io/arrays/formats.hpp"
#include "tests/core/io/import/input_folder.hpp"

namespace mcsim::test {
namespace {

using ::testing::AllOf;
using ::testing::ElementsAre;
using ::testing::HasSubstr;
using ::testing::StartsWith;

const std::string grid = R"([{"Grid": {"Tag": 1, "Size": [8, 6, 4]}}])";
const std::string pencil = R"("Pos": [4, 3, 0], "Dir": [0, 0, 1])";
const std::string block = R"({"Session": {"Photons": 1e3, "RNGSeed": 5},
"Forward": {"T0": 0, "T1": 5e-9, "Dt": 5e-9},
"Shapes": )" + grid + R"(,
"Domain": {"OriginType": 1, "LengthUnit": 0.5, "Media": [
  [0, 0, 1, 1.25],
  {"mua": 0.5, "mus": 2, "g": 0.75, "n": 1.5}]},
"Optode": {"Source": {)" + pencil +
                          "}}}";

const std::string block_scenario = R"(
histories: 1000
rng: {seed: 5}
cutoff: {time: 5}
materials: {medium_0: {n: 1.25}, medium_1: {mua: 0.5, mus: 2, g: 0.75, n: 1.5}}
geometry: {outside: medium_0, voxels: {shape: [8, 6, 4], spacing: [0.5, 0.5, 0.5], fill: medium_1}}
source: {position: [2, 1.5, 0], entry: direct}
tallies: {fluence: {score: fluence, bins: voxels}}
)";

std::string with_session(const std::string& keys) {
  return with(block, R"("Photons")", keys + R"(, "Photons")");
}

std::string with_source(const std::string& keys) { return with(block, pencil, keys); }

/// Writes a packed array of 2 x 1 x 3 voxels, as an input embeds it.
std::string embedded(const std::string& method, const std::string& data) {
  return R"({"_ArrayType_": "uint8", "_ArraySize_": [2, 1, 3], "_ArrayZipType_": ")" + method +
         R"(", "_ArrayZipData_": ")" + data + R"("})";
}

struct Mcx : InputFolder {
  Mcx() : InputFolder("block.json") {}

  void expect_scenario(const std::string& json, const std::string& yaml) {
    EXPECT_EQ(scenario_text(scenario(json)), scenario_text(parse_scenario(yaml))) << json;
  }

  /// A digit for each voxel, x fastest.
  std::string labels(const std::string& json) {
    write_file(file_, json);
    std::string digits;
    for (const std::uint16_t label : read_mcx_volume(file_).labels) digits += std::to_string(label);
    return digits;
  }

  std::string painted(const std::string& shapes, int origin_type = 1,
                      const std::string& size = "[8, 1, 1]") {
    return labels(R"({"Domain": {"Dim": )" + size + R"(, "OriginType": )" +
                  std::to_string(origin_type) + R"(}, "Shapes": [)" + shapes + "]}");
  }
};

TEST_F(Mcx, BecomesTheScenarioThatItDescribes) {
  expect_scenario(block, block_scenario);
  expect_scenario(with(block, R"("OriginType": 1,)", ""),
                  with(block_scenario, "[2, 1.5, 0]", "[1.5, 1, -0.5], flight_in: vacuum"));
  expect_scenario(
      with_session(R"("OutputType": "Energy")"),
      with(block_scenario, "fluence: {score: fluence", "absorption: {score: absorption"));
}

TEST_F(Mcx, TakesFilesAsPeopleWriteThem) {
  const std::string untidy = "\xEF\xBB\xBF" + with(with(block, "Forward", "FORWARD"), R"("Media")",
                                                   R"("VolumeFile": null, "media")");
  expect_scenario(untidy, block_scenario);
  EXPECT_THAT(read(untidy).warnings, ElementsAre());
}

TEST_F(Mcx, WarnsOfWhatItLeavesOut) {
  const std::string text = with(block, R"("mua")", R"("Colour": "red", "mua")");
  EXPECT_THAT(read(text).warnings,
              ElementsAre(HasSubstr(":6: Domain.Media[1].Colour: this key is not known")));
}

TEST_F(Mcx, DetectorsAreInVoxelsAndTakeTheGates) {
  const auto detecting = [](const std::string& detectors) {
    const std::string from_one = with(block, R"("OriginType": 1)", R"("OriginType": 0)");
    return with(with(from_one, R"("Source")", R"("Detector": )" + detectors + R"(, "Source")"),
                R"("Dt": 5e-9)", R"("Dt": 1e-10)");
  };
  const std::string two = detecting(R"([{"Pos": [2, 3, 1], "R": 1}, {"R": 2, "Pos": [5, 3, 1]}])");
  const auto [runs, warnings] = read(two);
  const Scenario& run = runs.at(0).scenario;
  ASSERT_EQ(run.detectors.size(), 2U);
  EXPECT_EQ(run.detectors[1].name, "2");
  EXPECT_EQ(run.detectors[1].position, (Point{2, 1, 0}));
  EXPECT_EQ(run.detectors[1].radius, 1);
  EXPECT_EQ(run.detector_times, (Axis{AxisKind::t, 50, 0, 5, {}}));
  EXPECT_THAT(warnings, ElementsAre());
  EXPECT_EQ(parse_scenario(convert_input(file_, "volume.npy").runs.at(0).text).detectors,
            run.detectors);
  EXPECT_THAT(read(two, {{"detectors", "null", "--set"}}).runs.at(0).scenario.detectors,
              ElementsAre());

  EXPECT_EQ(scenario(detecting(R"({"Pos": [2, 3, 1], "R": 1})")).detectors.at(0), run.detectors[0]);
  EXPECT_THAT(read(detecting("[[2, 3, 1, 1], [4, 3, 1, 1.5]]")).warnings,
              ElementsAre(HasSubstr(":7: Optode.Detector[1]: detectors 1 and 2 overlap")));
  EXPECT_THAT(refusal(detecting(R"([{"Pos": [2, 3, 1], "R": 0}])")),
              HasSubstr(":7: Optode.Detector[0]: 'radius' must be"));
}

TEST_F(Mcx, GatesBecomeATimeAxis) {
  const auto binned = [](const std::string& bins) {
    return with(block_scenario, "bins: voxels", "bins: {voxels: all, t: " + bins + "}");
  };
  expect_scenario(with(block, R"("Dt": 5e-9)", R"("Dt": 1.00000001335e-10)"),
                  binned("{from: 0, to: 5, count: 50}"));
  expect_scenario(with(block, R"("Dt": 5e-9)", R"("Dt": 4e-9)"),
                  binned("{from: 0, to: 4, count: 1}"));
  expect_scenario(
      with(with(block, R"("T0": 0)", R"("T0": 1e-9)"), R"("Dt": 5e-9)", R"("Dt": 4e-9)"),
      binned("{from: 1, to: 5, count: 1}"));
}

TEST_F(Mcx, FlagsSetTheFaces) {
  const auto expect_faces = [&](const std::string& keys, const std::string& yaml) {
    expect_scenario(with_session(keys), with(block_scenario, "outside:", yaml + ", outside:"));
  };
  expect_faces(R"("DoMismatch": false)", "fresnel: false");
  expect_faces(R"("BCFlags": "cmac_r")",
               "boundaries: {x_min: periodic, x_max: periodic, y_min: mirror, z_min: absorb}");
  expect_faces(R"("DoMismatch": 0, "BCFlags": "__r")", "boundaries: {all: absorb, z_min: open}");
  EXPECT_THAT(refusal(with_session(R"("BCFlags": "c")")),
              HasSubstr("Session.BCFlags: 'c' on only one"));
  EXPECT_THAT(refusal(with(with_session(R"("DoMismatch": 0, "BCFlags": "r")"), "}}]",
                           R"(}}, {"XLayers": [1, 1, 0]}])")),
              HasSubstr("Session.BCFlags: 'r' with DoMismatch off"));
}

TEST_F(Mcx, SpecularLossNeedsAStartOutsideTheTissue) {
  const std::string on_the_face = with_session(R"("DoSpecular": true)");
  EXPECT_EQ(scenario(on_the_face).source.entry, Entry::direct);
  EXPECT_EQ(scenario(with(on_the_face, "[4, 3, 0]", "[4, 3, -1]")).source.entry, Entry::fresnel);
}

TEST_F(Mcx, ASourceOnAFaceStartsOnItsHighSide) {
  const auto position = [&](const std::string& keys) {
    return scenario(with(with_source(keys), R"("LengthUnit": 0.5, )", "")).source.position;
  };
  const std::string down = R"("Dir": [0, 0, 1], )", isotropic = down + R"("Type": "isotropic", )";
  EXPECT_EQ(position(isotropic + R"("Pos": [4, 3, 0])"), (Point{4, 3, 1e-6}));
  EXPECT_EQ(position(isotropic + R"("Pos": [0, 0, 2])"), (Point{1e-6, 1e-6, 2}));
  EXPECT_EQ(position(isotropic + R"("Pos": [4, 3, 2])"), (Point{4, 3, 2}));
  EXPECT_EQ(position(isotropic + R"("Pos": [8, 3, 4])"), (Point{8, 3, 4}));
  const std::string on_top = R"("Pos": [4, 3, 0], )";
  EXPECT_EQ(position(on_top + R"("Dir": [0.6, 0, -0.8])")[2], 1e-6);
  EXPECT_EQ(position(on_top + down + R"("Type": "cone", "Param1": [1.5])")[2], 0);
  EXPECT_EQ(position(on_top + down + R"("Type": "cone", "Param1": [1.7])")[2], 1e-6);
  EXPECT_EQ(position(on_top + R"("Type": "disk", "Param1": [2], "Dir": [0, 0, 1, "_NaN_"])"),
            (Point{4, 3, 1e-6}));
  EXPECT_EQ(position(on_top + R"("Type": "disk", "Param1": [2], "Dir": [0, 0, 1, "-_Inf_"])")[2],
            0);
}

TEST_F(Mcx, ABeamThatStartsPartlyInTheTissueLosesOnlyWhatEnters) {
  const std::string stepped =
      with(with_session(R"("DoSpecular": true)"), "}}]",
           R"(}}, {"Box": {"Tag": 0, "O": [5, 0, 0], "Size": [3, 6, 1]}}])");
  const Source source =
      scenario(with(stepped, pencil, pencil + R"(, "Type": "disk", "Param1": [2])")).source;
  EXPECT_EQ(source.entry, Entry::fresnel);
  EXPECT_EQ(source.position, (Point{2, 1.5, 5e-7}));
}

TEST_F(Mcx, WarnsOfASourceThatMissesTheTissue) {
  const auto warnings = [&](const std::string& keys) {
    return read(with_source(R"("Dir": [0, 0, 1], )" + keys)).warnings;
  };
  const std::string wide =
      R"("Pos": [0, 0, -1], "Param1": [32, 0, 0, 4], "Param2": [0, 6, 0, 1], )";
  EXPECT_THAT(warnings(wide + R"("Type": "planar")"),
              ElementsAre(AllOf(HasSubstr(":7: Optode.Source: about 75% of"), HasSubstr("by 4"))));
  const std::string pattern = wide + R"("Type": "pattern", "Pattern": {"Data": )";
  EXPECT_THAT(warnings(pattern + "[1, 0, 0, 0]}"), ElementsAre());
  EXPECT_THAT(warnings(pattern + "[3, 0, 0, 1]}"), ElementsAre(HasSubstr("about 25% of")));
  EXPECT_THAT(warnings(R"("Pos": [4, 3, 4], "Type": "isotropic")"),
              ElementsAre(HasSubstr("about 50% of")));
  EXPECT_THAT(warnings(R"("Pos": [0, 3, 0], "Type": "gaussian", "Param1": [1])"),
              ElementsAre(HasSubstr("about 50% of")));
  EXPECT_THAT(warnings(R"("Pos": [4, 3, 0], "Type": "disk", "Param1": [3])"), ElementsAre());
  EXPECT_THAT(warnings(R"("Pos": [9, 3, 0])"), ElementsAre(HasSubstr("nearly all of this source")));
}

TEST_F(Mcx, LightFliesToTheTissueAsInAVacuum) {
  const std::string above = with(block, "[4, 3, 0]", "[4, 3, -9]");
  EXPECT_EQ(scenario(above).source.flight_in, FlightIn::vacuum);
  EXPECT_EQ(scenario(with(above, "1.25", "1")).source.flight_in, FlightIn::surroundings);
  EXPECT_EQ(scenario(with_session(R"("VoidTime": 0)")).source.flight_in, FlightIn::untimed);
}

TEST_F(Mcx, AHugeEndTimeIsNoLimit) {
  const std::string endless = with(block, R"("T1": 5e-9, "Dt": 5e-9)", R"("T1": 1e9, "Dt": 1e9)");
  expect_scenario(endless, with(block_scenario, "cutoff: {time: 5}", ""));
  const std::string detecting =
      with(endless, R"("Source")", R"("Detector": [[1, 1, 0, 1]], "Source")");
  EXPECT_EQ(scenario(detecting).detector_times, (Axis{AxisKind::t, 1, 0, 1e12, {}}));
  const auto [runs, warnings] = read(with(detecting, R"("Dt": 1e9)", R"("Dt": 400)"));
  EXPECT_EQ(runs.at(0).scenario.detector_times, (Axis{AxisKind::t, 2, 0, 8e11, {}}));
  EXPECT_THAT(warnings, ElementsAre(HasSubstr("Forward.T1: the gates are cut off at 800 s")));
}

TEST_F(Mcx, NullInAMediumIsZero) {
  const std::string no_g = with(with(block, "0.75", "null"), "[0, 0, 1,", "[null, null, null,");
  expect_scenario(no_g, with(block_scenario, "0.75", "0"));
  EXPECT_THAT(read(no_g).warnings, ElementsAre(HasSubstr("Media[1].g: this has no value")));
  EXPECT_THAT(read(with(no_g, R"("mus": 2)", R"("mus": 0)")).warnings, ElementsAre());
  EXPECT_THAT(refusal(with(block, R"("g": 0.75, )", "")), HasSubstr("'g' is missing"));
  EXPECT_THAT(refusal(with(block, "1.5}", "null}")),
              HasSubstr("Media[1].n: this must be a number"));
}

TEST_F(Mcx, SourcesKeepTheirShapeAndAim) {
  const std::string at = R"("Pos": [1, 1, 1], )", down = at + R"("Dir": [0, 0, 1], )";
  const auto expect_source = [&](const std::string& keys, const std::string& yaml) {
    const std::string place = yaml.starts_with("position") ? "" : "position: [0.5, 0.5, 0.5], ";
    Source source = scenario(with_source(keys)).source;
    source.flight_in = FlightIn::surroundings;  // A wide beam's rim may start outside.
    EXPECT_EQ(source,
              parse_scenario(with(block_scenario, "position: [2, 1.5, 0]", place + yaml)).source)
        << keys;
  };
  expect_source(down + R"("Type": "Isotropic")", "type: isotropic");
  expect_source(down + R"("Type": "cone", "Param1": [1.5707963267948966])",
                "type: cone, half_angle: 90");
  expect_source(down + R"("Type": "gaussian", "Param1": [3, 0, 0, 0])",
                "type: gaussian, waist: 1.5");
  const std::string disk = at + R"("Type": "disk", "Param1": [2], "Dir": [0, 0, 1, )";
  expect_source(disk + "-8]", "type: disk, radius: 1, focus: -4");
  expect_source(disk + R"("_Inf_"])", "type: disk, radius: 1");
  expect_source(disk + R"("-_Inf_"])", "type: diffuse, radius: 1");
  expect_source(disk + R"("_NaN_"])", "type: cone, half_angle: 180, radius: 1");

  const std::string sides = down + R"("Param1": [4, 0, 0, 3], "Param2": [0, 2, 0, 2], )";
  const std::string edges = "position: [1.5, 1, 0.5], edges: [[2, 0, 0], [0, 1, 0]], ";
  expect_source(sides + R"("Type": "planar")", edges + "type: rectangle");
  expect_source(
      sides + R"("Type": "pattern", "Pattern": {"Nx": 3, "Ny": 2, "Data": [1, 2, 3, 4, 5, 6]})",
      edges + "type: pattern, image: [[1, 2, 3], [4, 5, 6]]");
}

TEST_F(Mcx, OriginMovesBoxesCylindersAndSubgrids) {
  const std::string box = R"({"Box": {"Tag": 1, "O": [2.5, 0, 0], "Size": [2, 3, 3]}})";
  EXPECT_EQ(painted(box), "00111000");
  EXPECT_EQ(painted(box, 0), "01110000");
  EXPECT_EQ(painted(R"({"Name": "moved"}, {"Origin": [-2, 0, 0]}, )" + box), "00001110");
  const std::string cylinder =
      R"({"Cylinder": {"Tag": 2, "C0": [3, 1, 1], "C1": [6, 1, 1], "R": 0.8}})";
  EXPECT_EQ(painted(cylinder), "00022200");
  EXPECT_EQ(painted(cylinder, 0), "00222000");
  EXPECT_EQ(painted(with(cylinder, "0.8", "0.7")), "00000000");
  const std::string subgrid = R"({"Subgrid": {"Tag": 3, "O": [3, 1, 1], "Size": [2, 1, 1]}})";
  EXPECT_EQ(painted(subgrid), "00333000");
  EXPECT_EQ(painted(subgrid, 0), "03330000");
}

TEST_F(Mcx, OriginMovesNoOtherShape) {
  for (const int origin : {0, 1}) {
    EXPECT_EQ(painted(R"({"Sphere": {"Tag": 1, "O": [3.5, 0.5, 0.5], "R": 2}})", origin),
              "01111100");
    EXPECT_EQ(painted(R"({"XLayers": [[3, 5, 1], [5, 99, 2], [50, 60, 3]]})", origin), "00112222");
    EXPECT_EQ(painted(R"({"XSlabs": {"Tag": 4, "Bound": [[2, 3], [5.5, 7.9]]}})", origin),
              "04400440");
    EXPECT_EQ(painted(R"({"UpperSpace": {"Tag": 5, "Coef": [2, 0, 0, 9]}})", origin), "00000555");
  }
}

TEST_F(Mcx, ShapesFollowTheirAxisAndOrder) {
  EXPECT_EQ(
      painted(R"({"YLayers": [2, 2, 1]}, {"ZSlabs": {"Tag": 2, "Bound": [2, 2]}})", 1, "[2, 2, 2]"),
      "00112222");
  EXPECT_EQ(painted(R"({"XLayers": [1, 8, 1]}, {"Grid": {"Tag": 2, "Size": [3, 1, 1]}})"), "222");
}

TEST_F(Mcx, EmbeddedArraysHaveZFastest) {
  const auto array = [&](const std::string& shapes) {
    return labels(R"({"Shapes": )" + shapes + "}");
  };
  EXPECT_EQ(
      array(
          R"({"_ArrayType_": "int16", "_ArraySize_": [2, 1, 3], "_ArrayData_": [1, 2, 3, 4, 5, 6]})"),
      "142536");
  EXPECT_EQ(array(embedded("base64", "AQID\r\nBAUG")), "142536");
  EXPECT_EQ(array(embedded("zlib", "eJxjZGJmYWUDAAA+ABY=")), "142536");
  EXPECT_EQ(array(embedded("gzip", "H4sIAAAAAAACA2NkYmZhZQMAJHf2gQYAAAA=")), "142536");
  const std::string lzma = embedded("lzma", "XQAAgAD//////////wAAgJ1h0w1sG8Y3//j/oAA=");
#ifdef MCSIM_HAS_LZMA
  EXPECT_EQ(array(lzma), "142536");
#else
  EXPECT_THAT(refusal(with(block, grid, lzma)), HasSubstr("liblzma-dev"));
#endif
}

TEST_F(Mcx, RefusesArraysOfAnotherSizeThanStated) {
  const std::string text = with(block, grid, embedded("zlib", "eJxjZGJmYWUDAAA+ABY="));
  EXPECT_THAT(refusal(with(text, "[2, 1, 3]", "[2, 1, 2]")),
              HasSubstr("more than the stated 4 bytes"));
  EXPECT_THAT(refusal(with(text, "[2, 1, 3]", "[2, 2, 3]")), HasSubstr("only 6 of the 12 bytes"));
  EXPECT_THAT(refusal(with(text, "[2, 1, 3]", "[1e6, 1e6, 1e6]")), HasSubstr("are free"));
  EXPECT_THAT(refusal(with(block, grid, embedded("zlib", "eJxjZGJm"))), HasSubstr("cut short"));
}

TEST_F(Mcx, VolumeFilesAreRawWithXFastestOrShapes) {
  const std::string raw = R"({"Domain": {"Dim": [2, 1, 3], "VolumeFile": "C:\\data\\head.bin"}})";
  write_file(folder_ / "head.bin", "\1\2\3\4\5\6");
  EXPECT_EQ(labels(raw), "123456");
  EXPECT_THROW(labels(with(raw, "3]", "2]")), InputError);
  EXPECT_THROW(labels(with(raw, "3]", "4]")), InputError);
  write_file(folder_ / "head.bin", std::string("\7\0\0\1", 4));
  EXPECT_EQ(labels(with(raw, "3]", R"(1], "MediaFormat": "short")")), "7256");
  write_file(folder_ / "head.json", R"({"Shapes": [{"ZLayers": [2, 2, 9]}]})");
  EXPECT_EQ(labels(with(raw, "bin", "json")), "009900");
}

TEST_F(Mcx, ConvertsToTheSameVoxelsWithoutTheOriginal) {
  const Scenario original =
      scenario(with(block, "}}]", R"(}}, {"Sphere": {"O": [1, 2, 3], "R": 2}}])"));
  const ConvertedRun converted = convert_input(file_, "it's \"here\".npy").runs.at(0);
  std::filesystem::remove(file_);
  std::ofstream stream(folder_ / "it's \"here\".npy", std::ios::binary);
  volume_io::write_npy(stream, converted.volume.value().shape, converted.volume->labels);
  stream.close();
  const Scenario copy = parse_scenario(converted.text, folder_ / "copy.yaml");
  const auto &before = std::get<VoxelGrid>(original.geometry.shape),
             &after = std::get<VoxelGrid>(copy.geometry.shape);
  EXPECT_EQ(after.shape, before.shape);
  EXPECT_EQ(*after.cells.values, *before.cells.values);
}

TEST_F(Mcx, RefusesOtherPhysicsByName) {
  EXPECT_THAT(refusal(with(block, R"("Media")", R"("VoxelSize": {"Dx": [1]}, "Media")")),
              AllOf(StartsWith(":4: Domain.VoxelSize"), HasSubstr("not supported")));
  EXPECT_THAT(refusal(with_source(pencil + R"(, "Type": "laser")")),
              StartsWith(":7: Optode.Source.Type: 'laser'"));
  EXPECT_THAT(refusal(with_session(R"("OutputType": "t")")), StartsWith(":1: Session.OutputType"));
}

TEST_F(Mcx, NamesTheLineAndKeyOfEachMistake) {
  EXPECT_THAT(refusal(with(block, "5e-9}", "5e-9,}")), StartsWith(":2: this is not valid JSON"));
  EXPECT_THAT(refusal(""), StartsWith(":1: this is not valid JSON"));
  EXPECT_THAT(refusal(std::string(100'000, '[')), HasSubstr("nested more than 64"));
  EXPECT_THAT(refusal(with(block, R"("T0")", R"("t1")")),
              StartsWith(":2: Forward.T1: this repeats"));
  EXPECT_THAT(refusal(with(block, R"("Dt": 5e-9)", R"("Dt": 0)")), StartsWith(":2: Forward.Dt: "));
  EXPECT_THAT(refusal(with(block, "}}]", R"(}}, {"Cone": {}}])")),
              StartsWith(":3: Shapes[1].Cone: "));
  EXPECT_THAT(refusal(with(block, R"("Tag": 1)", R"("Tag": 2)")),
              StartsWith(":4: Domain.Media: the volume has label 2"));
  // The scenario reader finds this one, and a break in an earlier string counts as a line.
  EXPECT_THAT(refusal(with(with_session("\"ID\": \"a\nb\""), "0.75", "1.75")),
              StartsWith(":7: Domain.Media[1]: 'g'"));
}

}  // namespace
}  // namespace mcsim::test
