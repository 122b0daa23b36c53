// Points and simple shapes, in double precision on the host.
#pragma once

#include <array>
#include <limits>
#include <optional>
#include <variant>

namespace mcsim {

inline constexpr double infinity = std::numeric_limits<double>::infinity();

using Point = std::array<double, 3>;

Point operator+(const Point& a, const Point& b);
Point operator-(const Point& a, const Point& b);
Point operator*(const Point& a, double factor);
double dot(const Point& a, const Point& b);
Point cross(const Point& a, const Point& b);
double length_of(const Point& a);
Point normalised(const Point& a);

/// Three unit vectors at right angles, in right-handed order.
using Axes = std::array<Point, 3>;
inline constexpr Axes world_axes{{{1, 0, 0}, {0, 1, 0}, {0, 0, 1}}};

/// How far `vector` goes along each of the axes.
Point components(const Point& vector, const Axes& axes);
/// The vector that has these components.
Point combination(const Point& components, const Axes& axes);

/// Unit vectors u and v, with u x v along `direction`. They are x and y for a beam along +z.
std::array<Point, 2> across(const Point& direction);

// Each has a positive size in every direction.
struct Sphere {
  Point center;
  double radius;

  bool operator==(const Sphere&) const = default;
};
struct Box {
  Point min, max;

  bool operator==(const Box&) const = default;
};
struct Cylinder {
  Point from, to;
  double radius;

  bool operator==(const Cylinder&) const = default;
};
using Shape = std::variant<Sphere, Box, Cylinder>;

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
/// Returns the least box along the world's axes that holds the shape.
Box bounds_of(const Shape& shape);
double thinnest_width(const Shape& shape);
/// 0, 1 or 2 if the cylinder lies exactly along x, y or z.
std::optional<int> aligned_axis(const Cylinder& cylinder);

}  // namespace mcsim
