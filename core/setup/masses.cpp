#include "core/setup/masses.hpp"

#include <algorithm>
#include <cmath>
#include <numbers>

#include "core/scenario/solid_volumes.hpp"
#include "core/setup/mass_table.hpp"

namespace mcsim::weighing {
namespace {

using Densities = std::vector<double>;  ///< By material.

Densities densities_of(const Scenario& scenario) {
  Densities densities;
  densities.reserve(scenario.materials.size());
  for (const Material& material : scenario.materials)
    densities.push_back(material.xray.mass_fractions.empty() ? 0 : material.xray.density);
  return densities;
}

bool has_axis(const Tally& tally, AxisKind kind) {
  return std::ranges::count(tally.axes, kind, &Axis::kind) > 0;
}

bool has_endless_depth(const Scenario& scenario, const LayerStack& stack, const Tally& tally) {
  const Layer& last = stack.layers.back();
  return !has_axis(tally, AxisKind::z) && last.thickness == infinity &&
         densities_of(scenario)[last.material] > 0;
}

/// Nothing if they do not overlap.
std::optional<Box> common_part(Box box, const Box& other) {
  for (int axis = 0; axis < 3; ++axis) {
    box.min[axis] = std::max(box.min[axis], other.min[axis]);
    box.max[axis] = std::min(box.max[axis], other.max[axis]);
    if (box.min[axis] >= box.max[axis]) return std::nullopt;
  }
  return box;
}

Point corner_of(const Box& box, unsigned number) {
  const auto side = [&](unsigned axis) { return (number >> axis & 1U) != 0 ? box.max : box.min; };
  return {side(0)[0], side(1)[1], side(2)[2]};
}

double voxel_face(const VoxelGrid& grid, int axis, std::uint64_t index) {
  return grid.origin[axis] + grid.spacing[axis] * static_cast<double>(index);
}

bool follows_grid(const VoxelGrid& grid, const Tally& tally) {
  return !grid.is_oblique() || tally.on_grid ||
         std::ranges::none_of(tally.axes,
                              [](const Axis& axis) { return axis.kind >= AxisKind::z; });
}

// Whether each bin has one density throughout, or no mass at all.

bool holds_whole_bins(const Edges& edges, double low, double high) {
  return std::ranges::all_of(edges.pieces(low, high), [&](const Edges::Piece& piece) {
    return piece.length >= (1 - 2 * sliver) * edges.width(piece.bin);
  });
}

/// Whether the bins all lie within `world`, and none of the solids differs from it in density.
bool is_all_alike(const BinGrid& bins, const Shape& world, double density,
                  const std::vector<Solid>& solids, const Densities& densities) {
  const Box box = bins.bounds();
  if (bins.material_stride != 0 || length_of(box.max - box.min) == infinity) return false;
  for (unsigned corner = 0; corner < 8; ++corner) {
    if (!contains(world, corner_of(box, corner))) return false;
  }
  return std::ranges::all_of(solids, [&](const Solid& solid) {
    return solid.material && densities[*solid.material] == density;
  });
}

bool has_uniform_bins(const Scenario& scenario, const LayerStack& stack, const Tally& tally) {
  const Densities densities = densities_of(scenario);
  const BinGrid bins(tally);
  const bool by_material = bins.material_stride != 0;
  if (has_endless_depth(scenario, stack, tally)) {
    return by_material || std::ranges::all_of(stack.layers, [&](const Layer& layer) {
             const double density = densities[layer.material];
             return density == 0 || density == densities[stack.layers.back().material];
           });
  }
  double top = 0, bottom = 0;
  for (auto layer = stack.layers.begin(); layer != stack.layers.end(); ++layer) {
    bottom += layer->thickness;
    const double density = densities[layer->material];
    const auto next = layer + 1;
    if (next != stack.layers.end() &&
        (by_material ? next->material == layer->material : densities[next->material] == density))
      continue;
    if (density > 0 && !holds_whole_bins(bins.along[2], top, bottom)) return false;
    top = bottom;
  }
  return bins.along[2].is_binned();
}

bool has_uniform_bins(const Scenario& scenario, const VoxelGrid& grid, const Tally& tally) {
  if (!follows_grid(grid, tally)) return false;
  const Densities densities = densities_of(scenario);
  const BinGrid bins(tally);
  const bool is_only_painted = grid.fill && grid.cells.origin.empty() &&
                               grid.maps.density.origin.empty() && !grid.maps.any();
  if (is_only_painted &&
      is_all_alike(bins, grid.bounds(), densities[*grid.fill], grid.paint, densities))
    return true;
  for (int axis = 0; axis < 3; ++axis) {
    for (std::uint64_t index = 0; index < grid.shape[axis]; ++index) {
      if (!holds_whole_bins(bins.along[axis], voxel_face(grid, axis, index),
                            voxel_face(grid, axis, index + 1)))
        return false;
    }
  }
  return true;
}

bool has_uniform_bins(const Scenario& scenario, const SolidSet& set, const Tally& tally) {
  const Densities densities = densities_of(scenario);
  const Solid& world = set.solids.front();
  return is_all_alike(BinGrid(tally), world.shape, densities[world.material.value()], set.solids,
                      densities);
}

// The masses of each kind of geometry.

void weigh(const Scenario& scenario, const LayerStack& stack, const Tally& tally,
           MassTable& table) {
  const Densities densities = densities_of(scenario);
  Box footprint = table.bins.bounds();
  for (const int axis : {0, 1}) {
    if (footprint.max[axis] < infinity) continue;
    footprint.min[axis] = 0;
    footprint.max[axis] = 1;
  }
  const std::vector<Patch> patches = table.bins.patches(footprint);
  if (has_endless_depth(scenario, stack, tally)) {
    const MaterialIndex last = stack.layers.back().material;
    return table.add(patches, 0, 1, last, densities[last]);
  }
  double top = 0;
  for (const auto& [material, thickness] : stack.layers) {
    table.add(patches, top, top + thickness, material, densities[material]);
    top += thickness;
  }
}

class VoxelWeigher {
 public:
  VoxelWeigher(const Scenario& scenario, const VoxelGrid& grid, MassTable& table)
      : scenario_(scenario), grid_(grid), bins_(table.bins), masses_(table.masses) {}

