// The masses that a voxel grid puts in the bins of a dose tally.
#include <algorithm>
#include <cmath>
#include <numbers>

#include "core/setup/mass_table.hpp"

namespace mcsim::weighing {
namespace {

/// Where the bins lie along the grid, each voxel is cut exactly at their edges. An oblique grid is
/// weighed along rays instead.
class VoxelWeigher {
 public:
  VoxelWeigher(const Scenario& scenario, const VoxelGrid& grid, MassTable& table)
      : scenario_(scenario), grid_(grid), bins_(table.bins), table_(table) {}

  /// Weighs bins whose axes are the grid's, and is exact.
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

  /// Weighs the world's bins on an oblique grid. Each column of bins has rays along z of its own,
  /// so a bin of one density gets its exact mass.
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
    // A void stays one, whatever a map says.
    const bool is_void = scenario_.materials[cell - 1].xray.mass_fractions.empty();
    const auto& map = grid_.maps.density.values;
    const auto& regions = scenario_.geometry.regions.cells;
    table_.add(offset, {cell - 1U, regions ? (*regions)[voxel] : 0U}, volume,
               map && !is_void ? std::optional<double>((*map)[voxel]) : std::nullopt);
  }

  [[nodiscard]] Box world_bounds() const {
    Box box{grid_.origin, grid_.origin};
    for (unsigned corner = 1; corner < 8; ++corner) {
      const Point point = grid_.to_world(corner_of(grid_.bounds(), corner));
      box = hull_of(box, {point, point});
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
  MassTable& table_;
  double rays_per_area_ = 0;
};

}  // namespace

void weigh_voxels(const Scenario& scenario, const VoxelGrid& grid, const Tally& tally,
                  MassTable& table) {
  VoxelWeigher weigher(scenario, grid, table);
  follows_grid(grid, tally) ? weigher.weigh_along_grid() : weigher.weigh_by_rays();
}

}  // namespace mcsim::weighing
