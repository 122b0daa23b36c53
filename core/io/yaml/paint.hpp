#pragma once

#include <cstdint>
#include <optional>
#include <vector>

#include "core/scenario/geometry.hpp"

namespace mcsim::scenario_io {

inline std::uint16_t cell_of(std::optional<MaterialIndex> material) {
  return static_cast<std::uint16_t>(material ? *material + 1 : 0);
}

/// What became of a solid: it holds no voxel's centre, or later ones gave all its voxels other
/// materials, or it shows.
enum class PaintOutcome { missed, hidden, shows };

/// Gives each voxel the material of the last solid of `grid.paint` that holds its centre. The time
/// grows with the rows of voxels near each solid. Returns an outcome for each.
std::vector<PaintOutcome> paint(const VoxelGrid& grid, std::vector<std::uint16_t>& cells);

}  // namespace mcsim::scenario_io
