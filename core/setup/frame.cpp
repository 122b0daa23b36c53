#include "core/setup/frame.hpp"

#include <algorithm>
#include <cmath>
#include <sstream>

#include "core/scenario/spatial/element_mesh.hpp"
#include "core/setup/fine_features.hpp"
#include "core/setup/scales.hpp"

namespace mcsim {
namespace {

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
  const auto of_geometry = geometry_features(scenario);
  std::vector<FineFeature> all = source_features(scenario);
  all.insert(all.end(), of_geometry->begin(), of_geometry->end());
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
    const std::array choices{0.0, best_origin(*of_geometry, axis), best};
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

std::string ratio_text(double ratio) {
  std::ostringstream text;
  text.precision(2);
  text << ratio;
  return text.str();
}

/// Gathers the worst case of each kind of limit.
class PrecisionCheck {
 public:
  explicit PrecisionCheck(const Scenario& scenario)
      : scenario_(scenario),
        frame_(frame_of(scenario)),
        origin_(origin_in(scenario.geometry, frame_)),
        features_(*geometry_features(scenario)) {}

  std::vector<std::string> warnings() && {
    check_aim();
    for (const FineFeature& feature : source_features(scenario_)) features_.push_back(feature);
    check_features();
    for (const Tally& tally : scenario_.tallies) check_bins(tally);
    for (const Detector& detector : scenario_.detectors) check_detector(detector);
    check_mirrors();
    return std::move(warnings_);
  }

 private:
  /// A float rounds by up to 2^-24 of itself, so at this ratio two faces are out by 0.4%.
  static constexpr double largest_ratio = 0x1p15;

  void warn(const std::string& what, double ratio, const std::string& of,
            const std::string& remedy) {
    warnings_.push_back(what + " is too small for single precision: " + of + " is " +
                        ratio_text(ratio) +
                        " times as large, so results that depend on it may be " +
                        (ratio < 0x1p21 ? "off by " + ratio_text(100 * ratio * 0x1p-23) + "%"
                                        : std::string("wholly wrong")) +
                        ". " + remedy);
  }

  void check_features() {
    std::erase_if(features_, [&](const FineFeature& feature) {
      return feature.kind == FineFeature::Kind::layer || feature.ratio(origin_) <= largest_ratio;
    });
    if (features_.empty()) return;
    const FineFeature worst = std::ranges::max(
        features_, {}, [&](const FineFeature& feature) { return feature.ratio(origin_); });
    warn(worst.description(scenario_), worst.ratio(origin_),
         "its distance from the centre that best suits the whole geometry",
         "Model a smaller region around it, make it thicker and less dense, or use layers");
  }

  /// A direction is a float too. Only a source outside the geometry flies in with doubles.
  void check_aim() {
    if (!std::holds_alternative<SolidSet>(scenario_.geometry.shape)) return;
    const Source& beam = *beams_of(scenario_.source).front();
    if (is_distant(scenario_, beam) || std::ranges::count(frame_.vector(beam.direction), 0) == 2)
      return;
    const auto ratio = [&](const FineFeature& feature) {
      if (feature.kind != FineFeature::Kind::solid) return 0.0;
      return length_of(feature.place.min - spot_of(beam).center) /
             std::ranges::max(feature.place.max - feature.place.min);
    };
    const FineFeature worst = std::ranges::max(features_, {}, ratio);
    if (ratio(worst) <= 8 * largest_ratio) return;
    warn(worst.description(scenario_), ratio(worst), "the flight to it from the source",
         "Move the source nearer, or end the world, geometry.solids.0, short of the source");
  }

  /// A bin's two edges move together, so it can be finer than a solid.
  void check_bins(const Tally& tally) {
    for (const Axis& axis : tally.axes) {
      double zero = 0;
      if (axis.kind == AxisKind::t) {
        zero = frame_.epoch;
      } else if (const std::optional<int> number = coordinate_of(axis.kind)) {
        zero = (tally.on_grid ? origin_ : frame_.origin)[*number];
      } else if (axis.kind != AxisKind::r) {
        continue;
      }
      double ratio = 0;
      for (std::uint64_t bin = 0; bin < axis.count; bin += axis.edges.empty() ? axis.count : 1) {
        const double high = axis.edges.empty() ? axis.to : axis.edges[bin + 1];
        ratio = std::max(ratio, std::max(high - zero, zero - axis.edge(bin)) /
                                    (axis.edge(bin + 1) - axis.edge(bin)));
      }
      if (ratio <= 16 * largest_ratio) continue;
      warn("a bin of tallies." + tally.name + ".bins." + std::string(word_for(axis.kind)), ratio,
           "its distance from the zero that the run counts from", "Use wider bins");
    }
  }

  void check_detector(const Detector& detector) {
    const double ratio = length_of(frame_.point(detector.position)) / detector.radius;
    if (ratio <= 4 * largest_ratio) return;
    warn("detectors." + detector.name + ".radius", ratio,
         "its distance from the centre that best suits the geometry", "Use a larger radius");
  }

  /// Each crossing of the cell must take a share of the free path that a float can subtract.
  void check_mirrors() {
    const double ratio = crossings_per_flight(scenario_);
    if (ratio <= 8 * largest_ratio) return;
    warn("the cell between the mirror or periodic faces of geometry.boundaries", ratio,
         "the longest free path", "Use a larger cell, or a void for a material that is nearly one");
  }

  const Scenario& scenario_;
  Frame frame_;
  Point origin_;
  std::vector<FineFeature> features_;
  std::vector<std::string> warnings_;
};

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

bool needs_frame(const Scenario& scenario) {
  if (scenario.eigenvalue && frame_of(scenario).origin != Point{}) return true;
  std::vector<FineFeature> features = source_features(scenario);
  const auto of_geometry = geometry_features(scenario);
  features.insert(features.end(), of_geometry->begin(), of_geometry->end());
  const auto is_blurred = [&](const FineFeature& feature) {
    if (feature.kind == FineFeature::Kind::layer) return false;
    // A solid lost 2^-21 of its coordinates, and of a cylinder's length, from its thickness.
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

std::vector<std::string> precision_warnings(const Scenario& scenario) {
  return PrecisionCheck(scenario).warnings();
}

}  // namespace mcsim
