// The summary: the first bins of every run.
#pragma once

#include <cstdint>

namespace mcsim::summary {

// Plain numbers, because operators on vectors do not take enumerators.
inline constexpr std::uint32_t specular = 0;
inline constexpr std::uint32_t reflected = 1;
inline constexpr std::uint32_t transmitted = 2;
inline constexpr std::uint32_t escaped = 3;
inline constexpr std::uint32_t absorbed = 4;
inline constexpr std::uint32_t cut_off = 5;
inline constexpr std::uint32_t lost = 6;
inline constexpr std::uint32_t roulette = 7;
inline constexpr std::uint32_t balance_terms = 8;  ///< Those above add up to the launched weight.
inline constexpr std::uint32_t transmitted_unscattered = 8;
inline constexpr std::uint32_t bins = 9;

// With fission, fluorescence or splitting, two more follow. The detectors' bins come after them.
inline constexpr std::uint32_t produced = 9;
inline constexpr std::uint32_t splits_capped = 10;
/// A criticality run has k in `produced`, and no splitting. This takes the gain from scattering.
inline constexpr std::uint32_t produced_beside_k = splits_capped;
inline constexpr std::uint32_t bins_with_branching = 11;

/// Weights are counted in units of 2^-30. A launched weight fits 32 bits, and a batch's sum 63.
inline constexpr float quanta_per_weight = 0x1p30F;

}  // namespace mcsim::summary
