// How much of a box lies in a shape, and the bounds that follow from asking that of many boxes.
#include <algorithm>
#include <cmath>
#include <queue>

#include "core/scenario/shapes.hpp"

namespace mcsim {
namespace {

using Operation = Combination::Operation;

/// A box that may have been turned or stretched.
struct Parallelepiped {
  Point centre;
  Axes halves;

  /// How far it reaches from its centre along `way`, times that vector's length.
  [[nodiscard]] double reach(const Point& way) const {
    return std::abs(dot(way, halves[0])) + std::abs(dot(way, halves[1])) +
           std::abs(dot(way, halves[2]));
  }
  [[nodiscard]] Point corner(unsigned number) const {
    const auto sign = [&](unsigned bit) { return (number >> bit & 1U) != 0 ? 1.0 : -1.0; };
    return centre + combination({sign(0), sign(1), sign(2)}, halves);
  }
  /// Whether all of it is beyond the plane through `point`.
  [[nodiscard]] bool is_beyond(const Point& point, const Point& normal) const {
    return dot(centre - point, normal) > reach(normal);
  }
};

Overlap overlap_of(const Shape& shape, const Parallelepiped& region);

Overlap by_margin(double gap, double margin) {
  return gap > margin ? Overlap::none : (gap < -margin ? Overlap::whole : Overlap::part);
}

/// For a convex shape that no plane was found to part from the region.
Overlap by_corners(const Shape& shape, const Parallelepiped& region) {
  for (unsigned corner = 0; corner < 8; ++corner) {
    if (!contains(shape, region.corner(corner))) return Overlap::part;
  }
  return Overlap::whole;
}

Overlap overlap_in(const Box& box, const Parallelepiped& region) {
  Overlap least = Overlap::whole;
  for (int axis = 0; axis < 3; ++axis) {
    const double gap =
        std::max(box.min[axis] - region.centre[axis], region.centre[axis] - box.max[axis]);
    least = std::min(least, by_margin(gap, region.reach(world_axes[axis])));
  }
  return least;
}

Overlap overlap_in(const Ellipsoid& ellipsoid, const Parallelepiped& region) {
  const auto shrunk = [&](Point vector) {
    for (int axis = 0; axis < 3; ++axis) vector[axis] /= ellipsoid.radii[axis];
    return vector;
  };
  const Point offset = shrunk(region.centre - ellipsoid.center);
  const double distance = length_of(offset);
  return distance * (distance - 1) > region.reach(shrunk(offset)) ? Overlap::none
                                                                  : by_corners(ellipsoid, region);
}

Overlap overlap_in(const Sphere& sphere, const Parallelepiped& region) {
  return overlap_in(Ellipsoid{sphere.center, {sphere.radius, sphere.radius, sphere.radius}},
                    region);
}

Overlap overlap_in(const Cone& cone, const Parallelepiped& region) {
  const Point line = cone.to - cone.from, offset = region.centre - cone.from;
  if (region.is_beyond(cone.to, line) || region.is_beyond(cone.from, line * -1))
    return Overlap::none;
  const Point axis = line * (1 / dot(line, line)), away = offset - line * dot(offset, axis);
  if (const double distance = length_of(away); distance > 1e-9 * length_of(offset)) {
    const Point outward = away * (1 / distance);
    if (region.is_beyond(cone.from + outward * cone.radii[0],
                         outward - axis * (cone.radii[1] - cone.radii[0])))
      return Overlap::none;
  }
  return by_corners(cone, region);
}

Overlap overlap_in(const Cylinder& cylinder, const Parallelepiped& region) {
  return overlap_in(Cone{cylinder.from, cylinder.to, {cylinder.radius, cylinder.radius}}, region);
}

Overlap overlap_in(const Torus& torus, const Parallelepiped& region) {
  const Point axis = normalised(torus.axis), offset = region.centre - torus.center;
  double radius = 0;
  for (unsigned corner = 0; corner < 4; ++corner)
    radius = std::max(radius, length_of(region.corner(corner) - region.centre));
  const Point from_ring{length_of(cross(offset, axis)) - torus.radii[0], dot(offset, axis), 0};
  return by_margin(length_of(from_ring) - torus.radii[1], radius);
}

Overlap overlap_in(const HalfSpace& half, const Parallelepiped& region) {
  return by_margin(dot(region.centre - half.point, half.normal), region.reach(half.normal));
}

/// The squares can only add to the value where they are positive, and take from it where not.
Overlap overlap_in(const Quadric& quadric, const Parallelepiped& region) {
  double value = quadric.value(region.centre),
         margin = region.reach(quadric.gradient(region.centre));
  for (const Point& half : region.halves) {
    const Point bent = components(half, quadric.matrix());
    value += dot(bent, half) / 2;
    margin += region.reach(bent) - std::abs(dot(bent, half)) / 2;
  }
  return by_margin(value, margin);
}

/// It does not look at the triangles, so that an outline gets the same answer.
Overlap overlap_in(const SurfaceMesh& mesh, const Parallelepiped& region) {
  return std::min(overlap_in(bounds_of(mesh), region), Overlap::part);
}

Overlap overlap_in(const Combination& combination, const Parallelepiped& region) {
  const bool is_union = combination.operation == Operation::union_of;
  const Overlap decisive = is_union ? Overlap::whole : Overlap::none;
  bool is_cut = false;
  for (const Operand& operand : combination.operands) {
    const Overlap own = overlap_of(operand.shape, region);
    const bool is_taken_away =
        combination.operation == Operation::difference && &operand != combination.operands.data();
    if (own == (is_taken_away ? Overlap::whole : decisive)) return decisive;
    is_cut = is_cut || own == Overlap::part;
  }
  return is_cut ? Overlap::part : (is_union ? Overlap::none : Overlap::whole);
}

Overlap overlap_in(const Moved& moved, const Parallelepiped& region) {
  Parallelepiped own{moved.pose.own_point(region.centre), region.halves};
  for (Point& half : own.halves) half = moved.pose.own_vector(half);
  return overlap_of(moved.operand->shape, own);
}

Overlap overlap_of(const Shape& shape, const Parallelepiped& region) {
  return std::visit([&](const auto& kind) { return overlap_in(kind, region); }, shape);
}

/// A bound on how far the shape goes along an axis, times `sign`. The box that reaches furthest of
/// those that may hold a part of the shape is halved, again and again.
double furthest(const Shape& shape, const Box& start, int axis, double sign) {
  constexpr int most_halvings = 30'000;
  const auto reach = [&](const Box& box) { return sign > 0 ? box.max[axis] : -box.min[axis]; };
  // With no ties, every standard library takes them in the same order.
  const auto is_behind = [&](const Box& one, const Box& other) {
    return std::pair(reach(one), one.min) < std::pair(reach(other), other.min);
  };
  std::priority_queue<Box, std::vector<Box>, decltype(is_behind)> boxes(is_behind, {start});
  for (int halving = 0; halving < most_halvings && !boxes.empty(); ++halving) {
    const Box box = boxes.top();
    const Point size = box.max - box.min;
    const auto longest = std::ranges::max_element(size) - size.begin();
    if (size[longest] < 1e-6 * std::abs(reach(box))) break;
    boxes.pop();
    Box low = box, high = box;
    low.max[longest] = high.min[longest] = middle_of(box)[longest];
    for (const Box& half : {low, high}) {
      if (overlap(shape, half) != Overlap::none) boxes.push(half);
    }
  }
  return boxes.empty() ? -infinity : reach(boxes.top());
}

Box searched_bounds(const Shape& shape) {
  constexpr double far = 0x1p40;
  const Box start = intersection_of(bounds_of(shape), widened({}, far));
  Box box{};
  for (int axis = 0; axis < 3; ++axis) {
    box.min[axis] = -furthest(shape, start, axis, -1);
    box.max[axis] = furthest(shape, start, axis, 1);
    if (box.max[axis] - box.min[axis] > far / 1024) return all_space;
  }
  return box;
}

}  // namespace

Overlap overlap(const Shape& shape, const Box& box) {
  const Point half = (box.max - box.min) * 0.5;
  return overlap_of(shape, {box.min + half, {{{half[0], 0, 0}, {0, half[1], 0}, {0, 0, half[2]}}}});
}

Shape with_bounds(Shape shape) {
  if (is_finite(bounds_of(shape))) return shape;
  if (auto* moved = std::get_if<Moved>(&shape))
    moved->operand = std::make_shared<const Operand>(Operand{with_bounds(moved->operand->shape)});
  if (auto* quadric = std::get_if<Quadric>(&shape)) quadric->bounds = searched_bounds(shape);
  if (auto* combination = std::get_if<Combination>(&shape))
    combination->bounds = searched_bounds(shape);
  return shape;
}

}  // namespace mcsim
