// Planes that the user gives, each of which parts a voxel into two materials.
#include <algorithm>
#include <cmath>

#include "core/io/yaml/grid_files.hpp"

namespace mcsim::scenario_io {
namespace {

/// Finds a voxel of a given material, whose medium a cut takes for its far side.
class Donors {
 public:
  explicit Donors(const VoxelGrid& grid) : grid_(grid), cells_(*grid.cells.values), first_(65'536) {
    for (std::size_t voxel = cells_.size(); voxel-- > 0;)
      first_[cells_[voxel]] = static_cast<std::uint32_t>(voxel);
  }

  /// A neighbour if there is one, since maps and regions may differ within a material.
  [[nodiscard]] std::optional<std::uint32_t> near(const std::array<std::int64_t, 3>& place,
                                                  std::uint16_t cell) const {
    for (int step = 0; step < 27; ++step) {
      const std::array steps{step % 3 - 1, step / 3 % 3 - 1, step / 9 - 1};
      std::int64_t voxel = 0;
      for (int axis = 2; axis >= 0; --axis) {
        const std::int64_t count = grid_.shape[axis];
        voxel = voxel * count + std::clamp<std::int64_t>(place[axis] + steps[axis], 0, count - 1);
      }
      if (cells_[voxel] == cell) return static_cast<std::uint32_t>(voxel);
    }
    return first_[cell];
  }

 private:
  const VoxelGrid& grid_;
  const std::vector<std::uint16_t>& cells_;
  std::vector<std::optional<std::uint32_t>> first_;  ///< By cell.
};

/// `foot` leads from the voxel's centre to the nearest point of the plane, in voxels.
SurfaceCut cut_through(const VoxelGrid& grid, const std::array<std::int64_t, 3>& place,
                       const Point& foot) {
  Point normal{}, point{};
  for (int axis = 0; axis < 3; ++axis) {
    normal[axis] = foot[axis] / grid.spacing[axis];
    point[axis] = grid.origin[axis] +
                  (static_cast<double>(place[axis]) + 0.5 + foot[axis]) * grid.spacing[axis];
  }
  normal = normalised(normal);
  return {0, 0, normal, dot(normal, point)};
}

/// `files` are those of the labels, and of x, y and z.
std::vector<SurfaceCut> load_cuts(const std::vector<GridFile>& files, const VoxelGrid& grid) {
  const std::vector<std::uint16_t> beyond =
      reading_file(*files[0].node, [&] { return read_cells(files[0], grid.labels); });
  std::array<std::vector<float>, 3> feet;
  for (int axis = 0; axis < 3; ++axis) {
    const GridFile& input = files[axis + 1];
    feet[axis] = reading_file(*input.node, [&] {
      return read_values(input, "a cut", {-2, 2}, 0.F);
    });
  }
  const Donors donors(grid);
  const std::int64_t row = grid.shape[0], plane = row * grid.shape[1];
  std::vector<SurfaceCut> cuts;
  for (std::int64_t voxel = 0; voxel < std::ssize(beyond); ++voxel) {
    const Point foot{feet[0][voxel], feet[1][voxel], feet[2][voxel]};
    if (beyond[voxel] == (*grid.cells.values)[voxel] || !(length_of(foot) > 0)) continue;
    const std::array place{voxel % row, voxel % plane / row, voxel / plane};
    const std::optional<std::uint32_t> donor = donors.near(place, beyond[voxel]);
    if (!donor)
      files[0].fail("what lies beyond the cut of " + voxel_text(place) +
                    " holds no voxel's centre; use smaller voxels");
    SurfaceCut& cut = cuts.emplace_back(cut_through(grid, place, foot));
    cut.voxel = static_cast<std::uint32_t>(voxel);
    cut.donor = *donor;
  }
  return cuts;
}

}  // namespace

void read_cuts(const Fields& fields, const Scenario& scenario, Context& context, VoxelGrid& grid) {
  const Node& node = fields.require("cuts");
  if (grid.surface == VoxelSurface::smooth) fields.refuse_both("cuts", "surface");
  if (!grid.paint.empty()) fields.refuse_both("cuts", "paint");
  const Fields own(node, keys::voxel_cuts());
  std::vector<GridFile> files;
  for (const std::string_view key : keys::voxel_cuts().names()) {
    const Node& file = own.require(key);
    files.push_back({&file, nullptr, read_volume_file(file, scenario, context.folder())});
  }
  if (!context.is_outline()) {
    open_grid_files(files, fields, grid.shape, context);
    // A sweep may move the grid, and a file that is open can be read only once.
    for (GridFile& input : files) {
      volume_io::VolumeFile file = input.file;
      file.resample = input.resampling() != nullptr;
      input.volume = reading_file(*input.node, [&] { return open_volume(file, grid.shape); });
    }
    std::vector<SurfaceCut> cuts = load_cuts(files, grid);
    if (!cuts.empty()) grid.cuts = std::make_shared<const std::vector<SurfaceCut>>(std::move(cuts));
  }
  MapWriter out(keys::voxel_cuts(), grid, scenario);
  for (std::size_t index = 0; index < files.size(); ++index)
    out.put(keys::voxel_cuts().names()[index], volume_file_text(files[index].file, scenario));
  grid.given_cuts = out.flow();
}

}  // namespace mcsim::scenario_io
