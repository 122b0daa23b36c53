#include "core/io/yaml/endless.hpp"

#include <algorithm>

#include "core/io/yaml/geometry.hpp"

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

/// Of light or X-rays.
bool absorbs_photons(const Material& material) {
  return static_cast<float>(material.optical.mua) > 0 ||
         static_cast<float>(material.xray.density) > 0;
}

/// Whether anything inside absorbs photons, or belongs to the surroundings.
bool ends_histories(const Geometry& geometry, const std::vector<Material>& materials) {
  if (const auto* set = std::get_if<SolidSet>(&geometry.shape)) {
    return std::ranges::any_of(set->solids, [&](const Solid& solid) {
      return absorbs_photons(materials[*solid.material]);
    });
  }
  const auto& grid = std::get<VoxelGrid>(geometry.shape);
  const std::vector<std::uint16_t>& cells = *grid.cells.values;
  const auto& map = grid.maps.mua.values ? grid.maps.mua.values : grid.maps.density.values;
  for (std::size_t voxel = 0; voxel < cells.size(); ++voxel) {
    if (cells[voxel] == 0 ||
        (map ? (*map)[voxel] > 0 : absorbs_photons(materials[cells[voxel] - 1])))
      return true;
  }
  return false;
}

}  // namespace

// With nothing to absorb it, a particle has an infinite mean path in a half space.
void refuse_endless_half_space(const Node& thickness, const Material& material,
                               const Scenario& scenario) {
  const std::string start =
      "histories may never end in this infinite layer, because " + in_quotes(material.name);
  if (scenario.particle == Particle::neutron) {
    const auto group = endless_group({&material}, group_count(scenario));
    if (!group) return;
    thickness.fail(start + " never absorbs neutrons of group " + std::to_string(*group) +
                   "; give it some absorption, or use a finite layer");
  }
  if (absorbs_photons(material) || scenario.cutoff.time < infinity) return;
  thickness.fail(start +
                 (scenario.particle == Particle::xray
                      ? " is a void; leave the layer out, since the surroundings are a void too"
                      : " has mua = 0; set its mua, set cutoff.time, or use a finite layer and "
                        "'below'"));
}

void refuse_endless_closed_world(const Node& boundaries, const Geometry& geometry,
                                 const Scenario& scenario) {
  for (const auto& pair : geometry.boundaries) {
    for (const Boundary face : pair) {
      if (face == Boundary::open || face == Boundary::absorb) return;
    }
  }
  if (scenario.cutoff.time < infinity || ends_histories(geometry, scenario.materials)) return;
  std::string advice = scenario.particle == Particle::xray ? "; set a density, set cutoff.time,"
                                                           : "; set a mua, set cutoff.time,";
  if (scenario.particle == Particle::neutron) {
    const auto group =
        endless_group(materials_in(geometry, scenario.materials), group_count(scenario));
    if (!group) return;
    advice = " neutrons of group " + std::to_string(*group) + "; set an absorption,";
  }
  boundaries.fail("histories would never end, because no face lets them out and nothing absorbs" +
                  advice + " or make a face 'open' or 'absorb'");
}

}  // namespace mcsim::scenario_io
