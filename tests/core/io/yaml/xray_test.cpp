// The materials, sources and tallies of X-rays.
#include <gmock/gmock.h>

#include "core/data/xray_data.hpp"
#include "tests/core/io/hdf5/scratch_folder.hpp"
#include "tests/core/io/yaml/particles.hpp"

namespace mcsim::test {
namespace {

constexpr const char* one_voxel = "voxels: {shape: [1, 1, 1], fill: m}";

std::string xrays_in(const std::string& material, const std::string& geometry = one_layer) {
  return problem("xray", "m: " + material, "source: {energy: 60}\n", geometry);
}

std::string xrays_from(const std::string& source) {
  return problem("xray", "m: {element: Al}", "source: " + source);
}

std::string xrays_and(const std::string& line, const std::string& geometry = one_layer) {
  return xrays_in("{element: Al}", geometry) + line;
}

class XrayScenario : public testing::Test {
 protected:
  void SetUp() override {
    if (has_xray_data()) return;
    EXPECT_TRUE(refused(xrays_in("{}"), 1, "libxrl-dev and python-fisx-common"));
    GTEST_SKIP() << "no X-ray data";
  }

  static XrayProperties material(const std::string& text) {
    return read_twice(xrays_in(text)).materials[0].xray;
  }

  std::vector<EnergyBin> spectrum(const std::string& value, const std::string& csv = "") {
    write_file(folder_ / "s.csv", csv);
    return read_twice(xrays_from("{spectrum: " + value + "}"), folder_ / "in.yaml")
        .source.spectrum.bins;
  }

  testing::AssertionResult refuses(const std::string& value, const std::string& csv,
                                   const std::string& cause) {
    return fails([&] { spectrum(value, csv); }, (folder_ / "in.yaml").string() + ":5", cause);
  }

  /// All the warnings about the spectrum, one to a line.
  std::string warnings(const std::string& value, const std::string& csv) {
    write_file(folder_ / "s.csv", csv);
    std::string text;
    for (const std::string& warning :
         parse_scenario(xrays_from("{spectrum: " + value + "}"), folder_ / "in.yaml").warnings)
      text += warning + "\n";
    return text;
  }

