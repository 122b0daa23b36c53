// Normals and optical depths in every geometry, against closed forms and against transport.
#include "core/kernel/geometry/optical_depth.hpp"

#include <algorithm>
#include <cmath>
#include <random>

#include "tests/support/host_problem.hpp"
#include "tests/support/meshes.hpp"

namespace mcsim::test {
namespace {

/// A RayPassage, in the world's coordinates.
struct TracedRay {
  double depth, length;
  std::uint32_t exit;
  Point end, direction, normal;
  bool cut_off;
};

/// X-rays have 60 keV.
template <class Geometry, class Physics = Optical>
TracedRay trace_ray(const HostProblem& host, const Point& from, const Point& toward,
                    float distance = endless, std::uint32_t most_steps = most_ray_steps) {
  const auto& problem = host.as<Physics, Geometry>();
  const Frame& frame = host.frame;
  const Vec3<float> direction = narrow(frame.vector(normalised(toward)));
  const auto attenuation = [&](bool mask, std::uint32_t number) {
    return medium_of(problem.physics, mask, number, 60).attenuation;
  };
  const auto ray = optical_depth<PortableMath>(
      problem.geometry, true,
      location_of(problem.geometry, true, narrow(frame.point(from)), direction), direction,
      distance, attenuation, most_steps);
  return {ray.depth,
          ray.length,
          ray.exit,
          frame.world_point(widen(ray.location.point())),
          frame.world_vector(widen(ray.direction)),
          frame.world_vector(widen(ray.exit_normal)),
          ray.cut_off};
}

testing::AssertionResult is_near(const Point& ours, const Point& expected) {
  if (length_of(ours - expected) < 2e-5) return testing::AssertionSuccess();
  return testing::AssertionFailure()
         << testing::PrintToString(ours) << " is not " << testing::PrintToString(expected);
}

const std::string absorbers = "materials: {a: {mua: 0.1}, b: {mua: 0.7}, film: {mua: 500}}\n";

/// Each has 2 mm of `a`, 1 of `b` and 2 of `a` along z, and is 40 mm wide if it has sides.
template <class Geometry>
std::string sandwich() {
  if (std::is_same_v<Geometry, Layers>) {
    return absorbers + R"(
geometry:
  layers: [{material: a, thickness: 2}, {material: b, thickness: 1}, {material: a, thickness: 2}]
)";
  }
  if (std::is_same_v<Geometry, Tetrahedra>) {
    const auto label = [](const Point& centre) { return std::abs(centre[2] - 2.5) < 0.5 ? 2 : 1; };
    return absorbers + "geometry: {tetrahedra: {labels: {1: a, 2: b}, " +
           meshed_box({{-20, -20, 0}, {20, 20, 5}}, {3, 3, 5}, label).keys() + "}}\n";
  }
  if (std::is_same_v<Geometry, Voxels>) {
    return absorbers + R"(
geometry:
  voxels:
    shape: [20, 20, 10]
    spacing: [2, 2, 0.5]
    origin: [-20, -20, 0]
    fill: a
    paint: [{box: {min: [-20, -20, 2], max: [20, 20, 3]}, material: b}]
)";
  }
  return absorbers + R"(
geometry:
  solids:
    - {box: {min: [-20, -20, 0], max: [20, 20, 5]}, material: a}
    - {box: {min: [-20, -20, 2], max: [20, 20, 3]}, material: b}
)";
}

constexpr double sandwich_depth = 4 * 0.1 + 0.7;

template <class Geometry>
class EveryGeometry : public testing::Test {};
using AllGeometries = testing::Types<Layers, Voxels, Solids, Tetrahedra>;
TYPED_TEST_SUITE(EveryGeometry, AllGeometries);

TYPED_TEST(EveryGeometry, AnObliqueRayHasTheSlabsDepthOverItsCosine) {
  const HostProblem host(sandwich<TypeParam>());
  for (const Point& toward : {Point{0, 0, 1}, {1, 0, 1}, {-2, 3, 1}, {0.3, 0.1, -1}, {4, 4, -2}}) {
    const bool down = toward[2] > 0;
    const double cosine = std::abs(normalised(toward)[2]);
    const TracedRay ray = trace_ray<TypeParam>(host, {0, 0, down ? -0.5 : 5.5}, toward);
    EXPECT_NEAR(ray.depth * cosine, sandwich_depth, 1e-5);
    EXPECT_NEAR(ray.length * cosine, 5, 1e-5);
    EXPECT_EQ(ray.exit, face::leaves | (down ? face::bottom : face::top));
    EXPECT_TRUE(is_near(ray.normal, {0, 0, down ? 1. : -1.}));
    EXPECT_FALSE(ray.cut_off);
  }
}

