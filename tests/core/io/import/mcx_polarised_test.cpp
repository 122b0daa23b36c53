// The translation of MCX's polarised inputs. test_pmcx_polarised.py compares the answers.
#include "tests/core/io/import/input_folder.hpp"

namespace mcsim::test {
namespace {

using ::testing::AllOf;
using ::testing::ElementsAre;
using ::testing::HasSubstr;
using ::testing::IsEmpty;
using ::testing::StartsWith;

const std::string spheres =
    R"([{"mua": 0.5, "radius": 0.1, "rho": 0.2, "nsph": 1.59, "nmed": 1.33}])";
const std::string medium = "[9, 0, 1, 2]";
const std::string slab = R"({"Session": {"Photons": 1e3, "DoMismatch": 0, "BCFlags": "______001"},
"Forward": {"T0": 0, "T1": 5e-9, "Dt": 5e-9},
"Shapes": [{"Grid": {"Tag": 1, "Size": [8, 6, 4]}}],
"Domain": {"OriginType": 1, "LengthUnit": 0.5, "Media": [[0, 0, 1, 1], [9, 0, 1, 2]],
  "MieScatter": )" + spheres +
                         R"(},
"Optode": {"Source": {"Pos": [4, 3, 0], "Dir": [0, 0, 1], "WaveLength": 633,
  "IQUV": [1, 0.6, 0.8, 0]}}})";

const std::string slab_scenario = R"(
histories: 1000
cutoff: {time: 5}
wavelengths: [633]
materials:
  medium_0: {n: 1}
  medium_1: {mua: 0.5, concentration: 0.2 /um^3, n: 1.33,
             phase: {type: mie, diameter: 0.2 um, index: 1.59}}
geometry:
  voxels: {shape: [8, 6, 4], spacing: [0.5, 0.5, 0.5], fill: medium_1}
  outside: medium_0
  fresnel: false
source: {position: [2, 1.5, 0], entry: direct, polarization: [1, 0.6, 0.8, 0]}
detectors: {z_min: {face: z_min}}
detector_times: {from: 0, to: 5, count: 1}
tallies:
  fluence: {score: fluence, bins: voxels}
  stokes: {score: reading, basis: xy, bins: {stokes: all}}
)";

struct McxPolarised : InputFolder {
  McxPolarised() : InputFolder("slab.json") {}
};

TEST_F(McxPolarised, SpheresReplaceTheMediumInEachOfTheirForms) {
  const std::string row = "[0.5, 0.1, 0.2, 1.59, 1.33]";
  for (const std::string& form :
       {spheres, spheres.substr(1, spheres.size() - 2), "[" + row + "]", row}) {
    EXPECT_EQ(scenario_text(scenario(with(slab, spheres, form))),
              scenario_text(parse_scenario(slab_scenario)));
  }
  EXPECT_THAT(read(slab).warnings, IsEmpty());
}

TEST_F(McxPolarised, AMediumsOwnScatteringSetsTheConcentration) {
  const auto optical = [&](const std::string& own) {
    return scenario(with(slab, medium, own)).materials.at(1).optical;
  };
  EXPECT_DOUBLE_EQ(optical("[9, 4, 1, 2]").mus, 4);
  const OpticalProperties reduced = optical("[9, 4, 0.75, 2]");
  EXPECT_GT(reduced.g, 0.2);
  EXPECT_NEAR(reduced.mus * (1 - reduced.g), 1, 1e-12);
}

TEST_F(McxPolarised, VChangesItsSignWithAWarning) {
  const auto input = read(with(slab, "0.8, 0]", "0, 0.5]"));
  EXPECT_THAT(input.runs.at(0).scenario.source.polarisation.value().stokes,
              ElementsAre(0.6, 0, -0.5));
  EXPECT_THAT(input.warnings, ElementsAre(HasSubstr("IQUV: V has the opposite sign")));
}

TEST_F(McxPolarised, TheLetterISavesThePhotons) {
  const auto saves = [&](const std::string& keys) {
    return scenario(with(slab, R"("Photons")", keys + R"(, "Photons")")).records;
  };
  EXPECT_TRUE(saves(R"("SaveDataMask": "IXV")"));
  EXPECT_TRUE(saves(R"("SaveDataMask": 133)"));
  EXPECT_FALSE(saves(R"("SaveDataMask": "DP")"));
  EXPECT_FALSE(saves(R"("SaveDataMask": "i", "DoPartialPath": 0)"));
}

TEST_F(McxPolarised, WarnsOfPhysicsThatMcxLeavesOut) {
  const std::string mismatched = with(slab, R"("DoMismatch": 0)", R"("DoMismatch": 1)");
  EXPECT_THAT(read(mismatched).warnings, ElementsAre(HasSubstr("reflection and refraction")));
  EXPECT_THAT(read(with(mismatched, "[0, 0, 1, 1]", "[0, 0, 1, 1.33]")).warnings, IsEmpty());
  EXPECT_THAT(read(with(mismatched, "______", "aaaaaa")).warnings, IsEmpty());
  EXPECT_THAT(read(with(slab, R"("Pos")", R"("Type": "cone", "Param1": [0.3], "Pos")")).warnings,
              ElementsAre(HasSubstr("each ray's own plane")));
  EXPECT_THAT(read(with(slab, R"(0], "Dir": [0, 0, 1])", R"(3.5], "Dir": [0, 0, -1])")).warnings,
              ElementsAre(HasSubstr("along -z")));
}

TEST_F(McxPolarised, MistakesNameTheirKey) {
  EXPECT_THAT(refusal(with(slab, "0.8, 0]", "0.9, 0]")),
              AllOf(StartsWith(":7: Optode.Source.IQUV"), HasSubstr("more than fully")));
  EXPECT_THAT(refusal(with(slab, R"("radius": 0.1)", R"("radius": 1e5)")),
              AllOf(StartsWith(":5: Domain.MieScatter[0]"), HasSubstr("Mie series")));
  EXPECT_THAT(refusal(with(slab, R"("radius": 0.1)", R"("radius": 0)")),
              StartsWith(":5: Domain.MieScatter[0].radius"));
  EXPECT_THAT(refusal(with(slab, R"("rho": 0.2,)", "")), HasSubstr("rho"));
  EXPECT_THAT(refusal(with(slab, medium, medium + ", " + medium)),
              HasSubstr("it has 1, and Domain.Media has 2"));
  EXPECT_THAT(refusal(with(slab, R"("WaveLength": 633,)", "")), HasSubstr("needs a wavelength"));
  EXPECT_THAT(refusal(with(slab, R"("Media")", R"("MediaFormat": "mua_float", "Media")")),
              HasSubstr("needs a volume of labels"));
}

}  // namespace
}  // namespace mcsim::test
