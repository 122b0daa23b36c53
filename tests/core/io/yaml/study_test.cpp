// Sweeps and their tables, and what a study needs of its files.
#include "core/scenario/study.hpp"

#include <gmock/gmock.h>

#include "core/data/xray_data.hpp"
#include "core/setup/outputs.hpp"
#include "tests/core/io/hdf5/scratch_folder.hpp"
#include "tests/core/io/yaml/optodes.hpp"
#include "tests/core/io/yaml/particles.hpp"

namespace mcsim::test {
namespace {

using testing::ElementsAre;
using testing::HasSubstr;

std::string swept(const std::string& axes) { return slab_and("sweep: {" + axes + "}"); }

SweepColumn first_column(const std::string& text) {
  return parse_scenario(text).sweep->axes[0].columns[0];
}

TEST(Sweep, CoordinatesAreInTheScenariosUnits) {
  const SweepColumn list =
      first_column(swept("Materials.tissue.MUA: [0.5, 2 /mm]") + "units: {length: cm}");
  EXPECT_EQ(list.name, "materials.tissue.mua");
  EXPECT_EQ(list.units, "1/cm");
  EXPECT_THAT(list.values, ElementsAre(0.5, 20));
  EXPECT_THAT(first_column(swept("materials.tissue.g: {from: -0.1, to: 0.3, count: 5}")).values,
              ElementsAre(-0.1, 0, 0.1, 0.2, 0.3));
  const SweepColumn times =
      first_column(swept("cutoff.time: {from: 3 ps, to: 30, count: 5, scale: log}"));
  EXPECT_EQ(times.units, "ns");
  EXPECT_THAT(times.values, ElementsAre(0.003, 0.03, 0.3, 3, 30));
}

TEST(Sweep, APointIsTheFileWithItsValuesSetAndIsWrittenSo) {
  const std::string plain =
      "materials: {m: {mua: 1, musp: 2}}\n"
      "geometry: {solids: [{sphere: {center: [0, 0, 0], radius: 5}, material: m}]}\n"
      "source: {type: rectangle, size: [1, 2], snap: true}\n"
      "detectors: {d: {position: [0, 0, -9], direction: [1, 0, 1], radius: 1, snap: true}}\n";
  const Scenario study = parse_scenario(plain +
                                        "sweep:\n"
                                        "  histories: [1e3, 1e5]\n"
                                        "  rows: [{nm: 760 nm, materials.m.g: 0.5, rng.seed: 3}, "
                                        "{rng.seed: 4, materials.m.g: 0.9, nm: 850 nm}]\n"
                                        "  source.position.0: [1, -2]\n"
                                        "  detectors.d.position.0: [30, 0]\n");
  const Scenario again = read_back(study);
  ASSERT_EQ(point_count(study), 16U);
  EXPECT_EQ(case_name(again, 6),
            "histories = 1000, nm = 850, source.position.0 = -2, detectors.d.position.0 = 30");
  EXPECT_EQ(again.sweep->axes[1].columns[0].units, "nm");
  for (std::uint64_t point = 16; point-- > 0;) {
    const Scenario alone = read_with(plain, {{"histories", point & 8 ? "1e5" : "1e3"},
                                             {"materials.m.g", point & 4 ? "0.9" : "0.5"},
                                             {"rng.seed", point & 4 ? "4" : "3"},
                                             {"source.position.0", point & 2 ? "-2" : "1"},
                                             {"detectors.d.position.0", point & 1 ? "0" : "30"}});
    EXPECT_EQ(scenario_text(case_of(study, point)), scenario_text(alone));
    EXPECT_EQ(scenario_text(case_of(again, point)), scenario_text(alone));
  }
}

TEST(Sweep, PointsShareADrawnSeedAndTheDetectorsTimes) {
  const Scenario study =
      parse_scenario(slab_and(optodes + "rng: {seed: random}\nsweep: {cutoff.time: [1, 2]}"));
  EXPECT_EQ(case_of(study, 3).seed, study.seed);
  EXPECT_EQ(case_of(study, 3).detector_times, default_detector_times(infinity));
}

TEST(Sweep, CanBeSetOrDropped) {
  const std::string text = swept("materials.tissue.g: {from: 0, to: 0.5, count: 2}");
  EXPECT_FALSE(read_with(text, {{"sweep", "null"}, {"materials.tissue.g", "0"}}).sweep);
  EXPECT_FALSE(read_with(text, {{"sweep.materials.tissue.g", "null"}}).sweep);
  EXPECT_EQ(point_count(read_with(
                text, {{"sweep.materials.tissue.g.count", "5"}, {"sweep.rng.seed", "[1, 2]"}})),
            10U);
  EXPECT_EQ(point_count(read_with(slab_text, {{"sweep", "{rng.seed: [1, 2, 3]}"}})), 3U);
  EXPECT_TRUE(fails(
      [&] {
        read_with(text, {{"materials.tissue.G", "0"}});
      },
      "--set", "the sweep sets 'materials.tissue.g' too"));
}

TEST(Sweep, MistakesAreRefused) {
  for (const auto& [axes, cause] :
       Settings{{"rng.seed: [1, 2], materials.tissue.g: [0, 2]",
                 "point rng.seed = 1, materials.tissue.g = 2"},
                {"materials.tisue.g: [0]", "did you mean 'tissue'"},
                {"materials.tissue.mau: [0]", "did you mean 'mua'"},
                {"geometry.fresnel: [true, false]", "only numbers"},
                {"rng.seed: [1, random]", "only numbers"},
                {"rng.seed: [9007199254740993]", "2^53"},
                {"source.position: [[0, 0, 1]]", "source.position.0"},
                {"materials.tissue.g: []", "a list of numbers"},
                {"materials.tissue.mua: [0,1, 0,2]", "one number or two"},
                {"histories: [1], Histories: [2]", "swept twice"},
                {"materials.tissue.mua: {from: 0, to: 1, count: 3, scale: log}", "above 0"},
                {"rng.seed: {from: 1, to: 1001, count: 1001}, histories: {from: 1, to: 1000, "
                 "count: 1000}",
                 "the limit is 1000000"},
                {"tallies.t.bins.z.count: [1, 2]", "same axes"},
                {"rows: [{wavelength: 1}]", "changes nothing"},
                {"rows: [{x: 1, histories: 1}]", "results use the name 'x'"},
                {"rows: [{mua: 1, histories: 1}]", "whole path"},
                {"rows: [{k: 1, histories: 1}, {k: 2}]", "no value for 'histories'"}}) {
    EXPECT_TRUE(refused(swept(axes), 7, cause)) << axes;
  }
  EXPECT_TRUE(
      refused(jacobian("pairs: {max_separation: 5}") + "sweep: {sources.a.position.0: [0, 19]}", 10,
              "other pairs"));
  EXPECT_TRUE(refused(
      world(
          "voxels: {shape: [2, 2, 2], fill: a}",
          "tallies: {t: {score: fluence, bins: voxels}}\nsweep: {geometry.voxels.spacing: [1, 2]}"),
      5, "other bins"));
}

TEST(Sweep, CannotMoveTheEdgesOfGroups) {
  EXPECT_TRUE(refused(problem("neutron", "m: {total: 1}",
                              "group_edges: [2 MeV, 0]\nsweep: {group_edges.0: [1 MeV, 2 MeV]}"),
                      first_added_row + 1, "'group_edges.0' cannot be swept"));
}

class StudyFiles : public testing::Test {
 protected:
  Scenario read(const std::string& text) { return parse_scenario(text, folder_ / "in.yaml"); }

