// Whole runs of neutrons against published answers, and the branching of histories.
#include <gmock/gmock.h>

#include <cmath>

#include "core/scenario/errors.hpp"
#include "core/setup/views.hpp"
#include "tests/support/reference.hpp"
#include "tests/support/runs.hpp"

namespace mcsim::test {
namespace {

MCSIM_ON_EVERY_BACKEND(Neutrons);

std::vector<Estimate> neutron_reference(const std::string& name, double scale = 1) {
  const std::vector<double> row = read_reference("neutron.txt").at(name);
  std::vector<Estimate> estimates;
  for (std::size_t i = 0; i < row.size(); i += 2)
    estimates.push_back({row[i] * scale, row[i + 1] * scale});
  return estimates;
}

std::string endless_medium_of(const std::string& material) {
  return "geometry: {solids: [{box: {min: [-50, -50, -50], max: [50, 50, 50]}, material: " +
         material + "}], boundaries: {all: mirror}}\nsource: {type: isotropic}\n";
}

struct SoodProblem {
  int number;
  std::string shape;
  std::vector<std::pair<std::string, std::string>>
      regions;  ///< Material and outer edge, outermost first.
  double k = 1;

  [[nodiscard]] std::string geometry() const {
    if (shape == "endless") return endless_medium_of(regions[0].first);
    std::string solids;
    for (const auto& [material, edge] : regions) {
      std::string body = "sphere: {center: [0, 0, 0], radius: " + edge + "}";
      // Long enough that no neutron meets the ends.
      if (shape == "slab")
        body = "box: {min: [-900, -900, -" + edge + "], max: [900, 900, " + edge + "]}";
      if (shape == "cylinder")
        body = "cylinder: {from: [0, 0, -900], to: [0, 0, 900], radius: " + edge + "}";
      solids += "{" + body + ", material: " + material + "}, ";
    }
    return "geometry: {solids: [" + solids + "]}\nsource: {type: isotropic}\n";
  }
};

TEST_P(Neutrons, SoodProblemsAreCritical) {
  const std::vector<SoodProblem> problems{
      {1, "endless", {{"PUa", ""}}, 2.612903},
      {2, "slab", {{"PUa", "1.853722"}}},
      {4, "slab", {{"H2O", "2.849725"}, {"PUa", "1.317862"}}},
      {7, "cylinder", {{"PUb", "4.27996"}}},
      {8, "sphere", {{"PUb", "6.082547"}}},
      {9, "cylinder", {{"H2O", "6.461335"}, {"PUb", "3.39761"}}},
      {32, "slab", {{"PUa_P1", "0.77032"}}},
      {44, "endless", {{"PU_2g", ""}}, 2.683767},
      {45, "slab", {{"PU_2g", "1.795602"}}},
      {49, "sphere", {{"U_2g", "7.909444"}}},
      {58, "slab", {{"H2Oa_2g", "7.822954"}, {"URRb_2g", "6.696802"}}}};
  for (const SoodProblem& problem : problems) {
    const bool two_groups = problem.number >= 44;
    const std::string materials = project_file(two_groups ? "tests/reference/sood_two_groups.yaml"
                                                          : "tests/reference/sood_one_group.yaml");
    const double histories =
        (problem.number == 58 ? 0.6 : 1) * (GetParam() == Target::cpu ? 1e4 : 4e5);
    const Result result = simulate(
        scenario_of(materials + problem.geometry() + "eigenvalue: {generations: 100, inactive: 20}",
                    histories),
        options());
    const Estimate k = summary_value(result, "k_eff");
    EXPECT_TRUE(agrees(k, {problem.k}, (GetParam() == Target::cpu ? 2e-3 : 3.5e-4) * problem.k))
        << problem.number;
    ASSERT_EQ(result.chain.k.size(), 100);
    double active = 0;
    for (int generation = 20; generation < 100; ++generation)
      active += result.chain.k[generation] / 80;
    EXPECT_NEAR(active, k.value, 1e-12);
  }
}

std::string kobayashi(int problem, bool scatters) {
  const auto box = [](const std::string& low, const std::string& high,
                      const std::string& material) {
    return "{box: {min: [" + low + "], max: [" + high + "]}, material: " + material + "}, ";
  };
  const std::string voids =
      problem == 1
          ? box("0, 0, 0", "50, 50, 50", "duct")
          : box("0, 10, 0", "10, 60, 10", "duct") + box("10, 50, 0", "40, 60, 10", "duct") +
                box("30, 50, 10", "40, 60, 40", "duct") + box("30, 60, 30", "40, 100, 40", "duct");
  return std::string("particle: neutron\nunits: {length: cm}\nmaterials: {") +
         (scatters ? "shield: {total: 0.1, scatter: 0.05}, duct: {total: 1e-4, scatter: 5e-5}"
                   : "shield: {total: 0.1}, duct: {total: 1e-4}") +
         "}\ngeometry:\n  boundaries: {x_min: mirror, y_min: mirror, z_min: mirror}\n  voxels: "
         "{spacing: 10, fill: shield, shape: " +
         (problem == 1 ? "[10, 10, 10]" : "[6, 10, 6]") + ", paint: [" + voids +
         box("0, 0, 0", "10, 10, 10", "shield") +
         "]}\nsource: {type: volume, box: {min: [0, 0, 0], max: [10, 10, 10]}}\ntallies: {flux: "
         "{score: fluence, bins: voxels}}\n";
}

TEST_P(Neutrons, KobayashiDuctsAgreeWithOpenMc) {
  for (const int problem : {1, 3}) {
    for (const bool scatters : {false, true}) {
      const Result result = run(kobayashi(problem, scatters), 1e6);
      // The source gives 1000 neutrons a second.
      std::vector<Estimate> expected =
          neutron_reference("kobayashi" + std::to_string(problem) + (scatters ? "ii" : "i"), 1e-3);
      const Estimate leakage = scaled(expected.back(), 1e3);
      expected.pop_back();
      const std::vector<Estimate> cells = tally(result, "flux");
      const std::size_t row = problem == 1 ? 10 : 6;
      std::vector<Estimate> ours(15);
      for (std::size_t i = 0; i < 15; ++i) ours[i] = cells[i < 10 ? i * row : 5 * row + i - 9];
      EXPECT_TRUE(profiles_agree(ours, expected, 10)) << problem << scatters;
      EXPECT_TRUE(agrees(summary_value(result, "escaped"), leakage, 1e-4)) << problem << scatters;
    }
  }
}

TEST_P(Neutrons, ReedsProblemAgreesWithOpenMc) {
  const Result result = run(R"(
particle: neutron
units: {length: cm}
materials: {black: {total: 50}, grey: {total: 5}, void: {total: 0}, white: {total: 1, scatter: 0.9}}
geometry:
  boundaries: {all: mirror, z_max: open}
  solids: [{box: {min: [-9, -9, 0], max: [9, 9, 8]}, material: white},
           {box: {min: [-9, -9, 0], max: [9, 9, 5]}, material: void},
           {box: {min: [-9, -9, 0], max: [9, 9, 3]}, material: grey},
           {box: {min: [-9, -9, 0], max: [9, 9, 2]}, material: black}]
source:
  mix: [{weight: 100, type: volume, box: {min: [-1, -1, 0], max: [1, 1, 2]}},
        {weight: 1, type: volume, box: {min: [-1, -1, 5], max: [1, 1, 6]}}]
cutoff: {reflections: 1e6}
tallies: {flux: {score: fluence, bins: {z: {from: 0, to: 8, count: 32}}}}
)",
                            2e6);
  EXPECT_TRUE(profiles_agree(tally(result, "flux"), neutron_reference("reed", 1.0 / 101), 32));
}

TEST_P(Neutrons, SplittingReachesThroughTheShield) {
  const Result result = run(project_file("configs/neutron_shield.yaml"), 1e5);
  EXPECT_TRUE(agrees(summary_value(result, "transmitted"), {2.86403e-6}, 0.03 * 2.86403e-6));
  EXPECT_TRUE(
      profiles_agree(tally(result, "transmission"), neutron_reference("shield.transmission"), 4));
  EXPECT_TRUE(
      profiles_agree(tally(result, "reflection"), neutron_reference("shield.reflection"), 4));
  // Deep bins share their ancestors, so they are judged one by one.
  const std::vector<Estimate> expected = neutron_reference("shield.flux");
  const std::vector<Estimate> flux = tally(result, "flux");
  for (std::size_t bin = 0; bin < flux.size(); ++bin)
    EXPECT_TRUE(agrees(flux[bin], expected[bin], 0.1 * expected[bin].value)) << bin;
  EXPECT_NEAR(balance(result), 1, 1e-6);
}

std::string multiplying(const std::string& nu_fission) {
  return "particle: neutron\nmaterials: {m: {total: 1, scatter: 0.6, chi: 1, nu_fission: " +
         nu_fission + "}, n: {total: 1}}\n";
}

TEST_P(Neutrons, ASubcriticalSourceMultiplies) {
  // k is 0.36 / 0.4, so each source neutron makes 9 more.
  const Result result =
      run(multiplying("0.36") + endless_medium_of("m") + "tallies: {path: {score: fluence}}", 5e4);
  EXPECT_TRUE(agrees(summary_value(result, "produced"), {9}, 0.05));
  EXPECT_TRUE(agrees(tally(result, "path")[0], {25}, 0.15));
  const Result branching = run(R"(particle: neutron
materials: {m: {total: 1, scatter: 0.6, chi: 1, nu_fission: 0.9}}
geometry: {layers: [{material: m, thickness: 0.8}]}
)",
                               1e5);
  EXPECT_GT(value(branching, "produced"), 1);
  EXPECT_NEAR(balance(branching) - value(branching, "produced"), 1, 1e-9);
}

