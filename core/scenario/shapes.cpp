#include "core/scenario/shapes.hpp"

#include <algorithm>
#include <cmath>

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

Point normalised(Point a) {
  const double length = length_of(a);
  for (double& component : a) component /= length;
  return a;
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
  if (const auto* sphere = std::get_if<Sphere>(&shape)) {
    const Point offset = point - sphere->center;
    return dot(offset, offset) <= sphere->radius * sphere->radius;
  }
  if (const auto* box = std::get_if<Box>(&shape)) {
    return std::ranges::min(point - box->min) >= 0 && std::ranges::min(box->max - point) >= 0;
  }
  const auto& [from, to, radius] = std::get<Cylinder>(shape);
  const Point axis = to - from;
  const Point sideways = cross(point - from, axis);
  return dot(point - from, axis) >= 0 && dot(to - point, axis) >= 0 &&
         dot(sideways, sideways) <= radius * radius * dot(axis, axis);
}

Box bounds_of(const Shape& shape) {
  if (const auto* sphere = std::get_if<Sphere>(&shape)) {
    const Point reach{sphere->radius, sphere->radius, sphere->radius};
    return {sphere->center - reach, sphere->center + reach};
  }
  if (const auto* box = std::get_if<Box>(&shape)) return *box;
  const auto& [from, to, radius] = std::get<Cylinder>(shape);
  const Point axis = normalised(to - from);
  Box bounds{};
  for (int i = 0; i < 3; ++i) {
    const double reach = radius * std::sqrt(std::max(1 - axis[i] * axis[i], 0.0));
    bounds.min[i] = std::min(from[i], to[i]) - reach;
    bounds.max[i] = std::max(from[i], to[i]) + reach;
  }
  return bounds;
}

std::optional<int> aligned_axis(const Cylinder& cylinder) {
  const Point axis = cylinder.to - cylinder.from;
  if (std::ranges::count(axis, 0) != 2) return std::nullopt;
  return axis[0] != 0 ? 0 : (axis[1] != 0 ? 1 : 2);
}

double thinnest_width(const Shape& shape) {
  if (const auto* sphere = std::get_if<Sphere>(&shape)) return 2 * sphere->radius;
  if (const auto* box = std::get_if<Box>(&shape)) return std::ranges::min(box->max - box->min);
  const auto& [from, to, radius] = std::get<Cylinder>(shape);
  return std::min(2 * radius, length_of(to - from));
}

}  // namespace mcsim
