// The kernels' own arithmetic.
#include <cmath>
#include <numbers>
#include <random>

#include "core/kernel/math/search.hpp"
#include "core/kernel/math/uniform.hpp"
#include "core/kernel/math/vec3.hpp"
#include "core/kernel/transport/streams.hpp"
#include "core/scenario/host_functions.hpp"
#include "tests/support/agreement.hpp"

namespace mcsim::test {
namespace {

TEST(PortableMath, LogIsWithinTwoUnitsInTheLastPlace) {
  for (auto bits = bits_as<std::uint32_t>(0x1p-32F); bits < bits_as<std::uint32_t>(1.F);
       bits += 509) {
    const auto value = bits_as<float>(bits);
    const double exact = std::log(double{value});
    ASSERT_NEAR(PortableMath::log(value), exact, std::ldexp(2.0, std::ilogb(exact) - 23)) << value;
  }
}

// A step of backscatter in a phase table, or a rare reaction, takes only a short run of words.
TEST(Streams, ARareOutcomeHasEvenAzimuthsWhateverItsPath) {
  std::mt19937 random(1);
  for (const std::uint32_t words : {300U, 5000U, 40'000U, 100'000U}) {
    const std::uint32_t first = random(), path = random();
    std::vector<int> sectors(16);
    for (std::uint32_t word = 0; word < words; ++word)
      ++sectors[azimuth_word(first + word, path) >> 28];
    for (const int count : sectors) EXPECT_NEAR(count, words / 16.0, 5) << words << " words";
  }
}

TEST(PortableMath, AzimuthIsOnTheUnitCircle) {
  for (int i = 0; i <= 100'000; ++i) {
    const float uniform = static_cast<float>(i) / 100'000;
    const Azimuth<float> azimuth = PortableMath::azimuth(uniform);
    const double angle = 2 * std::numbers::pi * (uniform - 0.5);
    ASSERT_NEAR(azimuth.cosine, std::cos(angle), 6e-7);
    ASSERT_NEAR(azimuth.sine, std::sin(angle), 6e-7);
  }
}

TEST(HostFunctions, VersineMatchesTheCosine) {
  for (int degrees = 0; degrees <= 180; ++degrees) {
    EXPECT_NEAR(versine_of_degrees(degrees), 1 - std::cos(degrees * std::numbers::pi / 180), 2e-15);
  }
}

TEST(HostFunctions, LogAndExpMatchTheLibrary) {
  for (const double value : {1e-9, 0.5, 1.0, 3.7, 250.0}) {
    EXPECT_NEAR(portable_log(value), std::log(value), 1e-14);
    EXPECT_NEAR(portable_exp(-value) * std::exp(value), 1, 1e-13);
  }
}

TEST(Uniforms, AreThoseOfTheRngLibrary) {
  for (const std::uint32_t word : {0U, 1U, 12345U, 0x80000000U, 0xFFFFFFFFU}) {
    EXPECT_EQ(to_uniform<float>(word), rng::uniform(word));
  }
}

TEST(Deflect, TurnsByTheAngleAndKeepsTheLengthForAMillionTurns) {
  std::mt19937 words(1);
  for (const float largest_versine : {2.F, 0.1F, 1e-3F}) {
    Vec3<float> u{0, 0, -1};
    for (int turn = 0; turn < 1'000'000 / 3; ++turn) {
      const float versine = largest_versine * rng::uniform(words());
      const auto v =
          deflect<PortableMath>(u, versine, PortableMath::azimuth(rng::uniform(words())));
      ASSERT_NEAR(u.x * v.x + u.y * v.y + u.z * v.z, 1 - versine, 1e-4);
      ASSERT_NEAR(v.x * v.x + v.y * v.y + v.z * v.z, 1, 1e-4);
      u = v;
    }
  }
}

TEST(FindInterval, GivesEachBinItsLowerEdge) {
  const std::vector<float> edges{0, 1, 2, 4, 8};
  for (const auto& [value, bin] :
       {std::pair{-1.F, 0}, {0.F, 0}, {1.F, 1}, {3.9F, 2}, {4.F, 3}, {9.F, 4}}) {
    EXPECT_EQ(find_interval(true, edges.data(), 5, value), bin);
  }
}

}  // namespace
}  // namespace mcsim::test
