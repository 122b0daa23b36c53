// Directions that follow a table of angles, fill a fan, or have Gaussian slopes.
#pragma once

#include "core/kernel/math/search.hpp"
#include "core/kernel/source/spot_profile.hpp"

namespace mcsim {

/// The parts of `vector` along three others, which need not be at right angles.
template <class Math>
MCSIM_INLINE Vec3<float> parts_along(const Vec3<float>& vector, const Vec3<float>& u,
                                     const Vec3<float>& v, const Vec3<float>& axis) {
  const Vec3<float> normal = cross_product(u, v);
  const Vec3<float> parts{dot(vector, cross_product(v, axis)), dot(vector, cross_product(axis, u)),
                          dot(vector, normal)};
  return parts * Math::divide(1.F, dot(normal, axis));
}

struct LaunchAngles {
  enum class Kind : std::int32_t { table, fan, gaussian };

  Kind kind;
  /// A table's bins are even in solid angle. Each array has `count` + 1 rising entries.
  const float* versines;
  const float* starts;  ///< The first uniform that chooses each bin.
  std::uint32_t count;
  /// A fan lies in the plane of the unit vectors `u` and `v`, about `u`. For Gaussian slopes they
  /// are what one standard deviation of each adds to the axis.
  Vec3<float> u, v;
  float fan_width;  ///< In turns.

  template <class Math, class Real>
  [[nodiscard]] MCSIM_INLINE Vec3<Real> sample(Mask<Real> mask, const Vec3<float>& axis,
                                               const Vec3<Real>& uniforms) const {
    if (kind == Kind::fan) {
      const Azimuth<Real> turn = angle_of_turns<Math>((uniforms.x - 0.5F) * fan_width);
      return unit<Math>(along(along(Vec3<Real>{}, u, turn.cosine), v, turn.sine));
    }
    const Azimuth<Real> azimuth = Math::azimuth(uniforms.y);
    if (kind == Kind::gaussian) {
      const Real size = Math::root(abs(-2.F * Math::log(uniforms.x)));  // Box and Muller (1958).
      return unit<Math>(
          along(along(splat3<Real>(axis), u, size * azimuth.cosine), v, size * azimuth.sine));
    }
    const Word<Real> bin = find_interval(mask, starts, count, uniforms.x);
    Real low{}, high{};
    gather(mask, low, versines, bin);
    gather(mask, high, versines, bin + 1U);
    return deflect<Math>(splat3<Real>(axis), fma(uniforms.z, high - low, low), azimuth);
  }

  /// For each steradian. A fan has none.
  template <class Math>
  [[nodiscard]] MCSIM_INLINE float density(const Vec3<float>& axis,
                                           const Vec3<float>& direction) const {
    if (kind == Kind::gaussian) {
      const Vec3<float> own = parts_along<Math>(direction, u, v, axis);
      if (!(own.z > 1e-6F)) return 0;
      const float squared = Math::divide(fma(own.x, own.x, own.y * own.y), own.z * own.z);
      return Math::divide(transmission(0.5F * squared),
                          two_pi * abs(dot(cross_product(u, v), axis)) * (own.z * own.z * own.z));
    }
    const Vec3<float> chord = direction - axis;  // This keeps a narrow beam precise.
    const float versine = min(0.5F * dot(chord, chord), 1.9999999F);
    const std::uint32_t bin = find_interval(true, versines, count, versine);
    if (versine < versines[bin] || versine >= versines[bin + 1]) return 0;
    return Math::divide(starts[bin + 1] - starts[bin],
                        two_pi * (versines[bin + 1] - versines[bin]));
  }
};

}  // namespace mcsim
