// What scattering, faces and birefringence do to polarised light.
#pragma once

#include "core/kernel/math/stokes.hpp"
#include "core/kernel/physics/optical/fresnel.hpp"

namespace mcsim {

/// The elements of a scattering matrix, each over its first.
template <class Real>
struct MatrixEntry {
  Real f12, f22, f33, f34;
};

/// The scattering matrices of the phase tables. Each PhaseSlot has two entries, for its first step
/// and its second. So the entry of step s in table t is number 2 (t `phase_slots` + s).
struct ScatteringMatrices {
  const MatrixEntry<float>* entries;
  const float* f44;  ///< In the same order. It is null if all equal f33, as they do for spheres.

  template <class Real>
  MCSIM_INLINE void load(Mask<Real> mask, BlockMatrix<Real>& matrix, Word<Real> number) const {
    MatrixEntry<Real> entry{matrix.f12, matrix.f22, matrix.f33, matrix.f34};
    gather_quads(mask, entry, entries, number);
    matrix = {matrix.f11, entry.f12, entry.f22, entry.f33, entry.f34, entry.f33};
    if (f44 != nullptr) gather(mask, matrix.f44, f44, number);
  }
};

/// Rayleigh's matrix over its first element. It also serves Henyey and Greenstein's phase function,
/// which has none of its own.
template <class Math, class Real>
MCSIM_INLINE BlockMatrix<Real> dipole_matrix(Real versine) {
  const Real cosine = 1.F - versine, one = splat<Real>(1.F);
  const Real twice_inverse = Math::divide(splat<Real>(2.F), fma(cosine, cosine, 1.F));
  return {one, 1.F - twice_inverse, one, cosine * twice_inverse, Real{}, cosine * twice_inverse};
}

/// Scatters light through the angle of `versine`, whose matrix is given, and returns its direction.
///
/// The azimuth has the density 1 + f12 Q, with Q taken in the plane of scattering. A quarter turn
/// reverses Q. So an even `azimuth` is kept with the chance (1 + f12 Q) / 2 and is otherwise turned
/// by that much, which gives the density exactly, with no loop of rejections and no change of
/// weight.
template <class Math, class Real, class Light>
MCSIM_INLINE Vec3<Real> scatter_polarised(bool is_mueller, Mask<Real> mask, Light& light,
                                          const Vec3<Real>& direction, Real versine,
                                          const BlockMatrix<Real>& matrix, Azimuth<Real> azimuth,
                                          Real uniform) {
  const Real preference = matrix.f12 * light.column(0).turned(doubled(azimuth)).q;
  const Mask<Real> keeps = fma(2.F, uniform, -1.F) < preference;
  azimuth = {keeps ? azimuth.cosine : -azimuth.sine, keeps ? azimuth.sine : azimuth.cosine};
  const Vec3<Real> aside = light.vector_at(direction, azimuth);
  const Real cosine = 1.F - versine, sine = Math::root(abs(versine * (2.F - versine)));
  light.template apply<Math>(is_mueller, mask, azimuth, matrix);
  set(mask, light.reference, along(aside * cosine, direction, -sine));
  return along(direction * cosine, aside, sine);
}

/// The share of this light that a face reflects.
template <class Math, class Real, class Light>
MCSIM_INLINE Real polarised_reflectance(const Light& light, const Refraction<Real>& refraction,
                                        const Vec3<Real>& direction, const Vec3<Real>& normal) {
  const Azimuth<Real> angle = light.template angle_to<Math>(direction, normal);
  const Real q = light.column(0).turned(doubled(angle)).q;
  const Real share = fma(0.5F * q, fma(refraction.p, refraction.p, -refraction.s * refraction.s),
                         refraction.reflectance);
  return refraction.cosine > 0.F ? min(max(share, 0.F), 1.F) : splat<Real>(1.F);
}

/// Fresnel's matrix of reflection in the lanes of `reflects`, and of transmission in the others.
/// Past the critical angle the two amplitudes differ only in phase, which mixes U with V.
template <class Math, class Real>
MCSIM_INLINE BlockMatrix<Real> fresnel_matrix(const Refraction<Real>& refraction, Real cosine,
                                              Mask<Real> reflects) {
  const Real s = refraction.s * refraction.s, p = refraction.p * refraction.p;
  const Real across = reflects ? s : 1.F - s, within = reflects ? p : 1.F - p;
  Real f33 = reflects ? refraction.s * refraction.p : Math::root(max(across * within, 0.F));

  // The product of the amplitude of p and the conjugate of that of s is z^2 / |z|^2.
  const Real ratio = refraction.sine_ratio;
  const Real decay = Math::root(max(fma(ratio * ratio, fma(-cosine, cosine, 1.F), -1.F), 0.F));
  const Real z_real = ratio * fma(cosine, cosine, decay * decay);
  const Real z_imaginary = cosine * decay * fma(-ratio, ratio, 1.F);
  const Real scale =
      Math::divide(splat<Real>(1.F), max(fma(z_real, z_real, z_imaginary * z_imaginary), 1e-30F));
  const Mask<Real> is_total = !(refraction.cosine > 0.F);
  set(is_total, f33, fma(z_real, z_real, -z_imaginary * z_imaginary) * scale);
  const Real mean = is_total ? splat<Real>(1.F) : 0.5F * (within + across);
  return {mean, is_total ? Real{} : 0.5F * (within - across),           mean,
          f33,  is_total ? 2.F * z_real * z_imaginary * scale : Real{}, f33};
}

/// Light's meeting with a face.
template <class Real>
struct FaceMeeting {
  Vec3<Real> direction, normal, onward;
  Real index_here, index_beyond, cosine;
  Mask<Real> reflects, is_mirror;
};

/// The polarisation with which light goes on from a face. A mirror gives its mirror image, as a
/// perfect conductor does.
template <class Math, class Real, class Light>
MCSIM_RARE Light after_face(bool is_mueller, Mask<Real> mask, Light light,
                            const FaceMeeting<Real>& meeting) {
  BlockMatrix<Real> matrix =
      fresnel_matrix<Math>(fresnel<Math>(meeting.index_here, meeting.index_beyond, meeting.cosine),
                           meeting.cosine, meeting.reflects);
  const Real one = splat<Real>(1.F);
  set_members<Real>(meeting.is_mirror, matrix, {one, Real{}, one, -one, Real{}, -one});
  light.template redirect<Math>(is_mueller, mask,
                                light.template angle_to<Math>(meeting.direction, meeting.normal),
                                matrix, meeting.direction, meeting.onward);
  return light;
}

/// The linear birefringence of a uniaxial medium.
template <class Real>
struct OpticAxis {
  Vec3<Real> axis;  ///< A unit vector.
  /// The difference of the two indices over the wavelength: the whole turns by which a field along
  /// the axis falls behind in a unit length.
  Real turns_per_length;
};

/// Retards light that flies `length`. The two indices are taken to be so close that the two waves
/// share one path, and the retardance then goes as the squared sine of the angle to the axis.
template <class Math, class Real, class Light>
MCSIM_INLINE void retard(bool is_mueller, Mask<Real> mask, Light& light,
                         const Vec3<Real>& direction, const OpticAxis<Real>& medium, Real length) {
  // A collision that waits for a camera adds a flight of no length, which must round nothing.
  mask = mask && medium.turns_per_length != 0.F && length > 0.F;
  if (!any(mask)) return;
  const Real cosine = dot(direction, medium.axis), one = splat<Real>(1.F);
  const Azimuth<Real> lag = angle_of_turns<Math>(min(length, 1e12F) * medium.turns_per_length *
                                                 fma(-cosine, cosine, 1.F));
  const Azimuth<Real> angle = light.template angle_to<Math>(direction, medium.axis);
  set(mask, light.reference, light.vector_at(direction, angle));
  light.template apply<Math>(is_mueller, mask, angle,
                             {one, Real{}, one, lag.cosine, lag.sine, lag.cosine});
}

}  // namespace mcsim
