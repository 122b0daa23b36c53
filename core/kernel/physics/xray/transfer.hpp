// Binding shapes scattering through the momentum transferred. Its square is proportional to
// energy^2 * versine, which is called the transfer here, in keV^2.
#pragma once

#include "core/kernel/math/segments.hpp"

namespace mcsim {

inline constexpr float electron_energy = 510.99895F;  ///< keV

/// It is looked up by the transfer plus `transfer_offset`, so that it starts at zero.
using TransferGrid = OctaveGrid<-1, 5, 26>;
inline constexpr float transfer_offset = 0.5F;

/// Looks up a function of the transfer, whose segments start at `first`.
template <class Real>
MCSIM_INLINE Real at_transfer(Mask<Real> mask, const Segment<float>* table, Word<Real> first,
                              Real transfer) {
  Segment<Real> segment{};
  gather(mask, segment, table, first + TransferGrid::cell(transfer + transfer_offset));
  return segment.at(transfer);
}

/// A try at a scattering angle, to be kept with the probability `chance`.
template <class Real>
struct Proposal {
  Real versine, chance;
};

}  // namespace mcsim
