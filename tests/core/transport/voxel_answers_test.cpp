// Whole runs in voxels, against MCX and a closed form.
#include <cmath>

#include "tests/support/reference.hpp"
#include "tests/support/runs.hpp"

namespace mcsim::test {
namespace {

struct McxCase {
  std::string name;
  std::string materials, paint;
  std::string source;
  bool fresnel;
  int voxels = 60;
  double spacing = 1;
  std::string surroundings = "cutoff: {time: 5}";

  [[nodiscard]] std::string yaml() const {
    const std::string count = std::to_string(voxels);
    const std::string planes =
        ": {from: 0, to: " + std::to_string(voxels * spacing) + ", count: " + count + "}}}\n";
    return "materials: {" + materials + "}\ngeometry: {fresnel: " + (fresnel ? "true" : "false") +
           ", voxels: {shape: [" + count + ", " + count + ", " + count +
           "], spacing: " + std::to_string(spacing) + ", fill: a, paint: [" + paint +
           "]}}\nsource: {entry: direct, " + source + "}\n" + surroundings +
           "\ntallies:\n  path: {score: fluence}\n  x: {score: fluence, bins: {x" + planes +
           "  z: {score: fluence, bins: {z" + planes + "  y: {score: fluence, bins: {y" + planes;
  }
};

std::vector<McxCase> mcx_cases() {
  const std::string cube = "a: {mua: 0.005, mus: 1, g: 0.01, n: 1.37}";
  const auto ball = [](const std::string& radius, const std::string& material) {
    return "{sphere: {center: [30, 30, 30], radius: " + radius + "}, material: " + material + "}, ";
  };
  return {
      {"cube60", cube, "", "position: [29, 29, 0]", false},
      {"cube60b", cube, "", "position: [29, 29, 0]", true},
      {"cube60planar", cube, "", "type: rectangle, size: [40, 40], position: [30, 30, -10]", true},
      {"cubesph60b", cube + ", b: {mua: 0.002, mus: 5, g: 0.9}", ball("15", "b"),
       "position: [29, 29, 0]", true},
      {"spherebox",
       "a: {mua: 0.002, mus: 1, g: 0.01, n: 1.37}, b: {mua: 0.05, mus: 5, g: 0.9, n: 1.37}",
       ball("10", "b"), "position: [29.5, 29.5, 0]", false},
      {"sphshells",
       "a: {mua: 0.02, mus: 7, g: 0.89, n: 1.37}, b: {mua: 0.004, mus: 0.009, g: 0.89, n: 1.37}, "
       "c: {mua: 0.02, mus: 9, g: 0.89, n: 1.37}, d: {mua: 0.05, n: 1.37}",
       ball("25", "b") + ball("23", "c") + ball("10", "d"), "position: [30, 30.1, 0]", true},
      {"skinvessel",
       "a: {mua: 0.04584957865, mus: 35.65405549, g: 0.9}, water: {mua: 3.564e-5, mus: 1, g: 1}, "
       "blood: {mua: 23.05426549, mus: 9.398496241, g: 0.9}, top: {mua: 1.657237447, mus: "
       "37.59398496, g: 0.9}",
       "{box: {min: [0, 0, 0], max: [1, 1, 0.16]}, material: top}, {box: {min: [0, 0, 0], max: [1, "
       "1, 0.1]}, material: water}, "
       "{cylinder: {from: [0, 0.5025, 0.5025], to: [1, 0.5025, 0.5025], radius: 0.10001}, "
       "material: blood}",
       "type: disk, radius: 0.3, position: [0.5, 0.5, 0.1]", false, 200, 0.005, ""}};
}

MCSIM_ON_EVERY_BACKEND(Mcx);

TEST_P(Mcx, StandardBenchmarksAgree) {
  const auto reference = read_reference("mcx.txt");
  for (const McxCase& mcx : mcx_cases()) {
    // MCX is allowed 0.1%, which is 4.5 of these errors. It takes a path from the loss of weight
    // over mua. In skinvessel's 20 planes of water that loss is three units in a float's last
    // place, and comes out 1 to 2% short; and every plane along x or y holds some of that water.
    const auto expected = [&](const std::string& quantity, std::size_t i = 0) {
      const bool has_water = mcx.name == "skinvessel" && (quantity == "x" || quantity == "y");
      const std::vector<double>& row = reference.at(mcx.name + "." + quantity);
      const double allowed = row[2 * i + 1] * (has_water ? 4e-3 : 1e-3);
      return Estimate{row[2 * i + 1], std::hypot(row[2 * i + 2], allowed / 4.5)};
    };
    const Result result = run(mcx.yaml(), 2e5);
    EXPECT_TRUE(agrees(summary_value(result, "absorbed"), expected("absorbed"), 1.2e-3))
        << mcx.name;
    EXPECT_TRUE(agrees(tally(result, "path")[0], expected("path"), 5e-3 * expected("path").value))
        << mcx.name;
    for (const std::string axis : {"x", "y", "z"}) {
      const std::vector<Estimate> planes = tally(result, axis);
      const auto stride = static_cast<std::size_t>(reference.at(mcx.name + "." + axis)[0]);
      std::vector<Estimate> ours;
      std::vector<Estimate> theirs;
      const std::size_t first = mcx.name == "skinvessel" && axis == "z" ? 20 / stride + 1 : 0;
      for (std::size_t i = first; i * stride < planes.size(); ++i) {
        ours.push_back(scaled(planes[i * stride], mcx.spacing));
        theirs.push_back(expected(axis, i));
      }
      EXPECT_TRUE(profiles_agree(ours, theirs, 5)) << mcx.name << " " << axis;
    }
  }
}

// The voxels on either side of that edge each have a box that holds the other's side of it.
TEST(Voxels, LetARayInByAnEdge) {
  for (const std::string source :
       {"[7, 7, 0.5], direction: [-1, -1, 0]", "[1, 1, 0.5], direction: [1, 1, 0]"}) {
    const Result result = simulate(scenario_of(R"(
materials: {clear: {}, dark: {mua: 0.5}}
geometry:
  voxels:
    shape: [8, 8, 1]
    spacing: 1
    fill: clear
    paint: [{box: {min: [3, 3, 0], max: [4, 4, 1]}, material: dark}]
source: {position: )" + source + "}",
                                               1e5),
                                   on_cpu());
    EXPECT_TRUE(agrees(summary_value(result, "escaped"), {std::exp(-std::sqrt(0.5)), 0}, 0.002));
  }
}

TEST_P(Mcx, DetectorsAgree) {
  const auto reference = read_reference("mcx.txt");
  for (const McxCase& mcx : mcx_cases()) {
    if (!reference.contains(mcx.name + ".readings")) continue;
    const std::string yaml = mcx.yaml();
    const Result result = run(yaml.substr(0, yaml.find("tallies:")) + R"(
detectors: {1: {position: [29, 19, 0], radius: 1}, 2: {position: [29, 39, 0], radius: 1},
            3: {position: [19, 29, 0], radius: 1}, 4: {position: [39, 29, 0], radius: 1}}
tallies: {path: {score: jacobian}}
)",
                              1e6);
    for (const auto& [ours, theirs] :
         {std::pair{"detectors", ".readings"}, {"path", ".mean_paths"}}) {
      const std::vector<double>& row = reference.at(mcx.name + theirs);
      for (std::size_t i = 0; i < 4; ++i) {
        const Estimate expected{row[2 * i + 1], row[2 * i + 2]};
        EXPECT_TRUE(agrees(tally(result, ours)[i], expected, 0.06 * expected.value))
            << mcx.name << theirs << i;
      }
    }
  }
}

}  // namespace
}  // namespace mcsim::test
