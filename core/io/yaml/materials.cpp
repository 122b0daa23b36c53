// The list of materials.
#include "core/io/yaml/materials.hpp"

#include <algorithm>
#include <utility>

#include "core/data/xray_data.hpp"
#include "core/io/yaml/nuclides.hpp"
#include "core/io/yaml/optical_material.hpp"

namespace mcsim::scenario_io {
namespace {

constexpr std::size_t max_tabulated_phases = 1024;

void refuse_keys_of_other_particles(const Node& node, Particle particle) {
  for (const Particle owner : {Particle::optical, Particle::xray, Particle::neutron}) {
    if (owner == particle) continue;
    for (const Node& entry : node.entries()) {
      if (find_in_any_case(entry.key, keys::material(owner).names()) &&
          !find_in_any_case(entry.key, keys::material(particle).names()))
        require_particle(owner, particle, entry, entry.label());
    }
  }
}

Material read_material(const Node& node, const Scenario& scenario, Context& context) {
  const Particle particle = scenario.particle;
  const bool is_map = node.kind == Node::Kind::map;
  if (particle != Particle::xray || is_map) refuse_keys_of_other_particles(node, particle);
  if (particle == Particle::optical) return read_optical_material(node, scenario, context);
  return context.remembered(node, [&] {
    Material material{node.key, {}};
    if (particle == Particle::xray) {
      material.xray = read_xray_material(node, context);
    } else if (is_continuous(scenario)) {
      material.recipe = read_recipe(node, scenario, context);
    } else {
      material.neutron = read_neutron_material(node, scenario.length_unit, context);
    }
    if (is_map) Fields(node, keys::material(particle)).read_plain(material, scenario);
    material.swept_text = text_if_swept(node);
    return material;
  });
}

std::string material_text(const Material& material, const Scenario& scenario) {
  const bool as_given = is_written_as_given(scenario);
  if (as_given && !material.swept_text.empty()) return material.swept_text;
  MapWriter out(keys::material(scenario.particle), material, scenario);
  if (is_continuous(scenario)) {
    if (material.recipe) put_recipe(out, *material.recipe);
    return out.flow();
  }
  if (scenario.particle == Particle::neutron) {
    put_neutron_material(out, material.neutron,
                         std::ranges::any_of(scenario.tallies, needs_fission_data));
    return out.block();
  }
  if (scenario.particle == Particle::xray) {
    put_xray_material(out, material.xray);
    return out.flow();
  }
  put_optical_material(out, material, scenario);
  return out.flow();
}

}  // namespace

std::vector<Material> read_materials(const Node& node, const Scenario& scenario, Context& context) {
  const keys::Type& type = keys::scenario()["materials"].type;
  const std::vector<const Node*> entries =
      named_entries(node, type.parts[static_cast<std::size_t>(scenario.particle)].most);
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
  if (has_groups(scenario)) match_groups(materials, entries);
  return materials;
}

std::string materials_text(const Scenario& scenario) {
  std::string text;
  for (const Material& material : scenario.materials)
    text += entry_text(yaml_string(material.name), material_text(material, scenario));
  return text;
}

std::string material_name_text(std::optional<MaterialIndex> index, const Scenario& scenario) {
  return index ? yaml_string(scenario.materials.at(*index).name) : "null";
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
