// X-rays and gamma rays.
#pragma once

#include "core/kernel/physics/collision.hpp"
#include "core/kernel/physics/xray/bremsstrahlung.hpp"
#include "core/kernel/physics/xray/doppler.hpp"
#include "core/kernel/physics/xray/fluorescence.hpp"
#include "core/kernel/physics/xray/rayleigh.hpp"

namespace mcsim {

/// What a photon of one energy sees in one medium.
template <class Real>
struct XrayMedium {
  Real attenuation, free_path, slowness;
  Real energy;
  Real inverse_density;  ///< 0 in a void.
  Word<Real> piece;      ///< Its place in `Xray::pieces` and `Xray::channels`.
};

/// A medium is a material at some density. Media that differ only in density share their tables.
template <class Real>
struct XrayFilling {
  Real density;
  Word<Real> first_piece;
};

/// In keV, for the integrals that turn the laws of scattering into densities.
using IntegralGrid = OctaveGrid<0, 4, 12>;

/// What the tables of one material have, whatever the energy.
template <class Real>
struct XrayMaterial {
  Word<Real> first_shell;
  Real shells;
  Real electron_scattering;  ///< See thick_target::mean_cosine.
  Real unused;               ///< With four words, a GPU reads it in one load.
};

/// A collision as `Xray::collide` leaves it, and as `radiate` takes it up.
template <class Real>
struct XrayCollision : Collision<Real> {
  Mask<Real> is_pair, is_compton;
  Word<Real> vacancy;  ///< The band of fluorescence that is yet to be emitted, or 0.
  Word<Real> material;
};

/// The chances of each kind of collision over one piece. They are cumulative, and photoabsorption
/// has the rest.
template <class Real>
struct XrayChannels {
  Segment<Real> pair, compton, rayleigh;
  Word<Real> material;      ///< The number of its tables.
  Word<Real> fluorescence;  ///< 0 if there is none.
};

/// Photons from 1 keV to 3 MeV, with XCOM's cross sections (Berger and Hubbell 1987). One uniform
/// selects pair production, Compton or Rayleigh scattering, or photoabsorption. A weight is a share
/// of the launched energy, so one photon can stand for all that a collision emits. Electrons leave
/// their energy on the spot.
struct Xray {
  static constexpr const char* type_name = "Xray";
  static constexpr Particle particle = Particle::xray;
  static constexpr Traits traits{.has_energy = true, .has_density = true};
  static constexpr std::uint32_t features =
      feature::woodcock | feature::next_event | feature::bremsstrahlung | feature::analogue;

  template <class Real>
  using Medium = XrayMedium<Real>;

  static constexpr float lowest_energy = 1, highest_energy = 3000;
  /// A material's angular tables: S, then the cumulative share of F^2, then its inverse.
  static constexpr std::uint32_t cumulative_table = TransferGrid::cells;
  static constexpr std::uint32_t inverse_table = 2 * TransferGrid::cells;
  /// Then come the integrals over all directions of Compton's law and of Rayleigh's. Each is
  /// divided by `straight_back`, which leaves a function that changes slowly with the energy.
  static constexpr std::uint32_t compton_integrals = inverse_table + OddsGrid::cells;
  static constexpr std::uint32_t rayleigh_integrals = compton_integrals + IntegralGrid::cells;
  static constexpr std::uint32_t angular_length = rayleigh_integrals + IntegralGrid::cells;
  /// `transfers` are in this many cm2/g, which is about that of tissue.
  static constexpr float transfer_unit = 0x1p-5F;

  const XrayFilling<float>* media;
  const CurvePiece<float>* pieces;  ///< The curves of attenuation at a density of 1.
  const XrayChannels<float>* channels;
  const Segment<float>* angular;
  const Fluorescence<float>* bands;
  const LineSlot<float>* lines;
  const XrayMaterial<float>* materials;
  const ShellSlot<float>* shells;       ///< Null without Doppler broadening.
  const Segment<float>* thick_targets;  ///< Null without bremsstrahlung.
  /// The mass coefficient of the energy that collisions leave behind, laid out as `pieces` is. It
  /// is null unless a tally needs it.
  const CurvePiece<float>* transfers;
  float slowness;
  float mean_energy;       ///< The mean energy of the source's photons.
  std::uint32_t majorant;  ///< A medium that attenuates at least as much as every other.

