// Painting solids onto a grid of voxels.
#pragma once

#include "core/scenario/geometry.hpp"

namespace mcsim {

/// What became of a solid: it holds no voxel's centre, or later ones gave all its voxels other
/// values, or it shows.
enum class PaintOutcome { missed, hidden, shows };

using Palette = std::function<std::uint16_t(FoundSolid)>;

/// Gives each voxel the value of the last solid of `grid.paint` that holds its centre. The time
/// grows with the voxels near each solid's surface. Returns an outcome for each.
std::vector<PaintOutcome> paint(const VoxelGrid& grid, const Palette& palette,
                                std::vector<std::uint16_t>& cells);

}  // namespace mcsim
