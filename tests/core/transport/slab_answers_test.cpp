// Whole runs in layers, against adding-doubling and MCML.
#include <cmath>
#include <numbers>
#include <sstream>

#include "tests/support/reference.hpp"
#include "tests/support/runs.hpp"

namespace mcsim::test {
namespace {

struct SlabAnswers {
  explicit SlabAnswers(const std::vector<double>& row) {
    std::ostringstream text;
    text << "materials:\n  slab: {mua: " << row[0] << ", mus: " << row[1] << ", g: " << row[2]
         << ", n: " << row[3] << "}\n  top: {mua: 0, mus: 0, n: " << row[5]
         << "}\n  bottom: {mua: 0, mus: 0, n: " << row[6] << "}\ngeometry:\n  layers:\n";
    if (row[5] != 1) text << "    - {material: top, thickness: 1}\n";
    text << "    - {material: slab, thickness: " << row[4] << "}\n";
    if (row[6] != 1) text << "    - {material: bottom, thickness: 1}\n";
    yaml = text.str();
    histories = row[1] * row[4] > 50 ? 3e5 : 6e5;
  }
  std::string yaml;
  double histories;
};

constexpr double adding_doubling_error = 1e-5 / 3;

/// Specular reflection and the rest are anticorrelated, so this error is a little generous.
Estimate all_reflected(const Result& result) {
  const Estimate specular = summary_value(result, "specular");
  const Estimate reflected = summary_value(result, "reflected");
  return {specular.value + reflected.value, std::hypot(specular.error, reflected.error)};
}

MCSIM_ON_EVERY_BACKEND(Slabs);

TEST_P(Slabs, MatchAddingDoublingForAPencilBeam) {
  const auto slabs = read_reference("slabs.txt");
  ASSERT_EQ(slabs.size(), 16);
  for (const auto& [name, row] : slabs) {
    const SlabAnswers slab(row);
    const Result result = run(slab.yaml, slab.histories);
    EXPECT_TRUE(agrees(all_reflected(result), {row[7], adding_doubling_error}, 1e-3)) << name;
    EXPECT_TRUE(agrees(summary_value(result, "transmitted"), {row[8], adding_doubling_error}, 1e-3))
        << name;
    EXPECT_TRUE(agrees(summary_value(result, "transmitted_unscattered"), {row[11], 1e-6}, 1e-3))
        << name;
    EXPECT_EQ(summary_value(result, "lost").value, 0) << name;
  }
}

TEST_P(Slabs, MatchAddingDoublingForDiffuseLight) {
  for (const auto& [name, row] : read_reference("slabs.txt")) {
    const SlabAnswers slab(row);
    const Result result = run(slab.yaml + "source: {type: diffuse}\n", slab.histories);
    EXPECT_TRUE(agrees(all_reflected(result), {row[9], adding_doubling_error}, 1e-3)) << name;
    EXPECT_TRUE(
        agrees(summary_value(result, "transmitted"), {row[10], adding_doubling_error}, 1e-3))
        << name;
  }
}

TEST_P(Slabs, EveryEngineGivesVanDeHulstsAnswers) {
  const std::vector<double> row = read_reference("slabs.txt").at("van_de_hulst");
  for (const std::string_view engine : available_engines()) {
    const Result result =
        run(SlabAnswers(row).yaml + "rng: {engine: " + std::string(engine) + "}\n", 4e5);
    EXPECT_TRUE(agrees(all_reflected(result), {row[7], adding_doubling_error}, 6e-4)) << engine;
    EXPECT_TRUE(agrees(summary_value(result, "transmitted"), {row[8], adding_doubling_error}, 8e-4))
        << engine;
  }
}

// With XORWOW's words unhashed, the bias depends on the seed. This one transmits 9e-4 too much.
TEST_P(Slabs, XorwowDoesNotBiasDiffuseLight) {
  const std::vector<double> row = read_reference("slabs.txt").at("van_de_hulst");
  const Result result = run(
      SlabAnswers(row).yaml + "source: {type: diffuse}\nrng: {engine: rocrand-xorwow, seed: 6}\n",
      1e7);
  EXPECT_TRUE(agrees(all_reflected(result), {row[9], adding_doubling_error}, 1.5e-4));
  EXPECT_TRUE(
      agrees(summary_value(result, "transmitted"), {row[10], adding_doubling_error}, 1.5e-4));
}

class McmlCase {
 public:
  McmlCase(std::string name, std::string scenario, double dz, int nz, double dr, int nr)
      : name_(std::move(name)) {
    const auto bins = [](const std::string& axis, double width, int count) {
      return ", bins: {" + axis + ": {from: 0, to: " + std::to_string(width * count) +
             ", count: " + std::to_string(count) + "}}}\n";
    };
    yaml = scenario.substr(0, scenario.find("tallies:")) + "tallies:\n";
    yaml += "  A_l: {score: absorption, bins: {material: all}}\n";
    yaml += "  A_z: {score: absorption" + bins("z", dz, nz);
    yaml += "  Rd_r: {score: reflectance" + bins("r", dr, nr);
    yaml += "  Tt_r: {score: transmittance" + bins("r", dr, nr);
    yaml += "  Rd_a: {score: reflectance" + bins("angle", 3, 30);
    yaml += "  Tt_a: {score: transmittance" + bins("angle", 3, 30);
  }

