#include "core/physics/optical/optical.hpp"

#include <cmath>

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
