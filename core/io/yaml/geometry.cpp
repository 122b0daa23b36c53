// The section `geometry`, with its layers and boundaries.
#include "core/io/yaml/geometry.hpp"

#include <algorithm>

namespace mcsim::scenario_io {
namespace {

/// Whether the geometry has the six faces that `boundaries` sets.
bool has_faces(const Geometry& geometry) {
  const auto* set = std::get_if<SolidSet>(&geometry.shape);
  return set ? std::holds_alternative<Box>(set->solids.front().shape)
             : std::holds_alternative<VoxelGrid>(geometry.shape);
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
    const Fields fields(item, keys::layer());
    const Node& thickness = fields.require("thickness");
    Layer layer{materials.read(fields.require("material"))};
    fields.read_plain(layer, scenario);
    if (layer.thickness < infinity) {
      check_finite_layer(thickness, top, top + layer.thickness);
    } else if (&item != &node.items().back()) {
      thickness.fail("only the last layer can be infinite");
    } else {
      refuse_endless_half_space(thickness, scenario.materials[layer.material], scenario);
    }
    top += layer.thickness;
    layers.push_back(layer);
  }
  return layers;
}

void read_boundaries(const Node& node, const Scenario& scenario, Geometry& geometry) {
  if (!has_faces(geometry))
    node.fail("only voxels, and solids whose first is a box, have 'boundaries'");
  if (node.kind == Node::Kind::scalar)
    node.fail_expecting("a map of faces, such as {all: mirror, z_min: open}");
  const Fields fields(node, keys::boundaries());
  fields.read_plain(geometry, scenario);
  const auto usual = static_cast<Boundary>(fields.whole("all"));
  for (std::size_t axis = 0; axis < 3; ++axis) {
    const Node* low = fields.find(keys::face_names[2 * axis]);
    const Node* high = fields.find(keys::face_names[2 * axis + 1]);
    auto& pair = geometry.boundaries[axis];
    pair = {low ? read_enum<Boundary>(*low) : usual, high ? read_enum<Boundary>(*high) : usual};
    if (std::ranges::count(pair, Boundary::periodic) != 1) continue;
    culprit(low ? *low : *high, high ? *high : *low)
        .fail(in_quotes(keys::face_names[2 * axis]) + " and " +
              in_quotes(keys::face_names[2 * axis + 1]) + " must both be periodic, or neither");
  }
}

/// Returns a geometry that has only its parts and its shape. `fields` are those of `node`.
Geometry read_contents(const Node& node, const Fields& fields, const Scenario& scenario,
                       const MaterialNames& materials, Context& context) {
  const Node& shape = fields.require_choice();
  const Node* above = fields.find("above");
  const Node* below = fields.find("below");
  Geometry geometry;
  const Node* parts_node = fields.find("parts");
  Parts parts(parts_node, scenario, materials, context);
  geometry.parts = parts.all();
  if (same_in_any_case(shape.key, "layers")) {
    geometry.shape = LayerStack{read_layers(shape, scenario, materials),
                                materials.read_or_null(above), materials.read_or_null(below)};
  } else if (const Node* side = above ? above : below) {
    side->fail(side->label() + " is only for layers; use 'outside'");
  } else if (same_in_any_case(shape.key, "voxels")) {
    geometry.shape = read_voxel_grid(shape, scenario, materials, parts, parts_node, context);
  } else if (same_in_any_case(shape.key, "cells")) {
    read_cell_set(node, scenario, materials, context, geometry);
  } else if (same_in_any_case(shape.key, "tetrahedra")) {
    geometry.shape = read_tetrahedra(shape, scenario, materials, context);
  } else {
    geometry.shape = context.remembered(
        shape, [&] { return read_solid_set(shape, parts); }, parts_node);
    warn_of_hidden_solids(shape, std::get<SolidSet>(geometry.shape), scenario.materials, context);
  }
  return geometry;
}

std::string layers_text(const LayerStack& stack, const Scenario& scenario) {
  std::string text;
  for (const Layer& layer : stack.layers) {
    MapWriter out(keys::layer(), layer, scenario);
    out.put("material", material_name_text(layer.material, scenario));
    text += item_text(out.flow());
  }
  return text;
}

std::string boundaries_text(const Scenario& scenario) {
  MapWriter out(keys::boundaries(), scenario.geometry, scenario);
  for (std::size_t face = 0; face < keys::face_names.size(); ++face) {
    out.put(keys::face_names[face],
            std::string(word_for(scenario.geometry.boundaries[face / 2][face % 2])));
  }
  return out.flow();
}

}  // namespace

