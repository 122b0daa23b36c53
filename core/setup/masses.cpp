#include "core/setup/masses.hpp"

#include <algorithm>
#include <cmath>
#include <numbers>
#include <tuple>

#include "core/scenario/solid_volumes.hpp"
#include "core/scenario/spatial/element_mesh.hpp"
#include "core/setup/mass_table.hpp"

namespace mcsim::weighing {
namespace {

bool has_endless_depth(const Scenario& scenario, const LayerStack& stack, const Tally& tally) {
  const Layer& last = stack.layers.back();
  return !has_axis(tally, AxisKind::z) && last.thickness == infinity &&
         (info_of(tally.score).averaging == Averaging::by_volume ||
          densities_of(scenario)[last.material] > 0);
}

// Each `has_uniform_bins` says whether every bin has one density throughout, or no mass at all.

bool holds_whole_bins(const Edges& edges, double low, double high) {
  return std::ranges::all_of(edges.pieces(low, high), [&](const Edges::Piece& piece) {
    return piece.length >= (1 - 2 * sliver) * edges.width(piece.bin);
  });
}

/// Whether the bins all lie within `world`, and none of the solids differs from it in density.
bool is_all_alike(const BinGrid& bins, const Shape& world, double density,
                  const std::vector<Solid>& solids, const Densities& densities) {
  const Box box = bins.bounds();
  if (bins.material_stride != 0 || !is_plain(world) || length_of(box.max - box.min) == infinity)
    return false;
  for (unsigned corner = 0; corner < 8; ++corner) {
    if (!contains(world, corner_of(box, corner))) return false;
  }
  return std::ranges::all_of(solids, [&](const Solid& solid) {
    return solid.material && densities[*solid.material] == density;
  });
}

bool has_uniform_bins(const Scenario& scenario, const LayerStack& stack, const Tally& tally) {
  const Densities densities = densities_of(scenario);
  const BinGrid bins(tally);
  const bool by_material = bins.material_stride != 0;
  if (has_endless_depth(scenario, stack, tally)) {
    return by_material || std::ranges::all_of(stack.layers, [&](const Layer& layer) {
             const double density = densities[layer.material];
             return density == 0 || density == densities[stack.layers.back().material];
           });
  }
  double top = 0, bottom = 0;
  for (auto layer = stack.layers.begin(); layer != stack.layers.end(); ++layer) {
    bottom += layer->thickness;
    const double density = densities[layer->material];
    const auto next = layer + 1;
    if (next != stack.layers.end() &&
        (by_material ? next->material == layer->material : densities[next->material] == density))
      continue;
    if (density > 0 && !holds_whole_bins(bins.along[2], top, bottom)) return false;
    top = bottom;
  }
  return bins.along[2].is_binned();
}

bool has_uniform_bins(const Scenario& scenario, const VoxelGrid& grid, const Tally& tally) {
  if (!follows_grid(grid, tally)) return false;
  const Densities densities = densities_of(scenario);
  const BinGrid bins(tally);
  const bool is_only_painted = grid.fill && grid.cells.origin.empty() &&
                               grid.maps.density.origin.empty() && !grid.maps.any();
  if (is_only_painted &&
      is_all_alike(bins, grid.bounds(), densities[*grid.fill], grid.paint, densities))
    return true;
  for (int axis = 0; axis < 3; ++axis) {
    for (std::uint64_t index = 0; index < grid.shape[axis]; ++index) {
      if (!holds_whole_bins(bins.along[axis], voxel_face(grid, axis, index),
                            voxel_face(grid, axis, index + 1)))
        return false;
    }
  }
  return true;
}

bool has_uniform_bins(const Scenario& scenario, const SolidSet& set, const Tally& tally) {
  const Densities densities = densities_of(scenario);
  const Solid& world = set.solids.front();
  return is_all_alike(BinGrid(tally), world.shape, densities[world.material.value()], set.solids,
                      densities);
}

/// Tetrahedra and cells are always weighed.
template <class Kind>
bool has_uniform_bins(const Scenario& /*scenario*/, const Kind& /*geometry*/,
                      const Tally& /*tally*/) {
  return false;
}

// Each `weigh` adds the masses of one kind of geometry to the table.

void weigh(const Scenario& scenario, const LayerStack& stack, const Tally& tally,
           MassTable& table) {
  Box footprint = table.bins.bounds();
  for (const int axis : {0, 1}) {
    if (footprint.max[axis] < infinity) continue;
    footprint.min[axis] = 0;
    footprint.max[axis] = 1;
  }
  const std::vector<Patch> patches = table.bins.patches(footprint);
  if (has_endless_depth(scenario, stack, tally)) {
    const MaterialIndex last = stack.layers.back().material;
    return table.add(patches, 0, 1, {last});
  }
  double top = 0;
  for (const auto& [material, thickness] : stack.layers) {
    table.add(patches, top, top + thickness, {material});
    top += thickness;
  }
}

void weigh(const Scenario& scenario, const VoxelGrid& grid, const Tally& tally, MassTable& table) {
  weigh_voxels(scenario, grid, tally, table);
}

/// The edges of rings that pass through a box, and the number of the first of them.
std::pair<std::span<const double>, std::size_t> radii_within(const Edges& rings, const Box& box) {
  if (!rings.is_binned()) return {};
  const auto [nearest, farthest] = radial_range(box);
  const auto first = std::ranges::upper_bound(rings.at, nearest);
  const std::span<const double> radii(first, std::lower_bound(first, rings.at.end(), farthest));
  return {radii, static_cast<std::size_t>(first - rings.at.begin())};
}

/// Splits a cell with curved surfaces until it lies in one bin, or in a few rings. A prism may
/// reach through many bins of z.
std::optional<Plane> bin_edge(const BinGrid& bins, const Cell& cell) {
  const Box& box = cell.box;
  const Point size = box.max - box.min;
  const int wider = size[0] > size[1] ? 0 : 1;
  const std::size_t radii = radii_within(bins.rings, box).first.size();
  const double mean_ring = bins.rings.at.back() / static_cast<double>(bins.rings.count());
  std::optional<Plane> plane;
  std::size_t most = 1;
  if (radii > 3 && size[wider] > mean_ring) {
    plane = {wider, box.min[wider] + size[wider] / 2};
    most = radii / 2;
  }
  for (int axis = 0; axis < (cell.is_prism() ? 2 : 3); ++axis) {
    const auto pieces = bins.along[axis].pieces(box.min[axis], box.max[axis]);
    if (pieces.size() <= most) continue;
    most = pieces.size();
    plane = {axis, bins.along[axis].at[pieces[most / 2].bin]};
  }
  return plane;
}

void add_curved_cell(const Cell& cell, double effort, const std::vector<Filling>& fillings,
                     MassTable& table) {
  const Edges& rings = table.bins.rings;
  const auto [radii, first_edge] = radii_within(rings, cell.box);
  const std::vector<double> volumes = volumes_in(cell, radii, effort);
  const Point middle = (cell.box.min + cell.box.max) * 0.5;
  std::size_t offset = 0;
  for (const int axis : {0, 1})
    offset += table.bins.along[axis].bin_of(middle[axis]) * table.bins.along[axis].stride;
  const std::size_t owners = cell.cutting.size() + 1;
  const double low = cell.box.min[2], high = cell.box.max[2];
  for (std::size_t index = 0; index < volumes.size(); ++index) {
    const std::size_t outer_edge = first_edge + index / owners, place = index % owners;
    const bool is_outside = rings.is_binned() && (outer_edge == 0 || outer_edge > rings.count());
    if (is_outside || volumes[index] == 0) continue;
    const Patch patch{rings.is_binned() ? (outer_edge - 1) * rings.stride : offset,
                      volumes[index] / (high - low)};
    table.add({patch}, low, high,
              fillings[(place == 0 ? cell.filling : cell.cutting[place - 1])->number]);
  }
}

void weigh(const Scenario& scenario, const SolidSet& set, const Tally& /*tally*/,
           MassTable& table) {
  if (!is_plain(set.solids)) return weigh_by_rays(scenario, table);
  std::vector<Filling> fillings;
  fillings.reserve(set.solids.size());
  for (const Solid& solid : set.solids)
    fillings.push_back({solid.material.value(), scenario.geometry.regions.number_of(solid.name)});
  const std::vector<Body> bodies = bodies_of(set.solids);
  const std::optional<Box> box = common_part(bodies.front().bounds, table.bins.bounds());
  const std::optional<Cell> whole = box ? narrowed(cell_of(bodies, 0), *box) : std::nullopt;
  if (!whole) return;
  const auto add = [&](const Cell& cell, double effort) {
    if (cell.surface_count() > 0) {
      add_curved_cell(cell, effort, fillings, table);
    } else {
      table.add(table.bins.patches(cell.box), cell.box.min[2], cell.box.max[2],
                fillings[cell.filling->number]);
    }
    return true;
  };
  constexpr double chords = 1e7;  // They take about a third of a second.
  subdivide(
      *whole, chords, [&](const Cell& cell) { return bin_edge(table.bins, cell); }, add);
}

void weigh(const Scenario& scenario, const TetrahedralMesh& mesh, const Tally& tally,
           MassTable& table) {
  if (std::ranges::any_of(tally.axes, is_spatial, &Axis::kind))
    return weigh_by_rays(scenario, table);
  const auto& regions = scenario.geometry.regions.cells;
  for (std::size_t element = 0; element < mesh.count; ++element) {
    const std::optional<MaterialIndex> material =
        mesh.material_of(mesh.elements->labels()[element]);
    if (!material) continue;
    table.add(table.bins.by_element ? element : 0, {*material, regions ? (*regions)[element] : 0U},
              mesh.elements->volume(element));
  }
}

void weigh(const Scenario& scenario, const CellSet& /*set*/, const Tally& /*tally*/,
           MassTable& table) {
  weigh_by_rays(scenario, table);
}

std::vector<double> weighed(const Scenario& scenario, const Tally& tally, bool only_volumes) {
  MassTable table(scenario, tally, only_volumes);
  std::visit([&](const auto& shape) { weigh(scenario, shape, tally, table); },
             scenario.geometry.shape);
  return std::move(table.masses);
}

}  // namespace
}  // namespace mcsim::weighing

