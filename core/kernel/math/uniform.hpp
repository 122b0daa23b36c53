#pragma once

#include "core/kernel/math/lanes.hpp"
#include "mcsim/rng/uniform.hpp"

namespace mcsim {

/// rng::uniform in each lane.
template <class Real>
MCSIM_INLINE Real to_uniform(Word<Real> word) {
  return fma(to_real(bits_as<Int<Real>>(word >> 1)), rng::uniform_scale, rng::uniform_offset);
}

}  // namespace mcsim
