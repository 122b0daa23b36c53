// Spheres, boxes and cylinders.
#pragma once

#include <array>
#include <string_view>
#include <vector>

#include "core/io/yaml/maps.hpp"
#include "core/io/yaml/materials.hpp"

namespace mcsim::scenario_io {

/// In the order of Shape's alternatives.
inline constexpr auto shape_keys = std::to_array<std::string_view>({"sphere", "box", "cylinder"});

/// The shape under whichever one of `shape_keys` the map has.
Shape read_shape(const Fields& fields, const LengthUnit& unit);

/// A list of shapes, each with a material or null.
std::vector<Solid> read_solids(const Node& node, const LengthUnit& unit,
                               const MaterialNames& materials);

/// Warns of each solid that has no volume left. `set` was read from `node`.
void warn_of_hidden_solids(const Node& node, const SolidSet& set,
                           const std::vector<Material>& materials, Context& context);

}  // namespace mcsim::scenario_io
