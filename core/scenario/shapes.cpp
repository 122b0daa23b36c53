#include "core/scenario/shapes.hpp"

#include <algorithm>
#include <cmath>

namespace mcsim {
namespace {

bool holds_point(const Sphere& sphere, const Point& point) {
  const Point offset = point - sphere.center;
  return dot(offset, offset) <= sphere.radius * sphere.radius;
}

bool holds_point(const Box& box, const Point& point) {
  return std::ranges::min(point - box.min) >= 0 && std::ranges::min(box.max - point) >= 0;
}

bool holds_point(const Cylinder& cylinder, const Point& point) {
  const auto& [from, to, radius] = cylinder;
  const Point axis = to - from;
  const Point sideways = cross(point - from, axis);
  return dot(point - from, axis) >= 0 && dot(to - point, axis) >= 0 &&
         dot(sideways, sideways) <= radius * radius * dot(axis, axis);
}

Box box_around(const Sphere& sphere) {
  const Point reach{sphere.radius, sphere.radius, sphere.radius};
  return {sphere.center - reach, sphere.center + reach};
}

Box box_around(const Box& box) { return box; }

Box box_around(const Cylinder& cylinder) {
  const auto& [from, to, radius] = cylinder;
  const Point axis = normalised(to - from);
  Box bounds{};
  for (int i = 0; i < 3; ++i) {
    const double reach = radius * std::sqrt(std::max(1 - axis[i] * axis[i], 0.0));
    bounds.min[i] = std::min(from[i], to[i]) - reach;
    bounds.max[i] = std::max(from[i], to[i]) + reach;
  }
  return bounds;
}

double least_width_of(const Sphere& sphere) { return 2 * sphere.radius; }

double least_width_of(const Box& box) { return std::ranges::min(box.max - box.min); }

double least_width_of(const Cylinder& cylinder) {
  return std::min(2 * cylinder.radius, length_of(cylinder.to - cylinder.from));
}

}  // namespace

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

bool contains(const Shape& shape, const Point& point) {
  return std::visit([&](const auto& kind) { return holds_point(kind, point); }, shape);
}

Box bounds_of(const Shape& shape) {
  return std::visit([](const auto& kind) { return box_around(kind); }, shape);
}

std::optional<int> aligned_axis(const Cylinder& cylinder) {
  const Point axis = cylinder.to - cylinder.from;
  if (std::ranges::count(axis, 0) != 2) return std::nullopt;
  return axis[0] != 0 ? 0 : (axis[1] != 0 ? 1 : 2);
}

double thinnest_width(const Shape& shape) {
  return std::visit([](const auto& kind) { return least_width_of(kind); }, shape);
}

}  // namespace mcsim
