// Light's estimators of fluence and absorption, each in media for which it is chosen.
#include <cmath>
#include <sstream>

#include "core/setup/views.hpp"
#include "tests/support/runs.hpp"

namespace mcsim::test {
namespace {

/// Two slabs of 2 mm, in bins of 0.25 mm.
struct Setting {
  bool is_stack;
  const char* score;
  double mus;
  bool Estimators::*estimator;  ///< Null for evenly spaced points along the path.

  [[nodiscard]] std::string yaml(double g, const std::string& more = "") const {
    std::ostringstream text;
    text << "materials:\n  a: {mua: 0.1, mus: " << mus << ", g: " << g << "}\n"
         << "  b: {mua: 0.3, mus: " << 1.2 * mus << ", g: " << g << "}\n"
         << (is_stack
                 ? "geometry: {layers: [{material: a, thickness: 2}, {material: b, thickness: 2}]}"
                 : R"(geometry:
  voxels:
    {shape: [4, 4, 16], spacing: 0.25, origin: [-0.4, -0.4, 0], fill: a,
     paint: [{box: {min: [-1, -1, 2], max: [1, 1, 4]}, material: b}]}
  boundaries: {x_min: mirror, x_max: mirror, y_min: periodic, y_max: periodic})")
         << "\ntallies: {map: {score: " << score << ", bins: {z: {from: 0, to: 4, count: 16}}}}\n"
         << more;
    return text.str();
  }

  /// What a bin holds of the absorbed weight, from its value.
  [[nodiscard]] std::vector<Estimate> absorbed(const Result& result) const {
    std::vector<Estimate> bins = tally(result, "map");
    for (std::size_t bin = 0; bin < bins.size(); ++bin) {
      const double factor = 0.25 * (score == std::string("fluence") ? (bin < 8 ? 0.1 : 0.3) : 1);
      bins[bin] = {bins[bin].value * factor, bins[bin].error * factor};
    }
    return bins;
  }
};

constexpr std::array settings{Setting{false, "fluence", 14, &Estimators::samples_collisions},
                              Setting{false, "fluence", 3, &Estimators::takes_likely_ends},
                              Setting{false, "fluence", 0.5, nullptr},
                              Setting{true, "fluence", 6, &Estimators::is_of_collisions},
                              Setting{true, "fluence", 0.5, nullptr},
                              Setting{true, "absorption", 0.6, &Estimators::is_spread}};

TEST(Estimators, AreChosenByTheFreePath) {
  for (const Setting& setting : settings) {
    const Scenario scenario = scenario_of(setting.yaml(0.7), 1);
    Estimators expected{};
    if (setting.estimator != nullptr) expected.*setting.estimator = true;
    EXPECT_EQ(estimators_for(scenario, scenario.tallies[0]), expected) << setting.yaml(0.7);
  }
}

TEST(Estimators, LeaveLightThatDoesNotDiffuseToItsPath) {
  const Scenario scenario = scenario_of(Setting{true, "fluence", 6, nullptr}.yaml(0.95), 1);
  EXPECT_EQ(estimators_for(scenario, scenario.tallies[0]), Estimators{});
}

MCSIM_ON_EVERY_BACKEND(EachEstimator);

// Such light keeps to its first ray. Faces, the time limit and the stops of splitting all cut the
// reach of its flights.
TEST_P(EachEstimator, GivesBeersLawIfScatteringNeverTurns) {
  constexpr double last_depth = 3.1;
  const auto left_at = [&](double z) {
    z = std::min(z, last_depth);
    return std::exp(-0.1 * std::min(z, 2.0) - 0.3 * std::max(z - 2, 0.0));
  };
  const std::string limit =
      "cutoff: {time: " + std::to_string(1e3 * last_depth / 299.792458) + " ps}\n";
  for (const Setting& setting : settings) {
    for (const char* splitting : {"", "splitting: {z: [0.9, 2.6], importance: [1, 2, 1]}"}) {
      const Result result = run(setting.yaml(1, limit + splitting), 2e5);
      const std::vector<Estimate> bins = setting.absorbed(result);
      for (std::size_t bin = 0; bin < bins.size(); ++bin) {
        const double z = 0.25 * static_cast<double>(bin);
        const double exact = left_at(z) - left_at(z + 0.25);
        EXPECT_TRUE(agrees(bins[bin], {exact, 1e-5 * exact}, 0.01 * exact + 1e-12))
            << "bin " << bin << " of\n"
            << setting.yaml(1, splitting);
      }
    }
  }
}

// Absorption in voxels is always scored at the collisions themselves.
TEST_P(EachEstimator, AgreesWithTheCollisionsOfScatteredLight) {
  for (const Setting& setting : settings) {
    const Setting plain{false, "absorption", setting.mus, nullptr};
    const std::vector<Estimate> ours = setting.absorbed(run(setting.yaml(0.7), 1e5));
    const std::vector<Estimate> theirs =
        plain.absorbed(run(plain.yaml(0.7, "rng: {seed: 2}"), 1e5));
    EXPECT_TRUE(profiles_agree(ours, theirs, 16)) << setting.yaml(0.7);
    EXPECT_LT(ours[8].error, 0.01 * ours[8].value);
  }
}

TEST_P(EachEstimator, SpreadsAbsorptionWithoutChangingItsSum) {
  const Result result = run(settings.back().yaml(0.7), 1e4);
  EXPECT_NEAR(integral(result, "map"), value(result, "absorbed"), 1e-12);
}

}  // namespace
}  // namespace mcsim::test
