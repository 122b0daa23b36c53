// The refusal of a geometry in which histories would never end.
#include <algorithm>

#include "core/io/yaml/geometry.hpp"
#include "core/scenario/bands.hpp"

namespace mcsim::scenario_io {
namespace {

/// A group from which no chain of collisions in `materials` leads to absorption.
std::optional<std::size_t> endless_group(const std::vector<const Material*>& materials,
                                         std::size_t groups) {
  std::vector<bool> ends(groups);
  std::vector<std::size_t> found;
  const auto note = [&](std::size_t group, double rate) {
    if (ends[group] || !(static_cast<float>(rate) > 0)) return;
    ends[group] = true;
    found.push_back(group);
  };
  for (const Material* material : materials) {
    for (std::size_t group = 0; group < groups; ++group)
      note(group, material->neutron.absorption[group]);
  }
  while (!found.empty()) {
    const std::size_t to = found.back();
    found.pop_back();
    for (const Material* material : materials) {
      for (std::size_t from = 0; from < groups; ++from)
        note(from, material->neutron.scatter[0][from][to]);
    }
  }
  const auto endless = std::find(ends.begin(), ends.end(), false);
  if (endless == ends.end()) return std::nullopt;
  return endless - ends.begin();
}

/// It serves for any particle but neutrons in groups.
bool absorbs_particles(const Material& material) {
  return (static_cast<float>(material.optical.mua) > 0 && ends_emitted_light(material)) ||
         static_cast<float>(material.xray.density) > 0 || material.recipe;
}

/// Whether anything inside absorbs photons, or belongs to the surroundings.
bool ends_histories(const Geometry& geometry, const std::vector<Material>& materials) {
  if (!std::holds_alternative<VoxelGrid>(geometry.shape)) {
    return std::ranges::any_of(materials_in(geometry, materials), [](const Material* material) {
      return absorbs_particles(*material);
    });
  }
  const auto& grid = std::get<VoxelGrid>(geometry.shape);
  const std::vector<std::uint16_t>& cells = *grid.cells.values;
  const auto& map = grid.maps.mua.values ? grid.maps.mua.values : grid.maps.density.values;
  for (std::size_t voxel = 0; voxel < cells.size(); ++voxel) {
    if (cells[voxel] == 0 || (grid.maps.blood.values && (*grid.maps.blood.values)[voxel] > 0) ||
        (map ? (*map)[voxel] > 0 : absorbs_particles(materials[cells[voxel] - 1])))
      return true;
  }
  return false;
}

}  // namespace

void refuse_endless_half_space(const Node& thickness, const Material& material,
                               const Scenario& scenario) {
  const std::string start =
      "histories may never end in this infinite layer, because " + in_quotes(material.name);
  if (material.recipe) return;  // Every nuclide but helium captures neutrons.
  if (has_groups(scenario)) {
    const auto group = endless_group({&material}, group_count(scenario));
    if (!group) return;
    thickness.fail(start + " never absorbs neutrons of group " + std::to_string(*group) +
                   "; give it some absorption, or use a finite layer");
  }
  if (absorbs_particles(material) || scenario.cutoff.time < infinity) return;
  if (static_cast<float>(material.optical.mua) > 0)
    thickness.fail(start +
                   " does not absorb emitted light for good; set its mua or that of its "
                   "'emission', set cutoff.time, or use a finite layer and 'below'");
  thickness.fail(start +
                 (scenario.particle != Particle::optical
                      ? " is a void; leave the layer out, since the surroundings are a void too"
                      : " has mua = 0; set its mua, set cutoff.time, or use a finite layer and "
                        "'below'"));
}

void refuse_endless_closed_world(const Node& boundaries, const Geometry& geometry,
                                 const Scenario& scenario) {
  for (const auto& pair : geometry.boundaries) {
    if (std::ranges::any_of(pair, lets_out)) return;
  }
  if (scenario.cutoff.time < infinity || ends_histories(geometry, scenario.materials)) return;
  std::string advice = scenario.particle != Particle::optical ? "; set a density, set cutoff.time,"
                                                              : "; set a mua, set cutoff.time,";
  if (has_groups(scenario)) {
    const auto group =
        endless_group(materials_in(geometry, scenario.materials), group_count(scenario));
    if (!group) return;
    advice = " neutrons of group " + std::to_string(*group) + "; set an absorption,";
  }
  boundaries.fail("histories would never end, because no face lets them out and nothing absorbs" +
                  advice + " or make a face 'open' or 'absorb'");
}

}  // namespace mcsim::scenario_io
