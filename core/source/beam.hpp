// Every source is a spot, which gives a position, and a spread, which gives a direction.
#pragma once

#include "core/math/vec3.hpp"

namespace mcsim {

enum class Spot : std::int32_t { point, disk, gaussian };
enum class Spread : std::int32_t { parallel, cone, cosine };

template <class Real>
struct Ray {
  Vec3<Real> point, direction;
};

struct Beam {
  Vec3<float> centre, axis;
  Vec3<float> across_u, across_v;  ///< Perpendicular to the axis, and as long as the spot's radius.
  Spot spot;
  Spread spread;
  float cone_versine;  ///< 1 - cos of the half angle: 2 for all directions.
  bool enters_directly;

  template <class Math, class Real>
  [[nodiscard]] MCSIM_INLINE Vec3<Real> sample_point(Real radial_uniform,
                                                     Real azimuth_uniform) const {
    // A Gaussian's intensity is exp(-2 r^2), with r in waists.
    const Real squared =
        spot == Spot::gaussian ? abs(-0.5F * Math::log(radial_uniform)) : radial_uniform;
    const Real radius = Math::root(squared);
    const Azimuth<Real> azimuth = Math::azimuth(azimuth_uniform);
    return along(along(splat3<Real>(centre), across_u, radius * azimuth.cosine), across_v,
                 radius * azimuth.sine);
  }

  template <class Math, class Real>
  [[nodiscard]] MCSIM_INLINE Vec3<Real> sample_direction(Real polar_uniform,
                                                         Real azimuth_uniform) const {
    // By the cosine law, the squared sine is uniform.
    const Real versine = spread == Spread::cosine
                             ? Math::divide(polar_uniform, 1.F + Math::root(1.F - polar_uniform))
                             : polar_uniform * cone_versine;
    return deflect<Math>(splat3<Real>(axis), versine, Math::azimuth(azimuth_uniform));
  }

  /// `draw()` gives a Vec3 of uniforms.
  template <class Math, class Real, class Draw>
  MCSIM_INLINE Ray<Real> emit(Draw draw) const {
    Ray<Real> ray{splat3<Real>(centre), splat3<Real>(axis)};
    if (spot != Spot::point) {
      const Vec3<Real> uniforms = draw();
      ray.point = sample_point<Math>(uniforms.x, uniforms.y);
    }
    if (spread != Spread::parallel) {
      const Vec3<Real> uniforms = draw();
      ray.direction = sample_direction<Math>(uniforms.x, uniforms.y);
    }
    return ray;
  }
};

}  // namespace mcsim
