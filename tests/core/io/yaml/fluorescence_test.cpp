// Fluorophores, from their keys to the tables that kernels read.
#include <numbers>
#include <numeric>

#include "tests/core/io/hdf5/scratch_folder.hpp"
#include "tests/core/io/yaml/light.hpp"

namespace mcsim::test {
namespace {

constexpr const char* plain_dye = "fluorophore: {mua: 0.35, quantum_yield: 0.6, lifetime: 3}";
/// It absorbs 2 at 500 nm, 1 at 550 nm and nothing from 600 nm on. Its emission rises evenly.
constexpr const char* broad_dye =
    "fluorophore: {mua: {wavelengths: [500, 600], values: [2, 0]}, quantum_yield: 0.5, "
    "spectrum: {wavelengths: [500, 700], values: [0, 7]}}";
constexpr const char* two_bins = "emission_wavelengths: {from: 500, to: 700, count: 2}\n";

std::string dyed(const std::string& keys, const std::string& dye = plain_dye) {
  return keys + ", " + dye;
}

TEST(Fluorophores, AddToTheSourcesBandAlone) {
  const Scenario scenario = read_twice(with_tissue(
      dyed("mua: 0.25, mus: 12, g: 0.8, n: 1.4, emission: {mua: 0.08, mus: 7, g: 0.75}")));
  EXPECT_EQ(scenario.materials[0].optical.mua, 0.6);
  const LightTables tables(scenario);
  const Dyes& dyes = tables.optical.dyes;
  ASSERT_EQ(dyes.media_per_band, 2U);
  EXPECT_EQ(dyes.emitted_bands, 1U);
  EXPECT_FLOAT_EQ(dyes.all[0].emission_rate, 0.21F);
  EXPECT_EQ(dyes.all[0].lifetime, 3);
  EXPECT_EQ(dyes.all[2].emission_rate, 0);
  EXPECT_FLOAT_EQ(dyes.emitted_weight, 0x1p-20F * 0.21F * 0.2F);
  const OpticalMedium<float>& emitted = tables.optical.media[2];
  EXPECT_FLOAT_EQ(emitted.attenuation, 7.08F);
  EXPECT_FLOAT_EQ(emitted.mua(), 0.08F);
  EXPECT_EQ(emitted.g(), 0.75F);
  EXPECT_EQ(emitted.index, 1.4F);
  EXPECT_EQ(LightTables(parse_scenario(slab_text)).optical.dyes.all, nullptr);
}

TEST(Fluorophores, LeaveWhatEmissionDoesNotChange) {
  const BandOptics band = lit_material(dyed("mua: 0.1, musp: 1, emission: {g: 0.5}")).emitted.at(0);
  EXPECT_EQ(band.optical.mua, 0.1);
  EXPECT_EQ(band.optical.mus, 2);
  const LightTables tables(read_twice(
      lit(dyed("mus: 1, phase: rayleigh, emission: {phase: henyey_greenstein, g: 0.5}"))));
  EXPECT_TRUE(tables.optical.media[0].has_phase_table());
  EXPECT_EQ(tables.optical.media[2].g(), 0.5F);
}

TEST(Fluorophores, SeeEachMaterialAsARunAtThatWavelengthDoes) {
  for (const char* keys :
       {"absorbers: {blood: 0.02, water: 0.7}, saturation: 0.6, musp: skin, g: 0.8",
        "volume_fraction: 0.01, n: {wavelengths: [400, 700], values: [1.4, 1.3]}, "
        "phase: {type: mie, diameter: 0.3 um, index: [1.6, 0.01]}"}) {
    const Material material = lit_material(dyed(keys, broad_dye), two_bins);
    const Scenario plain = parse_scenario(
        problem("optical", std::string("m: {") + keys + "}", "wavelengths: [550, 650]"));
    for (const int band : {0, 1}) {
      const BandOptics& own = material.emitted.at(band);
      const Material other = case_of(plain, band).materials[0];
      EXPECT_DOUBLE_EQ(own.optical.mua, other.optical.mua + (band == 0 ? 1 : 0));
      EXPECT_EQ(own.optical.mus, other.optical.mus);
      EXPECT_EQ(own.optical.n, other.optical.n);
      EXPECT_TRUE((own.phase ? *own.phase : material.phase) == other.phase);
    }
  }
}

TEST(Fluorophores, ShareTheirPhotonsAmongTheBins) {
  const LightTables whole(read_twice(lit(broad_dye, two_bins)));
  EXPECT_THAT(std::span(whole.optical.dyes.starts, 2), testing::ElementsAre(0, 0.25F));
  EXPECT_FLOAT_EQ(whole.optical.dyes.all[0].emission_rate, 1);
  EXPECT_FLOAT_EQ(whole.optical.dyes.all[2].emission_rate, 0.5F);
  EXPECT_EQ(whole.optical.dyes.all[4].emission_rate, 0);

  const std::string part = lit(broad_dye, "emission_wavelengths: {edges: [600, 700, 800]}");
  EXPECT_TRUE(warned(part, "25% of this fluorophore's 'spectrum' lies outside"));
  const LightTables cut(read_twice(part));
  EXPECT_FLOAT_EQ(cut.optical.dyes.all[0].emission_rate, 0.75F);
  EXPECT_GT(cut.optical.dyes.starts[1], 1);
}

TEST(Fluorophores, GetBinsThatCoverTheirSpectra) {
  const Scenario scenario =
      read_twice(lit("fluorophore: {mua: 1, spectrum: {peak: 600, fwhm: 60}}"));
  EXPECT_EQ(scenario.emission_wavelengths, (Axis{AxisKind::emission_wavelength, 34, 515, 685, {}}));
  const std::vector<double>& shares = scenario.materials[0].fluorophore.value().shares;
  // From the peak to half of its height.
  EXPECT_NEAR(std::accumulate(&shares[17], &shares[23], 0.0),
              std::erf(std::sqrt(std::numbers::ln2)) / 2, 1e-5);
}

TEST(Fluorophores, TakeAMolarExtinctionAsItWasMeasured) {
  const ScratchFolder folder;
  write_file(folder / "dye.txt", "nm\tMolar extinction (cm-1/M)\n400\t-30\n500\t8e4\n600\t-12\n");
  for (const char* amount : {"2 uM", "2000 nM", "0.002 mmol/L", "2e-6"}) {
    const std::string text = lit(
        std::string("fluorophore: {extinction: {file: dye.txt}, concentration: ") + amount + "}",
        "emission_wavelengths: 550");
    const Scenario scenario = read_twice(text, folder / "in.yaml");
    EXPECT_DOUBLE_EQ(scenario.materials[0].optical.mua, 0.016 * std::numbers::ln10);
    EXPECT_DOUBLE_EQ(scenario.materials[0].emitted[0].dye_mua, 0.008 * std::numbers::ln10);
    EXPECT_THAT(scenario.warnings, testing::IsEmpty());
  }
  const std::string as_mua =
      lit("fluorophore: {mua: {file: dye.txt}}", "emission_wavelengths: 550");
  EXPECT_TRUE(fails([&] { parse_scenario(as_mua, folder / "in.yaml"); },
                    (folder / "in.yaml").string() + ":3", "as the fluorophore's 'extinction'"));
  write_file(folder / "dye.txt", "nm,mua\n400,n/a\n500,1\n600,0\n");
  EXPECT_TRUE(warned(as_mua, "dye.txt:2: this row is not all plain numbers", folder / "in.yaml"));
}

TEST(Fluorophores, AreRefusedWithTheirKeys) {
  for (const auto& [keys, cause] : std::vector<std::pair<std::string, std::string>>{
           {"fluorophore: {mua: 1, quantum_yield: 1.2}", "'quantum_yield' must be from 0 to 1"},
           {"fluorophore: {mua: 1, lifetime: -1}", "'lifetime' must be"},
           {"fluorophore: {quantum_yield: 1}", "needs 'mua'"},
           {"fluorophore: {extinction: 1}", "'extinction' needs 'concentration'"},
           {"fluorophore: {extinction: 1, concentration: 2 um}", "a molar concentration"},
           {"fluorophore: {mua: 1, spectrum: {peak: 600}}", "'peak' needs 'fwhm'"},
           {"fluorophore: {mua: 1, spectrum: {wavelengths: [500, 600], values: [0, 0]}}",
            "above 0"},
           {"fluorophore: {mua: 1, spectrum: {wavelengths: [500, 600], values: [1, -1]}}", "noise"},
           {dyed("phase: rayleigh, emission: {g: 0.5}"), "'g' belongs to"},
           {dyed("emission: {mus: 1, musp: 1}"), "not both"},
           {dyed("mus: {wavelengths: [500, 600], values: [1, 1]}", broad_dye),
            "'emission_wavelengths'"}})
    EXPECT_TRUE(refused(lit(keys), materials_row, cause)) << keys;
  EXPECT_TRUE(refused(lit(plain_dye, two_bins), materials_row, "needs a 'spectrum'"));
  for (const auto& [lines, cause] : std::vector<std::pair<std::string, std::string>>{
           {"emission_wavelengths: {from: 700, to: 600, count: 2}", "must rise"},
           {"emission_wavelengths: {from: 600, to: 700, count: 2000}", "from 1 to 1024"},
           {"emission_wavelengths: [600, 700]", "one wavelength"},
           {"adjoint: true\ndetectors: {d: {position: [1, 0, 0], radius: 1}}", "'adjoint' cannot"},
           {"tallies: {t: {score: reflectance, bins: {delay: 1}}}", "'delay' cannot"}})
    EXPECT_TRUE(refused(lit(broad_dye, lines), first_lit_row, cause)) << lines;
}

TEST(Fluorophores, HaveALimitOnTheirPhaseTables) {
  const std::string materials =
      std::string("m: &m {mus: 1, phase: {type: mie, diameter: 1 nm, index: 2}, ") + broad_dye +
      "}, b: *m, c: *m, d: *m, e: *m";
  EXPECT_TRUE(
      refused(problem("optical", materials,
                      "emission_wavelengths: {from: 500, to: 700, count: 1000}\nwavelengths: 500"),
              first_added_row, "the limit is 4096"));
}

TEST(Fluorophores, NeedSomethingToEndTheirLightInAHalfSpace) {
  const std::string deep = "layers: [{material: m, thickness: inf}]";
  EXPECT_TRUE(refused(lit(dyed("mus: 1"), "", deep), geometry_row, "emitted light for good"));
  EXPECT_NO_THROW(parse_scenario(lit(dyed("mus: 1, emission: {mua: 0.01}"), "", deep)));
}

TEST(Fluorophores, GiveAWarningWhereTheyAreDoubtful) {
  EXPECT_TRUE(warned(lit(dyed("musp: skin")), "nothing says at which the dye emits"));
  EXPECT_THAT(parse_scenario(lit(dyed("musp: skin, emission: {mus: 1}"))).warnings,
              testing::IsEmpty());
  EXPECT_TRUE(warned(lit("emission: {mua: 1}"), "'emission' has no effect"));
  EXPECT_TRUE(warned(lit("fluorophore: {extinction: 8e4, concentration: 2}"), "is in mol/L"));
  EXPECT_TRUE(warned(lit("fluorophore: {mua: 1, lifetime: 4e-9}"), "is in ns"));
  EXPECT_TRUE(warned(lit("fluorophore: {extinction: {wavelengths: [400, 500, 600], values: [0, "
                         "116, 0]}, concentration: 1 uM}",
                         "emission_wavelengths: 550"),
                     "for each mM"));
  EXPECT_TRUE(warned(lit("fluorophore: {mua: {wavelengths: [400, 500], values: [1, 2]}}",
                         "emission_wavelengths: 550"),
                     "still strong"));
}

TEST(Fluorophores, CanBeSwept) {
  const std::string text = lit(dyed("mua: 1, emission: {musp: 2}"), "emission_wavelengths: 600");
  for (const char* key : {"mua", "fluorophore.mua", "fluorophore.quantum_yield",
                          "fluorophore.lifetime", "emission.musp", "emission.g"})
    expect_sweeps_light(text, std::string("materials.m.") + key, "0.5");
  expect_sweeps_light(text, "emission_wavelengths", "650");
  const std::string molar =
      lit("fluorophore: {extinction: 1e4, concentration: 1 uM, spectrum: {peak: 600, fwhm: 9}}");
  expect_sweeps_light(molar, "materials.m.fluorophore.concentration", "5 uM");
  expect_sweeps_light(molar, "materials.m.fluorophore.spectrum.peak", "700");
}

/// Two voxels, whose maps all hold 0.25 and 0.5.
class DyeMaps : public testing::Test {
 protected:
  DyeMaps() {
    constexpr std::array values{0.25F, 0.5F};
    write_file(folder_ / "map.raw",
               std::string(reinterpret_cast<const char*>(values.data()), sizeof values));
  }

