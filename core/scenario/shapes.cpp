#include "core/scenario/shapes.hpp"

#include <algorithm>
#include <cmath>

#include "core/scenario/spatial/closed_surface.hpp"

namespace mcsim {
namespace {

using Operation = Combination::Operation;

bool holds_point(const Sphere& sphere, const Point& point) {
  const Point offset = point - sphere.center;
  return dot(offset, offset) <= sphere.radius * sphere.radius;
}

bool holds_point(const Cylinder& cylinder, const Point& point) {
  const auto& [from, to, radius] = cylinder;
  const Point axis = to - from;
  const Point sideways = cross(point - from, axis);
  return dot(point - from, axis) >= 0 && dot(to - point, axis) >= 0 &&
         dot(sideways, sideways) <= radius * radius * dot(axis, axis);
}

bool holds_point(const Ellipsoid& ellipsoid, const Point& point) {
  Point own = point - ellipsoid.center;
  for (int axis = 0; axis < 3; ++axis) own[axis] /= ellipsoid.radii[axis];
  return dot(own, own) <= 1;
}

bool holds_point(const Cone& cone, const Point& point) {
  const Point axis = cone.to - cone.from;
  const double share = dot(point - cone.from, axis) / dot(axis, axis);
  return holds_point(Cylinder{cone.from, cone.to, std::lerp(cone.radii[0], cone.radii[1], share)},
                     point);
}

bool holds_point(const Torus& torus, const Point& point) {
  const Point axis = normalised(torus.axis), offset = point - torus.center;
  const double across = length_of(cross(offset, axis)) - torus.radii[0], along = dot(offset, axis);
  return across * across + along * along <= torus.radii[1] * torus.radii[1];
}

bool holds_point(const HalfSpace& half, const Point& point) {
  return dot(point - half.point, half.normal) <= 0;
}

bool holds_point(const Quadric& quadric, const Point& point) { return quadric.value(point) <= 0; }

bool holds_point(const SurfaceMesh& mesh, const Point& point) {
  const Point own = point * (1 / mesh.scale);
  return holds_point(mesh.bounds, own) && (!mesh.surface || mesh.surface->contains(own));
}

bool holds_point(const Combination& combination, const Point& point) {
  const auto holds = [&](const Operand& operand) { return contains(operand.shape, point); };
  const std::vector<Operand>& all = combination.operands;
  if (combination.operation == Operation::union_of) return std::ranges::any_of(all, holds);
  if (combination.operation == Operation::intersection) return std::ranges::all_of(all, holds);
  return holds(all.front()) && std::none_of(all.begin() + 1, all.end(), holds);
}

bool holds_point(const Moved& moved, const Point& point) {
  return contains(moved.operand->shape, moved.pose.own_point(point));
}

Box box_around_disk(const Point& centre, const Point& normal, double radius) {
  Point reach = normalised(normal);
  for (double& part : reach) part = radius * std::sqrt(std::max(1 - part * part, 0.0));
  return {centre - reach, centre + reach};
}

Box box_around(const Sphere& sphere) {
  return widened({sphere.center, sphere.center}, sphere.radius);
}

Box box_around(const Box& box) { return box; }

Box box_around(const Cone& cone) {
  return hull_of(box_around_disk(cone.from, cone.to - cone.from, cone.radii[0]),
                 box_around_disk(cone.to, cone.to - cone.from, cone.radii[1]));
}

Box box_around(const Cylinder& cylinder) {
  return box_around(Cone{cylinder.from, cylinder.to, {cylinder.radius, cylinder.radius}});
}

Box box_around(const Ellipsoid& ellipsoid) {
  return {ellipsoid.center - ellipsoid.radii, ellipsoid.center + ellipsoid.radii};
}

Box box_around(const Torus& torus) {
  return widened(box_around_disk(torus.center, torus.axis, torus.radii[0]), torus.radii[1]);
}

Box box_around(const HalfSpace& half) {
  Box box = all_space;
  for (int axis = 0; axis < 3 && std::ranges::count(half.normal, 0) == 2; ++axis) {
    if (half.normal[axis] != 0)
      (half.normal[axis] > 0 ? box.max : box.min)[axis] = half.point[axis];
  }
  return box;
}

Box box_around(const Quadric& quadric) { return quadric.bounds; }

Box box_around(const SurfaceMesh& mesh) {
  return {mesh.bounds.min * mesh.scale, mesh.bounds.max * mesh.scale};
}

Box box_around(const Combination& combination) {
  Box box = bounds_of(combination.operands.front().shape);
  for (std::size_t i = 1; i < combination.operands.size(); ++i) {
    if (combination.operation == Operation::difference) break;
    const Box other = bounds_of(combination.operands[i].shape);
    box = combination.operation == Operation::union_of ? hull_of(box, other)
                                                       : intersection_of(box, other);
  }
  return intersection_of(box, combination.bounds);
}

Box box_around(const Moved& moved) {
  const Shape shape = placed(moved);
  const auto* still_moved = std::get_if<Moved>(&shape);
  if (still_moved == nullptr) return bounds_of(shape);
  const Shape& inner = still_moved->operand->shape;
  const Pose& pose = still_moved->pose;
  const auto* ellipsoid = std::get_if<Ellipsoid>(&inner);
  if (ellipsoid == nullptr) return pose.outer_box(bounds_of(inner));
  Point reach{};
  for (int axis = 0; axis < 3; ++axis) {
    const Point own = pose.own_vector(world_axes[axis]), radii = ellipsoid->radii;
    reach[axis] = length_of({own[0] * radii[0], own[1] * radii[1], own[2] * radii[2]});
  }
  return box_around(Ellipsoid{pose.outer_point(ellipsoid->center), reach});
}

/// The walls that a difference leaves are judged by the bounds of its operands.
double least_width_of(const Combination& combination) {
  const Box own = box_around(combination);
  double least = has_volume(own) ? std::ranges::min(own.max - own.min) : infinity;
  for (const Operand& operand : combination.operands) {
    const double width = thinnest_width(operand.shape);
    least = std::min(least, width);
    if (combination.operation != Operation::difference) continue;
    const Box hole = bounds_of(operand.shape);
    for (const Point& walls : {hole.min - own.min, own.max - hole.max}) {
      for (const double wall : walls) least = wall > 1e-9 * width ? std::min(least, wall) : least;
    }
  }
  return least;
}

/// Whether the shape holds a mesh that passes the test.
bool has_mesh_that(const Shape& shape, bool (*test)(const SurfaceMesh&)) {
  if (const auto* mesh = std::get_if<SurfaceMesh>(&shape)) return test(*mesh);
  if (const auto* moved = std::get_if<Moved>(&shape))
    return has_mesh_that(moved->operand->shape, test);
  const auto* combination = std::get_if<Combination>(&shape);
  return combination && std::ranges::any_of(combination->operands, [&](const Operand& operand) {
           return has_mesh_that(operand.shape, test);
         });
}

}  // namespace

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
  const auto of_cone = [](const Cone& cone) {
    return std::min(2 * std::ranges::max(cone.radii), length_of(cone.to - cone.from));
  };
  return std::visit(
      Overloaded{of_cone, [](const Sphere& sphere) { return 2 * sphere.radius; },
                 [&](const Cylinder& one) {
                   return of_cone({one.from, one.to, {one.radius, 0}});
                 },
                 [](const Torus& torus) { return 2 * torus.radii[1]; },
                 [](const Combination& combination) { return least_width_of(combination); },
                 [](const Moved& moved) { return thinnest_width(moved.operand->shape); },
                 [](const auto& other) {
                   const Box box = box_around(other);
                   return has_volume(box) ? std::ranges::min(box.max - box.min) : infinity;
                 }},
      shape);
}

