#include "core/scenario/surface.hpp"

#include <algorithm>
#include <utility>

#include "core/scenario/shape_surface.hpp"
#include "core/scenario/smoothing.hpp"
#include "core/scenario/spatial/element_mesh.hpp"
#include "core/scenario/voxel_surface.hpp"

namespace mcsim {
namespace {

SurfacePoint nearest_on(const LayerStack& stack, const Point& point) {
  double bottom = 0;
  for (const Layer& layer : stack.layers) bottom += layer.thickness;
  if (point[2] <= bottom / 2) return {{point[0], point[1], 0}, {0, 0, 1}};
  return {{point[0], point[1], bottom}, {0, 0, -1}};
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
  if (grid.cuts) found = aimed(onto_smooth_surface(grid, own, *found), heading);
  return SurfacePoint{
      grid.to_world(found->position),
      found->direction == heading ? *wanted : combination(found->direction, grid.axes)};
}

}  // namespace

bool has_known_surface(const Geometry& geometry) {
  return std::visit(
      Overloaded{[](const LayerStack& /*stack*/) { return true; },
                 [](const VoxelGrid& grid) { return grid.cells.values != nullptr; },
                 [](const TetrahedralMesh& mesh) { return mesh.elements != nullptr; },
                 [](const CellSet& /*set*/) { return true; },
                 [](const SolidSet& set) { return !lacks_triangles(set.solids.front().shape); }},
      geometry.shape);
}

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
          [&](const TetrahedralMesh& mesh) { return aimed(mesh.elements->nearest(point), wanted); },
          // The outer surface of cells is not known as a whole.
          [](const CellSet& /*set*/) { return std::optional<SurfacePoint>(); },
          [&](const SolidSet& set) {
            return aimed(nearest_on_shape(set.solids.front().shape, boundaries, point), wanted);
          }},
      geometry_.shape);
  if (!found) return found;
  // Adding zero turns -0 into the 0 that it reads back as.
  return SurfacePoint{found->position + Point{}, found->direction + Point{}};
}

}  // namespace mcsim
