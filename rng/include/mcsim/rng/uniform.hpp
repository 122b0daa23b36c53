// The one mapping from words to uniforms, the same for every engine and processor.
#pragma once

#include "mcsim/rng/engine.hpp"

namespace mcsim::rng {

/// A uniform is fma(float(word >> 1), uniform_scale, uniform_offset). The scale is one unit in the
/// last place short of 2^-31, so that the largest word stays below 1. Small values keep all 31
/// bits, which lets -log(u) reach 22.
inline constexpr float uniform_scale = 0x1.fffffep-32F;
inline constexpr float uniform_offset = 0x1p-32F;

/// A value in [2^-32, 1 - 2^-24]: never 0 or 1.
MCSIM_RNG_INLINE float uniform(std::uint32_t word) {
  return __builtin_fmaf(static_cast<float>(word >> 1), uniform_scale, uniform_offset);
}

}  // namespace mcsim::rng
