// How tallies and detectors read the polarisation of light.
#pragma once

#include <cstdint>
#include <type_traits>

#include "core/kernel/math/stokes.hpp"

namespace mcsim {

/// Gives each direction the e1 to which its Stokes vector refers.
struct StokesBasis {
  Vec3<float> pole, x;
  /// If so, e1 lies in the plane of the direction and the pole, and points away from the pole.
  /// Otherwise it is what a lens along the pole would turn into `x`.
  bool is_meridian;

  template <class Math, class Real>
  [[nodiscard]] MCSIM_INLINE Vec3<Real> reference(const Vec3<Real>& direction) const {
    const Real cosine = dot(direction, splat3<Real>(pole));
    if (!is_meridian) {
      const Vec3<Real> halfway = along(direction, pole, copysign(splat<Real>(1.F), cosine));
      return along(splat3<Real>(x), halfway,
                   -Math::divide(dot(direction, splat3<Real>(x)), 1.F + abs(cosine)));
    }
    const Vec3<Real> level = along(direction, pole, -cosine);
    const Real squared = dot(level, level);
    Vec3<Real> outward = unit<Math>(level);
    set(squared < 1e-10F, outward, splat3<Real>(x));
    return along(outward * cosine, pole, -Math::root(squared));
  }

  /// Twice the angle from the light's own e1 to this basis.
  template <class Math, class Real, class Light>
  [[nodiscard]] MCSIM_INLINE Azimuth<Real> turn_of(const Light& light,
                                                   const Vec3<Real>& direction) const {
    return doubled(light.template angle_to<Math>(direction, reference<Math>(direction)));
  }
};

/// An ideal polariser, linear or not.
struct Analyser {
  StokesBasis basis;
  Vec3<float> passes;  ///< The Q, U and V of the light that it passes whole.
  bool is_there;
  /// Its angle is that of the laboratory, so U is reversed for light against the pole.
  bool is_fixed;

  /// Leaves `light` as it is behind the analyser, and returns the share that gets there.
  template <class Math, class Real, class Light>
  MCSIM_INLINE Real filter(Light& light, const Vec3<Real>& direction) const {
    const Azimuth<Real> twice = basis.turn_of<Math>(light, direction);
    light.reference = basis.reference<Math>(direction);
    Vec3<Real> own = splat3<Real>(passes);
    if (is_fixed) set(dot(direction, splat3<Real>(basis.pole)) < 0.F, own.y, -passes.y);
    return light.template transform<Math>(
        true, !Mask<Real>{}, [&](const Stokes<Real>& column) MCSIM_LAMBDA {
          const auto [i, q, u, v] = column.turned(twice);
          const Real passed = 0.5F * (i + dot(Vec3<Real>{q, u, v}, own));
          return Stokes<Real>{passed, passed * own.x, passed * own.y, passed * own.z};
        });
  }
};

/// The axes `stokes_in` and `stokes` of a tally, which have 4 bins or else count as 1.
struct StokesBins {
  Analyser analyser;  ///< The bins are in its basis, even if it is not there.
  std::uint32_t inputs, outputs;

  /// Calls `work(factor)` with the factor on the weight for each of the bins in turn.
  template <class Math, class Real, class Light, class Work>
  MCSIM_INLINE void for_each([[maybe_unused]] Light light,
                             [[maybe_unused]] const Vec3<Real>& direction, Work work) const {
    Real share = splat<Real>(1.F);
    if constexpr (std::is_same_v<Light, Unpolarised>) {
      work(share);
    } else {
      if (analyser.is_there) share = analyser.filter<Math>(light, direction);
      Azimuth<Real> twice{};
      if (outputs > 1) twice = analyser.basis.turn_of<Math>(light, direction);
      for (std::uint32_t input = 0; input < inputs; ++input) {
        Stokes<Real> rest = light.column(input).turned(twice);
        for (std::uint32_t output = 0; output < outputs; ++output) {
          work(share * rest.i);
          rest = {rest.q, rest.u, rest.v, Real{}};
        }
      }
    }
  }
};

}  // namespace mcsim
