// The sides of planes and quadrics, of which cells are made.
//
// A side is where a polynomial is not positive. A ray can leave a cell only where one of those
// polynomials rises through 0, so only that root is ever looked for. A ray that has just come in
// through a surface therefore cannot meet it again, however its position has been rounded.
#pragma once

#include "core/kernel/geometry/face.hpp"
#include "core/kernel/math/records.hpp"

namespace mcsim::csg {

/// With q for the point less `centre`, a plane's polynomial is weights . q - level. That of a
/// sphere or of a cylinder along an axis has the squares of q's parts in their place.
template <class Real>
struct Side {
  static constexpr std::uint32_t is_round = 1;
  /// It is any other quadric, and the bits of `level` are its number.
  static constexpr std::uint32_t is_general = 2;
  /// It is part of a union, so a point of the cell may lie beyond it.
  static constexpr std::uint32_t is_optional = 4;
  static constexpr std::uint32_t is_boundary = 8, all_flags = 15;

  Vec3<Real> weights;
  Real level;
  Vec3<Real> centre;
  Word<Real> radius_and_flags;  ///< The flags replace the lowest bits of the float.

  [[nodiscard]] MCSIM_INLINE Mask<Real> is(std::uint32_t flags) const {
    return has(radius_and_flags, flags);
  }
  [[nodiscard]] MCSIM_INLINE Real radius() const {
    return bits_as<Real>(radius_and_flags & ~all_flags);
  }
};

/// A polynomial a t^2 + 2 b t + c of the distance along a ray.
template <class Real>
struct AlongRay {
  Real a, b, c;
  Real discriminant;  ///< b^2 - a c, worked out without cancellation.
  Real slope;         ///< About the size of the polynomial's gradient on the surface.
};

/// A polynomial near one point.
struct Nearby {
  float value;
  Vec3<float> gradient;
};

/// The coefficients of a general quadric. Its terms may cancel, so it is worked out in doubles.
struct GeneralQuadric {
  double xx, yy, zz, xy, yz, xz, x, y, z, constant;

  [[nodiscard]] MCSIM_INLINE Nearby near(const Vec3<float>& point) const {
    const Vec3<double> rise = gradient(point);
    return {static_cast<float>(value(point)),
            {static_cast<float>(rise.x), static_cast<float>(rise.y), static_cast<float>(rise.z)}};
  }

  template <class Math>
  [[nodiscard]] MCSIM_INLINE AlongRay<float> along_ray(const Vec3<float>& point,
                                                       const Vec3<float>& direction) const {
    const Vec3<double> rise = gradient(point);
    const double a = curved_part(direction), c = value(point);
    const double b = (rise.x * direction.x + rise.y * direction.y + rise.z * direction.z) / 2;
    const Vec3<float> slope = near(point).gradient;
    return {static_cast<float>(a), static_cast<float>(b), static_cast<float>(c),
            static_cast<float>(b * b - a * c), Math::root(dot(slope, slope))};
  }

 private:
  [[nodiscard]] MCSIM_INLINE double curved_part(const Vec3<float>& p) const {
    return (xx * p.x + xy * p.y) * p.x + (yy * p.y + yz * p.z) * p.y + (zz * p.z + xz * p.x) * p.z;
  }
  [[nodiscard]] MCSIM_INLINE double value(const Vec3<float>& p) const {
    return curved_part(p) + x * p.x + y * p.y + z * p.z + constant;
  }
  [[nodiscard]] MCSIM_INLINE Vec3<double> gradient(const Vec3<float>& p) const {
    return {2 * xx * p.x + xy * p.y + xz * p.z + x, 2 * yy * p.y + xy * p.x + yz * p.z + y,
            2 * zz * p.z + yz * p.y + xz * p.x + z};
  }
};

template <class Math>
MCSIM_CALLED AlongRay<float> general_along_ray(const GeneralQuadric& quadric, Vec3<float> point,
                                               Vec3<float> direction) {
  return quadric.along_ray<Math>(point, direction);
}

template <class Math, class Real>
MCSIM_INLINE AlongRay<Real> along_ray(Mask<Real> mask, const Side<Real>& side,
                                      const GeneralQuadric* quadrics, const Vec3<Real>& point,
                                      const Vec3<Real>& direction) {
  const Vec3<Real> own = point - side.centre;
  const Real closing = 0.5F * dot(side.weights, direction);
  AlongRay<Real> ray{Real{}, closing, dot(side.weights, own) - side.level, closing * closing,
                     splat<Real>(1.F)};
  if (const Mask<Real> round = mask && side.is(Side<Real>::is_round); any(round)) {
    const Vec3<Real> outward = product(side.weights, own),
                     across = product(side.weights, direction);
    const Vec3<Real> aside = cross_product(outward, across);
    const Real a = dot(across, direction);
    set_members<Real>(round, ray,
                      AlongRay<Real>{a, dot(outward, direction), dot(outward, own) - side.level,
                                     fma(a, side.level, -dot(aside, aside)), 2.F * side.radius()});
  }
  if (const Mask<Real> general = mask && side.is(Side<Real>::is_general); rarely(general)) {
    AlongRay<Real> each = ray;
    for_each_lane(general, [&](int lane) MCSIM_LAMBDA {
      set_record_in_lane(
          each, lane,
          general_along_ray<Math>(quadrics[bits_as<std::uint32_t>(lane_of(side.level, lane))],
                                  lane_of(own, lane), lane_of(direction, lane)));
    });
    ray = each;
  }
  return ray;
}

/// The distance at which a ray leaves a side, or infinity. A ray that is already beyond it, and
/// heads further out, leaves at once. Only in the lanes of `may_be_beyond` is it then taken to have
/// left long ago, unless it is within `margin` of the surface.
template <class Math, class Real>
MCSIM_INLINE Real distance_to_leave(const AlongRay<Real>& ray, Mask<Real> may_be_beyond,
                                    Real margin) {
  const Real root = Math::root(max(ray.discriminant, 0.F));
  const Mask<Real> rises = ray.b > 0.F, has_roots = ray.discriminant >= 0.F, is_cup = ray.a > 0.F;
  const Mask<Real> leaves =
      (rises && (has_roots || is_cup) && (!may_be_beyond || ray.c < margin * ray.slope)) ||
      (!rises && is_cup && (has_roots || !may_be_beyond));
  const Real distance =
      Math::divide(rises ? -ray.c : root - ray.b, max(rises ? ray.b + root : ray.a, 1 / endless));
  return leaves ? max(distance, 0.F) : splat<Real>(__builtin_inff());
}

MCSIM_INLINE Nearby polynomial_near(const Side<float>& side, const GeneralQuadric* quadrics,
                                    const Vec3<float>& point) {
  const Vec3<float> own = point - side.centre;
  if (side.is(Side<float>::is_general))
    return quadrics[bits_as<std::uint32_t>(side.level)].near(own);
  if (!side.is(Side<float>::is_round)) return {dot(side.weights, own) - side.level, side.weights};
  const Vec3<float> outward = product(side.weights, own);
  return {dot(outward, own) - side.level, outward * 2.F};
}

/// What rounding may do near this side, beside what it may do at the point anyway.
template <class Real>
MCSIM_INLINE Real margin_beside(const Side<Real>& side, Real margin) {
  return fma(side.radius(), 0x1p-21F, margin);
}

}  // namespace mcsim::csg
