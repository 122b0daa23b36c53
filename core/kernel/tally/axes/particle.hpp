// Axes of the particle's own state.
#pragma once

#include "core/kernel/tally/event.hpp"

namespace mcsim::axes {

struct Time {
  static constexpr AxisInfo info{.name = "t",
                                 .description = "Bins of the time since the history was launched.",
                                 .rank = 10,
                                 .quantity = AxisInfo::Quantity::time,

                                 .may_be_negative = true};

  template <class Math, class Real>
  static MCSIM_INLINE Real of(const Coordinates<Real>& at) {
    return at.time;
  }
};

struct Energy {
  static constexpr AxisInfo info{
      .name = "energy",
      .description =
          "Bins of the particle's energy. At a collision, the energy before the collision counts.",
      .rank = 20,
      .quantity = AxisInfo::Quantity::energy,
      .particles = particles::xrays | particles::neutrons};

  template <class Math, class Real>
  static MCSIM_INLINE Real of(const Coordinates<Real>& at) {
    return at.energy;
  }
};

struct Group : Energy {
  static constexpr AxisInfo info{.name = "group",
                                 .description = "One bin for each neutron group.",
                                 .rank = 30,
                                 .quantity = AxisInfo::Quantity::group,
                                 .size = AxisInfo::Size::one,
                                 .particles = particles::neutrons};
};

struct ExitAngle {
  static constexpr AxisInfo info{
      .name = "angle",
      .description =
          "Bins of the angle from the outward normal at which a particle leaves, after refraction.",
      .rank = 50,
      .quantity = AxisInfo::Quantity::angle,
      .size = AxisInfo::Size::solid_angle,
      .events = events::only(EventKind::exit),
      .greatest = 90};

  /// This form of the versine keeps small angles precise.
  template <class Math, class Real>
  static MCSIM_INLINE Real of(const Coordinates<Real>& at) {
    const Vec3<Real>& u = at.direction;
    return min(Math::divide(fma(u.x, u.x, u.y * u.y), 1.F + abs(u.z)), 1.F);
  }
};

/// A number that rises with the angle of (x, y) from the x axis, by 1 for each quarter turn. It
/// runs from -1 up to 3, and spares a kernel the arc tangent.
template <class Math, class Real>
MCSIM_INLINE Real quarter_turns(Real x, Real y) {
  const Real rise = Math::divide(y, max(abs(x) + abs(y), 1 / endless));
  return x < 0.F ? 2.F - rise : rise;
}

struct ExitAzimuth {
  static constexpr AxisInfo info{.name = "azimuth",
                                 .description =
                                     "Bins of the azimuth in which a particle travels as it "
                                     "leaves, from the x axis toward the y axis.",
                                 .rank = 55,
                                 .quantity = AxisInfo::Quantity::azimuth,
                                 .events = events::only(EventKind::exit),
                                 .may_be_negative = true,
                                 .greatest = 360};

  template <class Math, class Real>
  static MCSIM_INLINE Real of(const Coordinates<Real>& at) {
    return quarter_turns<Math>(at.direction.x, at.direction.y);
  }
};

struct Band : Energy {
  static constexpr AxisInfo info{
      .name = "band",
      .description =
          "One bin for the source's own light, `excitation`, and one for fluorescence, `emission`.",
      .rank = 6,
      .quantity = AxisInfo::Quantity::band,
      .size = AxisInfo::Size::one,
      .particles = particles::light};
};

struct EmissionWavelength : Energy {
  static constexpr AxisInfo info{.name = "emission_wavelength",
                                 .description =
                                     "One bin for each of the scenario's `emission_wavelengths`. "
                                     "The source's own light is in none.",
                                 .rank = 7,
                                 .quantity = AxisInfo::Quantity::band,
                                 .particles = particles::light};
};

}  // namespace mcsim::axes
