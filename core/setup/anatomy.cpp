#include "core/setup/anatomy.hpp"

#include <algorithm>
#include <bit>
#include <cmath>
#include <functional>
#include <numeric>

#include "core/scenario/parallel.hpp"
#include "core/scenario/surface.hpp"
#include "core/setup/ray_paths.hpp"

namespace mcsim {
namespace {

using CellCounts = std::array<std::uint64_t, 3>;

/// A head in 256^3 voxels is kept whole. Meshes get fewer cells, since rays must find theirs.
constexpr std::uint64_t most_kept_voxels = 1 << 24, most_mesh_cells = 1 << 22;
constexpr std::uint64_t longest_mesh_side = 2048;
constexpr double most_compressed_bytes = 4e6;

bool has_shape_that(const SolidSet& set, const std::function<bool(const Shape&)>& test) {
  bool found = false;
  for_each_solid(set.solids, [&](FoundSolid each) { found = found || test(each.solid->shape); });
  return found;
}

/// Cells that are as near to cubes as `finest` allows, and at most `most` in all.
CellCounts cell_counts(const Point& size, const CellCounts& finest, std::uint64_t most) {
  CellCounts counts = finest;
  double width = infinity;
  for (int axis = 0; axis < 3; ++axis)
    width = std::min(width, size[axis] / static_cast<double>(finest[axis]));
  while (counts[0] * counts[1] * counts[2] > most) {
    width *= 1.02;
    for (int axis = 0; axis < 3; ++axis)
      counts[axis] = static_cast<std::uint64_t>(
          std::min(std::ceil(size[axis] / width), static_cast<double>(finest[axis])));
  }
  return counts;
}

Anatomy empty_cells(const Pose& corner, const Point& size, const CellCounts& counts) {
  Anatomy anatomy;
  anatomy.shape = counts;
  anatomy.corner = corner;
  for (int axis = 0; axis < 3; ++axis)
    anatomy.spacing[axis] = size[axis] / static_cast<double>(counts[axis]);
  return anatomy;
}

/// The value of the voxel at the centre of each cell.
template <class T>
std::vector<T> thinned(const std::vector<T>& voxels, const VoxelGrid& grid,
                       const CellCounts& counts) {
  if (counts[0] * counts[1] * counts[2] == voxels.size()) return voxels;
  const auto index = [&](int axis, std::uint64_t cell) {
    return (2 * cell + 1) * grid.shape[axis] / (2 * counts[axis]);
  };
  std::vector<std::uint64_t> columns(counts[0]);
  for (std::uint64_t x = 0; x < counts[0]; ++x) columns[x] = index(0, x);
  std::vector<T> cells;
  cells.reserve(counts[0] * counts[1] * counts[2]);
  for (std::uint64_t z = 0; z < counts[2]; ++z) {
    for (std::uint64_t y = 0; y < counts[1]; ++y) {
      const T* const row = &voxels[(index(2, z) * grid.shape[1] + index(1, y)) * grid.shape[0]];
      for (const std::uint64_t column : columns) cells.push_back(row[column]);
    }
  }
  return cells;
}

/// A smooth surface takes tissue into some voxels of the surroundings. Their bins then have scores,
/// which a sum over that tissue must not lose.
void fill_cut_voxels(const std::vector<SurfaceCut>& cuts, Anatomy& anatomy) {
  for (const SurfaceCut& cut : cuts) {
    if (anatomy.materials[cut.voxel] != 0) continue;
    anatomy.materials[cut.voxel] = anatomy.materials[cut.donor];
    if (!anatomy.regions.empty()) anatomy.regions[cut.voxel] = anatomy.regions[cut.donor];
  }
}

Anatomy of_voxels(const VoxelGrid& grid, const Regions& regions, std::uint64_t most) {
  const Point size = grid.bounds().max - grid.bounds().min;
  Anatomy anatomy =
      empty_cells({grid.origin, grid.axes}, size,
                  cell_counts(size, {grid.shape[0], grid.shape[1], grid.shape[2]}, most));
  anatomy.is_exact = anatomy.cells() == grid.count();
  anatomy.materials = thinned(*grid.cells.values, grid, anatomy.shape);
  if (regions.cells) anatomy.regions = thinned(*regions.cells, grid, anatomy.shape);
  if (grid.cuts && anatomy.is_exact) fill_cut_voxels(*grid.cuts, anatomy);
  if (grid.maps.density.values)
    anatomy.densities = thinned(*grid.maps.density.values, grid, anatomy.shape);
  // The low bits of a scan are noise, which does not compress.
  for (float& density : anatomy.densities)
    density = std::bit_cast<float>((std::bit_cast<std::uint32_t>(density) + 0x10000U) & ~0x1FFFFU);
  return anatomy;
}

/// Follows a ray along each row of cells, so the time goes into faces and not into cells.
Anatomy along_rays(const Scenario& scenario, std::uint64_t most, int threads) {
  const Box box = bounds_of(scenario.geometry);
  const Point size = box.max - box.min;
  Anatomy anatomy = empty_cells(
      {box.min}, size,
      cell_counts(size, {longest_mesh_side, longest_mesh_side, longest_mesh_side}, most));
  anatomy.materials.resize(anatomy.cells());
  if (!scenario.geometry.regions.names.empty()) anatomy.regions.resize(anatomy.cells());
  const StretchFinder follow = stretch_finder(scenario);
  const std::uint64_t columns = anatomy.shape[0], rows = anatomy.shape[1];
  const Point& spacing = anatomy.spacing;
  parallel_for(rows * anatomy.shape[2], threads, [&](std::uint64_t row) {
    const std::uint64_t slice = row / rows;
    // A ray through the very centres would run along the edges of a regular mesh.
    const Point from =
        box.min + Point{-spacing[0] / 2, (static_cast<double>(row % rows) + 0.5007) * spacing[1],
                        (static_cast<double>(slice) + 0.4997) * spacing[2]};
    const auto cell_after = [&](double distance) {
      const double column = std::clamp<double>(std::floor(distance / spacing[0]), 0, columns);
      return static_cast<std::ptrdiff_t>(row * columns + static_cast<std::uint64_t>(column));
    };
    follow(from, from + Point{size[0] + spacing[0], 0, 0},
           [&](const HostMedium& medium, double start, double length) {
             if (medium.material >= scenario.materials.size()) return;
             const auto fill = [&](std::vector<std::uint16_t>& cells, std::uint32_t number) {
               if (cells.empty()) return;
               std::fill(cells.begin() + cell_after(start),
                         cells.begin() + cell_after(start + std::max(length, 0.0)), number);
             };
             fill(anatomy.materials, medium.material + 1);
             fill(anatomy.regions, medium.region);
           });
  });
  return anatomy;
}

/// Compression spends about this much on each change from one cell to the next.
double compressed_bytes(const Anatomy& anatomy) {
  const auto changes = [](const auto& cells) {
    if (cells.empty()) return 0.0;
    return static_cast<double>(std::transform_reduce(cells.begin() + 1, cells.end(), cells.begin(),
                                                     std::uint32_t{0}, std::plus{},
                                                     std::not_equal_to{}));
  };
  return 1.5 * (changes(anatomy.materials) + changes(anatomy.regions) + changes(anatomy.densities));
}

}  // namespace

bool needs_anatomy(const Geometry& geometry) {
  if (const auto* set = std::get_if<SolidSet>(&geometry.shape))
    return has_shape_that(*set, has_mesh);
  return !std::holds_alternative<LayerStack>(geometry.shape) &&
         !std::holds_alternative<CellSet>(geometry.shape);
}

bool is_whole(const Geometry& geometry) {
  const auto* set = std::get_if<SolidSet>(&geometry.shape);
  return set ? !has_shape_that(*set, lacks_triangles) : has_known_surface(geometry);
}

Anatomy anatomy_of(const Scenario& scenario, int threads) {
  const auto* grid = std::get_if<VoxelGrid>(&scenario.geometry.shape);
  for (std::uint64_t most = grid ? most_kept_voxels : most_mesh_cells;;) {
    Anatomy anatomy = grid ? of_voxels(*grid, scenario.geometry.regions, most)
                           : along_rays(scenario, most, threads);
    const double excess = compressed_bytes(anatomy) / most_compressed_bytes;
    if (excess <= 1) return anatomy;
    most = static_cast<std::uint64_t>(static_cast<double>(anatomy.cells()) / (1.2 * excess));
  }
}

}  // namespace mcsim
