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

/// In keV. A curve has a piece for each cell up to the highest energy, and further ones where a
/// tabulated energy, such as an edge, cuts a cell.
using EnergyGrid = OctaveGrid<0, 7, 12>;

/// A stretch of energies over which a function of an X-ray's energy is a straight line.
template <class Real>
struct CurvePiece {
  Segment<Real> line;
  Real end;  ///< From this energy on, see the piece `next`.
  Word<Real> next;
};

/// The value of the curve whose pieces start at `place`, which is moved to the piece that has it.
template <class Real>
MCSIM_INLINE Real find_on_curve(Mask<Real> mask, const CurvePiece<float>* pieces, Word<Real>& place,
                                Real energy) {
  place += EnergyGrid::cell(energy);
  CurvePiece<Real> piece{};
  gather(mask, piece, pieces, place);
  for (Mask<Real> past = mask && energy >= piece.end; rarely(past);
       past = past && energy >= piece.end) {
    set(past, place, piece.next);
    gather(past, piece, pieces, place);
  }
  return piece.line.at(energy);
}

template <class Real>
MCSIM_INLINE Real on_curve(Mask<Real> mask, const CurvePiece<float>* pieces, Real energy,
                           Word<Real> first = Word<Real>{}) {
  return find_on_curve(mask, pieces, first, energy);
}

}  // namespace mcsim
