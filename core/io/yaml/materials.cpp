#include "core/io/yaml/materials.hpp"

#include "core/data/xray_data.hpp"
#include "core/io/yaml/given.hpp"
#include "core/io/yaml/maps.hpp"
#include "core/io/yaml/material_names.hpp"
#include "core/io/yaml/neutron_material.hpp"
#include "core/io/yaml/particle.hpp"
#include "core/io/yaml/phase.hpp"
#include "core/io/yaml/xray_material.hpp"

namespace mcsim::scenario_io {
namespace {

constexpr std::size_t max_tabulated_phases = 1024;

constexpr auto optical_material_keys =
    std::to_array<std::string_view>({"mua", "mus", "musp", "g", "n", "phase"});

Material read_optical_material(const Node& node, const LengthUnit& unit, Context& context) {
  const Fields fields(node, optical_material_keys);
  fields.refuse_both("mus", "musp");
  const auto coefficient = [&](const Node& value) {
    return read_quantity(value, Dimension::inverse_length, unit, not_negative);
  };
  Material material{node.key, {}};
  OpticalProperties& optical = material.optical;
  if (const Node* phase = fields.find("phase")) {
    material.phase = context.remembered(*phase, [&] { return read_phase(*phase, context); });
  }
  if (!std::holds_alternative<HenyeyGreenstein>(material.phase)) {
    if (const Node* g = fields.find("g")) {
      culprit(fields.require("phase"), *g)
          .fail(
              "'g' belongs to the Henyey-Greenstein phase function; this material's 'phase' sets "
              "its own");
    }
    optical.g = context.remembered(fields.require("phase"),
                                   [&] { return phase_steps(material.phase).mean_cosine(); });
  }
  if (const Node* mua = fields.find("mua")) optical.mua = coefficient(*mua);
  if (const Node* mus = fields.find("mus")) optical.mus = coefficient(*mus);
  if (const Node* g = fields.find("g")) optical.g = read_number(*g, anisotropies);
  if (const Node* n = fields.find("n")) optical.n = read_number(*n, refractive_indices);
  if (const Node* musp = fields.find("musp")) {
    const double reduced = coefficient(*musp);
    if (optical.g == 1 || reduced / (1 - optical.g) > largest_magnitude) {
      culprit(fields.require(fields.find("g") ? "g" : "phase"), *musp)
          .fail("mus = musp / (1 - g) is undefined or too large at g = " + number_text(optical.g) +
                "; give 'mus', or a smaller 'g'");
    }
    optical.mus = reduced / (1 - optical.g);
    material.musp = reduced;
  }
  return material;
}

Material read_material(const Node& node, const Scenario& scenario, Context& context) {
  const Particle particle = scenario.particle;
  if (particle != Particle::xray || node.kind == Node::Kind::map) {
    refuse_keys_of(Particle::optical, particle, node, optical_material_keys);
    refuse_keys_of(Particle::xray, particle, node, xray_material_keys);
    refuse_keys_of(Particle::neutron, particle, node, neutron_material_keys);
  }
  if (particle == Particle::optical)
    return read_optical_material(node, scenario.length_unit, context);
  return context.remembered(node, [&] {
    Material material{node.key, {}};
    if (particle == Particle::xray) {
      material.xray = read_xray_material(node, context);
    } else {
      material.neutron = read_neutron_material(node, scenario.length_unit, context);
    }
    material.swept_text = text_if_swept(node);
    return material;
  });
}

}  // namespace

std::vector<Material> read_materials(const Node& node, const Scenario& scenario, Context& context) {
  const std::vector<const Node*> entries =
      named_entries(node, scenario.particle == Particle::xray ? max_xray_materials : max_materials);
  if (entries.empty()) node.fail("'materials' needs at least one material");
  std::vector<Material> materials;
  std::size_t tabulated = 0, moments = 0;
  for (const Node* entry : entries) {
    const Phase& phase = materials.emplace_back(read_material(*entry, scenario, context)).phase;
    count_moments(materials.back().neutron, *entry, moments);
    if (!std::holds_alternative<HenyeyGreenstein>(phase) && ++tabulated > max_tabulated_phases) {
      entry->fail("at most " + std::to_string(max_tabulated_phases) +
                  " materials can have a phase function other than Henyey-Greenstein");
    }
  }
  if (scenario.particle == Particle::neutron) match_groups(materials, entries);
  return materials;
}

MaterialNames::MaterialNames(const std::vector<Material>& materials) {
  for (const Material& material : materials) {
    indices_.emplace(material.name, static_cast<MaterialIndex>(names_.size()));
    names_.push_back(material.name);
    are_for_xrays_ = are_for_xrays_ || material.xray.density > 0;
  }
}

MaterialIndex MaterialNames::read(const Node& node) const {
  const auto found = indices_.find(node.scalar("the name of a material"));
  if (found != indices_.end()) return found->second;
  std::string message = unknown_word("material", node.text, names_);
  if (are_for_xrays_ && has_xray_data() && material_named(node.text))
    message +=
        " To use the built-in one, add '" + node.text + ": " + node.text + "' to 'materials'";
  node.fail(message);
}

std::optional<MaterialIndex> MaterialNames::read_or_null(const Node* node) const {
  if (!node || node->kind == Node::Kind::null) return std::nullopt;
  return read(*node);
}

}  // namespace mcsim::scenario_io