  Scenario read(const std::string& keys, const std::vector<std::string>& maps) {
    std::string grid = "voxels: {shape: [2, 1, 1], fill: m, maps: {";
    for (const std::string& map : maps) grid += map + ": {path: map.raw, type: float32}, ";
    return parse_scenario(lit(keys, "emission_wavelengths: 550", grid + "}}"), folder_ / "in.yaml");
  }

  /// The second voxel follows the material, vacuum and the first voxel, in each of two bands.
  static constexpr int excited = 3, emitted = 7;
  ScratchFolder folder_;
};

TEST_F(DyeMaps, ScaleTheDyeInEveryBand) {
  const LightTables tables(read(dyed("mua: 1", broad_dye), {"fluorophore"}));
  ASSERT_EQ(tables.optical.dyes.media_per_band, 4U);
  EXPECT_FLOAT_EQ(tables.optical.media[excited].mua(), 1.5F);
  EXPECT_FLOAT_EQ(tables.optical.dyes.all[excited].emission_rate, 0.25F);
  EXPECT_FLOAT_EQ(tables.optical.media[emitted].mua(), 1.25F);
  EXPECT_FLOAT_EQ(tables.optical.dyes.all[emitted].emission_rate, 0.125F);
}

TEST_F(DyeMaps, TellWeakDyesApart) {
  const LightTables tables(read("mua: 1e9, fluorophore: {}", {"fluorophore"}));
  ASSERT_EQ(tables.optical.dyes.media_per_band, 4U);
  EXPECT_EQ(tables.optical.dyes.all[excited].emission_rate, 0.5F);
}

TEST_F(DyeMaps, HoldForEmittedLightUnlessEmissionGivesAValue) {
  const LightTables tables(read(dyed("emission: {mus: 3}"), {"mua", "mus", "g"}));
  EXPECT_FLOAT_EQ(tables.optical.media[excited].attenuation, 0.5F + 0.35F + 0.5F);
  EXPECT_FLOAT_EQ(tables.optical.media[emitted].attenuation, 0.5F + 3);
  EXPECT_EQ(tables.optical.media[emitted].g(), 0.5F);
}

TEST_F(DyeMaps, OfBloodAndScatteringFollowTheWavelength) {
  const std::string tissue = "saturation: 0.7, musp: {at_500nm: 0.5, power: 2}";
  const LightTables tables(read(dyed(tissue), {"blood", "musp"}));
  const OpticalProperties plain =
      parse_scenario(
          problem("optical", "m: {absorbers: {blood: 0.5}, " + tissue + "}", "wavelengths: 550"))
          .materials[0]
          .optical;
  EXPECT_NEAR(tables.optical.media[emitted].mua() / plain.mua, 1, 1e-6);
  EXPECT_NEAR(tables.optical.media[emitted].attenuation / (plain.mua + plain.mus), 1, 1e-6);
}

TEST_F(DyeMaps, NeedAFluorophore) {
  EXPECT_TRUE(fails([&] { read("mua: 1", {"fluorophore"}); }, (folder_ / "in.yaml").string() + ":4",
                    "gives only the dye's mua"));
}

}  // namespace
}  // namespace mcsim::test
