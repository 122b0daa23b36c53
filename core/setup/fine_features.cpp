#include "core/setup/fine_features.hpp"

#include <algorithm>
#include <cmath>
#include <sstream>
#include <tuple>

namespace mcsim {
namespace {

using Features = std::vector<FineFeature>;
using FeatureKind = FineFeature::Kind;

constexpr Point any_width{infinity, infinity, infinity};

/// A flight needs less precision than a solid, so as a feature it is this many free paths wide.
constexpr double free_paths_per_width = 16;

Point all_axes(double value) { return {value, value, value}; }

/// The part of `box` within `bounds`, which is flat if there is none.
Box clipped(const Box& box, const Box& bounds) {
  return {clamped(box.min, bounds), clamped(box.max, bounds)};
}

/// Collisions in a unit length, for each material.
std::vector<double> attenuations(const Scenario& scenario) {
  std::vector<double> rates;
  rates.reserve(scenario.materials.size());
  for (const Material& material : scenario.materials)
    rates.push_back(typical_rates(scenario, material).collision);
  return rates;
}

/// The flat faces of a box, or of a cylinder along an axis, hold their precision whatever the size
/// of the solid along the other axes.
Point widths_of(const Solid& solid) {
  const Shape shape = placed(solid.shape);
  const auto* cylinder = std::get_if<Cylinder>(&shape);
  if (solid.placement || !is_plain(shape) || (cylinder && !aligned_axis(*cylinder))) {
    Point widths = all_axes(thinnest_width(solid));
    const auto* lattice =
        solid.placement ? std::get_if<Lattice>(&solid.placement->content) : nullptr;
    // Pins are mostly long, and a world that stands for an endless one longer still.
    if (lattice && !lattice->has_layers && solid.placement->pose.axes[2] == world_axes[2])
      widths[2] = infinity;
    return widths;
  }
  const Box bounds = bounds_of(shape);
  return bounds.max - bounds.min;
}

/// Finds the thin regions that are no solid of their own: the wall that is left between the faces
/// of two boxes, or the shell between two spheres or cylinders.
class ThinRegionFinder {
 public:
  ThinRegionFinder(const Scenario& scenario, const std::vector<Solid>& solids,
                   const std::vector<double>& rates, Features& features)
      : solids_(solids),
        rates_(rates),
        features_(features),
        world_(bounds_of(solids.front().shape)),
        // A gap far below a wavelength is a rounding of the user's, and no film that reflects.
        least_film_(scenario.particle == Particle::optical ? 1e-5 / scenario.length_unit.in_mm
                                                           : infinity) {}

  void add_walls(int axis) {
    std::vector<std::pair<double, std::uint32_t>> faces;
    for (std::uint32_t number = 0; number < solids_.size(); ++number) {
      const Shape& shape = solids_[number].shape;
      const auto* cylinder = std::get_if<Cylinder>(&shape);
      if (solids_[number].placement ||
          (!std::holds_alternative<Box>(shape) && !(cylinder && aligned_axis(*cylinder) == axis)))
        continue;
      const Box bounds = bounds_of(shape);
      for (const double level : {bounds.min[axis], bounds.max[axis]}) {
        if (level >= world_.min[axis] && level <= world_.max[axis])
          faces.emplace_back(level, number);
      }
    }
    std::ranges::sort(faces);
    // Other faces may lie between the two of a wall, elsewhere on the same planes.
    constexpr std::size_t most_between = 8;
    for (std::size_t low = 0; low < faces.size(); ++low) {
      for (std::size_t high = low + 1; high < std::min(faces.size(), low + most_between); ++high)
        add_wall(axis, faces[low], faces[high]);
    }
  }

  void add_shells() {
    // Each has its axis, which is zero for a sphere, the point of that nearest to 0, its radius and
    // its number. Sorting then puts concentric ones side by side.
    std::vector<std::tuple<Point, Point, double, std::uint32_t>> rounds;
    for (std::uint32_t number = 0; number < solids_.size(); ++number) {
      if (const auto* sphere = std::get_if<Sphere>(&solids_[number].shape))
        rounds.emplace_back(Point{}, sphere->center, sphere->radius, number);
      if (const auto* cylinder = std::get_if<Cylinder>(&solids_[number].shape)) {
        const Point axis = normalised(cylinder->to - cylinder->from);
        rounds.emplace_back(axis, cylinder->from - axis * dot(cylinder->from, axis),
                            cylinder->radius, number);
      }
    }
    std::ranges::sort(rounds);
    for (std::size_t i = 1; i < rounds.size(); ++i) {
      const auto& [axis, centre, radius, inner] = rounds[i - 1];
      const auto& [outer_axis, outer_centre, outer_radius, outer] = rounds[i];
      if (axis != outer_axis || centre != outer_centre) continue;
      Point widths = all_axes(outer_radius - radius);
      for (int k = 0; k < 3; ++k) {
        if (std::abs(axis[k]) == 1) widths[k] = infinity;
      }
      const Box shared = clipped(bounds_of(solids_[inner].shape), bounds_of(solids_[outer].shape));
      if (has_volume(shared)) add(clipped(shared, world_), widths, inner, outer);
    }
  }