  /// Exact, for bins whose axes are the grid's.
  void weigh_along_grid() {
    std::vector<std::pair<std::uint64_t, Patch>> patches;  // Each with its voxel in a slice.
    const std::uint64_t slice_size = std::uint64_t{grid_.shape[0]} * grid_.shape[1];
    for (std::uint64_t voxel = 0; voxel < slice_size; ++voxel) {
      const std::uint64_t x = voxel % grid_.shape[0], y = voxel / grid_.shape[0];
      const Box box{{voxel_face(grid_, 0, x), voxel_face(grid_, 1, y), 0},
                    {voxel_face(grid_, 0, x + 1), voxel_face(grid_, 1, y + 1), 0}};
      for (const Patch& patch : bins_.patches(box)) patches.emplace_back(voxel, patch);
    }
    const Edges& depths = bins_.along[2];
    for (std::uint64_t z = 0; z < grid_.shape[2]; ++z) {
      for (const auto& [bin, height] :
           depths.pieces(voxel_face(grid_, 2, z), voxel_face(grid_, 2, z + 1))) {
        for (const auto& [voxel, patch] : patches)
          add(z * slice_size + voxel, bin * depths.stride + patch.offset, patch.area * height);
      }
    }
  }

  /// For the world's bins on an oblique grid. Each column of bins has rays along z of its own, so a
  /// bin of one density gets its exact mass.
  void weigh_by_rays() {
    const std::optional<Box> box = common_part(world_bounds(), bins_.bounds());
    if (!box) return;
    const double steps =
        static_cast<double>(bins_.along[2].count()) +
        static_cast<double>(std::uint64_t{grid_.shape[0]} + grid_.shape[1] + grid_.shape[2]) / 2;
    const Point size = box->max - box->min;
    rays_per_area_ = std::max(5e6 / steps, steps * steps) / (size[0] * size[1]);
    if (bins_.rings.is_binned()) return cast_in_rings(*box);
    const auto& [columns, rows, depths] = bins_.along;
    for (const auto& [row, height] : rows.pieces(box->min[1], box->max[1])) {
      for (const auto& [column, width] : columns.pieces(box->min[0], box->max[0])) {
        const Point low{std::max(columns.at[column], box->min[0]),
                        std::max(rows.at[row], box->min[1]), 0};
        cast_in_rectangle(low, width, height, row * rows.stride + column * columns.stride);
      }
    }
  }

