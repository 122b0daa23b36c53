// Points, boxes and rigid motions, in double precision on the host.
#pragma once

#include <array>
#include <limits>
#include <optional>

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

struct Box {
  Point min, max;

  bool operator==(const Box&) const = default;
};
inline constexpr Box all_space{{-infinity, -infinity, -infinity}, {infinity, infinity, infinity}};
/// Holds nothing, and so adds nothing to a hull.
inline constexpr Box no_space{all_space.max, all_space.min};

Box hull_of(const Box& one, const Box& other);
/// What the two have in common, which may have no volume.
Box intersection_of(const Box& one, const Box& other);
Box widened(const Box& box, double margin);
bool has_volume(const Box& box);
bool is_finite(const Box& box);
/// A point on a face is held too.
bool holds_point(const Box& box, const Point& point);
Point middle_of(const Box& box);
/// The point of the box that is nearest to `point`.
Point clamped(Point point, const Box& box);

/// Where a thing's own origin and axes lie, in the coordinates of what holds it.
struct Pose {
  Point origin{};
  Axes axes = world_axes;

  [[nodiscard]] Point outer_vector(const Point& own) const { return combination(own, axes); }
  [[nodiscard]] Point outer_point(const Point& own) const { return origin + outer_vector(own); }
  [[nodiscard]] Point own_vector(const Point& outer) const { return components(outer, axes); }
  [[nodiscard]] Point own_point(const Point& outer) const { return own_vector(outer - origin); }
  /// The least box along the outer axes that holds this one, which may be endless.
  [[nodiscard]] Box outer_box(const Box& own) const;
  /// The pose of something that has the pose `inner` within this one.
  [[nodiscard]] Pose holding(const Pose& inner) const;
  /// Whether each of its axes lies along one of the outer axes.
  [[nodiscard]] bool is_upright() const;

  bool operator==(const Pose&) const = default;
};

/// By the right-hand rule, in degrees.
struct Rotation {
  Point axis{0, 0, 1};
  double angle = 0;
  Point about{};

  bool operator==(const Rotation&) const = default;
};

/// A rotation and then a translation, as a scenario gives them.
struct Motion {
  std::optional<Rotation> rotate{};
  std::optional<Point> translate{};

  /// Quarter turns are exact.
  [[nodiscard]] Pose pose() const;

  bool operator==(const Motion&) const = default;
};

}  // namespace mcsim
