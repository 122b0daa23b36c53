#pragma once

#include "core/kernel/math/vec3.hpp"

namespace mcsim {

/// The finaliser of MurmurHash3: each bit of the input flips half of the output's.
template <class Lanes>
MCSIM_INLINE Lanes mix_bits(Lanes word) {
  word = (word ^ (word >> 16)) * 0x85EBCA6BU;
  word = (word ^ (word >> 13)) * 0xC2B2AE35U;
  return word ^ (word >> 16);
}

/// Random numbers that are hashes of a key. An estimator that draws them changes no path.
template <class Real>
class HashedStream {
 public:
  MCSIM_INLINE explicit HashedStream(Word<Real> key) : key_(mix_bits(key)) {}

  /// Only the lanes of `mask` advance, so that none depends on its neighbours.
  MCSIM_INLINE Word<Real> word(Mask<Real> mask) {
    set(mask, key_, key_ + 0x9E3779B9U);
    return mix_bits(key_);
  }
  MCSIM_INLINE Vec3<Word<Real>> words(Mask<Real> mask) {
    return {word(mask), word(mask), word(mask)};
  }
  MCSIM_INLINE Real uniform(Mask<Real> mask) { return to_uniform<Real>(word(mask)); }
  MCSIM_INLINE Vec3<Real> uniforms(Mask<Real> mask) { return to_uniforms<Real>(words(mask)); }

 private:
  Word<Real> key_;
};

}  // namespace mcsim
