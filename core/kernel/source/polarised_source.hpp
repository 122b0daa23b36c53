// The polarisation with which a source's light starts.
#pragma once

#include "core/kernel/math/stokes.hpp"

namespace mcsim {

struct PolarisedSource {
  /// Each ray takes the part of this that lies across it as its e1, as behind a polarising sheet.
  Vec3<float> reference;
  Vec3<float> stokes;  ///< Q, U and V, over I.

  template <class Math, class Real, bool MayBeMueller>
  MCSIM_INLINE void polarise(Mask<Real> mask, const Vec3<Real>& direction,
                             Polarisation<Real, MayBeMueller>& light) const {
    const Real one = splat<Real>(1.F), none{};
    set(mask, light.reference, deflect<Math>(direction, one, {one, none}));
    const Azimuth<Real> angle = light.template angle_to<Math>(direction, splat3<Real>(reference));
    set(mask, light.reference, light.vector_at(direction, angle));
    set(mask, light.stokes, splat3<Real>(stokes));
    if constexpr (MayBeMueller) {
      set_members<Real, MuellerColumns<Real>>(
          mask, light, {{none, one, none, none}, {none, none, one, none}, {none, none, none, one}});
    }
  }
};

}  // namespace mcsim
