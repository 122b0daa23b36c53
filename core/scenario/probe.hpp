// How a scenario's sources and detectors lie on a head, and which of them are read together.
#pragma once

#include <optional>
#include <string>
#include <vector>

#include "core/scenario/registration.hpp"
#include "core/scenario/scenario.hpp"

namespace mcsim {

inline constexpr std::size_t max_landmarks = 4096;

struct Landmark {
  std::string name;
  Point position;
};

/// How well a probe's landmarks went onto the head's.
struct LandmarkFit {
  FitKind kind;
  std::string unit;  ///< The unit that the file was taken to be in, or empty if none suits it.
  double scale;      ///< The fitted scale, after the change of unit.
  std::vector<std::string> names;
  std::vector<double> residuals;
};

/// What the keys `probe`, `landmarks` and `adjoint` add to a scenario's sources and detectors. A
/// scenario that has any of them has one of these.
struct Probe {
  std::vector<Landmark> landmarks;  ///< The head's given landmarks, by their usual names.
  /// Where each source is, leaving out the adjoint ones. A case has no other list of the sources.
  std::vector<Point> sources;

  // The rest is empty without the key `probe`.
  std::vector<OptodePair> channels;
  Affine affine;                                     ///< From the numbers in the file to the world.
  std::vector<double> source_moved, detector_moved;  ///< How far snapping moved each.
  std::optional<LandmarkFit> fit;                    ///< A resolved text does not keep this.
  std::optional<double> max_move;
  /// The keys that all sources or all detectors share, in YAML, if a sweep sets one of them.
  std::string swept_source, swept_detector;
};

inline bool has_channels(const Scenario& scenario) {
  return scenario.probe && !scenario.probe->channels.empty();
}

/// The number of sources, less those that `adjoint` makes of the detectors.
inline std::size_t real_source_count(const Scenario& study) {
  return study.probe ? study.probe->sources.size() : std::max<std::size_t>(study.sources.size(), 1);
}

/// In an adjoint case, the detector that runs as its source.
inline std::optional<std::uint32_t> adjoint_detector(const Scenario& scenario) {
  if (!scenario.adjoint || scenario.source_number < real_source_count(scenario))
    return std::nullopt;
  return static_cast<std::uint32_t>(scenario.source_number - real_source_count(scenario));
}

/// Whether the pair is a channel. Without a probe, every one is.
inline bool is_channel(const Scenario& scenario, const OptodePair& pair) {
  if (!has_channels(scenario)) return true;
  const std::vector<OptodePair>& channels = scenario.probe->channels;
  return channels.size() == real_source_count(scenario) * scenario.detectors.size() ||
         std::ranges::find(channels, pair) != channels.end();
}

inline const Point* find_landmark(const std::vector<Landmark>& landmarks, std::string_view name) {
  const auto found = std::ranges::find(landmarks, name, &Landmark::name);
  return found == landmarks.end() ? nullptr : &found->position;
}

}  // namespace mcsim
