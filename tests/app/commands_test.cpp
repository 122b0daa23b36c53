// check, show, devices and the program's own options.
#include <gmock/gmock.h>

#include <nlohmann/json.hpp>

#include "core/data/xray_data.hpp"
#include "core/io/result_file.hpp"
#include "core/io/scenario_file.hpp"
#include "tests/app/program.hpp"

namespace mcsim::test {
namespace {

using ::testing::AllOf;
using ::testing::ContainsRegex;
using ::testing::ElementsAre;
using ::testing::HasSubstr;
using ::testing::StartsWith;

TEST_F(Program, AnswersHelpAndVersion) {
  const Outcome help = mcsim({"run", "--help"});
  EXPECT_EQ(help.status, 0);
  EXPECT_THAT(help.out, HasSubstr("--backend auto|cpu|cuda|hip"));
  EXPECT_THAT(mcsim({"--help"}).out, HasSubstr("devices"));
  EXPECT_THAT(mcsim({"--version"}).out, ContainsRegex("^mcsim [0-9]+\\.[0-9]+\\.[0-9]+\n$"));
}

TEST_F(Program, SaysHowToGetTheCommandsOfThePackage) {
  for (const char* name : {"view", "plot", "report", "export", "compare", "fit", "mesh"}) {
    EXPECT_THAT(mcsim({"--help"}).out, HasSubstr(std::string("  ") + name + " "));
    expect_refusal({name, "slab.yaml", "-o", "slab.png"}, "pip install");
  }
}

TEST_F(Program, SetRemovesATally) {
  const Arguments two{"check", "slab.yaml", "--set",
                      "tallies={first: {score: escape}, second: {score: absorption}}", "--set"};
  Arguments right = two, misspelt = two;
  right.emplace_back("tallies.first=null");
  EXPECT_THAT(mcsim(right).out, AllOf(HasSubstr("second"), ::testing::Not(HasSubstr("first"))));
  misspelt.emplace_back("tallies.frist=null");
  expect_refusal(misspelt, "'first'");
}

TEST_F(Program, KnowsAVolumeFromAScenario) {
  write_file(folder_ / "head.NII.gz", "\x1f\x8b");
  expect_refusal({"run", "head.NII.gz"}, "this is a volume, not a scenario");
}

TEST_F(Program, ListsWhatIsBuiltIn) {
  EXPECT_THAT(mcsim({"materials"}).out,
              AllOf(HasSubstr("melanosome"), HasSubstr("fibrous_tissue"), HasSubstr("Co-60")));
  EXPECT_THAT(mcsim({"materials", "cs-137"}).out,
              ContainsRegex("^Gamma.*\n  Cs-137 .*661.7 keV\n$"));
  expect_refusal({"materials", "unobtainium"}, "nothing built in has 'unobtainium'");
  if (!has_xray_data()) return;
  EXPECT_THAT(mcsim({"materials", "LEAD", "glass"}).out, HasSubstr("Glass, Lead  6.22 g/cm3"));
  EXPECT_THAT(mcsim({"materials", "aluminium"}).out,
              ContainsRegex("aluminum +2.699 g/cm3; also Al"));
  EXPECT_THAT(mcsim({"materials", "perspex"}).out, HasSubstr("PMMA"));
}

TEST_F(Program, PrintsExamplesThatNeedNoOtherFile) {
  const std::string list = mcsim({"example"}).out;
  for (const auto& file : std::filesystem::directory_iterator(MCSIM_SOURCE_DIR "/configs")) {
    if (file.path().extension() != ".yaml") continue;
    const std::string name = file.path().stem();
    EXPECT_THAT(list, HasSubstr(name + "  "));
    const std::string text = mcsim({"example", name}).out;
    EXPECT_EQ(text, read_file(file.path()));
    EXPECT_NO_THROW(parse_scenario(text, folder_ / "example.yaml")) << name;
  }
  EXPECT_EQ(mcsim({"example", "Slab.yaml"}).out, mcsim({"example", "slab"}).out);
  expect_refusal({"example", "slap"}, "did you mean 'slab'?");
}

TEST_F(Program, PrintsTheSchema) {
  EXPECT_EQ(mcsim({"schema"}).out, read_file(MCSIM_SOURCE_DIR "/configs/scenario.schema.json"));
}

TEST_F(Program, RefusesBadUsage) {
  expect_refusal({}, "a command is needed");
  expect_refusal({"rnu"}, "rnu");
  expect_refusal({"run"}, "FILE");
  expect_refusal(run_slab({"--thread", "2"}), "--thread");
  expect_refusal(run_slab({"other.yaml"}), "other.yaml");
}

TEST_F(Program, CheckPrintsAScenarioAndItsNeeds) {
  const Outcome outcome = mcsim({"check", "slab.yaml", "-n", "4294967303"});
  ASSERT_EQ(outcome.status, 0) << outcome.err;
  EXPECT_EQ(parse_scenario(outcome.out).histories, 4294967303U);
  EXPECT_THAT(outcome.out, ContainsRegex("\n# memory: .*B\n# file size: .*B\n$"));
  EXPECT_THAT(folder_.names(), ElementsAre("slab.yaml"));
  expect_refusal({"check", "slab.yaml", "--set", "materials.tissue.musp=1"}, "musp");
}

TEST_F(Program, DevicesNamesTheCpu) {
  const Outcome outcome = mcsim({"devices"});
  EXPECT_EQ(outcome.status, 0);
  EXPECT_THAT(outcome.out, AllOf(StartsWith("back ends: cpu"), HasSubstr("instruction set")));
}

TEST_F(Program, ShowRepeatsTheSummaryAndListsTallies) {
  const std::string printed = mcsim(run_slab()).out;
  const Outcome outcome = mcsim({"show", "slab.h5"});
  ASSERT_EQ(outcome.status, 0) << outcome.err;
  EXPECT_THAT(outcome.out, HasSubstr(printed.substr(0, printed.find("2,000 histories"))));
  EXPECT_THAT(outcome.out,
              ContainsRegex("depth: absorption .*shape 20 x 2\n +z \\(20\\): 0 to 0.2 mm"));
}

TEST_F(Program, RunSaysHowTheSpectrumOfEachSourceWasRead) {
  if (!has_xray_data()) GTEST_SKIP() << "no X-ray data";
  write_file(folder_ / "two.yaml", R"(
particle: xray
histories: 10
materials: {m: water}
geometry: {layers: [{material: m, thickness: 1}]}
sources:
  cobalt: {spectrum: {energies: [1173, 1332], weights: [1, 1]}}
  tube: {mix: [{energy: 60}, {spectrum: {energies: [20, 40, 60], weights: [1, 1, 1]}}]}
)");
  const std::string said = mcsim({"run", "two.yaml", "--backend", "cpu"}).err;
  EXPECT_THAT(said, HasSubstr("sources.cobalt: a spectrum of 2 lines from 1173 to 1332 keV"));
  EXPECT_THAT(said, HasSubstr("sources.tube.mix.1: a spectrum of 3 bins from 10 to 70 keV"));
  EXPECT_THAT(said, HasSubstr("two.yaml:8: these 3 evenly spaced energies"));
}

TEST_F(Program, ShowJsonHasEveryDigit) {
  ASSERT_EQ(mcsim(run_slab({"--seed", "18446744073709551615"})).status, 0);
  const auto json = nlohmann::json::parse(mcsim({"show", "slab.h5", "--json"}).out);
  EXPECT_EQ(json.at("seed").dump(), "18446744073709551615");
  EXPECT_EQ(json.at("histories"), 2000);
  EXPECT_EQ(json.at("complete"), 1);
  EXPECT_EQ(json.at("tallies").at("depth").at("axes").dump(), R"(["z","r"])");
  EXPECT_EQ(json.at("tallies").at("depth").at("shape").dump(), "[20,2]");
  for (const auto& [name, estimate] : read_overview(folder_ / "slab.h5").summary) {
    EXPECT_EQ(json.at("summary").at(name).at("value"), estimate.value);
    EXPECT_EQ(json.at("summary").at(name).at("error"), estimate.error);
  }
}

TEST_F(Program, OneHistoryHasNoErrorToShow) {
  EXPECT_THAT(mcsim(run_slab({"-n", "1"})).out, HasSubstr("+/- unknown"));
  const auto json = nlohmann::json::parse(mcsim({"show", "slab.h5", "--json"}).out);
  EXPECT_TRUE(json.at("summary").at("absorbed").at("error").is_null());
}

TEST_F(Program, ShowRefusesWhatIsNoResult) {
  ASSERT_EQ(mcsim(run_slab()).status, 0);
  std::filesystem::resize_file(folder_ / "slab.h5", 5000);
  expect_refusal({"show", "slab.h5"}, "truncated");
  expect_refusal({"show", "slab.yaml"}, "slab.yaml: not a readable result");
  expect_refusal({"show", "absent.h5"}, "absent.h5: No such file");
  expect_refusal({"show", "."}, "not a regular file");
}

}  // namespace
}  // namespace mcsim::test
