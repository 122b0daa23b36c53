// The faces of boxes, and the surface that those of filled voxels make.
#pragma once

#include <algorithm>
#include <array>
#include <optional>
#include <utility>
#include <vector>

#include "core/scenario/geometry.hpp"
#include "core/scenario/surface.hpp"

namespace mcsim {

/// One of the six sides of a box: the low or the high one along an axis.
struct Side {
  int axis;
  bool high;

  [[nodiscard]] int number() const { return 2 * axis + (high ? 1 : 0); }
  [[nodiscard]] Point inward() const {
    Point normal{};
    normal[axis] = high ? -1 : 1;
    return normal;
  }
};

/// Of faces that are equally near, the first wins: the one that the default source points into.
inline constexpr std::array<Side, 6> all_sides{
    {{2, false}, {2, true}, {1, false}, {1, true}, {0, false}, {0, true}}};

inline bool lets_out(const Boundaries& boundaries, Side side) {
  return lets_out(boundaries[side.axis][side.high ? 1 : 0]);
}

/// One face of a box or of a voxel.
struct BoxFace {
  Box box;
  Side side;

  /// Returns the nearest point of the face that is at least `margin` from its edges.
  [[nodiscard]] Point nearest(Point point, const Point& margin = {}) const {
    for (int axis = 0; axis < 3; ++axis) {
      point[axis] =
          std::clamp(point[axis], box.min[axis] + margin[axis], box.max[axis] - margin[axis]);
    }
    point[side.axis] = (side.high ? box.max : box.min)[side.axis];
    return point;
  }

  /// Orders faces by distance, and those that share the nearest edge by how squarely they face the
  /// point.
  [[nodiscard]] std::pair<double, double> distance_key(const Point& point) const {
    const Point offset = point - nearest(point);
    return {dot(offset, offset), dot(offset, side.inward())};
  }
};

/// Marks the empty voxels that are joined, face to face, to a side of the grid that lets light out.
std::vector<bool> find_open_air(const VoxelGrid& grid, const Boundaries& boundaries);

/// As Surface::nearest, but in the grid's own coordinates. With no `open_air`, the walls of closed
/// cavities count too.
std::optional<SurfacePoint> nearest_on_voxels(const VoxelGrid& grid, const Boundaries& boundaries,
                                              const std::vector<bool>* open_air, const Point& point,
                                              const std::optional<Point>& wanted);

}  // namespace mcsim
