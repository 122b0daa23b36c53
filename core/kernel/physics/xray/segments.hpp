// Functions of a number that spans many octaves, as straight segments found from its bits.
#pragma once

#include "core/kernel/math/lanes.hpp"

namespace mcsim {

/// A straight line, which stands for a function over one cell of a grid.
template <class Real>
struct Segment {
  Real intercept, slope;

  MCSIM_INLINE Real at(Real argument) const { return fma(slope, argument, intercept); }
};

/// Cells from 2^lowest upward, 2^fineness of them to an octave. A float's exponent and its leading
/// bits are the number of its cell, so a look-up needs neither a logarithm nor a search.
template <int lowest, int fineness, int octaves>
struct OctaveGrid {
  static constexpr std::uint32_t cells = octaves << fineness;

  /// `value` must lie within the grid.
  template <class Real>
  static MCSIM_INLINE Word<Real> cell(Real value) {
    return (bits_as<Word<Real>>(value) >> shift) - first;
  }

  template <class Real = float>
  static MCSIM_INLINE Real start(Word<Real> number) {
    return bits_as<Real>((number + first) << shift);
  }

 private:
  static constexpr int shift = 23 - fineness;
  static constexpr std::uint32_t first = (127 + lowest) << fineness;
};

}  // namespace mcsim