 private:
  void add(std::uint64_t voxel, std::size_t offset, double volume) {
    const std::uint16_t cell = (*grid_.cells.values)[voxel];
    if (cell == 0) return;
    const XrayProperties& material = scenario_.materials[cell - 1].xray;
    if (material.mass_fractions.empty()) return;  // It is a void, whatever a map says.
    const auto& map = grid_.maps.density.values;
    masses_[(cell - 1) * bins_.material_stride + offset] +=
        volume * (map ? (*map)[voxel] : material.density);
  }

  [[nodiscard]] Box world_bounds() const {
    Box box{grid_.origin, grid_.origin};
    for (unsigned corner = 1; corner < 8; ++corner) {
      const Point point = grid_.to_world(corner_of(grid_.bounds(), corner));
      for (int axis = 0; axis < 3; ++axis) {
        box.min[axis] = std::min(box.min[axis], point[axis]);
        box.max[axis] = std::max(box.max[axis], point[axis]);
      }
    }
    return box;
  }

  [[nodiscard]] std::uint64_t rays_for(double area) const {
    return static_cast<std::uint64_t>(std::clamp(area * rays_per_area_, 32.0, 1e7));
  }

  /// The rays are evenly spaced along x, and follow the golden ratio along y.
  void cast_in_rectangle(const Point& low, double width, double height, std::size_t offset) {
    const std::uint64_t count = rays_for(width * height);
    const auto rays = static_cast<double>(count);
    for (std::uint64_t ray = 0; ray < count; ++ray) {
      const double place = static_cast<double>(ray) + 0.5, turns = place * std::numbers::phi;
      cast(low + Point{width * place / rays, height * (turns - std::floor(turns)), 0}, offset,
           width * height / rays);
    }
  }

  /// The rays of a ring lie like the seeds of a sunflower.
  void cast_in_rings(const Box& box) {
    constexpr double cosine = -0.7373688780783197, sine = 0.6754902942615238;  // The golden angle.
    const auto [nearest, farthest] = radial_range(box);
    Point way{1, 0, 0};
    for (const auto& [ring, width] : bins_.rings.pieces(nearest, farthest)) {
      const double inner = std::max(bins_.rings.at[ring], nearest);
      const double squares = width * (2 * inner + width), area = std::numbers::pi * squares;
      const std::uint64_t count = rays_for(area);
      const auto rays = static_cast<double>(count);
      for (std::uint64_t ray = 0; ray < count; ++ray) {
        way = {way[0] * cosine - way[1] * sine, way[0] * sine + way[1] * cosine, 0};
        cast(way * std::sqrt(inner * inner + squares * (static_cast<double>(ray) + 0.5) / rays),
             ring * bins_.rings.stride, area / rays);
      }
    }
  }