// A fast neutron is removed at the rate 1 - 0.4 * 1.5, and so flies 2.5. That gives 2.5 * 0.3 * 2
// slow ones, which are removed at the rate 2 - 1 * 0.75, and so fly 1.2 in all.
const std::string doubling = R"(particle: neutron
materials:
  m: {total: [1, 2], scatter: [[[0.4, 0.3], [0, 1]], [[0.1, 0], [0, 0]]],
      multiplicity: [[1.5, 2], [1, 0.75]], nu_fission: [0.08, 0.25], chi: [1, 0]}
tallies: {flux: {score: fluence, bins: {group: all}}}
)" + endless_medium_of("m");

TEST_P(Neutrons, ScatteringMultipliesInItsOwnGeneration) {
  const Result result = run(doubling + "eigenvalue: {generations: 42, inactive: 2}", 2000);
  EXPECT_TRUE(agrees(summary_value(result, "k_eff"), {0.08 * 2.5 + 0.25 * 1.2}, 4e-3));
  EXPECT_TRUE(profiles_agree(tally(result, "flux"), {{2.5}, {1.2}}, 2));
  EXPECT_TRUE(agrees(summary_value(result, "produced"), {2.5 * 0.5 - 1.2 * 0.25}, 0.015));
  EXPECT_NEAR(balance(result) - value(result, "produced"), 1, 1e-9);
}

