// Light in turbid media: each collision takes the absorbed share of the weight and scatters the
// rest (Wang, Jacques and Zheng 1995).
#pragma once

#include "core/kernel/physics/collision.hpp"
#include "core/kernel/physics/optical/fresnel.hpp"
#include "core/kernel/physics/optical/henyey_greenstein.hpp"
#include "core/kernel/physics/optical/tabulated_phase.hpp"

namespace mcsim {

template <class Real>
struct OpticalMedium {
  Real attenuation;  ///< mua + mus
  Real free_path;    ///< Its inverse, or `endless`.
  Real slowness;     ///< Time for a unit length.
  Real index;        ///< As faces see it: 1 everywhere with `fresnel: false`.
  Real absorbed_share;
  Real g;  ///< Henyey-Greenstein's, or `first_table` plus the number of a phase table.
};

struct Optical {
  static constexpr const char* type_name = "Optical";
  static constexpr Particle particle = Particle::optical;
  static constexpr Traits traits{.refracts = true};
  static constexpr std::uint32_t features = feature::phase_tables | feature::several_cases;

  template <class Real>
  using Medium = OpticalMedium<Real>;

  const Medium<float>* media;     ///< By material, then vacuum, and then any made by property maps.
  const PhaseSlot* phase_tables;  ///< Null if there are none.

  static constexpr float first_table = 2;

  template <class Math, class Real>
  MCSIM_INLINE void load(Mask<Real> mask, Medium<Real>& medium, Word<Real> material) const {
    gather(mask, medium, media, material);
  }

  template <class Math, class Real, class Features, class Draw>
  MCSIM_INLINE Collision<Real> collide(Features used, Mask<Real> mask, const Medium<Real>& medium,
                                       const Vec3<Real>& direction, Real polar_uniform,
                                       Azimuth<Real> azimuth, Draw /*draw*/) const {
    Real versine = henyey_greenstein_versine<Math>(medium.g, polar_uniform);
    if (used.has(feature::phase_tables)) {
      const Mask<Real> tabulated = mask && medium.g >= first_table;
      set(tabulated, versine,
          tabulated_versine(tabulated, phase_tables, to_word(medium.g - first_table),
                            polar_uniform));
    }
    return {medium.absorbed_share, deflect<Math>(direction, versine, azimuth)};
  }

  template <class Math, class Real>
  static MCSIM_INLINE Real particles(const Medium<Real>& /*medium*/, Real weight) {
    return weight;
  }
};

}  // namespace mcsim
