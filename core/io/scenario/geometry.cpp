#include "core/io/scenario/geometry.hpp"

#include "core/io/scenario/maps.hpp"
#include "core/io/scenario/materials.hpp"
#include "core/io/scenario/numbers.hpp"

namespace mcsim::scenario_io {
namespace {

std::optional<MaterialIndex> read_surroundings(const Node* node, const MaterialNames& materials) {
  if (!node || node->kind == Node::Kind::null) return std::nullopt;
  return materials.read(*node);
}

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

}  // namespace

Geometry read_geometry(const Node& node, const Scenario& scenario) {
  const Fields fields(node, {"layers", "outside", "above", "below", "fresnel"});
  const MaterialNames materials(scenario.materials);
  Geometry geometry;
  geometry.shape = LayerStack{.layers = read_layers(fields.require("layers"), scenario, materials),
                              .above = read_surroundings(fields.find("above"), materials),
                              .below = read_surroundings(fields.find("below"), materials)};
  geometry.outside = read_surroundings(fields.find("outside"), materials);
  if (const Node* fresnel = fields.find("fresnel")) geometry.fresnel = read_flag(*fresnel);
  return geometry;
}

}  // namespace mcsim::scenario_io
