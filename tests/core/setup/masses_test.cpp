// The masses of dose bins against closed forms. Lengths are in cm, and masses are compared in g.
#include "core/setup/masses.hpp"

#include <gmock/gmock.h>

#include <cmath>
#include <numbers>
#include <numeric>

#include "core/scenario/errors.hpp"
#include "tests/support/runs.hpp"

namespace mcsim::test {
namespace {

class BinMasses : public testing::Test {
 protected:
  static constexpr double pi = std::numbers::pi;

  void SetUp() override { MCSIM_NEEDS_XRAY_DATA(); }

  static Scenario dose_in(const std::string& geometry, const std::string& bins,
                          const std::string& more = "") {
    return scenario_of(
        "particle: xray\nunits: {length: cm}\nsource: {energy: 60}\n"
        "materials: {gap: {}, one: {element: C, density: 1}, two: {element: C, density: 2}}\n"
        "geometry: {" +
            geometry + "}\ntallies: {d: {score: dose, bins: {" + bins + "}}}\n" + more,
        100);
  }

  static std::vector<double> grams(const Scenario& scenario) {
    std::vector<double> masses = bin_masses(scenario, scenario.tallies[0]);
    for (double& mass : masses) mass *= 1000;
    return masses;
  }

  static void expect_grams(const Scenario& scenario, const std::vector<double>& expected,
                           double share = 1e-12) {
    const std::vector<double> masses = grams(scenario);
    ASSERT_EQ(masses.size(), expected.size());
    for (std::size_t bin = 0; bin < masses.size(); ++bin)
      EXPECT_NEAR(masses[bin], expected[bin], share * expected[bin]) << "bin " << bin;
  }

  static std::string in_room(const std::string& solids) {
    return "solids: [{box: {min: [-500, -500, -500], max: [500, 500, 500]}, material: gap}, " +
           solids + "]";
  }

  static double ball(double radius) { return 4 * pi / 3 * radius * radius * radius; }

