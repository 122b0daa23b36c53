#include "core/setup/frame.hpp"

#include <algorithm>
#include <cmath>

#include "core/scenario/spatial/element_mesh.hpp"
#include "core/setup/fine_features.hpp"
#include "core/setup/scales.hpp"

namespace mcsim {
namespace {

std::vector<FineFeature> all_features(const Scenario& scenario) {
  std::vector<FineFeature> features = source_features(scenario);
  const auto of_geometry = geometry_features(scenario);
  features.insert(features.end(), of_geometry->begin(), of_geometry->end());
  return features;
}

double worst_ratio(const std::vector<FineFeature>& features, int axis, double origin) {
  double worst = 0;
  for (const FineFeature& feature : features) worst = std::max(worst, feature.ratio(axis, origin));
  return worst;
}

/// The origin at which the worst ratio is least. Each ratio that is tried leaves an interval of
/// origins, so this halves the range of ratios until little of it is left.
double best_origin(const std::vector<FineFeature>& features, int axis) {
  double best = 0;
  double too_low = 0.25;  // Even a feature about the origin reaches half its width from it.
  for (double enough = worst_ratio(features, axis, 0); enough > 1.1 * too_low;) {
    const double ratio = std::sqrt(too_low * enough);
    double low = -infinity;
    double high = infinity;
    for (const FineFeature& feature : features) {
      low = std::max(low, feature.place.max[axis] - ratio * feature.widths[axis]);
      high = std::min(high, feature.place.min[axis] + ratio * feature.widths[axis]);
    }
    (low <= high ? enough : too_low) = ratio;
    if (low <= high) best = low + (high - low) / 2;
  }
  return best;
}

/// Prefers 0, and then an origin that all sources have in common, so that they can share launches.
Point choose_origin(const Scenario& scenario) {
  if (const auto* mesh = std::get_if<TetrahedralMesh>(&scenario.geometry.shape))
    return ElementMesh::origin_for(mesh->bounds);
  const std::vector<FineFeature> all = all_features(scenario);
  // Layers keep their own precision in depth, and have no faces for rounding to cross sideways.
  // Checkpoints hold fission sites in this frame, and those of old files are in the world's.
  const double harmless =
      std::holds_alternative<LayerStack>(scenario.geometry.shape) || scenario.eigenvalue ? 0x1p14
                                                                                         : 512;
  Point origin{};
  for (int axis = 0; axis < 3; ++axis) {
    if (worst_ratio(all, axis, 0) <= harmless) continue;
    const double best = best_origin(all, axis);
    const double good = std::max(harmless, 4 * worst_ratio(all, axis, best));
    const std::array choices{0.0, best_origin(*geometry_features(scenario), axis), best};
    origin[axis] = *std::ranges::find_if(
        choices, [&](double choice) { return worst_ratio(all, axis, choice) <= good; });
  }
  return origin;
}

/// The least distance that any ray of the beam flies before it is near the geometry.
double clear_distance(const Geometry& geometry, const Source& beam) {
  const auto [centre, radius] = spot_of(beam);
  if (std::holds_alternative<LayerStack>(geometry.shape))
    return std::max(-centre[2], centre[2] - extent_of(geometry).whole) - radius;
  const Sphere around = sphere_around(geometry);
  return length_of(centre - around.center) - radius - 2 * around.radius;
}

}  // namespace

Point Frame::vector(const Point& world) const {
  return axes == world_axes ? world : components(world, axes);
}

Point Frame::world_vector(const Point& own) const {
  return axes == world_axes ? own : combination(own, axes);
}

Frame frame_of(const Scenario& scenario) {
  Frame frame{choose_origin(scenario)};
  if (const auto* grid = std::get_if<VoxelGrid>(&scenario.geometry.shape)) {
    frame.origin = grid->to_world(frame.origin);
    frame.axes = grid->axes;
  }
  frame.epoch = infinity;
  for (const Source* beam : beams_of(scenario.source)) {
    if (!is_distant(scenario, *beam)) return {frame.origin, frame.axes, 0};
    // No ray of a parallel beam gets to layers much sooner than its central one.
    const bool slants = std::holds_alternative<LayerStack>(scenario.geometry.shape) &&
                        is_parallel(*beam) && beam->direction[2] != 0;
    frame.epoch =
        std::min(frame.epoch, clear_distance(scenario.geometry, *beam) /
                                  (slants ? std::abs(normalised(beam->direction)[2]) : 1) *
                                  slowness_of_flight_in(scenario, *beam));
  }
  return frame;
}

Point origin_in(const Geometry& geometry, const Frame& frame) {
  const auto* grid = std::get_if<VoxelGrid>(&geometry.shape);
  return grid ? grid->to_grid(frame.origin) : frame.origin;
}

bool is_distant(const Scenario& scenario, const Source& beam) {
  const Geometry& geometry = scenario.geometry;
  const double distance = clear_distance(geometry, beam);
  if (distance <= 0 || scenario.source.orbit || is_continuous(scenario)) return false;
  if (!std::holds_alternative<LayerStack>(geometry.shape)) {
    return distance > std::min(32 * sphere_around(geometry).radius,
                               0x1p14 * finest_width(*geometry_features(scenario)));
  }
  return distance >
         0x1p14 * std::min(extent_of(geometry).finest, finest_width(source_features(scenario)));
}

double slowness_of_flight_in(const Scenario& scenario, const Source& beam) {
  if (scenario.source.flight_in == FlightIn::untimed || scenario.particle == Particle::neutron)
    return 0;
  const std::optional<MaterialIndex> around = scenario.geometry.material_at(spot_of(beam).center);
  const bool is_slowed = around && scenario.source.flight_in == FlightIn::surroundings;
  return (is_slowed ? scenario.materials[*around].optical.n : 1) / speed_of_light(scenario);
}

bool needs_shifted_origin(const Scenario& scenario) {
  if (scenario.eigenvalue && frame_of(scenario).origin != Point{}) return true;
  const std::vector<FineFeature> features = all_features(scenario);
  const auto is_blurred = [&](const FineFeature& feature) {
    if (feature.kind == FineFeature::Kind::layer) return false;
    // Rounding takes up to 2^-21 of a solid's coordinates, and of a cylinder's length, from its
    // thickness.
    double ratio = feature.ratio(Point{});
    if (feature.kind == FineFeature::Kind::solid) {
      const Shape& shape = std::get<SolidSet>(scenario.geometry.shape).solids[feature.number].shape;
      if (const auto* cylinder = std::get_if<Cylinder>(&shape))
        ratio +=
            (length_of(cylinder->to - cylinder->from) + cylinder->radius) / thinnest_width(shape);
    }
    const bool is_wall =
        feature.kind != FineFeature::Kind::spot && feature.kind != FineFeature::Kind::free_path;
    return ratio > (is_wall ? 0x1p11 : 0x1p15);
  };
  const auto is_far = [&](const Source* beam) {
    const bool slants = std::ranges::count(beam->direction, 0) < 2 || !is_parallel(*beam);
    return slants && clear_distance(scenario.geometry, *beam) > 0x1p15 * finest_width(features);
  };
  return std::ranges::any_of(features, is_blurred) ||
         std::ranges::any_of(beams_of(scenario.source), is_far);
}

}  // namespace mcsim
