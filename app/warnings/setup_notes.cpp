// The notes that `mcsim run` and `mcsim check` both give about a scenario.
#include <spdlog/fmt/fmt.h>

#include <algorithm>
#include <numeric>

#include "app/text.hpp"
#include "app/warnings/announcement.hpp"
#include "app/warnings/snapping.hpp"
#include "core/scenario/probe.hpp"
#include "core/scenario/study.hpp"
#include "core/setup/cameras.hpp"

namespace mcsim::app {
namespace {

std::string describe_fit(const LandmarkFit& fit, const std::string& unit) {
  const auto worst = std::ranges::max_element(fit.residuals);
  return fmt::format(
      "probe: registered{} by {} fit to {}; scale {:.3f}; residuals {:.3g} {} rms, largest {:.3g} "
      "{} ({})",
      fit.unit.empty() ? "" : " from " + fit.unit, word_for(fit.kind), join_first(fit.names),
      fit.scale, root_mean_square(fit.residuals), unit, *worst, unit,
      fit.names[worst - fit.residuals.begin()]);
}

std::string describe_moves(const Scenario& study) {
  std::vector<double> moves = study.probe->source_moved;
  const std::size_t sources = moves.size();
  std::ranges::copy(study.probe->detector_moved, std::back_inserter(moves));
  const auto most = static_cast<std::size_t>(std::ranges::max_element(moves) - moves.begin());
  return fmt::format(
      "probe: snapping moved the optodes {0:.3g} {1} on average, and at most {2:.3g} {1} ({3})",
      std::accumulate(moves.begin(), moves.end(), 0.0) / static_cast<double>(moves.size()),
      study.length_unit.name, moves[most],
      most < sources ? study.sources[most].name : study.detectors[most - sources].name);
}

/// Whether the study has several wavelengths, and no material differs between the first two.
bool is_colourless(const Scenario& study) {
  const std::size_t count = study.materials.size();
  if (study.wavelengths.size() < 2 || study.sweep->optical.empty()) return false;
  const std::span optical(study.sweep->optical);
  const auto values = [](const OpticalProperties& own) {
    return std::array{own.mua, own.mus, own.g, own.n};
  };
  return std::ranges::equal(optical.first(count), optical.subspan(count, count), {}, values,
                            values);
}

std::vector<std::string> probe_notes(const Scenario& study) {
  const Probe& probe = *study.probe;
  std::vector<double> lengths;
  lengths.reserve(probe.channels.size());
  for (const auto& [source, detector] : probe.channels)
    lengths.push_back(length_of(probe.sources[source] - study.detectors[detector].position));
  std::vector<std::string> lines{
      fmt::format("probe: {} sources, {} detectors and {} channels of {:.3g} to {:.3g} {}",
                  probe.sources.size(), study.detectors.size(), lengths.size(),
                  std::ranges::min(lengths), std::ranges::max(lengths), study.length_unit.name)};
  if (probe.fit) lines.push_back(describe_fit(*probe.fit, study.length_unit.name));
  lines.push_back(describe_moves(study));
  if (is_colourless(study))
    lines.emplace_back(
        "probe: no material depends on the wavelength, so its wavelengths give the same results");
  return lines;
}

/// Returns an empty text if the camera sees nothing, which has a warning of its own.
std::string describe_camera(const Scenario& scenario, const Tally& tally) {
  const Camera& camera = tally.camera.value();
  const CameraScene scene = camera_scene(scenario, camera);
  if (scene.filled == 0) return {};
  const bool estimates = camera.next_event && tally.derivatives.empty() && scene.estimated > 0;
  return fmt::format(
      "tallies.{}: the camera is focused at {:.4g} {}, and the geometry fills {:.3g}% of its "
      "field; {}",
      tally.name, scene.focus, scenario.length_unit.name, 100 * scene.filled,
      estimates
          ? fmt::format("estimates cover {:.3g}% of that", 100 * scene.estimated / scene.filled)
          : "it counts exits");
}

std::vector<std::string> light_notes(const Scenario& study) {
  std::vector<std::string> lines;
  if (is_polarised(study)) {
    lines.emplace_back(
        is_mueller(study) ? "polarisation is followed, for every polarisation of the source at once"
        : study.source.polarisation ? "polarisation is followed"
                                    : "polarisation is followed, from an unpolarised source");
  }
  if (is_fluorescent(study)) {
    const std::uint32_t bands = emitted_bands(study);
    lines.push_back(
        fmt::format("fluorescence is followed{}; results count photons, and the balance adds up to "
                    "1 + produced",
                    bands > 1 ? fmt::format(" in {} bands", bands) : ""));
  }
  for (const Tally& tally : study.tallies) {
    if (!tally.camera) continue;
    if (std::string line = describe_camera(study, tally); !line.empty())
      lines.push_back(std::move(line));
  }
  return lines;
}

}  // namespace

std::vector<std::string> setup_notes(const Scenario& study) {
  std::vector<std::string> notes = has_channels(study) ? probe_notes(study) : snapping_notes(study);
  for (std::string& note : light_notes(study)) notes.push_back(std::move(note));
  return notes;
}

}  // namespace mcsim::app
