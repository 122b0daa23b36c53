// Spheres, scattering matrices and birefringence, and the keys of polarised sources and cameras.
#include <numbers>
#include <numeric>

#include "tests/core/io/hdf5/scratch_folder.hpp"
#include "tests/core/io/yaml/light.hpp"

namespace mcsim::test {
namespace {

std::string beads(const std::string& keys, const std::string& diameter = "0.5 um",
                  const std::string& index = "1.59") {
  return keys + ", n: 1.33, phase: {type: mie, diameter: " + diameter + ", index: " + index + "}";
}

constexpr const char* polarised_beam = "source: {polarization: [1, 1, 0, 0]}\n";

// The efficiencies and g are those of the absorbing sphere in mie_test.cpp.
TEST(Spheres, SetTheCoefficientsFromTheirNumber) {
  const auto optical = [](const std::string& keys) {
    const std::string material = "m: {" + beads(keys, "500 nm", "[1.7, 0.1]") + "}";
    return read_twice(problem("optical", material, "wavelengths: 550")).sweep->optical.at(0);
  };
  const double area = 1e7 * std::numbers::pi / 4 * 0.0005 * 0.0005;
  for (const char* amount :
       {"concentration: 1e7", "concentration: 0.01 /um^3", "concentration: 1e10 /mL",
        "concentration: 1e16 m-3", "concentration: 1e7 1/uL", "volume_fraction: 6.544984695e-4"}) {
    const OpticalProperties found = optical(std::string("mua: 1, ") + amount);
    EXPECT_NEAR(found.mus, area * 1.32235466, 1e-7) << amount;
    EXPECT_NEAR(found.mua, 1 + area * (2.05938986 - 1.32235466), 1e-7) << amount;
    EXPECT_NEAR(found.g, 0.856927805, 1e-8);
  }
  EXPECT_NEAR(optical("musp: 1").mus, 1 / (1 - 0.856927805), 1e-6);
  EXPECT_EQ(optical("mus: 1, mua: 2").mua, 2);
}

TEST(Spheres, TakeEveryFormOfTheirKeys) {
  const double mus = lit_material(beads("volume_fraction: 0.01")).optical.mus;
  for (const std::string& keys :
       {beads("volume_fraction: 0.01", "{values: [0.5 um, 9 um], weights: [2, 0]}", "[1.59, 0]"),
        beads("volume_fraction: 0.01", "{mean: 0.5 um, sd: 0}", "{n: 1.59}"),
        beads("volume_fraction: 0.01", "0.5 um",
              "{n: {wavelengths: [400, 600], values: [1.6, 1.58]}}"),
        beads("mua: 0", "0.5 um", "1.59, volume_fraction: 0.01"),
        std::string("phase: {type: mie, diameter: 0.5 um, index: 1.59, medium_index: 1.33}, "
                    "volume_fraction: 0.01")})
    EXPECT_NEAR(lit_material(keys).optical.mus / mus, 1, 1e-9) << keys;
  EXPECT_DOUBLE_EQ(lit_material(beads("mus: 1", "{mean: 0.5 um, sd: 125 nm}")).optical.g,
                   lit_material(beads("mus: 1", "{mean: 0.5 um, cv: 0.25}")).optical.g);
  EXPECT_EQ(lit_material(beads("volume_fraction: 0.01", "0.5 um", "1.33")).optical.mus, 0);
}

TEST(Spheres, AreRefusedWithTheirKeys) {
  for (const auto& [keys, cause] : std::vector<std::pair<std::string, std::string>>{
           {beads("mus: 1", "0.5"), "'diameter' gives a size parameter of 4178"},
           {beads("mus: 1", "{mean: 100 um, cv: 0.5}"), "'diameter' has a tail"},
           {beads("mus: 1", "100 um", "[1, 90]"), "so high an 'index'"},
           {beads("mus: 1", "{mean: 1 um}"), "'mean' needs 'cv' or 'sd'"},
           {beads("mus: 1", "{mean: 1 um, sd: 0.1}"), "check its unit"},
           {beads("mus: 1", "{values: [1 um], cv: 0.1}"), "'cv' needs 'mean'"},
           {beads("mus: 1", "{values: [1 um], weights: [1, 2]}"), "one for each diameter"},
           {beads("mus: 1", "{values: [1 um], weights: [0]}"), "cannot all be 0"},
           {beads("mus: 1", "1 um", "[1.5, -0.1]"), "'k' must be from 0"},
           {beads("mus: 1", "1 um", "[1.5]"), "[n, k]"},
           {beads("mus: 1, g: 0.9"), "'g' belongs to"},
           {beads("mus: 1, concentration: 1"), "not both"},
           {beads("musp: 1", "1 um", "1.5, concentration: 1"), "in 'phase', not both"},
           {beads("concentration: 1e12"), "times the whole volume"},
           {beads("concentration: 1 uM"), "a number for each volume"},
           {"volume_fraction: 0.1", "needs 'phase: {type: mie"}})
    EXPECT_TRUE(refused(lit(keys), materials_row, cause)) << keys;
  EXPECT_TRUE(refused(with_tissue(beads("mus: 1")), 3, "needs 'wavelengths'"));
}

TEST(Spheres, GiveAWarningWhereTheyAreDoubtful) {
  EXPECT_TRUE(warned(lit(beads("volume_fraction: 0.1")), "scatter independently"));
  EXPECT_TRUE(warned(lit(beads("concentration: 0.1")), "next to nothing"));
  EXPECT_TRUE(warned(lit(beads("mus: 1", "0.02")), "20 um across"));
  EXPECT_TRUE(warned(lit(beads("mua: 1")), "how many there are"));
  EXPECT_TRUE(warned(lit(beads("mus: 1", "1 um", "[1.59, 0.1]")), "would absorb more"));
  EXPECT_TRUE(warned(lit(beads("mus: 1", "1 um", "1.33")), "would not scatter at all"));
  EXPECT_THAT(parse_scenario(lit(beads("concentration: 1e7"), polarised_beam)).warnings,
              testing::IsEmpty());
}

TEST(Spheres, CanBeSwept) {
  const std::string small = beads("concentration: 1e7", "{mean: 0.1 um, sd: 5 nm}", "[1.59, 0]");
  expect_sweeps_light(lit(small), "materials.m.phase.diameter.mean", "0.2 um");
  expect_sweeps_light(lit(small), "materials.m.phase.diameter.sd", "10 nm");
  expect_sweeps_light(lit(small), "materials.m.phase.index.1", "0.01");
  expect_sweeps_light(lit(small), "materials.m.concentration", "0.1 /um^3");
  expect_sweeps_light(lit(beads("mua: 0", "0.1 um", "{n: 1.5}, volume_fraction: 0.01")),
                      "materials.m.phase.volume_fraction", "0.02");
}

TEST(Spheres, ShareNothingBetweenCasesThatScatterDifferently) {
  const auto swept = [](const std::string& lines) {
    return parse_scenario(
        problem("optical", "m: {" + beads("mus: 1, absorbers: {water: 1}") + "}", lines));
  };
  const std::string at_500 = "wavelengths: 500\nsweep: ";
  for (const std::string& lines :
       {std::string("wavelengths: [500, 600]"), at_500 + "{materials.m.n: [1.33, 1.4]}",
        at_500 + "{materials.m.phase.diameter: [1 um, 2 um]}"}) {
    const Scenario study = swept(lines);
    EXPECT_NE(study.sweep->optical[0].g, study.sweep->optical[1].g) << lines;
    EXPECT_FALSE(share_launches(case_of(study, 0), case_of(study, 1))) << lines;
    EXPECT_EQ(study.sweep->sharing.sharers, 1U) << lines;
  }
  const Scenario study = swept(at_500 + "{materials.m.mus: [1, 1.01]}");
  EXPECT_TRUE(share_launches(case_of(study, 0), case_of(study, 1)));
  EXPECT_EQ(std::get<Mie>(case_of(study, 0).materials[0].phase).table,
            std::get<Mie>(case_of(study, 1).materials[0].phase).table);
}

// Every float that a uniform can be from 1/2 on, which is where the slots of backscatter lie.
TEST(Spheres, ScatterBackAsOftenAsTheirDensitySays) {
  const Scenario scenario = parse_scenario(lit(beads("mus: 1", "2 um")));
  const PhaseSteps steps = phase_steps(scenario.materials[0].phase);
  constexpr int first_step = 960;
  const double expected =
      std::accumulate(steps.shares.begin() + first_step, steps.shares.end(), 0.0);
  const LightTables tables(scenario);
  double found = 0;
  for (std::uint32_t place = 1U << 23; place < 1U << 24; ++place) {
    const float uniform = static_cast<float>(place) * 0x1p-24F;
    const auto angle = tabulated_angle<float>(true, tables.optical.phase_tables, 0, uniform);
    if (angle.entry % 2 == 0 && angle.entry / 2 >= first_step) found += 0x1p-24;
  }
  EXPECT_NEAR(found, expected, 0x1p-23);
}

TEST(Matrices, GoWithTheStepsThatKernelsDraw) {
  EXPECT_EQ(LightTables(parse_scenario(lit("mus: 1, phase: rayleigh"))).optical.matrices.entries,
            nullptr);
  for (const std::string& keys :
       {std::string("mus: 1, phase: rayleigh"), beads("mus: 1", "1 nm"),
        std::string("mus: 1, phase: {type: gegenbauer, g: 0.9, alpha: 1}")}) {
    const LightTables tables(parse_scenario(lit(keys, polarised_beam)));
    EXPECT_EQ(tables.optical.matrices.f44, nullptr);
    for (int i = 0; i < 999; ++i) {
      const float uniform = (static_cast<float>(i) + 0.5F) / 999;
      const auto [versine, entry] =
          tabulated_angle<float>(true, tables.optical.phase_tables, 0, uniform);
      const double cosine = 1 - versine, sum = 1 + cosine * cosine;
      ASSERT_NEAR(tables.optical.matrices.entries[entry].f12, 1 - 2 / sum, 0.004) << keys;
      ASSERT_NEAR(tables.optical.matrices.entries[entry].f33, 2 * cosine / sum, 0.005) << keys;
    }
  }
}

std::string matrix_table(const std::string& elements) {
  return "mus: 1, phase: {type: table, angles: [180, 0], values: [2, 2], " + elements + "}";
}

TEST(Matrices, ComeFromTables) {
  const std::string keys = matrix_table(
      "s12: [0, -0.4], s22: [1.6, 1.6], s33: [1, 1], "
      "s34: [0.2, 0.2], s44: [0.5, 0.5]");
  const MatrixRatios first = phase_matrix(lit_material(keys).phase).front();
  EXPECT_THAT((std::array{first.f12, first.f22, first.f33, first.f34, first.f44}),
              testing::Pointwise(testing::DoubleNear(1e-5), {-0.2, 0.8, 0.5, 0.1, 0.25}));
  const LightTables tables(parse_scenario(lit(keys, polarised_beam)));
  EXPECT_FLOAT_EQ(tables.optical.matrices.f44[7], 0.25F);
}

TEST(Matrices, CannotPolariseLightMoreThanFully) {
  for (const char* elements :
       {"s12: [0, 2.1], s33: [0, 0]", "s12: [1.5, 0], s33: [1.5, 0]",
        "s12: [0, 0], s33: [1.5, 0], s34: [1.5, 0]", "s12: [1, 0], s22: [-1, 2], s33: [0, 0]",
        "s12: [0, 0], s33: [0, 0], s44: [2.1, 0]"})
    EXPECT_TRUE(refused(lit(matrix_table(elements)), materials_row, "more than fully polarised"));
  EXPECT_TRUE(refused(lit(matrix_table("s12: [0, 0]")), materials_row, "'s12' needs 's33'"));
  EXPECT_TRUE(refused(lit(matrix_table("s12: [0, 0], s33: [0]")), materials_row, "a list of 2"));
  const Phase rounded = lit_material(matrix_table("s12: [1.42, 1.42], s33: [1.42, 1.42]")).phase;
  EXPECT_NEAR(phase_matrix(rounded)[9].f12, std::sqrt(0.5), 1e-3);
  EXPECT_LE(phase_matrix(rounded)[9].f12, std::sqrt(0.5) + 1e-9);
}

TEST(Matrices, AreReadFromFilesByTheirHeadingsOrTheirOrder) {
  const ScratchFolder folder;
  const auto read = [&](const std::string& rows) {
    write_file(folder / "matrix.csv", rows);
    const std::string text = lit("mus: 1, phase: {type: table, file: matrix.csv}");
    return std::get<PhaseTable>(parse_scenario(text, folder / "in.yaml").materials[0].phase);
  };
  const PhaseTable clean{{0, 180}, {4, 2}, {-1, 0}, {}, {2, -1}, {0.5, 0}, {}};
  for (const char* rows :
       {"0,4,-1,2,0.5\n180,2,0,-1,0\n", "angle,S33,S34,S11,S12\n0,2,0.5,4,-1\n180,-1,0,2,0\n",
        "S11 of beads\r\n# angle (deg) p11 p12 p33 p34\r\n\r\n180 2 0 -1 0\r\n0 4 -1 2 0.5\r\n",
        "deg;F11;error;-F12/F11;F33/F11;F34/F11\n0;4;9;0,25;0,5;0,125\n180;2;9;0;-0,5;0\n"})
    EXPECT_EQ(read(rows), clean) << rows;
  EXPECT_THAT(read("0,4,-1,3,2,0.5,1\n180,2,0,1,-1,0,0\n").s22, testing::ElementsAre(3, 1));
  const std::string place = (folder / "in.yaml").string() + ":3";
  EXPECT_TRUE(fails([&] { read("0,4,-1,2\n180,2,0,-1\n"); }, place, "it has 5 or 7"));
  EXPECT_TRUE(
      fails([&] { read("angle,S11,POL,S33,S34\n0,4,0,1,0\n180,2,0,-1,0\n"); }, place, "0 of S12"));
  EXPECT_TRUE(fails([&] { read("angle,S11,S12,S33,S14\n0,4,0,1,1\n180,2,0,-1,0\n"); }, place,
                    "S14 is not 0"));
  EXPECT_TRUE(fails([&] { read("0,1,0,1,0\n180,0.1,0,-1,0\n"); }, place, "matrix.csv:2: at 180"));
}

TEST(Matrices, AreMissedOnceInAPolarisedRun) {
  const std::string two_layers =
      "layers: [{material: m, thickness: 1}, {material: b, thickness: 1}]";
  EXPECT_TRUE(warned(problem("optical", "m: {mus: 1}, b: {mus: 2}", polarised_beam, two_layers),
                     "'m' has no scattering matrix"));
  EXPECT_THAT(parse_scenario(lit("mua: 1", polarised_beam)).warnings, testing::IsEmpty());
}

TEST(Birefringence, RetardsEachBandByItsOwnWavelength) {
  const std::string keys = "birefringence: {delta_n: 1e-4, axis: [0, 3, 4]}, fluorophore: {mua: 1}";
  const LightTables tables(
      read_twice(lit(keys, polarised_beam + std::string("emission_wavelengths: 800"))));
  const OpticAxis<float>* const axes = tables.optical.optic_axes;
  EXPECT_FLOAT_EQ(axes[0].axis.y, 0.6F);
  EXPECT_FLOAT_EQ(axes[0].turns_per_length, 0.2F);
  EXPECT_EQ(axes[1].turns_per_length, 0);
  EXPECT_FLOAT_EQ(axes[2].turns_per_length, 0.125F);
}

TEST(Birefringence, NeedsAWavelengthAndPolarisedLight) {
  const std::string keys = "birefringence: {delta_n: 1e-4, axis: [1, 0, 0]}";
  EXPECT_TRUE(refused(with_tissue(keys), 3, "'birefringence' depends on the wavelength"));
  EXPECT_TRUE(refused(lit("birefringence: {delta_n: 1e-4, axis: [0, 0, 0]}"), 3, "cannot be zero"));
  EXPECT_TRUE(warned(lit(keys), "has no effect"));
  EXPECT_EQ(LightTables(parse_scenario(lit(keys))).optical.optic_axes, nullptr);
  expect_sweeps_light(lit(keys, polarised_beam), "materials.m.birefringence.delta_n", "2e-4");
}

TEST(StokesVectors, AreReadAndWritten) {
  const auto stokes = [](const std::string& given) {
    return read_twice(lit("", "source: {polarization: " + given + "}"))
        .source.polarisation.value()
        .stokes;
  };
  EXPECT_EQ(stokes("[2, 0, 1, -1]"), (Point{0, 0.5, -0.5}));
  EXPECT_NEAR(stokes("{angle: 30}")[1], std::sqrt(0.75), 1e-15);
  EXPECT_NEAR(stokes("[1, 0.71, 0.71, 0]")[0], std::sqrt(0.5), 1e-15);
}

TEST(PolarisersAndCameras, CanBeSweptWhereTheAxesStay) {
  const std::string text =
      lit("",
          "source: {polarization: {angle: 0}}\ntallies: {c: {score: image, analyzer: {angle: 0}, "
          "camera: {position: [0, 0, -9], size: [1, 1], pixels: [2, 2], na: 0.1}}}");
  for (const char* key :
       {"source.polarization.angle", "tallies.c.analyzer.angle", "tallies.c.camera.focus"})
    expect_sweeps_light(text, key, "30");
  EXPECT_TRUE(refused(text + "\nsweep: {tallies.c.camera.size.0: [1, 2]}",
                      static_cast<int>(std::ranges::count(text, '\n')) + 2, "same axes"));
}

TEST(PolarisedKeys, AreRefusedWhereTheyCannotBeRight) {
  const std::string camera = "camera: {size: [1, 1], pixels: [2, 2], na: 0.1, position: ";
  for (const auto& [lines, cause] : std::vector<std::pair<std::string, std::string>>{
           {"source: {polarization: [1, 1, 0.5, 0]}",
            "'polarization' is more than fully polarised"},
           {"source: {polarization: [0, 0, 0, 0]}", "an intensity I above 0"},
           {"source: {polarization: [1, 1]}", "a Stokes vector [I, Q, U, V]"},
           {"detectors: {d: {position: [1, 0, 0], radius: 1, analyzer: [1, 0, 0, 2]}}",
            "'analyzer' is more than fully polarised"},
           {"tallies: {t: {score: reflectance, analyzer: [1, 0.5, 0, 0]}}",
            "must be fully polarised"},
           {"tallies: {t: {score: fluence, bins: {stokes: all}}}", "is for light that leaves"},
           {"tallies: {t: {score: reflectance, bins: {stokes_in: all}}}",
            "'polarization: mueller'"},
           {"tallies: {t: {score: reflectance, basis: xy}}", "'basis' needs"},
           {"tallies: {t: {score: reflectance, bins: {azimuth: {edges: [-180, 200]}}}}",
            "at most 360"},
           {"tallies: {t: {score: image, " + camera + "[0, 0, 0.5]}}}", "inside the geometry"},
           {"tallies: {t: {score: image, " + camera + "[0, 0, -5], aperture: 1}}}", "not both"},
           {"adjoint: true\nsource: {polarization: mueller}\n"
            "detectors: {d: {position: [1, 0, 0], radius: 1}}",
            "'adjoint' cannot go with 'polarization: mueller'"}})
    EXPECT_TRUE(refused(lit("", lines), first_lit_row, cause)) << lines;
}

}  // namespace
}  // namespace mcsim::test
