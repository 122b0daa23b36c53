#include <algorithm>
#include <tuple>

#include "core/setup/views.hpp"
#include "core/setup/xray.hpp"

namespace mcsim {
namespace {

/// The two lists are by material: attenuation at a density of 1, and density where no map says.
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

}  // namespace

bool tracks_by_woodcock(const Scenario& scenario, const VoxelGrid& grid) {
  if (scenario.particle != Particle::xray) return false;
  if (scenario.geometry.tracking != Tracking::automatic)
    return scenario.geometry.tracking == Tracking::woodcock;
  // A Woodcock flight does not know what it passes through.
  const auto needs_materials = [](const Tally& tally) {
    return info_of(tally.score).event == EventKind::flight &&
           std::ranges::count(tally.axes, AxisKind::material, &Axis::kind) > 0;
  };
  if (!scenario.detectors.empty() || std::ranges::any_of(scenario.tallies, needs_materials))
    return false;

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

}  // namespace mcsim