TEST_P(Neutrons, ScatteringMultipliesAFixedSource) {
  // With k = 0.5, the generations add up to two.
  const Result result = run(doubling, 4e4);
  EXPECT_TRUE(profiles_agree(tally(result, "flux"), {{5}, {2.4}}, 2));
  EXPECT_TRUE(agrees(summary_value(result, "produced"), {2 * (0.5 + 0.95)}, 0.06));
  EXPECT_NEAR(balance(result) - value(result, "produced"), 1, 1e-9);
}

TEST_P(Neutrons, SeveralFissionsOfAHistoryShareItsSiteFairly) {
  // Sood's slab PUa-1-0-SL is critical for any mix of fission and scattering that gives 1.5
  // neutrons for each collision, of which here 1.035 come from scattering in the left half alone.
  const Result result = run(R"(particle: neutron
units: {length: cm}
materials:
  left: {total: 0.3264, scatter: 0.225216, multiplicity: 1.5, nu_fission: 0.151776, chi: 1}
  right: {total: 0.3264, scatter: 0.225216, nu_fission: 0.264384, chi: 1}
geometry: {layers: [{material: left, thickness: 1.853722}, {material: right, thickness: 1.853722}]}
source: {type: isotropic, position: [0, 0, 1]}
eigenvalue: {generations: 60, inactive: 10}
tallies: {flux: {score: fluence, bins: {material: all}}}
)",
                            4000);
  EXPECT_TRUE(agrees(summary_value(result, "k_eff"), {1}, 6e-3));
  EXPECT_NEAR(tally(result, "flux")[0].value / tally(result, "flux")[1].value, 1, 0.025);
}