  template <class Math, class Real>
  MCSIM_INLINE void load(Mask<Real> mask, Medium<Real>& medium, Word<Real> number) const {
    MCSIM_ASSERT(mask, number <= majorant);
    XrayFilling<Real> filling{};
    gather(mask, filling, media, number);
    Word<Real> place = filling.first_piece;
    const Real by_mass = find_on_curve(mask, pieces, place, within_tables(medium.energy));
    const Real attenuation = by_mass * filling.density;
    const Mask<Real> filled = attenuation > 1 / endless;
    const Real free_path = Math::divide(splat<Real>(1.F), attenuation);
    set(mask, medium.attenuation, filled ? attenuation : Real{});
    set(mask, medium.free_path, filled ? free_path : splat<Real>(endless));
    set(mask, medium.inverse_density, filled ? by_mass * free_path : Real{});
    set(mask, medium.slowness, slowness);
    set(mask, medium.piece, place);
  }

  template <class Real>
  MCSIM_INLINE Real attenuation(Mask<Real> mask, Word<Real> number, Real energy) const {
    XrayFilling<Real> filling{};
    gather(mask, filling, media, number);
    return filling.density * on_curve(mask, pieces, within_tables(energy), filling.first_piece);
  }

  /// The share of a weight that is left behind in a unit length, or with `by_mass` that over the
  /// density. It is 0 in a void.
  template <class Real>
  MCSIM_INLINE Real transfer(Mask<Real> mask, Word<Real> number, Real energy, bool by_mass) const {
    XrayFilling<Real> filling{};
    gather(mask, filling, media, number);
    const Real coefficient = on_curve(mask && filling.density > 0.F, transfers,
                                      within_tables(energy), filling.first_piece);
    return by_mass ? coefficient : coefficient * filling.density;
  }

  /// This is the main outcome, which `radiate` completes.
  template <class Math, class Real, class Features, class Draw>
  MCSIM_INLINE XrayCollision<Real> collide(Features used, Mask<Real> mask,
                                           const Medium<Real>& medium, const Vec3<Real>& direction,
                                           Real channel_uniform, Azimuth<Real> azimuth,
                                           Draw draw) const {
    const Real energy = within_tables(medium.energy);
    XrayChannels<Real> channel{};
    gather(mask, channel, channels, medium.piece);
    auto [pair, compton, scatters, excites] = select(mask, channel, energy, channel_uniform);

    const Angle<Real> angle =
        draw_angle<Math, Real>(scatters || pair || excites, scatters, compton,
                               channel.material * angular_length, energy, draw);
    auto [absorbed, vacancy] = recoil<Math>(compton, channel.material, energy, angle.versine, draw);
    Real new_energy = fma(-absorbed, energy, energy);
    set(!scatters, absorbed, 1.F);
    if (used.has(feature::analogue)) {
      set(excites, vacancy, channel.fluorescence);
      excites = Mask<Real>{};
    }
    if (any(pair || excites)) {
      Fluorescence<Real> band{};
      gather(excites, band, bands, channel.fluorescence);
      const Mask<Real> glows = excites && angle.spare_first < band.chance;
      set(glows, new_energy, line_energy(glows, lines, band, angle.spare_second));
      // The positron annihilates at rest, and one photon stands for both.
      set(pair, new_energy, electron_energy);
      set(pair, band.carried, used.has(feature::analogue) ? electron_energy : 2 * electron_energy);
      set(pair || glows, absorbed, max(1.F - Math::divide(band.carried, energy), 0.F));
    }
    set(new_energy < lowest_energy, absorbed, 1.F);
    return {{absorbed, deflect<Math>(direction, angle.versine, azimuth),
             max(new_energy, lowest_energy)},
            pair,
            compton,
            vacancy,
            channel.material};
  }

