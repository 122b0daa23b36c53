// What light may carry beside its weight: its polarisation, its band, and its way toward a camera.
#pragma once

#include "core/kernel/math/features.hpp"
#include "core/kernel/math/stokes.hpp"
#include "core/kernel/tally/camera.hpp"

namespace mcsim {

template <class Real, bool MayBeMueller>
struct PolarisedPart {
  Polarisation<Real, MayBeMueller> polarisation;
};

template <class Real>
struct FluorescentPart {
  Word<Real> band;
  /// The weight that it started with. Roulette goes by this, since a weak dye emits light photons.
  Real unit_weight;
};

template <class Real>
struct SightPart {
  Sight<Real> sight;
};

/// A branch takes this along as it does its ParticleState. But the stack of secondaries has room
/// for it only in a run that needs it, so that a general kernel copies no more for other runs.
template <class Real, class Description>
struct LightState
    : OptionalPart<Description::may_use(feature::polarisation),
                   PolarisedPart<Real, Description::may_use(feature::mueller)>>,
      OptionalPart<Description::may_use(feature::fluorescence), FluorescentPart<Real>>,
      OptionalPart<Description::may_use(feature::cameras), SightPart<Real>> {
  /// The number that a medium has in the physics' tables, for the band that the light is in.
  template <class Problem>
  [[nodiscard]] MCSIM_INLINE Word<Real> in_band([[maybe_unused]] const Problem& problem,
                                                Word<Real> medium) const {
    if constexpr (Description::may_use(feature::fluorescence))
      medium += this->band * problem.physics.dyes.media_per_band;
    return medium;
  }

  /// A copy of its polarisation, if the kernel has any.
  [[nodiscard]] MCSIM_INLINE auto polarised() const {
    if constexpr (Description::may_use(feature::polarisation)) {
      return this->polarisation;
    } else {
      return Unpolarised{};
    }
  }
};

}  // namespace mcsim
