// The surface of the voxels that hold a material.
#pragma once

#include <optional>
#include <vector>

#include "core/scenario/box_face.hpp"
#include "core/scenario/surface.hpp"

namespace mcsim {

/// Marks the empty voxels that are joined, face to face, to a side of the grid that lets light out.
std::vector<bool> find_open_air(const VoxelGrid& grid, const Boundaries& boundaries);

/// As Surface::nearest, but in the grid's own coordinates. With no `open_air`, the walls of closed
/// cavities count too.
std::optional<SurfacePoint> nearest_on_voxels(const VoxelGrid& grid, const Boundaries& boundaries,
                                              const std::vector<bool>* open_air, const Point& point,
                                              const std::optional<Point>& wanted);

}  // namespace mcsim