  Scenario spectrum(const std::string& table) {
    write_file(folder_ / "spectrum.csv", table);
    return read(slab_and("sweep: spectrum.csv"));
  }

  /// A scenario with a file of each kind.
  std::string with_files(const std::string& volume = "labels.bin") {
    write_file(folder_ / volume, std::string(8, '\1'));
    write_file(folder_ / "image.csv", "1,2\n3,4\n");
    write_file(folder_ / "phase.csv", "0,2\n180,1\n");
    return "histories: 10\n"
           "materials: {a: {mua: 1}, b: {phase: {type: table, file: phase.csv}}}\n"
           "geometry: {voxels: {shape: [2, 2, 2], file: " +
           volume + ", labels: {1: a}, maps: {mus: " + volume +
           "},\n"
           "  paint: [{sphere: {center: [0, 0, 0], radius: 1}, material: b}]}}\n"
           "sources: {s: {type: pattern, image: image.csv, size: [1, 1], snap: true}, f: {type: "
           "fiber, radius: 1, na: 0.2}}\n"
           "detectors: {d: {position: [1, 1, 3], radius: 1, snap: true}}\n"
           "tallies: {j: {score: jacobian, bins: voxels, pairs: {max_separation: 9}}}\n";
  }

  void remove_files() {
    for (const char* name : {"labels.bin", "image.csv", "phase.csv"})
      std::filesystem::remove(folder_ / name);
  }