TYPED_TEST(EveryGeometry, ARayStopsAtItsDistance) {
  const HostProblem host(sandwich<TypeParam>());
  for (const auto& [distance, depth] :
       {std::pair{0.F, 0.0}, {1.F, 0.1}, {1.25F, 0.125}, {2.F, 0.65}, {3.F, 1.05}}) {
    const TracedRay ray = trace_ray<TypeParam>(host, {1, 1, 1}, {0.6, 0, 0.8}, distance);
    EXPECT_NEAR(ray.depth, depth, 1e-5) << distance;
    EXPECT_TRUE(is_near(ray.end, {1 + 0.6 * distance, 1, 1 + 0.8 * distance}));
    EXPECT_EQ(ray.exit, 0);
    EXPECT_FALSE(ray.cut_off);
  }
}

TYPED_TEST(EveryGeometry, AnInnerFacesNormalAgreesWithItsCosineAndItsReflection) {
  const HostProblem host(sandwich<TypeParam>());
  const TypeParam& geometry = host.as<Optical, TypeParam>().geometry;
  for (const float way : {1.F, -1.F}) {
    const Vec3<float> direction{0.36F, -0.48F, 0.8F * way};
    auto location =
        location_of(geometry, true, narrow(host.frame.point({1, 1, 2.5 + 0.25 * way})), direction);
    geometry.move(location, direction,
                  geometry.template distance_to_face<PortableMath>(true, location, direction, 9.F));
    const auto face = geometry.template reach_face<PortableMath>(true, location, direction);
    EXPECT_TRUE(is_near(widen(face.normal(direction)), {0, 0, way}));
    EXPECT_FLOAT_EQ(face.cosine(direction), dot(face.normal(direction), direction));
    const Vec3<float> back = face.redirect(direction, 1.F, -face.cosine(direction));
    EXPECT_TRUE(is_near(widen(back), {0.36, -0.48, -0.8 * way}));
    EXPECT_TRUE(is_near(widen(face.normal(back)), {0, 0, -way}));
  }
}

/// In an absorber, all that does not stay there has passed straight through.
void expect_transmission(const std::string& yaml, double depth) {
  const Result result = simulate(scenario_of(yaml, 2e4), on_cpu());
  EXPECT_TRUE(agrees(summary_value(result, "absorbed"), {1 - std::exp(-depth), 0}, 0.005));
}

TYPED_TEST(EveryGeometry, TransportTransmitsWhatTheDepthSays) {
  const std::string yaml = sandwich<TypeParam>() + "source: {direction: [1, 0.5, 1]}";
  expect_transmission(yaml, trace_ray<TypeParam>(HostProblem(yaml), {}, {1, 0.5, 1}).depth);
}

TEST(OpticalDepth, AThinDeepFilmKeepsItsThickness) {
  // Floats hold both faces of this film exactly, 128 of their steps apart.
  const HostProblem layers(absorbers + R"(
geometry:
  layers:
    - {material: a, thickness: 64}
    - {material: film, thickness: 0.0009765625}
    - {material: a, thickness: 1}
)");
  const HostProblem solids(absorbers + R"(
geometry:
  solids:
    - {box: {min: [-99, -99, 0], max: [99, 99, 65.0009765625]}, material: a}
    - {box: {min: [-99, -99, 64], max: [99, 99, 64.0009765625]}, material: film}
)");
  const double depth = (6.5 + 500 * 0.0009765625) / 0.8;
  EXPECT_NEAR(trace_ray<Layers>(layers, {}, {0.6, 0, 0.8}).depth, depth, 2e-5);
  EXPECT_NEAR(trace_ray<Solids>(solids, {}, {0.6, 0, 0.8}).depth, depth, 2e-5);
}

TEST(OpticalDepth, ARayThatNeverLeavesLayersEnds) {
  const HostProblem host(absorbers + "geometry: {layers: [{material: a, thickness: inf}]}");
  for (const Point& toward : {Point{1, 0, 0}, {0, 0, 1}, {1, 0, 1}}) {
    const TracedRay ray = trace_ray<Layers>(host, {0, 0, 1}, toward, __builtin_inff());
    EXPECT_FLOAT_EQ(ray.depth, 0.1 * endless);
    EXPECT_EQ(ray.exit, 0);
    EXPECT_FALSE(ray.cut_off);
  }
}

