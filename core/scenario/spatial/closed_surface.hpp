// A closed surface of triangles, with the tables by which it is searched.
#pragma once

#include "core/kernel/geometry/triangles.hpp"
#include "core/scenario/spatial/grid_tables.hpp"
#include "core/scenario/spatial/welding.hpp"

namespace mcsim {

/// A place for a source or a detector, and the way that it faces.
struct SurfacePoint {
  Point position;
  Point direction;  ///< Into the geometry.
};

/// Keeps the nearest point of the triangles that it is shown.
class NearestOnTriangles {
 public:
  explicit NearestOnTriangles(const Point& point) : point_(point) {}

  /// The corners go anticlockwise as seen from outside.
  void consider(const std::array<Point, 3>& corners);
  /// One that is off every face is kept a little clear of the edge, so that a ray from it enters.
  [[nodiscard]] const SurfacePoint& found() const { return best_; }

 private:
  Point point_;
  double least_ = infinity, squareness_ = 0;
  SurfacePoint best_{};
};

/// It may have several shells. One that lies within another is a cavity, and two that cross are
/// joined.
class ClosedSurface {
 public:
  /// Throws InputError, as `weld` does.
  explicit ClosedSurface(TriangleSoup soup);

  [[nodiscard]] const Box& bounds() const { return bounds_; }
  [[nodiscard]] bool contains(const Point& point) const;
  [[nodiscard]] bool is_convex() const { return is_convex_; }
  [[nodiscard]] SurfacePoint nearest(const Point& point) const;

  /// The tables are about the middle of the bounds.
  [[nodiscard]] TriangleMesh view() const;
  [[nodiscard]] const std::vector<Triangle>& triangles() const { return triangles_; }
  [[nodiscard]] const GridTables& grids() const { return grids_; }

 private:
  void make_grid();
  void turn_cavities(const std::vector<std::uint32_t>& shells);
  void label_cells(std::uint32_t node);

  Box bounds_ = no_space;
  std::vector<Triangle> triangles_;
  GridTables grids_;
  GridCell grid_{};
  bool is_convex_ = false;
};

}  // namespace mcsim
