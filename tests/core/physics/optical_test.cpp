// What one collision or one face does to light.
#include "core/kernel/physics/optical/optical.hpp"

#include <cmath>
#include <numbers>

#include "core/setup/views.hpp"
#include "tests/support/agreement.hpp"

namespace mcsim::test {
namespace {

TEST(HenyeyGreenstein, FollowsItsDensity) {
  for (const double g : {-0.95, -0.5, 1e-6, 0.3, 0.9, 0.999}) {
    const auto sample = [&](float uniform, float /*unused*/) {
      return henyey_greenstein_versine<PortableMath>(static_cast<float>(g), uniform);
    };
    const auto cumulative = [&](double versine) {
      return (1 - g * g) / (2 * g) *
             (1 / (1 - g) - 1 / std::sqrt((1 - g) * (1 - g) + 2 * g * versine));
    };
    EXPECT_TRUE(follows(sample, cumulative)) << g;
  }
}

TEST(HenyeyGreenstein, HoldsAtTheLimits) {
  for (const float uniform : {0x1p-32F, 0.3F, 0x1.fffffep-1F}) {
    EXPECT_EQ(henyey_greenstein_versine<PortableMath>(1.F, uniform), 0);
    EXPECT_NEAR(henyey_greenstein_versine<PortableMath>(-1.F, uniform), 2, 1e-6);
    EXPECT_FLOAT_EQ(henyey_greenstein_versine<PortableMath>(0.F, uniform), 2 - 2 * uniform);
  }
}

/// Draws from the table that the host builds for `phase`.
std::function<double(float, float)> cosines_of(const Phase& phase, HostTables& store) {
  Scenario scenario;
  scenario.materials.push_back({"m", {}, phase});
  const PhaseSlot* table = make_optical(scenario, media_of(scenario), store).phase_tables;
  return [=](float uniform, float /*unused*/) {
    return 1.0 - tabulated_angle(true, table, 0U, uniform).versine;
  };
}

/// The distribution of the cosine under Gegenbauer's function.
double gegenbauer_below(double cosine, double g, double alpha) {
  const auto primitive = [&](double at) { return std::pow(1 + g * g - 2 * g * at, -alpha); };
  return (primitive(cosine) - primitive(-1)) / (primitive(1) - primitive(-1));
}

TEST(PhaseTables, FollowTheirDensities) {
  HostTables store;
  EXPECT_TRUE(
      follows(cosines_of(Rayleigh{}, store), [](double c) { return (c * c * c + 3 * c + 4) / 8; }));
  EXPECT_TRUE(follows(cosines_of(Gegenbauer{0.9, 1.3}, store),
                      [](double c) { return gegenbauer_below(c, 0.9, 1.3); }));
  EXPECT_TRUE(follows(cosines_of(TwoTerm{0.95, -0.6, 0.8}, store), [](double c) {
    return 0.8 * gegenbauer_below(c, 0.95, 0.5) + 0.2 * gegenbauer_below(c, -0.6, 0.5);
  }));
  // A density that rises in step with the angle.
  EXPECT_TRUE(follows(cosines_of(PhaseTable{{0, 45, 180}, {0, 1, 4}}, store), [](double c) {
    return 1 - (std::sqrt(1 - c * c) - std::acos(c) * c) / std::numbers::pi;
  }));
}

TEST(PhaseTables, KeepTheMeanCosine) {
  EXPECT_NEAR(phase_steps(TwoTerm{0.999, -0.6, 0.8}).mean_cosine(), 0.8 * 0.999 - 0.2 * 0.6, 1e-5);
  EXPECT_NEAR(phase_steps(Gegenbauer{0.9, 0.5}).mean_cosine(), 0.9, 2e-6);
  EXPECT_NEAR(phase_steps(Rayleigh{}).mean_cosine(), 0, 1e-12);
}

TEST(Fresnel, MatchesTheSineAndTangentLaws) {
  for (const auto& [here, beyond] : {std::pair{1.F, 1.5F}, {1.4F, 1.F}, {1.33F, 1.34F}}) {
    for (int step = 1; step < 157; ++step) {
      const double in = step / 100.0;
      const auto refraction = fresnel<PortableMath>(here, beyond, static_cast<float>(std::cos(in)));
      if (here * std::sin(in) >= beyond) {
        EXPECT_EQ(refraction.reflectance, 1);
        continue;
      }
      const double out = std::asin(here * std::sin(in) / beyond);
      const double s = std::sin(in - out) / std::sin(in + out);
      const double p = std::tan(in - out) / std::tan(in + out);
      EXPECT_NEAR(refraction.reflectance, (s * s + p * p) / 2, 1e-5);
      EXPECT_NEAR(refraction.cosine, std::cos(out), 1e-5);
    }
  }
}

}  // namespace
}  // namespace mcsim::test
