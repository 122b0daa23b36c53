// The random numbers of tallies. They come from a hash of the history's number, not from its
// stream, so adding a tally changes neither a path nor another tally.
#pragma once

#include "core/kernel/math/mix_bits.hpp"
#include "core/kernel/math/uniform.hpp"

namespace mcsim {

template <class Real>
struct Dither {
  Word<Real> rounding;  ///< Makes a score that is rounded down right on average.
  Word<Real> phase;     ///< Places the points at which a flight is sampled.
};

template <class Real>
MCSIM_INLINE Dither<Real> dither_of(const std::uint32_t (&keys)[2], Word<Real> history_low,
                                    Word<Real> history_high) {
  const Word<Real> hash = mix_bits(history_low + keys[0]) + history_high;
  const Word<Real> first = mix_bits(hash ^ keys[1]);
  return {first, mix_bits(first + hash)};
}

}  // namespace mcsim
