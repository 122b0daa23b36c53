// From point tallies to the points and images that kernels aim at.
#include <algorithm>
#include <cmath>

#include "core/setup/scales.hpp"
#include "core/setup/views.hpp"

namespace mcsim {
namespace {

double free_path_at(const Scenario& scenario, const Point& point) {
  const std::optional<MaterialIndex> material = scenario.geometry.material_at(point);
  const double rate =
      material ? typical_rates(scenario, scenario.materials[*material]).collision : 0;
  return rate > 0 ? 1 / rate : infinity;
}

/// Takes a point that is just beyond a mirror or periodic face to the one inside that it stands
/// for.
Point folded(const Geometry& geometry, const Point& world) {
  const auto* grid = std::get_if<VoxelGrid>(&geometry.shape);
  Point own = grid != nullptr ? grid->to_grid(world) : world;
  const Box bounds = bounds_of(geometry);
  for (int axis = 0; axis < 3; ++axis) {
    const double inside = std::clamp(own[axis], bounds.min[axis], bounds.max[axis]);
    const double beyond = own[axis] - inside;
    const Boundary face = geometry.boundaries[axis][beyond > 0 ? 1 : 0];
    if (beyond == 0 || lets_out(face)) continue;
    own[axis] = face == Boundary::mirror ? inside - beyond
                                         : bounds.min[axis] + bounds.max[axis] - inside + beyond;
  }
  return grid != nullptr ? grid->to_world(own) : own;
}

/// Whether the sphere has one material, and lies wholly inside or outside each volume source. It is
/// probed at 26 directions and two radii.
bool is_uniform(const Scenario& scenario, const Sphere& sphere) {
  const std::optional<MaterialIndex> material = scenario.geometry.material_at(sphere.center);
  const std::vector<const Source*> beams = beams_of(scenario.source);
  for (int place = 0; place < 54; ++place) {
    const std::array steps{place % 3 - 1, place / 3 % 3 - 1, place / 9 % 3 - 1};
    if (steps == std::array{0, 0, 0}) continue;
    const Point way = normalised({1.0 * steps[0], 1.0 * steps[1], 1.0 * steps[2]});
    const Point probe =
        folded(scenario.geometry, sphere.center + way * (sphere.radius * (place < 27 ? 1 : 0.5)));
    const auto parts = [&](const Source* beam) {
      return beam->shape && contains(*beam->shape, probe) != contains(*beam->shape, sphere.center);
    };
    if (scenario.geometry.material_at(probe) != material || std::ranges::any_of(beams, parts))
      return false;
  }
  return true;
}

/// The distance over which what comes straight from this source changes much, near the point.
double scale_of_source(const Source& beam, const Point& point) {
  const auto [centre, radius] = spot_of(beam);
  const Point offset = point - centre;
  if (beam.map) return std::max(length_of(offset) - radius, std::ranges::min(beam.map->spacing));
  if (beam.type == SourceType::volume)
    return std::max(length_of(offset) - radius, thinnest_width(beam.shape.value()));
  const double from_axis = length_of(cross(offset, normalised(beam.direction)));
  if (is_parallel(beam)) return std::max(from_axis - radius, radius / 4);
  const double spread = beam.type == SourceType::cone ? std::min(beam.half_angle / 30, 1.0) : 1;
  return std::max(from_axis, spread * length_of(offset));
}

/// Returns TallyPoint::radius. Collisions within it must be about evenly spread, for their mean to
/// stand for each. The error that is left is of third order in the radius.
double averaging_radius(const Scenario& scenario, const Point& point) {
  const Extent extent = extent_of(scenario.geometry);
  double radius = std::min(0.1 * free_path_at(scenario, point), 0.1 * extent.whole);
  for (const Source* beam : beams_of(scenario.source))
    radius = std::min(radius, std::max(0.1 * scale_of_source(*beam, point), 1e-6 * extent.finest));
  // On a face no sphere is uniform, but the errors of its two halves nearly cancel.
  const double least = std::min(0.03 * shortest_free_path(scenario), 0.1 * extent.finest);
  while (radius > least && !is_uniform(scenario, {point, radius}))
    radius = std::max(radius / 2, least);
  return radius;
}

ImageAxis image_axis(const Scenario& scenario, const Frame& frame, int axis) {
  const auto [low, high] = scenario.geometry.boundaries[axis];
  const Box bounds = bounds_of(scenario.geometry);
  const double origin = origin_in(scenario.geometry, frame)[axis];
  ImageAxis images{{low == Boundary::mirror, high == Boundary::mirror},
                   {narrow(bounds.min[axis] - origin), narrow(bounds.max[axis] - origin)},
                   0,
                   0};
  if (lets_out(low) || lets_out(high)) return images;
  const double period = (bounds.max[axis] - bounds.min[axis]) * (low == Boundary::mirror ? 2 : 1);
  images.period = narrow(period);
  images.spread = narrow(std::clamp(shortest_free_path(scenario) / period, 0.12, 1000.0));
  return images;
}

}  // namespace

TallyPoints make_points(const Scenario& scenario, const Frame& frame, const Outputs& outputs,
                        const Media& media, TableStore& store) {
  std::vector<TallyPoint> points;
  for (std::size_t i = 0; i < scenario.tallies.size(); ++i) {
    const Tally& tally = scenario.tallies[i];
    if (tally.at.empty() || tally.radius > 0) continue;
    TallyView view = make_tally(scenario, frame, tally, 0, media, store);
    // Kerma has a view for each material, and any other score one for all its points.
    std::map<std::optional<MaterialIndex>, const TallyView*> views;
    const auto view_at = [&](const Point& point) {
      const bool is_kerma = tally.score == Score::kerma;
      const auto [entry, is_new] =
          views.try_emplace(is_kerma ? scenario.geometry.material_at(point) : std::nullopt);
      if (is_new && is_kerma) view.response = make_response(scenario, tally, store, entry->first);
      if (is_new) entry->second = store.keep(std::vector{view});
      return entry->second;
    };
    std::uint64_t first_bin = outputs.tallies[i].first_bin;
    for (const Point& point : tally.at) {
      points.push_back({narrow(frame.point(point)), narrow(averaging_radius(scenario, point)),
                        scenario.geometry.material_at(point) != scenario.geometry.outside,
                        static_cast<std::uint32_t>(first_bin), view_at(point)});
      first_bin += outputs.tallies[i].bins / tally.at.size();
    }
  }
  if (points.empty()) return {};
  return {store.keep(points), count_of(points), image_axis(scenario, frame, 0),
          image_axis(scenario, frame, 1), image_axis(scenario, frame, 2)};
}

}  // namespace mcsim
