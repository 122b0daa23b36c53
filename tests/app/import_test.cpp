// run, check and convert on MCML's and MCX's inputs.
#include <gmock/gmock.h>

#include "tests/app/program.hpp"

namespace mcsim::test {
namespace {

using ::testing::AllOf;
using ::testing::Contains;
using ::testing::ElementsAre;
using ::testing::HasSubstr;

std::string mcml_runs(const std::string& second_g = "0.5") {
  const std::string grid = " A\n1000\n0.01 0.01\n5 4 3\n1\n1\n";
  return "1.0\n2\na.mco" + grid + "1.4 5 20 0 0.05\n1\nb.mco" + grid + "1.4 5 20 " + second_g +
         " 0.05\n1\n";
}

const std::string mcx_ball = R"({
"Session": {"Photons": 1000},
"Forward": {"T1": 1e-10, "Dt": 5e-11},
"Domain": {"LengthUnit": 0.3, "Media": [[0, 0, 1, 1], [0.1, 2, 0.5, 1.4], [1, 5, 0, 1.2]]},
"Shapes": [{"Grid": {"Tag": 1, "Size": [9, 7, 5]}}, {"Sphere": {"Tag": 2, "O": [3, 3, 2], "R": 2}}],
"Optode": {"Source": {"Pos": [4, 4, 1], "Dir": [0.1, 0, 1]},
           "Detector": [{"Pos": [6, 4, 1], "R": 2}]}})";

/// All that `show --json` says from the summary on, which has every digit.
std::string answers(const Outcome& shown) {
  return shown.out.substr(shown.out.find("\"summary\""));
}

TEST_F(Program, WritesAResultForEachMcmlRun) {
  write_file(folder_ / "two.mci", mcml_runs());
  const Outcome outcome = mcsim({"run", "two.mci", "--backend", "cpu"});
  ASSERT_EQ(outcome.status, 0) << outcome.err;
  EXPECT_THAT(outcome.out, AllOf(HasSubstr("a:\n"), HasSubstr("\nb:\n")));
  EXPECT_THAT(folder_.names(), ElementsAre("a.h5", "b.h5", "slab.yaml", "two.mci"));
  EXPECT_THAT(mcsim({"check", "two.mci"}).out, HasSubstr("\n--- # b\n"));

  ASSERT_EQ(mcsim({"convert", "two.mci", "-o", "out"}).status, 0);
  ASSERT_EQ(mcsim({"run", "out/b.yaml", "--backend", "cpu", "-o", "copy.h5"}).status, 0);
  EXPECT_EQ(answers(mcsim({"show", "copy.h5", "--json"})),
            answers(mcsim({"show", "b.h5", "--json"})));
  expect_refusal({"run", "two.mci", "-o", "both.h5"}, "-o names a folder");
}

TEST_F(Program, RunsNothingIfALaterMcmlRunIsWrong) {
  write_file(folder_ / "two.mci", mcml_runs("1.5"));
  expect_refusal({"run", "two.mci", "-n", endless, "-o", "out"}, "two.mci:17: 'g'");
}

TEST_F(Program, AConvertedMcxInputGivesTheSameBits) {
  write_file(folder_ / "ball.json", mcx_ball);
  ASSERT_EQ(mcsim({"run", "ball.json", "--backend", "cpu"}).status, 0);
  ASSERT_EQ(mcsim({"convert", "ball.json", "-o", "copy.yaml"}).status, 0);
  std::filesystem::remove(folder_ / "ball.json");
  EXPECT_THAT(folder_.names(), Contains("copy.npy"));
  ASSERT_EQ(mcsim({"run", "copy.yaml", "--backend", "cpu"}).status, 0);
  EXPECT_EQ(answers(mcsim({"show", "copy.h5", "--json"})),
            answers(mcsim({"show", "ball.h5", "--json"})));
}

TEST_F(Program, CheckCountsTheCasesOfASweptImport) {
  write_file(folder_ / "ball.json", mcx_ball);
  EXPECT_THAT(
      mcsim({"check", "ball.json", "--set", "sweep.materials.medium_2.mua=[1, 2, 3]"}).out,
      AllOf(HasSubstr("'1': {position: [1.5, 0.9, 0], radius: 0.6}"), HasSubstr("\n# cases: 3\n")));
}

TEST_F(Program, ConvertReplacesFilesOnlyWhenForced) {
  write_file(folder_ / "ball.json", mcx_ball);
  write_file(folder_ / "ball.npy", "mine");
  expect_refusal({"convert", "ball.json"}, "ball.npy: this file exists");
  expect_refusal({"convert", "ball.json", "-o", "slab.yaml"}, "slab.yaml: this file exists");
  expect_refusal({"convert", "ball.json", "-o", "ball.json", "--force"}, "must end in .yaml");
  expect_refusal({"convert", "slab.yaml", "-o", "copy.yaml"}, "only an MCML input");
  EXPECT_EQ(read_file(folder_ / "ball.npy"), "mine");
  ASSERT_EQ(mcsim({"convert", "ball.json", "--force"}).status, 0);
  EXPECT_THAT(read_file(folder_ / "ball.npy"), HasSubstr("NUMPY"));
}

}  // namespace
}  // namespace mcsim::test
