#include "core/io/scenario/paint.hpp"

#include <algorithm>
#include <cmath>

namespace mcsim::scenario_io {

void paint(const Solid& solid, const VoxelGrid& grid, std::vector<std::uint16_t>& cells) {
  const Box bounds = bounds_of(solid.shape);
  std::array<std::int64_t, 3> begin{}, end{};
  for (int axis = 0; axis < 3; ++axis) {
    const auto index = [&](double place) {
      return std::clamp<double>((place - grid.origin[axis]) / grid.spacing[axis], 0,
                                grid.shape[axis]);
    };
    begin[axis] = static_cast<std::int64_t>(std::floor(index(bounds.min[axis])));
    end[axis] = static_cast<std::int64_t>(std::ceil(index(bounds.max[axis])));
  }
  const auto centre = [&](int axis, std::int64_t index) {
    return grid.origin[axis] + (static_cast<double>(index) + 0.5) * grid.spacing[axis];
  };
  for (std::int64_t z = begin[2]; z < end[2]; ++z) {
    for (std::int64_t y = begin[1]; y < end[1]; ++y) {
      const auto holds = [&](std::int64_t x) {
        return contains(solid.shape, {centre(0, x), centre(1, y), centre(2, z)});
      };
      // Shapes are convex, so each holds one run of a row.
      std::int64_t first = begin[0], past = end[0];
      while (first < past && !holds(first)) ++first;
      while (first < past && !holds(past - 1)) --past;
      const auto row = cells.begin() + (z * grid.shape[1] + y) * grid.shape[0];
      std::fill(row + first, row + past, cell_of(solid.material));
    }
  }
}

}  // namespace mcsim::scenario_io
