// What every geometry tells the history loop about its faces.
#pragma once

#include "core/math/lanes.hpp"

namespace mcsim {

/// Where a history is once it has passed a face.
inline constexpr std::int32_t still_inside = 0, out_of_top = 1, out_of_bottom = 2;

/// How a newly emitted ray stands to the geometry.
template <class Real>
struct Approach {
  Real distance;       ///< Flown through the surroundings to the first face.
  Mask<Real> outside;  ///< Starts in the surroundings.
  Int<Real> missed;    ///< The side that it stays on, if it never meets a face.
};

}  // namespace mcsim