 private:
  void add_wall(int axis, std::pair<double, std::uint32_t> low,
                std::pair<double, std::uint32_t> high) {
    const Box one = bounds_of(solids_[low.second].shape);
    const Box other = bounds_of(solids_[high.second].shape);
    Box place = clipped(one, other);
    place.min[axis] = low.first;
    place.max[axis] = high.first;
    if (low.second == high.second || !has_volume(place)) return;
    Point widths = any_width;
    widths[axis] = high.first - low.first;
    add(clipped(place, world_), widths, low.second, high.second);
  }

  void add(const Box& place, const Point& widths, std::uint32_t one, std::uint32_t other) {
    constexpr double least_optical_depth = 1e-4;
    const double width = std::ranges::min(widths);
    double rate = 0;
    for (const std::uint32_t number : {0U, one, other})
      rate = std::max(rate, rates_[solids_[number].material.value()]);
    if (width * rate > least_optical_depth || width >= least_film_)
      features_.push_back({FeatureKind::gap, place, widths, one, other});
  }

  const std::vector<Solid>& solids_;
  const std::vector<double>& rates_;
  Features& features_;
  Box world_;
  double least_film_;
};

Features features_of(const LayerStack& stack) {
  Features features;
  double top = 0;
  for (const Layer& layer : stack.layers) {
    const double bottom = layer.thickness < infinity ? top + layer.thickness : top;
    features.push_back({FeatureKind::layer,
                        {{0, 0, top}, {0, 0, bottom}},
                        {infinity, infinity, layer.thickness},
                        static_cast<std::uint32_t>(features.size())});
    top = bottom;
  }
  return features;
}

Features features_of(const Scenario& scenario, const std::vector<Solid>& solids,
                     const std::vector<double>& rates) {
  Features features;
  const Box world = bounds_of(solids.front().shape);
  for (std::uint32_t number = 0; number < solids.size(); ++number) {
    const Shape& shape = solids[number].shape;
    // A curved surface is worked out from its centre, however little of it is in the world.
    const Box bounds = bounds_of(shape);
    const Box inside = clipped(bounds, world);
    if (has_volume(inside)) {
      features.push_back({FeatureKind::solid,
                          std::holds_alternative<Sphere>(shape) ? bounds : inside,
                          widths_of(solids[number]), number});
    }
  }
  ThinRegionFinder gaps(scenario, solids, rates, features);
  for (int axis = 0; axis < 3; ++axis) gaps.add_walls(axis);
  gaps.add_shells();
  return features;
}

/// Where the beam's central ray is first within `bounds`, or else the point of them nearest to its
/// start.
Point landing_point(const Point& start, const Point& direction, const Box& bounds) {
  double enter = 0;
  double exit = infinity;
  for (int axis = 0; axis < 3; ++axis) {
    if (direction[axis] == 0) continue;
    const double low = (bounds.min[axis] - start[axis]) / direction[axis];
    const double high = (bounds.max[axis] - start[axis]) / direction[axis];
    enter = std::max(enter, std::min(low, high));
    exit = std::min(exit, std::max(low, high));
  }
  return clamped(enter <= exit ? start + direction * enter : start, bounds);
}

/// A cell that holds others is as fine as the finest of all.
Features features_of(const csg::Model& model) {
  Features features;
  for (std::uint32_t number = 0; const csg::Cell& cell : model.universes.front().cells) {
    const Box place = intersection_of(cell.bounds, model.bounds);
    const Point widths = cell.material ? cell.bounds.max - cell.bounds.min : all_axes(model.finest);
    if (has_volume(place)) features.push_back({FeatureKind::cell, place, widths, number});
    ++number;
  }
  return features;
}

void add_beam(const Scenario& scenario, const Source& beam, const std::vector<double>& rates,
              Features& features) {
  auto [start, radius] = spot_of(beam);
  Point direction = beam.direction;
  const Geometry& geometry = scenario.geometry;
  if (const auto* grid = std::get_if<VoxelGrid>(&geometry.shape)) {
    start = grid->to_grid(start);
    direction = components(direction, grid->axes);
  }
  Box bounds = bounds_of(geometry);
  const bool is_stack = std::holds_alternative<LayerStack>(geometry.shape);
  if (is_stack) bounds = {{-infinity, -infinity, 0}, {infinity, infinity, bounds.max[2]}};
  const Point landing = landing_point(start, direction, bounds);
  if (radius > 0) features.push_back({FeatureKind::spot, {landing, landing}, all_axes(2 * radius)});

  const auto add_flights = [&](MaterialIndex material, const Point& at) {
    if (rates[material] == 0) return;
    Point widths = all_axes(free_paths_per_width / rates[material]);
    if (is_stack) widths[2] = infinity;  // Depth is kept from the top of each layer.
    features.push_back({FeatureKind::free_path, {at, at}, widths, material});
  };
  if (const auto* set = std::get_if<SolidSet>(&geometry.shape)) {
    for (const Solid& solid : set->solids) {
      const Box inside = clipped(bounds_of(solid.shape), bounds);
      if (!has_volume(inside)) continue;
      for_each_solid({&solid, 1}, [&](FoundSolid found) {
        add_flights(found.solid->material.value(), landing_point(landing, direction, inside));
      });
    }
  } else {
    add_flights(static_cast<MaterialIndex>(std::ranges::max_element(rates) - rates.begin()),
                landing);
  }
}

}  // namespace

double FineFeature::ratio(int axis, double origin) const {
  return std::max(place.max[axis] - origin, origin - place.min[axis]) / widths[axis];
}

double FineFeature::ratio(const Point& origin) const {
  return std::max({ratio(0, origin[0]), ratio(1, origin[1]), ratio(2, origin[2])});
}

std::string FineFeature::description(const Scenario& scenario) const {
  const auto solid = [&](std::uint32_t place_in_list) {
    const auto material =
        std::get<SolidSet>(scenario.geometry.shape).solids[place_in_list].material;
    const std::string key = "geometry.solids." + std::to_string(place_in_list);
    return material ? key + " (" + scenario.materials[*material].name + ")" : "a solid of " + key;
  };
  std::ostringstream text;
  text.precision(3);
  double width = std::ranges::min(widths);
  switch (kind) {
    case Kind::layer: text << "geometry.layers." << number; break;
    case Kind::voxels: text << "a voxel of geometry.voxels"; break;
    case Kind::elements: text << "an element of geometry.tetrahedra"; break;
    case Kind::cell: text << "geometry.cells." << number; break;
    case Kind::solid: text << solid(number); break;
    case Kind::gap: text << "the gap between " << solid(number) << " and " << solid(other); break;
    case Kind::spot: text << "the source's spot"; break;
    case Kind::free_path:
      text << "a flight in materials." << scenario.materials[number].name;
      width /= free_paths_per_width;
      break;
  }
  text << ", at " << width << ' ' << scenario.length_unit.name << " across,";
  return text.str();
}

std::shared_ptr<const Features> geometry_features(const Scenario& scenario) {
  const auto of_layers = [](const LayerStack& stack) {
    return std::make_shared<const Features>(features_of(stack));
  };
  const auto of_voxels = [](const VoxelGrid& grid) {
    return std::make_shared<const Features>(
        Features{{FeatureKind::voxels, grid.bounds(), grid.spacing}});
  };
  const auto of_solids = [&](const SolidSet& set) {
    const std::vector<double> rates = attenuations(scenario);
    return scenario.setup.remembered(
        std::tuple(set.solids, rates, scenario.particle, scenario.length_unit.in_mm),
        [&] { return features_of(scenario, set.solids, rates); });
  };
  const auto of_elements = [&](const TetrahedralMesh& mesh) {
    return std::make_shared<const Features>(Features{
        {FeatureKind::elements, mesh.bounds, all_axes(extent_of(scenario.geometry).finest)}});
  };
  const auto of_cells = [&](const CellSet& set) {
    return scenario.setup.remembered(set, [&] { return features_of(*set.model); });
  };
  return std::visit(Overloaded{of_layers, of_voxels, of_solids, of_elements, of_cells},
                    scenario.geometry.shape);
}

Features source_features(const Scenario& scenario) {
  Features features;
  const std::vector<double> rates = attenuations(scenario);
  // Each beam is compared with every solid, and a few are enough to show where a mix lands.
  constexpr std::size_t most_beams = 16;
  const std::vector<const Source*> beams = beams_of(scenario.source);
  for (std::size_t i = 0; i < beams.size(); i += 1 + beams.size() / most_beams)
    add_beam(scenario, *beams[i], rates, features);
  return features;
}

double finest_width(const Features& features) {
  double finest = infinity;
  for (const FineFeature& feature : features)
    finest = std::min(finest, std::ranges::min(feature.widths));
  return finest;
}

}  // namespace mcsim
