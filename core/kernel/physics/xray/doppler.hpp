// Doppler broadening. The electron of a Compton collision is bound and moves, so the photon's
// energy is spread about that of its angle (the impulse approximation). Each shell
// has a Compton profile with one parameter, whose distribution inverts in
// closed form.
#pragma once

#include "core/kernel/physics/xray/compton.hpp"

namespace mcsim {

template <class Real>
struct Shell {
  Real binding;        ///< In keV.
  Real width;          ///< 1 / (sqrt(2) J(0)) of its profile J, in units of m c.
  Word<Real> vacancy;  ///< The band of its fluorescence, or 0.
};

/// An entry of Walker's alias table, which draws a material's shells by their electrons.
template <class Real>
struct ShellSlot {
  Real keep;
  Shell<Real> own, other;
  Real unused;  ///< With eight words, a GPU reads it in two loads.
};

/// A collision with an electron whose momentum along the transfer has the size that `uniform`
/// gives.
template <class Math, class Real>
class MovingElectron {
 public:
  MCSIM_INLINE MovingElectron(Real energy, Real versine, Real width, Real uniform)
      : at_rest_(compton_loss<Math>(energy, versine)),
        kept_(1.F - at_rest_),
        tilt_(kept_ * (versine - at_rest_)),
        size_(min(width * (Math::root(0.5F - Math::log(uniform)) - 0.70710678F), 0.95F)) {
    const Real turning = kept_ * versine * fma(size_ * size_ * kept_, versine - 2.F, 2.F);
    transfer_ = Math::root(max(fma(at_rest_, at_rest_, turning), 1e-20F));
  }

  /// The flux is greater on an electron that comes to meet the photon, which then loses less.
  [[nodiscard]] MCSIM_INLINE Real chance_of_meeting() const {
    return fma(0.5F * min(size_, 0.2F), transfer_ + Math::divide(tilt_, transfer_), 0.5F);
  }

  /// The share of its energy that the photon loses. If that is less than the electron's binding,
  /// the collision cannot happen.
  [[nodiscard]] MCSIM_INLINE Real loss(Mask<Real> meets) const {
    const Real momentum = meets ? size_ : -size_, scaled = size_ * kept_;
    const Real gain = momentum * fma(momentum, tilt_, transfer_);
    return fma(-kept_, Math::divide(gain, fma(-scaled, scaled, 1.F)), at_rest_);
  }

 private:
  Real at_rest_, kept_, tilt_, size_, transfer_;
};

/// A collision draws this many electrons at most.
inline constexpr int most_recoil_tries = 6;

template <class Real>
struct Recoil {
  Real loss;  ///< As a share of the photon's energy.
  Word<Real> vacancy;
};

/// Draws shells and momenta until the electron can be freed. That seldom fails but at the smallest
/// angles, where the loss hardly matters, so after a few tries it is that of an electron at rest.
template <class Math, class Real, class Draw>
MCSIM_INLINE Recoil<Real> draw_recoil(Mask<Real> trying, const ShellSlot<float>* slots,
                                      Word<Real> first, Real count, Real energy, Real versine,
                                      Draw& draw) {
  Recoil<Real> recoil{compton_loss<Math>(energy, versine), {}};
  for (int tries = 0; tries < most_recoil_tries && any(trying); ++tries) {
    const Vec3<Real> u = draw(trying);
    const Real scaled = u.x * count, number = min(floor(scaled), count - 1.F);
    ShellSlot<Real> slot{};
    gather(trying, slot, slots, first + to_word(number));
    set_members<Real>(scaled - number >= slot.keep, slot.own, slot.other);
    const MovingElectron<Math, Real> electron(energy, versine, slot.own.width, u.y);
    const Real loss = electron.loss(u.z < electron.chance_of_meeting());
    const Mask<Real> frees = trying && loss * energy > slot.own.binding;
    set_members<Real>(frees, recoil, Recoil<Real>{min(loss, 1.F), slot.own.vacancy});
    trying = trying && !frees;
  }
  return recoil;
}

}  // namespace mcsim