  const std::string finite_ =
      "layers: [{material: one, thickness: 1}, {material: two, thickness: 2}]";
  const std::string endless_ =
      "layers: [{material: one, thickness: 1}, {material: two, thickness: inf}]";
  /// A cube of side 2 about the origin, whose upper half is twice as dense.
  const std::string cube_ =
      "voxels: {shape: [20, 20, 20], spacing: 0.1, origin: [-1, -1, -1], fill: one, "
      "paint: [{box: {min: [-1, -1, 0], max: [1, 1, 1]}, material: two}]}";
};

TEST_F(BinMasses, OfLayers) {
  expect_grams(dose_in(finite_, ""), {5});
  expect_grams(dose_in(finite_, "material: all"), {0, 1, 4});
  expect_grams(dose_in(finite_, "z: {edges: [-2, -1, 1.5, 9]}, x: {edges: [0, 3]}"), {0, 6, 9});
  expect_grams(dose_in(endless_, "z: {edges: [0, 2]}, r: {edges: [0, 1, 2]}"), {3 * pi, 9 * pi});
  expect_grams(dose_in(endless_, ""), {2});
}

TEST_F(BinMasses, GiveDoseItsUnits) {
  const auto units = [](const std::string& geometry, const std::string& bins) {
    const Output output = describe_outputs(dose_in(geometry, bins)).tallies[0];
    return output.units + " " + output.mass_units;
  };
  EXPECT_EQ(units(cube_, "material: all"), "Gy kg");
  EXPECT_EQ(units(cube_, "z: {edges: [0, 1]}, t: {edges: [0, 1]}"), "Gy/ns kg");
  EXPECT_EQ(units(finite_, "r: {edges: [0, 1]}"), "Gy kg");
  EXPECT_EQ(units(finite_, "material: all"), "Gy*cm^2 kg/cm^2");
  EXPECT_EQ(units(endless_, "z: {edges: [0, 1]}, x: {edges: [0, 1]}"), "Gy*cm kg/cm");
  EXPECT_EQ(units(endless_, ""), "Gy*cm^3 kg/cm^3");
  EXPECT_THROW(dose_in(finite_, "", "sweep: {geometry.layers.1.thickness: [1, inf]}"), InputError);
}

TEST_F(BinMasses, AreNeededUnlessEachBinHasOneDensity) {
  const auto needed = [](const std::string& geometry, const std::string& bins) {
    const Scenario scenario = dose_in(geometry, bins);
    const Scenario outline = parse_outline(scenario_text(scenario));
    const bool answer = needs_masses(scenario, scenario.tallies[0]);
    EXPECT_EQ(needs_masses(outline, outline.tallies[0]), answer);
    return answer;
  };
  const std::string block = "solids: [{box: {min: [-1, -1, -1], max: [1, 1, 1]}, material: one}]";
  const std::string across = "x: {edges: [-1, 1]}, y: {edges: [-1, 1]}, ";
  EXPECT_FALSE(needed(cube_, "voxels: all, material: all"));
  EXPECT_TRUE(needed(cube_, across + "z: {from: -1, to: 1, count: 20}"));
  EXPECT_FALSE(needed(finite_, "z: {from: -1, to: 4, count: 50}"));
  EXPECT_TRUE(needed(finite_, "z: {edges: [1, 3.5]}"));
  EXPECT_TRUE(needed(finite_, "material: all"));
  EXPECT_FALSE(needed(endless_, "material: all"));
  EXPECT_TRUE(needed(endless_, ""));
  EXPECT_FALSE(needed(block, across + "z: {edges: [-1, 0, 1]}"));
  EXPECT_TRUE(needed(block, across + "z: {edges: [-1, 0, 2]}"));
}

TEST_F(BinMasses, OfVoxels) {
  expect_grams(dose_in(cube_, "material: all"), {0, 4, 8});
  expect_grams(dose_in(cube_, "z: {edges: [-0.25, 0.33, 5]}, x: {edges: [0.95, 3]}"),
               {0.091, 0.134});
  expect_grams(dose_in(cube_, "r: {edges: [0, 0.03, 0.77, 2]}"),
               {3 * pi * 0.0009, 3 * pi * (0.5929 - 0.0009), 12 - 3 * pi * 0.5929});
  // The edge is a little short of the face, whose place has been rounded up.
  expect_grams(
      dose_in("voxels: {shape: [1, 1, 3], spacing: 0.1, fill: one}", "z: {edges: [0.3, 1]}"), {0});
}

TEST_F(BinMasses, FollowAMapOfDensity) {
  Scenario scenario = dose_in("voxels: {shape: [4, 1, 1], spacing: 1, fill: one}", "material: all");
  auto& grid = std::get<VoxelGrid>(scenario.geometry.shape);
  grid.cells.values =
      std::make_shared<std::vector<std::uint16_t>>(std::vector<std::uint16_t>{0, 1, 2, 2});
  grid.maps.density.values = std::make_shared<std::vector<float>>(std::vector<float>{9, 9, 0.5, 3});
  expect_grams(scenario, {0, 3.5, 0});
}

TEST_F(BinMasses, OfAnObliqueGrid) {
  // It is turned about x, so that the plane z = 0 halves it and cuts a wedge of 3/16 off each half.
  const auto turned = [&](const std::string& bins) {
    Scenario scenario = dose_in(cube_, bins);
    auto& grid = std::get<VoxelGrid>(scenario.geometry.shape);
    grid.axes = {{{1, 0, 0}, {0, 0.8, 0.6}, {0, -0.6, 0.8}}};
    grid.origin = combination({-1, -1, -1}, grid.axes);
    return scenario;
  };
  expect_grams(turned("material: all"), {0, 4, 8});
  expect_grams(turned("z: {edges: [-5, 0, 5]}"), {4.75, 7.25}, 1e-4);
  expect_grams(turned("z: {edges: [-0.1, 0.1]}, r: {edges: [0, 0.5]}"), {0.3 * pi / 4}, 1e-4);
}

TEST_F(BinMasses, OfBoxesAreExact) {
  const std::string boxes = in_room(
      "{box: {min: [0, 0, 0], max: [3, 3, 3]}, material: one}, "
      "{box: {min: [2, 2, 2], max: [501, 4, 4]}, material: two}, "
      "{box: {min: [0, 0, 1], max: [1, 1, 1.001]}, material: gap}");
  expect_grams(dose_in(boxes, "material: all"), {0, 25.999, 2 * 499 * 4 - 8});
  expect_grams(dose_in(boxes, "z: {edges: [0, 2]}, r: {edges: [0, 0.5]}"), {1.999 * pi / 16});
}

TEST_F(BinMasses, OfSmallAndThinCurvedSolids) {
  const auto sphere = [](const std::string& radius, const std::string& material) {
    return "{sphere: {center: [0, 0, 3], radius: " + radius + "}, material: " + material + "}";
  };
  expect_grams(dose_in(in_room(sphere("0.01", "one")), ""), {ball(0.01)}, 1e-9);
  const std::string shell = in_room(sphere("2", "one") + ", " + sphere("1.999", "gap"));
  const double whole = ball(2) - ball(1.999);
  expect_grams(dose_in(shell, "material: all"), {0, whole, 0}, 1e-6);
  expect_grams(dose_in(shell, "z: {edges: [2, 2.5]}, x: {edges: [0, 9]}"),
               {pi * (4 - 1.999 * 1.999) / 4}, 1e-5);
  const double outer = ball(std::sqrt(3)) - ball(std::sqrt(1.999 * 1.999 - 1));
  expect_grams(dose_in(shell, "r: {edges: [0, 1, 2]}"), {whole - outer, outer}, 1e-4);
  expect_grams(dose_in("solids: [" + sphere("2", "one") + ", " + sphere("1.999", "gap") + "]", ""),
               {whole}, 1e-4);

  const std::string wire =
      in_room("{cylinder: {from: [0, 0, 0], to: [30, 40, 120], radius: 0.01}, material: one}");
  expect_grams(dose_in(wire, ""), {pi * 0.013}, 1e-5);
  expect_grams(dose_in(wire, "x: {edges: [3, 6]}"), {pi * 0.0013}, 1e-5);
  expect_grams(dose_in(wire, "y: {edges: [4, 12]}"), {pi * 0.0026}, 1e-5);
}

TEST_F(BinMasses, OfCurvedSolidsThatOverlap) {
  const double lens = 5 * pi / 12;
  expect_grams(dose_in(in_room("{sphere: {center: [0, 0, 0], radius: 1}, material: one}, "
                               "{sphere: {center: [0.6, 0.48, 0.64], radius: 1}, material: two}"),
                       "material: all"),
               {0, ball(1) - lens, 2 * ball(1)}, 1e-4);
  const double steinmetz = 16.0 / 3;
  expect_grams(
      dose_in(in_room("{cylinder: {from: [-2, 0, 0], to: [2, 0, 0], radius: 1}, material: one}, "
                      "{cylinder: {from: [0, -2, 0], to: [0, 2, 0], radius: 1}, material: gap}"),
              ""),
      {4 * pi - steinmetz}, 1e-4);
}

TEST_F(BinMasses, OfFineBinsAddUp) {
  const std::string phantom =
      "solids: [{cylinder: {from: [0, 0, -1], to: [0, 0, 1], radius: 1}, material: one}, "
      "{sphere: {center: [0.2, 0.1, 0], radius: 0.5}, material: two}]";
  const std::string even = ": {from: -1.2, to: 1.1, count: 9}";
  for (const std::string& bins : {"z" + even + ", y" + even + ", x" + even,
                                  "z" + even + ", r: {from: 0, to: 1, count: 10}"}) {
    const std::vector<double> masses = grams(dose_in(phantom, bins));
    EXPECT_NEAR(std::accumulate(masses.begin(), masses.end(), 0.0), 2 * pi + ball(0.5), 1e-5);
  }
}

TEST_F(BinMasses, AreSharedByCasesThatAreAlike) {
  const Scenario study =
      dose_in(finite_, "", "sweep: {materials.one.density: [1, 3], source.energy: [50, 60]}");
  std::vector<Masses> masses;
  for (std::uint64_t number = 0; number < 3; ++number) {
    const Scenario scenario = case_of(study, number);
    Outputs outputs = describe_outputs(scenario);
    add_masses(scenario, outputs);
    masses.push_back(outputs.tallies[0].masses);
  }
  EXPECT_EQ(masses[0], masses[1]);
  EXPECT_DOUBLE_EQ(masses[2]->at(0), 0.007);
}

}  // namespace
}  // namespace mcsim::test
