// Compton scattering by the cross section of Klein and Nishina (1929), drawn by rejection. Binding
// multiplies it by the incoherent scattering function S (Hubbell et al. 1975).
//
// With e the share of the energy that the photon keeps, the density of sqrt(e) is proportional to
// (1 + e^2 - e sin^2) / sqrt(e), which is highest at both ends. A cubic of the uniform crowds the
// proposals there, so that about 80% to 90% are kept.
#pragma once

#include "core/kernel/physics/xray/transfer.hpp"

namespace mcsim {

/// What the proposals at one energy have in common.
template <class Real>
struct KleinNishina {
  Real span;           ///< sqrt(e) runs from 1 down to 1 - span.
  Real versine_scale;  ///< The span over the energy in electron masses.
  Real bound;          ///< On a proposal's `chance`, which is to be divided by it.
};

template <class Math, class Real>
MCSIM_INLINE KleinNishina<Real> klein_nishina(Real energy) {
  const Real k = energy * (1 / electron_energy);
  const Real s = Math::root(fma(2.F, k, 1.F));
  const Real scale = Math::divide(splat<Real>(2.F), fma(s, s, s));
  // The bound is a fit from above, which holds up to 3 MeV.
  return {k * scale, scale, max(fma(0.24F, s, 1.21F), 0.66F * s)};
}

template <class Math, class Real>
MCSIM_INLINE Proposal<Real> propose_compton(const KleinNishina<Real>& law, Real uniform) {
  const Real z = fma(2.F, uniform, -1.F);
  const Real place = uniform * fma(0.4F * z, 1.F - uniform, 1.F);
  const Real spacing = fma(-0.6F * z, z, 1.2F);
  const Real root = fma(-place, law.span, 1.F);
  const Real inverse = Math::divide(splat<Real>(1.F), root);
  const Real versine = min(place * law.versine_scale * (1.F + root) * (inverse * inverse), 2.F);
  const Real kept = root * root;
  return {versine, spacing * inverse * fma(kept, fma(versine, versine - 2.F, kept), 1.F)};
}

/// The share of the energy that an electron at rest takes.
template <class Math, class Real>
MCSIM_INLINE Real compton_loss(Real energy, Real versine) {
  const Real recoil = energy * versine;
  return Math::divide(recoil, recoil + electron_energy);
}

/// The cross section of a free electron for each steradian, as a share of that straight ahead.
template <class Math, class Real>
MCSIM_INLINE Real klein_nishina_shape(Real energy, Real versine) {
  const Real kept = 1.F - compton_loss<Math>(energy, versine);
  return 0.5F * kept * fma(kept, fma(versine, versine - 2.F, kept), 1.F);
}

}  // namespace mcsim
