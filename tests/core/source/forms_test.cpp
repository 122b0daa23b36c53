// Rings, stripes, pencils, maps and spreads, against their densities.
#include <gmock/gmock.h>

#include <cmath>
#include <numbers>

#include "core/io/scenario_file.hpp"
#include "core/kernel/math/mix_bits.hpp"
#include "core/kernel/source/direct_ray.hpp"
#include "core/setup/views.hpp"
#include "tests/core/io/hdf5/scratch_folder.hpp"
#include "tests/support/agreement.hpp"
#include "tests/support/runs.hpp"

namespace mcsim::test {
namespace {

using std::numbers::pi;
using ::testing::HasSubstr;

const std::string block = R"(
materials: {m: {mua: 1, mus: 2, n: 1.3}}
geometry: {voxels: {shape: [3, 2, 2], spacing: [1, 2, 4], origin: [5, 0, 0], fill: m}}
tallies: {f: {score: fluence, bins: voxels}}
)";

class SourceForms : public OnEveryBackend {
 protected:
  Scenario read(const std::string& source, const std::string& rest = block) {
    return parse_scenario("histories: 2000\nsource: {" + source + "}" + rest, folder_ / "in.yaml");
  }

  void use(const std::string& source) {
    const Scenario scenario = read(source);
    beam_ = make_centred_beam(scenario, scenario.source, Frame{}, tables_);
  }

  Ray<float> draw() {
    return beam_.emit<PortableMath, float>(true, [&](bool mask) { return random_.words(mask); });
  }

  template <class Measure>
  testing::AssertionResult rays_follow(Measure measure, const std::function<double(double)>& sums) {
    return follows([&](float /*a*/, float /*b*/) { return measure(draw()); }, sums);
  }

  /// Voxels 1, 5 and 9 of the block's emit, as 1 to 2 to 5.
  void write_map(char first = 1) {
    write_file(folder_ / "map.bin", std::string{0, first, 0, 0, 0, 2, 0, 0, 0, 5, 0, 0});
  }

  std::string refusal(const std::string& source, const std::string& rest = block) {
    try {
      const Scenario scenario = read(source, rest);
      make_centred_beam(scenario, scenario.source, Frame{}, tables_);
    } catch (const InputError& error) {
      return error.what();
    }
    return "accepted";
  }

