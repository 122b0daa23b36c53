// Scattering angles from a Legendre series, by rejection. Where a cut-off series goes negative it
// counts as zero.
//
// In a table of coefficients, the entry before each series is the factor that makes its positive
// part a density for each steradian.
#pragma once

#include "core/kernel/math/lanes.hpp"

namespace mcsim {

/// The sum of coefficients[first + l] * P_l(cosine), for l below `orders`, by Bonnet's recursion.
template <class Real>
MCSIM_INLINE Real legendre_series(Mask<Real> mask, const float* coefficients, Word<Real> first,
                                  std::uint32_t orders, Real cosine) {
  Real before{};
  Real polynomial = splat<Real>(1.F);
  Real sum{};
  for (std::uint32_t order = 0; order < orders; ++order) {
    Real coefficient{};
    gather(mask, coefficient, coefficients, first + order);
    sum = fma(coefficient, polynomial, sum);
    const float ratio = static_cast<float>(order) / static_cast<float>(order + 1);
    const Real rising = cosine * polynomial;
    const Real next = fma(ratio, rising - before, rising);
    before = polynomial;
    polynomial = next;
  }
  return sum;
}

/// The series is scaled to be at most 1. Returns 1 - cos.
template <class Real, class Draw>
MCSIM_INLINE Real legendre_versine(Mask<Real> mask, const float* coefficients, Word<Real> first,
                                   std::uint32_t orders, Draw draw) {
  Real versine{};
  while (any(mask)) {
    const auto random = draw(mask);
    set(mask, versine, 2.F * random.x);
    if (orders == 1) break;
    mask = mask && random.y > legendre_series(mask, coefficients, first, orders, 1.F - versine);
  }
  return versine;
}

/// The density, for each steradian, of the angles that `legendre_versine` draws.
template <class Real>
MCSIM_INLINE Real legendre_density(Mask<Real> mask, const float* coefficients, Word<Real> first,
                                   std::uint32_t orders, Real versine) {
  Real factor{};
  gather(mask, factor, coefficients, first - 1U);
  return factor * max(legendre_series(mask, coefficients, first, orders, 1.F - versine), 0.F);
}

}  // namespace mcsim
