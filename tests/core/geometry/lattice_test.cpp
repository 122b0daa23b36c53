// Parts and lattices: where they put things, and a reactor core that is made of them.
#include <numeric>

#include "tests/support/reference.hpp"
#include "tests/support/runs.hpp"

namespace mcsim::test {
namespace {

MCSIM_ON_EVERY_BACKEND(Lattices);

TEST_P(Lattices, PutEachPartWhereItsWordIs) {
  const std::string yaml = R"(
materials: {air: {}, black: {mua: 1e4}}
geometry:
  parts:
    a: [{sphere: {center: [0, 0, 0], radius: 0.2}, material: black, name: a}]
    b: [{sphere: {center: [0.25, 0, 0], radius: 0.2}, material: black, name: b}]
    pair: [{lattice: {pitch: 1, center: [0, 0], key: {A: a, B: b}, rows: [A B]}}]
  solids:
    - {box: {min: [-9, -9, -9], max: [9, 9, 9]}, material: air}
    - lattice: {pitch: [2, 3], origin: [1, 0], key: {A: a, P: pair, W: null}, rows: [P W, A A]}
    - {part: b, rotate: {axis: [0, 0, 1], angle: 90}, translate: [-4, 0, 0]}
tallies: {caught: {score: absorption, bins: {region: all}}}
)";
  const auto caught_at = [&](const std::string& place) {
    const std::vector<Estimate> regions =
        tally(run(yaml + "source: {position: [" + place + ", -5]}", 100), "caught");
    return std::string(regions.at(0).value > 0.5 ? "a" : "") +
           (regions.at(1).value > 0.5 ? "b" : "");
  };
  EXPECT_EQ(caught_at("2, 1.5") + caught_at("4, 1.5") + caught_at("1.5, 4.5"), "aaa");
  EXPECT_EQ(caught_at("2.75, 4.5") + caught_at("-4, 0.25"), "bb");
  EXPECT_EQ(caught_at("4, 4.5") + caught_at("2.5, 4.5") + caught_at("-3.75, 0"), "");
}

TEST_P(Lattices, OfOnePartMayOverlap) {
  const Result result = run(R"(
materials: {air: {}, grey: {mua: 1}}
geometry:
  parts: {ball: [{sphere: {center: [0, 0, 0], radius: 0.2}, material: grey}]}
  solids:
    - {box: {min: [-1, -1, -1], max: [3, 3, 3]}, material: air}
    - {lattice: {pitch: 1, origin: [0, 0, 0], shape: [2, 2, 2], fill: ball}}
    - {lattice: {pitch: 1, origin: [0, 0, 0.5], shape: [2, 2, 2], fill: ball}}
  tracking: surface
source: {position: [0.5, 0.5, -2]}
)",
                            4e4);
  EXPECT_TRUE(agrees(summary_value(result, "escaped"), {std::exp(-4 * 0.4), 0}, 0.003));
  EXPECT_EQ(value(result, "cut_off"), 0);
}

TEST_P(Lattices, GiveTheSameAnswersByEitherTracking) {
  const std::string rods = R"(
source: {type: isotropic, position: [0.1, 0, 0]}
tallies:
  taken: {score: absorption, bins: {region: all}}
  flux: {score: fluence, at: [5, 1, 0]}
  out: {score: escape}
geometry:
  parts: {rod: [{cylinder: {from: [0, 0, -2], to: [0, 0, 2], radius: 0.3}, material: rod, name: rods}]}
  solids:
    - {sphere: {center: [0, 0, 0], radius: 3}, material: bath, name: bath}
    - {lattice: {type: hexagonal, pitch: 0.8, center: [0, 0], shape: [5, 5], fill: rod}}
)";
  std::vector<std::string> problems{
      "particle: neutron\nmaterials: {bath: {total: 0.5, scatter: "
      "0.45}, rod: {total: 2, scatter: 1}}" +
      rods};
  problems.push_back(
      "materials: {bath: {mua: 0.1, mus: 1, g: 0.8, n: 1.4}, rod: {mua: 1, mus: 3, n: 1.4}}" +
      rods);
  problems.back().replace(problems.back().find("at: [5, 1, 0]"), 13,
                          "bins: {z: {edges: [0, 1, 3]}}");
  if (has_xray_data()) {
    problems.push_back(
        "particle: xray\nunits: {length: cm}\nmaterials: {bath: {formula: H2O, "
        "density: 1}, rod: {element: Al}}" +
        rods);
    problems.back().insert(problems.back().find("type:"), "energy: 40, ");
  }
  for (const std::string& problem : problems) {
    const Result faces = run(problem + "  tracking: surface", 6e4);
    const Result woodcock = run(problem + "  tracking: woodcock", 6e4);
    for (const char* name : {"taken", "flux", "out"}) {
      const std::vector<Estimate> expected = tally(faces, name), ours = tally(woodcock, name);
      for (std::size_t bin = 0; bin < ours.size(); ++bin)
        EXPECT_TRUE(agrees(ours[bin], expected[bin], 0.02 * expected[bin].value)) << name << bin;
    }
  }
}

// The figures are from the multigroup MCNP run in NEA/NSC/DOC(2003)16.
TEST_P(Lattices, C5g7HasItsKAndItsAssemblyPowers) {
  std::string core = project_file("configs/c5g7.yaml");
  const std::size_t start = core.find("eigenvalue:");
  core.replace(start, core.find('\n', start) - start,
               "eigenvalue: {generations: 90, inactive: 40}");
  const Result result = run(core, 1e4);
  EXPECT_TRUE(agrees(summary_value(result, "k_eff"), {1.18655, 1e-4}, 0.002));
  std::array<double, 3> powers{};
  const std::vector<Estimate> pins = tally(result, "pin_power");
  for (std::size_t pin = 0; pin < pins.size(); ++pin)
    powers[pin / 34 / 17 + pin % 34 / 17] += pins[pin].value;
  const double scale = 1056 / std::reduce(powers.begin(), powers.end());
  EXPECT_NEAR(powers[0] * scale, 492.8, 10);
  EXPECT_NEAR(powers[1] * scale, 2 * 211.7, 8);
  EXPECT_NEAR(powers[2] * scale, 139.8, 6);
}

}  // namespace
}  // namespace mcsim::test
