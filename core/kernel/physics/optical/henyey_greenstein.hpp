// The phase function of Henyey and Greenstein (1941).
#pragma once

#include "core/kernel/math/lanes.hpp"

namespace mcsim {

/// 1 - cos of the scattering angle. The usual inverse of the distribution is rearranged here into
/// a product, which has no cancellation and holds for every g from -1 to 1, 0 included.
template <class Math, class Real>
MCSIM_INLINE Real henyey_greenstein_versine(Real g, Real uniform) {
  const Real ratio = Math::divide(1.F - g, fma(g + g, uniform, 1.F - g));
  return (1.F - uniform) * fma(g + g, uniform, 2.F) * (ratio * ratio);
}

}  // namespace mcsim
