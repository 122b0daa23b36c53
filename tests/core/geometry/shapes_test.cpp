// Each shape against its volume in closed form.
#include <numbers>

#include "tests/support/runs.hpp"

namespace mcsim::test {
namespace {

using std::numbers::pi;

struct Body {
  std::string shape;
  double volume;
};

const std::string cube = "box: {min: [-3, -3, -3], max: [3, 3, 3]}";
constexpr double cube_volume = 216;
const std::string mirrors =
    "boundaries: {x_min: mirror, x_max: mirror, y_min: mirror, "
    "y_max: mirror, z_min: mirror, z_max: mirror}";
const std::string turn = ", rotate: {axis: [1, 2, 3], angle: 50}";

const std::vector<Body> bodies{
    {"ellipsoid: {center: [0, 0, 0], radii: [2.5, 2, 1.5]}" + turn, 10 * pi},
    {"cone: {from: [0, 0, -2], to: [0, 0, 2], radii: [2, 0]}" + turn, 16 * pi / 3},
    {"cone: {from: [-2, 0, 0], to: [2, 0, 0], radii: [1, 2]}", 28 * pi / 3},
    {"torus: {center: [0, 0, 0], axis: [1, 1, 0], radii: [2, 0.9]}", 4 * 0.81 * pi* pi},
    {"box: {min: [-2, -1.5, -1], max: [2, 1.5, 1]}" + turn, 24},
    // A paraboloid and a hyperboloid, cut off.
    {"intersection: [{quadric: {xx: 1, yy: 1, z: -1, constant: -2}}, {box: {min: [-2, -2, -2], "
     "max: [2, 2, 2]}}]",
     8 * pi},
    {"intersection: [{quadric: {xx: 1, yy: 1, zz: -0.75, constant: -1}}, {cylinder: {from: [0, 0, "
     "-2], to: [0, 0, 2], radius: 2.1}}]" +
         turn,
     8 * pi},
    // Two cylinders that cross, and a ring whose height alone gives its volume.
    {"union: [{cylinder: {from: [-2, 0, 0], to: [2, 0, 0], radius: 1}}, {cylinder: {from: [0, -2, "
     "0], to: [0, 2, 0], radius: 1}}]" +
         turn,
     8 * pi - 16.0 / 3},
    {"difference: [{sphere: {center: [0, 0, 0], radius: 2.5}}, {cylinder: {from: [0, 0, -9], to: "
     "[0, 0, 9], radius: 1.5}}], translate: [0.2, 0, 0]",
     32 * pi / 3}};

MCSIM_ON_EVERY_BACKEND(EveryShape);

// Between mirrors, a medium that emits and absorbs evenly is in equilibrium. The fluence in any
// body that does not absorb is then n^2 times that around it, but only if every normal is right.
TEST_P(EveryShape, HoldsTheLightOfEquilibrium) {
  for (const auto& [shape, volume] : bodies) {
    SCOPED_TRACE(shape);
    const Result result =
        run("materials: {bath: {mua: 0.2}, glass: {mus: 1, n: 1.5}}\n"
            "geometry: {solids: [{material: bath, " +
                cube + "}, {material: glass, name: body, " + shape + "}], " + mirrors +
                "}\nsource: {type: volume, difference: [{" + cube + "}, {" + shape +
                "}]}\ntallies: {path: {score: fluence, bins: {region: all}}}",
            6e4);
    const double path = 2.25 * volume / (0.2 * (cube_volume - volume));
    EXPECT_TRUE(agrees(tally(result, "path").at(0), {path, 0}, 0.015 * path));
    EXPECT_EQ(value(result, "lost") + value(result, "cut_off"), 0);
  }
}

TEST_P(EveryShape, PaintsItsVolumeOfVoxels) {
  for (const auto& [shape, volume] : bodies) {
    SCOPED_TRACE(shape);
    const Result result = run(
        "materials: {m: {mua: 1}}\ngeometry: {voxels: {shape: [60, 60, 60], spacing: 0.1, origin: "
        "[-3, -3, -3], fill: m, paint: [{material: m, name: body, " +
            shape + "}]}, " + mirrors + "}\nsource: {type: volume, " + cube +
            "}\ntallies: {share: {score: absorption, bins: {region: all}}}",
        5e4);
    const double share = volume / cube_volume;
    EXPECT_TRUE(agrees(tally(result, "share").at(0), {share, 0.003 * share}, 0.02 * share));
  }
}

TEST_P(EveryShape, AThousandShellsLoseNothing) {
  std::string yaml =
      "materials: {a: {mua: 1}, b: {mua: 3}}\nsource: {type: isotropic, position: [0, 0, 0]}\n"
      "geometry:\n  solids:\n";
  for (int shell = 1000; shell > 0; --shell) {
    yaml += std::string("  - {material: ") + "ab"[shell % 2] +
            ", sphere: {center: [0, 0, 0], radius: " + std::to_string(shell / 1e3) + "}}\n";
  }
  const Result result = run(yaml, 2e3);
  EXPECT_TRUE(agrees(summary_value(result, "absorbed"), {1 - std::exp(-2), 0}, 0.01));
  EXPECT_EQ(value(result, "lost") + value(result, "cut_off"), 0);
}

}  // namespace
}  // namespace mcsim::test
