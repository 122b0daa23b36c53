// The table of scores. Each has a ScoreInfo `info`, and `of(event)`, which gives what it adds,
// unless it `is_apart`.
#pragma once

#include "core/kernel/tally/panel.hpp"
#include "core/kernel/tally/pulses.hpp"
#include "core/kernel/tally/scores/deposition.hpp"
#include "core/kernel/tally/scores/dosimetry.hpp"
#include "core/kernel/tally/scores/exits.hpp"
#include "core/kernel/tally/scores/track_length.hpp"

namespace mcsim {

/// New rows go at the end, since the enumerators of `Score` stand for the first ones.
// clang-format off
using Scores = TypeTable<ScoreInfo,
    scores::Fluence,
    scores::Absorption,
    scores::Reflectance,
    scores::Transmittance,
    scores::Jacobian,
    scores::Dose,
    scores::Escape,
    scores::Fission,
    scores::Reading,
    scores::Heating,
    scores::Kerma,
    scores::AirKerma,
    scores::AmbientDose,
    scores::EffectiveDose,
    scores::Response,
    scores::Image,
    scores::PulseHeight,
    scores::ReactionRate>;
// clang-format on

/// As bits, the scores that a kernel for this particle can meet at this kind of event.
constexpr std::uint64_t scores_at(EventKind kind, Particle particle, bool in_replay = false) {
  std::uint64_t found = 0;
  for (std::uint32_t number = 0; number < Scores::size; ++number) {
    const ScoreInfo info = Scores::info(number);
    if (info.event == kind && (info.particles & particles::only(particle)) != 0 &&
        info.is_replayed == in_replay && !info.is_by_detector && !info.is_apart)
      found |= std::uint64_t{1} << number;
  }
  return found;
}

}  // namespace mcsim
