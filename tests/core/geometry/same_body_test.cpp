// One body gives one answer, however it is described. Pencils run along edges and through vertices.
#include "tests/core/io/hdf5/scratch_folder.hpp"
#include "tests/support/meshes.hpp"
#include "tests/support/runs.hpp"

namespace mcsim::test {
namespace {

using Forms = std::vector<std::pair<std::string, std::string>>;

const std::string two_tissues = R"(
materials: {a: {mua: 0.1, mus: 2, g: 0.5, n: 1.4}, b: {mua: 0.3, mus: 1, n: 1.6}}
tallies: {out: {score: escape}, inside: {score: absorption, bins: {material: all}}}
)";

std::string solids(const std::string& outer, const std::string& inner) {
  return "{solids: [{material: a, " + outer + "}, {material: b, " + inner + "}]}";
}

std::string tetrahedra(const TestMesh& mesh, const std::string& motion = "") {
  return "{tetrahedra: {labels: {1: a, 2: b}, " + mesh.keys() + motion + "}}";
}

std::string surface_in(const ScratchFolder& folder, const TestMesh& mesh, int least_label) {
  const auto file = folder / (std::to_string(least_label) + ".asc");
  write_file(file, mesh.surface(least_label).asc());
  return "mesh: {file: " + file.string() + "}";
}

void expect_alike(const Result& ours, const Result& expected, double slack = 0) {
  const auto loosened = [&](Estimate figure) {
    return Estimate{figure.value, figure.error + slack};
  };
  for (const std::size_t material : {0, 1}) {
    EXPECT_TRUE(agrees(tally(ours, "inside")[material],
                       loosened(tally(expected, "inside")[material]), 0.002));
  }
  EXPECT_TRUE(agrees(tally(ours, "out")[0], loosened(tally(expected, "out")[0]), 0.002));
  EXPECT_EQ(value(ours, "lost"), 0);
  // One history in millions grazes a sphere so closely that it runs out of reflections.
  EXPECT_LT(value(ours, "cut_off"), 1e-7);
}

MCSIM_ON_EVERY_BACKEND(SameBody);

TEST_P(SameBody, ASlabOfTwoLayersUprightAndTurned) {
  const ScratchFolder folder;
  const TestMesh mesh = meshed_box({{-40, -40, 0}, {40, 40, 2}}, {16, 16, 2},
                                   [](const Point& centre) { return centre[2] < 1 ? 1 : 2; });
  const std::string whole = "box: {min: [-40, -40, 0], max: [40, 40, 2]}";
  const std::string lower = "box: {min: [-40, -40, 1], max: [40, 40, 2]}";
  const Result layers =
      run(two_tissues +
              "geometry: {layers: [{material: a, thickness: 1}, {material: b, thickness: 1}]}",
          1e6);
  const auto expect_layers = [&](const Forms& forms, const std::string& source) {
    for (const auto& [name, geometry] : forms) {
      SCOPED_TRACE(name + " " + source);
      expect_alike(run(two_tissues + source + "\ngeometry: " + geometry, 6e4), layers);
    }
  };
  const std::string grid =
      "{voxels: {shape: [16, 16, 2], spacing: [5, 5, 1], origin: [-40, -40, 0],"
      " fill: a, paint: [{material: b, " +
      lower + "}]";
  expect_layers({{"voxels", grid + "}}"}, {"smooth voxels", grid + ", surface: smooth}}"}}, "");

  const auto movable = [&](const std::string& motion) {
    const auto tiled = [&](const std::string& lattice) {
      return "{parts: {tile: [{material: b, box: {min: [-3, -3, -0.5], max: [3, 3, 3]}}]}, "
             "solids: [{material: a, " +
             whole + motion + "}, {lattice: {fill: tile, " + lattice + "}" + motion + "}]}";
    };
    return Forms{
        {"boxes", solids(whole + motion, lower + motion)},
        {"half spaces", solids("intersection: [{sphere: {center: [0, 0, 0], radius: 40}}, "
                               "{half_space: {point: [0, 0, 0], normal: [0, 0, -1]}}, "
                               "{quadric: {z: 1, constant: -2}}]" +
                                   motion,
                               "half_space: {point: [0, 0, 1], normal: [0, 0, -1]}" + motion)},
        {"triangles",
         solids(surface_in(folder, mesh, 1) + motion, surface_in(folder, mesh, 2) + motion)},
        {"tetrahedra", tetrahedra(mesh, motion)},
        {"squares", tiled("pitch: 2, center: [0, 0, 1.5], shape: [40, 40]")},
        {"hexagons",
         tiled("type: hexagonal, pitch: [2, 0.5], center: [0, 0, 1.5], shape: [50, 50, 2]")}};
  };
  expect_layers(movable(""), "");
  // A half turn about the mean of two directions takes one to the other.
  expect_layers(movable(", rotate: {axis: [2, 3, 13], angle: 180}, translate: [5, 6, 7]"),
                "source: {position: [5, 6, 7], direction: [2, 3, 6]}");
}

TEST_P(SameBody, ABallWithACore) {
  const ScratchFolder folder;
  const std::string start =
      two_tissues + "source: {type: isotropic, position: [0, 0, 0]}\ngeometry: ";
  const std::string outer = "sphere: {center: [0, 0, 0], radius: 3}";
  const std::string inner = "sphere: {center: [0, 0, 0], radius: 2}";
  const Result spheres = run(start + solids(outer, inner), 4e5);
  const std::string turn = ", rotate: {axis: [1, 2, 3], angle: 50}";
  const Forms exact{
      {"ellipsoids", solids("ellipsoid: {center: [0, 0, 0], radii: [3, 3, 3]}" + turn,
                            "ellipsoid: {center: [0, 0, 0], radii: [2, 2, 2]}" + turn)},
      {"quadrics",
       solids("quadric: {xx: 1, yy: 1, zz: 1, constant: -9}",
              "quadric: {xx: 2, yy: 2, zz: 2, x: -4, constant: -6}, translate: [-1, 0, 0]")},
      {"a shell", "{solids: [{material: b, " + outer + "}, {material: a, difference: [{" + outer +
                      "}, {" + inner + "}]}]}"}};
  for (const auto& [name, geometry] : exact) {
    SCOPED_TRACE(name);
    expect_alike(run(start + geometry, 6e4), spheres);
  }

  // Flat faces free some light that a true sphere keeps by total reflection.
  const TestMesh mesh = meshed_ball(8, 12, 0.25);
  const Result elements = run(start + tetrahedra(mesh, turn), 6e4);
  expect_alike(elements, spheres, 0.0005);
  expect_alike(run(start + solids(surface_in(folder, mesh, 1), surface_in(folder, mesh, 2)), 4e4),
               elements);
  expect_alike(run(start +
                       "{voxels: {shape: [64, 64, 64], spacing: 0.1, origin: [-3.2, -3.2, -3.2],"
                       " surface: smooth, paint: [{material: a, " +
                       outer + "}, {material: b, " + inner + "}]}}",
                   6e4),
               spheres, 0.002);
}

TEST_P(SameBody, AFibreOnSmoothVoxelsReadsWhatItDoesOnTheSolid) {
  // The ring of fibres is about the pole, and then about the steepest of the staircases.
  const std::string ball = "{sphere: {center: [0, 0, 0], radius: 20}, material: t}";
  const auto reading = [&](const std::string& geometry, const Point& pole) {
    const auto text = [](const Point& at) {
      return "[" + std::to_string(at[0]) + ", " + std::to_string(at[1]) + ", " +
             std::to_string(at[2]) + "]";
    };
    std::string yaml = "materials: {t: {mua: 0.02, mus: 1, n: 1.37}}\ngeometry: " + geometry +
                       "\nsource: {snap: true, entry: direct, position: " + text(pole * 20) +
                       "}\ndetectors:\n";
    const auto [u, v] = across(pole);
    for (int fibre = 0; fibre < 8; ++fibre) {
      const Point aside = u * std::cos(fibre * 0.785) + v * std::sin(fibre * 0.785);
      yaml += "  d" + std::to_string(fibre) + ": {radius: 2, na: 0.5, snap: true, position: " +
              text(normalised(pole * 20 + aside * 6) * 20) + "}\n";
    }
    double sum = 0;
    for (const Estimate& fibre : tally(run(yaml, 3e5), "detectors")) sum += fibre.value;
    return sum;
  };
  const double exact = reading("{solids: [" + ball + "]}", {0, 0, 1});
  const std::string grid =
      "{voxels: {shape: [44, 44, 44], origin: [-22, -22, -22], spacing: 1, "
      "surface: smooth, paint: [" +
      ball + "]}}";
  for (const Point& pole : {Point{0, 0, 1}, normalised({1, 1, 1})})
    EXPECT_NEAR(reading(grid, pole) / exact, 1, 0.06);
}

}  // namespace
}  // namespace mcsim::test