namespace mcsim {

bool needs_masses(const Scenario& scenario, const Tally& tally) {
  if (!is_dose(tally) || !tally.at.empty()) return false;
  if (has_axis(tally, AxisKind::region)) return true;
  const auto is_uniform = [&](const Scenario& weighed) {
    return std::visit(
        [&](const auto& shape) { return weighing::has_uniform_bins(weighed, shape, tally); },
        weighed.geometry.shape);
  };
  if (info_of(tally.score).averaging == Averaging::by_mass) return !is_uniform(scenario);
  Scenario alike = scenario;
  for (Material& material : alike.materials) material.xray.density = 1;
  return !is_uniform(alike);
}

int endless_axes(const Scenario& scenario, const Tally& tally) {
  const auto* stack = std::get_if<LayerStack>(&scenario.geometry.shape);
  if (stack == nullptr || !tally.at.empty()) return 0;
  int count = weighing::has_endless_depth(scenario, *stack, tally) ? 3 : 2;
  for (const Axis& axis : tally.axes) {
    if (axis.kind == AxisKind::x || axis.kind == AxisKind::y) count -= 1;
    if (axis.kind == AxisKind::r) count -= 2;
  }
  return count;
}

std::vector<double> bin_masses(const Scenario& scenario, const Tally& tally) {
  const bool by_volume = info_of(tally.score).averaging == Averaging::by_volume;
  std::vector<double> masses = weighing::weighed(scenario, tally, by_volume);
  if (by_volume) return masses;
  const double in_cm = scenario.length_unit.in_cm();
  for (double& mass : masses) mass *= in_cm * in_cm * in_cm / 1000;
  return masses;
}

Amounts amounts_by(const Scenario& scenario, AxisKind material_or_region) {
  const std::size_t count = material_or_region == AxisKind::region
                                ? scenario.geometry.regions.names.size()
                                : scenario.materials.size();
  if (count == 0) return {};
  if (const auto* set = std::get_if<CellSet>(&scenario.geometry.shape);
      set && !is_finite(set->model->reach))
    return {std::vector(count, std::numeric_limits<double>::quiet_NaN()), {}};
  const Tally tally{"", Score::dose, {{material_or_region, count, 0, 0, {}}}};
  return {weighing::weighed(scenario, tally, true), scenario.particle == Particle::xray
                                                        ? bin_masses(scenario, tally)
                                                        : std::vector<double>{}};
}

void add_masses(const Scenario& scenario, Outputs& outputs) {
  const std::size_t regions = scenario.geometry.regions.names.size();
  if (regions == 0 &&
      std::ranges::all_of(outputs.tallies, &std::string::empty, &Output::mass_units))
    return;
  const auto shared = [](std::vector<double> values) {
    return std::make_shared<const std::vector<double>>(std::move(values));
  };
  const auto weigh_all = [&] {
    CaseArrays masses;
    for (std::size_t index = 0; index < scenario.tallies.size(); ++index) {
      const Tally& tally = scenario.tallies[index];
      if (outputs.tallies[index].needs_masses) masses[index] = shared(bin_masses(scenario, tally));
      if (!needs_volumes(tally)) continue;
      const Tally by_element{"", tally.score, {tally.axes.back()}};
      masses[index] = shared(weighing::weighed(scenario, by_element, true));
    }
    auto [volumes, kilograms] = amounts_by(scenario, AxisKind::region);
    if (!volumes.empty()) masses[region_volumes] = shared(std::move(volumes));
    if (!kilograms.empty()) masses[region_masses] = shared(std::move(kilograms));
    return masses;
  };
  set_masses(outputs, *scenario.setup.remembered(
                          std::tuple(scenario.geometry, weighing::densities_of(scenario),
                                     scenario.tallies, scenario.length_unit.in_mm),
                          weigh_all));
}

}  // namespace mcsim
