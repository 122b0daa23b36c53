// X-rays and gamma rays.
#pragma once

#include "core/kernel/physics/collision.hpp"
#include "core/kernel/physics/xray/compton.hpp"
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

/// In keV. A material has a piece for each cell up to the highest energy, and further ones where a
/// tabulated energy, such as an edge, cuts a cell.
using EnergyGrid = OctaveGrid<0, 7, 12>;

/// In keV, for the integrals that turn the laws of scattering into densities.
using IntegralGrid = OctaveGrid<0, 4, 12>;

/// A stretch of energies over which a material's attenuation is a straight line.
template <class Real>
struct XrayPiece {
  Segment<Real> attenuation;  ///< At a density of 1.
  Real end;                   ///< From this energy on, see the piece `next`.
  Word<Real> next;
};

/// The chances of each kind of collision over one piece. They are cumulative, and photoabsorption
/// has the rest.
template <class Real>
struct XrayChannels {
  Segment<Real> pair, compton, rayleigh;
  Word<Real> first_angular;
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
  static constexpr std::uint32_t features = feature::woodcock | feature::point_tallies;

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

  const XrayFilling<float>* media;
  const XrayPiece<float>* pieces;
  const XrayChannels<float>* channels;
  const Segment<float>* angular;
  const Fluorescence<float>* bands;
  const LineSlot<float>* lines;
  float slowness;
  float mean_energy;       ///< Of the source.
  std::uint32_t majorant;  ///< A medium that attenuates at least as much as every other.

  template <class Math, class Real>
  MCSIM_INLINE void load(Mask<Real> mask, Medium<Real>& medium, Word<Real> number) const {
    MCSIM_ASSERT(mask, number <= majorant);
    XrayFilling<Real> filling{};
    gather(mask, filling, media, number);
    const Real energy = within_tables(medium.energy);
    Word<Real> place = filling.first_piece + EnergyGrid::cell(energy);
    XrayPiece<Real> piece{};
    gather(mask, piece, pieces, place);
    for (Mask<Real> past = mask && energy >= piece.end; rarely(past);
         past = past && energy >= piece.end) {
      set(past, place, piece.next);
      gather(past, piece, pieces, place);
    }

    const Real by_mass = piece.attenuation.at(energy);
    const Real attenuation = by_mass * filling.density;
    const Mask<Real> filled = attenuation > 1 / endless;
    const Real free_path = Math::divide(splat<Real>(1.F), attenuation);
    set(mask, medium.attenuation, filled ? attenuation : Real{});
    set(mask, medium.free_path, filled ? free_path : splat<Real>(endless));
    set(mask, medium.inverse_density, filled ? by_mass * free_path : Real{});
    set(mask, medium.slowness, slowness);
    set(mask, medium.piece, place);
  }

  template <class Math, class Real, class Features, class Draw>
  MCSIM_INLINE Collision<Real> collide(Features /*used*/, Mask<Real> mask,
                                       const Medium<Real>& medium, const Vec3<Real>& direction,
                                       Real channel_uniform, Azimuth<Real> azimuth,
                                       Draw draw) const {
    const Real energy = within_tables(medium.energy);
    XrayChannels<Real> channel{};
    gather(mask, channel, channels, medium.piece);
    const auto [pair, compton, scatters, excites] = select(mask, channel, energy, channel_uniform);

    const Angle<Real> angle = draw_angle<Math, Real>(scatters || pair || excites, scatters, compton,
                                                     channel.first_angular, energy, draw);
    Real absorbed = compton ? compton_loss<Math>(energy, angle.versine) : Real{};
    Real new_energy = fma(-absorbed, energy, energy);
    set(!scatters, absorbed, 1.F);
    if (any(pair || excites)) {
      Fluorescence<Real> band{};
      gather(excites, band, bands, channel.fluorescence);
      const Mask<Real> glows = excites && angle.spare_first < band.chance;
      set(glows, new_energy, line_energy(glows, lines, band, angle.spare_second));
      // The positron annihilates at rest, and one photon stands for both.
      set(pair, new_energy, electron_energy);
      set(pair, band.carried, 2 * electron_energy);
      set(pair || glows, absorbed, max(1.F - Math::divide(band.carried, energy), 0.F));
    }
    set(new_energy < lowest_energy, absorbed, 1.F);
    return {absorbed, deflect<Math>(direction, angle.versine, azimuth),
            max(new_energy, lowest_energy)};
  }

  /// Annihilation and fluorescence are isotropic. A fluorescent line is drawn, but whether the atom
  /// radiates is not: its chance is in the share.
  template <class Math, class Real, class Features, class Draw>
  MCSIM_INLINE Scattering<Real> evaluate(Features /*used*/, Mask<Real> mask,
                                         const Medium<Real>& medium, Word<Real> /*number*/,
                                         Real channel_uniform, Real versine, Draw draw) const {
    const Real energy = within_tables(medium.energy);
    versine = clamp_versine(mask, versine);
    XrayChannels<Real> channel{};
    gather(mask, channel, channels, medium.piece);
    const auto [pair, compton, scatters, excites] = select(mask, channel, energy, channel_uniform);

    const Real loss = compton ? compton_loss<Math>(energy, versine) : Real{};
    Scattering<Real> sent{splat<Real>(isotropic_density), scatters ? 1.F - loss : Real{},
                          fma(-loss, energy, energy)};
    if (any(scatters)) {
      set(scatters, sent.density,
          angle_density<Math, Real>(scatters, compton, channel.first_angular, energy, versine));
    }
    if (any(pair || excites)) {
      Fluorescence<Real> band{splat<Real>(1.F), splat<Real>(2 * electron_energy), {}, {}};
      gather(excites, band, bands, channel.fluorescence);
      set(pair || excites, sent.share, band.chance * min(Math::divide(band.carried, energy), 1.F));
      set(pair, sent.energy, electron_energy);
      if (any(excites))
        set(excites, sent.energy, line_energy(excites, lines, band, draw(excites).z));
    }
    set(sent.energy < lowest_energy, sent.share, 0.F);
    sent.energy = max(sent.energy, lowest_energy);
    return sent;
  }

  template <class Math, class Real>
  MCSIM_INLINE Real particles(const Medium<Real>& medium, Real weight) const {
    return weight * Math::divide(splat<Real>(mean_energy), medium.energy);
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

  /// The density, for each steradian, of the angles that `draw_angle` keeps.
  template <class Math, class Real>
  MCSIM_INLINE Real angle_density(Mask<Real> scatters, Mask<Real> compton, Word<Real> first,
                                  Real energy, Real versine) const {
    const Real squared = energy * energy;
    Real law = klein_nishina_shape<Math>(energy, versine) *
               at_transfer(compton, angular, first, squared * versine);
    if (const Mask<Real> coherent = scatters && !compton; any(coherent)) {
      set(coherent, law,
          thomson_factor(versine) * rayleigh_proposal_density<Math>(coherent, angular,
                                                                    first + inverse_table, squared,
                                                                    versine));
    }
    const Word<Real> integrals = compton ? first + compton_integrals : first + rayleigh_integrals;
    Segment<Real> integral{};
    gather(scatters, integral, angular, integrals + IntegralGrid::cell(energy));
    return Math::divide(law,
                        integral.at(energy) * straight_back(scatters, compton, first, squared));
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
