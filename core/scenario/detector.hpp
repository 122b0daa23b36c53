// Detectors on the surface of the geometry.
#pragma once

#include <cstdint>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "core/scenario/polarisation.hpp"
#include "core/scenario/shapes.hpp"

namespace mcsim {

inline constexpr std::size_t max_detectors = 4096;

/// Whether a detector's outline lies on the surface, or on the tip of a fibre.
enum class DetectorType { surface, fiber };
constexpr auto words(DetectorType /*tag*/) {
  return std::to_array<std::string_view>({"surface", "fiber"});
}

/// The light that a detector's filter passes, where there is fluorescence.
enum class Band { all, excitation, emission };
constexpr auto words(Band /*tag*/) {
  return std::to_array<std::string_view>({"all", "excitation", "emission"});
}

/// Takes the histories that leave the geometry within `radius` of `position`. Detectors that
/// overlap each take them.
struct Detector {
  std::string name;
  Point position{0, 0, 0};
  double radius = 1;
  /// Takes only rays whose sine, times the index of the surroundings, is at most this.
  std::optional<double> na;
  /// The way that it looks, into the geometry; not zero, of any length. `na` is measured from this
  /// axis or, without one, from the normal of the face that a ray leaves by.
  std::optional<Point> direction;
  std::optional<Point> snapped_from;       ///< The position as given, if `snap` has moved it.
  std::optional<Point> given_direction{};  ///< A direction that stood beside `snap`.

  /// Without `na`, it takes light whichever way that travels, and not only toward its `direction`.
  bool omnidirectional = false;
  std::optional<bool> given_omnidirectional{};  ///< Set if the scenario has that key.

  DetectorType type = DetectorType::surface;
  double inner_radius = 0;
  /// A rectangle's two sides, which lie across `direction`; `radius` is then half its diagonal.
  std::vector<double> size{};
  std::optional<Polariser> analyser{};
  Band band = Band::all;

  bool operator==(const Detector&) const = default;
};

/// Takes all that leaves through one face of a box, and nothing that leaves nearer its middle. It
/// is a narrow rectangle seen edge on, whose outline then cuts out a thin slab about the face.
Detector detector_on_face(const Box& box, int axis, bool is_high);

/// Indices into Scenario::sources (0 for a lone source) and Scenario::detectors.
struct OptodePair {
  std::uint32_t source = 0, detector = 0;

  bool operator==(const OptodePair&) const = default;
};

}  // namespace mcsim
