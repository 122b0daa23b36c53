#include "core/setup/scales.hpp"

#include <algorithm>

#include "core/setup/xray.hpp"

namespace mcsim {

std::vector<const Source*> beams_of(const Source& source) {
  std::vector<const Source*> beams;
  for (const Source& part : source.mix) {
    if (part.weight > 0) beams.push_back(&part);
  }
  if (source.mix.empty()) beams.push_back(&source);
  return beams;
}

Sphere spot_of(const Source& beam) {
  if (beam.type == SourceType::volume) {
    const Box bounds = bounds_of(beam.shape.value());
    return {bounds.min + (bounds.max - bounds.min) * 0.5, length_of(bounds.max - bounds.min) / 2};
  }
  if (beam.type == SourceType::collimated) return {beam.position, 0};
  constexpr double widest_in_waists = 4;  // No uniform is small enough to give more.
  return {beam.position, beam.radius + widest_in_waists * starting_waist(beam) +
                             (length_of(beam.edges[0]) + length_of(beam.edges[1])) / 2};
}

double distance_from_ray(const Source& beam, const Point& point) {
  const Point offset = point - spot_of(beam).center, axis = normalised(beam.direction);
  return length_of(dot(offset, axis) > 0 ? cross(offset, axis) : offset);
}

Sphere sphere_around(const Geometry& geometry) {
  const Box bounds = bounds_of(geometry);
  Point centre = bounds.min + (bounds.max - bounds.min) * 0.5;
  if (const auto* grid = std::get_if<VoxelGrid>(&geometry.shape)) centre = grid->to_world(centre);
  return {centre, length_of(bounds.max - bounds.min) / 2};
}

double narrowest_cell(const Geometry& geometry) {
  const Box bounds = bounds_of(geometry);
  double width = infinity;
  for (int axis = 0; axis < 3; ++axis) {
    if (!lets_out(geometry.boundaries[axis][0]) && !lets_out(geometry.boundaries[axis][1]))
      width = std::min(width, bounds.max[axis] - bounds.min[axis]);
  }
  return width;
}

double shortest_free_path(const Scenario& scenario) {
  double densest = 0;
  for (const Material& material : scenario.materials) {
    densest = std::max(densest, typical_rates(scenario, material).collision);
    for (const BandOptics& band : material.emitted)
      densest = std::max(densest, band.optical.mua + band.optical.mus);
  }
  return densest > 0 ? 1 / densest : infinity;
}

Rates typical_rates(const Scenario& scenario, const Material& material) {
  if (scenario.particle == Particle::optical) {
    const auto& [mua, mus, g, n] = material.optical;
    return {mua + mus, mua + mus * (1 - g)};
  }
  double rate = 0;
  if (is_continuous(scenario)) {
    // Most nuclei have about this many barns for a fast neutron. The data are not asked, so that a
    // result is described alike without them.
    constexpr double usual_barns = 4;
    rate = material.recipe
               ? usual_barns * material.recipe->rough_atoms * scenario.length_unit.in_cm()
               : 0;
  } else if (scenario.particle == Particle::neutron) {
    rate = std::ranges::min(material.neutron.total);
  } else if (material.xray.density > 0) {
    const double energy =
        std::clamp(mean_energy(scenario.source), lowest_xray_energy, highest_xray_energy);
    rate = xray_attenuation(material.xray, energy) * material.xray.density *
           scenario.length_unit.in_cm();
  }
  // These histories have few flights, each of which is worth more points.
  return {rate, 4 * rate};
}

double crossings_per_flight(const Scenario& scenario) {
  const double cell = narrowest_cell(scenario.geometry);
  if (cell == infinity) return 0;
  std::vector<bool> is_used(scenario.materials.size(), true);
  if (!std::holds_alternative<VoxelGrid>(scenario.geometry.shape))
    is_used = materials_named(scenario.geometry, is_used.size());
  double least = infinity;
  const auto consider = [&](double rate) { least = rate > 0 ? std::min(least, rate) : least; };
  for (std::size_t i = 0; i < scenario.materials.size(); ++i) {
    if (!is_used[i]) continue;
    consider(typical_rates(scenario, scenario.materials[i]).collision);
    for (const BandOptics& band : scenario.materials[i].emitted)
      consider(band.optical.mua + band.optical.mus);
    std::ranges::for_each(scenario.materials[i].neutron.total, consider);
  }
  if (const auto* grid = std::get_if<VoxelGrid>(&scenario.geometry.shape)) {
    // A map stands for its material's own coefficient, which may be left at 0.
    for (const auto& values : {grid->maps.mua.values, grid->maps.mus.values, grid->maps.musp.values,
                               grid->maps.fluorophore.values}) {
      if (values && least == infinity) consider(std::ranges::max(*values));
    }
  }
  return 1 / least / cell;
}

double most_mirror_turns(const Scenario& scenario) {
  const double cell = narrowest_cell(scenario.geometry);
  // A flight may be 22 free paths long, and matter may fill only a part of the cell.
  constexpr double spare = 100, most = 1e8;
  // Among cells every face counts, and a flight may pass through a whole lattice of clear ones.
  const double least = std::holds_alternative<CellSet>(scenario.geometry.shape) ? 1e6 : 0;
  if (cell == infinity) return scenario.geometry.boundaries == Boundaries{} ? least : least + spare;
  const Extent extent = extent_of(scenario.geometry);
  const double sparseness = std::clamp(cell / extent.finest, 1.0, spare);
  return std::min(
      least + spare * (sparseness * crossings_per_flight(scenario) + extent.whole / cell), most);
}

double speed_of_light(const Scenario& scenario) { return 299.792458 / scenario.length_unit.in_mm; }

Tally detector_paths(const Scenario& scenario) {
  return {"detector_paths",
          Score::jacobian,
          {{AxisKind::material, scenario.materials.size(), 0, 0, {}}}};
}

}  // namespace mcsim
