// The results that histories are steered toward, as sources of the adjoint equation.
#pragma once

#include "core/importance/transport.hpp"

namespace mcsim::importance {

/// A camera's line of sight to one point of its image. It starts where it enters the geometry, and
/// is not refracted there.
struct SightLine {
  Point point, direction;
  std::size_t tile;  ///< Neighbouring pixels are taken together as a tile.
};

inline constexpr std::size_t most_tiles = 1024;

/// One result that a run is steered toward. Whatever its kind, the tally gives its score and its
/// bins.
struct Target {
  enum class Kind { tally, detectors, escapes, camera, produced };

  Kind kind;
  Tally tally;
  std::vector<Detector> detectors{};
  double above = 0;                ///< Bins below this share of its largest need not be steered to.
  std::vector<SightLine> sight{};  ///< Only a camera has any.

  /// Whether that group of a fluorescent run can score in it.
  [[nodiscard]] bool takes(std::size_t group) const;
};

/// Whether the detector's filter passes that group.
inline bool passes(const Detector& detector, std::size_t group) {
  return detector.band != (group == emission ? Band::excitation : Band::emission);
}

/// Leaves out results that no place is more important to than another, such as `specular`.
std::vector<Target> targets_in(const Survey& survey);

/// Returns what a unit fluence in each cell adds to the sum of all the targets' bins, each over its
/// own expected value. The importance for that sum gives every bin about the same relative error
/// (Wagner, Peplow and Mosher 2014). With fluorescence each group is a target of its own, even in a
/// bin that adds the two, so the steering is the same for a weak dye as for a strong one.
TimeFields response_of(const std::vector<Target>& targets, const Survey& survey,
                       const Matter& matter, const TimeSlices& slices, const TimeFields& fluence);

}  // namespace mcsim::importance
