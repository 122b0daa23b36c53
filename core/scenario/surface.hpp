// The surface between a geometry and its surroundings, for placing sources and detectors on it.
#pragma once

#include <optional>
#include <vector>

#include "core/scenario/geometry.hpp"
#include "core/scenario/spatial/closed_surface.hpp"

namespace mcsim {

/// Whether the geometry's outer surface can be searched. In an outline it cannot be, if a file
/// would have to be read for it.
bool has_known_surface(const Geometry& geometry);

/// Finds the nearest point on a geometry's outer surface, for the key `snap`. For voxels it first
/// works out which empty ones are open to the outside, so one Surface should serve many searches.
/// It uses only + - * / and square roots, so that every machine finds the same bits.
class Surface {
 public:
  explicit Surface(Geometry geometry);

  /// The nearest point, kept just clear of edges so that a ray from it enters at once. Its
  /// direction is `wanted` if that points inward, and otherwise the unit normal. Nothing if there
  /// is no surface: mirror and periodic faces are no part of it.
  [[nodiscard]] std::optional<SurfacePoint> nearest(const Point& point,
                                                    const std::optional<Point>& wanted = {}) const;

 private:
  Geometry geometry_;
  std::vector<bool> open_air_;  ///< For each voxel: whether it is empty, and in no closed cavity.
};

}  // namespace mcsim
