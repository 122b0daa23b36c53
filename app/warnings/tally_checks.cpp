// Checks for tallies that will not give what their authors are likely to expect.
#include <spdlog/fmt/fmt.h>

#include <algorithm>

#include "app/warnings/setup_checks.hpp"
#include "core/setup/fine_features.hpp"

namespace mcsim::app {
namespace {

Messages jacobians_by_time(const Scenario& scenario) {
  const auto is_timed = [](const Tally& tally) {
    return tally.score == Score::jacobian && has_axis(tally, AxisKind::t);
  };
  return about(tallies_that(scenario, is_timed),
               "a Jacobian's `t` is the time at which light passes a bin, not the time at which it "
               "arrives, so it is no time gate. For gates, bin by `arrival`");
}

Messages exits_with_no_face(const Scenario& scenario) {
  const std::vector<std::string> keys = tallies_that(scenario, needs_face_across_z);
  if (keys.empty() || has_face_across_z(scenario.geometry)) return {};
  const bool has_cells = std::holds_alternative<CellSet>(scenario.geometry.shape);
  return about(keys,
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
  const auto is_singular = [&](const Point& point) {
    return std::ranges::any_of(keyed_beams(scenario), [&](const KeyedBeam& keyed) {
      return is_singular_at(*keyed.beam, point);
    });
  };
  const auto has_such_point = [&](const Tally& tally) {
    return tally.radius == 0 && std::ranges::any_of(tally.at, is_singular);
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

/// Where no history scatters, none shows what scattered light would add.
Messages derivatives_without_scattering(const Scenario& scenario) {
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
  const auto is_by_mus = [](const Tally& tally) {
    return tally.has_derivative(Coefficient::mus) || tally.of == Coefficient::mus;
  };
  return about(tallies_that(scenario, is_by_mus),
               "mus is 0 in " + clear +
                   ", so the derivative by it there counts only the light that scattering would "
                   "take away, and not what it would add. Give a small `mus` if you need it");
}

Messages delays_without_motion(const Scenario& scenario) {
  const auto moves = [](const Material& material) {
    return material.brownian > 0 || material.flow > 0;
  };
  if (std::ranges::any_of(scenario.materials, moves)) return {};
  return about(tallies_that(scenario, [](const Tally& tally) { return !tally.delays.empty(); }),
               "no material has a `brownian` or a `flow`, so g1 is 1 at every delay");
}

/// Looks at the six points of the sphere that lie along the axes from its centre.
bool sticks_out_of(const Geometry& geometry, const Sphere& sphere) {
  const auto is_outside = [&](const Point& point) {
    if (std::holds_alternative<LayerStack>(geometry.shape))
      return point[2] < 0 || point[2] > extent_of(geometry).whole;
    return geometry.material_at(point) == geometry.outside;
  };
  for (const Point& axis : world_axes) {
    const Point reach = axis * (0.99 * sphere.radius);
    if (is_outside(sphere.center + reach) || is_outside(sphere.center - reach)) return true;
  }
  return false;
}

Messages probes_at_surface(const Scenario& scenario) {
  const auto sticks_out = [&](const Tally& tally) {
    return tally.radius > 0 && std::ranges::any_of(tally.at, [&](const Point& centre) {
             return sticks_out_of(scenario.geometry, {centre, tally.radius});
           });
  };
  return about(
      tallies_that(scenario, sticks_out),
      "a probe's sphere is partly outside the geometry, where the fluence counts as 0. Move it "
      "deeper, or give it a smaller `radius`");
}

Messages doses_without_gammas(const Scenario& scenario) {
  if (!is_continuous(scenario)) return {};
  return about(tallies_that(scenario, is_dose),
               "this dose is of neutrons only. The gamma rays of capture, inelastic scattering and "
               "fission are not followed, and behind water or concrete they can give more");
}

}  // namespace

std::vector<SetupCheck> tally_checks() {
  using enum SetupCheck::Scope;
  return {
      {each_source, points_on_sources},    {each_point, points_beyond_gaps},
      {each_point, exits_with_no_face},    {each_point, jacobians_by_time},
      {each_point, doses_without_gammas},  {each_point, derivatives_without_scattering},
      {each_point, delays_without_motion}, {each_point, probes_at_surface},
  };
}

}  // namespace mcsim::app
