// Layers, solids and voxels.
#pragma once

#include <cstdint>
#include <optional>
#include <string>
#include <vector>

#include "core/io/yaml/fields.hpp"
#include "core/io/yaml/materials.hpp"

namespace mcsim::scenario_io {

/// `scenario` has its particle, length unit, materials and cut-off already.
Geometry read_geometry(const Node& node, const Scenario& scenario, Context& context);

/// The value of `geometry` in the resolved text.
std::string geometry_text(const Scenario& scenario);

/// Fails if the detectors or tallies of `scenario` need other tracking than its geometry, `node`,
/// asks for.
void check_tracking(const Node& node, const Scenario& scenario);

/// Those that a layer, a solid or a voxel has. Not for an outline.
std::vector<const Material*> materials_in(const Geometry& geometry,
                                          const std::vector<Material>& materials);

// Spheres, boxes and cylinders, in solids.cpp.

/// The shape under whichever one of `sphere`, `box` and `cylinder` the map has.
Shape read_shape(const Fields& fields, keys::Types types, const Scenario& scenario);
void put_shape(MapWriter& out, const Shape& shape, const Scenario& scenario);

/// A list of shapes, each with a material or null.
std::vector<Solid> read_solids(const Node& node, const keys::Type& type, const Scenario& scenario,
                               const MaterialNames& materials);
std::string solids_text(const std::vector<Solid>& solids, const Scenario& scenario);

/// Warns of each solid that has no volume left. `set` was read from `node`.
void warn_of_hidden_solids(const Node& node, const SolidSet& set,
                           const std::vector<Material>& materials, Context& context);

inline std::uint16_t cell_of(std::optional<MaterialIndex> material) {
  return static_cast<std::uint16_t>(material ? *material + 1 : 0);
}

/// What became of a solid: it holds no voxel's centre, or later ones gave all its voxels other
/// materials, or it shows.
enum class PaintOutcome { missed, hidden, shows };

/// Gives each voxel the material of the last solid of `grid.paint` that holds its centre. The time
/// grows with the rows of voxels near each solid. Returns an outcome for each.
std::vector<PaintOutcome> paint(const VoxelGrid& grid, std::vector<std::uint16_t>& cells);

// Grids, in voxels.cpp.

/// `scenario` has its length unit and materials already.
VoxelGrid read_voxel_grid(const Node& node, const Scenario& scenario,
                          const MaterialNames& materials, Context& context);
std::string voxel_grid_text(const VoxelGrid& grid, const Scenario& scenario);

/// The map that a row of `keys::maps()` binds.
const VoxelArray<float>& map_of(const keys::Key& property, const VoxelGrid& grid);

}  // namespace mcsim::scenario_io
