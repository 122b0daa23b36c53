// Reading the inputs of MCML.
#include "tests/core/io/import/input_folder.hpp"

namespace mcsim::test {
namespace {

using ::testing::AllOf;
using ::testing::ElementsAre;
using ::testing::HasSubstr;
using ::testing::StartsWith;

const std::string first_run = R"(first.mco A
1000
0.25 0.5
4 3 2
2
1.1
1.4 2 100 0.9 0.1
1.3 1 10 -0.5 1E+8
1.2
)";
const std::string one_run = "1.0\n1\n" + first_run;

struct Mcml : InputFolder {
  Mcml() : InputFolder("skin.MCI") {}
};

TEST_F(Mcml, BecomesTheScenarioThatItDescribes) {
  const auto input = read(one_run);
  ASSERT_EQ(input.runs.size(), 1U);
  EXPECT_EQ(input.runs[0].name, "skin");
  EXPECT_EQ(scenario_text(input.runs[0].scenario), scenario_text(parse_scenario(R"(
histories: 1000
units: {length: cm}
materials:
  above: {n: 1.1}
  layer_1: {n: 1.4, mua: 2, mus: 100, g: 0.9}
  layer_2: {n: 1.3, mua: 1, mus: 10, g: -0.5}
  below: {n: 1.2}
geometry:
  above: above
  below: below
  layers: [{material: layer_1, thickness: 0.1}, {material: layer_2, thickness: 1e8}]
tallies:
  absorption: {score: absorption, bins: {z: {from: 0, to: 1, count: 4}, r: &r {from: 0, to: 1.5, count: 3}}}
  reflectance: {score: reflectance, bins: &exit {angle: {from: 0, to: 90, count: 2}, r: *r}}
  transmittance: {score: transmittance, bins: *exit}
)")));
}

TEST_F(Mcml, TakesFilesAsPeopleWriteThem) {
  const std::string untidy =
      "\xEF\xBB\xBF# µa in 1/cm\r\n1.0\r\n\r\n1 # runs\r\nfirst.mco\tB\r\n1E3#photons\r\n"
      ".25\t5E-1\r\n \t\r\n4 3 2 nz nr na\r\n2\r\n1.1\r\n1.4 2. 100 +0.9 0.1 7 8\r\n"
      "1.3 1 10 -0.5 1E+8\r\n1.2";
  EXPECT_EQ(scenario_text(scenario(untidy)), scenario_text(scenario(one_run)));
}

TEST_F(Mcml, NamesSeveralRunsAndChangesThemAll) {
  const auto input = read("1.0\n2\n" + first_run + with(first_run, "first", "..\\out\\second"),
                          {{"histories", "7", "-n"}});
  ASSERT_EQ(input.runs.size(), 2U);
  EXPECT_EQ(input.runs[0].name, "first");
  EXPECT_EQ(input.runs[1].name, "second");
  EXPECT_EQ(input.runs[1].scenario.histories, 7U);
}

TEST_F(Mcml, WarnsOfRunsBeyondItsCount) {
  EXPECT_THAT(read(one_run + first_run).warnings,
              ElementsAre(HasSubstr(":12: the file's number of runs is 1")));
}

TEST_F(Mcml, NamesTheOtherFilesOfMcml) {
  EXPECT_THAT(refusal("mcmli2.0\nair 1 0 0 0\nend\n"),
              StartsWith(":1: 'mcmli2.0' starts an input of MCML version 2"));
  EXPECT_THAT(refusal("A1 # Version\nInParm\n"), StartsWith(":1: this is an output of MCML"));
}

TEST_F(Mcml, NamesTheLineOfEachMistake) {
  EXPECT_THAT(refusal(""), StartsWith(":1: the file ends"));
  EXPECT_THAT(refusal("1.0\n2\n" + first_run), StartsWith(":11: the file ends"));
  EXPECT_THAT(refusal("1.0\n2\n" + first_run + with(first_run, ".mco", ".out")),
              StartsWith(":12: the output name 'first' is already taken"));
  EXPECT_THAT(refusal(with(one_run, "1000", "10.5")), StartsWith(":4: 'number of photons'"));
  EXPECT_THAT(refusal(with(one_run, "0.25", "0")), StartsWith(":5: 'dz'"));
  EXPECT_THAT(refusal(with(one_run, "0.9 0.1", "0.9")), StartsWith(":9: this line needs 5"));
  EXPECT_THAT(refusal(with(one_run, "0.9", "0,9")), StartsWith(":9: 'g'"));
  // These two are found by the scenario reader.
  EXPECT_THAT(refusal(with(one_run, "-0.5", "-1.5")), StartsWith(":10: 'g'"));
  EXPECT_THAT(refusal(with(one_run, "0.9 0.1", "0.9 -1")),
              AllOf(StartsWith(":9: "), HasSubstr("thickness")));
}

}  // namespace
}  // namespace mcsim::test
