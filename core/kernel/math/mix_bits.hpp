#pragma once

#include "core/kernel/math/inline.hpp"

namespace mcsim {

/// The finaliser of MurmurHash3: each bit of the input flips half of the output's.
template <class Lanes>
MCSIM_INLINE Lanes mix_bits(Lanes word) {
  word = (word ^ (word >> 16)) * 0x85EBCA6BU;
  word = (word ^ (word >> 13)) * 0xC2B2AE35U;
  return word ^ (word >> 16);
}

}  // namespace mcsim
