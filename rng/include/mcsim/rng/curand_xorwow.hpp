// The stream of cuRAND's curandStateXORWOW_t.
#pragma once

#include "mcsim/rng/vendor/curand_api.hpp"
#include "mcsim/rng/xorwow.hpp"

namespace mcsim::rng {

/// The constants are those of cuRAND 10.4.
struct CurandXorwowSeeding {
  static constexpr std::string_view name = "curand-xorwow";

  MCSIM_RNG_INLINE static std::uint32_t scramble_low(std::uint32_t half) {
    return 1099087573U * (half ^ 0xAAD26B49U);
  }
  MCSIM_RNG_INLINE static std::uint32_t scramble_high(std::uint32_t half) {
    return 2591861531U * (half ^ 0xF7DCEFDDU);
  }
};

using PortableCurandXorwow = Xorwow<CurandXorwowSeeding>;

#ifdef MCSIM_RNG_CALLS_CURAND
/// Keeps the half of cuRAND's state that makes words. The copies to and fro compile to nothing.
struct NativeCurandXorwow : PortableCurandXorwow {
  static constexpr std::string_view implementation = "cuRAND";

  MCSIM_RNG_INLINE void seek(Position position) {
    curandStateXORWOW_t vendor;
    curand_init(position.seed, position.subsequence, position.offset, &vendor);
    keep(vendor);
  }

  MCSIM_RNG_INLINE std::uint32_t next() {
    curandStateXORWOW_t vendor;
    for (int i = 0; i < 5; ++i) vendor.v[i] = bits.word[i];
    vendor.d = weyl;
    const std::uint32_t word = curand(&vendor);
    keep(vendor);
    return word;
  }

 private:
  MCSIM_RNG_INLINE void keep(const curandStateXORWOW_t& vendor) {
    for (int i = 0; i < 5; ++i) bits.word[i] = vendor.v[i];
    weyl = vendor.d;
  }
};
using CurandXorwow = NativeCurandXorwow;
#else
using CurandXorwow = PortableCurandXorwow;
#endif

}  // namespace mcsim::rng