  /// The density is that of all main outcomes together, and the uniform selects one by its part in
  /// that. Rayleigh's narrow peak would be far noisier if it came only with its own collisions.
  template <class Math, class Real, class Features, class Draw>
  MCSIM_INLINE Scattering<Real> evaluate(Features /*used*/, Mask<Real> mask,
                                         const Medium<Real>& medium, Word<Real> /*number*/,
                                         Real uniform, Real versine, Draw draw) const {
    const Real energy = within_tables(medium.energy);
    versine = clamp_versine(mask, versine);
    XrayChannels<Real> channel{};
    gather(mask, channel, channels, medium.piece);
    Fluorescence<Real> band{};
    gather(mask && channel.fluorescence != 0U, band, bands, channel.fluorescence);

    // These are cumulative, in the order of the channels.
    const Word<Real> first = channel.material * angular_length;
    const Real pairs = max(channel.pair.at(energy), 0.F), comptons = channel.compton.at(energy);
    const Real scatterings = channel.rayleigh.at(energy);
    const Real to_pair = pairs * isotropic_density;
    const Real to_compton =
        fma(comptons - pairs, compton_density<Math>(mask, first, energy, versine), to_pair);
    const Real to_rayleigh = fma(scatterings - comptons,
                                 rayleigh_density<Math>(mask, first, energy, versine), to_compton);
    const Real all = fma(max(1.F - scatterings, 0.F) * band.chance, isotropic_density, to_rayleigh);

    const Real choice = uniform * all;
    const Mask<Real> pair = mask && choice < to_pair;
    const Mask<Real> compton = mask && !pair && choice < to_compton;
    const Mask<Real> glows = mask && choice > to_rayleigh;
    const Real loss = recoil<Math>(compton, channel.material, energy, versine, draw).loss;
    Scattering<Real> sent{all, 1.F - loss, fma(-loss, energy, energy),
                          compton ? splat<Word<Real>>(scatter_kind::compton)
                                  : splat<Word<Real>>(scatter_kind::rayleigh)};
    if (any(pair || glows)) {
      set(pair, band.carried, 2 * electron_energy);
      set(pair || glows, sent.share, min(Math::divide(band.carried, energy), 1.F));
      set(pair || glows, sent.kind, scatter_kind::multiple);
      set(pair, sent.energy, electron_energy);
      set(glows, sent.energy, line_energy(glows, lines, band, draw(glows).z));
    }
    set(sent.energy < lowest_energy, sent.share, 0.F);
    sent.energy = max(sent.energy, lowest_energy);
    return sent;
  }

  template <class Math, class Real>
  MCSIM_INLINE Real particles(const Medium<Real>& medium, Real weight) const {
    return weight * Math::divide(splat<Real>(mean_energy), medium.energy);
  }

  template <class Real>
  static MCSIM_INLINE Real response_at(Mask<Real> mask, const CurvePiece<float>* curve,
                                       Real energy) {
    return on_curve(mask, curve, energy);
  }

 private:
  /// The lanes with each kind of collision. `scatters` holds Compton's and Rayleigh's, and
  /// `excites` the photoabsorptions that fluorescence may follow.
  template <class Real>
  struct Outcome {
    Mask<Real> pair, compton, scatters, excites;
  };

  template <class Real>
  struct Angle {
    Real versine;
    Real spare_first, spare_second;  ///< Uniforms, unused where the angle is isotropic.
  };

  template <class Real>
  static MCSIM_INLINE Real within_tables(Real energy) {
    return min(max(energy, lowest_energy), highest_energy);
  }

  template <class Real>
  static MCSIM_INLINE Outcome<Real> select(Mask<Real> mask, const XrayChannels<Real>& channel,
                                           Real energy, Real uniform) {
    const Mask<Real> pair = mask && uniform < channel.pair.at(energy);
    const Mask<Real> compton = mask && !pair && uniform < channel.compton.at(energy);
    const Mask<Real> scatters = compton || (mask && !pair && uniform < channel.rayleigh.at(energy));
    return {pair, compton, scatters, mask && !pair && !scatters && channel.fluorescence != 0U};
  }

