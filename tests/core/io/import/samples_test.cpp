// The fuzzers' samples, altered in the ways that once crashed a reader or were misread.
#include "core/io/meshes/surface_file.hpp"
#include "tests/core/io/files/dicom_files.hpp"
#include "tests/core/io/import/input_folder.hpp"

namespace mcsim::test {
namespace {

using ::testing::HasSubstr;

/// A copy of one folder of tests/fuzz/samples.
class Sample {
 public:
  explicit Sample(const std::string& name, std::string input = "in.yaml")
      : input_(std::move(input)) {
    std::filesystem::copy(MCSIM_SOURCE_DIR "/tests/fuzz/samples/" + name, folder_.path(),
                          std::filesystem::copy_options::recursive);
  }

  [[nodiscard]] const std::filesystem::path& path() const { return folder_.path(); }
  [[nodiscard]] std::string bytes(const std::string& file) const {
    return read_file(folder_ / file);
  }
  Sample& write(const std::string& file, std::string_view bytes) {
    write_file(folder_ / file, bytes);
    return *this;
  }
  Sample& change(const std::string& file, const std::string& from, const std::string& to) {
    return write(file, with(bytes(file), from, to));
  }

  [[nodiscard]] Scenario scenario() const {
    return read_input(folder_ / input_).runs.at(0).scenario;
  }
  [[nodiscard]] std::string refusal() const {
    try {
      read_input(folder_ / input_);
    } catch (const InputError& error) {
      return error.what();
    }
    return "accepted";
  }
  [[nodiscard]] bool lacks_library() const {
    return refusal().find("this build cannot read") != std::string::npos;
  }

