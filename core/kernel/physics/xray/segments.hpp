// Functions of a number that spans many octaves, as straight segments found from its bits.
#pragma once

#include "core/kernel/math/lanes.hpp"

namespace mcsim {

template <class Real>
struct Segment {
  Real intercept, slope;

  MCSIM_INLINE Real at(Real argument) const { return fma(slope, argument, intercept); }
};

/// Cells from 2^lowest upward, 2^fineness of them to an octave.
template <int lowest, int fineness, int octaves>
struct OctaveGrid {
  static constexpr std::uint32_t cells = octaves << fineness;

  /// `value` must lie within the grid.
  template <class Real>
  static MCSIM_INLINE Word<Real> cell(Real value) {
    return (bits_as<Word<Real>>(value) >> shift) - first;
  }

  static MCSIM_INLINE float start(std::uint32_t number) {
    return bits_as<float>((number + first) << shift);
  }

 private:
  static constexpr int shift = 23 - fineness;
  static constexpr std::uint32_t first = (127 + lowest) << fineness;
};

}  // namespace mcsim
