#pragma once

#include <array>
#include <filesystem>
#include <string_view>

#include "core/io/scenario/node.hpp"
#include "core/model/scenario.hpp"

namespace mcsim::scenario_io {

/// By axis, and then low or high.
inline constexpr auto face_keys =
    std::to_array<std::string_view>({"x_min", "x_max", "y_min", "y_max", "z_min", "z_max"});

/// Whether it has the six faces that `boundaries` sets.
bool has_faces(const Geometry& geometry);

/// `scenario` has its length unit, materials and cut-off already, and `folder` is its own.
Geometry read_geometry(const Node& node, const Scenario& scenario,
                       const std::filesystem::path& folder);

}  // namespace mcsim::scenario_io
