// The stream of cuRAND's curandStateMRG32k3a_t.
#pragma once

#include "mcsim/rng/mrg32k3a.hpp"
#include "mcsim/rng/vendor/curand_api.hpp"

namespace mcsim::rng {

/// As in cuRAND 10.4.
struct CurandMrgRules {
  static constexpr std::string_view name = "curand-mrg32k3a";
  static constexpr std::string_view guarantees =
      "2^51 disjoint subsequences of 2^76 words; dead seeds are refused";
  /// cuRAND's table of jumps holds zeros from 2^51 on.
  static constexpr std::uint64_t last_subsequence = (std::uint64_t{1} << 51) - 1;

  MCSIM_RNG_INLINE static MrgState start(std::uint64_t seed) {
    const std::uint64_t x = 12345 * std::uint64_t{seed == 0 ? 1 : low_word(seed) ^ 0x55555555U};
    const std::uint64_t y = 12345 * std::uint64_t{seed == 0 ? 1 : high_word(seed) ^ 0xAAAAAAAAU};
    const std::uint32_t x1 = low_word(x % mrg_modulus_1);
    const std::uint32_t y2 = low_word(y % mrg_modulus_2);
    return {{x1, low_word(y % mrg_modulus_1), x1}, {y2, low_word(x % mrg_modulus_2), y2}};
  }

  /// The largest value scales to just over 32 bits, where a GPU's conversion saturates.
  MCSIM_RNG_INLINE static std::uint32_t word(std::uint32_t value) {
    return value == mrg_modulus_1 ? 0xFFFFFFFFU
                                  : static_cast<std::uint32_t>(value * 1.000000048662);
  }
};

using PortableCurandMrg32k3a = Mrg32k3a<CurandMrgRules>;

#ifdef MCSIM_RNG_CALLS_CURAND
/// Keeps the half of cuRAND's state that makes words. The copies to and fro compile to nothing.
struct NativeCurandMrg32k3a : PortableCurandMrg32k3a {
  static constexpr std::string_view implementation = "cuRAND";

  MCSIM_RNG_INLINE void seek(Position position) {
    curandStateMRG32k3a_t vendor;
    curand_init(position.seed, position.subsequence, position.offset, &vendor);
    keep(vendor);
  }

  MCSIM_RNG_INLINE std::uint32_t next() {
    curandStateMRG32k3a_t vendor;
    state.first.copy_to(vendor.s1);
    state.second.copy_to(vendor.s2);
#ifdef __CUDA_ARCH__
    const std::uint32_t word = curand(&vendor);
#else
    // On a CPU, curand() would overflow at the largest value and leave the GPU's stream.
    const std::uint32_t word =
        CurandMrgRules::word(static_cast<std::uint32_t>(curand_MRG32k3a(&vendor)));
#endif
    keep(vendor);
    return word;
  }

 private:
  MCSIM_RNG_INLINE void keep(const curandStateMRG32k3a_t& vendor) {
    state.first.copy_from(vendor.s1);
    state.second.copy_from(vendor.s2);
  }
};
using CurandMrg32k3a = NativeCurandMrg32k3a;
#else
using CurandMrg32k3a = PortableCurandMrg32k3a;
#endif

}  // namespace mcsim::rng
