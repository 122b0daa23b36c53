// Checks of the geometry, and of where the sources and detectors lie in it.
#include <spdlog/fmt/fmt.h>

#include <algorithm>
#include <cmath>

#include "app/text.hpp"
#include "app/warnings/setup_checks.hpp"
#include "app/warnings/snapping.hpp"
#include "core/setup/frame.hpp"
#include "core/setup/overlaps.hpp"

namespace mcsim::app {
namespace {

Messages buried_detectors(const Scenario& scenario) {
  std::vector<std::string> keys;
  for (const Detector* detector : detectors_off_surface(scenario))
    keys.push_back("detectors." + detector->name);
  const bool can_snap = !std::holds_alternative<CellSet>(scenario.geometry.shape);
  return about(keys,
               fmt::format("the sphere does not reach the surface. A detector takes only "
                           "what leaves the geometry, so it will read 0. Move it {}, or "
                           "score `fluence` for a probe inside",
                           can_snap ? "there, as `snap: true` does" : "onto a `vacuum` boundary"));
}

Messages detectors_on_both_faces(const Scenario& scenario) {
  if (!std::holds_alternative<LayerStack>(scenario.geometry.shape)) return {};
  const double bottom = extent_of(scenario.geometry).whole;
  const auto reaches_both = [&](const Detector& detector) {
    const double z = detector.position[2];
    return !detector.direction && std::max(std::abs(z), std::abs(z - bottom)) < detector.radius;
  };
  return about(detectors_that(scenario, reaches_both),
               "the sphere reaches both faces of the layers, so it reads what is reflected and "
               "what is transmitted together. Give it a `direction` that looks into one face");
}

bool is_smooth(const Geometry& geometry) {
  const auto* grid = std::get_if<VoxelGrid>(&geometry.shape);
  return grid != nullptr && (grid->surface == VoxelSurface::smooth || grid->cuts);
}

Messages apertures_on_steps(const Scenario& scenario) {
  if (is_smooth(scenario.geometry)) return {};
  std::vector<std::string> keys;
  for (const Detector& detector : scenario.detectors) {
    const bool faces_matter = scenario.geometry.fresnel || !detector.direction;
    if (detector.na && faces_matter &&
        has_steps_near(scenario.geometry, {detector.position, detector.radius}))
      keys.push_back("detectors." + detector.name + ".na");
  }
  return about(keys,
               "the surface there is a staircase of voxels, whose faces refract light otherwise "
               "than the slope that they stand for. A fibre can read 50% low, at any voxel size. "
               "Set `surface: smooth` in geometry.voxels");
}

Messages fibres_on_steps(const Scenario& scenario) {
  if (scenario.source.entry == Entry::direct || !scenario.geometry.fresnel ||
      is_smooth(scenario.geometry))
    return {};
  const auto is_on_steps = [&](const Source& source) {
    return source.type == SourceType::fiber &&
           has_steps_near(scenario.geometry, {source.position, source.radius});
  };
  return about(beams_that(scenario, is_on_steps),
               "the fibre meets a staircase of voxels, whose faces reflect and refract its light "
               "otherwise than the slope that they stand for. Set `surface: smooth` in "
               "geometry.voxels, or `entry: direct`");
}

Messages sources_that_miss(const Scenario& scenario) {
  // A helix may start beyond the patient, and a flat field is taken with nothing in the beam.
  if (scenario.source.orbit || (has_score(scenario, Score::image) && !has_cameras(scenario)))
    return {};
  const auto is_astray = [&](const Source& source) { return misses(source, scenario.geometry); };
  return about(beams_that(scenario, is_astray),
               "the beam misses the geometry. Check its `position` and `direction`, and their "
               "units");
}

std::string cavity_remedy(const Scenario& scenario) {
  return fmt::format(
      "`null` is the surroundings, so whatever enters it ends as `escaped` and never reaches the "
      "far wall. Fill it with a material, such as `air: {}`",
      scenario.particle == Particle::optical ? "{n: 1}" : "{}");
}

Messages closed_cavities(const Scenario& scenario, GeometryFacts& facts) {
  const Cavities& cavities = facts.cavities(scenario.geometry);
  if (cavities.voxels == 0) return {};
  return {fmt::format("geometry.voxels: a closed cavity is `null`, as at {} ({} {} in all). {}",
                      format_point(cavities.first), format_count(cavities.voxels),
                      cavities.voxels == 1 ? "voxel" : "voxels", cavity_remedy(scenario))};
}

Messages sources_in_cavities(const Scenario& scenario, GeometryFacts& facts) {
  const auto* grid = std::get_if<VoxelGrid>(&scenario.geometry.shape);
  const auto is_enclosed = [&](const Source& source) {
    return grid != nullptr && facts.cavities(scenario.geometry).contain(*grid, centre_of(source));
  };
  return about(beams_that(scenario, is_enclosed),
               "it lies in a closed `null` cavity, so all that comes back from the walls is lost. "
               "Fill the cavity with a material");
}

/// Light ends at the surroundings by design. Other particles would fly on through them.
Messages hollow_worlds(const Scenario& scenario) {
  const auto* set = std::get_if<SolidSet>(&scenario.geometry.shape);
  if (set == nullptr || scenario.particle == Particle::optical ||
      is_convex(set->solids.front().shape))
    return {};
  return {
      "geometry.solids.0: the world is not convex. Whatever leaves it ends as `escaped`, even if "
      "it would fly on into another part of it. Put a box of air or void before it in the list"};
}

}  // namespace

std::vector<SetupCheck> placement_checks(GeometryFacts& facts) {
  using enum SetupCheck::Scope;
  return {
      {each_point, overlap_warnings},
      {each_source, precision_warnings},
      {each_source, sources_that_miss},
      {each_point, [&](const Scenario& one) { return closed_cavities(one, facts); }},
      {each_source, [&](const Scenario& one) { return sources_in_cavities(one, facts); }},
      {each_point, long_snaps},
      {each_point, buried_detectors},
      {each_point, detectors_on_both_faces},
      {each_point, apertures_on_steps},
      {each_source, fibres_on_steps},
      {each_point, hollow_worlds},
  };
}

}  // namespace mcsim::app
