#include "core/setup/quanta.hpp"

#include <algorithm>
#include <cmath>
#include <map>
#include <numbers>

#include "core/kernel/physics/xray/xray.hpp"
#include "core/kernel/tally/summary.hpp"
#include "core/scenario/host_functions.hpp"
#include "core/scenario/steering.hpp"
#include "core/setup/scales.hpp"

namespace mcsim {
namespace {

/// The least rate of collisions of any band, since emitted light may fly much farther.
double least_collision_rate(const Scenario& scenario, const Material& material) {
  double least = typical_rates(scenario, material).collision;
  for (const BandOptics& band : material.emitted)
    least = std::min(least, band.optical.mua + band.optical.mus);
  return least;
}

/// The longest flight in the layers or the solids themselves; for voxels, the size of the grid.
double longest_flight_inside(const Scenario& scenario) {
  std::map<MaterialIndex, double> spans;
  double longest = 0;
  const auto of_layers = [&](const LayerStack& stack) {
    for (const Layer& layer : stack.layers) spans[layer.material] += layer.thickness;
  };
  const auto of_solids = [&](const SolidSet& set) {
    for (const Solid& solid : set.solids) {
      Box bounds = bounds_of(solid.shape);
      if (!is_finite(bounds)) bounds = bounds_of(scenario.geometry);
      for_each_solid({&solid, 1}, [&](FoundSolid found) {
        spans[found.solid->material.value()] += length_of(bounds.max - bounds.min);
      });
    }
  };
  const auto of_others = [&](const auto& /*voxels_or_elements*/) {
    longest = extent_of(scenario.geometry).whole;
  };
  std::visit(Overloaded{of_layers, of_solids, of_others}, scenario.geometry.shape);
  for (const auto& [material, span] : spans) {
    const double rate = least_collision_rate(scenario, scenario.materials[material]);
    longest = std::max(longest, rate > 0 ? std::min(1 / rate, span) : span);
  }
  return longest;
}

/// The longest flight of light that total internal reflection holds in one material.
double longest_trapped_flight(const Scenario& scenario) {
  if (scenario.particle != Particle::optical || !scenario.geometry.fresnel) return 0;
  const double reach =
      static_cast<double>(scenario.cutoff.reflections) * extent_of(scenario.geometry).whole;
  double longest = 0;
  for (const Material& material : scenario.materials) {
    const double rate = least_collision_rate(scenario, material);
    if (material.optical.n > 1) longest = std::max(longest, rate * reach > 1 ? 1 / rate : reach);
  }
  return longest;
}

/// The power of two that is next above `value`.
double power_above(double value) { return std::ldexp(1.0, std::ilogb(value) + 1); }

/// A generous bound on the mean number of flights in a history.
double most_flights(const Scenario& scenario) {
  constexpr double fewest = 16;
  if (scenario.particle == Particle::xray) return fewest;
  const auto* grid = std::get_if<VoxelGrid>(&scenario.geometry.shape);
  auto flights = static_cast<double>(scenario.cutoff.collisions);
  if (grid != nullptr && grid->maps.are_given()) return std::max(flights, fewest);

  double densest = 0, longest_life = 0;
  const auto consider = [&](double total, double absorption) {
    densest = std::max(densest, total);
    if (total > 0)
      longest_life = std::max(longest_life, absorption > 0 ? total / absorption : infinity);
  };
  for (const Material& material : scenario.materials) {
    consider(material.optical.mua + material.optical.mus, material.optical.mua);
    // A slow neutron in water has some twenty times the collisions of a fast one.
    if (material.recipe) consider(20 * typical_rates(scenario, material).collision, 0);
    for (const BandOptics& band : material.emitted)
      consider(band.optical.mua + band.optical.mus, band.optical.mua - band.dye_mua);
    for (std::size_t group = 0; group < material.neutron.total.size(); ++group)
      consider(material.neutron.total[group], material.neutron.absorption[group]);
  }
  // Only in heavy water and the like does a neutron outlive this many.
  flights = std::min(flights, is_continuous(scenario) ? 1e4 : longest_life);
  if (scenario.geometry.boundaries == Boundaries{} && densest > 0) {
    const double width = extent_of(scenario.geometry).whole * densest;
    flights = std::min(flights, width * width);
  }
  return std::max(flights, fewest);
}

/// A tighter bound on the mean path of a history, where there is a dye. Its faint light needs all
/// the room that the sums can spare.
double longest_path_with_dye(const Scenario& scenario) {
  if (!is_fluorescent(scenario)) return infinity;
  const Geometry& geometry = scenario.geometry;
  const auto* grid = std::get_if<VoxelGrid>(&geometry.shape);
  const auto is_mapped = [&](auto map) {
    return grid != nullptr && (!(grid->maps.*map).origin.empty() || (grid->maps.*map).values);
  };
  const std::vector<bool> is_used = materials_named(geometry, scenario.materials.size());
  double least_mua = is_mapped(&PropertyMaps::mua) || is_mapped(&PropertyMaps::blood) ||
                             is_mapped(&PropertyMaps::saturation)
                         ? 0
                         : infinity;
  for (std::size_t number = 0; number < is_used.size(); ++number) {
    if (!is_used[number]) continue;
    const Material& material = scenario.materials[number];
    least_mua = std::min(least_mua,
                         material.optical.mua - material.fluorophore.value_or(Fluorophore{}).mua);
    for (const BandOptics& band : material.emitted)
      least_mua = std::min(least_mua, band.optical.mua - band.dye_mua);
  }
  double path = least_mua > 0 ? 8 / least_mua : infinity;
  if (!std::holds_alternative<LayerStack>(geometry.shape) && geometry.boundaries == Boundaries{})
    path = std::min(path,
                    1024 * std::max(extent_of(geometry).whole, longest_trapped_flight(scenario)));
  return path;
}

/// Returns a generous bound on the mean path of a history, given its longest straight flight.
double longest_path(const Scenario& scenario, double straight_flight) {
  const double flight = std::max(straight_flight, longest_trapped_flight(scenario)) *
                        std::max(crossings_per_flight(scenario), 1.0);
  return std::min(flight * most_flights(scenario), longest_path_with_dye(scenario));
}

/// A power of two that is above what a unit path scores, for the source's own photons.
double greatest_transfer(const Scenario& scenario, Folding folding) {
  if (folding != Folding::transfer && folding != Folding::mass_transfer) return 1;
  const double unit = Xray::transfer_unit * scenario.length_unit.in_cm();
  double most = 0.5;
  for (const Material& material : scenario.materials) {
    if (material.xray.density == 0) continue;
    const double density = folding == Folding::mass_transfer ? material.xray.density : 1;
    most = std::max(most, typical_rates(scenario, material).collision / (density * unit));
  }
  return power_above(most);
}

/// About the solid angle of a source that is no mix.
double rough_solid_angle(const Source& beam) {
  using enum SourceType;
  if (const std::optional<AngularSpread>& spread = beam.spread) {
    if (spread->type == SpreadType::gaussian)
      return std::min(2 * std::numbers::pi * spread->slopes[0] * spread->slopes[1], 4.0);
    if (spread->type == SpreadType::isotropic || spread->type == SpreadType::lambertian) return 4;
    return spread->type == SpreadType::cone
               ? 2 * std::numbers::pi * versine_of_degrees(spread->half_angle)
               : 0;
  }
  if (beam.type == cone) return 2 * std::numbers::pi * versine_of_degrees(beam.half_angle);
  if (beam.type == fiber) return beam.na * beam.na;
  if (beam.type == collimated)
    return std::min(
        length_of(cross(beam.edges[0], beam.edges[1])) / (beam.distance * beam.distance), 4.0);
  return beam.type == isotropic || beam.type == volume || beam.type == diffuse ? 4 : 0;
}

/// About the greatest fluence that a history could give at any of the points with no shield.
double unshielded_fluence(const Scenario& scenario, const Tally& tally) {
  const double free_path = shortest_free_path(scenario);
  const double cell = narrowest_cell(scenario.geometry);
  const double least = 1e-5 * extent_of(scenario.geometry).finest;
  double most = cell < infinity ? std::max(crossings_per_flight(scenario), 1.0) / (cell * cell) : 0;
  for (const Source* beam : beams_of(scenario.source)) {
    const auto [centre, radius] = spot_of(*beam);
    const double spot = beam->focus < infinity ? 1e-4 * radius * radius : radius * radius / 16;
    for (const Point& point : tally.at) {
      const double distance = length_of(point - centre);
      const double area = rough_solid_angle(*beam) * distance * distance + spot;
      // Beside a pencil, the nearest collisions are as far away as its axis.
      const double scale = std::min(free_path, std::max(distance_from_ray(*beam, point), least));
      most = std::max(most, 1 / (area > 0 ? area : scale * scale));
    }
  }
  return most;
}

double point_quantum(const Scenario& scenario, const Tally& tally) {
  // Kernels hold its inverse in single precision.
  const double quantum = std::max(
      finest_quantum(scenario) * most_flights(scenario) * unshielded_fluence(scenario, tally),
      0x1p-99);
  if (is_steered(scenario) &&
      std::ranges::count(targets_of(scenario), tally.name, &Watched::name) > 0)
    return power_above(quantum);
  // A history that nothing has steered may collide right beside a point with its whole weight.
  const double free_path = shortest_free_path(scenario);
  return power_above(std::max(quantum, 0x1p-46 / (free_path * free_path)));
}

/// Returns the length that the points along a flight must resolve for this tally.
double sampled_width(const Scenario& scenario, const Tally& tally) {
  constexpr double unbinned = 1e12;
  double width = unbinned;
  for (const Axis& axis : tally.axes) {
    // Only position and time change along a flight.
    const AxisInfo::Quantity quantity = info_of(axis.kind).quantity;
    if (quantity != AxisInfo::Quantity::length && quantity != AxisInfo::Quantity::time) continue;
    const double length = quantity == AxisInfo::Quantity::time ? speed_of_light(scenario) : 1;
    width = std::min(width, axis.narrowest_bin() * length);
  }
  width = std::max(width, tally.least_width);
  // X-rays and neutrons have few flights, so they get two points in each bin. Doses do not, since
  // they are mostly asked for in voxels, where a second point would add little.
  const bool takes_two =
      scenario.particle != Particle::optical && info_of(tally.score).folding == Folding::none;
  return takes_two ? width / 2 : width;
}

/// Returns the finest quantum in which a batch's sum has room for whole paths. `inside` is the
/// longest flight that the geometry has room for, and `free_path` the longest of any material.
double finest_path_quantum(const Scenario& scenario, double inside, double free_path) {
  // A flight along a thin, clear layer is far longer than the layer is thick.
  const bool may_graze =
      std::holds_alternative<LayerStack>(scenario.geometry.shape) && free_path > inside;
  const double flight = may_graze ? std::min(1024 * inside, free_path) : inside;
  const double path = std::min(
      {longest_path(scenario, flight), speed_of_light(scenario) * scenario.cutoff.time, 1e30});
  return finest_quantum(scenario) * power_above(path) / 4;
}

/// A trace nuclide needs the finest quantum. A history is absorbed once, but scatters very often.
double reaction_quantum(const Scenario& scenario, const Tally& tally) {
  const std::optional<nuclear::Rate> rate = nuclear::rate_named(tally.reaction);
  const bool is_frequent = rate == nuclear::Rate::total || rate == nuclear::Rate::scatter ||
                           rate == nuclear::Rate::elastic;
  return finest_quantum(scenario) * (is_frequent ? 0x1p14 : 16);
}

}  // namespace

double finest_quantum(const Scenario& scenario) {
  double multiplication = has_fission(scenario) || has_multiplicity(scenario.materials) ? 1024 : 1;
  // A dye with a spectrum may absorb and emit one photon many times.
  for (const Material& material : scenario.materials) {
    for (const BandOptics& band : material.emitted) {
      if (band.dye_mua > 0 || band.dye_ratio > 0) multiplication = 256;
    }
  }
  return 0x1p-62 * multiplication *
         power_above(4 * static_cast<double>(scenario.batch_size) + 0x1p14);
}

double longest_time(const Scenario& scenario) {
  double index = 1, span = 0;
  for (const Material& material : scenario.materials) index = std::max(index, material.optical.n);
  for (const Source* beam : beams_of(scenario.source)) {
    const auto [centre, radius] = spot_of(*beam);
    for (const Detector& detector : scenario.detectors)
      span = std::max(span, length_of(detector.position - centre) + radius + detector.radius);
  }
  const double path = longest_path(scenario, longest_flight_inside(scenario));
  double time = 4 * index * (span + path) / speed_of_light(scenario);
  for (const Material& material : scenario.materials)
    time += 16 * material.fluorophore.value_or(Fluorophore{}).lifetime;
  return power_above(std::min({time, scenario.cutoff.time, 1e12}));
}

double quantum_of(const Scenario& scenario, const Tally& tally) {
  return scores_flights(tally) || tally.radius > 0 ? track_scales(scenario, tally).quantum
                                                   : score_quantum(scenario, tally);
}

double weight_quantum(const Scenario& scenario) {
  constexpr double usual = 1.0 / summary::quanta_per_weight;
  return has_faint_weights(scenario) ? std::min(finest_quantum(scenario), usual) : usual;
}

double score_quantum(const Scenario& scenario, const Tally& tally) {
  if (!tally.at.empty()) return point_quantum(scenario, tally);
  if (tally.camera) return std::min(finest_quantum(scenario), weight_quantum(scenario));
  const ScoreInfo& score = info_of(tally.score);
  const double refinement = weight_quantum(scenario) * summary::quanta_per_weight;
  return std::ldexp(std::min(refinement * (score.is_bounded ? 1 : 4096), 1.0),
                    score.quantum_exponent);
}

TrackScales track_scales(const Scenario& scenario, const Tally& tally) {
  // Light forgets its direction over a transport length, so points no farther apart add little
  // noise.
  double transport_length = 0;
  double longest_flight = 0;
  for (const Material& material : scenario.materials) {
    const auto [collision, transport] = typical_rates(scenario, material);
    longest_flight = std::max(longest_flight, collision > 0 ? 1 / collision : infinity);
    if (collision > 0) transport_length = std::max(transport_length, 1 / transport);
  }
  const double bin_width = sampled_width(scenario, tally);
  const Extent extent = extent_of(scenario.geometry);
  const double reach = std::min(extent.whole, speed_of_light(scenario) * scenario.cutoff.time);
  const double finest = std::min({bin_width, extent.finest, reach});
  const double least_spacing = transport_length > 0 ? std::min(finest, transport_length) : finest;

  const double typical = std::max(least_spacing, std::min({bin_width, longest_flight, reach}));
  // A clear material around a half space says nothing of the flights within it.
  const double inside = std::max(least_spacing, longest_flight_inside(scenario));
  const bool is_far_off = typical > 0x1p14 * inside;
  // The quantum is 22 bits below a typical score, which leaves 41 for a batch's number of scores in
  // one bin. Splitting makes weights small, so it gets as many bits as a weight has.
  double quantum =
      power_above(is_far_off ? inside : typical) / 2 * (scenario.splitting ? 0x1p-30 : 0x1p-22);
  if (has_faint_weights(scenario))
    quantum = std::min(quantum, finest_path_quantum(scenario, inside, longest_flight));
  quantum *= greatest_transfer(scenario, info_of(tally.score).folding);
  if (tally.score == Score::reaction_rate) quantum = reaction_quantum(scenario, tally);
  return {bin_width, least_spacing, quantum, is_far_off};
}

}  // namespace mcsim
