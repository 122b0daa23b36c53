#include "core/scenario/surface.hpp"

#include <cmath>
#include <numbers>
#include <random>

#include "tests/core/io/yaml/world.hpp"

namespace mcsim::test {
namespace {

Geometry geometry_of(const std::string& keys) { return parse_scenario(world(keys)).geometry; }

testing::AssertionResult snaps(const Surface& surface, const Point& point, const Point& position,
                               const Point& direction, double tolerance = 0) {
  const SurfacePoint found = surface.nearest(point).value();
  if (length_of(found.position - position) <= tolerance &&
      length_of(found.direction - direction) <= tolerance) {
    return testing::AssertionSuccess();
  }
  return testing::AssertionFailure() << testing::PrintToString(found.position) << " along "
                                     << testing::PrintToString(found.direction);
}

TEST(Surface, OfLayersIsTheirTopAndAnyBottom) {
  const Surface slab(
      geometry_of("layers: [{material: a, thickness: 1}, {material: b, thickness: 3}]"));
  EXPECT_TRUE(snaps(slab, {5, 6, -2}, {5, 6, 0}, {0, 0, 1}));
  EXPECT_TRUE(snaps(slab, {5, 6, 1.9}, {5, 6, 0}, {0, 0, 1}));
  EXPECT_TRUE(snaps(slab, {5, 6, 2.1}, {5, 6, 4}, {0, 0, -1}));
  const Surface half_space(geometry_of("layers: [{material: a, thickness: inf}]"));
  EXPECT_TRUE(snaps(half_space, {5, 6, 1e9}, {5, 6, 0}, {0, 0, 1}));
}

TEST(Surface, KeepsOnlyADirectionThatPointsInward) {
  for (const char* keys :
       {"layers: [{material: a, thickness: 9}]", "voxels: {shape: [9, 9, 9], fill: a}"}) {
    const Surface surface(geometry_of(keys));
    EXPECT_EQ(surface.nearest({4, 4, 1}, Point{3, 0, 1})->direction, (Point{3, 0, 1}));
    EXPECT_EQ(surface.nearest({4, 4, 8}, Point{3, 0, 1})->direction, (Point{0, 0, -1}));
  }
}

TEST(Surface, OfAnObliqueGridIsInTheWorldsCoordinates) {
  const Surface surface(
      geometry_of("voxels: {shape: [10, 10, 10], origin: [1, 2, 3], fill: a, "
                  "axes: [[1, 0, 0], [0, 0.8, 0.6], [0, -0.6, 0.8]]}"));
  EXPECT_TRUE(snaps(surface, {6, 9, 2}, {6, 6, 6}, {0, -0.6, 0.8}, 1e-12));
  EXPECT_EQ(surface.nearest({6, 9, 2}, Point{0.1, -3, -1})->direction, (Point{0.1, -3, -1}));
}

TEST(Surface, OfSolidsIsThatOfTheWorld) {
  const Surface globe(
      geometry_of("solids: [{sphere: {center: [1, 0, 0], radius: 5}, material: a}]"));
  EXPECT_TRUE(snaps(globe, {7, 8, 0}, {4, 4, 0}, {-0.6, -0.8, 0}, 1e-14));
  EXPECT_TRUE(snaps(globe, {1, 0, 2}, {1, 0, 5}, {0, 0, -1}));
  EXPECT_TRUE(snaps(globe, {1, 0, 0}, {1, 0, -5}, {0, 0, 1}));

  const Geometry rod = geometry_of(
      "solids: [{cylinder: {from: [0, 0, 0], to: [10, 0, 0], radius: 2}, material: a}]");
  const Surface surface(rod);
  EXPECT_TRUE(snaps(surface, {5, 1, 0}, {5, 2, 0}, {0, -1, 0}));
  EXPECT_TRUE(snaps(surface, {9.5, 1, 0}, {10, 1, 0}, {-1, 0, 0}));
  EXPECT_TRUE(snaps(surface, {-1, 0, 9}, {0, 0, 2}, {0, 0, -1}, 1e-3));
  EXPECT_GT(surface.nearest({-1, 0, 9})->position[0], 0);
  EXPECT_EQ(length_of(surface.nearest({5, 0, 0})->position - Point{5, 0, 0}), 2);
}

TEST(Surface, OfABlockIsFlatUpToItsEdgesAndLeavesOutMirrors) {
  for (const std::string block :
       {"solids: [{box: {min: [0, 0, 0], max: [10, 12, 4]}, material: a}]",
        "voxels: {shape: [10, 24, 2], spacing: [1, 0.5, 2], fill: a}"}) {
    SCOPED_TRACE(block);
    const Surface open(geometry_of(block));
    EXPECT_TRUE(snaps(open, {1, 2, -30}, {1, 2, 0}, {0, 0, 1}));
    EXPECT_TRUE(snaps(open, {5.3, 6, 3}, {5.3, 6, 4}, {0, 0, -1}));
    EXPECT_TRUE(snaps(open, {9.5, 6, 2}, {10, 6, 2}, {-1, 0, 0}));
    const SurfacePoint corner = open.nearest({-1, 17, -2}).value();
    EXPECT_EQ(corner.direction, (Point{0, -1, 0}));
    EXPECT_TRUE(corner.position[0] > 0 && corner.position[2] > 0 &&
                length_of(corner.position - Point{0, 12, 0}) < 0.3);
    const Surface walled(
        geometry_of(block + ", boundaries: {all: periodic, z_min: mirror, z_max: absorb}"));
    EXPECT_TRUE(snaps(walled, {1, 2, 0}, {1, 2, 4}, {0, 0, -1}));
    EXPECT_FALSE(Surface(geometry_of(block + ", boundaries: {all: mirror}")).nearest({1, 2, 0}));
  }
}

TEST(Surface, OfAStaircaseBallHasTheBallsNormalAndIsEnteredAtOnce) {
  const Geometry geometry = geometry_of(
      "voxels: {shape: [56, 56, 44], spacing: [1, 1, 1.25], origin: [-28, -28, -27.5], paint: ["
      "{sphere: {center: [0, 0, 0], radius: 25}, material: a}, {sphere: {center: [0, 0, 0], "
      "radius: 22}, material: null}]}");
  const Surface surface(geometry);
  std::mt19937 engine(7);
  std::normal_distribution<double> gauss;
  double mean_degrees = 0;
  constexpr int trials = 100;
  for (int trial = 0; trial < trials; ++trial) {
    // From the closed cavity, the shell and the air; in whole numbers, so that edges are met.
    Point point = normalised({gauss(engine), gauss(engine), gauss(engine)}) * (20 + trial % 10);
    for (double& part : point) part = std::round(part);
    const auto [position, direction] = surface.nearest(point).value();
    SCOPED_TRACE(testing::PrintToString(point));
    EXPECT_NEAR(length_of(position), 25, 1);
    EXPECT_LT(length_of(position - point), std::abs(length_of(point) - 25) + 1.5);
    EXPECT_FALSE(geometry.material_at(position - direction * 1e-3));
    for (const double depth : {1e-3, 0.1, 0.5})
      EXPECT_TRUE(geometry.material_at(position + direction * depth));
    const double degrees =
        std::acos(-dot(direction, normalised(position))) * 180 / std::numbers::pi;
    EXPECT_LT(degrees, 7);
    mean_degrees += degrees / trials;
  }
  EXPECT_LT(mean_degrees, 2.5);
}

TEST(Surface, IsThatOfACavityIfThereIsNoOther) {
  const Surface surface(
      geometry_of("voxels: {shape: [9, 9, 9], fill: a, paint: [{box: {min: [2, 2, 2], max: [7, 7, "
                  "7]}, material: null}]}, boundaries: {all: mirror}"));
  EXPECT_TRUE(snaps(surface, {4, 4, 6}, {4, 4, 7}, {0, 0, 1}));
}

}  // namespace
}  // namespace mcsim::test
