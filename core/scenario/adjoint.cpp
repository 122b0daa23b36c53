#include "core/scenario/adjoint.hpp"

#include <algorithm>
#include <cmath>
#include <numbers>

#include "core/scenario/host_functions.hpp"

namespace mcsim {
namespace {

/// Points that cover a ring or a rectangle evenly, as offsets from its centre.
std::vector<Point> points_across(const Detector& outline, const Point& axis, int count) {
  constexpr double golden_share = std::numbers::phi - 1;
  const auto [u, v] = across(axis);
  const double inner = outline.inner_radius * outline.inner_radius;
  std::vector<Point> points;
  for (int point = 0; point < count; ++point) {
    const double first = (point + 0.5) / count;
    const double second = std::fmod(0.5 + (point - (count - 1) / 2.0) * golden_share + count, 1);
    if (outline.size.empty()) {
      const double radius = std::sqrt(inner + first * (outline.radius * outline.radius - inner));
      const Pose turn = Motion{Rotation{axis, 360 * second}}.pose();
      points.push_back(turn.outer_vector(u) * radius);
    } else {
      points.push_back(u * ((first - 0.5) * outline.size[0]) +
                       v * ((second - 0.5) * outline.size[1]));
    }
  }
  return points;
}

/// Moves a disk back from the surface until none of it is in a bump or a step, where its light
/// would start without being refracted.
void lift_off_surface(const Geometry& geometry, Source& disk) {
  constexpr int samples = 64, steps = 64;
  Detector outline;
  outline.radius = disk.radius;
  const std::vector<Point> offsets = points_across(outline, disk.direction, samples);
  const Point start = disk.position, back = disk.direction * (-disk.radius / steps);
  const auto is_buried = [&](const Point& offset) {
    const Point point = disk.position + offset + back * 1e-3;
    if (std::holds_alternative<LayerStack>(geometry.shape))
      return point[2] > 0 && point[2] < extent_of(geometry).whole;
    return geometry.material_at(point) != geometry.outside;
  };
  for (int step = 1; step <= steps && std::ranges::any_of(offsets, is_buried); ++step)
    disk.position = start + back * step;
}

/// One of the cones of even brightness that add up to the cosine law, in equal steps of the cosine.
Source cone_within(Source spot, double sine, int cone, int cones) {
  const double least = std::sqrt(1 - sine * sine), step = (1 - least) / cones;
  const double cosine = least + cone * step;
  spot.type = SourceType::cone;
  spot.half_angle = portable_angle(std::sqrt(1 - cosine * cosine), cosine) * degrees_per_radian;
  spot.weight = (1 - cosine) * (cone == 0 ? least + step / 2 : step);
  return spot;
}

/// The spots, which emit by the cosine law, as one source that keeps within the aperture.
Source within_aperture(const std::vector<Source>& spots, double sine) {
  if (spots.size() == 1 && sine >= 1) return spots.front();
  const int cones = static_cast<int>(std::min<std::size_t>(16, max_mixed_sources / spots.size()));
  Source whole;
  for (const Source& spot : spots) {
    if (sine >= 1) whole.mix.push_back(spot);
    for (int cone = 0; cone < cones && sine < 1; ++cone)
      whole.mix.push_back(cone_within(spot, std::max(sine, 1e-6), cone, cones));
  }
  double total = 0;
  for (const Source& part : whole.mix) total += part.weight;
  for (Source& part : whole.mix) part.weight /= total;
  whole.position = spots.front().position;
  return whole;
}

/// Where the detector's light leaves the surface: one disk, or points over another outline.
std::vector<Source> spots_of(const Geometry& geometry, const Surface& surface,
                             const Detector& detector) {
  constexpr int outline_points = 128;
  const bool is_tip = detector.type == DetectorType::fiber;
  const auto spot_at = [&](const Point& point) {
    const SurfacePoint on = surface.nearest(point).value_or(SurfacePoint{point, {0, 0, 1}});
    Source spot;
    spot.type = SourceType::diffuse;
    spot.position = is_tip ? point : on.position;
    spot.direction = normalised(is_tip || detector.na ? detector.direction.value_or(on.direction)
                                                      : on.direction);
    return spot;
  };
  Source disk = spot_at(detector.position);
  const double gap = length_of(disk.position - detector.position);
  if (gap >= detector.radius) return {};
  if (detector.inner_radius == 0 && detector.size.empty()) {
    disk.radius = std::sqrt(detector.radius * detector.radius - gap * gap);
    lift_off_surface(geometry, disk);
    return {disk};
  }
  std::vector<Source> spots;
  const Point axis = normalised(detector.direction.value_or(disk.direction));
  for (const Point& offset : points_across(detector, axis, outline_points))
    spots.push_back(spot_at(detector.position + offset));
  return spots;
}

}  // namespace

std::optional<Source> adjoint_source(const Scenario& scenario, const Surface* surface,
                                     const Detector& detector) {
  Source source;
  source.position = detector.position;
  if (surface) {
    const std::vector<Source> spots = spots_of(scenario.geometry, *surface, detector);
    if (spots.empty()) return std::nullopt;
    source = within_aperture(
        spots, detector.na ? *detector.na / index_at_source(scenario, spots.front()) : 1);
  }
  source.flight_in = FlightIn::untimed;
  // All the sources of a study give results in the same units.
  if (const auto strength = strength_of(scenario.source, 1))
    (strength->is_power ? source.power : source.pulse_energy) = 1;
  return source;
}

}  // namespace mcsim