  /// Follows the ray along z through `point`, which has z = 0, across voxels and bins.
  void cast(const Point& point, std::size_t offset, double area) {
    const Edges& depths = bins_.along[2];
    const Point start = grid_.to_grid(point), way = components({0, 0, 1}, grid_.axes);
    auto [z, end] = passage(start, way);
    if (z >= end) return;
    std::array<std::int64_t, 3> index{};
    Point next{};
    const auto enter = [&](int axis, std::int64_t number) {
      index[axis] = number;
      const double face = voxel_face(grid_, axis, number + (way[axis] > 0 ? 1 : 0));
      next[axis] = way[axis] == 0 ? infinity : (face - start[axis]) / way[axis];
    };
    for (int axis = 0; axis < 3; ++axis) {
      const double place = (start[axis] + way[axis] * z - grid_.origin[axis]) / grid_.spacing[axis];
      enter(axis, static_cast<std::int64_t>(std::clamp(place, 0.0, grid_.shape[axis] - 1.0)));
    }
    for (std::size_t bin = depths.bin_of(z); z < end;) {
      const auto axis = static_cast<int>(std::ranges::min_element(next) - next.begin());
      const double to = std::max(z, std::min({next[axis], depths.at[bin + 1], end}));
      add((index[2] * grid_.shape[1] + index[1]) * grid_.shape[0] + index[0],
          offset + bin * depths.stride, area * (to - z));
      z = to;
      if (z >= depths.at[bin + 1]) ++bin;
      if (z < next[axis]) continue;
      const std::int64_t number = index[axis] + (way[axis] > 0 ? 1 : -1);
      if (number < 0 || number >= std::int64_t{grid_.shape[axis]}) return;
      enter(axis, number);
    }
  }

  /// The range of z in which a ray is both in the grid and in the bins.
  [[nodiscard]] std::pair<double, double> passage(const Point& start, const Point& way) const {
    const Box box = grid_.bounds();
    double first = bins_.along[2].at.front(), last = bins_.along[2].at.back();
    for (int axis = 0; axis < 3; ++axis) {
      const double low = box.min[axis] - start[axis], high = box.max[axis] - start[axis];
      if (way[axis] == 0) {
        if (low > 0 || high <= 0) return {0, 0};
        continue;
      }
      first = std::max(first, std::min(low / way[axis], high / way[axis]));
      last = std::min(last, std::max(low / way[axis], high / way[axis]));
    }
    return {first, last};
  }

  const Scenario& scenario_;
  const VoxelGrid& grid_;
  const BinGrid& bins_;
  std::vector<double>& masses_;
  double rays_per_area_ = 0;
};

void weigh(const Scenario& scenario, const VoxelGrid& grid, const Tally& tally, MassTable& table) {
  VoxelWeigher weigher(scenario, grid, table);
  follows_grid(grid, tally) ? weigher.weigh_along_grid() : weigher.weigh_by_rays();
}

/// The edges of rings that pass through a box, and the number of the first of them.
std::pair<std::span<const double>, std::size_t> radii_within(const Edges& rings, const Box& box) {
  if (!rings.is_binned()) return {};
  const auto [nearest, farthest] = radial_range(box);
  const auto first = std::ranges::upper_bound(rings.at, nearest);
  const std::span<const double> radii(first, std::lower_bound(first, rings.at.end(), farthest));
  return {radii, static_cast<std::size_t>(first - rings.at.begin())};
}

/// Splits a cell with curved surfaces until it lies in one bin, or in a few rings. A prism may
/// reach through many bins of z.
std::optional<Plane> bin_edge(const BinGrid& bins, const Cell& cell) {
  const Box& box = cell.box;
  const Point size = box.max - box.min;
  const int wider = size[0] > size[1] ? 0 : 1;
  const std::size_t radii = radii_within(bins.rings, box).first.size();
  const double mean_ring = bins.rings.at.back() / static_cast<double>(bins.rings.count());
  std::optional<Plane> plane;
  std::size_t most = 1;
  if (radii > 3 && size[wider] > mean_ring) {
    plane = {wider, box.min[wider] + size[wider] / 2};
    most = radii / 2;
  }
  for (int axis = 0; axis < (cell.is_prism() ? 2 : 3); ++axis) {
    const auto pieces = bins.along[axis].pieces(box.min[axis], box.max[axis]);
    if (pieces.size() <= most) continue;
    most = pieces.size();
    plane = {axis, bins.along[axis].at[pieces[most / 2].bin]};
  }
  return plane;
}

void add_curved_cell(const Cell& cell, double effort, const Densities& densities,
                     MassTable& table) {
  const Edges& rings = table.bins.rings;
  const auto [radii, first_edge] = radii_within(rings, cell.box);
  const std::vector<double> volumes = volumes_in(cell, radii, effort);
  const Point middle = (cell.box.min + cell.box.max) * 0.5;
  std::size_t offset = 0;
  for (const int axis : {0, 1})
    offset += table.bins.along[axis].bin_of(middle[axis]) * table.bins.along[axis].stride;
  const std::size_t owners = cell.cutting.size() + 1;
  const double low = cell.box.min[2], high = cell.box.max[2];
  for (std::size_t index = 0; index < volumes.size(); ++index) {
    const std::size_t outer_edge = first_edge + index / owners, place = index % owners;
    const bool is_outside = rings.is_binned() && (outer_edge == 0 || outer_edge > rings.count());
    if (is_outside || volumes[index] == 0) continue;
    const Patch patch{rings.is_binned() ? (outer_edge - 1) * rings.stride : offset,
                      volumes[index] / (high - low)};
    const MaterialIndex material = (place == 0 ? cell.filling : cell.cutting[place - 1])->material;
    table.add({patch}, low, high, material, densities[material]);
  }
}

void weigh(const Scenario& scenario, const SolidSet& set, const Tally& /*tally*/,
           MassTable& table) {
  const Densities densities = densities_of(scenario);
  const std::vector<Body> bodies = bodies_of(set.solids);
  const std::optional<Box> box = common_part(bodies.front().bounds, table.bins.bounds());
  const std::optional<Cell> whole = box ? narrowed(cell_of(bodies, 0), *box) : std::nullopt;
  if (!whole) return;
  const auto add = [&](const Cell& cell, double effort) {
    if (cell.surface_count() > 0) {
      add_curved_cell(cell, effort, densities, table);
    } else {
      const MaterialIndex material = cell.filling->material;
      table.add(table.bins.patches(cell.box), cell.box.min[2], cell.box.max[2], material,
                densities[material]);
    }
    return true;
  };
  constexpr double chords = 1e7;  // They take about a third of a second.
  subdivide(
      *whole, chords, [&](const Cell& cell) { return bin_edge(table.bins, cell); }, add);
}

}  // namespace
}  // namespace mcsim::weighing

