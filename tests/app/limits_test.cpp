// Small files that stand for vast data are refused before they cost much memory or time.
#include "tests/app/program.hpp"
#include "tests/core/io/files/dicom_files.hpp"
#include "tests/core/io/files/packing.hpp"

namespace mcsim::test {
namespace {

class Limits : public Program {
 protected:
  /// The program's libraries take up to half of the address space.
  static constexpr Surroundings caps{.max_memory_bytes = 1'000'000'000, .max_cpu_seconds = 20};

  void expect_refused(const std::string& name, const std::string& text, const std::string& cause) {
    write_file(folder_ / name, text);
    expect_refusal({"check", name}, cause, caps);
  }

  /// The rest of the file is a hole, which takes no space.
  void write_padded(const std::string& name, const std::string& start, std::uint64_t size) {
    write_file(folder_ / name, start);
    std::filesystem::resize_file(folder_ / name, size);
  }

  void expect_geometry_refused(const std::string& geometry, const std::string& cause,
                               const std::string& particle = "optical") {
    expect_refused(
        "in.yaml",
        "particle: " + particle + "\nhistories: 1\nmaterials: {m: {}}\ngeometry:\n" + geometry,
        cause);
  }

  [[nodiscard]] bool lacks_library_for(const std::string& input) const {
    return mcsim({"check", input}).err.find("this build cannot read") != std::string::npos;
  }

  /// The lists p0 to pN. Each holds the one before it, between `open` and `close`.
  static std::string chain(int count, const std::string& first, const std::string& open,
                           const std::string& close, std::size_t copies = 1) {
    std::string text = "    p0: [" + first + "]\n";
    for (int level = 1; level <= count; ++level) {
      text += "    p" + std::to_string(level) + ": [" +
              times(copies, open + "p" + std::to_string(level - 1) + close + ", ") + "]\n";
    }
    return text;
  }

  static std::string times(std::size_t count, const std::string& piece) {
    std::string text;
    while (count-- > 0) text += piece;
    return text;
  }

  /// Each of 30 anchors holds `open`, ten aliases of the one before, and `close`.
  static std::string aliases_of_aliases(const std::string& first, const std::string& open,
                                        const std::string& close) {
    std::string text = "a0: &a0 " + first + "\n";
    for (int level = 1; level < 30; ++level) {
      const std::string name = "a" + std::to_string(level);
      text += name + ": &" + name + " " + open +
              times(10, "*a" + std::to_string(level - 1) + ", ") + close + "\n";
    }
    return text;
  }
};

TEST_F(Limits, OversizedFiles) {
  for (const auto& [name, cause] : {std::pair("big.yaml", "at most 16 MB"),
                                    {"big.mci", "at most 16 MB"},
                                    {"big.json", "at most 256 MB"}}) {
    write_padded(name, "", 4'000'000'000);
    expect_refusal({"check", name}, cause, caps);
  }
}

TEST_F(Limits, DeeplyNestedYaml) {
  for (const char* level : {"[", "{a: ", "[{", "- ", "? "}) {
    SCOPED_TRACE(level);
    expect_refused("deep.yaml", "source:\n  " + times(3'000'000, level),
                   "deep.yaml:2: values are nested more than 64 deep");
  }
}

TEST_F(Limits, AliasesThatMultiply) {
  const std::string cause = "anchors and aliases expand to more than";
  expect_refused("lists.yaml", aliases_of_aliases("[x]", "[", "]"), cause);
  expect_refused("merges.yaml", aliases_of_aliases("{x: 1}", "{<<: [", "]}"), cause);
  expect_refused("texts.yaml", aliases_of_aliases(times(100'000, "x"), "[", "]"), cause);
}

TEST_F(Limits, DeeplyNestedJson) {
  for (const char* level : {"[", R"({"a":)"}) {
    expect_refused("deep.json", times(3'000'000, level), "deep.json:1: values are nested more");
  }
}

TEST_F(Limits, ArraysThatInflatePastTheirStatedSize) {
  const std::string zeros(8'000'000, '\0');
  for (const std::string& method : packing_methods()) {
    if (method == "base64") continue;
    SCOPED_TRACE(method);
    // Cut short, so that a reader which went on to the end would give another message.
    const std::string bytes = packed(zeros, method);
    expect_refused("bomb.json",
                   R"({"Forward": {"T1": 1, "Dt": 1}, "Domain": {"Media": [[0, 0, 1, 1]]},
"Shapes": {"_ArrayType_": "uint8", "_ArraySize_": [2, 2, 2], "_ArrayZipType_": ")" +
                       method + R"(", "_ArrayZipData_": ")" +
                       base64(bytes.substr(0, bytes.size() / 2)) + "\"}}",
                   "bomb.json:2: Shapes._ArrayZipData_: this holds more than the stated 8 bytes");
  }
}

TEST_F(Limits, SweepOfLongRanges) {
  std::string text = read_file(folder_ / "slab.yaml") + "sweep:\n";
  for (char key = 'a'; key <= 'p'; ++key) {
    text += std::string("  source.") + key + ": {from: 0, to: 1, count: 1e6}\n";
  }
  expect_refused("sweep.yaml", text, "the limit is 1000000");
}

TEST_F(Limits, CopiesOfAMaterialWithManyGroups) {
  std::string text = "particle: neutron\nhistories: 1\nmaterials:\n  m: &m {total: [" +
                     times(2000, "1, ") + "]}\n";
  for (int copy = 0; copy < 100; ++copy) text += "  m" + std::to_string(copy) + ": *m\n";
  text += "geometry: {layers: [{material: m, thickness: 1}]}\nsource: {type: pencil}\n";
  expect_refused("groups.yaml", text, "groups.yaml:9: groups x groups x orders");
}

TEST_F(Limits, UntilDoesNotBuildTheAxesOfTallies) {
  std::string text = read_file(folder_ / "slab.yaml");
  for (int tally = 0; tally < 200; ++tally) {
    text += "  t" + std::to_string(tally) +
            ": {score: fluence, bins: {z: {from: 0, to: 1, count: 1e7}}}\n";
  }
  expect_refused("long.yaml", text + "until: {relative_error: 0.1, of: absorbed}",
                 "did you mean 'summary.absorbed'");
}

TEST_F(Limits, MeshesPastTheirLimits) {
  write_padded("vast.msh", "", 20'000'000'000);
  expect_geometry_refused("  tetrahedra: {file: vast.msh}", "can be at most 16 GB");
  write_padded("a.msh",
               "$MeshFormat\n4.1 0 8\n$EndMeshFormat\n$Elements\n1 0 0 0\n3 1 4 100000001\n",
               101'000'000);
  expect_geometry_refused("  tetrahedra: {file: a.msh}", "at most 100000000 elements");
  write_padded("a.ply", "ply\nformat ascii 1.0\nelement face 20000001\n", 21'000'000);
  expect_geometry_refused("  solids: [{mesh: {file: a.ply}, material: m}]",
                          "more than 20000000 triangles");
  write_file(folder_ / "a.asc", "2000000000 4\n");
  expect_geometry_refused("  solids: [{mesh: {file: a.asc}, material: m}]", "too short for the");
}

TEST_F(Limits, MeshesThatDoNotFitInMemory) {
  if (MCSIM_SANITIZED) GTEST_SKIP() << "AddressSanitizer cannot run under such a limit";
  write_padded("large.msh", "", 4'000'000'000);
  expect_geometry_refused("  tetrahedra: {file: large.msh}", "reading it needs 4 GB of memory");
  write_padded("a.msh", "$MeshFormat\n2.2 0 8\n$EndMeshFormat\n$Elements\n1e7\n", 50'000'000);
  expect_geometry_refused("  tetrahedra: {file: a.msh}", "this mesh needs 2 GB of memory");
  write_padded("a.node", "1e7 3 0 0\n", 90'000'000);
  write_file(folder_ / "a.ele", "1 4 0\n1 1 2 3 4\n");
  expect_geometry_refused("  tetrahedra: {file: a.node}", "this mesh needs 2 GB of memory");
  write_padded("a.asc", "4 1e7\n", 70'000'000);
  expect_geometry_refused("  solids: [{mesh: {file: a.asc}, material: m}]",
                          "this surface needs 3 GB of memory");
}

TEST_F(Limits, LatticesAndPartsThatNestOrMultiply) {
  const std::string ball = "{sphere: {center: [0, 0, 0], radius: 1}, material: m}";
  const std::string parts = "  solids: [" + ball + "]\n  parts:\n";
  const auto lattices = [&](int depth, const std::string& keys, std::size_t copies = 1) {
    return parts + chain(depth, ball,
                         "{lattice: {pitch: 1, origin: [0, 0], " + keys + ", fill: ", "}}", copies);
  };
  expect_geometry_refused(lattices(1, "shape: [100001, 1]"), "100000");
  expect_geometry_refused(lattices(1, "type: hexagonal, shape: [1e4, 1e4]"), "100000000 hexagons");
  expect_geometry_refused(lattices(9, "shape: [1e5, 1e5]"), "lattices can be nested at most 8");
  expect_geometry_refused(parts + chain(1000, ball, "{part: ", "}"), "nested at most 32 deep");
  expect_geometry_refused(parts + chain(30, ball, "{part: ", "}", 10), "more than 2000000 solids");
  if (MCSIM_SANITIZED) return;
  expect_geometry_refused(lattices(1, "type: hexagonal, shape: [1, 14000]", 50),
                          "this lattice needs 196 MB of memory");
}

TEST_F(Limits, CellsThatNestOrMultiply) {
  const auto expect_cells_refused = [&](const std::string& cell, const std::string& universes,
                                        const std::string& cause) {
    expect_geometry_refused("  surfaces: {s: {sphere: [0, 0, 0, 1]}}\n  cells: [" + cell +
                                "]\n  universes:\n" + universes,
                            cause, "neutron");
  };
  const std::string plain = "{material: m}";
  expect_cells_refused("{fill: p5000}", chain(5000, plain, "{fill: ", "}"), "more than 32 deep");
  expect_cells_refused("{fill: p30}", chain(30, plain, "{fill: ", "}", 10), "to number in 64 bits");
  expect_cells_refused("{material: m, within: '" + times(100'000, "(") + "'}",
                       chain(0, plain, "", ""), "nested more than 200 deep");
  expect_cells_refused("{lattice: {pitch: 1, origin: [0, 0], shape: [1e5, 1e5], fill: p0}}",
                       chain(0, plain, "", ""), "about 1e9 cells");
}

TEST_F(Limits, XmlThatIsVastOrDeep) {
  write_file(folder_ / "model.xml", "<model/>");
  if (lacks_library_for("model.xml")) GTEST_SKIP();
  write_padded("big.xml", "", 4'000'000'000);
  expect_refusal({"check", "big.xml"}, "at most 200 MB", caps);
  expect_refused("deep.xml", times(100'000, "<a>") + times(100'000, "</a>"), "more than 32 deep");
  const auto model = [](const std::string& lattice, const std::string& energy) {
    return R"(<model><materials/><geometry><cell id="1" universe="1" material="void"/><cell id="2" fill="5"/><lattice id="5" universes="1" pitch="1 1" lower_left="0 0" dimension=")" +
           lattice + R"("/></geometry><settings particles="1" batches="1"><source>)" + energy +
           "</source></settings></model>";
  };
  expect_refused("model.xml", model("1e9 1e9", ""), "and 'universes' lists 1");
  const std::string pair = R"(<pair probability="1"><dist type="normal" parameters="9 1"/></pair>)";
  expect_refused("model.xml",
                 model("1 1", R"(<energy type="mixture">)" + times(2000, pair) + "</energy>"),
                 "more than 1000000 uniform pieces");
  if (MCSIM_SANITIZED) return;
  expect_refused("flat.xml", "<model>" + times(4'000'000, "<a/>") + "</model>", "of memory");
}

TEST_F(Limits, DicomThatIsVastOrDeep) {
  const std::string geometry = "  voxels: {ct: ., calibration: {tissues: {0: m}}}";
  write_file(folder_ / "probe.yaml",
             "particle: xray\nhistories: 1\nmaterials: {m: {}}\ngeometry:\n" + geometry);
  if (lacks_library_for("probe.yaml")) GTEST_SKIP();
  const auto start_of = [](std::uint32_t tag, std::uint32_t length) {
    return bytes_of<std::uint32_t>({tag << 16 | tag >> 16, length});
  };
  const std::string level = start_of(0x0008'1140, ~0U) + start_of(0xFFFE'E000, ~0U);
  write_file(folder_ / "1.dcm", dicom_file({}) + times(100'000, level));
  expect_geometry_refused(geometry, "sequences are nested more than 32 deep", "xray");
  write_file(folder_ / "1.dcm", dicom_file({}) + start_of(0x0008'0060, 4'000'000'000));
  expect_geometry_refused(geometry, "truncated or damaged", "xray");

  const std::string slice =
      read_file(MCSIM_SOURCE_DIR "/tests/fuzz/samples/dicom/slice/slices.txt");
  write_dicom_series(folder_.path(), slice + "0028,0010 40000\n0028,0011 40000\n");
  expect_geometry_refused(geometry, "it is truncated", "xray");
  std::filesystem::create_directories(folder_ / times(10, "a/"));
  expect_geometry_refused(geometry, "folders over 8 deep", "xray");
}

}  // namespace
}  // namespace mcsim::test