bool is_convex(const Shape& shape) {
  const auto of_combination = [](const Combination& combination) {
    return combination.operation == Operation::intersection &&
           std::ranges::all_of(combination.operands, is_convex, &Operand::shape);
  };
  return std::visit(
      Overloaded{of_combination, [](const Torus& /*torus*/) { return false; },
                 [](const Quadric& quadric) { return is_finite(quadric.bounds); },
                 [](const SurfaceMesh& mesh) { return mesh.surface && mesh.surface->is_convex(); },
                 [](const Moved& moved) { return is_convex(moved.operand->shape); },
                 [](const auto& /*other*/) { return true; }},
      shape);
}

Shape placed(const Shape& shape, const Pose& pose) {
  const auto at = [&](const Point& point) { return pose.outer_point(point); };
  const auto wrapped = [&]() -> Shape {
    return pose == Pose{} ? shape : Moved{std::make_shared<const Operand>(Operand{shape}), pose};
  };
  return std::visit(
      Overloaded{
          [&](const Sphere& one) -> Shape {
            return Sphere{at(one.center), one.radius};
          },
          [&](const Box& box) -> Shape {
            return pose.is_upright() ? pose.outer_box(box) : wrapped();
          },
          [&](const Cylinder& one) -> Shape {
            return Cylinder{at(one.from), at(one.to), one.radius};
          },
          [&](const Cone& one) -> Shape {
            return Cone{at(one.from), at(one.to), one.radii};
          },
          [&](const Torus& one) -> Shape {
            return Torus{at(one.center), pose.outer_vector(one.axis), one.radii};
          },
          [&](const HalfSpace& one) -> Shape {
            return HalfSpace{at(one.point), pose.outer_vector(one.normal)};
          },
          [&](const Moved& one) { return placed(one.operand->shape, pose.holding(one.pose)); },
          [&](const auto& /*other*/) { return wrapped(); }},
      shape);
}

bool has_mesh(const Shape& shape) {
  return has_mesh_that(shape, [](const SurfaceMesh& /*mesh*/) { return true; });
}

bool lacks_triangles(const Shape& shape) {
  return has_mesh_that(shape, [](const SurfaceMesh& mesh) { return !mesh.surface; });
}

bool Combination::operator==(const Combination& other) const {
  return operation == other.operation && operands == other.operands;
}

bool Moved::operator==(const Moved& other) const {
  return pose == other.pose && motion == other.motion && *operand == *other.operand;
}

}  // namespace mcsim
