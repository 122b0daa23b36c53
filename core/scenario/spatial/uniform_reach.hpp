#pragma once

#include <array>
#include <cstdint>
#include <vector>

namespace mcsim {

/// For each voxel, how many voxels in every direction, diagonals included, have its label; at most
/// 254. The edge of the grid does not count as a change.
template <class Label>
std::vector<std::uint8_t> uniform_reach(const std::vector<Label>& labels,
                                        const std::array<std::uint32_t, 3>& shape);

}  // namespace mcsim
