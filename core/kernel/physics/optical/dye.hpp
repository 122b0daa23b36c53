// Fluorophores. Light is in one of several bands: band 0 is the source's, and the others are
// emitted.
#pragma once

#include <cstdint>

#include "core/kernel/math/search.hpp"

namespace mcsim {

/// What the fluorophore of one medium does with light of one band.
template <class Real>
struct Dye {
  /// The photons that it emits for a unit weight in a unit path: its mua times its quantum yield.
  Real emission_rate;
  Real lifetime;
  Word<Real> first_start;  ///< Where its spectrum begins in Dyes::starts.
};

struct Dyes {
  /// Like the media themselves, these come by band and then by medium. Null without fluorescence.
  const Dye<float>* all;
  /// For each spectrum, the first uniform that chooses each of the emitted bands.
  const float* starts;
  std::uint32_t emitted_bands;
  std::uint32_t media_per_band;
  /// The weight of an emitted photon in a run that is not steered. Photons are emitted as seldom as
  /// it is heavy, so a weak dye gets as many as a strong one if this is in proportion to it.
  float emitted_weight;

  template <class Real>
  [[nodiscard]] MCSIM_INLINE Word<Real> draw_band(Mask<Real> mask, const Dye<Real>& dye,
                                                  Real uniform) const {
    Word<Real> band{};
    for_each_lane(mask, [&](int lane) MCSIM_LAMBDA {
      const float* const own = starts + lane_of(dye.first_start, lane);
      set_lane(band, lane, 1 + find_interval(true, own, emitted_bands, lane_of(uniform, lane)));
    });
    return band;
  }

  /// The weight for a history that has emitted so many. Its many photons say much the same, so they
  /// grow heavier and fewer, and no history holds up the others for long.
  template <class Real>
  [[nodiscard]] MCSIM_INLINE Real weight_after(Word<Real> emissions) const {
    const Real growth = max(to_real(bits_as<Int<Real>>(emissions)) * (1 / 32.F), 1.F);
    return min(emitted_weight * growth * growth, max(emitted_weight, 1.F));
  }
};

}  // namespace mcsim