  /// S, or the cumulative share of F^2, at the greatest transfer that this energy allows.
  template <class Real>
  MCSIM_INLINE Real straight_back(Mask<Real> scatters, Mask<Real> compton, Word<Real> first,
                                  Real squared_energy) const {
    return at_transfer(scatters, angular, compton ? first : first + cumulative_table,
                       squared_energy + squared_energy);
  }

  /// No loss and no vacancy outside `compton`.
  template <class Math, class Real, class Draw>
  MCSIM_INLINE Recoil<Real> recoil(Mask<Real> compton, Word<Real> number, Real energy, Real versine,
                                   Draw& draw) const {
    const Mask<Real> moves = shells != nullptr ? compton : Mask<Real>{};
    XrayMaterial<Real> material{};
    gather(moves, material, materials, number);
    Recoil<Real> drawn = draw_recoil<Math>(moves, shells, material.first_shell, material.shells,
                                           energy, versine, draw);
    set(!compton, drawn.loss, 0.F);
    return drawn;
  }

  /// Turns a law into a density for each steradian. `table` is its function of the transfer.
  template <class Math, class Real>
  MCSIM_INLINE Real normalised(Mask<Real> mask, Real law, Word<Real> table, Word<Real> integrals,
                               Real energy) const {
    Segment<Real> integral{};
    gather(mask, integral, angular, integrals + IntegralGrid::cell(energy));
    return Math::divide(
        law, integral.at(energy) * at_transfer(mask, angular, table, 2.F * energy * energy));
  }

  template <class Math, class Real>
  MCSIM_INLINE Real compton_density(Mask<Real> mask, Word<Real> first, Real energy,
                                    Real versine) const {
    const Real law = klein_nishina_shape<Math>(energy, versine) *
                     at_transfer(mask, angular, first, energy * energy * versine);
    return normalised<Math>(mask, law, first, first + compton_integrals, energy);
  }

  /// F^2 is the slope of its cumulative share.
  template <class Math, class Real>
  MCSIM_INLINE Real rayleigh_density(Mask<Real> mask, Word<Real> first, Real energy,
                                     Real versine) const {
    const Real squared = energy * energy;
    Segment<Real> share{};
    gather(mask, share, angular,
           first + cumulative_table + TransferGrid::cell(fma(squared, versine, transfer_offset)));
    return normalised<Math>(mask, thomson_factor(versine) * squared * share.slope,
                            first + cumulative_table, first + rayleigh_integrals, energy);
  }

  /// Isotropic in the lanes that do not scatter. All kinds share one loop, and so each draw.
  template <class Math, class Real, class Draw>
  MCSIM_INLINE Angle<Real> draw_angle(Mask<Real> trying, Mask<Real> scatters, Mask<Real> compton,
                                      Word<Real> first, Real energy, Draw& draw) const {
    const Real squared = energy * energy;
    const KleinNishina<Real> law = klein_nishina<Math>(energy);
    const Real most = straight_back(scatters, compton, first, squared);
    Angle<Real> angle{};
    while (any(trying)) {
      const Vec3<Real> u = draw(trying);
      Proposal<Real> proposal{u.x + u.x, splat<Real>(endless)};
      if (const Mask<Real> bound = trying && compton; any(bound)) {
        const Proposal<Real> free = propose_compton<Math>(law, u.x);
        set(bound, proposal.versine, free.versine);
        set(bound, proposal.chance,
            free.chance * at_transfer(bound, angular, first, squared * free.versine));
      }
      if (const Mask<Real> coherent = trying && scatters && !compton; any(coherent)) {
        set_members<Real>(
            coherent, proposal,
            propose_rayleigh<Math>(coherent, angular, first + inverse_table, squared, u.x * most));
      }
      set_members<Real>(trying, angle, Angle<Real>{proposal.versine, u.y, u.z});
      trying = trying && (compton ? u.y * (law.bound * most) : u.y) > proposal.chance;
    }
    return angle;
  }
};

}  // namespace mcsim
