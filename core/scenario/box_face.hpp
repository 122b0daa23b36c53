// The six faces of a box or a voxel.
#pragma once

#include <algorithm>
#include <array>
#include <utility>

#include "core/scenario/geometry.hpp"

namespace mcsim {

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

struct BoxFace {
  Box box;
  Side side;

  /// At least `margin` from the edges.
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
  [[nodiscard]] std::pair<double, double> remoteness(const Point& point) const {
    const Point offset = point - nearest(point);
    return {dot(offset, offset), dot(offset, side.inward())};
  }
};

}  // namespace mcsim
