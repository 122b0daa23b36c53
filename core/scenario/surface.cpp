#include "core/scenario/surface.hpp"

#include <algorithm>
#include <utility>

#include "core/scenario/voxel_surface.hpp"

namespace mcsim {
namespace {

/// How far from an edge of the world single precision can still tell a point from it.
double clearance(const Shape& world) {
  const Box bounds = bounds_of(world);
  const double farthest = std::max(std::ranges::max(bounds.max), -std::ranges::min(bounds.min));
  return std::min(farthest * 0x1p-15, thinnest_width(world) / 4);
}

SurfacePoint nearest_on(const LayerStack& stack, const Point& point) {
  double bottom = 0;
  for (const Layer& layer : stack.layers) bottom += layer.thickness;
  if (point[2] <= bottom / 2) return {{point[0], point[1], 0}, {0, 0, 1}};
  return {{point[0], point[1], bottom}, {0, 0, -1}};
}

SurfacePoint nearest_on(const Sphere& sphere, const Point& point) {
  const Point offset = sphere.center - point;
  const Point inward = length_of(offset) > 0 ? normalised(offset) : Point{0, 0, 1};
  return {sphere.center - inward * sphere.radius, inward};
}

SurfacePoint nearest_on(const Cylinder& cylinder, const Point& point) {
  const double length = length_of(cylinder.to - cylinder.from), margin = clearance(cylinder);
  const Point axis = normalised(cylinder.to - cylinder.from);
  const double height = dot(point - cylinder.from, axis);
  const Point sideways = point - cylinder.from - axis * height;
  const double distance = length_of(sideways);
  // On the axis, `sideways` is only rounding error.
  const Point outward = distance > margin * 0x1p-20 ? normalised(sideways) : across(axis)[0];
  if (distance - cylinder.radius > std::max(-height, height - length)) {
    return {cylinder.from + axis * std::clamp(height, margin, length - margin) +
                outward * cylinder.radius,
            outward * -1};
  }
  const Point offset =
      distance > cylinder.radius - margin ? outward * (cylinder.radius - margin) : sideways;
  if (height <= length / 2) return {cylinder.from + offset, axis};
  return {cylinder.to + offset, axis * -1};
}

std::optional<SurfacePoint> nearest_on(const Box& box, const Boundaries& boundaries,
                                       const Point& point) {
  std::optional<BoxFace> best;
  for (const Side side : all_sides) {
    const BoxFace face{box, side};
    if (!lets_out(boundaries, side)) continue;
    if (!best || face.remoteness(point) < best->remoteness(point)) best = face;
  }
  if (!best) return std::nullopt;
  const double margin = clearance(box);
  return SurfacePoint{best->nearest(point, {margin, margin, margin}), best->side.inward()};
}

std::optional<SurfacePoint> nearest_on(const SolidSet& set, const Boundaries& boundaries,
                                       const Point& point) {
  return std::visit(
      Overloaded{[&](const Box& box) { return nearest_on(box, boundaries, point); },
                 [&](const auto& curved) { return std::optional(nearest_on(curved, point)); }},
      set.solids.front().shape);
}

/// Replaces the normal with `wanted`, if that points inward too.
std::optional<SurfacePoint> aimed(std::optional<SurfacePoint> found,
                                  const std::optional<Point>& wanted) {
  if (found && wanted && dot(*wanted, found->direction) > 0) found->direction = *wanted;
  return found;
}

/// The search works in the grid's own coordinates.
std::optional<SurfacePoint> nearest_on(const VoxelGrid& grid, const Boundaries& boundaries,
                                       const std::vector<bool>& open_air, const Point& point,
                                       const std::optional<Point>& wanted) {
  const Point own = grid.to_grid(point);
  std::optional<Point> heading;
  if (wanted) heading = components(*wanted, grid.axes);
  auto found = nearest_on_voxels(grid, boundaries, &open_air, own, heading);
  if (!found) found = nearest_on_voxels(grid, boundaries, nullptr, own, heading);
  if (!found) return found;
  return SurfacePoint{
      grid.to_world(found->position),
      found->direction == heading ? *wanted : combination(found->direction, grid.axes)};
}

}  // namespace

Surface::Surface(Geometry geometry) : geometry_(std::move(geometry)) {
  if (const auto* grid = std::get_if<VoxelGrid>(&geometry_.shape)) {
    open_air_ = find_open_air(*grid, geometry_.boundaries);
  }
}

std::optional<SurfacePoint> Surface::nearest(const Point& point,
                                             const std::optional<Point>& wanted) const {
  const Boundaries& boundaries = geometry_.boundaries;
  const std::optional<SurfacePoint> found = std::visit(
      Overloaded{
          [&](const LayerStack& stack) { return aimed(nearest_on(stack, point), wanted); },
          [&](const VoxelGrid& grid) {
            return nearest_on(grid, boundaries, open_air_, point, wanted);
          },
          [&](const SolidSet& set) { return aimed(nearest_on(set, boundaries, point), wanted); }},
      geometry_.shape);
  if (!found) return found;
  // Adding zero turns -0 into the 0 that it reads back as.
  return SurfacePoint{found->position + Point{}, found->direction + Point{}};
}

}  // namespace mcsim