TEST_P(Neutrons, ScatteringThatMultipliesKeepsItsBitsForAnySplit) {
  for (const char* more : {"", "eigenvalue: {generations: 4}"})
    expect_same_bits_for_any_split(scenario_of(doubling + more, 1003));
}

TEST_P(Neutrons, ASupercriticalSourceStopsWithAdvice) {
  EXPECT_THAT([] { return run(multiplying("0.9") + endless_medium_of("m"), 1000); },
              testing::ThrowsMessage<RunawayFission>(testing::HasSubstr("eigenvalue")));
}

TEST_P(Neutrons, KeepTheirBitsForAnySplit) {
  const std::string shield = project_file("configs/neutron_shield.yaml");
  const std::string sphere = project_file("configs/critical_sphere.yaml");
  const std::string subcritical =
      multiplying("0.9") + "geometry: {voxels: {shape: [2, 2, 2], spacing: 0.5, fill: m}}\n" +
      "splitting: {z: [0, 0.4, 1], importance: [1, 2.5]}\nsource: {position: [0.5, 0.5, 0]}";
  for (const std::string& text : {shield, sphere, subcritical}) {
    for (const char* engine : {"xoshiro128pp", "philox"}) {
      Scenario scenario = scenario_of(text, 1003);
      scenario.engine = engine;
      SCOPED_TRACE(text + engine);
      expect_same_bits_for_any_split(scenario);
    }
  }
}

TEST(LegendreScattering, FollowsItsSeries) {
  const Scenario scenario = scenario_of(R"(particle: neutron
materials: {m: {total: [2], scatter: [[[2]], [[0.6]], [[0.3]], [[0.1]]]}}
geometry: {layers: [{material: m, thickness: 1}]}
)",
                                        1);
  HostTables tables;
  const Neutron neutron = make_neutron(scenario, media_of(scenario), tables);
  std::uint32_t counter = 0;
  const auto draw = [&](bool /*mask*/) {
    const auto next = [&] { return to_uniform<float>(mix_bits(0x9E3779B9U * ++counter)); };
    return Vec3<float>{next(), next(), next()};
  };
  const auto cosine = [&](float first, float second) {
    return neutron
        .collide<PortableMath>(FeatureSet<0>{}, true, neutron.media[0], {0, 0, 1}, first,
                               PortableMath::azimuth(second), draw)
        .direction.z;
  };
  // The integral of (2l + 1) / 2 P_l is (P_(l+1) - P_(l-1)) / 2.
  EXPECT_TRUE(follows(cosine, [](double x) {
    const double square = x * x;
    const std::array legendre{1.0, x, (3 * square - 1) / 2, x * (5 * square - 3) / 2,
                              (square * (35 * square - 30) + 3) / 8};
    const auto term = [&](unsigned l) { return (legendre[l + 1] - legendre[l - 1]) / 2; };
    return (x + 1) / 2 + 0.3 * term(1) + 0.15 * term(2) + 0.05 * term(3);
  }));
}

TEST(SourceEntropy, IsThatOfAnEvenSpreadInAnEndlessMedium) {
  const Result result = simulate(scenario_of(multiplying("1") + R"(
geometry: {voxels: {shape: [1, 1, 1], spacing: 1, fill: m}, boundaries: {all: periodic}}
source: {position: [0.5, 0.5, 0.5]}
eigenvalue: {generations: 6, inactive: 2}
)",
                                             5e4),
                                 on_cpu());
  EXPECT_NEAR(result.chain.entropy.back(), 9, 0.02);
}

}  // namespace
}  // namespace mcsim::test
