#include "core/scenario/geometry.hpp"

#include <algorithm>
#include <cmath>

#include "core/scenario/host_functions.hpp"
#include "core/scenario/spatial/element_mesh.hpp"

namespace mcsim {
namespace {

using Found = std::optional<MaterialIndex>;

Found material_in(const LayerStack& stack, const Point& point) {
  if (point[2] < 0) return stack.above;
  double bottom = 0;
  for (const Layer& layer : stack.layers) {
    bottom += layer.thickness;
    if (point[2] < bottom) return layer.material;
  }
  return stack.below;
}

Found material_in(const VoxelGrid& grid, const Point& in_world) {
  const Point point = grid.to_grid(in_world);
  std::uint64_t voxel = 0;
  for (int axis = 2; axis >= 0; --axis) {
    const double index = std::floor((point[axis] - grid.origin[axis]) / grid.spacing[axis]);
    if (index < 0 || index >= grid.shape[axis]) return std::nullopt;
    voxel = voxel * grid.shape[axis] + static_cast<std::uint64_t>(index);
  }
  if (grid.cuts) {
    const auto cut = std::ranges::lower_bound(*grid.cuts, voxel, {}, &SurfaceCut::voxel);
    if (cut != grid.cuts->end() && cut->voxel == voxel && dot(cut->normal, point) > cut->level)
      voxel = cut->donor;
  }
  const MaterialIndex cell = (*grid.cells.values)[voxel];
  return cell == 0 ? Found{} : cell - 1;
}

Found material_in(const SolidSet& set, const Point& point) {
  if (!contains(set.solids.front().shape, point)) return std::nullopt;
  return find_solid(set.solids, point).solid->material;
}

Found material_in(const TetrahedralMesh& mesh, const Point& point) {
  const std::optional<std::uint32_t> element =
      mesh.elements ? mesh.elements->element_at(point) : std::nullopt;
  return element ? mesh.material_of(mesh.elements->labels()[*element]) : std::nullopt;
}

Found material_in(const CellSet& set, const Point& point) {
  const csg::Cell* const cell = csg::cell_at(*set.model, point);
  return cell != nullptr ? cell->material : std::nullopt;
}

Extent extent_in(const LayerStack& stack) {
  Extent extent{infinity, 0};
  for (const Layer& layer : stack.layers) {
    extent.finest = std::min(extent.finest, layer.thickness);
    extent.whole += layer.thickness;
  }
  return extent;
}

Extent extent_in(const VoxelGrid& grid) {
  return {std::ranges::min(grid.spacing), length_of(grid.bounds().max - grid.origin)};
}

Extent extent_in(const SolidSet& set) {
  const Box world = bounds_of(set.solids.front().shape);
  Extent extent{infinity, length_of(world.max - world.min)};
  for (const Solid& solid : set.solids) {
    extent.finest = std::min(extent.finest, thinnest_width(solid));
  }
  return extent;
}

Extent extent_in(const TetrahedralMesh& mesh) {
  const Point size = mesh.bounds.max - mesh.bounds.min;
  const double mean =
      portable_exp(portable_log(size[0] * size[1] * size[2] / static_cast<double>(mesh.count)) / 3);
  return {std::min(mean / 2, std::ranges::min(size)), length_of(size)};
}

Extent extent_in(const CellSet& set) {
  return {set.model->finest, length_of(set.model->bounds.max - set.model->bounds.min)};
}

Box bounds_in(const LayerStack& stack) {
  double depth = 0;
  for (const Layer& layer : stack.layers) {
    depth += layer.thickness < infinity ? layer.thickness : std::max(depth, 1.0);
  }
  return {{0, 0, 0}, {0, 0, depth}};
}

Box bounds_in(const VoxelGrid& grid) { return grid.bounds(); }

Box bounds_in(const SolidSet& set) { return bounds_of(set.solids.front().shape); }

Box bounds_in(const TetrahedralMesh& mesh) { return mesh.bounds; }

Box bounds_in(const CellSet& set) { return set.model->bounds; }

}  // namespace

Box VoxelGrid::bounds() const {
  return {origin,
          origin + Point{spacing[0] * shape[0], spacing[1] * shape[1], spacing[2] * shape[2]}};
}

Point VoxelGrid::to_grid(const Point& world) const {
  return is_oblique() ? origin + components(world - origin, axes) : world;
}

Point VoxelGrid::to_world(const Point& own) const {
  return is_oblique() ? origin + combination(own - origin, axes) : own;
}

std::optional<MaterialIndex> Geometry::material_at(const Point& point) const {
  const Found found = std::visit([&](const auto& kind) { return material_in(kind, point); }, shape);
  return found ? found : outside;
}

std::vector<bool> materials_named(const Geometry& geometry, std::size_t count) {
  std::vector<bool> named(count);
  const auto mark = [&](std::optional<MaterialIndex> material) {
    if (material) named[*material] = true;
  };
  const auto mark_solid = [&](FoundSolid found) { mark(found.solid->material); };
  const auto of_layers = [&](const LayerStack& stack) {
    for (const Layer& layer : stack.layers) mark(layer.material);
  };
  const auto of_voxels = [&](const VoxelGrid& grid) {
    mark(grid.fill);
    for (const auto& [label, material] : grid.labels) mark(material);
    for_each_solid(grid.paint, mark_solid);
  };
  const auto of_solids = [&](const SolidSet& set) { for_each_solid(set.solids, mark_solid); };
  const auto of_elements = [&](const TetrahedralMesh& mesh) {
    mark(mesh.fill);
    for (const auto& [label, material] : mesh.labels) mark(material);
  };
  const auto of_cells = [&](const CellSet& set) {
    csg::for_each_cell(
        *set.model, [&](const csg::Cell& cell, std::string_view /*name*/) { mark(cell.material); });
  };
  std::visit(Overloaded{of_layers, of_voxels, of_solids, of_elements, of_cells}, geometry.shape);
  return named;
}

Extent extent_of(const Geometry& geometry) {
  return std::visit([](const auto& kind) { return extent_in(kind); }, geometry.shape);
}

Box bounds_of(const Geometry& geometry) {
  return std::visit([](const auto& kind) { return bounds_in(kind); }, geometry.shape);
}

}  // namespace mcsim
