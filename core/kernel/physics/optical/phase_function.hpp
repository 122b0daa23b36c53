// The angles through which light scatters. The phase function of Henyey and Greenstein (1941) has a
// closed form. Any other is a table of steps over the versine, 1 - cos, each of even density.
#pragma once

#include "core/kernel/math/search.hpp"
#include "core/kernel/physics/collision.hpp"

namespace mcsim {

/// 1 - cos of the scattering angle. The usual inverse of the distribution is rearranged here into
/// a product, which has no cancellation and holds for every g from -1 to 1, 0 included.
template <class Math, class Real>
MCSIM_INLINE Real henyey_greenstein_versine(Real g, Real uniform) {
  const Real ratio = Math::divide(1.F - g, fma(g + g, uniform, 1.F - g));
  return (1.F - uniform) * fma(g + g, uniform, 2.F) * (ratio * ratio);
}

/// For each steradian. The angle is measured from the peak, which keeps a narrow one precise. At a
/// g of 1 or -1 all light goes exactly one way, and the density is 0 everywhere.
template <class Math, class Real>
MCSIM_INLINE Real henyey_greenstein_density(Real g, Real versine) {
  const Real size = abs(g);
  const Real rest = 1.F - size;
  const Real from_peak = g < 0.F ? 2.F - versine : versine;
  const Real base = max(fma(size + size, from_peak, rest * rest), 1e-20F);
  return Math::divide(isotropic_density * rest * (1.F + size), base * Math::root(base));
}

/// The steps of a table, and so also its slots.
inline constexpr std::uint32_t phase_slots = 1024;

/// One of the equally likely slots from which Walker's alias method (1977) draws a step. A
/// uniform's place within the slot chooses one of two steps, and then serves again as the place
/// within that step.
template <class Real>
struct PhaseSlotOf {
  Real split;
  Real first_start, first_slope;    ///< From 0 up to `split`.
  Real second_start, second_slope;  ///< From there on.
};
using PhaseSlot = PhaseSlotOf<float>;

template <class Real>
struct TabulatedAngle {
  Real versine;
  Word<Real> entry;  ///< Twice the number of its slot, and one more for the second step.
};

template <class Real>
MCSIM_INLINE TabulatedAngle<Real> tabulated_angle(Mask<Real> mask, const PhaseSlot* tables,
                                                  Word<Real> table, Real uniform) {
  const Real scaled = uniform * static_cast<float>(phase_slots);
  PhaseSlotOf<Real> slot{};
  const Word<Real> number = table * phase_slots + to_word(scaled);
  gather(mask, slot, tables, number);
  const Real within = scaled - floor(scaled);
  return {within < slot.split ? fma(within, slot.first_slope, slot.first_start)
                              : fma(within - slot.split, slot.second_slope, slot.second_start),
          within < slot.split ? 2U * number : 2U * number + 1U};
}

/// For each steradian. `steps` holds the versine at which each step starts, which is the same in
/// all tables, and then the steps' densities in one table after another.
template <class Real>
MCSIM_INLINE Real tabulated_density(Mask<Real> mask, const float* steps, Word<Real> table,
                                    Real versine) {
  const Word<Real> step = find_interval(mask, steps, phase_slots, versine);
  Real density{};
  gather(mask, density, steps, (table + 1U) * phase_slots + step);
  return density;
}

}  // namespace mcsim
