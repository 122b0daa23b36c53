// The positions of the 10-20, 10-10 and 10-5 systems, as shares of arcs along the scalp.
//
// The names are those of Oostenveld and Praamstra, Clin. Neurophysiol. 112, 713 (2001). Each arc is
// where the scalp meets the plane through three points that are already known. Cz halves both the
// arc from Nz to Iz and that from LPA to RPA. Three rings run round the head at 0, 5 and 10% of
// those, and rows cross it from the uppermost ring through the midline. As in Jurcak, Tsuzuki and
// Dan, NeuroImage 34, 1600 (2007), the two halves of each arc are divided separately.
#pragma once

#include <string>
#include <string_view>
#include <vector>

#include "core/scenario/probe.hpp"
#include "core/scenario/surface.hpp"

namespace mcsim {

/// Each has all the positions of those before it.
enum class ScalpSystem { ten_twenty, ten_ten, ten_five };
constexpr auto words(ScalpSystem /*tag*/) {
  return std::to_array<std::string_view>({"10-20", "10-10", "10-5"});
}

/// The landmarks that the positions are found from.
inline constexpr auto fiducial_names = std::to_array<std::string_view>({"Nz", "Iz", "LPA", "RPA"});

/// From front to back, and from left to right.
std::vector<std::string> scalp_names(ScalpSystem system);

bool has_fiducials(const std::vector<Landmark>& landmarks);

/// How far the point is above the plane of the ears and the nasion or inion, over half the distance
/// between the ears. Swapping the ears changes its sign. Nothing if those landmarks are missing.
std::optional<double> height_on_head(const std::vector<Landmark>& landmarks, const Point& point);

/// All the positions of the 10-5 system, for `landmarks` that have the fiducials. The arcs pass
/// through their Cz if they have one. Throws InputError if they do not lie on a head.
std::vector<Landmark> scalp_positions(const Geometry& geometry, const Surface& surface,
                                      const std::vector<Landmark>& landmarks);

}  // namespace mcsim
