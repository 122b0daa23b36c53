// The photons that an X-ray collision emits beside its main outcome: fluorescence after Compton
// scattering, and bremsstrahlung. A history goes on as one photon, which is now and then one of
// these. In an analogue run each is a branch of its own, as are all lines of fluorescence and the
// second photon of an annihilation.
#pragma once

#include "core/kernel/physics/optical/phase_function.hpp"
#include "core/kernel/physics/xray/xray.hpp"

namespace mcsim {

/// Which photon stands for a collision in next-event estimates. Every member is one word a lane.
template <class Real>
struct Afterglow {
  Real share{};  ///< Its share of the weight, which is 0 unless one of these photons was chosen.
  Real energy{};
  Real anisotropy{};              ///< Henyey and Greenstein's g, about the incoming direction.
  Real boost = splat<Real>(1.F);  ///< For the main outcome: 1 over the chance that it was chosen.

  /// Turns what the main outcome sends through an angle into what the whole collision does.
  template <class Math>
  MCSIM_INLINE void amend(Scattering<Real>& sent, Real versine) const {
    sent.share *= boost;
    if (!rarely(share > 0.F)) return;
    set_members<Real>(share > 0.F, sent,
                      Scattering<Real>{henyey_greenstein_density<Math>(anisotropy, versine), share,
                                       energy, splat<Word<Real>>(scatter_kind::multiple)});
  }
};

/// Draws those photons one after another, out of the energy that the main outcome has left behind.
template <class Math, class Real>
class Radiator {
 public:
  struct Photon {
    Mask<Real> exists;
    Real energy;
    Real carried;  ///< The keV that it stands for, which in an analogue run are its own.
    Real anisotropy;
  };

  MCSIM_INLINE Radiator(const Xray& xray, const XrayCollision<Real>& collision, Real energy,
                        bool is_analogue)
      : left(collision.absorbed_share * energy),
        xray_(xray),
        collision_(collision),
        is_analogue_(is_analogue) {}

  /// `group` is as for Fluorescence.
  MCSIM_INLINE Photon line(Mask<Real> mask, std::uint32_t group, const Vec3<Real>& u) const {
    Fluorescence<Real> band{};
    gather(mask, band, xray_.bands, collision_.vacancy + group);
    mask = mask && u.x < band.chance;
    const Real energy = line_energy(mask, xray_.lines, band, u.y);
    const Real carried = is_analogue_ ? energy : band.carried;
    return {mask && carried <= left, energy, carried, Real{}};
  }

  /// Gives the electron what is left. One particle of a pair, with a random share of that, radiates
  /// for both. `thrust` is the momentum that the photon has lost along its way, in keV.
  MCSIM_INLINE Mask<Real> free_electron(Mask<Real> mask, Real thrust, Real uniform) {
    electron_ = collision_.is_pair ? left * uniform : left;
    mask = mask && electron_ > Xray::lowest_energy;
    row_ = collision_.material * thick_target::length +
           ElectronGrid::cell(electron_) * thick_target::row_length +
           (is_analogue_ ? thick_target::by_number : 0U);
    expected_ = thick_target::yield(mask, xray_.thick_targets, row_, electron_);
    set(collision_.is_pair, expected_, expected_ + expected_);
    const Real speed = thick_target::speed_of<Math>(max(electron_, 1.F));
    cosine_ = collision_.is_compton
                  ? min(Math::divide(thrust, speed * (electron_ + electron_energy)), 1.F)
                  : speed;
    return mask;
  }

  /// An analogue electron emits these until one does not exist, which is a Poisson process. Any
  /// other emits one, which carries all that it radiates on average.
  MCSIM_INLINE Photon bremsstrahlung(Mask<Real> mask, const Vec3<Real>& u) {
    const Real hardness = thick_target::hardness<Math>(mask, xray_.thick_targets, row_, u.y);
    XrayMaterial<Real> material{};
    gather(mask, material, xray_.materials, collision_.material);
    Photon photon{mask, max(hardness * electron_, Xray::lowest_energy), expected_ * electron_,
                  cosine_ * thick_target::mean_cosine<Math>(electron_, hardness,
                                                            material.electron_scattering)};
    if (is_analogue_) {
      expected_ += Math::log(u.x);
      photon.carried = photon.energy = min(photon.energy, left);
      photon.exists = mask && expected_ > 0.F && left >= Xray::lowest_energy;
    }
    return photon;
  }

