// The rays that beams launch.
#include <cmath>
#include <numbers>

#include "core/setup/views.hpp"
#include "tests/support/agreement.hpp"

namespace mcsim::test {
namespace {

using std::numbers::pi;

Beam tilted(SourceType type) {
  Scenario scenario;
  scenario.geometry.shape = LayerStack{{{0, 1}}, {}, {}};
  scenario.materials.emplace_back();
  Source& source = scenario.source;
  source.type = type;
  source.direction = {2, -3, -6};
  source.half_angle = 25;
  source.radius = source.waist = 2;
  source.shape = Sphere{{0, 0, 0}, 2};
  HostTables store;
  return make_beam(scenario, source, Frame{}, store);
}

/// A point of the spot, from a stream that two uniforms choose.
Vec3<float> point_of(const Beam& beam, float a, float b) {
  const auto word = [](float uniform) { return static_cast<std::uint32_t>(uniform * 0x1p32); };
  rng::Philox more{};
  more.seek({word(a), word(b), 0});
  return beam
      .emit<PortableMath, float>(
          true,
          [&](bool /*mask*/) {
            return Vec3<std::uint32_t>{more.next(), more.next(), more.next()};
          })
      .point;
}

double bearing(const Beam& beam, const Vec3<float>& v) {
  return std::atan2(dot(v, beam.across_v), dot(v, beam.across_u));
}
double even_bearing(double angle) { return (angle + pi) / (2 * pi); }

TEST(Beam, SpotsFollowTheirDensities) {
  for (const SourceType type : {SourceType::disk, SourceType::gaussian}) {
    const Beam beam = tilted(type);
    const auto point = [&](float a, float b) { return point_of(beam, a, b); };
    EXPECT_NEAR(dot(point(0.3F, 0.8F), beam.axis), 0, 1e-6);
    EXPECT_TRUE(
        follows([&](float a, float b) { return dot(point(a, b), point(a, b)) / 4; },
                [&](double r2) { return type == SourceType::disk ? r2 : 1 - std::exp(-2 * r2); }));
    EXPECT_TRUE(
        follows([&](float a, float b) { return bearing(beam, point(a, b)); }, even_bearing));
  }
}

TEST(Beam, FillsASphereEvenly) {
  const Beam beam = tilted(SourceType::volume);
  EXPECT_TRUE(
      follows([&](float a, float b) { return dot(point_of(beam, a, b), point_of(beam, a, b)); },
              [](double r2) { return std::pow(r2 / 4, 1.5); }));
  EXPECT_TRUE(follows([&](float a, float b) { return point_of(beam, a, b).x / 2; },
                      [](double x) { return (2 + 3 * x - x * x * x) / 4; }));
}

TEST(Beam, SpreadsFollowTheirDensities) {
  const auto expect = [](SourceType type, const std::function<double(double)>& cumulative) {
    const Beam beam = tilted(type);
    const auto ray = [&](float a, float b) { return beam.sample_direction<PortableMath>(a, b); };
    EXPECT_TRUE(follows([&](float a, float b) { return dot(ray(a, b), beam.axis); }, cumulative));
    EXPECT_TRUE(follows([&](float a, float b) { return bearing(beam, ray(a, b)); }, even_bearing));
  };
  expect(SourceType::isotropic, [](double cosine) { return (1 + cosine) / 2; });
  expect(SourceType::diffuse, [](double cosine) { return cosine * std::abs(cosine); });
  expect(SourceType::cone,
         [](double cosine) { return (1 - cosine) / (1 - std::cos(25 * pi / 180)); });
}

}  // namespace
}  // namespace mcsim::test
