#include "core/scenario/points.hpp"

#include <algorithm>
#include <cmath>

#include "core/scenario/host_functions.hpp"

namespace mcsim {

Point operator+(const Point& a, const Point& b) { return {a[0] + b[0], a[1] + b[1], a[2] + b[2]}; }
Point operator-(const Point& a, const Point& b) { return {a[0] - b[0], a[1] - b[1], a[2] - b[2]}; }
Point operator*(const Point& a, double factor) {
  return {a[0] * factor, a[1] * factor, a[2] * factor};
}
double dot(const Point& a, const Point& b) { return a[0] * b[0] + a[1] * b[1] + a[2] * b[2]; }
double length_of(const Point& a) { return std::sqrt(dot(a, a)); }

Point cross(const Point& a, const Point& b) {
  return {a[1] * b[2] - a[2] * b[1], a[2] * b[0] - a[0] * b[2], a[0] * b[1] - a[1] * b[0]};
}

// At -O2, g++ 12 loses the caller's point if this takes it by value and divides it in a loop.
Point normalised(const Point& a) {
  const double length = length_of(a);
  return {a[0] / length, a[1] / length, a[2] / length};
}

Point components(const Point& vector, const Axes& axes) {
  return {dot(vector, axes[0]), dot(vector, axes[1]), dot(vector, axes[2])};
}

Point combination(const Point& components, const Axes& axes) {
  return axes[0] * components[0] + axes[1] * components[1] + axes[2] * components[2];
}

std::array<Point, 2> across(const Point& direction) {
  const Point axis = normalised(direction);
  const Point u =
      normalised(cross(std::abs(axis[1]) < 0.9 ? Point{0, 1, 0} : Point{0, 0, 1}, axis));
  return {u, cross(axis, u)};
}

Box hull_of(const Box& one, const Box& other) {
  Box hull{};
  for (int axis = 0; axis < 3; ++axis) {
    hull.min[axis] = std::min(one.min[axis], other.min[axis]);
    hull.max[axis] = std::max(one.max[axis], other.max[axis]);
  }
  return hull;
}

Box intersection_of(const Box& one, const Box& other) {
  const Box inverse = hull_of({one.max, one.min}, {other.max, other.min});
  return {inverse.max, inverse.min};
}

Box widened(const Box& box, double margin) {
  const Point each{margin, margin, margin};
  return {box.min - each, box.max + each};
}

bool has_volume(const Box& box) {
  return box.min[0] < box.max[0] && box.min[1] < box.max[1] && box.min[2] < box.max[2];
}

bool is_finite(const Box& box) { return std::isfinite(length_of(box.max - box.min)); }

Point middle_of(const Box& box) { return box.min + (box.max - box.min) * 0.5; }

bool holds_point(const Box& box, const Point& point) {
  for (int axis = 0; axis < 3; ++axis) {
    if (!(point[axis] >= box.min[axis] && point[axis] <= box.max[axis])) return false;
  }
  return true;
}

Point clamped(Point point, const Box& box) {
  for (int axis = 0; axis < 3; ++axis)
    point[axis] = std::min(std::max(point[axis], box.min[axis]), box.max[axis]);
  return point;
}

Box Pose::outer_box(const Box& own) const {
  if (!has_volume(own)) return no_space;
  Box box{origin, origin};
  for (int axis = 0; axis < 3; ++axis) {
    for (int along = 0; along < 3; ++along) {
      const double share = axes[along][axis];
      if (share == 0) continue;
      box.min[axis] += share * (share > 0 ? own.min : own.max)[along];
      box.max[axis] += share * (share > 0 ? own.max : own.min)[along];
    }
  }
  return box;
}

Pose Pose::holding(const Pose& inner) const {
  return {outer_point(inner.origin),
          {outer_vector(inner.axes[0]), outer_vector(inner.axes[1]), outer_vector(inner.axes[2])}};
}

bool Pose::is_upright() const {
  return std::ranges::all_of(axes,
                             [](const Point& axis) { return std::ranges::count(axis, 0) == 2; });
}

Pose Motion::pose() const {
  Pose pose;
  if (rotate) {
    const Point axis = normalised(rotate->axis);
    const double cosine = cosine_of_degrees(rotate->angle),
                 sine = cosine_of_degrees(rotate->angle - 90);
    for (Point& turned : pose.axes) {
      turned =
          turned * cosine + cross(axis, turned) * sine + axis * (dot(axis, turned) * (1 - cosine));
      for (double& part : turned) {
        if (std::abs(part - std::round(part)) < 1e-14) part = std::round(part) + 0.0;
      }
    }
    pose.origin = rotate->about - pose.outer_vector(rotate->about);
  }
  if (translate) pose.origin = pose.origin + *translate;
  return pose;
}

}  // namespace mcsim
