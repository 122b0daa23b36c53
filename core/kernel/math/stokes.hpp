// The state of polarised light, in the conventions of Bohren and Huffman (1983). Fields vary as
// exp(-i w t), and e1, e2 and the direction are right-handed.
#pragma once

#include <cstdint>

#include "core/kernel/math/arithmetic.hpp"
#include "core/kernel/math/features.hpp"
#include "core/kernel/math/vec3.hpp"

namespace mcsim {

template <class Real>
struct Stokes {
  Real i, q, u, v;

  /// The same light in a basis that is turned by half of the angle `twice`.
  [[nodiscard]] MCSIM_INLINE Stokes turned(const Azimuth<Real>& twice) const {
    return {i, fma(q, twice.cosine, u * twice.sine), fma(u, twice.cosine, -q * twice.sine), v};
  }
};

/// The Mueller matrix of anything that is symmetric about the plane of e1: a cloud of spheres, a
/// smooth face or a retarder. Its other elements are 0, but for f21 = f12 and f43 = -f34.
template <class Real>
struct BlockMatrix {
  Real f11, f12, f22, f33, f34, f44;

  MCSIM_INLINE Stokes<Real> operator()(const Stokes<Real>& light) const {
    return {fma(f11, light.i, f12 * light.q), fma(f12, light.i, f22 * light.q),
            fma(f33, light.u, f34 * light.v), fma(f44, light.v, -f34 * light.u)};
  }
};

template <class Real>
MCSIM_INLINE Azimuth<Real> doubled(const Azimuth<Real>& angle) {
  return {fma(angle.cosine, angle.cosine, -angle.sine * angle.sine),
          2.F * angle.cosine * angle.sine};
}

/// What the history would carry if its source had had a unit of Q, of U or of V and nothing else.
template <class Real>
struct MuellerColumns {
  Stokes<Real> by_q, by_u, by_v;
};

/// The polarisation of a history, for a unit of its weight.
///
/// In a run for the Mueller matrix the history itself starts unpolarised, and is the first column.
/// No element of a Mueller matrix exceeds the first, so the others then stay between -1 and 1.
template <class Real, bool MayBeMueller>
struct Polarisation : OptionalPart<MayBeMueller, MuellerColumns<Real>> {
  Vec3<Real> reference;  ///< The unit vector e1.
  Vec3<Real> stokes;     ///< Q, U and V.

  [[nodiscard]] MCSIM_INLINE Stokes<Real> column([[maybe_unused]] std::uint32_t number) const {
    Stokes<Real> chosen{splat<Real>(1.F), stokes.x, stokes.y, stokes.z};
    if constexpr (MayBeMueller) {
      if (number == 1) chosen = this->by_q;
      if (number == 2) chosen = this->by_u;
      if (number == 3) chosen = this->by_v;
    }
    return chosen;
  }

  /// The angle from e1 to the plane that holds the direction and `other`, or 0 if they are in line.
  template <class Math>
  [[nodiscard]] MCSIM_INLINE Azimuth<Real> angle_to(const Vec3<Real>& direction,
                                                    const Vec3<Real>& other) const {
    const Real first = dot(other, reference);
    const Real second = dot(other, cross_product(direction, reference));
    const Real squared = fma(first, first, second * second);
    const Real scale = Math::divide(splat<Real>(1.F), Math::root(max(squared, 1e-12F)));
    return {squared > 1e-12F ? first * scale : splat<Real>(1.F),
            squared > 1e-12F ? second * scale : Real{}};
  }

  /// The unit vector at that angle from e1. Its length is mended, or errors in it would grow.
  [[nodiscard]] MCSIM_INLINE Vec3<Real> vector_at(const Vec3<Real>& direction,
                                                  const Azimuth<Real>& angle) const {
    const Vec3<Real> turned =
        along(reference * angle.cosine, cross_product(direction, reference), angle.sine);
    return turned * fma(dot(turned, turned), -0.5F, 1.5F);
  }

  /// Takes each column through the linear function `change`, and returns the share of the weight
  /// that this passes. The state is then again that of a unit weight.
  template <class Math, class Change>
  MCSIM_INLINE Real transform([[maybe_unused]] bool is_mueller, Mask<Real> mask, Change change) {
    const Stokes<Real> own = change(column(0));
    // Where almost nothing passes, rounding could leave light that is more than fully polarised.
    const Real largest = max(max(abs(own.q), abs(own.u)), max(abs(own.v), own.i));
    const Real scale = Math::divide(splat<Real>(1.F), max(largest, 1e-20F));
    set(mask, stokes, Vec3<Real>{own.q, own.u, own.v} * scale);
    if constexpr (MayBeMueller) {
      const auto update = [&](Stokes<Real>& column) MCSIM_LAMBDA {
        const auto [i, q, u, v] = change(column);
        set_members<Real>(mask, column, {i * scale, q * scale, u * scale, v * scale});
      };
      if (is_mueller) {
        update(this->by_q);
        update(this->by_u);
        update(this->by_v);
      }
    }
    return max(own.i, 0.F);
  }

  /// The same for a matrix whose plane is at `angle` from e1. The caller then sets `reference`.
  template <class Math>
  MCSIM_INLINE Real apply(bool is_mueller, Mask<Real> mask, const Azimuth<Real>& angle,
                          const BlockMatrix<Real>& matrix) {
    const Azimuth<Real> twice = doubled(angle);
    return transform<Math>(is_mueller, mask, [&](const Stokes<Real>& light) MCSIM_LAMBDA {
      return matrix(light.turned(twice));
    });
  }

  /// Applies a matrix to light that turns from `direction` to `onward`, within the plane at
  /// `angle`.
  template <class Math>
  MCSIM_INLINE Real redirect(bool is_mueller, Mask<Real> mask, const Azimuth<Real>& angle,
                             const BlockMatrix<Real>& matrix, const Vec3<Real>& direction,
                             const Vec3<Real>& onward) {
    const Vec3<Real> across = cross_product(direction, vector_at(direction, angle));
    set(mask, reference, cross_product(across, onward));
    return apply<Math>(is_mueller, mask, angle, matrix);
  }

  /// Makes it unpolarised light that travels along `direction`.
  template <class Math>
  MCSIM_INLINE void forget(Mask<Real> mask, const Vec3<Real>& direction) {
    set(mask, reference, deflect<Math>(direction, splat<Real>(1.F), {splat<Real>(1.F), Real{}}));
    transform<Math>(true, mask, [](const Stokes<Real>& light) MCSIM_LAMBDA {
      return Stokes<Real>{light.i, Real{}, Real{}, Real{}};
    });
  }
};

/// Stands for the polarisation in a kernel that has none.
struct Unpolarised {};

}  // namespace mcsim
