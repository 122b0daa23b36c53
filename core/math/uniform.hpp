#pragma once

#include "core/math/vec3.hpp"
#include "mcsim/rng/uniform.hpp"

namespace mcsim {

/// rng::uniform in each lane.
template <class Real>
MCSIM_INLINE Real to_uniform(Word<Real> word) {
  return fma(to_real(bits_as<Int<Real>>(word >> 1)), rng::uniform_scale, rng::uniform_offset);
}

template <class Real>
MCSIM_INLINE Vec3<Real> to_uniforms(const Vec3<Word<Real>>& words) {
  return {to_uniform<Real>(words.x), to_uniform<Real>(words.y), to_uniform<Real>(words.z)};
}

}  // namespace mcsim
