// Rayleigh scattering: the transfer is drawn from the squared form factor F^2 (Hubbell et al.
// 1975) by its inverse distribution, and kept with Thomson's factor (1 + cos^2) / 2.
#pragma once

#include "core/kernel/physics/xray/transfer.hpp"

namespace mcsim {

/// The inverse is a function of the odds c / (1 - c) of the cumulative share c, plus `odds_offset`,
/// which resolves both the forward peak and the far tail.
using OddsGrid = OctaveGrid<-10, 5, 33>;
inline constexpr float odds_offset = 0x1p-10F;
inline constexpr float least_tail = 0x1p-22F;

template <class Real>
MCSIM_INLINE Real thomson_factor(Real versine) {
  return fma(0.5F * versine, versine - 2.F, 1.F);
}

/// `share` is uniform up to the cumulative share at the greatest transfer.
template <class Math, class Real>
MCSIM_INLINE Proposal<Real> propose_rayleigh(Mask<Real> mask, const Segment<float>* inverses,
                                             Word<Real> first, Real squared_energy, Real share) {
  const Real odds = Math::divide(share, max(1.F - share, least_tail));
  Segment<Real> segment{};
  gather(mask, segment, inverses, first + OddsGrid::cell(odds + odds_offset));
  const Real versine = Math::divide(segment.at(odds), squared_energy);
  return {versine, versine <= 2.F ? thomson_factor(versine) : Real{}};
}

}  // namespace mcsim
