// Geometries of every kind, to and from YAML.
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

/// The materials that the geometry really holds. An outline cannot tell that, since it has no
/// voxels.
std::vector<const Material*> materials_in(const Geometry& geometry,
                                          const std::vector<Material>& materials);

// In endless.cpp.

/// Fails at the `thickness` of an infinite layer if nothing absorbs there, since the mean path of a
/// particle would then be infinite.
void refuse_endless_half_space(const Node& thickness, const Material& material,
                               const Scenario& scenario);
/// Fails at the `boundaries` of voxels or solids if nothing lets a history out or absorbs it.
void refuse_endless_closed_world(const Node& boundaries, const Geometry& geometry,
                                 const Scenario& scenario);

// In shapes.cpp.

/// The shape under whichever of the shapes' keys the map has, with the motion beside it.
Shape read_shape(const Fields& fields, keys::Types types, const Scenario& scenario,
                 Context& context);
void put_shape(MapWriter& out, const Shape& shape, const Scenario& scenario);
/// Gives the shape finite bounds, or fails at `node`, which it was read from.
Shape bounded(Shape shape, const Node& node, const std::string& what);

Motion read_motion(const Fields& fields, const Scenario& scenario);
void put_motion(MapWriter& out, const Motion& motion, const Scenario& scenario);

// In solids.cpp.

/// Reads a geometry's `parts`, which may name each other in any order, and the lists that use them.
class Parts {
 public:
  /// `node` is null if there are none.
  Parts(const Node* node, const Scenario& scenario, const MaterialNames& materials,
        Context& context);

  [[nodiscard]] const std::vector<PartPointer>& all() const { return all_; }
  /// The part that `node` names.
  PartPointer named(const Node& node);
  /// A list of solids, whose materials may be null.
  Part read_list(const Node& node);

 private:
  struct Entry {
    const Node* node = nullptr;
    PartPointer part;
    bool is_open = false;  ///< Its reading has begun.
  };

  PartPointer read_part(Entry& entry, const Node& user);
  Solid read_solid(const Node& node);

  const Scenario& scenario_;
  const MaterialNames& materials_;
  Context& context_;
  std::vector<std::string_view> names_;
  std::map<std::string_view, Entry> entries_;
  std::vector<PartPointer> all_;
  std::size_t depth_ = 0;
};

SolidSet read_solid_set(const Node& node, Parts& parts);
std::string solids_text(const std::vector<Solid>& solids, const Scenario& scenario);

/// Warns of each solid that has no volume left. `set` was read from `node`.
void warn_of_hidden_solids(const Node& node, const SolidSet& set,
                           const std::vector<Material>& materials, Context& context);

/// The value that stands for a material in VoxelGrid::cells.
inline std::uint16_t cell_of(std::optional<MaterialIndex> material) {
  return static_cast<std::uint16_t>(material ? *material + 1 : 0);
}

// In lattice.cpp.

/// Gives the part that a node names.
using FindPart = std::function<PartPointer(const Node&)>;

Lattice read_lattice(const Node& node, const Scenario& scenario, const FindPart& find_part);
std::string lattice_text(const Lattice& lattice, const Scenario& scenario);

// Grids, in voxels.cpp.

/// `scenario` has its length unit and materials already. `parts` were read from `parts_node`.
VoxelGrid read_voxel_grid(const Node& node, const Scenario& scenario,
                          const MaterialNames& materials, Parts& parts, const Node* parts_node,
                          Context& context);
std::string voxel_grid_text(const VoxelGrid& grid, const Scenario& scenario);

/// Gives the grid of `geometry` its cuts, if its surface is smooth. It was read from `node`.
void smooth_voxels(const Node& node, const Scenario& scenario, Geometry& geometry,
                   Context& context);

/// The entries of a map whose keys are labels. `example` ends the message about any other key.
std::map<std::int64_t, const Node*> entries_by_label(const Node& node, const std::string& example);
decltype(VoxelGrid::labels) read_labels(const Node& node, const MaterialNames& materials);
std::string labels_text(const decltype(VoxelGrid::labels)& labels, const Scenario& scenario);

/// The key `maps` of a geometry of voxels that has it.
const Node& maps_node(const Node& geometry);

/// The map that a row of `keys::maps()` binds.
const VoxelArray<float>& map_of(const keys::Key& property, const VoxelGrid& grid);

// In tetrahedra.cpp.

TetrahedralMesh read_tetrahedra(const Node& node, const Scenario& scenario,
                                const MaterialNames& materials, Context& context);
std::string tetrahedra_text(const TetrahedralMesh& mesh, const Scenario& scenario);

// In cells.cpp.

/// Gives `geometry`, which is read from `node`, its shape and its boundaries.
void read_cell_set(const Node& node, const Scenario& scenario, const MaterialNames& materials,
                   Context& context, Geometry& geometry);
void put_cell_set(MapWriter& out, const CellSet& set, const Scenario& scenario);

/// Fails on a gap between cells, and on tallies that they cannot have. `root` is the top level.
void check_cell_set(const Fields& root, const Scenario& scenario, Context& context);

// In regions.cpp.

/// `geometry` has its shape, which was read from `shape`. `node` is null if there is no `regions`.
Regions read_regions(const Node* node, const Node& shape, const Geometry& geometry,
                     const Scenario& scenario, Context& context);
/// The text is empty if the scenario had no `regions`.
std::string regions_text(const Regions& regions, const Scenario& scenario);

}  // namespace mcsim::scenario_io
