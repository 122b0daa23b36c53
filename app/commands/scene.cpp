#include "app/commands/scene.hpp"

#include <algorithm>

#include "core/scenario/study.hpp"
#include "core/setup/anatomy.hpp"
#include "core/setup/cameras.hpp"
#include "core/setup/mass_table.hpp"
#include "core/setup/masses.hpp"
#include "core/setup/source_rays.hpp"

namespace mcsim::app {
namespace {

/// The corners of a box in the coordinates of `bounds_of`, with x fastest, in the world.
std::vector<Point> world_corners(const Box& box, const VoxelGrid* grid) {
  std::vector<Point> corners;
  for (unsigned number = 0; number < 8; ++number) {
    const Point corner = weighing::corner_of(box, number);
    corners.push_back(grid ? grid->to_world(corner) : corner);
  }
  return corners;
}

Json describe_geometry(const Scenario& scenario) {
  const Geometry& geometry = scenario.geometry;
  const auto* grid = std::get_if<VoxelGrid>(&geometry.shape);
  constexpr std::array kinds{"layers", "voxels", "solids", "tetrahedra", "cells"};
  static_assert(kinds.size() == std::variant_size_v<decltype(geometry.shape)>);
  Json reply{
      {"kind", kinds[geometry.shape.index()]},
      {"corners", world_corners(bounds_of(geometry), grid)},
      {"regions", geometry.regions.names},
      {"has_maps", grid && (grid->maps.are_given() || !grid->ct.empty())},
      {"is_cut", grid && (grid->surface == VoxelSurface::smooth || !grid->given_cuts.empty())},
      {"layers", Json::array()}};
  if (grid) reply["spacing"] = grid->spacing;
  if (const auto* stack = std::get_if<LayerStack>(&geometry.shape)) {
    for (const auto& [material, thickness] : stack->layers)
      reply["layers"].push_back({material, thickness});
  }
  if (geometry.outside) reply["outside"] = scenario.materials[*geometry.outside].name;
  for (const Material& material : scenario.materials) {
    const auto [mua, mus, g, n] = material.optical;
    reply["materials"].push_back(material.name);
    reply["properties"].push_back({mua, mus, g, n, material.xray.density});
  }
  return reply;
}

Json describe_beams(const Scenario& scenario) {
  constexpr std::uint64_t most_views = 2000;
  const std::vector<ListedBeam> beams = list_beams(scenario);
  const std::size_t rays = std::clamp<std::size_t>(4096 / beams.size(), 16, 1024);
  Json all;
  for (const auto& [source, name, whole, beam] : beams) {
    const Pose motion = motion_of(scenario, *whole);
    Json entry{{"name", name},
               {"source", source},
               {"position", motion.outer_point(centre_of(*beam))},
               {"direction", motion.outer_vector(normalised(beam->direction))}};
    for (const auto& [start, direction] : sample_rays(scenario, *beam, rays)) {
      entry["starts"].push_back(motion.outer_point(start));
      entry["directions"].push_back(motion.outer_vector(direction));
    }
    const std::uint64_t views = whole->orbit ? whole->orbit->views : 0;
    for (std::uint64_t view = 0; view < views; view += 1 + views / most_views)
      entry["orbit"].push_back(whole->orbit->motion_to(view).outer_point(centre_of(*beam)));
    all.push_back(std::move(entry));
  }
  return all;
}

Json describe_detector(const Detector& detector) {
  Json entry{
      {"name", detector.name},     {"position", detector.position},
      {"radius", detector.radius}, {"inner_radius", detector.inner_radius},
      {"size", detector.size},     {"sides", across(detector.direction.value_or(world_axes[2]))}};
  if (detector.direction) entry["direction"] = normalised(*detector.direction);
  return entry;
}

/// A panel that follows the source has a place for each source.
Json describe_panel(const Scenario& scenario, const Tally& tally, const Panel& panel) {
  Json entry{{"name", tally.name}};
  const auto add = [&](const Source& source) {
    const Pose pose = pose_of(panel, source, motion_of(scenario, source));
    const double u = panel.size[0] / 2, v = panel.size[1] / 2;
    entry["corners"].push_back(std::array{pose.outer_point({-u, -v, 0}),
                                          pose.outer_point({u, -v, 0}), pose.outer_point({u, v, 0}),
                                          pose.outer_point({-u, v, 0})});
  };
  if (scenario.sources.empty()) add(scenario.source);
  for (const NamedSource& named : scenario.sources) add(named.source);
  return entry;
}

/// An outline has no surface to focus on, so it gives only a focus that the scenario states.
Json describe_camera(const Scenario& scenario, const Tally& tally, const Camera& camera) {
  Json entry{{"name", tally.name},
             {"position", camera.position},
             {"axes", pose_of(camera).axes},
             {"size", camera.size},
             {"is_parallel", camera.projection == Projection::orthographic},
             {"aperture", camera.aperture.value_or(0)},
             {"sine", camera.na.value_or(0) / index_at(scenario, camera)}};
  if (camera.focus) {
    entry["focus"] = *camera.focus;
  } else if (is_whole(scenario.geometry)) {
    entry["focus"] = camera_scene(scenario, camera).focus;
  }
  return entry;
}

/// Along an axis that has no bins, a tally reaches as far as the geometry.
Json describe_tally(const Geometry& geometry, const Tally& tally) {
  Json entry{{"name", tally.name}};
  if (!tally.at.empty()) entry["points"] = tally.at;
  if (std::ranges::none_of(tally.axes, is_spatial, &Axis::kind)) return entry;
  const auto* grid = std::get_if<VoxelGrid>(&geometry.shape);
  Box box = bounds_of(geometry);
  if (grid && !tally.on_grid)
    box = Pose{grid->origin, grid->axes}.outer_box({{}, box.max - box.min});
  for (const Axis& axis : tally.axes) {
    const double low = axis.edge(0), high = axis.edge(axis.count);
    if (const auto along = coordinate_of(axis.kind)) {
      box.min[*along] = low;
      box.max[*along] = high;
    } else if (axis.kind == AxisKind::r) {
      box.min[0] = box.min[1] = -high;
      box.max[0] = box.max[1] = high;
    }
  }
  if (std::holds_alternative<LayerStack>(geometry.shape)) {
    if (tally.score == Score::reflectance) box.max[2] = box.min[2];
    if (tally.score == Score::transmittance) box.min[2] = box.max[2];
  }
  entry["corners"] = world_corners(box, tally.on_grid ? grid : nullptr);
  return entry;
}

}  // namespace

Json describe_study(const NamedScenario& run) {
  const Scenario& study = run.scenario;
  Json axes = Json::array();
  for (std::size_t i = 0; study.sweep && i < study.sweep->axes.size(); ++i) {
    const SweepAxis& axis = study.sweep->axes[i];
    const auto own = std::ranges::find(axis.columns, axis.name, &SweepColumn::name);
    Json entry{{"name", axis.name}, {"size", axis.size()}};
    if (own != axis.columns.end()) entry["values"] = own->values;
    axes.push_back(entry);
  }
  std::vector<std::string> sources;
  sources.reserve(study.sources.size());
  for (const NamedSource& source : study.sources) sources.push_back(source.name);
  return {{"name", run.name},
          {"particle", word_for(study.particle)},
          {"unit", study.length_unit.name},
          {"axes", axes},
          {"sources", sources},
          {"whole", is_whole(study.geometry)},
          {"sweeps_geometry", sweeps_key(study, "geometry.")}};
}

Json describe_scene(const Scenario& scenario) {
  Json scene = describe_geometry(scenario);
  scene["beams"] = describe_beams(scenario);
  for (const char* list : {"detectors", "panels", "cameras", "tallies"})
    scene[list] = Json::array();
  for (const Detector& detector : scenario.detectors)
    scene["detectors"].push_back(describe_detector(detector));
  for (const Tally& tally : scenario.tallies) {
    if (tally.panel) {
      scene["panels"].push_back(describe_panel(scenario, tally, *tally.panel));
    } else if (tally.camera) {
      scene["cameras"].push_back(describe_camera(scenario, tally, *tally.camera));
    } else {
      scene["tallies"].push_back(describe_tally(scenario.geometry, tally));
    }
  }
  return scene;
}

Json describe_amounts(const Scenario& scenario) {
  Json reply;
  for (const AxisKind kind : {AxisKind::material, AxisKind::region}) {
    const auto [volumes, masses] = amounts_by(scenario, kind);
    reply[std::string(word_for(kind))] = {{"volumes", volumes}, {"masses", masses}};
  }
  return reply;
}

}  // namespace mcsim::app
