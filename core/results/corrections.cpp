#include "core/results/corrections.hpp"

#include <algorithm>
#include <array>
#include <cmath>

#include "core/scenario/study.hpp"
#include "core/setup/fine_features.hpp"
#include "core/setup/masses.hpp"
#include "core/setup/quanta.hpp"
#include "core/setup/scales.hpp"
#include "core/setup/views.hpp"

namespace mcsim {
namespace {

/// The box that a geometry's outer surface is, or nothing if that has other faces.
std::optional<Box> outer_box(const Geometry& geometry) {
  const auto of_layers = [&](const LayerStack& /*stack*/) -> std::optional<Box> {
    return Box{{-infinity, -infinity, 0}, {infinity, infinity, extent_of(geometry).whole}};
  };
  const auto of_voxels = [](const VoxelGrid& grid) -> std::optional<Box> {
    const bool has_holes =
        std::ranges::any_of(grid.paint, [](const Solid& one) { return !one.material; });
    if (!grid.fill || grid.is_oblique() || has_holes) return std::nullopt;
    return grid.bounds();
  };
  const auto of_solids = [](const SolidSet& set) -> std::optional<Box> {
    const auto* world = std::get_if<Box>(&set.solids.front().shape);
    return world != nullptr ? std::optional(*world) : std::nullopt;
  };
  const auto of_elements = [](const auto& /*elements_or_cells*/) { return std::optional<Box>(); };
  return std::visit(Overloaded{of_layers, of_voxels, of_solids, of_elements}, geometry.shape);
}

/// Whether all that leaves within the detector's sphere goes through one flat face toward it.
bool faces_all_it_covers(const Detector& detector, const Geometry& geometry) {
  const std::optional<Box> box = outer_box(geometry);
  if (!box) return false;
  const Box& bounds = *box;
  const Point looks = normalised(detector.direction.value());
  for (int axis = 0; axis < 3; ++axis) {
    if ((detector.position[axis] - detector.radius < bounds.min[axis] && looks[axis] != 1) ||
        (detector.position[axis] + detector.radius > bounds.max[axis] && looks[axis] != -1))
      return false;
  }
  return true;
}

bool has_direction_without_na(const Scenario& scenario, const StoredSummary& /*summary*/) {
  return std::ranges::any_of(scenario.detectors, [&](const Detector& detector) {
    return detector.direction && !detector.na && !detector.omnidirectional &&
           !faces_all_it_covers(detector, scenario.geometry);
  });
}

bool was_blurred(const Scenario& scenario, const StoredSummary& /*summary*/) {
  return needs_shifted_origin(scenario);
}

bool has_source_near_face(const Scenario& scenario, const StoredSummary& /*summary*/) {
  return std::ranges::any_of(beams_of(scenario.source), [&](const Source* beam) {
    const Point centre = spot_of(*beam).center;
    return on_its_own_side(scenario, Frame{}, centre) != centre;
  });
}

bool had_coarse_quantum(const Scenario& scenario, const StoredSummary& /*summary*/) {
  const auto was_coarse = [&](const Tally& tally) {
    return (tally.score == Score::fluence || tally.score == Score::jacobian) &&
           track_scales(scenario, tally).ignores_unused;
  };
  return std::ranges::any_of(scenario.tallies, was_coarse) ||
         (!scenario.detectors.empty() && was_coarse(detector_paths(scenario)));
}

bool was_cut_off_at_mirrors(const Scenario& scenario, const StoredSummary& summary) {
  const bool has_mirror = std::ranges::any_of(scenario.geometry.boundaries, [](const auto& faces) {
    return !lets_out(faces[0]) || !lets_out(faces[1]);
  });
  const auto cut_off = summary.find("cut_off");
  return has_mirror && cut_off != summary.end() && cut_off->second > 0 &&
         std::isinf(scenario.cutoff.time);
}

bool has_dose_by_mass(const Scenario& scenario, const StoredSummary& /*summary*/) {
  return std::ranges::any_of(scenario.tallies,
                             [&](const Tally& tally) { return needs_masses(scenario, tally); });
}

constexpr std::array all_corrections{
    Correction{2,
               "a detector with a `direction` and no `na` now takes only light that travels "
               "against that direction (a stored scenario also shows the directions that `snap` "
               "gave, which do not count)",
               has_direction_without_na},
    Correction{2, "mirror and periodic faces no longer count toward `cutoff.reflections`",
               was_cut_off_at_mirrors},
    Correction{2, "a `dose` is now a bin's energy over its mass, where it was a mean by volume",
               has_dose_by_mass, true},
    Correction{
        2,
        "a `geometry` that is thin or far from the origin, and a distant `source`, no longer "
        "lose precision",
        was_blurred},
    Correction{2, "a `source` that is very near a face now stays on its own side of it",
               has_source_near_face},
    Correction{2,
               "a clear material that is not in the geometry no longer rounds away `fluence` and "
               "the detectors' paths",
               had_coarse_quantum},
};

}  // namespace

std::vector<Correction> corrections_since(
    int version, const Scenario& study,
    const std::function<StoredSummary(std::uint64_t case_number)>& summary_of) {
  std::array<bool, all_corrections.size()> touched{};
  const std::uint64_t sources = source_count(study);
  for (std::uint64_t point = 0; version < physics_version && point < point_count(study); ++point) {
    // Making a scenario is slow, so the cases of a point share one.
    Scenario scenario = case_of(study, point * sources);
    for (std::uint32_t source = 0; source < sources; ++source) {
      scenario.source_number = source;
      if (!scenario.sources.empty()) scenario.source = scenario.sources[source].source;
      const StoredSummary summary = summary_of(point * sources + source);
      for (std::size_t row = 0; row < touched.size(); ++row) {
        const Correction& correction = all_corrections[row];
        touched[row] =
            touched[row] || (correction.version > version && correction.touches(scenario, summary));
      }
    }
  }
  std::vector<Correction> found;
  for (std::size_t row = 0; row < touched.size(); ++row) {
    if (touched[row]) found.push_back(all_corrections[row]);
  }
  return found;
}

std::string describe_corrections(const std::vector<Correction>& corrections) {
  std::string text;
  for (const Correction& correction : corrections)
    text.append(text.empty() ? "" : "; ").append(correction.change);
  return text;
}

}  // namespace mcsim