  ScratchFolder folder_;
};

TEST_F(StudyFiles, ATableIsReadAsPeopleSaveIt) {
  const Scenario clean = read_back(
      spectrum("wavelength,materials.tissue.mua,histories\n760 nm,0.5,10\n850 nm,1.25,20\n"));
  EXPECT_EQ(case_axes(clean).at(0).name, "wavelength");
  EXPECT_THAT(case_axes(clean).at(0).centres, ElementsAre(760, 850));
  EXPECT_EQ(case_of(clean, 1).materials[0].optical.mua, 1.25);
  for (const char* table :
       {"\uFEFFMaterials. Skin\r\nfig. 2\r\n\r\nwavelength "
        "(nm);Materials.tissue.MUA;Histories;\r\n760;0,5;10;\r\n;;;\r\n850;1,25;20;",
        ",\"note\",\"wavelength [nm]\",materials.tissue.mua (1/cm),histories\n0,\"red, "
        "#1\",760,5,10\n1,,850,\"12,5\",20\n",
        "wavelength\tmaterials.tissue.mua\thistories\r760nm\t5 /cm\t1e1\r850nm\t1.25\t20 # more\r",
        "wavelength ( nm ),materials.tissue.mua [ 1/cm ],histories\n760,5,10\n850,12.5,20\n",
        "# wavelength(nm) materials.tissue.mua histories\n7.6e+02 5.0e-01 1.0e+01\n850  1.25  "
        "20\n"}) {
    EXPECT_EQ(scenario_text(spectrum(table)), scenario_text(clean)) << table;
  }
  const OutputAxis lone = case_axes(read_back(spectrum("materials.tissue.mua\n0,5\n2\n"))).at(0);
  EXPECT_EQ(lone.name, "row");
  EXPECT_THAT(lone.columns.at(0).values, ElementsAre(0.5, 2));
}

TEST_F(StudyFiles, RowsWhoseNamesStartWithAHashAreRun) {
  for (const char* table :
       {"id,materials.tissue.mua\n#1,0.1\n#2,0.2\nctrl,0.3\n",
        "id;materials.tissue.mua\n#1;0,1\n# Day 2; at 20 degrees\n#2 liver;0,2 # again\n#3;0,3\n",
        "#,materials.tissue.mua\n#1,0.1\n#2,0.2\n#3,0.3\n",
        "id,materials.tissue.mua\n\"#A\",0.1\n# old,0.5\nB,0.2\n#done\nC #2,0.3\n",
        ",id,materials.tissue.mua\n,#1,0.1\n,#2,0.2\n,#3,0.3\n",
        "materials.tissue.mua,id\n0.1,#1\n#0.15,7\n0.2,#2\n0.3,#3\n"}) {
    const Scenario study = spectrum(table);
    EXPECT_THAT(study.sweep->axes[0].columns[0].values, ElementsAre(0.1, 0.2, 0.3)) << table;
    EXPECT_THAT(study.warnings, ElementsAre()) << table;
  }
}

TEST_F(StudyFiles, ALineThatCouldBeARowOrACommentGivesAWarning) {
  const Scenario named = spectrum("id,materials.tissue.mua\nA1,0.1\n#A2,0.2\n");
  EXPECT_EQ(case_count(named), 2U);
  EXPECT_THAT(named.warnings,
              ElementsAre(HasSubstr("csv:3: this line starts with '#' and was read")));
  const Scenario numbered = spectrum("k,materials.tissue.mua\n760,0.1\n#800,0.2\n#850,0.2\n");
  EXPECT_EQ(case_count(numbered), 1U);
  EXPECT_THAT(numbered.warnings, ElementsAre(HasSubstr("like 1 more, was skipped as a comment")));
}

TEST_F(StudyFiles, ARowOfUnitsIsUsed) {
  const std::string header = "wavelength,materials.tissue.mua,materials.tissue.g\n";
  const std::string rows = "760,5,0.5\n850,10,0.9\n";
  const std::string clean = scenario_text(
      spectrum("wavelength (nm),materials.tissue.mua (1/cm),materials.tissue.g\n" + rows));
  for (const char* units :
       {"nm,1/cm,-\n", "(nm),(cm^-1),\n", "[nm],[1/cm],[1]\n", "( nm ),[ 1/cm ],( - )\n"}) {
    const Scenario study = spectrum(header + units + rows);
    EXPECT_EQ(scenario_text(study), clean) << units;
    EXPECT_THAT(study.warnings, ElementsAre()) << units;
  }
  EXPECT_EQ(case_count(spectrum("materials.tissue.mua\n1/cm\n2/cm\n")), 2U);
  const Scenario doubtful = spectrum("materials.tissue.mua\n1/cm\n2\n");
  EXPECT_THAT(doubtful.sweep->axes[0].columns[0].values, ElementsAre(0.2));
  EXPECT_THAT(doubtful.warnings, ElementsAre(HasSubstr("read as the columns' units")));
  EXPECT_THROW(spectrum("materials.tissue.mua (1/mm)\ncm-1\n2\n"), InputError);
  EXPECT_THROW(spectrum("k,materials.tissue.mua\n1,-\n2,1\n"), InputError);
  EXPECT_THROW(spectrum("id,materials.tissue.mua\nliver,-\nskin,1\n"), InputError);
}

TEST_F(StudyFiles, AUnitInATitleGivesAWarning) {
  const std::string table = "k,materials.tissue.mua\n1,5\n";
  EXPECT_THAT(spectrum("Absorption in 1/cm\n" + table).warnings,
              ElementsAre(HasSubstr("csv:1: this line names the unit '1/cm', but "
                                    "'materials.tissue.mua' was read in 1/mm")));
  EXPECT_THAT(spectrum("Absorption in 1/mm, of 2 cm of skin\n" + table).warnings, ElementsAre());
}

TEST_F(StudyFiles, ATableMayGiveTheUnitsOfRadiation) {
  if (!has_xray_data()) GTEST_SKIP() << "this build has no X-ray data";
  const auto activities = [&](const std::string& table) {
    write_file(folder_ / "decay.csv", table);
    return read(problem("xray", "m: water", "source: {nuclide: Co-60}\nsweep: decay.csv"));
  };
  EXPECT_THAT(activities("source.activity\nGBq\n1\n2\n").sweep->axes[0].columns[0].values,
              ElementsAre(1e9, 2e9));
  EXPECT_THAT(activities("Activity in GBq\nsource.activity\n1\n2\n").warnings,
              ElementsAre(HasSubstr("names the unit 'GBq', but 'source.activity' was read in Bq")));
}

TEST_F(StudyFiles, ATablesMistakesNameTheirLine) {
  for (const auto& [rows, cause] : Settings{{"2,-1", "'mua' must be from 0"},
                                            {"2,", "no value for 'materials.tissue.mua'"},
                                            {"2,0,5", "the header on line 1 does not name"},
                                            {"2,#N/A", "must be a number"},
                                            {"2O,1", "'k' holds numbers"},
                                            {"2,\"1,250\"", "decimals or thousands"}}) {
    try {
      spectrum("k,materials.tissue.mua\n1,1\n" + rows);
      ADD_FAILURE() << rows;
    } catch (const InputError& error) {
      EXPECT_THAT(error.what(), testing::AllOf(HasSubstr("spectrum.csv:3: "), HasSubstr(cause)));
    }
  }
}

TEST_F(StudyFiles, PointsShareWhatNoKeyTouchesAndReadNoFileAgain) {
  const Scenario study =
      read(with_files() + "sweep: {materials.b.mua: [1, 2], sources.s.position.0: [0, 1]}");
  const Scenario painted =
      read(with_files() + "sweep: {geometry.voxels.paint.0.sphere.radius: [1, 9]}");
  remove_files();
  const Scenario last = study.sweep->point(3);
  EXPECT_EQ(last.geometry, study.geometry);
  EXPECT_EQ(last.source.pattern, study.source.pattern);
  EXPECT_EQ(last.source.snapped_from, (Point{1, 0, 0}));
  EXPECT_THAT(*grid_of(painted.sweep->point(0)).cells.values, ElementsAre(2, 1, 1, 1, 1, 1, 1, 1));
  EXPECT_THAT(*grid_of(painted.sweep->point(1)).cells.values, testing::Each(2));
}

TEST_F(StudyFiles, AnOutlineDescribesTheResultsWithoutTheFiles) {
  const Scenario study = read(with_files() + "sweep: {materials.a.mua: [1, 2e3]}");
  remove_files();
  const Scenario outline = parse_outline(scenario_text(study));
  EXPECT_FALSE(grid_of(outline).cells.values);
  EXPECT_EQ(scenario_text(outline), scenario_text(study));
  const auto layout = [](const Scenario& scenario) {
    std::vector<std::tuple<std::string, std::uint64_t, std::uint64_t, double>> tallies;
    for (const Output& tally : describe_outputs(scenario).tallies)
      tallies.emplace_back(tally.name, tally.first_bin, tally.bins, tally.quantum);
    return tallies;
  };
  for (std::uint64_t number = 0; number < 4; ++number)
    EXPECT_EQ(layout(case_of(outline, number)), layout(case_of(study, number)));
}

TEST_F(StudyFiles, ADifferenceIsNamedButNotThatOfHistoriesOrPaths) {
  const std::string text = with_files();
  const Identity was = identity_of(read(text));
  const auto after = [&](std::string changed, const std::string& from = "",
                         const std::string& to = "") {
    return difference(was, identity_of(read(changed.replace(changed.find(from), from.size(), to))))
        .value_or("none");
  };
  EXPECT_EQ(was.checksums.at("geometry.voxels.file"), "crc32:24222d0e");
  EXPECT_EQ(after(with_files("moved.bin"), "histories: 10", "histories: 20"), "none");
  EXPECT_EQ(after(text, "mua: 1", "mua: 2"), "materials.a.mua is 2, and was 1");
  EXPECT_EQ(after(text, "radius: 1}", "radius: 9}"),
            "geometry.voxels.paint.0.sphere.radius is 9, and was 1");
  EXPECT_THAT(after(text + "until: {relative_error: 0.1, of: detectors}"),
              HasSubstr("}, and was absent"));
  EXPECT_EQ(difference(identity_of(read(swept("histories: [1], rng.seed: [1]"))),
                       identity_of(read(swept("rng.seed: [1], histories: [1]")))),
            "the entries of sweep are in another order");
  write_file(folder_ / "image.csv", "1,2,3,4\n");
  EXPECT_EQ(after(text), "sources.s.image (" + (folder_ / "image.csv").string() +
                             ") holds other values than it did");
}

}  // namespace
}  // namespace mcsim::test