namespace mcsim {

bool needs_masses(const Scenario& scenario, const Tally& tally) {
  const auto is_uniform = [&](const auto& shape) {
    return weighing::has_uniform_bins(scenario, shape, tally);
  };
  return tally.score == Score::dose && !std::visit(is_uniform, scenario.geometry.shape);
}

int endless_axes(const Scenario& scenario, const Tally& tally) {
  const auto* stack = std::get_if<LayerStack>(&scenario.geometry.shape);
  if (stack == nullptr) return 0;
  int count = weighing::has_endless_depth(scenario, *stack, tally) ? 3 : 2;
  for (const Axis& axis : tally.axes) {
    if (axis.kind == AxisKind::x || axis.kind == AxisKind::y) count -= 1;
    if (axis.kind == AxisKind::r) count -= 2;
  }
  return count;
}

std::vector<double> bin_masses(const Scenario& scenario, const Tally& tally) {
  weighing::MassTable table(tally);
  std::visit([&](const auto& shape) { weighing::weigh(scenario, shape, tally, table); },
             scenario.geometry.shape);
  const double in_cm = scenario.length_unit.in_cm();
  for (double& mass : table.masses) mass *= in_cm * in_cm * in_cm / 1000;
  return std::move(table.masses);
}

void BinWeigher::weigh(const Scenario& scenario, Outputs& outputs) {
  if (std::ranges::none_of(outputs.tallies, &Output::needs_masses)) return;
  std::vector<double> densities = weighing::densities_of(scenario);
  if (densities != densities_ || scenario.geometry != geometry_) {
    geometry_ = scenario.geometry;
    densities_ = std::move(densities);
    masses_.assign(scenario.tallies.size(), nullptr);
  }
  for (std::size_t index = 0; index < scenario.tallies.size(); ++index) {
    if (!outputs.tallies[index].needs_masses) continue;
    if (!masses_[index]) {
      masses_[index] = std::make_shared<const std::vector<double>>(
          bin_masses(scenario, scenario.tallies[index]));
    }
    outputs.tallies[index].masses = masses_[index];
  }
}

}  // namespace mcsim
