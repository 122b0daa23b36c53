#include "core/io/yaml/geometry.hpp"

#include <algorithm>

#include "core/io/yaml/endless.hpp"
#include "core/io/yaml/maps.hpp"
#include "core/io/yaml/materials.hpp"
#include "core/io/yaml/numbers.hpp"
#include "core/io/yaml/particle.hpp"
#include "core/io/yaml/solids.hpp"
#include "core/io/yaml/voxels.hpp"

namespace mcsim::scenario_io {
namespace {

constexpr auto geometry_keys =
    std::to_array<std::string_view>({"layers", "voxels", "solids", "boundaries", "outside", "above",
                                     "below", "fresnel", "tracking"});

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
      refuse_endless_half_space(thickness, scenario.materials[layer.material], scenario);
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

void refuse_optical_surroundings(const Node& node, const Fields& fields, Particle particle) {
  refuse_keys_of(Particle::optical, particle, node, std::to_array<std::string_view>({"fresnel"}),
                 "only light is refracted");
  for (const std::string_view key : {"outside", "above", "below"}) {
    const Node* side = fields.find_set(key);
    if (!side) continue;
    require_particle(Particle::optical, particle, *side, side->label(),
                     "it gives only a refractive index, so make the material part of the geometry");
  }
}

Tracking read_tracking(const Node& node, const Geometry& geometry, Particle particle) {
  require_particle(Particle::xray, particle, node, node.label());
  if (!std::holds_alternative<VoxelGrid>(geometry.shape))
    node.fail("'tracking' is only for voxels");
  return read_enum<Tracking>(node);
}

}  // namespace

bool has_faces(const Geometry& geometry) {
  const auto* set = std::get_if<SolidSet>(&geometry.shape);
  return set ? std::holds_alternative<Box>(set->solids.front().shape)
             : std::holds_alternative<VoxelGrid>(geometry.shape);
}

Geometry read_geometry(const Node& node, const Scenario& scenario, Context& context) {
  const Fields fields(node, geometry_keys);
  refuse_optical_surroundings(node, fields, scenario.particle);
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
    geometry.shape = read_voxel_grid(shape, scenario, materials, context);
  } else {
    geometry.shape = read_solid_set(shape, scenario.length_unit, materials);
    warn_of_hidden_solids(shape, std::get<SolidSet>(geometry.shape), scenario.materials, context);
  }
  if (const Node* boundaries = fields.find("boundaries")) {
    read_boundaries(*boundaries, geometry);
    if (!context.is_outline()) refuse_endless_closed_world(*boundaries, geometry, scenario);
  }
  geometry.outside = materials.read_or_null(fields.find("outside"));
  if (const Node* fresnel = fields.find("fresnel")) geometry.fresnel = read_flag(*fresnel);
  if (const Node* tracking = fields.find("tracking"))
    geometry.tracking = read_tracking(*tracking, geometry, scenario.particle);
  return geometry;
}

void check_tracking(const Node& node, const Scenario& scenario) {
  if (scenario.geometry.tracking != Tracking::woodcock) return;
  const auto refuse = [&](const std::string& what) {
    Fields(node, geometry_keys)
        .require("tracking")
        .fail("Woodcock tracking does not measure the path in each material, as " + what +
              " must; use 'auto' or 'surface'");
  };
  if (!scenario.detectors.empty()) refuse("'detectors'");
  for (const Tally& tally : scenario.tallies) {
    if (info_of(tally.score).event == EventKind::flight &&
        std::ranges::count(tally.axes, AxisKind::material, &Axis::kind) > 0)
      refuse("the tally " + in_quotes(tally.name));
  }
}

std::vector<const Material*> materials_in(const Geometry& geometry,
                                          const std::vector<Material>& materials) {
  std::vector<char> used(materials.size() + 1);  // Numbered as cells are.
  if (const auto* stack = std::get_if<LayerStack>(&geometry.shape)) {
    for (const Layer& layer : stack->layers) used[layer.material + 1] = 1;
  } else if (const auto* set = std::get_if<SolidSet>(&geometry.shape)) {
    for (const Solid& solid : set->solids) used[*solid.material + 1] = 1;
  } else {
    for (const std::uint16_t cell : *std::get<VoxelGrid>(geometry.shape).cells.values)
      used[cell] = 1;
  }
  std::vector<const Material*> found;
  for (std::size_t index = 0; index < materials.size(); ++index) {
    if (used[index + 1]) found.push_back(&materials[index]);
  }
  return found;
}

}  // namespace mcsim::scenario_io
