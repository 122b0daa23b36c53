// The bounds of cells, and the searches for gaps and for overlaps in a geometry of cells.
#include <gmock/gmock.h>

#include "core/io/scenario_file.hpp"
#include "core/setup/overlaps.hpp"

namespace mcsim::test {
namespace {

Scenario with_cells(const std::string& geometry, const std::string& source = "{type: isotropic}") {
  return parse_scenario(
      "particle: neutron\nhistories: 10\nsource: " + source +
          "\nmaterials: {a: {total: 1, scatter: 0.5}, b: {total: 2, scatter: 1}}\ngeometry:" +
          geometry,
      "in.yaml");
}

auto one_overlap(const std::string& first, const std::string& second) {
  return testing::ElementsAre(
      testing::HasSubstr("the cells " + first + " and " + second + " overlap at ["));
}

TEST(CellBounds, CloseAroundSlantedPlanesAndTurnedEllipsoids) {
  const auto expect_bounds = [](const std::string& geometry, const Point& half) {
    const Scenario scenario = with_cells(geometry);
    const Box bounds = std::get<CellSet>(scenario.geometry.shape).model->reach;
    for (int axis = 0; axis < 3; ++axis) {
      EXPECT_NEAR(bounds.min[axis], -half[axis], 1e-9) << axis;
      EXPECT_NEAR(bounds.max[axis], half[axis], 1e-9) << axis;
    }
  };
  expect_bounds(R"(
  surfaces:
    a: {plane: [1, 1, 1, 2], boundary: vacuum}
    b: {plane: [1, -1, -1, 2], boundary: vacuum}
    c: {plane: [-1, 1, -1, 2], boundary: vacuum}
    d: {plane: [-1, -1, 1, 2], boundary: vacuum}
  cells: [{within: -a -b -c -d, material: a}]
)",
                {2, 2, 2});
  expect_bounds(R"(
  surfaces: {egg: {quadric: [1, 1, 1, 1, 0, 0, 0, 0, 0, -3], boundary: vacuum}}
  cells: [{within: -egg, material: a}]
)",
                {2, 2, std::sqrt(3.0)});
}

TEST(CellGaps, ARayThatSlidesAlongAPeriodicEdgeFindsNone) {
  EXPECT_NO_THROW(with_cells(R"(
  surfaces:
    x0: {x_plane: 0, boundary: periodic, partner: x1}
    x1: {x_plane: 4, boundary: periodic, partner: x0}
    y0: {y_plane: 0, boundary: mirror}
    y1: {y_plane: 4, boundary: mirror}
    wire: {z_cylinder: [2, 2, 0.1]}
  cells: [{within: +x0 -x1 +y0 -y1 +wire, material: a}, {within: -wire, material: b}]
)",
                             "{type: pencil, position: [3, -1e-6, 0], direction: [1, 0, 0]}"));
}

TEST(CellGaps, AreFoundFarFromASmallCellAtTheSource) {
  const auto read = [] {
    with_cells(R"(
  surfaces:
    seed: {sphere: [0, 0, 0, 0.05]}
    tank: {sphere: [0, 0, 0, 50]}
  cells: [{within: -seed, material: b}, {within: +seed -tank, material: a}]
)");
  };
  EXPECT_THAT(read, testing::ThrowsMessage<InputError>(testing::HasSubstr("there is a gap")));
}

TEST(CellOverlaps, ASmallCellThatIsNotCutOutOfALargeOneIsNamed) {
  const Scenario scenario = with_cells(R"(
  surfaces:
    room: {sphere: [0, 0, 0, 500], boundary: vacuum}
    probe: {sphere: [100.5, 0, 0, 0.4]}
  cells: [{within: -room, material: a}, {within: -probe, material: b}]
)");
  const std::vector<std::string> warnings = overlap_warnings(scenario);
  ASSERT_THAT(warnings, one_overlap("geometry.cells.0 (within '-room')",
                                    "geometry.cells.1 (within '-probe')"));
  EXPECT_THAT(warnings.front(), testing::HasSubstr("overlap at [100."));
}

TEST(CellOverlaps, AreFoundInOneTileOfATurnedLattice) {
  const Scenario scenario = with_cells(R"(
  surfaces:
    tank: {sphere: [0, 0, 0, 10], boundary: vacuum}
    pellet: {z_cylinder: [0.2, 0, 0.2]}
    clad: {z_cylinder: [0.2, 0, 0.19]}
  universes:
    pool: [{material: a}]
    pin: [{within: -pellet, material: b}, {within: +clad, material: a}]
  cells:
    - within: -tank
      lattice: {pitch: 1, center: [0, 0], key: {W: pool, P: pin}, rows: [W W P, W W W]}
      outer: pool
      transpose: true
      rotate: {axis: [1, 1, 0], angle: 30}
      translate: [1, 2, 0]
)");
  EXPECT_THAT(overlap_warnings(scenario), one_overlap("geometry.universes.pin.0 (within '-pellet')",
                                                      "geometry.universes.pin.1 (within '+clad')"));
}

TEST(CellOverlaps, AreNotReportedWhereTheyChangeNothing) {
  // Two planes differ by rounding, two cells are alike, and two meet only outside the tank.
  const Scenario scenario = with_cells(R"(
  surfaces:
    tank: {sphere: [0, 0, 0, 10], boundary: vacuum}
    top: {z_plane: 1.0000001}
    bottom: {z_plane: 1}
    ball: {sphere: [0, 0, 5, 1]}
    far: {sphere: [9, 9, 9, 1]}
  universes:
    all:
      - {within: -top, material: a}
      - {within: +bottom, material: b}
      - {within: -ball, material: b}
      - {within: -far, material: a}
  cells: [{within: -tank, fill: all}]
)");
  EXPECT_THAT(overlap_warnings(scenario), testing::IsEmpty());
}

}  // namespace
}  // namespace mcsim::test
