#include "core/io/scenario/geometry.hpp"

#include <algorithm>

#include "core/io/scenario/maps.hpp"
#include "core/io/scenario/materials.hpp"
#include "core/io/scenario/numbers.hpp"
#include "core/io/scenario/solids.hpp"
#include "core/io/scenario/voxels.hpp"

namespace mcsim::scenario_io {
namespace {

/// With nothing to absorb it, light has an infinite mean path in a half space.
void refuse_endless_half_space(const Node& thickness, const Material& material,
                               const Cutoff& cutoff) {
  if (static_cast<float>(material.optical.mua) > 0 || cutoff.time < infinity) return;
  thickness.fail("histories may never end in this infinite layer, because " +
                 in_quotes(material.name) +
                 " has mua = 0; set its mua, set cutoff.time, or use a finite layer and 'below'");
}

void check_finite_layer(const Node& thickness, double top, double bottom) {
  if (bottom > largest_magnitude) {
    thickness.fail("the layers are deeper than " + number_text(largest_magnitude) +
                   " in all; use 'inf' for a half space");
  }
  if (static_cast<float>(top) == static_cast<float>(bottom)) {
    thickness.fail("this layer is too thin to resolve in single precision at a depth of " +
                   number_text(top));
  }
}

std::vector<Layer> read_layers(const Node& node, const Scenario& scenario,
                               const MaterialNames& materials) {
  if (node.items().empty()) node.fail("'layers' needs at least one layer");
  std::vector<Layer> layers;
  double top = 0;
  for (const Node& item : node.items()) {
    const Fields fields(item, {"material", "thickness"});
    const Node& thickness = fields.require("thickness");
    const Layer layer{
        materials.read(fields.require("material")),
        read_quantity(thickness, Dimension::length, scenario.length_unit, positive_or_infinite)};
    if (layer.thickness < infinity) {
      check_finite_layer(thickness, top, top + layer.thickness);
    } else if (&item != &node.items().back()) {
      thickness.fail("only the last layer can be infinite");
    } else {
      refuse_endless_half_space(thickness, scenario.materials[layer.material], scenario.cutoff);
    }
    top += layer.thickness;
    layers.push_back(layer);
  }
  return layers;
}

SolidSet read_solid_set(const Node& node, const LengthUnit& unit, const MaterialNames& materials) {
  SolidSet set{read_solids(node, unit, materials)};
  if (set.solids.empty()) node.fail("'solids' needs at least one solid, the world");
  for (std::size_t index = 0; index < set.solids.size(); ++index) {
    if (set.solids[index].material) continue;
    node.children[index].fail("a solid needs a material; only paint can be null");
  }
  return set;
}

void read_boundaries(const Node& node, Geometry& geometry) {
  if (!has_faces(geometry))
    node.fail("only voxels, and solids whose first is a box, have 'boundaries'");
  if (node.kind == Node::Kind::scalar)
    node.fail_expecting("a map of faces, such as {all: mirror, z_min: open}");
  std::vector<std::string_view> keys{"all"};
  keys.insert(keys.end(), face_keys.begin(), face_keys.end());
  const Fields fields(node, keys);
  const Node* all = fields.find("all");
  const Boundary usual = all ? read_enum<Boundary>(*all) : Boundary::open;
  for (std::size_t axis = 0; axis < 3; ++axis) {
    const Node* low = fields.find(face_keys[2 * axis]);
    const Node* high = fields.find(face_keys[2 * axis + 1]);
    auto& pair = geometry.boundaries[axis];
    pair = {low ? read_enum<Boundary>(*low) : usual, high ? read_enum<Boundary>(*high) : usual};
    if (std::ranges::count(pair, Boundary::periodic) != 1) continue;
    culprit(low ? *low : *high, high ? *high : *low)
        .fail(in_quotes(face_keys[2 * axis]) + " and " + in_quotes(face_keys[2 * axis + 1]) +
              " must both be periodic, or neither");
  }
}

/// Whether anything inside absorbs, or belongs to the surroundings.
bool ends_histories(const Geometry& geometry, const std::vector<Material>& materials) {
  const auto absorbs = [&](MaterialIndex index) {
    return static_cast<float>(materials[index].optical.mua) > 0;
  };
  if (const auto* set = std::get_if<SolidSet>(&geometry.shape)) {
    return std::ranges::any_of(set->solids,
                               [&](const Solid& solid) { return absorbs(*solid.material); });
  }
  const auto& grid = std::get<VoxelGrid>(geometry.shape);
  const std::vector<std::uint16_t>& cells = *grid.cells.values;
  const auto& mua = grid.maps.mua.values;
  for (std::size_t voxel = 0; voxel < cells.size(); ++voxel) {
    if (cells[voxel] == 0 || (mua ? (*mua)[voxel] > 0 : absorbs(cells[voxel] - 1))) return true;
  }
  return false;
}

void refuse_endless_closed_world(const Node& boundaries, const Geometry& geometry,
                                 const Scenario& scenario) {
  for (const auto& pair : geometry.boundaries) {
    for (const Boundary face : pair) {
      if (face == Boundary::open || face == Boundary::absorb) return;
    }
  }
  if (scenario.cutoff.time < infinity || ends_histories(geometry, scenario.materials)) return;
  boundaries.fail(
      "histories would never end, because no face lets them out and nothing absorbs; "
      "set a mua, set cutoff.time, or make a face 'open' or 'absorb'");
}

}  // namespace

bool has_faces(const Geometry& geometry) {
  const auto* set = std::get_if<SolidSet>(&geometry.shape);
  return set ? std::holds_alternative<Box>(set->solids.front().shape)
             : std::holds_alternative<VoxelGrid>(geometry.shape);
}

Geometry read_geometry(const Node& node, const Scenario& scenario, Context& context) {
  const Fields fields(
      node, {"layers", "voxels", "solids", "boundaries", "outside", "above", "below", "fresnel"});
  const MaterialNames materials(scenario.materials);
  const Node& shape =
      fields.require_one_of(std::to_array<std::string_view>({"layers", "voxels", "solids"}));
  const Node* above = fields.find("above");
  const Node* below = fields.find("below");
  Geometry geometry;
  if (same_in_any_case(shape.key, "layers")) {
    geometry.shape = LayerStack{read_layers(shape, scenario, materials),
                                materials.read_or_null(above), materials.read_or_null(below)};
  } else if (const Node* side = above ? above : below) {
    side->fail(side->label() + " is only for layers; use 'outside'");
  } else if (same_in_any_case(shape.key, "voxels")) {
    geometry.shape = context.remembered(
        shape, [&] { return read_voxel_grid(shape, scenario, materials, context); });
  } else {
    geometry.shape = read_solid_set(shape, scenario.length_unit, materials);
  }
  if (const Node* boundaries = fields.find("boundaries")) {
    read_boundaries(*boundaries, geometry);
    if (!context.is_outline()) refuse_endless_closed_world(*boundaries, geometry, scenario);
  }
  geometry.outside = materials.read_or_null(fields.find("outside"));
  if (const Node* fresnel = fields.find("fresnel")) geometry.fresnel = read_flag(*fresnel);
  return geometry;
}

}  // namespace mcsim::scenario_io