  Real left;  ///< In keV.

 private:
  const Xray& xray_;
  const XrayCollision<Real>& collision_;
  bool is_analogue_;
  Real electron_{}, expected_{}, cosine_{};
  Word<Real> row_{};
};

/// Completes a collision of a photon that came with `energy` and `direction`. An analogue run gets
/// each further photon by `emit(mask, energy, direction)`, and must take it from what the collision
/// absorbs. Any other has its collision changed.
template <class Math, class Real, class Features, class Draw, class Emit>
MCSIM_INLINE Afterglow<Real> radiate(const Xray& xray, Features used, Mask<Real> mask, Real energy,
                                     const Vec3<Real>& direction, XrayCollision<Real>& collision,
                                     Draw draw, Emit emit) {
  Afterglow<Real> glow;
  const bool is_analogue = used.has(feature::analogue);
  const Mask<Real> vacant = mask && collision.vacancy != 0U;
  if (!used.has(feature::analogue | feature::bremsstrahlung) && !rarely(vacant)) return glow;
  const auto turned = [&](Real anisotropy, Real polar, Real azimuth) MCSIM_LAMBDA {
    return deflect<Math>(direction, min(henyey_greenstein_versine<Math>(anisotropy, polar), 2.F),
                         Math::azimuth(azimuth));
  };

  // One loop serves all kinds, so that `emit` is compiled once. Step 0 is the annihilation's twin,
  // 1 and 2 are fluorescence, and the rest bremsstrahlung.
  using Photon = typename Radiator<Math, Real>::Photon;
  Radiator<Math, Real> radiator(xray, collision, energy, is_analogue);
  Real carried{};
  Mask<Real> slowing{};
  for (std::uint32_t step = is_analogue ? 0 : 2; step <= 2 || any(slowing); ++step) {
    const Mask<Real> lanes = step == 0 ? mask && collision.is_pair : (step <= 2 ? vacant : slowing);
    const Vec3<Real> u = draw(lanes);
    Photon photon{lanes, splat<Real>(electron_energy), splat<Real>(electron_energy), Real{}};
    if (step > 2) {
      photon = radiator.bremsstrahlung(lanes, u);
      slowing = is_analogue ? photon.exists : Mask<Real>{};
    } else if (step > 0) {
      photon = radiator.line(lanes, is_analogue ? step : 0, u);
    }
    set(photon.exists, radiator.left, radiator.left - photon.carried);
    if (is_analogue && any(photon.exists)) {
      const Vec3<Real> angles = draw(photon.exists);
      emit(photon.exists, photon.energy,
           step == 0 ? collision.direction * splat<Real>(-1.F)
                     : turned(photon.anisotropy, angles.x, angles.y));
    }
    // `evaluate` already counts what follows a pair or a photoabsorption.
    const Mask<Real> is_extra = step > 2 ? photon.exists : photon.exists && collision.is_compton;
    set(is_extra, carried, carried + photon.carried);
    const Mask<Real> takes_over = is_extra && u.z * carried <= photon.carried;
    set(takes_over, glow.energy, photon.energy);
    set(takes_over, glow.anisotropy, photon.anisotropy);
    if (step == 2 && used.has(feature::bremsstrahlung)) {
      const Real thrust = fma(-collision.energy, dot(direction, collision.direction), energy);
      slowing = radiator.free_electron(mask, thrust, draw(mask && collision.is_pair).x);
    }
  }

  // Each is chosen by its energy, but a faint afterglow is seldom followed, and never always.
  mask = mask && carried > 0.F;
  const Vec3<Real> u = draw(mask);
  const Real main = 1.F - collision.absorbed_share, extra = Math::divide(carried, energy);
  const Real chance = mask ? min(Math::divide(extra, max(main + extra, 0.1F)), 0.9F) : Real{};
  const Mask<Real> chosen = u.x < chance;
  set(chosen, glow.share, min(Math::divide(extra, chance), 1.F));
  set(mask, glow.boost, Math::divide(splat<Real>(1.F), 1.F - chance));
  if (is_analogue) return glow;
  set(mask, collision.absorbed_share, max(1.F - (chosen ? glow.share : main * glow.boost), 0.F));
  set(chosen, collision.energy, glow.energy);
  set(chosen, collision.direction, turned(glow.anisotropy, u.y, u.z));
  return glow;
}

}  // namespace mcsim
