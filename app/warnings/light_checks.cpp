// Checks of cameras and fluorescence.
#include <spdlog/fmt/fmt.h>

#include <algorithm>
#include <cmath>

#include "app/warnings/setup_checks.hpp"
#include "core/setup/cameras.hpp"

namespace mcsim::app {
namespace {

/// The sine of the half angle that the camera takes from the middle of its field.
double aperture_sine(const Scenario& scenario, const Camera& camera, double focus) {
  if (!camera.aperture) return camera.na.value_or(0) / index_at(scenario, camera);
  return *camera.aperture / std::hypot(*camera.aperture, 2 * focus);
}

// Each of the functions `doubt_of_...` returns a warning about a camera, or an empty text.

std::string doubt_of_view(const CameraScene& scene) {
  if (scene.filled == 0)
    return "it sees none of the geometry. Check its `position` and its `direction`, which is the "
           "way that it looks";
  if (scene.filled >= 0.02) return {};
  return fmt::format(
      "the geometry fills only {:.1g}% of its field. Check its `direction`, and the unit of its "
      "`size`",
      100 * scene.filled);
}

std::string doubt_of_estimates(const Scenario& scenario, const Tally& tally,
                               const CameraScene& scene) {
  // A diffuse surface sends the square of that sine into the aperture.
  const double sine = aperture_sine(scenario, tally.camera.value(), scene.focus);
  if (!tally.camera->next_event || sine > 0.25) return {};
  const std::string cost = fmt::format(
      ", so it counts only the light that happens to leave toward it, about 1 exit in {:.2g}. ",
      1 / (sine * sine));
  const std::string others = "widen its aperture, or accept that with `next_event: false`";
  if (!tally.derivatives.empty()) {
    return "an image with `derivatives` gets no estimates" + cost +
           "Take the plain image in a tally of its own, " + others;
  }
  if (scene.estimated >= 0.5 * scene.filled) return {};
  return fmt::format(
      "{:.0f}% of the surface that it sees is curved and refracts, and no estimate can pass that{}"
      "Put the sample behind a flat face in a medium of its own `n`, {}",
      100 * (1 - scene.estimated / scene.filled), cost, others);
}

/// How far the camera's axis goes on from `start` before it meets what scatters or has a dye.
std::optional<double> clear_depth(const Scenario& scenario, const Camera& camera, double start) {
  const Geometry& geometry = scenario.geometry;
  const auto* grid = std::get_if<VoxelGrid>(&geometry.shape);
  if (grid != nullptr && grid->maps.are_given()) return std::nullopt;
  const Box bounds = bounds_of(geometry);
  const double reach = length_of(bounds.max - bounds.min);
  // The steps grow, so the depth is found to 1% whatever it is.
  for (double depth = 1e-6 * reach; depth < reach; depth *= 1.01) {
    const auto number =
        geometry.material_at(camera.position + normalised(camera.direction) * (start + depth));
    if (!number) continue;
    const Material& material = scenario.materials[*number];
    if (material.optical.mus > 0 || material.fluorophore) return depth;
  }
  return std::nullopt;
}

std::string doubt_of_focus(const Scenario& scenario, const Camera& camera,
                           const CameraScene& scene) {
  if (camera.focus || camera.pixel_count() == 1) return {};
  const std::string& unit = scenario.length_unit.name;
  Camera axis = camera;
  axis.size = {0, 0};
  if (scene.filled < 1 && camera_scene(scenario, axis).filled == 0) {
    return fmt::format(
        "its axis meets nothing, so it is focused at the mean distance of what it sees, {:.4g} {}. "
        "Whatever is nearer or farther is blurred. Give `focus`",
        scene.focus, unit);
  }
  const double depth = clear_depth(scenario, camera, scene.focus).value_or(0);
  const double blur = 2 * depth * aperture_sine(scenario, camera, scene.focus);
  const double pixel = std::min(camera.size[0] / static_cast<double>(camera.pixels[0]),
                                camera.size[1] / static_cast<double>(camera.pixels[1]));
  if (blur < 3 * pixel) return {};
  return fmt::format(
      "it is focused on a clear surface, {0:.4g} {1} away. The sample lies about {2:.2g} {1} "
      "behind that, and is blurred over several pixels. Give `focus`, in which a clear depth "
      "counts as that depth over its `n`",
      scene.focus, unit, depth);
}

bool is_by_band(const Tally& tally) {
  return has_axis(tally, AxisKind::band) || has_axis(tally, AxisKind::emission_wavelength);
}

Messages doubtful_cameras(const Scenario& scenario) {
  Messages messages;
  for (const Tally& tally : scenario.tallies) {
    if (!tally.camera) continue;
    const CameraScene scene = camera_scene(scenario, *tally.camera);
    Messages doubts{doubt_of_view(scene)};
    if (doubts[0].empty())
      doubts = {doubt_of_estimates(scenario, tally, scene),
                doubt_of_focus(scenario, *tally.camera, scene)};
    for (const std::string& doubt : doubts) {
      if (!doubt.empty()) messages.push_back("tallies." + tally.name + ".camera: " + doubt);
    }
  }
  return messages;
}

Messages bands_added_together(const Scenario& scenario) {
  if (!is_fluorescent(scenario)) return {};
  const std::string fault =
      "the source's own light and the fluorescence are added together, and the first is mostly far "
      "brighter. ";
  const auto adds_bands = [](const Tally& tally) {
    return !is_by_band(tally) && tally.score != Score::reading && tally.score != Score::jacobian;
  };
  Messages messages =
      about(tallies_that(scenario, adds_bands), fault + "Add `band: all` to the `bins`");
  const bool has_readings_by_band = std::ranges::any_of(scenario.tallies, [](const Tally& tally) {
    return tally.score == Score::reading && is_by_band(tally);
  });
  if (has_readings_by_band || scenario.records) return messages;
  const auto is_unfiltered = [](const Detector& detector) { return detector.band == Band::all; };
  const std::string remedy =
      "Give `band: emission` or `band: excitation`, or score `reading` with the bins {band: all}";
  for (const std::string& message : about(detectors_that(scenario, is_unfiltered), fault + remedy))
    messages.push_back(message);
  return messages;
}

Messages filters_without_dye(const Scenario& scenario) {
  if (is_fluorescent(scenario)) return {};
  const auto wants_emission = [](const Detector& one) { return one.band == Band::emission; };
  std::vector<std::string> keys = detectors_that(scenario, wants_emission);
  for (const Tally& tally : scenario.tallies) {
    if (has_axis(tally, AxisKind::emission_wavelength)) keys.push_back("tallies." + tally.name);
  }
  return about(keys,
               "it takes only fluorescence, but no material has a `fluorophore`, so it reads 0");
}

Messages decays_cut_off(const Scenario& scenario) {
  constexpr double share_that_matters = 0.05;
  // Bins of time show where they end. Only what is added up over time comes out too low unseen.
  const auto is_timed = [](const Tally& tally) { return has_axis(tally, AxisKind::t); };
  if (scenario.detectors.empty() && !scenario.tallies.empty() &&
      std::ranges::all_of(scenario.tallies, is_timed))
    return {};
  const std::vector<bool> is_used = materials_named(scenario.geometry, scenario.materials.size());
  const Material* slowest = nullptr;
  double lifetime = 0;
  for (std::size_t number = 0; number < is_used.size(); ++number) {
    const Material& material = scenario.materials[number];
    if (!is_used[number] || !material.fluorophore || material.fluorophore->lifetime <= lifetime)
      continue;
    slowest = &material;
    lifetime = material.fluorophore->lifetime;
  }
  if (slowest == nullptr) return {};
  const double share = std::exp(-scenario.cutoff.time / lifetime);
  if (share < share_that_matters) return {};
  return {fmt::format(
      "cutoff.time: at {:g} ns it cuts off at least {:.0f}% of the fluorescence of '{}', whose "
      "lifetime is {:g} ns. Whatever is added up over time is that much too low. Raise it to "
      "{:.2g} ns or more",
      scenario.cutoff.time, 100 * share, slowest->name, lifetime, 7 * lifetime)};
}

}  // namespace

std::vector<SetupCheck> light_checks() {
  using enum SetupCheck::Scope;
  return {
      {each_point, doubtful_cameras},
      {each_point, bands_added_together},
      {each_point, filters_without_dye},
      {each_point, decays_cut_off},
  };
}

}  // namespace mcsim::app