  ScratchFolder folder_;
  HostTables tables_;
  Beam beam_{};
  HashedStream<float> random_{7};
};
INSTANTIATE_TEST_SUITE_P(, SourceForms, testing::Values(Target::cpu, Target::gpu_portable),
                         target_name);

double polar_degrees(const Ray<float>& ray) {
  return std::atan2(std::hypot(ray.direction.x, ray.direction.y), ray.direction.z) * 180 / pi;
}
double normal_sum(double z) { return std::erfc(-z / std::sqrt(2.0)) / 2; }

TEST_P(SourceForms, ASectorOfARingIsEven) {
  use("type: disk, radius: 2, inner_radius: 1, sector: [-30, 120]");
  EXPECT_TRUE(rays_follow([](const Ray<float>& ray) { return dot(ray.point, ray.point); },
                          [](double squared) { return (squared - 1) / 3; }));
  EXPECT_TRUE(
      rays_follow([](const Ray<float>& ray) { return std::atan2(ray.point.y, ray.point.x); },
                  [](double angle) { return (angle * 180 / pi + 30) / 150; }));
  EXPECT_NEAR(spot_density<PortableMath>(beam_, 0, 0.7F), 1 / (0.75 * pi * 150 / 360), 1e-5);
  EXPECT_EQ(spot_density<PortableMath>(beam_, 0, -0.7F), 0);
  EXPECT_EQ(spot_density<PortableMath>(beam_, 0, 0.4F), 0);
}

TEST_P(SourceForms, StripesFollowTheirCosines) {
  // Over all y, the second cosine, cos(pi y / 2), has the mean 2 / pi.
  use("type: rectangle, size: [1, 1], stripes: {cycles: [1.3, 0], phase: 40, depth: 0.9, "
      "cross_cycles: [0, 0.25]}");
  const double rate = 2 * pi * 1.3, phase = 40 * pi / 180, depth = 0.9 * 2 / pi;
  const auto integral = [&](double x) {
    return x + depth * (std::sin(rate * x + phase) - std::sin(phase)) / rate;
  };
  EXPECT_TRUE(rays_follow([](const Ray<float>& ray) { return ray.point.x + 0.5; },
                          [&](double x) { return integral(x) / integral(1); }));
  EXPECT_NEAR(spot_density<PortableMath>(beam_, -1, -1),
              (1 + 0.9 * std::cos(phase)) / (4 * integral(1)), 1e-5);
}

TEST_P(SourceForms, PencilsStandFromEndToEnd) {
  use("type: rectangle, size: [4, 6], pencils: [5, 1]");
  EXPECT_TRUE(follows(
      [&](float a, float /*b*/) {
        const Vec3<float> point = draw().point;
        return point.y == 0 && point.x == std::round(point.x) ? point.x + a : -2;
      },
      [](double x) { return (x + 2) / 5; }));
}

TEST_P(SourceForms, AMapEmitsFromItsVoxels) {
  write_map();
  use("type: volume, map: map.bin");
  // The voxel's number, and the place within it along y.
  const auto place = [](const Ray<float>& ray) {
    const double y = (ray.point.y + 2) / 2;
    return std::floor(ray.point.x + 1.5) + 3 * std::floor(y) +
           6 * std::floor((ray.point.z + 4) / 4) + y - std::floor(y);
  };
  EXPECT_TRUE(rays_follow(place, [](double x) {
    const auto part = [&](double voxel) { return std::clamp(x - voxel, 0.0, 1.0); };
    return (part(1) + 2 * part(5) + 5 * part(9)) / 8;
  }));
  EXPECT_EQ(centre_of(read("type: volume, map: map.bin").source), (Point{6.5, 2, 4}));
  const Identity before = identity_of(read("type: volume, map: map.bin"));
  write_map(3);
  EXPECT_THAT(difference(before, identity_of(read("type: volume, map: map.bin"))).value(),
              HasSubstr("source.map.file"));
}

TEST_P(SourceForms, TablesOfAnglesAreFollowed) {
  use("spread: {type: table, angles: [0, 10, 20, 170], weights: [1, 0, 3]}");
  EXPECT_TRUE(rays_follow(polar_degrees, [](double angle) {
    return (std::min(angle / 10, 1.0) + 3 * std::max(angle - 20, 0.0) / 150) / 4;
  }));
  EXPECT_NEAR(direction_density<PortableMath>(beam_, {1, 0, 0}), 0.75 / (150 * pi / 180) / (2 * pi),
              1e-4);
  use("spread: {type: table, angles: [0, 90], intensities: [1, 0]}");
  EXPECT_TRUE(rays_follow(polar_degrees, [](double degrees) {
    const double angle = degrees * pi / 180;
    return (1 - std::cos(angle) - (std::sin(angle) - angle * std::cos(angle)) * 2 / pi) /
           (1 - 2 / pi);
  }));
  use("spread: {type: table, angles: [10, 50], weights: [1, 3]}");
  EXPECT_TRUE(
      follows([&](float a, float /*b*/) { return std::round(polar_degrees(draw()) * 100) + a; },
              [](double x) {
                return (std::clamp(x - 1000, 0.0, 1.0) + 3 * std::clamp(x - 5000, 0.0, 1.0)) / 4;
              }));
}

TEST_P(SourceForms, ALineHasItsFanOrItsSlopes) {
  use("type: line, edge: [4, 0, 0], direction: [1, 0, 1], spread: {type: fan, half_angle: 100}");
  EXPECT_EQ(draw().direction.x, 0);
  EXPECT_TRUE(rays_follow([](const Ray<float>& ray) { return ray.point.x; },
                          [](double x) { return (x + 2) / 4; }));
  EXPECT_TRUE(rays_follow(
      [](const Ray<float>& ray) { return std::atan2(ray.direction.y, ray.direction.z); },
      [](double angle) { return (angle * 180 / pi + 100) / 200; }));
  use("type: line, edge: [0, 4, 0], spread: {type: gaussian, slopes: [0.2, 1.5]}");
  EXPECT_TRUE(rays_follow(
      [](const Ray<float>& ray) { return ray.direction.y / ray.direction.z / 0.2; }, normal_sum));
  EXPECT_TRUE(rays_follow(
      [](const Ray<float>& ray) { return ray.direction.x / ray.direction.z / 1.5; }, normal_sum));
  EXPECT_NEAR(direction_density<PortableMath>(beam_, {0.6F, 0, 0.8F}),
              std::exp(-0.125) / (2 * pi * 0.3 * 0.512), 1e-5);
}

TEST_P(SourceForms, ALaserBeamHasItsWidthAtEveryDepth) {
  use("type: gaussian, waist: 0.5, focus: 6, rayleigh_range: 2");
  for (const double z : {0.0, 6.0, 8.0}) {
    const double deviation = 0.25 * std::hypot(1, (z - 6) / 2);
    EXPECT_TRUE(rays_follow(
        [&](const Ray<float>& ray) {
          return (ray.point.x + z * ray.direction.x / ray.direction.z) / deviation;
        },
        normal_sum))
        << z;
  }
}

TEST_P(SourceForms, RunAgainFromTheirResolvedTextToTheSameBits) {
  write_map();
  const std::string at = "position: [6.5, 2, -1], ";
  for (const std::string& source :
       {at + "type: diffuse, radius: 1, inner_radius: 0.5, sector: [10, 200]",
        at + "type: rectangle, size: [2, 3], stripes: {cycles: [2, 1]}, spread: lambertian",
        at + "type: rectangle, size: [2, 3], pencils: [3, 2], spread: {type: cone, half_angle: 9}",
        at + "type: line, edge: [1, 1, 0], spread: {type: fan, half_angle: 20}",
        at + "type: gaussian, waist: 0.5, rayleigh_range: 2",
        at + "spread: {type: table, angles: [0, 30], weights: [1]}",
        std::string("type: volume, map: map.bin, spread: {type: parallel, focus: 3}")}) {
    const Scenario scenario = read(source);
    const Scenario again = parse_scenario(scenario_text(scenario));
    EXPECT_EQ(scenario_text(again), scenario_text(scenario));
    const Result result = expect_same_bits_for_any_split(again);
    EXPECT_TRUE(same_bits(result, simulate(scenario, options()))) << source;
    EXPECT_GT(value(result, "absorbed"), 0.3) << source;
  }
}

TEST_P(SourceForms, WholeFacesShareAllThatLeaves) {
  const Scenario scenario = read("type: isotropic, position: [5.2, 2, 4]", block + R"(
detectors: {a: {face: x_min}, b: {face: x_max}, c: {face: y_min}, d: {face: y_max}, e: {face: z_min}, f: {face: z_max}})");
  const Result result = simulate(parse_scenario(scenario_text(scenario)), options());
  const std::vector<Estimate> faces = tally(result, "detectors");
  double sum = 0;
  for (const Estimate& face : faces) sum += face.value;
  EXPECT_NEAR(sum, value(result, "escaped"), 1e-3);
  EXPECT_GT(faces[0].value, 0.9 * sum);
}

TEST_P(SourceForms, MistakesAreNamed) {
  write_map();
  EXPECT_THAT(refusal("type: disk, radius: 1, inner_radius: 2"), HasSubstr("at most 'radius'"));
  EXPECT_THAT(refusal("type: disk, radius: 1, sector: [90, 0]"), HasSubstr("two rising angles"));
  EXPECT_THAT(refusal("type: disk, radius: 1, focus: 2, spread: isotropic"),
              HasSubstr("either 'spread' or 'focus'"));
  EXPECT_THAT(refusal("type: rectangle, size: [1, 1], stripes: {cycles: [0, 0], phase: 180}"),
              HasSubstr("dark"));
  EXPECT_THAT(refusal("spread: {type: table, angles: [0, 9, 20], weights: [1]}"),
              HasSubstr("1 numbers for 3 angles"));
  EXPECT_THAT(
      refusal("type: volume, map: {file: map.bin, shape: [3, 2, 2]}",
              "\nmaterials: {m: {mua: 1}}\ngeometry: {layers: [{material: m, thickness: 1}]}"),
      HasSubstr("does not say where it lies"));
  EXPECT_THAT(refusal("type: line, edge: [1, 0, 0]", R"(
particle: neutron
materials: {m: {total: 1}}
geometry: {layers: [{material: m, thickness: 1}]}
tallies: {p: {score: fluence, at: [[0, 0, 2]]}})"),
              HasSubstr("tallies.p: point tallies and images need"));
  write_map(static_cast<char>(-1));
  EXPECT_THAT(refusal("type: volume, map: {file: {path: map.bin, type: int8}}"),
              HasSubstr("voxel [1, 0, 0] holds -1"));
}

}  // namespace
}  // namespace mcsim::test
