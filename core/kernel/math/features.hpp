// The particles, and the optional features of a kernel.
#pragma once

#include <cstdint>

#include "core/kernel/math/inline.hpp"

namespace mcsim {

enum class Particle { optical, xray, neutron };

/// A set of particles, as bits.
namespace particles {
constexpr std::uint32_t only(Particle particle) { return 1U << static_cast<int>(particle); }
inline constexpr std::uint32_t light = only(Particle::optical), xrays = only(Particle::xray),
                               neutrons = only(Particle::neutron), all = light | xrays | neutrons;
}  // namespace particles

/// Each feature is a bit. A scenario pays only for those that it uses.
namespace feature {
inline constexpr std::uint32_t source_mix = 1U << 0;  ///< Any source but one plain beam.
inline constexpr std::uint32_t phase_tables = 1U << 1;
inline constexpr std::uint32_t woodcock = 1U << 2;
inline constexpr std::uint32_t fission = 1U << 3;
inline constexpr std::uint32_t multiplicity = 1U << 4;  ///< Scattering such as (n,2n).
inline constexpr std::uint32_t splitting = 1U << 5;     ///< By importances along z.
inline constexpr std::uint32_t detectors = 1U << 6;
inline constexpr std::uint32_t several_cases = 1U << 7;  ///< They share one launch.
inline constexpr std::uint32_t replay = 1U << 8;   ///< The launch runs detected histories again.
inline constexpr std::uint32_t windows = 1U << 9;  ///< Weight windows steer the histories.
inline constexpr std::uint32_t point_tallies = 1U << 10;
/// Histories keep a whole PathLedger, and a Meter scores some tallies from it.
inline constexpr std::uint32_t ledger = 1U << 11;
inline constexpr std::uint32_t measured_flights = 1U << 12;  ///< Some of those are along flights.
inline constexpr std::uint32_t shared_paths = 1U << 13;      ///< One walk scores for several cases.
inline constexpr std::uint32_t panels = 1U << 14;
inline constexpr std::uint32_t bremsstrahlung = 1U << 15;
/// Each photon that a collision emits is a branch of its own, as pulse heights need.
inline constexpr std::uint32_t analogue = 1U << 16;
inline constexpr std::uint32_t polarisation = 1U << 17;
/// Histories carry a whole Mueller matrix. This and the next come only with `polarisation`.
inline constexpr std::uint32_t mueller = 1U << 18;
inline constexpr std::uint32_t birefringence = 1U << 19;
inline constexpr std::uint32_t fluorescence = 1U << 20;
inline constexpr std::uint32_t cameras = 1U << 21;
/// Flights or collisions score more than one bounded map over even bins of z and r, as MCML has. A
/// step through layers is so short that asking what to score would cost a third of it.
inline constexpr std::uint32_t step_tallies = 1U << 22;

inline constexpr std::uint32_t all = ~0U;
/// With any of these, a history is a tree.
inline constexpr std::uint32_t branching =
    fission | multiplicity | splitting | windows | analogue | fluorescence;
/// With any of these, a flight may end at a stop.
inline constexpr std::uint32_t stops = splitting | windows | fluorescence;
/// With either of these, weights span many decades, and the summary counts them in finer quanta.
inline constexpr std::uint32_t faint_weights = windows | fluorescence;
/// With any of these, a history has a LightState.
inline constexpr std::uint32_t light_state = polarisation | fluorescence | cameras;
/// With either of these, a medium has more to it than an OpticalMedium holds.
inline constexpr std::uint32_t rich_media = birefringence | fluorescence;
inline constexpr std::uint32_t next_event = point_tallies | panels;
inline constexpr std::uint32_t measuring = ledger | measured_flights | shared_paths;
/// With any of these, a detector scores a history at once, and not in a replay.
inline constexpr std::uint32_t no_replay = faint_weights | ledger;
/// These add to every flight or collision of light. Polarisation and cameras add only a little.
inline constexpr std::uint32_t at_every_step = stops | measuring | replay | mueller | birefringence;

/// A run in layers that has none of these is MCML's.
inline constexpr std::uint32_t beyond_mcml =
    at_every_step | light_state | phase_tables | step_tallies;

/// A physics or a geometry names those of these that it has code for.
inline constexpr std::uint32_t particular =
    phase_tables | woodcock | fission | multiplicity | several_cases | next_event | measuring |
    bremsstrahlung | analogue | light_state | mueller | birefringence;
}  // namespace feature

/// The features that a launch uses. The compiler knows that they are among `Possible` and that they
/// include `Certain`, so it reads `bits` only for the rest.
template <std::uint32_t Possible, std::uint32_t Certain = 0>
struct FeatureSet {
  std::uint32_t bits;

  /// Whether any of `wanted` is used.
  [[nodiscard]] MCSIM_INLINE bool has(std::uint32_t wanted) const {
    return (Certain & wanted) != 0 || (bits & Possible & wanted) != 0;
  }
};

/// A base class for state that a kernel needs only with some feature. Switched off it is empty, and
/// an empty base takes no room, where an empty member would cost a GPU a register.
template <bool IsOn, class Part>
struct OptionalPart : Part {};
template <class Part>
struct OptionalPart<false, Part> {};

}  // namespace mcsim
