// Whether fluorescence fits the rest of a scenario.
#include "core/io/yaml/fluorescence.hpp"

#include <utility>

#include "core/io/yaml/geometry.hpp"

namespace mcsim::scenario_io {
namespace {

/// Whether emitted light would see something else, if its wavelength were known.
bool needs_emitted_wavelength(const Material& material, const PropertyMaps& maps) {
  const auto is_given = [&](std::string_view key) {
    const auto has = [&](std::string_view name) {
      return material.emission && material.emission->properties.contains(name);
    };
    return key.starts_with("mus") ? has("mus") || has("musp") : has(key);
  };
  const bool has_other_phase = material.emission && material.emission->phase;
  if (std::holds_alternative<Mie>(has_other_phase ? *material.emission->phase : material.phase) ||
      (material.fluorophore && material.fluorophore->absorption.spectrum) || material.birefringence)
    return true;
  if (material.emission &&
      std::ranges::any_of(material.emission->properties,
                          [](const auto& entry) { return entry.second.spectrum != nullptr; }))
    return true;
  const bool has_absorbers =
      !maps.blood.origin.empty() || (material.makeup && !material.makeup->absorbers.empty());
  return (has_absorbers && !is_given("mua")) ||
         (material.makeup && std::ranges::any_of(material.makeup->spectra, [&](const auto& entry) {
            return !is_given(entry.first);
          }));
}

void check_dye_map(const Node& node, const VoxelGrid& grid, const Scenario& scenario,
                   Context& context) {
  if (!is_fluorescent(scenario))
    node.fail(
        "a map of 'fluorophore' gives only the dye's mua; give the voxels' material a "
        "'fluorophore' too, such as {quantum_yield: 0.5}");
  if (!grid.maps.fluorophore.values) return;
  // A sweep reads this at each point, and seldom changes the grid.
  const SetupCache cache = context.remembered(node, [] { return SetupCache{}; });
  const auto dyed = cache.remembered(std::pair(grid.cells, grid.maps.fluorophore), [&] {
    std::vector<bool> has_dye(scenario.materials.size() + 1);
    for (std::size_t voxel = 0; voxel < grid.cells.values->size(); ++voxel) {
      if ((*grid.maps.fluorophore.values)[voxel] > 0) has_dye[(*grid.cells.values)[voxel]] = true;
    }
    return has_dye;
  });
  for (std::size_t number = 0; number < scenario.materials.size(); ++number) {
    const Material& material = scenario.materials[number];
    if (!(*dyed)[number + 1]) continue;
    const std::string start = "the map of 'fluorophore' puts dye in " + in_quotes(material.name);
    if (!material.fluorophore)
      node.fail(start + ", which has no 'fluorophore'; give it one, such as {quantum_yield: 0.5}");
    if (material.fluorophore->absorption.spectrum && material.fluorophore->absorption.value == 0)
      node.fail(start + ", whose dye has a spectrum that is 0 at the source's wavelength");
  }
}

void warn_of_idle_keys(const Fields& root, const Scenario& scenario, Context& context) {
  const Node* idle = root.find_set("emission_wavelengths");
  const std::vector<const Node*> entries = distinct_entries(root.require("materials"));
  for (std::size_t number = 0; number < entries.size() && !idle; ++number) {
    if (scenario.materials[number].emission)
      idle = Fields(*entries[number], keys::material(Particle::optical)).find("emission");
  }
  if (idle)
    context.warn(idle->location,
                 idle->label() + " has no effect, because no material has a 'fluorophore'");
}

void check_dyed_materials(const Node& node, const Scenario& scenario, const PropertyMaps& maps,
                          Context& context) {
  const std::vector<const Node*> entries = distinct_entries(node);
  for (std::size_t number = 0; number < entries.size(); ++number) {
    if (!scenario.materials[number].fluorophore || !maps.fluorophore.origin.empty()) continue;
    const Node& dye =
        Fields(*entries[number], keys::material(Particle::optical)).require("fluorophore");
    if (const Fields fields(dye, keys::fluorophore());
        !fields.find("mua") && !fields.find("extinction"))
      dye.fail("a 'fluorophore' needs 'mua', or 'extinction' and 'concentration', or a map of it");
  }
  if (knows_emitted_wavelength(scenario)) return;
  const std::vector<bool> is_used = materials_named(scenario.geometry, entries.size());
  for (std::size_t number = 0; number < entries.size(); ++number) {
    const Material& material = scenario.materials[number];
    if (!is_used[number] || !needs_emitted_wavelength(material, maps)) continue;
    return context.warn(
        entries[number]->location,
        in_quotes(material.name) +
            " depends on the wavelength, but nothing says at which the dye emits. So emitted light "
            "sees it as at the source's wavelength, and no dye absorbs that light again; give "
            "'emission_wavelengths', such as 600");
  }
}

}  // namespace

void check_fluorescence(const Fields& root, const Scenario& scenario, Context& context) {
  const bool has_mueller = is_mueller(scenario);
  if (scenario.adjoint && (has_mueller || is_fluorescent(scenario))) {
    root.require("adjoint").fail(
        has_mueller ? "'adjoint' cannot go with 'polarization: mueller', because a detector that "
                      "runs as a source has no such matrix"
                    : "'adjoint' cannot go with a 'fluorophore', because light that changes its "
                      "wavelength cannot be run backward");
  }
  const auto* grid = std::get_if<VoxelGrid>(&scenario.geometry.shape);
  if (grid && !grid->maps.fluorophore.origin.empty()) {
    const Fields maps(maps_node(root.require("geometry")), keys::maps());
    check_dye_map(maps.require("fluorophore"), *grid, scenario, context);
  }
  if (!is_fluorescent(scenario)) return warn_of_idle_keys(root, scenario, context);
  check_dyed_materials(root.require("materials"), scenario, grid ? grid->maps : PropertyMaps{},
                       context);
}

}  // namespace mcsim::scenario_io
