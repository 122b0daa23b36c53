// The choice between flying from face to face and Woodcock's method.
#include <algorithm>
#include <tuple>

#include "core/setup/views.hpp"
#include "core/setup/xray.hpp"

namespace mcsim {
namespace {

/// `mass_rates` are each material's attenuation at a density of 1. Its density is among
/// `usual_densities`, unless a map gives another.
bool woodcock_is_faster(const VoxelGrid& grid, const std::vector<double>& mass_rates,
                        const std::vector<double>& usual_densities) {
  const std::vector<std::uint16_t>& cells = *grid.cells.values;
  const auto rate_in = [&](std::size_t voxel) {
    if (cells[voxel] == 0) return 0.0;
    const auto& densities = grid.maps.density.values;
    return mass_rates[cells[voxel] - 1] *
           (densities ? (*densities)[voxel] : usual_densities[cells[voxel] - 1]);
  };

  // Sums over voxels of the collisions, and of the faces met, in a unit length.
  const std::array<std::size_t, 3> strides{1, grid.shape[0],
                                           std::size_t{grid.shape[0]} * grid.shape[1]};
  double inside = 0, collisions = 0, faces = 0, highest = 0;
  for (std::size_t voxel = 0; voxel < cells.size(); ++voxel) {
    if (cells[voxel] == 0) continue;
    const double rate = rate_in(voxel);
    inside += 1;
    collisions += rate;
    highest = std::max(highest, rate);
    for (int axis = 0; axis < 3; ++axis) {
      const bool differs = voxel >= strides[axis] && cells[voxel - strides[axis]] != 0 &&
                           rate_in(voxel - strides[axis]) != rate;
      if (differs) faces += 0.5 / grid.spacing[axis];
    }
  }
  // A true face takes a few steps to come near, each dearer than a false collision.
  constexpr double false_collisions_per_face = 6;
  return highest * inside - collisions < false_collisions_per_face * faces;
}

bool woodcock_is_faster(const Scenario& scenario, const VoxelGrid& grid) {
  std::vector<double> mass_rates;
  mass_rates.reserve(scenario.materials.size());
  const double energy = std::max(0.7 * mean_energy(scenario.source), lowest_xray_energy);
  for (const Material& material : scenario.materials) {
    mass_rates.push_back(material.xray.mass_fractions.empty()
                             ? 0
                             : xray_attenuation(material.xray, energy) *
                                   scenario.length_unit.in_cm());
  }
  std::vector<double> densities(scenario.materials.size());
  std::ranges::transform(scenario.materials, densities.begin(),
                         [](const Material& material) { return material.xray.density; });
  return *scenario.setup.remembered(
      std::tuple(grid.shape, grid.spacing, grid.cells, grid.maps.density, mass_rates, densities),
      [&] { return woodcock_is_faster(grid, mass_rates, densities); });
}

/// The attenuation of a material in each group, or at a high and a low energy of the X-rays.
std::vector<double> attenuations_of(const Scenario& scenario, const Material& material) {
  if (scenario.particle == Particle::neutron) return material.neutron.total;
  if (scenario.particle == Particle::optical) return {material.optical.mua + material.optical.mus};
  std::vector<double> rates{mean_energy(scenario.source), 0.4 * mean_energy(scenario.source)};
  for (double& rate : rates) {
    rate = material.xray.density == 0
               ? 0
               : xray_attenuation(material.xray,
                                  std::clamp(rate, lowest_xray_energy, highest_xray_energy)) *
                     material.xray.density * scenario.length_unit.in_cm();
  }
  return rates;
}

/// About the area of the faces and walls that the entry has, hidden or not.
double area_of(const Solid& solid, const Box& within) {
  const Box box = intersection_of(bounds_of(solid.shape), within);
  if (!has_volume(box)) return 0;
  const Point size = box.max - box.min;
  if (!solid.placement) {
    const double width = std::min(thinnest_width(solid.shape), std::ranges::min(size));
    return std::holds_alternative<Cylinder>(solid.shape) ? 3 * width * length_of(size)
                                                         : dot(size, {size[1], size[2], size[0]});
  }
  return 4 * size[0] * size[1] * size[2] / thinnest_width(solid);
}

/// Woodcock's method looks up the solid at every collision, real or false. The other must search
/// along a ray at each face, and at each collision near one, which costs several times as much.
bool woodcock_is_faster(const Scenario& scenario, const SolidSet& set) {
  const Box world = bounds_of(scenario.geometry);
  const Point size = world.max - world.min;
  double area = 0;
  for (const Solid& solid : std::span(set.solids).subspan(1)) area += area_of(solid, world);
  const double faces = area / 2 / (size[0] * size[1] * size[2]);

  const std::vector<bool> is_used = materials_named(scenario.geometry, scenario.materials.size());
  std::vector<double> least, most;
  for (std::size_t material = 0; material < is_used.size(); ++material) {
    if (!is_used[material]) continue;
    const std::vector<double> rates = attenuations_of(scenario, scenario.materials[material]);
    if (least.empty()) least = most = rates;
    std::ranges::transform(least, rates, least.begin(), std::ranges::min);
    std::ranges::transform(most, rates, most.begin(), std::ranges::max);
  }
  constexpr double lookups_per_search = 5, collisions_near_a_face = 8;
  double lookups = 0, searches = 0;
  for (std::size_t i = 0; i < most.size(); ++i) {
    lookups += most[i];
    searches += faces + std::min(least[i], collisions_near_a_face * faces);
  }
  // Where all is near some face, a few solids are still quickly searched.
  const bool is_cluttered = set.solids.size() > 8 || !is_plain(set.solids);
  return lookups < (is_cluttered ? lookups_per_search : 1) * searches;
}

}  // namespace

bool tracks_by_woodcock(const Scenario& scenario) {
  const Geometry& geometry = scenario.geometry;
  if (is_continuous(scenario)) return false;
  if (scenario.particle == Particle::optical &&
      (!std::holds_alternative<SolidSet>(geometry.shape) || !has_one_index(scenario)))
    return false;
  if (geometry.tracking != Tracking::automatic) return geometry.tracking == Tracking::woodcock;
  if (!scenario.detectors.empty() || scenario.walk || is_fluorescent(scenario) ||
      is_birefringent(scenario) || std::ranges::any_of(scenario.tallies, needs_surfaces))
    return false;
  if (const auto* set = std::get_if<SolidSet>(&geometry.shape))
    return woodcock_is_faster(scenario, *set);
  const auto* grid = std::get_if<VoxelGrid>(&geometry.shape);
  return grid && scenario.particle == Particle::xray && woodcock_is_faster(scenario, *grid);
}

}  // namespace mcsim
