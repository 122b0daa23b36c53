#pragma once

#include <cstdint>
#include <optional>
#include <vector>

#include "core/model/geometry.hpp"

namespace mcsim::scenario_io {

inline std::uint16_t cell_of(std::optional<MaterialIndex> material) {
  return static_cast<std::uint16_t>(material ? *material + 1 : 0);
}

/// Gives the solid's material to each voxel whose centre it holds.
void paint(const Solid& solid, const VoxelGrid& grid, std::vector<std::uint16_t>& cells);

}  // namespace mcsim::scenario_io
