#include "core/importance/targets.hpp"

#include <algorithm>
#include <iterator>

#include "core/scenario/probe.hpp"
#include "core/scenario/steering.hpp"
#include "core/setup/cameras.hpp"
#include "core/setup/even_points.hpp"

namespace mcsim::importance {
namespace {

using Kind = Target::Kind;

/// Returns lines that cover the camera's field evenly, less those that meet nothing.
std::vector<SightLine> sight_lines(const Survey& survey, const Camera& camera) {
  constexpr int lines = 8192;
  constexpr std::uint64_t most_along_side = 32;
  static_assert(most_along_side * most_along_side == most_tiles);
  const Pose lens = pose_of(camera);
  const bool is_parallel = camera.projection == Projection::orthographic;
  const double focus = is_parallel ? 0 : camera_scene(survey.scenario, camera).focus;
  std::vector<SightLine> found;
  for (int line = 0; line < lines; ++line) {
    const std::array shares = even_point(line);
    Point offset{0, 0, focus};
    std::size_t tile = 0;
    for (const int side : {0, 1}) {
      const auto tiles = static_cast<double>(std::min(camera.pixels[side], most_along_side));
      offset[side] = (shares[side] - 0.5) * camera.size[side];
      tile = tile * most_along_side + static_cast<std::size_t>(shares[side] * tiles);
    }
    const Point from = survey.frame.point(is_parallel ? lens.outer_point(offset) : lens.origin);
    const Point direction =
        survey.frame.vector(is_parallel ? lens.axes[2] : normalised(lens.outer_vector(offset)));
    if (const std::optional<Point> entry = survey.entry_of(from, direction))
      found.push_back({*entry, direction, tile});
  }
  return found;
}

/// Adds a target for the readings of some detectors, which the caller then lists.
Target& add_readings(const std::string& name, std::vector<Target>& targets) {
  return targets.emplace_back(Target{Kind::detectors, {name, Score::reflectance, {}}});
}

void add_summary_value(const Scenario& scenario, const std::string& name,
                       std::vector<Target>& targets) {
  const auto add = [&](Kind kind, Score score) { targets.push_back({kind, {name, score, {}}}); };
  if (name == "reflected") add(Kind::tally, Score::reflectance);
  if (name.starts_with("transmitted")) add(Kind::tally, Score::transmittance);
  if (name == "absorbed") add(Kind::tally, Score::absorption);
  if (name == "escaped") add(Kind::escapes, Score::reflectance);
  if (name == "produced" && is_fluorescent(scenario)) add(Kind::produced, Score::fluence);
}

void add_tally(const Survey& survey, const Tally& tally, std::vector<Target>& targets) {
  const Scenario& scenario = survey.scenario;
  if (tally.camera)
    return targets.push_back({Kind::camera, tally, {}, 0, sight_lines(survey, *tally.camera)});
  if (tally.score == Score::reading) {
    Target& readings = add_readings(tally.name, targets);
    std::ranges::copy_if(tally.axes, std::back_inserter(readings.tally.axes), [](const Axis& axis) {
      return axis.kind == AxisKind::t || axis.kind == AxisKind::emission_wavelength;
    });
    readings.detectors = scenario.detectors;
    return;
  }
  if (tally.panel) {
    // An image's scatter is about as bright all over as in its middle.
    Tally middle{tally.name, Score::fluence, tally.axes, {}, tally.counts};
    const std::vector<View> views = views_of(scenario);
    for (std::size_t view = 0; view < views.size(); view += 1 + views.size() / 16)
      middle.at.push_back(pose_of(*tally.panel, scenario.source, views[view].motion).origin);
    return targets.push_back({Kind::tally, middle});
  }
  if (tally.score != Score::jacobian) return targets.push_back({Kind::tally, tally});
  // The histories that make a Jacobian are those that make its readings.
  Target& readings = add_readings(tally.name, targets);
  if (tally.arrival) readings.tally.axes = {*tally.arrival};
  for (const auto& [source, detector] : tally.pairs) {
    if (source == scenario.source_number)
      readings.detectors.push_back(scenario.detectors[detector]);
  }
}

void add_detectors(const Scenario& scenario, const Watched& watched, std::vector<Target>& targets) {
  Target& readings = add_readings(watched.name, targets);
  if (watched.name == "detector_times") readings.tally.axes = {scenario.detector_times};
  for (std::uint32_t detector = 0; detector < scenario.detectors.size(); ++detector) {
    if (watched.detector.value_or(detector) == detector)
      readings.detectors.push_back(scenario.detectors[detector]);
  }
}

/// A detector that runs as a source is wanted where its real sources are, though nothing reads
/// there.
void add_real_sources(const Scenario& scenario, std::uint32_t own, std::vector<Target>& targets) {
  for (const Point& position : partners_of(scenario, own)) {
    targets.push_back({Kind::detectors,
                       {"", Score::reflectance, {}},
                       {{"", position, scenario.detectors[own].radius, {}, {}, {}}}});
  }
}

/// The fluence at all depths, and what comes out at the two ends of z.
void add_depths(const Scenario& scenario, std::vector<Target>& targets) {
  if (extent_of(scenario.geometry).whole == infinity) return;
  const Box bounds = bounds_of(scenario.geometry);
  Tally depths{"depths", Score::fluence, {{AxisKind::z, 4, bounds.min[2], bounds.max[2], {}}}};
  depths.on_grid = true;
  targets.push_back({Kind::tally, depths});
  add_summary_value(scenario, "reflected", targets);
  add_summary_value(scenario, "transmitted", targets);
}

}  // namespace

bool Target::takes(std::size_t group) const {
  if (kind == Kind::produced) return group == excitation;
  if (group == excitation && has_axis(tally, AxisKind::emission_wavelength)) return false;
  return kind != Kind::detectors ||
         std::ranges::any_of(detectors, [&](const Detector& one) { return passes(one, group); });
}

std::vector<Target> targets_in(const Survey& survey) {
  const Scenario& scenario = survey.scenario;
  std::vector<Target> targets;
  const std::vector<Watched> named = targets_of(scenario);
  for (const Watched& watched : named) {
    const auto tally = std::ranges::find(scenario.tallies, watched.name, &Tally::name);
    if (watched.in_summary) {
      add_summary_value(scenario, watched.name, targets);
    } else if (tally != scenario.tallies.end()) {
      add_tally(survey, *tally, targets);
    } else {
      add_detectors(scenario, watched, targets);
    }
    if (scenario.until && !targets.empty() && targets.back().tally.name == watched.name &&
        (tally == scenario.tallies.end() || tally->score != Score::jacobian))
      targets.back().above = scenario.until->above;
  }
  if (const auto own = adjoint_detector(scenario)) add_real_sources(scenario, *own, targets);
  if (named.empty() && !scenario.until) {
    for (const Tally& tally : scenario.tallies) add_tally(survey, tally, targets);
    add_depths(scenario, targets);
  }
  // Only a solution can tell how light the photons of a dye must be.
  if (targets.empty()) add_summary_value(scenario, "produced", targets);
  return targets;
}

}  // namespace mcsim::importance
