// The phase of light that is modulated in time or in space.
#pragma once

#include "core/kernel/math/arithmetic.hpp"

namespace mcsim {

/// A frequency at which the source is modulated. A weight that is scored at time t is multiplied by
/// exp(-i 2 pi f t), whose two parts go to bins of their own.
struct Tone {
  float turns_per_time;
  float turns;  ///< At the kernel's time 0.
};

struct Tones {
  const Tone* all;  ///< Null for steady light, whose count is 1.
  std::uint32_t count;

  template <class Math, class Real>
  [[nodiscard]] MCSIM_INLINE Azimuth<Real> lag(std::uint32_t number, Real time) const {
    if (all == nullptr) return {splat<Real>(1.F), Real{}};
    return angle_of_turns<Math>(fma(time, all[number].turns_per_time, all[number].turns));
  }
};

}  // namespace mcsim
