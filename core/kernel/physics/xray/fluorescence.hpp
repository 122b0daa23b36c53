// What follows a vacancy in an inner shell. An atom may emit several lines, but a history goes on
// as at most one, chosen by its radiated energy with Walker's alias method. It carries the energy
// of all.
#pragma once

#include "core/kernel/math/lanes.hpp"

namespace mcsim {

/// The lines that one material emits, over a band of energies in which no shell opens, or after
/// Compton scattering by one shell. Two more groups follow each in its table, for analogue runs:
/// its K lines and its L lines, which are chosen by their number.
template <class Real>
struct Fluorescence {
  /// The history goes on with this chance: the photons for each absorption, but at most 1.
  Real chance;
  Real carried;  ///< The keV radiated for each absorption, over `chance`.
  Real lines;    ///< How many there are.
  Word<Real> first_line;
};

/// One of a band's equally likely slots. It gives its own line with the chance `keep`, and else the
/// other.
template <class Real>
struct LineSlot {
  Real keep;
  Real own_energy, other_energy;
};

template <class Real>
MCSIM_INLINE Real line_energy(Mask<Real> mask, const LineSlot<float>* slots,
                              const Fluorescence<Real>& band, Real uniform) {
  const Real scaled = uniform * band.lines;
  const Real number = min(floor(scaled), band.lines - 1.F);
  LineSlot<Real> slot{};
  gather(mask, slot, slots, band.first_line + to_word(number));
  return scaled - number < slot.keep ? slot.own_energy : slot.other_energy;
}

}  // namespace mcsim
