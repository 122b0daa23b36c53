// MCX's lists of shapes, painted voxel for voxel as MCX paints them.
#pragma once

#include <optional>

#include "core/io/import/mcx/json.hpp"
#include "core/io/import/mcx/volume.hpp"

namespace mcsim::mcx {

inline constexpr std::uint16_t max_label = 65'535;

/// A volume of zeros, with the three sizes that `sizes` lists before any fourth.
VolumeData blank_volume(const Value& sizes, bool has_fourth = false);

/// `sizes` is the volume's until a Grid gives others, and `corner` is the origin until an Origin.
VolumeData paint_shapes(const Value& shapes, const std::optional<Value>& sizes, double corner);

}  // namespace mcsim::mcx
