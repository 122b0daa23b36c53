#include "core/importance/landmarks.hpp"

#include <algorithm>
#include <cmath>

#include "core/setup/scales.hpp"

namespace mcsim::importance {
namespace {

void add_planes(Landmarks& landmarks, const Box& box) {
  for (int axis = 0; axis < 3; ++axis)
    landmarks.planes[axis].insert(landmarks.planes[axis].end(), {box.min[axis], box.max[axis]});
}

/// `origin` is the kernel's, in the geometry's coordinates.
void add_faces(Landmarks& landmarks, const Geometry& geometry, const Point& origin) {
  const auto of_layers = [&](const LayerStack& stack) {
    double depth = -origin[2];
    for (const Layer& layer : stack.layers) landmarks.planes[2].push_back(depth += layer.thickness);
  };
  const auto add_bounds = [&](const Box& box) {
    const Box bounds = intersection_of(box, widened(bounds_of(geometry), 1));
    if (has_volume(bounds)) add_planes(landmarks, {bounds.min - origin, bounds.max - origin});
  };
  const auto of_solids = [&](const SolidSet& set) {
    for (const Solid& solid : set.solids) add_bounds(bounds_of(solid.shape));
  };
  const auto of_cells = [&](const CellSet& set) {
    for (const csg::Cell& cell : set.model->universes.front().cells) add_bounds(cell.bounds);
  };
  // The faces of voxels and elements are found as the mesh is refined.
  std::visit(Overloaded{of_layers, of_solids, of_cells, [](const auto& /*voxels_or_elements*/) {}},
             geometry.shape);
}

/// Asks for a fine mesh about a box, and adds it to the `hull` of all that matters.
void add_box(Landmarks& landmarks, Box& hull, const Box& box) {
  landmarks.places.push_back(box);
  add_planes(landmarks, box);
  hull = hull_of(hull, box);
  landmarks.is_endless[0] = landmarks.is_endless[1] = false;
}

/// Returns a box around the surface that a camera sees. It leaves out lines that nearly graze
/// layers, since those land very far away.
Box field_of(const std::vector<SightLine>& lines) {
  Box field = no_space;
  const double steepest = std::ranges::max(lines, {}, [](const SightLine& line) {
                            return std::abs(line.direction[2]);
                          }).direction[2];
  for (const SightLine& line : lines) {
    if (4 * std::abs(line.direction[2]) >= std::abs(steepest))
      field = hull_of(field, {line.point, line.point});
  }
  return field;
}

/// The mesh must reach a dyed layer however deep it lies, and must resolve a small inclusion.
void add_dyes(Landmarks& landmarks, Box& hull, const Fluorescence& fluorescence) {
  const double whole = length_of(landmarks.bounds.max - landmarks.bounds.min);
  for (const Box& body : fluorescence.bodies()) {
    if (!is_finite(body)) {
      hull.max[2] = std::max(hull.max[2], body.min[2]);
    } else if (length_of(body.max - body.min) < whole / 3) {
      add_box(landmarks, hull, body);
    }
  }
}

/// Adds the ends of the target's bins to the planes, and to the `hull` of all that matters.
void add_target(Landmarks& landmarks, Box& hull, const Survey& survey, const Target& target) {
  const Scenario& scenario = survey.scenario;
  const auto add_place = [&](const Point& world, double radius) {
    const Point centre = survey.frame.point(world), half{radius, radius, radius};
    add_box(landmarks, hull, {centre - half, centre + half});
  };
  if (!target.sight.empty()) add_box(landmarks, hull, field_of(target.sight));
  for (const Detector& detector : target.detectors) add_place(detector.position, detector.radius);
  const double near =
      std::min(shortest_free_path(scenario), extent_of(scenario.geometry).whole / 50);
  for (const Point& point : target.tally.at) add_place(point, near);

  const Point origin = origin_in(scenario.geometry, survey.frame);
  for (const Axis& axis : target.tally.axes) {
    const bool is_radial = axis.kind == AxisKind::r;
    for (int along = 0; along < 3; ++along) {
      if (is_radial ? along == 2 : coordinate_of(axis.kind) != along) continue;
      const double from = (is_radial ? -axis.to : axis.from) - origin[along],
                   to = axis.to - origin[along];
      landmarks.planes[along].insert(landmarks.planes[along].end(), {from, to});
      hull.min[along] = std::min(hull.min[along], from);
      hull.max[along] = std::max(hull.max[along], to);
      landmarks.is_endless[along] = false;
    }
  }
}

/// The shortest and the longest distance in which any material turns a particle round.
std::pair<double, double> transport_lengths(const Scenario& scenario) {
  double shortest = infinity, longest = 0;
  for (const Material& material : scenario.materials) {
    const Rates rates = typical_rates(scenario, material);
    const double rate = std::min(rates.collision, rates.transport);
    if (rate == 0) continue;
    shortest = std::min(shortest, 1 / rate);
    longest = std::max(longest, 1 / rate);
  }
  return {shortest, longest};
}

/// Layers have no end, so the mesh ends well beyond all that matters.
void bound_layers(Landmarks& landmarks, const Box& hull, const Scenario& scenario) {
  const double thickness = extent_of(scenario.geometry).whole;
  const double reach = std::min(30 * transport_lengths(scenario).second, 3 * thickness);
  const double margin = std::max({length_of(hull.max - hull.min), reach, 1e-6});
  for (const int axis : {0, 1}) {
    landmarks.bounds.min[axis] = hull.min[axis] - margin;
    landmarks.bounds.max[axis] = hull.max[axis] + margin;
    landmarks.closed[axis].fill(landmarks.is_endless[axis]);
  }
  if (thickness == infinity)
    landmarks.bounds.max[2] = std::max(hull.max[2], landmarks.bounds.min[2]) + margin;
}

/// The path in vacuum over whose time the dyes, and then their light, fade to nothing.
double longest_afterglow(const Survey& survey) {
  double decay = 0, flight = 0;
  for (std::uint32_t medium = 0; medium < survey.scenario.materials.size(); ++medium) {
    const Material& material = survey.scenario.materials[medium];
    if (material.fluorophore) decay = std::max(decay, material.fluorophore->lifetime);
    const LightRates rates = survey.light_in(emission, medium);
    if (rates.mus > 0)
      flight = std::max(flight, rates.mua > 0 ? material.optical.n / rates.mua : infinity);
  }
  return 40 * (decay * speed_of_light(survey.scenario) + flight);
}

}  // namespace

Landmarks landmarks_of(const Survey& survey, const std::vector<Target>& targets) {
  const Scenario& scenario = survey.scenario;
  const Point origin = origin_in(scenario.geometry, survey.frame);
  const bool is_stack = std::holds_alternative<LayerStack>(scenario.geometry.shape);
  const Box bounds = bounds_of(scenario.geometry);
  Landmarks landmarks;
  landmarks.bounds = {bounds.min - origin, bounds.max - origin};
  landmarks.is_endless = {is_stack, is_stack, false};
  for (int face = 0; face < 6; ++face)
    landmarks.closed[face / 2][face % 2] =
        !lets_out(scenario.geometry.boundaries[face / 2][face % 2]);
  add_faces(landmarks, scenario.geometry, origin);

  Box hull{survey.rays.front().point, survey.rays.front().point};
  for (const SourceRay& ray : survey.rays) hull = hull_of(hull, {ray.point, ray.point});
  landmarks.places.push_back(hull);
  for (const Target& target : targets) add_target(landmarks, hull, survey, target);
  if (survey.fluorescence) add_dyes(landmarks, hull, *survey.fluorescence);
  if (is_stack) bound_layers(landmarks, hull, scenario);

  const double whole = length_of(landmarks.bounds.max - landmarks.bounds.min);
  landmarks.least_width =
      std::clamp(2 * transport_lengths(scenario).first, whole / 128, whole / 32);
  return landmarks;
}

TimeSlices time_slices_of(const Survey& survey, const std::vector<Target>& targets) {
  const Scenario& scenario = survey.scenario;
  if (is_continuous(scenario)) return {};  // Neutrons have too many speeds for even slices.
  double end = -infinity;
  for (const Target& target : targets) {
    for (const Axis& axis : target.tally.axes)
      end = std::max(end, axis.kind == AxisKind::t ? axis.to : -infinity);
  }
  const double start = std::ranges::min(survey.rays, {}, &SourceRay::time).time;
  double span = std::min(end, scenario.cutoff.time) - survey.frame.epoch - start;
  // Bins may reach far past the time at which the weakest absorber has left nothing.
  double longest = 0;
  for (const Material& material : scenario.materials) {
    const auto& [mua, mus, g, n] = material.optical;
    if (mus > 0) longest = std::max(longest, mua > 0 ? 40 * n / mua : infinity);
  }
  if (survey.fluorescence) longest += longest_afterglow(survey);
  if (scenario.particle != Particle::optical) longest = 10 * extent_of(scenario.geometry).whole;
  span = std::min(span, longest / speed_of_light(scenario));
  if (!(span > 0)) return {};
  const std::size_t count = scenario.particle == Particle::optical ? 32 : 6;
  return {count, start, span / static_cast<double>(count)};
}

}  // namespace mcsim::importance