Geometry read_geometry(const Node& node, const Scenario& scenario, Context& context) {
  const Fields fields(node, keys::geometry());
  fields.refuse_other_particles(scenario.particle);
  const MaterialNames materials(scenario.materials);
  const Node& shape = fields.require_choice();
  for (const std::string_view key : {"surfaces", "universes"}) fields.check_needs(key);
  Geometry geometry = read_contents(node, fields, scenario, materials, context);
  if (const Node* boundaries = fields.find("boundaries")) {
    read_boundaries(*boundaries, scenario, geometry);
    if (!context.is_outline()) refuse_endless_closed_world(*boundaries, geometry, scenario);
  }
  geometry.outside = materials.read_or_null(fields.find("outside"));
  const Node* tracking = fields.find("tracking");
  if (tracking && !std::holds_alternative<VoxelGrid>(geometry.shape) &&
      !std::holds_alternative<SolidSet>(geometry.shape))
    tracking->fail("'tracking' is only for voxels and solids");
  fields.read_plain(geometry, scenario);
  geometry.regions = read_regions(fields.find("regions"), shape, geometry, scenario, context);
  if (std::holds_alternative<VoxelGrid>(geometry.shape))
    smooth_voxels(shape, scenario, geometry, context);
  return geometry;
}

std::string geometry_text(const Scenario& scenario) {
  const Geometry& geometry = scenario.geometry;
  MapWriter out(keys::geometry(), geometry, scenario);
  if (const auto* stack = std::get_if<LayerStack>(&geometry.shape)) {
    out.put("layers", layers_text(*stack, scenario));
    out.put("above", material_name_text(stack->above, scenario));
    out.put("below", material_name_text(stack->below, scenario));
  } else if (const auto* set = std::get_if<SolidSet>(&geometry.shape)) {
    out.put("solids", solids_text(set->solids, scenario));
  } else if (const auto* mesh = std::get_if<TetrahedralMesh>(&geometry.shape)) {
    out.put("tetrahedra", tetrahedra_text(*mesh, scenario));
  } else if (const auto* cells = std::get_if<CellSet>(&geometry.shape)) {
    put_cell_set(out, *cells, scenario);
  } else {
    out.put("voxels", voxel_grid_text(std::get<VoxelGrid>(geometry.shape), scenario));
  }
  std::string parts;
  for (const PartPointer& part : geometry.parts)
    parts += entry_text(yaml_string(part->name), solids_text(part->solids, scenario));
  out.put("parts", parts);
  out.put("regions", regions_text(geometry.regions, scenario));
  // Released checkpoints have the default only for X-rays in voxels.
  if (geometry.tracking == Tracking::automatic &&
      (!std::holds_alternative<VoxelGrid>(geometry.shape) || scenario.particle != Particle::xray))
    out.omit("tracking");
  if (has_faces(geometry)) out.put("boundaries", boundaries_text(scenario));
  out.put("outside", material_name_text(geometry.outside, scenario));
  return out.block();
}

void check_tracking(const Node& node, const Scenario& scenario) {
  if (scenario.geometry.tracking != Tracking::woodcock) return;
  const Node& key = Fields(node, keys::geometry()).require("tracking");
  if (scenario.particle == Particle::optical &&
      (!std::holds_alternative<SolidSet>(scenario.geometry.shape) || !has_one_index(scenario)))
    key.fail("light can use Woodcock tracking only in solids that all have the same 'n'");
  if (is_continuous(scenario))
    key.fail("neutrons of continuous energy cannot use Woodcock tracking; use 'auto' or 'surface'");
  const auto refuse = [&](const std::string& what) {
    key.fail("Woodcock tracking does not measure the path in each material, as " + what +
             " must; use 'auto' or 'surface'");
  };
  if (!scenario.detectors.empty()) refuse("'detectors'");
  if (is_fluorescent(scenario)) refuse("a 'fluorophore'");
  if (is_birefringent(scenario)) refuse("'birefringence'");
  for (const Tally& tally : scenario.tallies) {
    if (needs_surfaces(tally)) refuse("the tally " + in_quotes(tally.name));
  }
}

std::vector<const Material*> materials_in(const Geometry& geometry,
                                          const std::vector<Material>& materials) {
  std::vector<bool> used = materials_named(geometry, materials.size());
  if (const auto* grid = std::get_if<VoxelGrid>(&geometry.shape)) {
    std::vector<char> cells(materials.size() + 1);
    for (const std::uint16_t cell : *grid->cells.values) cells[cell] = 1;
    used.assign(cells.begin() + 1, cells.end());
  }
  std::vector<const Material*> found;
  for (std::size_t index = 0; index < materials.size(); ++index) {
    if (used[index]) found.push_back(&materials[index]);
  }
  return found;
}

}  // namespace mcsim::scenario_io