  [[nodiscard]] Estimate total(const std::string& quantity) const {
    const std::vector<double>& row = reference_.at(name_ + "." + quantity);
    return {row[1], row[2]};
  }

  void expect_profile(const Result& result, const std::string& quantity,
                      std::size_t skip = 0) const {
    const std::vector<double>& row = reference_.at(name_ + "." + quantity);
    const std::vector<Estimate> all = tally(result, quantity);
    // MCML takes sin(a) da for a bin's solid angle over 2 pi, which is 2 sin(a) sin(da / 2).
    const double half_bin = std::numbers::pi / 120;
    const double scale = quantity.ends_with("_a") ? half_bin / std::sin(half_bin) : 1;
    std::vector<Estimate> ours;
    std::vector<Estimate> theirs;
    for (std::size_t i = skip; 2 * i + 1 < row.size(); ++i) {
      ours.push_back(all[i * static_cast<std::size_t>(row[0])]);
      theirs.push_back({scale * row[2 * i + 1], scale * row[2 * i + 2]});
    }
    EXPECT_TRUE(profiles_agree(ours, theirs, ours.size() / 2)) << quantity;
  }

  /// `first_bins` of reflectance are left out where MCML counts part of them as specular.
  void expect_agreement(const Result& result, std::size_t first_bins = 0) const {
    const Estimate reflected = total("Rd");
    EXPECT_TRUE(agrees(all_reflected(result),
                       {reflected.value + total("specular").value, reflected.error}, 8e-4));
    EXPECT_TRUE(agrees(summary_value(result, "absorbed"), total("A"), 8e-4));
    EXPECT_TRUE(agrees(summary_value(result, "transmitted"), total("Tt"), 4e-4));
    for (const char* quantity : {"A_z", "Tt_r", "Tt_a"}) expect_profile(result, quantity);
    for (const char* quantity : {"Rd_r", "Rd_a"}) expect_profile(result, quantity, first_bins);
  }

  std::string yaml;

 private:
  std::string name_;
  std::map<std::string, std::vector<double>> reference_ = read_reference("mcml.txt");
};

MCSIM_ON_EVERY_BACKEND(Mcml);

TEST_P(Mcml, ThreeLayers) {
  const McmlCase mcml("three_layer", project_file("configs/three_layer.yaml"), 0.01, 40, 0.01, 50);
  const Result result = run(mcml.yaml, 2e6);
  mcml.expect_agreement(result);
  mcml.expect_profile(result, "A_l");
  EXPECT_NEAR(summary_value(result, "specular").value, mcml.total("specular").value, 1e-7);
  EXPECT_EQ(summary_value(result, "specular").error, 0);
}

TEST_P(Mcml, SevenLayersOfSkin) {
  const McmlCase mcml("skin7", project_file("configs/skin7.yaml"), 0.002, 500, 0.01, 200);
  const Result result = run(mcml.yaml, 5e5);
  mcml.expect_agreement(result);
  mcml.expect_profile(result, "A_l");
}

TEST_P(Mcml, TissueBetweenGlass) {
  const McmlCase mcml("glass_sandwich", R"(
units: {length: cm}
materials: {glass: {mua: 0, mus: 0, n: 1.5}, tissue: {mua: 2, mus: 100, g: 0.9, n: 1.4}}
geometry:
  layers: [{material: glass, thickness: 0.1}, {material: tissue, thickness: 0.1},
           {material: glass, thickness: 0.1}]
)",
                      0.005, 60, 0.02, 50);
  const Result result = run(mcml.yaml, 2e6);
  mcml.expect_agreement(result, 1);
  EXPECT_NEAR(summary_value(result, "specular").value, 0.04, 1e-7);
}

}  // namespace
}  // namespace mcsim::test
