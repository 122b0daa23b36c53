// What one collision, one face and one flight do to polarised light, against the complex field.
#include "core/kernel/physics/optical/polarised.hpp"

#include <cmath>
#include <complex>
#include <numbers>

#include "tests/support/agreement.hpp"

namespace mcsim::test {
namespace {

using Complex = std::complex<double>;
using Light = Polarisation<float, false>;
constexpr Vec3<float> downward{0, 0, 1};

Light light_along_z(const Vec3<float>& stokes) {
  Light light{};
  light.reference = {1, 0, 0};
  light.stokes = stokes;
  return light;
}

Vec3<float> scatter_sideways(Light& light, float first, float second) {
  return scatter_polarised<PortableMath>(false, true, light, downward, 1.F,
                                         dipole_matrix<PortableMath>(1.F),
                                         PortableMath::azimuth(first), second);
}

TEST(PolarisedAzimuth, FollowsItsDensity) {
  // At a right angle, a dipole sends out 1 - Q cos(2 phi) - U sin(2 phi).
  for (const Vec3<float> stokes : {Vec3<float>{1, 0, 0}, {-0.3F, 0.7F, 0.5F}, {0, 0, 1}}) {
    const auto sample = [&](float first, float second) {
      Light light = light_along_z(stokes);
      const Vec3<float> onward = scatter_sideways(light, first, second);
      return std::numbers::pi + std::atan2(-onward.y, -onward.x);
    };
    const auto cumulative = [&](double phi) {
      return (2 * phi - stokes.x * std::sin(2 * phi) - stokes.y * (1 - std::cos(2 * phi))) /
             (4 * std::numbers::pi);
    };
    EXPECT_TRUE(follows(sample, cumulative)) << stokes.x;
  }
}

TEST(Dipoles, PolariseLightAcrossThePlaneAtARightAngle) {
  Light light = light_along_z({0.2F, 0.3F, 0.4F});
  scatter_sideways(light, 0.3F, 0.6F);
  EXPECT_NEAR(light.stokes.x, -1, 1e-6);
  EXPECT_NEAR(std::abs(light.reference.z), 1, 1e-6);
}

TEST(PolarisedLight, StaysPureAndAtRightAnglesOverManyCollisions) {
  Light light = light_along_z({0.6F, 0, 0.8F});
  Vec3<float> direction = downward;
  for (int collision = 1; collision <= 100'000; ++collision) {
    const auto spread = [&](double step) {
      return static_cast<float>(std::fmod(collision * step, 1.0));
    };
    const float versine = 0.2F * spread(0.8191725134);
    direction = scatter_polarised<PortableMath>(
        false, true, light, direction, versine, dipole_matrix<PortableMath>(versine),
        PortableMath::azimuth(spread(0.6710436067)), spread(0.5497004779));
  }
  EXPECT_NEAR(dot(direction, direction), 1, 1e-4);
  EXPECT_NEAR(dot(light.reference, direction), 0, 1e-4);
  EXPECT_NEAR(dot(light.stokes, light.stokes), 1, 1e-3);
}

/// Expects the matrix of something that multiplies the fields along e1 and e2 by these.
void expect_amplitudes(const BlockMatrix<float>& matrix, Complex first, Complex second) {
  const Complex product = first * std::conj(second);
  const double mean = (std::norm(first) + std::norm(second)) / 2;
  EXPECT_NEAR(matrix.f11, mean, 1e-5);
  EXPECT_NEAR(matrix.f22, mean, 1e-5);
  EXPECT_NEAR(matrix.f12, std::norm(first) - mean, 1e-5);
  EXPECT_NEAR(matrix.f33, product.real(), 1e-5);
  EXPECT_NEAR(matrix.f44, product.real(), 1e-5);
  EXPECT_NEAR(matrix.f34, product.imag(), 1e-5);
}

TEST(FresnelMatrices, AreThoseOfTheComplexAmplitudes) {
  for (const float n : {1.5F, 1 / 1.5F, 1.33F / 1.4F}) {
    for (const float cosine : {1.F, 0.9F, 0.7F, 0.5547F, 0.2F, 0.01F}) {
      SCOPED_TRACE(testing::Message() << "n " << n << ", cosine " << cosine);
      const double c = cosine, squared = double{n} * n;
      const Complex beyond = std::sqrt(Complex(squared - 1 + c * c));
      const Complex p = (squared * c - beyond) / (squared * c + beyond);
      const Complex s = (c - beyond) / (c + beyond);
      const Refraction<float> refraction = fresnel<PortableMath>(1.F, n, cosine);
      expect_amplitudes(fresnel_matrix<PortableMath>(refraction, cosine, true), p, s);
      if (beyond.imag() != 0) continue;
      const double flux = std::sqrt(beyond.real() / c);
      expect_amplitudes(fresnel_matrix<PortableMath>(refraction, cosine, false),
                        flux * (1.0 + p) / double{n}, flux * (1.0 + s));
    }
  }
}

TEST(QuarterWavePlates, TurnLightFromTheirFastAxisTowardTheirSlowOne) {
  // The field along x falls behind, so the light turns from y toward x, which is a negative V.
  Light light = light_along_z({0, 1, 0});
  retard<PortableMath>(false, true, light, downward, OpticAxis<float>{{1, 0, 0}, 0.125F}, 2.F);
  EXPECT_NEAR(light.stokes.z, -1, 1e-6);
}

}  // namespace
}  // namespace mcsim::test
