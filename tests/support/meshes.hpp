// Small meshes for tests, as the texts that users would give.
#pragma once

#include <array>
#include <functional>
#include <string>
#include <vector>

#include "core/scenario/points.hpp"

namespace mcsim::test {

struct TestSurface {
  std::vector<Point> vertices;
  std::vector<std::array<int, 3>> triangles;

  /// Writes FreeSurfer's text form, which every build reads.
  [[nodiscard]] std::string asc() const;
};

struct TestMesh {
  std::vector<Point> nodes;
  std::vector<std::array<int, 5>> elements;  ///< Four nodes, counted from 0, and a label.

  /// The keys `nodes` and `elements`.
  [[nodiscard]] std::string keys() const;
  /// The outer faces of the elements whose label is at least this. Their windings are mixed.
  [[nodiscard]] TestSurface surface(int least_label) const;
};

/// Cuts each of the box's cells into six tetrahedra, of both orientations. `label` gets a centre.
TestMesh meshed_box(const Box& box, std::array<int, 3> cells,
                    const std::function<int(const Point&)>& label);

/// A ball about the origin, with the label 2 within `inner` and 1 outside that. Both radii are
/// whole numbers of `step`, and both parts have the volumes of true spheres.
TestMesh meshed_ball(int inner, int outer, double step);

}  // namespace mcsim::test
