// Boxes of one medium around voxels. Beside an interface no cube fits, but a box can still stretch
// along it, which spares a history in a head more than half of its looks at the grid.
#pragma once

#include <array>
#include <cstdint>
#include <vector>

namespace mcsim {

/// For each voxel, how far a box of its own label reaches from it toward -x, +x, -y, +y, -z and +z.
/// Each reach is 0 to 3 voxels and takes two bits, from the lowest up. The edge of the grid does
/// not count as a change of label.
template <class Label>
std::vector<std::uint16_t> uniform_boxes(const std::vector<Label>& labels,
                                         const std::array<std::uint32_t, 3>& shape);

}  // namespace mcsim
