// The keys of voxels, solids, sources and phase functions. What is accepted is checked after a
// trip through the writer.
#include "tests/core/io/yaml/world.hpp"

namespace mcsim::test {
namespace {

const std::string cube = "voxels: {shape: [2, 3, 4], fill: b}";
const std::string ball = "{sphere: {center: [0, 0, 0], radius: 1}, material: a}";

Scenario parsed(const std::string& text) { return read_back(parse_scenario(text)); }

Source source(const std::string& keys) {
  return parsed(world(cube, "source: {" + keys + "}")).source;
}

testing::AssertionResult geometry_refused(const std::string& geometry, const std::string& cause) {
  return refused(world(geometry), geometry_line, cause);
}

testing::AssertionResult source_refused(const std::string& keys, const std::string& cause) {
  return refused(world(cube, "source: {" + keys + "}"), next_line, cause);
}

TEST(Voxels, PaintTakesVoxelCentresInOrder) {
  const Scenario scenario = parsed(world(
      "voxels: {shape: [13, 9, 7], spacing: [1, 2, 3], origin: [-4, 1, 0], fill: clear, paint: ["
      "{box: {min: [-100, 4, 1.5], max: [2.5, 12, 100]}, material: a},"
      "{sphere: {center: [7, 9, 9], radius: 6.1}, material: b},"
      "{sphere: {center: [70, -90, 9], radius: 6}, material: a},"
      "{cylinder: {from: [-9, 0, 0], to: [6, 15, 18], radius: 2.5}, material: null}]}"));
  const VoxelGrid& grid = grid_of(scenario);
  std::vector<std::uint16_t> expected;
  std::array<int, 4> counts{};
  for (int voxel = 0; voxel < 13 * 9 * 7; ++voxel) {
    const int x = voxel % 13, y = voxel / 13 % 9, z = voxel / (13 * 9);
    std::uint16_t cell = 3;
    for (const Solid& solid : grid.paint) {
      if (contains(solid.shape, {x - 3.5, 2.0 * y + 2, 3 * z + 1.5}))
        cell = solid.material ? *solid.material + 1 : 0;
    }
    expected.push_back(cell);
    ++counts[cell];
  }
  EXPECT_EQ(*grid.cells.values, expected);
  for (const int count : counts) EXPECT_GT(count, 20);
}

const std::string turned_keys =
    "shape: [70, 9, 11], spacing: [0.2, 2, 1], origin: [1, -2, 3], "
    "axes: [[4, 3, 0], [-0.48, 0.64, 0.6], [0.36, -0.48, 0.8]], fill: clear";

TEST(Voxels, PaintIsInTheWorldsCoordinatesOnAnObliqueGrid) {
  for (const char* solid :
       {"box: {min: [-100, 4, 1.5], max: [4, 7, 100]}", "sphere: {center: [4, 5, 12], radius: 5.1}",
        "cylinder: {from: [-9, 0, 0], to: [9, 9, 21], radius: 1.5}",
        "cylinder: {from: [4, 5, 12.013], to: [5, 4, 13.013], radius: 8}"}) {
    const Scenario scenario =
        parsed(world("voxels: {" + turned_keys + ", paint: [{" + solid + ", material: a}]}"));
    const VoxelGrid& grid = grid_of(scenario);
    std::vector<std::uint16_t> expected;
    for (int voxel = 0; voxel < 70 * 9 * 11; ++voxel) {
      const int x = voxel % 70, y = voxel / 70 % 9, z = voxel / (70 * 9);
      const Point centre = grid.to_world({1.1 + 0.2 * x, 2.0 * y - 1, z + 3.5});
      expected.push_back(contains(grid.paint[0].shape, centre) ? 1 : 3);
    }
    EXPECT_GT(std::ranges::count(expected, 1), 100) << solid;
    EXPECT_EQ(*grid.cells.values, expected) << solid;
  }
}

TEST(Voxels, PaintThatLeavesNoTraceIsWarnedOf) {
  const auto sphere = [](const std::string& radius, const std::string& material) {
    return "{sphere: {center: [4, 4, 4], radius: " + radius + "}, material: " + material + "}, ";
  };
  const auto warnings = [](const std::string& paint) {
    return parse_scenario(world("voxels: {shape: [8, 8, 8], paint: [" + paint + "]}")).warnings;
  };
  EXPECT_TRUE(warnings(sphere("3", "a") + sphere("1", "b") + sphere("2", "b")).empty());
  const auto found =
      warnings(sphere("2", "a") + sphere("3", "b") + sphere("0.5", "a") + sphere("0.1", "a"));
  ASSERT_EQ(found.size(), 2U);
  EXPECT_NE(found[0].find(":3: 'paint.2', like 1 more, takes no voxel"), std::string::npos);
  EXPECT_NE(found[1].find(":3: 'paint.0' is wholly painted over"), std::string::npos);
}

TEST(Voxels, AxesAreCheckedAndSurviveTheWriter) {
  const std::string tallies =
      "tallies: {own: {score: fluence, bins: {voxels: all, t: {edges: [0, 1]}}},"
      " world: {score: fluence, bins: {z: {edges: [0, 1]}}}}";
  const Scenario first = parse_scenario(world("voxels: {" + turned_keys + "}", tallies));
  const Scenario again = read_back(first);
  EXPECT_EQ(grid_of(again).axes, grid_of(first).axes);
  EXPECT_EQ(grid_of(again).axes[0], (Point{0.8, 0.6, 0}));
  EXPECT_EQ(again.tallies, first.tallies);
  EXPECT_TRUE(again.tallies[0].on_grid);
  EXPECT_FALSE(again.tallies[1].on_grid);
  EXPECT_EQ(parse_outline(scenario_text(first)).tallies, first.tallies);
  const std::string upright = scenario_text(parse_scenario(world(cube, tallies)));
  EXPECT_EQ(upright.find("axes"), std::string::npos);
  EXPECT_EQ(upright.find("voxels: all"), std::string::npos);

  const std::string grid = "voxels: {shape: [1, 1, 1], axes: [[1, 0, 0], ";
  EXPECT_TRUE(geometry_refused(grid + "[0, 1, 0]]}", "three directions"));
  EXPECT_TRUE(geometry_refused(grid + "[0.1, 1, 0], [0, 0, 1]]}", "right angles"));
  EXPECT_TRUE(geometry_refused(grid + "[0, 0, 0], [0, 0, 1]]}", "right angles"));
  EXPECT_TRUE(geometry_refused(grid + "[0, 1, 0], [0, 0, -1]]}", "right-handed"));
}

TEST(Voxels, DefaultToTheSurroundingsAndTakeOneSpacing) {
  const Scenario scenario = parsed(world("voxels: {shape: [2, 1, 1], spacing: 50 um}"));
  EXPECT_EQ(grid_of(scenario).spacing, (Point{0.05, 0.05, 0.05}));
  EXPECT_EQ(*grid_of(scenario).cells.values, (std::vector<std::uint16_t>{0, 0}));
}

TEST(Voxels, MistakesAreRefused) {
  EXPECT_TRUE(geometry_refused("voxels: {fill: a}", "'shape' is missing"));
  EXPECT_TRUE(geometry_refused("voxels: {shape: [2, 2]}", "three counts"));
  EXPECT_TRUE(geometry_refused("voxels: {shape: [1e5, 1e5, 1e5]}", "PB of memory"));
  EXPECT_TRUE(geometry_refused("voxels: {shape: [2, 2, 2], spacing: [1, 0, 1]}", "from 1.0e-12"));
  EXPECT_TRUE(geometry_refused("voxels: {shape: [2, 2, 2], origin: [0, 1e11, 0], spacing: 0.01}",
                               "reaches y"));
  EXPECT_TRUE(geometry_refused("voxels: {shape: [2, 2, 2], labels: {1: a}}", "needs a 'file'"));
  EXPECT_TRUE(geometry_refused("voxels: {file: v.npy, fill: a}", "not both"));
  EXPECT_TRUE(geometry_refused("voxels: {file: v.npy, labels: {a: 1}}", "is not a label"));
  EXPECT_TRUE(geometry_refused("voxels: {file: v.npy, labels: {1: a, 01: b}}", "is repeated"));
  EXPECT_TRUE(geometry_refused("voxels: {maps: {mua: v.npy}}", "fill: MATERIAL"));
  EXPECT_TRUE(geometry_refused("voxels: {density: v.npy}", "write maps: {density: FILE}"));
  EXPECT_TRUE(geometry_refused(cube + ", above: a", "only for layers"));
  EXPECT_TRUE(geometry_refused(cube + ", solids: [" + ball + "]", "not both"));
  EXPECT_TRUE(geometry_refused("outside: a", "layers, voxels, solids"));
}

TEST(Solids, KeepTheirOrderAndUnits) {
  const Scenario scenario = parsed(
      world("solids: [{box: {min: [-1, -2, -3], max: [1 cm, 2, 3]}, material: b}, " + ball + "]"));
  const auto& solids = std::get<SolidSet>(scenario.geometry.shape).solids;
  ASSERT_EQ(solids.size(), 2U);
  EXPECT_EQ(std::get<Box>(solids[0].shape).max, (Point{10, 2, 3}));
  EXPECT_EQ(solids[0].material, 1U);
  EXPECT_EQ(std::get<Sphere>(solids[1].shape).radius, 1);
}

TEST(Solids, MistakesAreRefused) {
  const auto solid_refused = [](const std::string& keys, const std::string& cause) {
    return geometry_refused("solids: [{" + keys + "}]", cause);
  };
  EXPECT_TRUE(geometry_refused("solids: []", "the world"));
  EXPECT_TRUE(solid_refused("material: a", "sphere, box, cylinder"));
  EXPECT_TRUE(
      solid_refused("sphere: {center: [0, 0, 0], radius: 1}, material: null", "only paint"));
  EXPECT_TRUE(solid_refused("sphere: {center: [0, 0, 0], radius: 0}, material: a", "'radius'"));
  EXPECT_TRUE(solid_refused("box: {min: [0, 0, 0], max: [1, 0, 1]}, material: a", "greater"));
  EXPECT_TRUE(solid_refused("cylinder: {from: [1, 1, 1], to: [1, 1, 1], radius: 1}, material: a",
                            "differ"));
}

TEST(Boundaries, ANamedFaceWinsOverAll) {
  using enum Boundary;
  const auto faces =
      parsed(world(cube + ", boundaries: {z_min: absorb, all: periodic, Z_MAX: mirror}"))
          .geometry.boundaries;
  EXPECT_EQ(faces,
            (decltype(faces){{{periodic, periodic}, {periodic, periodic}, {absorb, mirror}}}));
  EXPECT_TRUE(
      geometry_refused(cube + ", boundaries: {all: periodic, y_max: open}", "both be periodic"));
  EXPECT_TRUE(geometry_refused("solids: [" + ball + "], boundaries: {all: mirror}", "is a box"));
}

TEST(Boundaries, AClosedWorldNeedsAWayToEndHistories) {
  const std::string closed = "boundaries: {all: mirror}, voxels: {shape: [2, 2, 2], fill: clear";
  EXPECT_TRUE(geometry_refused(closed + "}", "never end"));
  EXPECT_TRUE(
      geometry_refused("boundaries: {all: periodic}, solids: [{box: {min: [0, 0, 0], max: [1, 1, "
                       "1]}, material: clear}]",
                       "never end"));
  EXPECT_NO_THROW(parsed(world(closed + "}", "cutoff: {time: 1}")));
  EXPECT_NO_THROW(parsed(world(closed + ", paint: [" + ball + "]}")));
}

TEST(Sources, RectanglesAndPatterns) {
  const Source flat = source("type: rectangle, size: [2, 1 cm], focus: -3");
  EXPECT_EQ(flat.edges, (std::array{Point{2, 0, 0}, Point{0, 10, 0}}));
  EXPECT_EQ(flat.focus, -3);
  const Source image =
      source("type: pattern, edges: [[0, 1, 0], [3, 0, 1]], image: [[1, 0, 2], [0.5, 4, 0]]");
  EXPECT_EQ(image.edges[1], (Point{3, 0, 1}));
  EXPECT_EQ(image.pattern.columns, 3U);
  EXPECT_EQ(image.pattern.weights, (std::vector<double>{1, 0, 2, 0.5, 4, 0}));
  EXPECT_TRUE(source_refused("type: rectangle", "size, edges"));
  EXPECT_TRUE(source_refused("type: pattern, size: [1, 1], image: [[1, 1], [1]]", "a row of 2"));
  EXPECT_TRUE(source_refused("type: pattern, size: [1, 1], image: [[0]]", "above 0"));
  EXPECT_TRUE(source_refused("type: disk, radius: 1, focus: 0", "cannot be zero"));
  EXPECT_TRUE(source_refused("type: pencil, focus: 1", "does not belong"));
}

TEST(Sources, AFibersApertureIsLimitedByTheIndexAroundIt) {
  EXPECT_EQ(source("type: fiber, radius: 0.1, na: 1.2, position: [1, 1, 1]").na, 1.2);
  EXPECT_TRUE(
      source_refused("type: fiber, radius: 0.1, na: 1.2, position: [1, 1, 0]", "at most 1,"));
}

TEST(Sources, AVolumeIsPlacedByItsShape) {
  const std::string keys = "type: volume, cylinder: {from: [0, 0, 1], to: [0, 1, 2], radius: 3}";
  EXPECT_EQ(std::get<Cylinder>(source(keys).shape.value()).to, (Point{0, 1, 2}));
  EXPECT_TRUE(source_refused(keys + ", position: [1, 1, 1]", "does not belong"));
}

TEST(Sources, PowerAndEnergyTakeUnits) {
  EXPECT_EQ(source("power: 5 mW").power, 0.005);
  EXPECT_EQ(source("pulse_energy: 2 \u00B5J").pulse_energy, 2e-6);
  EXPECT_TRUE(source_refused("power: 5 MW", "a power"));
  EXPECT_TRUE(source_refused("power: 0", "'power'"));
  EXPECT_TRUE(source_refused("power: 1, pulse_energy: 1", "not both"));
}

TEST(Phases, SetTheAnisotropyThatMuspUses) {
  const auto optical = [](const std::string& phase) {
    return parsed(with_tissue("musp: 1, phase: " + phase)).materials[0].optical;
  };
  EXPECT_NEAR(optical("{type: two_term, g1: 0.9, g2: -0.5, fraction: 0.75}").g, 0.55, 1e-4);
  EXPECT_NEAR(optical("{type: gegenbauer, g: 0.8, alpha: 0.5}").mus, 5, 1e-3);
  EXPECT_NEAR(optical("rayleigh").g, 0, 1e-9);
  EXPECT_NEAR(optical("{type: table, angles: [180, 0], values: [0, 7]}").g, 0.25, 1e-4);
  EXPECT_EQ(parsed(with_tissue("g: 0.3, phase: henyey_greenstein")).materials[0].optical.g, 0.3);
}

TEST(Phases, MistakesAreRefused) {
  const auto phase_refused = [](const std::string& phase, const std::string& cause) {
    return refused(with_tissue("phase: " + phase), 3, cause);
  };
  EXPECT_TRUE(phase_refused("rayleigh, g: 0", "sets its own"));
  EXPECT_TRUE(phase_refused("two_term", "has parameters"));
  EXPECT_TRUE(phase_refused("{type: rayleigh, g: 0}", "unknown key"));
  EXPECT_TRUE(phase_refused("{type: gegenbauer, g: 0.5, alpha: -0.5}", "above -0.5"));
  EXPECT_TRUE(phase_refused("{type: table, angles: [0, 3.14], values: [1, 1]}", "cover 0 to 180"));
  EXPECT_TRUE(phase_refused("{type: table, angles: [0, 180], values: [0, 0]}", "zero at every"));
  EXPECT_TRUE(phase_refused("{type: table, angles: [0, 180], values: [1]}", "for each angle"));
}

TEST(VoxelBins, AreTheGridsOwn) {
  const Scenario scenario = parsed(
      world("voxels: {shape: [3, 5, 7], spacing: [1, 2, 3], origin: [1, 0, -1], fill: a}",
            "tallies: {all: {score: fluence, bins: voxels}, "
            "top: {score: reflectance, bins: {voxels: all, t: {from: 0, to: 1, count: 2}}}}"));
  const auto axes = [&](int tally) {
    std::string text;
    for (const Axis& axis : scenario.tallies[tally].axes) {
      text += std::string(word_for(axis.kind)) +
              testing::PrintToString(std::tuple(axis.from, axis.to, axis.count));
    }
    return text;
  };
  EXPECT_EQ(axes(0), "z(-1, 20, 7)y(0, 10, 5)x(1, 4, 3)");
  EXPECT_EQ(axes(1), "t(0, 1, 2)y(0, 10, 5)x(1, 4, 3)");
  EXPECT_TRUE(
      refused(slab_and("tallies: {f: {score: fluence, bins: voxels}}"), 7, "geometry of voxels"));
  EXPECT_TRUE(refused(
      world(cube, "tallies: {f: {score: fluence, bins: {voxels: all, z: {edges: [0, 1]}}}}"),
      next_line, "not both"));
}

}  // namespace
}  // namespace mcsim::test