  ScratchFolder folder_;
};

using EnergyBins = std::vector<EnergyBin>;

TEST_F(XrayScenario, ReadsEveryFormOfMaterial) {
  EXPECT_NEAR(material("{formula: H2O, density: 1}").mass_fractions.at(1), 0.112, 1e-3);
  EXPECT_EQ(material("{formula: H2O, density: 998 kg/m^3}").density, 0.998);
  EXPECT_NEAR(material("{element: pb}").density, 11.35, 0.02);
  EXPECT_EQ(material("{element: 82, density: 2 g/cm3}"), (XrayProperties{2, {{82, 1}}}));
  EXPECT_EQ(material("{nist: 'water, LIQUID'}").density, 1);
  EXPECT_EQ(material("{nist: 'Air, Dry (near sea level)', density: 2}").density, 2);
  EXPECT_EQ(material("{mass_fractions: {N: 25, 8: 75, C: 0}, density: 1}"),
            (XrayProperties{1, {{7, 0.25}, {8, 0.75}}}));
  for (const char* text : {"{}", "{density: 0}", "{formula: H2O, density: 0}"})
    EXPECT_EQ(material(text), XrayProperties{});
  EXPECT_EQ(read_twice(xrays_in("{element: C, density: 2}") + "units: {length: m}")
                .materials[0]
                .xray.density,
            2);
}

TEST_F(XrayScenario, TakesEverydayNamesWhereverTheyAreGiven) {
  for (const auto& [name, density] : std::map<std::string, double>{{"Water", 1},
                                                                   {"AIR", 0.001205},
                                                                   {"concrete", 2.3},
                                                                   {"pmma", 1.19},
                                                                   {"Soft Tissue", 1},
                                                                   {"NaI", 3.667},
                                                                   {"csi", 4.51},
                                                                   {"steel", 7.82},
                                                                   {"stainless_steel", 8},
                                                                   {"stainless steel 316", 8},
                                                                   {"brass", 8.07},
                                                                   {"bronze", 8.4},
                                                                   {"bone", 1.85},
                                                                   {"compact bone", 1.85},
                                                                   {"lung", 1.05},
                                                                   {"muscle", 1.04},
                                                                   {"fat", 0.92},
                                                                   {"glass", 2.4},
                                                                   {"lead glass", 6.22},
                                                                   {"polyethylene", 0.94},
                                                                   {"caesium iodide", 4.51},
                                                                   {"Lead", 11.35},
                                                                   {"Pb", 11.35},
                                                                   {"aluminium", 2.699},
                                                                   {"aluminum", 2.699},
                                                                   {"tungsten", 19.3},
                                                                   {"tin", 7.31}}) {
    const XrayProperties named = material("{nist: " + name + "}");
    EXPECT_NEAR(named.density, density, 1e-3 * density) << name;
    EXPECT_EQ(material(name), named) << name;
    EXPECT_EQ(material("{element: " + name + "}"), named) << name;
  }
  EXPECT_EQ(material("water"), material("{nist: 'Water, Liquid'}"));
  EXPECT_EQ(material("{formula: PMMA}"), material("acrylic"));
  EXPECT_EQ(material("{formula: PVC}"), material("Polyvinyl Chloride"));
  EXPECT_EQ(material("{formula: TiN, density: 5}").mass_fractions.size(), 2U);
  EXPECT_DOUBLE_EQ(material("steel").mass_fractions.at(26), 0.995);
  EXPECT_EQ(material("{mass_fractions: {tin: 1}, density: 2}"), (XrayProperties{2, {{50, 1}}}));
  EXPECT_EQ(material("vacuum"), XrayProperties{});
}

TEST_F(XrayScenario, AMaterialWithNoCompositionIsWhatItsKeyNames) {
  const Scenario scenario = parse_scenario(
      problem("xray", "m: {}, lead: , air: {density: 2}, water: {}", "source: {energy: 60}"));
  EXPECT_EQ(scenario.materials[1].xray, material("{element: Pb}"));
  EXPECT_EQ(scenario.materials[2].xray, material("{nist: air, density: 2}"));
  EXPECT_EQ(scenario.materials[3].xray, XrayProperties{});
  EXPECT_TRUE(refused(xrays_in("air", "layers: [{material: lead, thickness: 1}]"), geometry_row,
                      "add 'lead: lead' to 'materials'"));
}

TEST_F(XrayScenario, WarnsThatNistsLungHoldsNoAir) {
  EXPECT_THAT(parse_scenario(xrays_in("lung")).warnings,
              testing::ElementsAre(testing::HasSubstr("density of 1.05 g/cm3")));
  EXPECT_TRUE(parse_scenario(xrays_in("{nist: lung, density: 0.3}")).warnings.empty());
}

TEST_F(XrayScenario, RefusesMistakenMaterials) {
  for (const auto& [text, cause] : std::map<std::string, std::string>{
           {"{formula: H2O}", "needs a 'density'"},
           {"{formula: Xx2, density: 1}", "Xx2"},
           {"{density: 1}", "needs one of these keys"},
           {"{element: Led}", "not an element"},
           {"{element: Al, formula: Al}", "not both"},
           {"{nist: 'Water, Liqid'}", "did you mean 'Water, Liquid'"},
           {"{nist: Watr}", "did you mean 'water'"},
           {"tungstun", "did you mean 'tungsten'"},
           {"{nist: plywood}", "unknown material 'plywood'; give its 'formula'"},
           {"{nist: TiN}", "write {formula: TiN, density"},
           {"{nist: wax}", "these names hold it: 'M3 Wax', 'Mix D Wax', 'Paraffin Wax'"},
           {"{nist: Water, Liquid}", "needs quotes"},
           {"{mass_fractions: {H: 2, O: 1}, density: 1}", "add up to 3"},
           {"{mass_fractions: {H: 0.5, 1: 0.5}, density: 1}", "H is repeated"},
           {"{mua: 1}", "needs 'particle: optical'"}}) {
    EXPECT_TRUE(refused(xrays_in(text), materials_row, cause)) << text;
  }
  EXPECT_TRUE(refused(problem("optical", "m: {element: Al}"), materials_row, "'particle: xray'"));
}

TEST_F(XrayScenario, NeedsAnEnergyInRange) {
  EXPECT_EQ(mean_energy(read_twice(xrays_from("{energy: 1.25 MeV}")).source), 1250);
  EXPECT_TRUE(refused(problem("xray", "m: {}"), 1, "needs an 'energy' or a 'spectrum'"));
  for (const auto& [text, cause] : std::map<std::string, std::string>{
           {"{type: isotropic}", "needs an 'energy'"},
           {"{energy: 500 eV}", "from 1 to 3000 keV"},
           {"{energy: 2 meV}", "an energy (eV, keV, MeV)"},
           {"{energy: 60, spectrum: s.csv}", "not both"},
           {"{groups: [1]}", "'particle: neutron'"},
           {"{energy: 60, entry: direct}", "'particle: optical'"},
           {"{energy: 60, type: fiber, radius: 1, na: 0.1}", "'particle: optical'"}}) {
    EXPECT_TRUE(refused(xrays_from(text), first_added_row, cause)) << text;
  }
}

TEST_F(XrayScenario, TellsLinesFromBins) {
  EXPECT_EQ(spectrum("{energies: [10, 20, 30], weights: [1, 0, 3]}"),
            (EnergyBins{{5, 15, 0.25}, {25, 35, 0.75}}));
  EXPECT_EQ(spectrum("{energies: [1.17 MeV, 1330], weights: [1, 1]}"),
            (EnergyBins{{1170, 1170, 0.5}, {1330, 1330, 0.5}}));
  EXPECT_EQ(spectrum("{energies: [10, 20, 50], weights: [0, 0, 7]}"), (EnergyBins{{50, 50, 1}}));
  EXPECT_EQ(spectrum("{energies: [10, 20, 50], weights: [0, 0, 7], kind: bins}"),
            (EnergyBins{{35, 65, 1}}));
  EXPECT_EQ(spectrum("{edges: [0, 2, 5], weights: [0, 1e20]}"), (EnergyBins{{2, 5, 1}}));
  EXPECT_EQ(spectrum("{edges: [1, 2, 3, 4], weights: [0.1, 0.7, 0.3]}").size(), 3);
  std::string uneven;
  for (int row = 2; row < 12; ++row) uneven += std::to_string(row * row) + ",1\n";
  EXPECT_TRUE(refuses("s.csv", uneven, "'kind: lines' or 'kind: bins'"));
  EXPECT_EQ(spectrum("{file: s.csv, kind: lines}", uneven).size(), 10);
  EXPECT_TRUE(refuses("{edges: [0, 2], weights: [1]}", "", "from 0 to 2 keV has a weight"));
  EXPECT_TRUE(refuses("{edges: [3, 2], weights: [1]}", "", "must rise"));
  EXPECT_TRUE(refuses("{edges: [1, 2], weights: [0]}", "", "at least one weight"));
}

TEST_F(XrayScenario, ReadsSpectraAsPeopleSaveThem) {
  for (const char* csv :
       {"10,1\n20,0\n30,3\n", "30 3\n20 0\n10 1\n", "Tube 1\n\nE;N\n10,0;0,5\n20,0;0\n30,0;1,5\n",
        "energy_MeV,weight\n0.01,1\n0.02,0\n0.03,3\n",
        "photons/keV,Energy (eV)\n1,1e4\n0,2e4\n3,3e4",
        "# Energy (MeV) and weight\n0.01 1\n0.02 0\n0.03 3\n",
        "energy_MeV,n\n-,photons\n0.01,1\n0.02,0\n0.03,3\n", "x,y\n10,1\n20,0\n30,3\n",
        "# Energies in MeV\n\n0.01,1\n0.02,0\n0.03,3\n",
        "Energy,Weight\nMeV,photons\n0.01,1\n0.02,0\n0.03,3\n",
        "Energy spectrum\nAnode,tungsten\nE (MeV),N\n0.01,1\n0.02,0\n0.03,3\n"}) {
    EXPECT_EQ(spectrum("s.csv", csv), (EnergyBins{{5, 15, 0.25}, {25, 35, 0.75}})) << csv;
  }
  const std::string wide = "bin_centre_keV,p_30kVp,air\n0.5,0,9\n1.5,2,8\n2.5,0,\n";
  EXPECT_EQ(spectrum("{file: s.csv, column: p_30kVp}", wide), (EnergyBins{{1, 2, 1}}));
  EXPECT_TRUE(refuses("s.csv", wide, "s.csv:1: several columns"));
  EXPECT_TRUE(refuses("{file: s.csv, column: p_30}", wide, "did you mean 'p_30kVp'"));
  EXPECT_TRUE(refuses("{file: s.csv, column: air}", wide, "s.csv:4: 'weight' must be a number"));
  EXPECT_TRUE(refuses("s.csv", "keV,n\n1,1\n2,1\n3,1\n", "s.csv:2: the bin from 0.5 to 1.5"));
  EXPECT_TRUE(refuses("s.csv", "E_low,n\n2,1\n", "edges of bins"));
  EXPECT_TRUE(refuses("s.csv", "10,-1\n", "s.csv:1: 'weight' must be from 0"));
}

TEST_F(XrayScenario, TakesTheUnitOfASpectrumFromATitleAndSaysSo) {
  const EnergyBins cobalt{{1170, 1170, 0.5}, {1330, 1330, 0.5}};
  const std::string rows = "1.17,1\n1.33,1\n";
  for (const std::string top : {"Co-60 lines in MeV\nenergy,weight\n", "Co-60 lines in MeV,\nx,y\n",
                                "Co-60 lines, in MeV\n", "# unit: MeV\nenergy,weight\n",
                                "Co-60: 1.17 and 1.33 MeV\n\nenergy,weight\n"}) {
    EXPECT_EQ(spectrum("s.csv", top + rows), cobalt) << top;
    EXPECT_THAT(warnings("s.csv", top + rows),
                testing::HasSubstr("s.csv:1: the energies were read in MeV"));
    EXPECT_EQ(warnings("{file: s.csv, unit: MeV}", top + rows), "");
  }
  for (const std::string top : {"A 90 keV threshold\nE (MeV),n\n", "energy,weight\n[MeV],\n",
                                "energy,weight\n(MeV),(1/s)\n"}) {
    EXPECT_EQ(spectrum("s.csv", top + rows), cobalt) << top;
    EXPECT_EQ(warnings("s.csv", top + rows), "") << top;
  }
  EXPECT_EQ(spectrum("{file: s.csv, column: b}", "Energy,a,b\nMeV,n,n\n1.17,0,1\n1.33,1,1"),
            cobalt);
  EXPECT_EQ(spectrum("{file: s.csv, unit: mev}", rows), cobalt);
  EXPECT_TRUE(refuses("{file: s.csv, unit: keV}", "E (MeV),n\n" + rows, "s.csv:1: this gives the"));
}

TEST_F(XrayScenario, SaysHowASpectrumWasReadIfThatCouldBeWrong) {
  using testing::HasSubstr;
  EXPECT_THAT(warnings("s.csv", "1.17,1\n1.33,1\n"), HasSubstr("small enough to be in MeV"));
  EXPECT_TRUE(refuses("s.csv", "0.662,1\n", "if these are in MeV"));
  EXPECT_EQ(warnings("s.csv", "1173,1\n1332,1\n"), "");
  const std::string scattered = "Scatter from a 6 MeV beam\nenergy,n\n100,1\n511,1\n";
  EXPECT_EQ(spectrum("s.csv", scattered).back().high, 511);
  EXPECT_THAT(warnings("s.csv", scattered), HasSubstr("read in keV, although this line has MeV"));
  EXPECT_THAT(warnings("s.csv", "Cobalt,MeV\n1.17,1\n"), HasSubstr("energies under 'MeV'"));
  const std::string even = "100,1\n200,1\n300,1\n";
  EXPECT_THAT(warnings("s.csv", even), HasSubstr("read as the centres of bins"));
  EXPECT_THAT(warnings("{energies: [10, 20, 30], weights: [1, 1, 1]}", ""),
              HasSubstr("'kind: lines'"));
  EXPECT_EQ(warnings("{file: s.csv, kind: bins}", even), "");
  EXPECT_THAT(warnings("{file: s.csv, kind: bins}", "keV,photons/keV\n10,1\n20,1\n50,1\n"),
              HasSubstr("multiply each by the width"));
}

TEST_F(XrayScenario, IdentityFollowsASpectrumsValues) {
  const auto identity = [&](const char* csv) {
    write_file(folder_ / "s.csv", csv);
    return identity_of(parse_scenario(xrays_from("{spectrum: s.csv}"), folder_ / "in.yaml"));
  };
  EXPECT_FALSE(difference(identity("10,1\n20,1"), identity("E,N\n10,2\n20,2")));
  EXPECT_TRUE(difference(identity("10,1\n20,1"), identity("10,1\n20,2")));
}

TEST_F(XrayScenario, PartsOfAMixTakeItsEnergy) {
  const Source mix =
      read_twice(xrays_from("{energy: 20, power: 1, mix: [{weight: 3}, {energy: 100}]}")).source;
  EXPECT_EQ(mean_energy(mix), 40);
  EXPECT_TRUE(
      refused(xrays_from("{mix: [{energy: 9}, {}]}"), first_added_row, "needs an 'energy'"));
}

TEST_F(XrayScenario, TalliesCountEnergyOrParticles) {
  const std::vector<Tally> tallies =
      read_twice(xrays_and("tallies: {f: {score: fluence}, r: {score: reflectance}, t: {score: "
                           "transmittance, counts: particles}, d: {score: dose, bins: {energy: "
                           "{from: 0, to: 0.1 MeV, count: 2}}}}"))
          .tallies;
  EXPECT_EQ(tallies[0].counts, Counted::particles);
  EXPECT_EQ(tallies[1].counts, Counted::energy);
  EXPECT_EQ(tallies[2].counts, Counted::particles);
  EXPECT_EQ(tallies[3].axes[0], (Axis{AxisKind::energy, 2, 0, 100, {}}));
  for (const auto& [text, cause] : std::map<std::string, std::string>{
           {"score: dose, counts: particles", "not particles"},
           {"score: jacobian", "'particle: optical'"},
           {"score: fluence, bins: {group: all}", "'particle: neutron'"}}) {
    EXPECT_TRUE(refused(xrays_and("tallies: {a: {" + text + "}}"), 6, cause)) << text;
  }
  EXPECT_TRUE(refused(slab_and("tallies: {a: {score: dose}}"), 7, "'particle: xray'"));
}

TEST_F(XrayScenario, WarnsOfAResponseThatEndsBelowAnyOfItsSources) {
  const auto warnings = [](const std::string& second_energy) {
    return parse_scenario(problem("xray", "m: water",
                                  "sources: {a: {energy: 60}, b: {energy: " + second_energy +
                                      "}}\n"
                                      "tallies: {t: {score: fluence, response: {energies: [1, "
                                      "100], values: [1, 1]}}}"))
        .warnings;
  };
  EXPECT_THAT(warnings("100"), testing::IsEmpty());
  EXPECT_THAT(warnings("662"), testing::ElementsAre(testing::HasSubstr("ends at 100 keV")));
}

TEST_F(XrayScenario, ChecksItsGeometry) {
  const std::string woodcock = std::string(one_voxel) + ", tracking: woodcock";
  EXPECT_EQ(read_twice(xrays_and("", woodcock)).geometry.tracking, Tracking::woodcock);
  for (const char* line : {"detectors: {d: {position: [0, 0, 0], radius: 1}}",
                           "tallies: {f: {score: fluence, bins: {material: all}}}"}) {
    EXPECT_TRUE(refused(xrays_and(line, woodcock), geometry_row, "Woodcock tracking"));
    read_twice(xrays_and(line, one_voxel));
  }
  for (const auto& [geometry, cause] : std::map<std::string, std::string>{
           {std::string(one_layer) + ", tracking: auto", "tracking"},
           {std::string(one_layer) + ", fresnel: false", "'particle: optical'"},
           {std::string(one_layer) + ", outside: m", "only a refractive index"},
           {"layers: [{material: m, thickness: inf}]", "is a void"},
           {std::string(one_voxel) + ", boundaries: {all: mirror}", "set a density"},
           {"voxels: {fill: m, maps: {mua: a.raw}}", "'particle: optical'"}}) {
    EXPECT_TRUE(refused(xrays_in("{}", geometry), geometry_row, cause)) << geometry;
  }
  read_twice(xrays_and("", std::string(one_voxel) + ", boundaries: {all: mirror}"));
}

TEST_F(XrayScenario, ReadsADensityMap) {
  write_file(folder_ / "d.raw", "\3\5");
  const std::string grid = "voxels: {shape: [2, 1, 1], fill: m, maps: {density: d.raw}}";
  const std::string file = folder_ / "in.yaml";
  const Scenario scenario = read_twice(xrays_and("", grid), file);
  EXPECT_EQ(*grid_of(scenario).maps.density.values, (std::vector<float>{3, 5}));
  EXPECT_TRUE(identity_of(scenario).checksums.contains("geometry.voxels.maps.density"));
  EXPECT_TRUE(fails([&] { parse_scenario(xrays_in("{}", grid), file); }, file + ":4", "is a void"));
  const std::string thinning = xrays_and("sweep: {materials.m.density: [1, 0]}", grid);
  EXPECT_TRUE(fails([&] { parse_scenario(thinning, file); }, file + ":4", "is a void"));
}

TEST_F(XrayScenario, SweepsSurviveTheWriter) {
  expect_sweeps(xrays_in("{element: Al}"), "source.energy", "30", "1 MeV");
  expect_sweeps(xrays_in("{nist: 'Water, Liquid'}"), "materials.m.density", "0", "2");
  expect_sweeps(xrays_in("{mass_fractions: {N: 11.2, 8: 88.8}, density: 1}"),
                "materials.m.mass_fractions.N", "11", "12");
  expect_sweeps(xrays_from("{spectrum: {energies: [10, 20, 30], weights: [1, 2, 3]}}"),
                "source.spectrum.weights.0", "0", "5");
  const std::string mix = xrays_from("{energy: 20, mix: [{weight: 3}, {energy: 100}, {}]}");
  expect_sweeps(mix, "source.energy", "30", "40");
  expect_sweeps(mix, "source.mix.2.energy", "30", "40");
  expect_sweeps(mix, "source.mix.1.weight", "0", "7");
}

}  // namespace
}  // namespace mcsim::test
