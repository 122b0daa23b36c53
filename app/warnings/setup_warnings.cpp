#include <spdlog/fmt/fmt.h>

#include <algorithm>
#include <cmath>
#include <functional>
#include <map>
#include <set>

#include "app/log.hpp"
#include "app/progress.hpp"
#include "app/text.hpp"
#include "app/warnings/geometry_facts.hpp"
#include "app/warnings/setup_checks.hpp"
#include "app/warnings/snapping.hpp"
#include "app/warnings/warnings.hpp"
#include "core/scenario/study.hpp"
#include "core/setup/fine_features.hpp"
#include "core/setup/frame.hpp"

namespace mcsim::app {
namespace {

std::string point_text(const Point& point) {
  return fmt::format("[{:.4g}, {:.4g}, {:.4g}]", point[0] + 0.0, point[1] + 0.0, point[2] + 0.0);
}

Messages jacobians_by_time(const Scenario& scenario) {
  const auto is_timed = [](const Tally& tally) {
    return tally.score == Score::jacobian && has_axis(tally, AxisKind::t);
  };
  return about(tallies_that(scenario, is_timed),
               "a Jacobian's `t` is the time at which light passes a bin, not the time at which it "
               "arrives, so it is no time gate. For gates, bin by `arrival`");
}

Messages exits_with_no_face(const Scenario& scenario) {
  if (has_face_across_z(scenario.geometry)) return {};
  const auto scores_exits = [](const Tally& tally) {
    return tally.score == Score::reflectance || tally.score == Score::transmittance;
  };
  const bool has_cells = std::holds_alternative<CellSet>(scenario.geometry.shape);
  return about(tallies_that(scenario, scores_exits),
               fmt::format("reflectance and transmittance take only what leaves by a flat face "
                           "toward -z or +z. {}, so they read 0 however much leaves. Use `score: "
                           "escape`, or `detectors`",
                           has_cells ? "No `vacuum` boundary of the cells is such a plane"
                                     : "The first of geometry.solids has none"));
}

/// Whether the fluence of this source is infinite at the point.
bool is_singular_at(const Source& source, const Point& point) {
  if (spot_of(source).radius > 0) return false;
  const double distance =
      is_parallel(source) ? distance_from_ray(source, point) : length_of(point - source.position);
  return distance <= 1e-6 * (length_of(point) + length_of(source.position));
}

Messages points_on_sources(const Scenario& scenario) {
  const auto has_such_point = [&](const Tally& tally) {
    return tally.radius == 0 && std::ranges::any_of(tally.at, [&](const Point& point) {
             return !emitters_that(scenario, [&](const Source& source) {
                       return is_singular_at(source, point);
                     }).empty();
           });
  };
  return about(tallies_that(scenario, has_such_point),
               "a point lies on a pencil beam or at a point source, where the true fluence is "
               "infinite, so its value means nothing. Move the point, or give the source a width, "
               "as `type: disk` has");
}

Messages points_beyond_gaps(const Scenario& scenario) {
  const Geometry& geometry = scenario.geometry;
  const auto* grid = std::get_if<VoxelGrid>(&geometry.shape);
  const auto is_outside = [&](const Point& point) { return !geometry.material_at(point); };
  const auto keys = tallies_that(scenario, [&](const Tally& tally) {
    return tally.radius == 0 && std::ranges::any_of(tally.at, is_outside);
  });
  if (keys.empty() || grid == nullptr || std::ranges::count(*grid->cells.values, 0) == 0) return {};
  return about(keys,
               "a point lies outside a grid that has `null` voxels. A ray ends its passage at the "
               "first of them, so matter beyond a gap does not shield the point. Give the gaps a "
               "material, such as air");
}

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
  std::vector<std::string> keys;
  for (const Detector& detector : scenario.detectors) {
    const double z = detector.position[2];
    if (!detector.direction && std::max(std::abs(z), std::abs(z - bottom)) < detector.radius)
      keys.push_back("detectors." + detector.name);
  }
  return about(keys,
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
  return about(emitters_that(scenario, is_on_steps),
               "the fibre meets a staircase of voxels, whose faces reflect and refract its light "
               "otherwise than the slope that they stand for. Set `surface: smooth` in "
               "geometry.voxels, or `entry: direct`");
}

Messages sources_that_miss(const Scenario& scenario) {
  // A helix may start beyond the patient, and a flat field is taken with nothing in the beam.
  if (scenario.source.orbit || (has_score(scenario, Score::image) && !has_cameras(scenario)))
    return {};
  const auto is_wide = [&](const Source& source) { return misses(source, scenario.geometry); };
  return about(emitters_that(scenario, is_wide),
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
                      point_text(cavities.first), format_count(cavities.voxels),
                      cavities.voxels == 1 ? "voxel" : "voxels", cavity_remedy(scenario))};
}

Messages sources_in_cavities(const Scenario& scenario, GeometryFacts& facts) {
  const auto* grid = std::get_if<VoxelGrid>(&scenario.geometry.shape);
  const auto is_enclosed = [&](const Source& source) {
    return grid != nullptr && facts.cavities(scenario.geometry).hold(*grid, centre_of(source));
  };
  return about(emitters_that(scenario, is_enclosed),
               "it lies in a closed `null` cavity, so all that comes back from the walls is lost. "
               "Fill the cavity with a material");
}

/// Where no history scatters, none shows what scattered light would add.
Messages slopes_without_scattering(const Scenario& scenario) {
  const auto* grid = std::get_if<VoxelGrid>(&scenario.geometry.shape);
  if (grid != nullptr && (grid->maps.mus.values || grid->maps.musp.values)) return {};
  const std::vector<bool> is_used = materials_named(scenario.geometry, scenario.materials.size());
  std::string clear;
  for (std::size_t number = 0; number < is_used.size(); ++number) {
    const Material& material = scenario.materials[number];
    if (is_used[number] && material.optical.mus == 0 && clear.size() < 60)
      clear += (clear.empty() ? "'" : ", '") + material.name + "'";
  }
  if (clear.empty()) return {};
  return about(tallies_that(scenario,
                            [](const Tally& tally) {
                              return tally.has_derivative(Coefficient::mus) ||
                                     tally.of == Coefficient::mus;
                            }),
               "mus is 0 in " + clear +
                   ", so the derivative by it there counts only the light that "
                   "scattering would take away, and not what it would add. Give a small `mus` if "
                   "you need it");
}

Messages delays_without_motion(const Scenario& scenario) {
  const auto moves = [](const Material& material) {
    return material.brownian > 0 || material.flow > 0;
  };
  if (std::ranges::any_of(scenario.materials, moves)) return {};
  return about(tallies_that(scenario, [](const Tally& tally) { return !tally.delays.empty(); }),
               "no material has a `brownian` or a `flow`, so g1 is 1 at every delay");
}

Messages probes_at_surface(const Scenario& scenario) {
  const auto sticks_out = [&](const Tally& tally) {
    const auto is_outside = [&](const Point& point) {
      const std::optional<MaterialIndex> material = scenario.geometry.material_at(point);
      const auto* stack = std::get_if<LayerStack>(&scenario.geometry.shape);
      if (stack != nullptr) return point[2] < 0 || point[2] > extent_of(scenario.geometry).whole;
      return material == scenario.geometry.outside;
    };
    return tally.radius > 0 && std::ranges::any_of(tally.at, [&](const Point& centre) {
             return std::ranges::any_of(world_axes, [&](const Point& axis) {
               return is_outside(centre + axis * (0.99 * tally.radius)) ||
                      is_outside(centre - axis * (0.99 * tally.radius));
             });
           });
  };
  return about(
      tallies_that(scenario, sticks_out),
      "a probe's sphere is partly outside the geometry, where the fluence counts as 0. Move it "
      "deeper, or give it a smaller `radius`");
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

Messages doses_without_gammas(const Scenario& scenario) {
  if (!is_continuous(scenario)) return {};
  return about(tallies_that(scenario, is_dose),
               "this dose is of neutrons only. The gamma rays of capture, inelastic scattering and "
               "fission are not followed, and behind water or concrete they can give more");
}

/// `size` is laid across a beam by one rule near the y axis and by another elsewhere, so a field
/// that goes round the z axis turns by a right angle on the way. Only a whole study shows that.
class TurningFields {
 public:
  void look_at(const Scenario& scenario, const std::string& where) {
    for (const auto& [key, source] : emitters_of(scenario)) {
      if (!source->size || source->up) continue;
      const auto [width, height] = *source->size;
      if (width == height && source->type != SourceType::pattern) continue;
      const Point direction = normalised(source->direction);
      const double along_y = std::abs(direction[1]);
      const bool near_y = along_y >= 0.9;  // As in `across`.
      std::optional<View>& kept = views_[*source->size][near_y ? 1 : 0];
      const double gap = std::abs(along_y - 0.9);
      if (!kept || gap < kept->gap) kept = View{key + ".size" + where, direction, gap};
    }
  }

  void log() const {
    for (const auto& [size, views] : views_) {
      if (!views[0] || !views[1]) continue;
      const Point pivot = normalised(cross(views[0]->direction, views[1]->direction));
      const Point before = across(views[0]->direction)[0], after = across(views[1]->direction)[0];
      if (std::abs(std::abs(dot(before, pivot)) - std::abs(dot(after, pivot))) < 0.5) continue;
      return log_warning(fmt::format(
          "{} has its width along {}, but {} along {}: the sides of a field turn when its "
          "direction comes within 26 degrees of the y axis. Give `up`, the direction of the "
          "field's height",
          views[0]->key, point_text(before), views[1]->key, point_text(after)));
    }
  }

 private:
  struct View {
    std::string key;
    Point direction;
    double gap;  ///< From where the rule changes.
  };
  /// For each size, the view nearest to that change under each rule.
  std::map<std::array<double, 2>, std::array<std::optional<View>, 2>> views_;
};

/// One kind of fault, and its first few messages among all the cases.
class Check {
 public:
  enum Scope { each_point, each_source };

  Check(Scope scope, std::function<Messages(const Scenario&)> find)
      : scope_(scope), find_(std::move(find)) {}

  void look_at(const Scenario& scenario, const std::string& where) {
    if (scope_ == each_point && scenario.source_number > 0) return;
    for (const std::string& message : find_(scenario)) {
      if (seen_.insert(message).second && shown_.size() < most_shown)
        shown_.push_back(message + where);
    }
  }

  void log() const {
    const std::size_t more = seen_.size() - shown_.size();
    for (const std::string& message : shown_) {
      const bool counts_rest = more > 0 && &message == &shown_.back();
      log_warning(counts_rest ? fmt::format("{} (and {} more like it)", message, more) : message);
    }
  }

 private:
  static constexpr std::size_t most_shown = 2;

  Scope scope_;
  std::function<Messages(const Scenario&)> find_;
  std::set<std::string> seen_;
  Messages shown_;
};

/// Every check before a run. One for `each_source` finds that source in Scenario::source.
std::vector<Check> all_checks(GeometryFacts& facts) {
  return {
      {Check::each_source, precision_warnings},
      {Check::each_source, sources_that_miss},
      {Check::each_source, empty_images},
      {Check::each_point, [&](const Scenario& one) { return closed_cavities(one, facts); }},
      {Check::each_source, [&](const Scenario& one) { return sources_in_cavities(one, facts); }},
      {Check::each_point, warnings_of_snapping},
      {Check::each_point, buried_detectors},
      {Check::each_point, detectors_on_both_faces},
      {Check::each_point, apertures_on_steps},
      {Check::each_source, fibres_on_steps},
      {Check::each_source, points_on_sources},
      {Check::each_point, points_beyond_gaps},
      {Check::each_point, exits_with_no_face},
      {Check::each_point, jacobians_by_time},
      {Check::each_point, false_pulse_heights},
      {Check::each_source, missing_bremsstrahlung},
      {Check::each_source, bins_within_electron_range},
      {Check::each_point, hollow_worlds},
      {Check::each_point, doses_without_gammas},
      {Check::each_point, slopes_without_scattering},
      {Check::each_point, delays_without_motion},
      {Check::each_point, probes_at_surface},
      {Check::each_point, doubtful_cameras},
      {Check::each_point, bands_added_together},
      {Check::each_point, filters_without_dye},
      {Check::each_point, decays_cut_off},
  };
}

/// All the points of a small sweep. Of a large one, the first, the last, and others spread by the
/// golden ratio, which falls in step with no axis.
std::set<std::uint64_t> points_to_check(const Scenario& study) {
  const std::uint64_t count = point_count(study);
  const std::uint64_t most = std::clamp<std::uint64_t>(2048 / source_count(study), 2, 64);
  std::set<std::uint64_t> points{0, count - 1};
  for (std::uint64_t i = 1; i + 1 < std::min(count, most); ++i) {
    const double share = std::fmod(static_cast<double>(i) * 0.6180339887498949, 1);
    points.insert(count <= most ? i
                                : static_cast<std::uint64_t>(share * static_cast<double>(count)));
  }
  return points;
}

}  // namespace

void warn_of_setup(const Scenario& study) {
  const Activity activity("checking the scenario");
  GeometryFacts facts;
  std::vector<Check> checks = all_checks(facts);
  TurningFields fields;
  for (const std::uint64_t point : points_to_check(study)) {
    const std::uint64_t first_case = point * source_count(study);
    Scenario scenario = point == 0 ? study : case_of(study, first_case);
    for (std::uint32_t source = 0; source < source_count(study); ++source) {
      scenario.source_number = source;
      if (!scenario.sources.empty()) scenario.source = scenario.sources[source].source;
      const std::string where =
          point == 0 ? "" : " (at " + case_name(study, first_case + source) + ")";
      for (Check& check : checks) check.look_at(scenario, where);
      fields.look_at(scenario, where);
    }
  }
  for (const Check& check : checks) check.log();
  fields.log();
}

}  // namespace mcsim::app
