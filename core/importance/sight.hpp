// What a camera sees, as lines into the geometry.
#pragma once

#include <vector>

#include "core/importance/survey.hpp"

namespace mcsim::importance {

/// The middle ray to some point of an image, from where it enters the geometry. It is not bent
/// there.
struct SightLine {
  Point point, direction;
  std::size_t tile;  ///< Neighbouring pixels are taken together, and these are their numbers.
};

inline constexpr std::size_t most_tiles = 1024;

/// Lines that cover the camera's field evenly, less those that meet nothing.
std::vector<SightLine> sight_lines(const Survey& survey, const Camera& camera);

}  // namespace mcsim::importance
