#pragma once

#include <array>
#include <string_view>
#include <vector>

#include "core/io/yaml/context.hpp"
#include "core/io/yaml/node.hpp"
#include "core/scenario/scenario.hpp"

namespace mcsim::scenario_io {

/// By axis, and then low or high.
inline constexpr auto face_keys =
    std::to_array<std::string_view>({"x_min", "x_max", "y_min", "y_max", "z_min", "z_max"});

/// Whether it has the six faces that `boundaries` sets.
bool has_faces(const Geometry& geometry);

/// `scenario` has its particle, length unit, materials and cut-off already.
Geometry read_geometry(const Node& node, const Scenario& scenario, Context& context);

/// Fails if the detectors or tallies of `scenario` need other tracking than its geometry, `node`,
/// asks for.
void check_tracking(const Node& node, const Scenario& scenario);

/// Those that a layer, a solid or a voxel has. Not for an outline.
std::vector<const Material*> materials_in(const Geometry& geometry,
                                          const std::vector<Material>& materials);

}  // namespace mcsim::scenario_io
