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

/// How many of the places from 0 up pass `test`, if all those come before any that fail.
template <class Test>
MCSIM_INLINE std::uint32_t count_passing(std::uint32_t places, Test test) {
  std::uint32_t low = 0;
  for (std::uint32_t high = places; low < high;) {
    const std::uint32_t middle = (low + high) / 2;
    if (test(middle)) {
      low = middle + 1;
    } else {
      high = middle;
    }
  }
  return low;
}

}  // namespace mcsim
