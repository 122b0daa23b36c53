#include "core/setup/cameras.hpp"

#include <algorithm>
#include <cmath>
#include <functional>
#include <optional>

#include "core/kernel/geometry/optical_depth.hpp"
#include "core/setup/even_points.hpp"
#include "core/setup/scales.hpp"

namespace mcsim {
namespace {

/// Where a camera's ray first meets a face that refracts it, or matter that is not clear.
struct Sighting {
  double distance;
  Vec3<float> direction;
  Vec3<float> normal;  ///< It points outward.
  float index;         ///< This is the refractive index behind the face.
};

using SightingFinder = std::function<std::optional<Sighting>(const Point&, const Point&)>;

/// Points and directions are in the kernel's frame.
template <class Geometry>
std::optional<Sighting> first_sighting(const Geometry& geometry, const Scenario& scenario,
                                       const Media& media, float index, const Point& from,
                                       const Point& toward) {
  using Math = PortableMath;
  const Vec3<float> direction = narrow(toward);
  typename Geometry::template Location<float> location{};
  const Approach<float> approach =
      geometry.template start<Math>(true, location, narrow(from), direction);
  if (approach.missed != 0 || !approach.outside) return std::nullopt;
  double distance = approach.distance;
  for (std::uint32_t steps = 0; steps < most_ray_steps; ++steps) {
    const auto face = geometry.template reach_face<Math>(true, location, direction);
    if (steps > 0 && has(face.kind, face::leaves | face::mirrors | face::wraps)) break;
    const HostMedium& beyond = media[face.medium()];
    const float next = scenario.geometry.fresnel ? beyond.n : 1;
    if (next != index || beyond.mua + beyond.mus > 0)
      return Sighting{distance, direction, face.normal(direction) * -1.F, next};
    geometry.enter(true, location, face);
    const float length =
        geometry.template distance_to_face<Math>(true, location, direction, endless);
    if (!(length < endless)) break;
    geometry.move(location, direction, length);
    distance += length;
  }
  return std::nullopt;
}

/// Returns the flat faces that a good share of the rays meet, the commonest first, and adds those
/// rays to `covered`. Each face costs every collision a little, so there are few.
std::vector<Pane> panes_among(std::vector<Sighting> refracted, float index, std::size_t& covered) {
  constexpr std::size_t most_panes = 3;
  const std::size_t least = std::max<std::size_t>(refracted.size() / 32, 3);
  const auto count_like = [&](const Sighting& one) {
    return static_cast<std::size_t>(std::ranges::count_if(refracted, [&](const Sighting& other) {
      return Pane::are_parallel(one.normal, other.normal);
    }));
  };
  std::vector<Pane> panes;
  while (panes.size() < most_panes && !refracted.empty()) {
    // The rays are spread evenly in any order, so the first few stand for all.
    const auto tried = std::span(refracted).first(std::min<std::size_t>(refracted.size(), 64));
    const Sighting best = *std::ranges::max_element(tried, {}, count_like);
    if (count_like(best) < least) break;
    const float cosine = -dot(best.direction, best.normal);
    const auto bent = fresnel<PortableMath>(index, best.index, cosine);
    const Vec3<float> across = along(best.direction, best.normal, cosine) * -bent.sine_ratio;
    panes.push_back(
        {best.normal, unit<PortableMath>(along(across, best.normal, max(bent.cosine, 0.1F)))});
    covered += std::erase_if(refracted,
                             [&](const Sighting& other) { return panes.back().has(other.normal); });
  }
  return panes;
}

CameraScene scene_from(const SightingFinder& find, const Camera& camera, const Pose& lens,
                       float index, double size) {
  constexpr int rays = 1024;
  const auto on_axis = find(lens.origin, lens.axes[2]);
  CameraScene scene{camera.focus.value_or(on_axis ? on_axis->distance : size), 0, 0, {}};
  const bool is_parallel = camera.projection == Projection::orthographic;
  std::vector<Sighting> refracted;
  std::size_t met = 0;
  double depths = 0;
  for (int ray = 0; ray < rays; ++ray) {
    // A regular grid would put many rays on one line of a cylinder, which would then seem flat.
    const auto [u, v] = even_point(ray);
    const Point offset{(u - 0.5) * camera.size[0], (v - 0.5) * camera.size[1], 0};
    const Point toward = is_parallel
                             ? lens.axes[2]
                             : normalised(lens.outer_vector({offset[0], offset[1], scene.focus}));
    const auto sighting = find(is_parallel ? lens.outer_point(offset) : lens.origin, toward);
    if (!sighting) continue;
    ++met;
    depths += sighting->distance * dot(toward, lens.axes[2]);
    if (sighting->index != index) refracted.push_back(*sighting);
  }
  if (!camera.focus && !on_axis && met > 0) scene.focus = depths / static_cast<double>(met);
  std::size_t covered = met - refracted.size();
  // The rays may all miss what is clear, or far smaller than the field.
  const bool is_matched = covered > 0 || met == 0;
  scene.panes = panes_among(std::move(refracted), index, covered);
  // Light that nothing refracts needs no pane, but only a pane sends estimates.
  const Vec3<float> back = narrow(lens.axes[2] * -1);
  if (scene.panes.empty() && is_matched) scene.panes.push_back({back, back});
  scene.filled = static_cast<double>(met) / rays;
  scene.estimated = static_cast<double>(covered) / rays;
  return scene;
}

std::uint32_t medium_around(const Scenario& scenario, const Camera& camera) {
  std::optional<MaterialIndex> side;
  if (const auto* stack = std::get_if<LayerStack>(&scenario.geometry.shape))
    side = camera.position[2] <= 0 ? stack->above : stack->below;
  return surroundings(scenario, side);
}

/// A source on a face sends no next-event estimates, since each of its rays has a medium of its
/// own.
bool is_clear_of_faces(const Scenario& scenario, const Point& point) {
  const double step = 1e-3 * std::min(extent_of(scenario.geometry).finest, 1.0);
  const auto material = scenario.geometry.material_at(point);
  const auto* grid = std::get_if<VoxelGrid>(&scenario.geometry.shape);
  if (grid != nullptr && (grid->maps.n.values || grid->cuts)) return false;
  return std::ranges::all_of(world_axes, [&](const Point& axis) {
    return scenario.geometry.material_at(point + axis * step) == material &&
           scenario.geometry.material_at(point - axis * step) == material;
  });
}

bool emits_evenly(const Scenario& scenario) {
  if (scenario.source.polarisation.value_or(SourcePolarisation{}) != SourcePolarisation{})
    return false;
  return std::ranges::all_of(beams_of(scenario.source), [&](const Source* beam) {
    return !beam->spread &&
           (beam->type == SourceType::volume ||
            (beam->type == SourceType::isotropic && is_clear_of_faces(scenario, beam->position)));
  });
}

/// Also adds the direction `ahead` of each of its panes to `pane_directions`, if it is not there.
CameraView make_camera(const Scenario& scenario, const Frame& frame, const Tally& tally,
                       std::vector<Vec3<float>>& pane_directions, TableStore& store) {
  const Camera& camera = tally.camera.value();
  CameraScene scene = camera_scene(scenario, camera);
  // An estimate does not know its path in each material, which a derivative needs.
  if (!camera.next_event || !tally.derivatives.empty()) scene.panes.clear();
  for (const Pane& pane : scene.panes) {
    const auto is_same = [&](const Vec3<float>& one) { return widen(one) == widen(pane.ahead); };
    if (std::ranges::none_of(pane_directions, is_same)) pane_directions.push_back(pane.ahead);
  }
  Pose focal_plane = pose_of(camera);
  focal_plane.origin = focal_plane.outer_point({0, 0, scene.focus});
  const double sine = std::min(camera.na.value_or(0) / index_at(scenario, camera), 1.0);
  const double cosine = std::sqrt(1 - sine * sine);
  const double radius =
      camera.aperture ? *camera.aperture / 2 : scene.focus * sine / std::max(cosine, 1e-6);
  return {.place = in_frame(frame, focal_plane),
          .focus = narrow(scene.focus),
          .lens_radius =
              camera.projection == Projection::perspective ? narrow(std::max(radius, 1e-12)) : 0,
          .versine = narrow(sine * sine / (1 + cosine)),
          .surroundings = medium_around(scenario, camera),
          .u = pixel_filter(camera, 0, store),
          .v = pixel_filter(camera, 1, store),
          .measure = {},
          .panes = store.keep(scene.panes),
          .pane_count = count_of(scene.panes)};
}

}  // namespace

Pose pose_of(const Camera& camera) {
  Source facing;
  facing.direction = camera.direction;
  return {camera.position, axes_of(facing, camera.up)};
}

double index_at(const Scenario& scenario, const Camera& camera) {
  return index_of_surroundings(scenario, medium_around(scenario, camera));
}

CameraScene camera_scene(const Scenario& scenario, const Camera& camera) {
  const Frame frame = frame_of(scenario);
  const Pose world = pose_of(camera);
  const Pose lens{
      frame.point(world.origin),
      {frame.vector(world.axes[0]), frame.vector(world.axes[1]), frame.vector(world.axes[2])}};
  const float index = scenario.geometry.fresnel ? narrow(index_at(scenario, camera)) : 1;
  Media media = media_of(scenario);
  HostTables tables;
  SightingFinder find;
  with_geometry(scenario, frame, media, tables, [&](const auto& geometry) {
    find = [&, own = without_beam(geometry)](const Point& from, const Point& toward) {
      return first_sighting(own, scenario, media, index, from, toward);
    };
  });
  return scene_from(find, camera, lens, index, std::max(length_of(lens.origin), 1e-6));
}

Cameras make_cameras(const Scenario& scenario, const Frame& frame, const Outputs& outputs,
                     const Media& media, TableStore& store) {
  if (!has_cameras(scenario)) return {};
  std::vector<CameraView> views;
  std::vector<Vec3<float>> pane_directions;
  for (std::size_t number = 0; number < scenario.tallies.size(); ++number) {
    if (!scenario.tallies[number].camera) continue;
    views.push_back(make_camera(scenario, frame, scenario.tallies[number], pane_directions, store));
    views.back().measure = make_measure(scenario, std::span(&scenario, 1), frame, number,
                                        outputs.tallies[number], media, store);
  }
  const bool is_stack = std::holds_alternative<LayerStack>(scenario.geometry.shape);
  return {store.keep(views),
          count_of(views),
          store.keep(pane_directions),
          count_of(pane_directions),
          pane_directions.empty() ? Vec3<float>{} : pane_directions.front(),
          is_stack ? 0 : narrow(4e-5 * extent_of(scenario.geometry).whole),
          emits_evenly(scenario)};
}

}  // namespace mcsim
