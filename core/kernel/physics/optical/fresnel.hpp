// Light at a smooth face between two refractive indices.
#pragma once

#include "core/kernel/math/lanes.hpp"

namespace mcsim {

/// What a face does to a ray, by Snell's law and the mean of Fresnel's two reflectances.
template <class Real>
struct Refraction {
  Real reflectance;  ///< It is that of unpolarised light, and 1 past the critical angle.
  Real sine_ratio;   ///< Scales the direction's part along the face.
  Real cosine;       ///< The refracted ray's cosine to the normal, or 0 past the critical angle.
  Real s, p;  ///< The reflected amplitudes of a field across the plane of incidence, and within it.
};

/// `cosine`, from 0 to 1, is that of the incident ray to the normal.
template <class Math, class Real>
MCSIM_INLINE Refraction<Real> fresnel(Real index_here, Real index_beyond, Real cosine) {
  const Real ratio = Math::divide(index_here, index_beyond);
  const Real squared = fma(ratio * ratio, fma(cosine, cosine, -1.F), 1.F);
  const Real refracted = Math::root(max(squared, 0.F));
  const Real s = Math::divide(fma(ratio, cosine, -refracted), fma(ratio, cosine, refracted));
  const Real p = Math::divide(fma(ratio, refracted, -cosine), fma(ratio, refracted, cosine));
  return {squared > 0.F ? 0.5F * fma(s, s, p * p) : splat<Real>(1.F), ratio, refracted, s, -p};
}

}  // namespace mcsim
