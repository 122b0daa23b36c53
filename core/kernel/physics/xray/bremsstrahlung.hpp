// Thick-target bremsstrahlung: all that an electron radiates as it slows down is emitted where it
// was set free.
#pragma once

#include "core/kernel/physics/xray/transfer.hpp"

namespace mcsim {

/// A material has two tables, by energy and by number. Each has a row for each cell of this grid of
/// the electron's energy, in keV. A row is the yield, and then the inverse of the spectrum.
using ElectronGrid = OctaveGrid<0, 2, 12>;

namespace thick_target {
inline constexpr std::uint32_t quantiles = 64, row_length = 1 + quantiles;
inline constexpr std::uint32_t by_number = ElectronGrid::cells * row_length;
inline constexpr std::uint32_t length = 2 * by_number;

/// The share of its energy that an electron radiates, or by number its photons.
template <class Real>
MCSIM_INLINE Real yield(Mask<Real> mask, const Segment<float>* tables, Word<Real> row,
                        Real energy) {
  Segment<Real> segment{};
  gather(mask, segment, tables, row);
  return segment.at(energy);
}

/// A photon's share of the electron's energy. The quantiles crowd toward the hardest photons, which
/// are few but go deepest.
template <class Math, class Real>
MCSIM_INLINE Real hardness(Mask<Real> mask, const Segment<float>* tables, Word<Real> row,
                           Real uniform) {
  const Real place = Math::root(Math::root(uniform));
  Segment<Real> segment{};
  gather(mask, segment, tables, row + 1U + min(to_word(place * float{quantiles}), quantiles - 1));
  return segment.at(place);
}

template <class Math, class Real>
MCSIM_INLINE Real speed_of(Real energy) {
  return Math::divide(Math::root(energy * (energy + 2 * electron_energy)),
                      energy + electron_energy);
}

/// The mean cosine of photons to the electron's first direction. They are thrown forward by its
/// speed, but it turns as it slows down, at a rate that `scattering` gives, and the softer a photon
/// is the later it may have come.
template <class Math, class Real>
MCSIM_INLINE Real mean_cosine(Real energy, Real hardness, Real scattering) {
  const Real total = energy + 2 * electron_energy;
  return Math::divide(speed_of<Math>(energy) * total,
                      fma(scattering * (2 * electron_energy), 1.F - hardness, total));
}
}  // namespace thick_target

}  // namespace mcsim