const std::string cube_in_voxels = R"(
geometry:
  voxels: {shape: [6, 6, 6], fill: a, paint: [{box: {min: [2, 2, 2], max: [4, 4, 4]}, material: b}]}
)";
const std::string cube_in_solids = R"(
geometry:
  solids:
    - {box: {min: [0, 0, 0], max: [6, 6, 6]}, material: a}
    - {box: {min: [2, 2, 2], max: [4, 4, 4]}, material: b}
)";

/// A cube of `b`, 2 wide, in the middle of one of `a`, 6 wide.
template <class Geometry>
std::string cube_with(const std::string& boundaries = "") {
  return absorbers + (std::is_same_v<Geometry, Voxels> ? cube_in_voxels : cube_in_solids) +
         "  boundaries: {" + boundaries + "}\n";
}

template <class Geometry>
class BoundedGeometry : public testing::Test {};
using BoundedGeometries = testing::Types<Voxels, Solids>;
TYPED_TEST_SUITE(BoundedGeometry, BoundedGeometries);

TYPED_TEST(BoundedGeometry, RaysPassThroughEdgesAndCorners) {
  const HostProblem host(cube_with<TypeParam>());
  const auto depth = [&](const Point& from, const Point& toward) {
    return trace_ray<TypeParam>(host, from, toward).depth;
  };
  EXPECT_NEAR(depth({1, 1, 1}, {1, 1, 1}), std::sqrt(3) * (0.3 + 1.4), 2e-5);
  EXPECT_NEAR(depth({5, 1, 2.5}, {-1, 1, 0}), std::sqrt(2) * (0.3 + 1.4), 2e-5);
  // This one only touches an edge of the inner cube.
  EXPECT_NEAR(depth({1, 3, 2.5}, {1, -1, 0}), std::sqrt(2) * 0.3, 2e-5);
}

TYPED_TEST(BoundedGeometry, EverySideHasItsOutwardNormal) {
  const HostProblem host(cube_with<TypeParam>());
  for (int side = 0; side < 6; ++side) {
    Point outward{};
    outward[side / 2] = side % 2 == 0 ? -1 : 1;
    const TracedRay ray = trace_ray<TypeParam>(host, {3, 3, 3}, outward + Point{0.1, 0.2, -0.3});
    EXPECT_TRUE(is_near(ray.normal, outward));
    EXPECT_TRUE(has(ray.exit, face::leaves));
  }
}

TYPED_TEST(BoundedGeometry, MirrorsAndPeriodicFacesUnfold) {
  // The ray climbs 1 for every 4 along x, and is within the inner cube's heights from x = 9 to 17.
  // There its images, by either kind of face, span 8 to 10 and 14 to 16.
  const double slant = std::sqrt(17) / 4;
  const double depth = slant * (24 * 0.1 + 3 * 0.6);
  for (const std::string kind : {"mirror", "periodic"}) {
    const std::string yaml = cube_with<TypeParam>("x_min: " + kind + ", x_max: " + kind) +
                             "source: {position: [1, 3, 0], direction: [4, 0, 1]}";
    const HostProblem host(yaml);
    const TracedRay ray = trace_ray<TypeParam>(host, {1, 3, 0}, {4, 0, 1});
    EXPECT_NEAR(ray.depth, depth, 5e-5) << kind;
    EXPECT_EQ(ray.exit, face::leaves | face::bottom);
    expect_transmission(yaml, ray.depth);

    const TracedRay part = trace_ray<TypeParam>(host, {1, 3, 0}, {4, 0, 1}, narrow(6 * slant));
    EXPECT_TRUE(is_near(part.end, {kind == "mirror" ? 5. : 1., 3, 1.5})) << kind;
    EXPECT_TRUE(is_near(part.direction, normalised({kind == "mirror" ? -4. : 4., 0, 1}))) << kind;
  }
}

TYPED_TEST(BoundedGeometry, ARayBetweenMirrorsIsCutOff) {
  const HostProblem host(cube_with<TypeParam>("x_min: mirror, x_max: mirror"));
  const TracedRay ray = trace_ray<TypeParam>(host, {1, 0.5, 0.5}, {1, 0, 0}, endless, 1000);
  EXPECT_TRUE(ray.cut_off);
  EXPECT_EQ(ray.exit, 0);
  EXPECT_GT(ray.length, 900);
  EXPECT_NEAR(ray.depth / ray.length, 0.1, 1e-5);
}

