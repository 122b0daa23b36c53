// The shapes of solids, of paint and of volume sources, in double precision on the host.
#pragma once

#include <memory>
#include <string>
#include <variant>
#include <vector>

#include "core/scenario/points.hpp"

namespace mcsim {

// Each has a positive size in every direction. A Box is a shape too.
struct Sphere {
  Point center;
  double radius;

  bool operator==(const Sphere&) const = default;
};
struct Cylinder {
  Point from, to;
  double radius;

  bool operator==(const Cylinder&) const = default;
};
struct Ellipsoid {
  Point center, radii;

  bool operator==(const Ellipsoid&) const = default;
};
/// Its ends are flat, and one of their radii may be 0.
struct Cone {
  Point from, to;
  std::array<double, 2> radii;

  bool operator==(const Cone&) const = default;
};
struct Torus {
  Point center;
  Point axis{0, 0, 1};
  std::array<double, 2> radii;  ///< Of the ring, and the smaller one of its tube.

  bool operator==(const Torus&) const = default;
};
struct HalfSpace {
  Point point;
  Point normal;  ///< It points out of the solid.

  bool operator==(const HalfSpace&) const = default;
};

/// The points at which the sum of these terms is not positive.
struct Quadric {
  double xx = 0, yy = 0, zz = 0, xy = 0, yz = 0, xz = 0, x = 0, y = 0, z = 0, constant = 0;
  Box bounds = all_space;  ///< See `with_bounds`.

  /// The symmetric matrix of the terms of second order.
  [[nodiscard]] Axes matrix() const {
    return {{{xx, xy / 2, xz / 2}, {xy / 2, yy, yz / 2}, {xz / 2, yz / 2, zz}}};
  }
  [[nodiscard]] double value(const Point& point) const {
    return dot(components(point, matrix()) + Point{x, y, z}, point) + constant;
  }
  [[nodiscard]] Point gradient(const Point& point) const {
    return components(point, matrix()) * 2 + Point{x, y, z};
  }

  bool operator==(const Quadric&) const = default;
};

class ClosedSurface;

/// What a closed surface of triangles encloses.
struct SurfaceMesh {
  std::string file;
  double scale = 1;  ///< The length that 1 in the file stands for.
  Box bounds{};      ///< In the file's own coordinates.
  /// Null in an outline, where the mesh is taken to fill its bounds.
  std::shared_ptr<const ClosedSurface> surface{};

  bool operator==(const SurfaceMesh&) const = default;
};

struct Operand;

/// A difference is the first operand less all the others.
struct Combination {
  enum class Operation { union_of, intersection, difference };

  Operation operation;
  std::vector<Operand> operands;
  Box bounds = all_space;  ///< See `with_bounds`.

  bool operator==(const Combination& other) const;
};

/// A shape that has been rotated or translated.
struct Moved {
  std::shared_ptr<const Operand> operand;
  Pose pose;
  Motion motion{};  ///< How the scenario gave the pose.

  bool operator==(const Moved& other) const;
};

using Shape = std::variant<Sphere, Box, Cylinder, Ellipsoid, Cone, Torus, HalfSpace, Quadric,
                           SurfaceMesh, Combination, Moved>;
struct Operand {
  Shape shape;

  bool operator==(const Operand&) const = default;
};

/// Joins one lambda for each alternative into a visitor for std::visit. Unlike a chain of tests, it
/// fails to compile when the variant gains an alternative.
template <class... Lambdas>
struct Overloaded : Lambdas... {
  using Lambdas::operator()...;
};
template <class... Lambdas>
Overloaded(Lambdas...) -> Overloaded<Lambdas...>;

/// A point on the shape's surface counts as inside.
bool contains(const Shape& shape, const Point& point);
/// Returns a box along the world's axes that holds the shape. It may be endless, and is the least
/// such box for all but quadrics, combinations and turned meshes.
Box bounds_of(const Shape& shape);
/// The shape's smallest size, which is infinite for a half space or an endless quadric.
double thinnest_width(const Shape& shape);
/// Returns 0, 1 or 2 if the cylinder lies exactly along x, y or z.
std::optional<int> aligned_axis(const Cylinder& cylinder);

/// Whether it is a sphere, a box or a cylinder.
inline bool is_plain(const Shape& shape) { return shape.index() < 3; }
/// Returns true only if the shape is sure to be convex.
bool is_convex(const Shape& shape);

/// The shape in the given pose. It is a Moved only if its own kind cannot be placed so.
Shape placed(const Shape& shape, const Pose& pose = {});

/// Whether it has a mesh whose triangles are missing, as in an outline.
bool lacks_triangles(const Shape& shape);
/// Whether any part of it is a mesh of triangles.
bool has_mesh(const Shape& shape);

// In overlap.cpp.

enum class Overlap { none, part, whole };

/// How much of a finite box lies in the shape. It may give `part` for one that is only near.
Overlap overlap(const Shape& shape, const Box& box);

/// Searches for the bounds of a quadric or an intersection that has none yet. That takes
/// milliseconds, so it is done only for shapes that must be finite.
Shape with_bounds(Shape shape);

}  // namespace mcsim