 private:
  ScratchFolder folder_;
  std::string input_;
};

std::shared_ptr<const ClosedSurface> surface_in(const Sample& sample) {
  return mesh_io::read_surface(sample.path() / "a.ply");
}

TEST(PlyFiles, AreRefusedIfCutShort) {
  for (const char* name : {"mesh/ply", "mesh/ply_binary"}) {
    Sample sample(name);
    const std::string whole = sample.bytes("a.ply");
    for (std::size_t size = 0; size + 1 < whole.size(); size += 3)
      EXPECT_THAT(sample.write("a.ply", whole.substr(0, size)).refusal(), HasSubstr("a.ply"));
  }
}

TEST(PlyFiles, MayHaveDataThatBeginWithALineFeed) {
  Sample sample("mesh/ply_binary");
  sample.change("a.ply", std::string("end_header\n\0", 12), "end_header\n\n");
  EXPECT_TRUE(surface_in(sample)->contains({1, 1, 1}));
}

TEST(PlyFiles, KeepTheNotchOfAConcaveFace) {
  // A dart, whose notch a fan of triangles from its first corner would roof over.
  const auto dart = surface_in(Sample("mesh/ply"));
  EXPECT_TRUE(dart->contains({0.5, 0.5, 1}));
  EXPECT_FALSE(dart->contains({3, 3, 1}));
  EXPECT_NEAR(length_of(dart->nearest({3, 3, 0}).position - Point{3, 3, 0}), 3 / std::sqrt(5),
              1e-2);
}

TEST(SurfaceFiles, AreRefusedIfTheyRoundToALine) {
  Sample sample("mesh/freesurfer_text");
  sample.write("a.asc", "4 4\n0 0 0\n9 0 0\n2e9 2e9 2e9\n0 0 9\n0 2 1\n0 1 3\n0 3 2\n1 2 3\n");
  EXPECT_THAT(sample.refusal(), HasSubstr("too thin for single precision"));
}

TEST(MeshTables, RefuseDecimalCommas) {
  Sample sample("mesh/tetgen");
  sample.write("a.node", "4 3 0 0\n1 0,0 0,0 0,0\n2 4,5 0,0 0,0\n3 0,0 4,5 0,0\n4 0,0 0,0 4,5\n");
  EXPECT_THAT(sample.refusal(), HasSubstr("a.node:2: this line has a comma within a number"));
  sample.write("a.node", "4 3 0 0\n1,0,0,0\n2, 4.5, 0, 0\n3;0;4.5;0\n4 0 0 4.5\n");
  EXPECT_EQ(sample.write("a.ele", "1 4 1\n1 1 2 3 4 1\n").refusal(), "accepted");
}

TEST(MeshTables, MayNumberTheirNodes) {
  Sample sample("mesh/tables");
  sample.write("nodes.csv", ",x,y,z\n0,0,0,0\n1,4,0,0\n2,0,4,0\n3,0,0,4\n4,4,4,4\n5,-3,1,1\n");
  EXPECT_EQ(std::get<TetrahedralMesh>(sample.scenario().geometry.shape).bounds,
            (Box{{-3, 0, 0}, {4, 4, 4}}));
}

TEST(GmshFiles, NameTheLineOfAFault) {
  Sample sample("mesh/gmsh_2");
  sample.change("a.msh", "$Nodes", "$Comments\r\nby hand\r\n\r\n$EndComments\n$Nodes");
  EXPECT_THAT(sample.change("a.msh", "4 2 2 7", "4 2 4294967297 7").refusal(),
              HasSubstr("a.msh:24: a label must fit in 32 bits"));
}

TEST(DicomFiles, AreRefusedIfCutShort) {
  Sample sample("dicom/slice");
  write_dicom_series(sample.path(), sample.bytes("slices.txt"));
  if (sample.lacks_library()) GTEST_SKIP();
  const std::string whole = sample.bytes("1.dcm");
  for (std::size_t size = 0; size < whole.size(); size += 3)
    EXPECT_NE(sample.write("1.dcm", whole.substr(0, size)).refusal(), "accepted") << size;
  const std::string padding = dicom_element(0xFFFC'FFFC, "1234");
  EXPECT_EQ(sample.write("1.dcm", whole + padding.substr(0, 6)).refusal(), "accepted");
}

TEST(DicomFiles, AreRefusedIfTheirTagsWouldAbortGdcm) {
  Sample sample("dicom/slice");
  if (sample.lacks_library()) GTEST_SKIP();
  for (const auto& [tag, cause] : {std::pair("0028,0100 11", "BitsAllocated is 11"),
                                   {"0028,0100 12", "BitsAllocated is 12"},
                                   {"0008,0010 CT", "RecognitionCode"}}) {
    write_dicom_series(sample.path(), sample.bytes("slices.txt") + tag + "\n");
    EXPECT_THAT(sample.refusal(), HasSubstr(cause));
  }
}

TEST(OpenmcSources, MayEmitStraightBackward) {
  const Sample sample("openmc/parts", "settings.xml");
  if (sample.lacks_library()) GTEST_SKIP();
  EXPECT_THAT(scenario_text(sample.scenario()), HasSubstr("angles: [90, 180]"));
}

TEST(OpenmcMaterials, MayHaveManyTemperaturesWithinAKelvin) {
  Sample sample("openmc/lattices", "model.xml");
  if (sample.lacks_library()) GTEST_SKIP();
  std::string cells;
  for (int id = 100; id < 400; ++id) {
    const std::string number = std::to_string(id);
    cells += R"(<cell universe="2" material="1" region="-1" id=")" + number +
             R"(" temperature="294.)" + number + R"("/>)";
  }
  sample.change("model.xml", "</geometry>", cells + "</geometry>");
  EXPECT_EQ(sample.scenario().materials.size(), 302);
}

TEST(MmcInputs, NeedOneStepForTheirGrid) {
  for (const char* steps : {"[[]]", "[2, 1, 4]"}) {
    EXPECT_THAT(Sample("mmc/embedded", "in.json").change("in.json", "[2, 2, 2]", steps).refusal(),
                HasSubstr("Domain.Step: this must be positive, and the same"));
  }
}

TEST(TablesInFiles, HoldOnlyWhatReadsBack) {
  Sample sample("mesh/gmsh_2");
  const std::string one_layer = "histories: 1\ngeometry: {layers: [{material: m, thickness: 1}]}\n";
  sample.write("in.yaml",
               one_layer +
                   "wavelengths: 488\nemission_wavelengths: 500\nmaterials: {m: "
                   "{fluorophore: {mua: 1, spectrum: {file: t.csv}, quantum_yield: 1}}}");
  EXPECT_THAT(sample.write("t.csv", "490,0\n520,1e14\n650,0\n").refusal(),
              HasSubstr("t.csv:2: the values must be from 0 to 1.0e+12"));
  sample.write("in.yaml",
               "histories: 1\nparticle: xray\nmaterials: {m: {}}\ngeometry: {voxels: {ct: ct.npy, "
               "calibration: {density: t.csv, tissues: {0: m}}}}");
  sample.write("ct.npy", npy("|u1", "1, 1, 1", "1"));
  EXPECT_THAT(sample.write("t.csv", "-1e39,0\n0,1\n").refusal(),
              HasSubstr("a CT number cannot be"));
  sample.write("in.yaml",
               one_layer + "particle: xray\nmaterials: {m: {}}\nsource: {spectrum: t.csv}");
  EXPECT_EQ(sample.write("t.csv", "30,1e19\n45,1e-320\n").scenario().source.spectrum.bins.size(),
            1);
}

TEST(BidsChannels, WarnOfARowThatALineBreakHasCut) {
  Sample sample("probe/bids");
  sample.change("sub-1_task-a_channels.tsv", "NIRS", "\"NI\nRS\"");
  EXPECT_THAT(sample.scenario().warnings,
              ::testing::Contains(HasSubstr("channels.tsv:2: this row has no source")));
}

}  // namespace
}  // namespace mcsim::test
