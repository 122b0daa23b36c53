// Multigroup neutrons.
#pragma once

#include "core/kernel/math/segments.hpp"
#include "core/kernel/physics/collision.hpp"
#include "core/kernel/physics/neutron/legendre.hpp"

namespace mcsim {

/// What a neutron of one group sees in one material. Absorption includes fission.
template <class Real>
struct NeutronMedium {
  Real attenuation, free_path, slowness;
  Real energy;  ///< The group's number plus a half.
  Real absorption_chance;
  Real neutrons_per_absorption;
  Word<Real> first_transfer;  ///< Where the list of the groups that it scatters into starts.
};

/// A group that a neutron may scatter into or be born in, with the Legendre series of its angles.
/// Lists of them have the likeliest first, so that a search from the front is short.
template <class Real>
struct Transfer {
  Real end;  ///< It is chosen by uniforms below this, and not below the last one's.
  Real energy;
  Word<Real> first_coefficient;
};

/// Neutrons in energy groups, with analogue collisions: one uniform decides whether the neutron is
/// absorbed, or into which group it scatters. An absorption reports its mean number of fission
/// neutrons, and a scattering its gain, which transport turns into new branches.
struct Neutron {
  static constexpr const char* type_name = "Neutron";
  static constexpr Particle particle = Particle::neutron;
  static constexpr Traits traits{.has_energy = true, .has_groups = true};
  static constexpr std::uint32_t features =
      feature::fission | feature::multiplicity | feature::point_tallies | feature::woodcock;

  template <class Real>
  using Medium = NeutronMedium<Real>;

  const Medium<float>* media;  ///< By medium, and then by group.
  const Transfer<float>* transfers;
  const std::uint32_t* fission_spectra;  ///< By medium: its first transfer.
  const float* coefficients;  ///< With feature::multiplicity, each series is followed by its gain.
  /// The chance that a collision is a fission, laid out as `media`. It is null unless it is scored.
  const float* fission_chances;
  const float* rates;  ///< Those that tallies ask for, each laid out as `media` up to the majorant.
  std::uint32_t majorant;  ///< A medium that attenuates at least as much as every other.
  std::uint32_t groups, orders;

  template <class Math, class Real>
  MCSIM_INLINE void load(Mask<Real> mask, Medium<Real>& medium, Word<Real> number) const {
    MCSIM_ASSERT(mask, to_word(medium.energy) < groups);
    gather(mask, medium, media, number * groups + to_word(medium.energy));
  }

  template <class Math, class Real, class Features, class Draw>
  MCSIM_INLINE Collision<Real> collide(Features used, Mask<Real> mask, const Medium<Real>& medium,
                                       const Vec3<Real>& direction, Real outcome_uniform,
                                       Azimuth<Real> azimuth, Draw draw) const {
    const Mask<Real> absorbed = outcome_uniform <= medium.absorption_chance;
    const Mask<Real> scatters = mask && !absorbed;
    const Transfer<Real> transfer = choose(scatters, medium.first_transfer, outcome_uniform);
    const Real versine =
        legendre_versine<Real>(scatters, coefficients, transfer.first_coefficient, orders, draw);
    Real gain{};
    if (used.has(feature::multiplicity))
      gather(scatters, gain, coefficients, transfer.first_coefficient + orders);
    return {absorbed ? splat<Real>(1.F) : Real{}, deflect<Math>(direction, versine, azimuth),
            absorbed ? medium.energy : transfer.energy,
            absorbed ? medium.neutrons_per_absorption : Real{}, gain};
  }

  /// An absorption sends on its fission neutrons, evenly in all directions, in a group that is
  /// drawn from their spectrum.
  template <class Math, class Real, class Features, class Draw>
  MCSIM_INLINE Scattering<Real> evaluate(Features used, Mask<Real> mask, const Medium<Real>& medium,
                                         Word<Real> number, Real outcome_uniform, Real versine,
                                         Draw draw) const {
    const Mask<Real> scatters = mask && outcome_uniform > medium.absorption_chance;
    const Transfer<Real> transfer = choose(scatters, medium.first_transfer, outcome_uniform);
    const Real density = legendre_density(scatters, coefficients, transfer.first_coefficient,
                                          orders, clamp_versine(mask, versine));
    Real gain{};
    if (used.has(feature::multiplicity))
      gather(scatters, gain, coefficients, transfer.first_coefficient + orders);
    Scattering<Real> sent{splat<Real>(isotropic_density), Real{}, medium.energy};
    set_members<Real>(scatters, sent, Scattering<Real>{density, 1.F + gain, transfer.energy});

    const Mask<Real> splits = mask && !scatters && medium.neutrons_per_absorption > 0.F;
    if (used.has(feature::fission) && any(splits)) {
      set(splits, sent.share, medium.neutrons_per_absorption);
      set(splits, sent.energy, fission_energy<Real>(splits, number, draw(splits).z));
    }
    return sent;
  }

  template <class Math, class Real>
  static MCSIM_INLINE Real particles(const Medium<Real>& /*medium*/, Real weight) {
    return weight;
  }

  /// The mean offspring of a collision whose outcome is not yet known.
  template <class Real>
  static MCSIM_INLINE Real k_at_collision(const Medium<Real>& medium, float /*last_k*/,
                                          Real /*absorbed_share*/) {
    return medium.absorption_chance * medium.neutrons_per_absorption;
  }

  template <class Math, class Real>
  [[nodiscard]] MCSIM_INLINE Real fission_chance(Mask<Real> mask, const Medium<Real>& medium,
                                                 Word<Real> number) const {
    Real chance{};
    if (fission_chances != nullptr)
      gather(mask, chance, fission_chances, number * groups + to_word(medium.energy));
    return chance;
  }

  /// The parent of a fission is the number of its medium. One from a checkpoint is not trusted.
  template <class Math, class Real, class Draw>
  MCSIM_INLINE FissionNeutron<Real> emit_fission_neutron(Mask<Real> mask, Word<Real> parent,
                                                         Draw draw) const {
    const Vec3<Real> uniforms = draw(mask);
    return {isotropic_direction<Math>(uniforms),
            fission_energy<Real>(mask, min(parent, majorant - 1), uniforms.z), Real{}};
  }

  /// The curve has a level piece for each group.
  template <class Real>
  static MCSIM_INLINE Real response_at(Mask<Real> mask, const CurvePiece<float>* curve,
                                       Real energy) {
    CurvePiece<Real> group{};
    gather(mask, group, curve, to_word(energy));
    return group.line.intercept;
  }

  /// The reactions of rate number `rate` in a unit length of the medium with this `number`.
  template <class Math, class Real>
  [[nodiscard]] MCSIM_INLINE Real reaction_rate(Mask<Real> mask, std::uint32_t rate,
                                                Word<Real> number,
                                                const Medium<Real>& medium) const {
    Real value{};
    gather(mask, value, rates, (rate * majorant + number) * groups + to_word(medium.energy));
    return value;
  }

 private:
  template <class Real>
  MCSIM_INLINE Real fission_energy(Mask<Real> mask, Word<Real> medium, Real uniform) const {
    Word<Real> first{};
    gather(mask, first, fission_spectra, medium);
    return choose(mask, first, uniform).energy;
  }

  template <class Real>
  MCSIM_INLINE Transfer<Real> choose(Mask<Real> mask, Word<Real> entry, Real uniform) const {
    Transfer<Real> transfer{};
    for (; any(mask); entry += 1U, mask = mask && uniform >= transfer.end)
      gather(mask, transfer, transfers, entry);
    return transfer;
  }
};

}  // namespace mcsim
