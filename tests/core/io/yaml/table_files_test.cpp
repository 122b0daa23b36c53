// The images of sources and the tables of phase functions, from files.
#include <gmock/gmock.h>

#include "tests/core/io/yaml/files.hpp"

namespace mcsim::test {
namespace {

using namespace std::string_literals;

TEST_F(Files, ImagesAreIndexedByRowAndColumn) {
  const std::vector<double> expected{1, 2, 3, 4, 5, 6};
  write("c.npy", npy("|u1", "2, 3", "\1\2\3\4\5\6"));
  write("f.npy", npy("|u1", "2, 3", "\1\4\2\5\3\6", true));
  write("i.txt", "A mask\n 1  2 3\n4 5 6e0\n");
  for (const char* file : {"c.npy", "f.npy", "i.txt"}) {
    EXPECT_EQ(pixels(file), expected) << file;
    EXPECT_EQ(read(projector(file)).source.pattern.rows, 2U) << file;
  }
  write("i.csv", "1,O,1\n1,0,1\n");
  EXPECT_TRUE(refuses(projector("i.csv"), 7, "i.csv:1: this could be a heading"));
  write("i.csv", "#DIV/0!,0,1\n1,0,1\n");
  EXPECT_TRUE(refuses(projector("i.csv"), 7, "i.csv:1: this could be a heading"));
  write("i.csv", "1,0,1\n1,0\n");
  EXPECT_TRUE(refuses(projector("i.csv"), 7, "i.csv:2: this row has 2"));
  write("i.csv", "1,0\n1,-1\n");
  EXPECT_TRUE(refuses(projector("i.csv"), 7, "i.csv:2: a pixel cannot be negative"));
}

/// One row of two pixels, in a file that claims a gamma of 0.7.
std::string png(char depth, char colour_type, const std::string& samples) {
  return png_file(png_header(2, 1, depth, colour_type), png_chunk("gAMA", big_endian(70000)),
                  '\0' + samples);
}

TEST_F(Files, PngKeepsItsStoredGreyValues) {
  if (!MCSIM_HAS_PNG) GTEST_SKIP() << "built without libpng";
  write("i.png", png(8, 0, "\x40\x80"));
  EXPECT_EQ(pixels("i.png"), (std::vector<double>{64, 128}));
  write("i.png", png(16, 0, "\x01\x01\x80\x02"));
  EXPECT_EQ(pixels("i.png"), (std::vector<double>{257, 32770}));
  write("i.png", png(8, 4, "\x40\xFF\x80\0"s));
  EXPECT_EQ(pixels("i.png"), (std::vector<double>{64, 0}));
  write("i.png", png(8, 2, "\1\1\1\1\2\3"));
  EXPECT_TRUE(refuses(projector("i.png"), 7, "in colour"));
  write("i.png", png(8, 0, "\x40\x80").substr(0, 60));
  EXPECT_TRUE(refuses(projector("i.png"), 7, "as PNG"));
}

const std::string tabulated = slab_with("g: 0.75", "phase: {type: table, file: p.csv}");

TEST_F(Files, PhaseTablesAreReadAsPeopleSaveThem) {
  for (const char* text :
       {"0,8\n22.5,1.25\n180,0.5", "\uFEFF0, 8\r22.5, 1.25\r180, .5\r",
        "Beads at 633 nm;\r\n;\r\nangle;p\r\n0;8\r\n\r\n22,5;1,25\r\n180;5E-1\r\n",
        "# Mie\nsize\t2\n180\t0.5\t\n22.5\t1.25\t\n0\t8\t\n",
        ",\"angle, deg\",p\n,\"0\",\"8\"\n,\"22,5\",\"1,25\"\n,180,\"0,5\"\n",
        "  0.0   8.0\n 22.5   1.25  # a note\n180.0   0.5\n"}) {
    write("p.csv", text);
    const auto table = std::get<PhaseTable>(read(tabulated).materials[0].phase);
    EXPECT_EQ(table.angles, (std::vector<double>{0, 22.5, 180})) << text;
    EXPECT_EQ(table.values, (std::vector<double>{8, 1.25, 0.5})) << text;
  }
}

TEST_F(Files, DoubtfulPhaseTablesAreRefusedWithTheirLine) {
  for (const auto& [text, cause] : std::vector<std::pair<std::string, std::string>>{
           {"0;1,250\n180;1\n", ":1: the comma in '1,250' could mark"},
           {"0;0.5\n180;1,25\n", ":2: '1,25' has a comma"},
           {"0,1,5\n180,0,5\n", ":1: a phase function has two columns"},
           {"0,1\n90,n/a\n180,1\n", ":2: 'n/a' is not a plain number"},
           {"0,1\n90,-1\n180,1\n", ":2: a phase function must be from 0"},
           {"0,1\n90,1\n\n80,1\n180,1\n", ":4: the angles come first"},
           {"0,nan\n90,1\n180,1\n", ":1: this row is not two plain numbers"},
           {"0,1\n170,1\n", ":2: the angles must cover"},
           {"0,1\n", ":1: the angles must cover"},
           {"angle,value\n", ": it has no row"}}) {
    write("p.csv", text);
    EXPECT_TRUE(refuses(tabulated, 3, "p.csv" + cause));
  }
}

TEST_F(Files, APhaseTableOfAnotherFormGivesAWarning) {
  using testing::ElementsAre, testing::HasSubstr;
  const auto warnings_of = [&](const char* table) {
    write("phase.csv", table);
    return parse_scenario(with_tissue("phase: {type: table, file: phase.csv}"), path("in.yaml"))
        .warnings;
  };
  EXPECT_THAT(warnings_of("0,0\n90,1\n180,1e-16\n"),
              ElementsAre(HasSubstr("divide them by its sine")));
  EXPECT_THAT(warnings_of("0,0\n90,0.9\n180,1\n"), ElementsAre(HasSubstr("cumulative")));
  EXPECT_THAT(warnings_of("0,9\n90,1\n180,0\n"), ElementsAre());
  EXPECT_TRUE(refused(with_tissue("phase: {type: table, angles: [0, 3.1416], values: [1, 1]}"), 3,
                      "convert them from radians"));
}

TEST_F(Files, TheHeadingsOfAMatrixAreReadAsPeopleWriteThem) {
  for (const char* text : {"angle,S11,S12,S33\n0,2,-1,1\n180,4,0,-4\n",
                           "angle,p_33,P_11,\u2212P_12\n0,1,2,1\n180,-4,4,0\n",
                           "theta F11 -F12/F11 F33 / F11\n0 2 0.5 0.5\n180 4 0 -1\n",
                           "beams11 s110,m11,m12,m33\n0,2,-1,1\n180,4,0,-4\n"}) {
    write("p.csv", text);
    const auto table = std::get<PhaseTable>(read(tabulated).materials[0].phase);
    EXPECT_EQ(table, (PhaseTable{{0, 180}, {2, 4}, {-1, 0}, {}, {1, -4}})) << text;
  }
}

}  // namespace
}  // namespace mcsim::test