TEST(OpticalDepth, CurvedSolidsHaveTheirChordsAndNormals) {
  const HostProblem host(absorbers + R"(
geometry:
  solids:
    - {sphere: {center: [0, 0, 5], radius: 5}, material: a}
    - {cylinder: {from: [-3, -3, 5], to: [3, 3, 5], radius: 1}, material: b}
)");
  for (const double off_axis : {0.0, 0.5, 0.99, 1.01, 4.9}) {
    const double x = off_axis / std::sqrt(2);
    const double in_sphere = 2 * std::sqrt(25 - off_axis * off_axis);
    const double in_cylinder = 2 * std::sqrt(std::max(1 - off_axis * off_axis, 0.0));
    const TracedRay ray = trace_ray<Solids>(host, {x, -x, -1}, {0, 0, 1});
    EXPECT_NEAR(ray.depth, 0.1 * in_sphere + 0.6 * in_cylinder, 2e-5) << off_axis;
    EXPECT_TRUE(is_near(ray.normal, Point{x, -x, in_sphere / 2} * 0.2)) << off_axis;
  }
}

TEST(OpticalDepth, AnObliqueGridTurnsItsNormals) {
  const HostProblem host(absorbers + R"(
geometry: {voxels: {shape: [4, 4, 4], axes: [[0.8, 0.6, 0], [-0.6, 0.8, 0], [0, 0, 1]], fill: a}}
)");
  const TracedRay ray = trace_ray<Voxels>(host, {-1, 3, 2}, {1, 0, 0});
  EXPECT_NEAR(ray.depth, 0.1 * 3 / 0.8, 1e-5);
  EXPECT_TRUE(is_near(ray.normal, {0.8, 0.6, 0}));
}

std::string xray_phantom(const std::string& tracking) {
  return R"(
particle: xray
materials: {water: {formula: H2O, density: 1}, bone: {formula: CaCO3, density: 2}, gap: {}}
source: {energy: 60, position: [7, 9, 0], direction: [1, 1, 1.5]}
cutoff: {collisions: 1}
geometry:
  voxels:
    shape: [16, 16, 16]
    spacing: 2
    fill: water
    paint:
      - {sphere: {center: [16, 16, 16], radius: 9}, material: bone}
      - {box: {min: [14, 4, 12], max: [20, 26, 16]}, material: gap}
  boundaries: {x_min: mirror, x_max: mirror, y_min: periodic, y_max: periodic}
  tracking: )" +
         tracking;
}

TEST(OpticalDepth, WoodcocksGridGivesTheTrueDepth) {
  MCSIM_NEEDS_XRAY_DATA();
  const HostProblem coarse(xray_phantom("woodcock")), exact(xray_phantom("surface"));
  ASSERT_NE((coarse.as<Xray, Voxels>().geometry.fine_media), nullptr);
  ASSERT_EQ((exact.as<Xray, Voxels>().geometry.fine_media), nullptr);
  std::mt19937 words(3);
  for (int i = 0; i < 600; ++i) {
    // Every other ray starts on a corner of the voxels, and passes through many more.
    const double grain = i % 2 == 0 ? 1 : 1000;
    const auto draw = [&](int low, int high) {
      return low + static_cast<double>(words() % static_cast<int>((high - low) * grain)) / grain;
    };
    const Point from{2 * draw(1, 16), 2 * draw(1, 16), 2 * draw(1, 16)};
    const Point toward{draw(-3, 4), draw(-3, 4), draw(-3, 4)};
    if (toward == Point{}) continue;
    const TracedRay ours = trace_ray<Voxels, Xray>(coarse, from, toward, 70);
    const TracedRay expected = trace_ray<Voxels, Xray>(exact, from, toward, 70);
    ASSERT_NEAR(ours.depth, expected.depth, 1e-4) << i;
    ASSERT_NEAR(ours.length, expected.length, 1e-3) << i;
  }

  // Only photons that never collide escape, since the first collision ends a history.
  const double depth = trace_ray<Voxels, Xray>(coarse, {7, 9, 0}, {1, 1, 1.5}).depth;
  const Result result = simulate(scenario_of(xray_phantom("woodcock"), 4e4), on_cpu());
  EXPECT_TRUE(agrees(summary_value(result, "escaped"), {std::exp(-depth), 0}, 0.003));
}

}  // namespace
}  // namespace mcsim::test
