// A filter whose thickness changes across a fan.
#pragma once

#include "core/kernel/math/segments.hpp"
#include "core/kernel/math/vec3.hpp"

namespace mcsim {

/// A source draws photons until one passes it, so every history still starts with its whole weight.
struct BowtieView {
  static constexpr std::uint32_t cells = 1024;

  const CurvePiece<float>* attenuation;
  const Segment<float>* thickness;  ///< Over even cells of the field's width, from -1 to 1.
  Vec3<float> axis, across;         ///< A ray's parts along these give its place in that width.
  float inverse_share;              ///< 1 over the share of the source's energy that passes.

  template <class Math, class Real>
  [[nodiscard]] MCSIM_INLINE Real thickness_toward(Mask<Real> mask,
                                                   const Vec3<Real>& direction) const {
    const Real tangent =
        Math::divide(dot(direction, splat3<Real>(across)), dot(direction, splat3<Real>(axis)));
    const Real place = min(max(tangent, -1.F), 1.F);
    Segment<Real> segment{};
    gather(mask, segment, thickness, min(to_word((place + 1.F) * (0.5F * cells)), cells - 1));
    return max(segment.at(place), 0.F);
  }

  template <class Math, class Real>
  [[nodiscard]] MCSIM_INLINE Real passing(Mask<Real> mask, const Vec3<Real>& direction,
                                          Real energy) const {
    return transmission(thickness_toward<Math>(mask, direction) *
                        on_curve(mask, attenuation, energy));
  }
};

}  // namespace mcsim
