#pragma once

#include "core/kernel/math/arithmetic.hpp"
#include "core/kernel/math/lanes.hpp"

namespace mcsim {

template <class Real>
struct Vec3 {
  Real x, y, z;
};

template <class Real>
MCSIM_INLINE Vec3<Real> splat3(const Vec3<float>& v) {
  return {splat<Real>(v.x), splat<Real>(v.y), splat<Real>(v.z)};
}

template <class Condition, class Real>
MCSIM_INLINE void set(Condition mask, Vec3<Real>& target, const Vec3<Real>& value) {
  set(mask, target.x, value.x);
  set(mask, target.y, value.y);
  set(mask, target.z, value.z);
}

template <class Real>
MCSIM_INLINE Vec3<float> lane_of(const Vec3<Real>& v, int lane) {
  return {lane_of(v.x, lane), lane_of(v.y, lane), lane_of(v.z, lane)};
}

template <class Real>
MCSIM_INLINE void set_lane(Vec3<Real>& target, int lane, const Vec3<float>& value) {
  set_lane(target.x, lane, value.x);
  set_lane(target.y, lane, value.y);
  set_lane(target.z, lane, value.z);
}

template <class Real>
MCSIM_INLINE Vec3<Real> to_uniforms(const Vec3<Word<Real>>& words) {
  return {to_uniform<Real>(words.x), to_uniform<Real>(words.y), to_uniform<Real>(words.z)};
}

template <class Real>
MCSIM_INLINE Vec3<Real> operator-(const Vec3<Real>& a, const Vec3<Real>& b) {
  return {a.x - b.x, a.y - b.y, a.z - b.z};
}

template <class Real>
MCSIM_INLINE Vec3<Real> operator+(const Vec3<Real>& a, const Vec3<Real>& b) {
  return {a.x + b.x, a.y + b.y, a.z + b.z};
}

/// Part by part.
template <class Real>
MCSIM_INLINE Vec3<Real> product(const Vec3<Real>& a, const Vec3<Real>& b) {
  return {a.x * b.x, a.y * b.y, a.z * b.z};
}

template <class Real>
MCSIM_INLINE Vec3<Real> magnitudes(const Vec3<Real>& v) {
  return {abs(v.x), abs(v.y), abs(v.z)};
}

template <class Real>
MCSIM_INLINE Vec3<Real> operator*(const Vec3<Real>& v, Real factor) {
  return {v.x * factor, v.y * factor, v.z * factor};
}

template <class Real>
MCSIM_INLINE Real dot(const Vec3<Real>& a, const Vec3<Real>& b) {
  return fma(a.x, b.x, fma(a.y, b.y, a.z * b.z));
}

template <class Real>
MCSIM_INLINE Vec3<Real> cross_product(const Vec3<Real>& a, const Vec3<Real>& b) {
  return {fma(a.y, b.z, -a.z * b.y), fma(a.z, b.x, -a.x * b.z), fma(a.x, b.y, -a.y * b.x)};
}

/// Zero stays zero.
template <class Math, class Real>
MCSIM_INLINE Vec3<Real> unit(const Vec3<Real>& v) {
  return v * Math::divide(splat<Real>(1.F), Math::root(max(dot(v, v), 1 / endless)));
}

/// start + distance * direction
template <class Real, class Component>
MCSIM_INLINE Vec3<Real> along(const Vec3<Real>& start, const Vec3<Component>& direction,
                              Real distance) {
  return {fma(direction.x, distance, start.x), fma(direction.y, distance, start.y),
          fma(direction.z, distance, start.z)};
}

/// Where an origin and three axes at right angles lie, in the kernel's coordinates.
template <class Real>
struct RigidFrame {
  Vec3<Real> origin, x, y, z;

  [[nodiscard]] MCSIM_INLINE Vec3<Real> outer_vector(const Vec3<Real>& own) const {
    return along(along(x * own.x, y, own.y), z, own.z);
  }
  [[nodiscard]] MCSIM_INLINE Vec3<Real> outer_point(const Vec3<Real>& own) const {
    return origin + outer_vector(own);
  }
  [[nodiscard]] MCSIM_INLINE Vec3<Real> own_vector(const Vec3<Real>& outer) const {
    return {dot(outer, x), dot(outer, y), dot(outer, z)};
  }
  [[nodiscard]] MCSIM_INLINE Vec3<Real> own_point(const Vec3<Real>& outer) const {
    return own_vector(outer - origin);
  }
};

/// Turns a unit vector through the angle whose versine (1 - cosine) is given. The versine keeps
/// small angles precise. Errors of length shrink on average, so nothing needs renormalising.
template <class Math, class Real>
MCSIM_INLINE Vec3<Real> deflect(const Vec3<Real>& u, Real versine, Azimuth<Real> azimuth) {
  const Real cosine = 1.F - versine;
  const Real sine = Math::root(abs(versine * (2.F - versine)));
  const Real p = sine * azimuth.cosine;
  const Real q = sine * azimuth.sine;
  // Applies to (p, q, cosine) the shortest rotation from the nearer pole to u.
  const Real lean = fma(p, u.x, q * u.y);
  const Real keep = cosine - Math::divide(lean, 1.F + abs(u.z));
  return {fma(u.x, keep, p), fma(u.y, keep, q), fma(u.z, cosine, u.z > 0.F ? -lean : lean)};
}

}  // namespace mcsim
