// The smooth surfaces that staircases of voxels stand for.
#pragma once

#include "core/scenario/surface.hpp"

namespace mcsim {

/// Cuts the voxels wherever two kinds meet on a slope. `kinds` gives the kind of each value of a
/// cell, which is 0 only for the surroundings. It gives the same bits on every machine.
std::vector<SurfaceCut> smooth_surfaces(const VoxelGrid& grid,
                                        const std::vector<std::uint16_t>& kinds);

/// Moves `rough`, the point of the staircase that is nearest to `point`, onto the smooth surface.
/// All are in the grid's own coordinates.
SurfacePoint onto_smooth_surface(const VoxelGrid& grid, const Point& point,
                                 const SurfacePoint& rough);

}  // namespace mcsim
