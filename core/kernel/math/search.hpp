#pragma once

#include "core/kernel/math/lanes.hpp"

namespace mcsim {

/// The last of `count` rising `edges` that is not above `value`, or 0 if all are.
template <class Real>
MCSIM_INLINE Word<Real> find_interval(Mask<Real> mask, const float* edges, std::uint32_t count,
                                      Real value) {
  Word<Real> found{};
  for (std::uint32_t left = count; left > 1; left -= left / 2) {
    const Word<Real> middle = found + left / 2;
    Real edge{};
    gather(mask, edge, edges, middle);
    set(mask && edge <= value, found, middle);
  }
  return found;
}

}  // namespace mcsim
