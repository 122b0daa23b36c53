// The stream of rocRAND's rocrand_state_mrg32k3a.
#pragma once

#include "mcsim/rng/mrg32k3a.hpp"
#include "mcsim/rng/vendor/rocrand_api.hpp"

namespace mcsim::rng {

/// As in rocRAND of ROCm 5.3.
struct RocrandMrgRules {
  static constexpr std::string_view name = "rocrand-mrg32k3a";
  static constexpr std::string_view guarantees =
      "2^64 disjoint subsequences of 2^76 words; dead seeds are refused; seed 0 means 12345";
  static constexpr std::uint64_t last_subsequence = ~std::uint64_t{0};

  MCSIM_RNG_INLINE static MrgState start(std::uint64_t seed) {
    if (seed == 0) seed = 12345;
    const Product x(low_word(seed) ^ 0x55555555U, seed);
    const Product y(high_word(seed) ^ 0xAAAAAAAAU, seed);
    return {{x.first(), y.first(), x.first()}, {y.second(), x.second(), y.second()}};
  }

  MCSIM_RNG_INLINE static std::uint32_t word(std::uint32_t value) {
    return static_cast<std::uint32_t>((value - 1) * 1.000000048661607);
  }

 private:
  /// factor * seed modulo each modulus. From seed 2^47 up it overflows, exactly as rocRAND's does.
  struct Product {
    MCSIM_RNG_INLINE Product(std::uint32_t factor, std::uint64_t seed)
        : high((factor >> split) * seed), low((factor % (1U << split)) * seed) {}

    [[nodiscard]] MCSIM_RNG_INLINE std::uint32_t first() const {
      return low_word(partly_reduce((partly_reduce(high) << split) + partly_reduce(low)));
    }
    [[nodiscard]] MCSIM_RNG_INLINE std::uint32_t second() const {
      return low_word((((high % mrg_modulus_2) << split) + low % mrg_modulus_2) % mrg_modulus_2);
    }

    static constexpr int split = 17;
    std::uint64_t high, low;
  };

  MCSIM_RNG_INLINE static std::uint64_t partly_reduce(std::uint64_t value) {
    value = std::uint64_t{high_word(value)} * (0U - mrg_modulus_1) + low_word(value);
    return value >= mrg_modulus_1 ? value - mrg_modulus_1 : value;
  }
};

using PortableRocrandMrg32k3a = Mrg32k3a<RocrandMrgRules>;

#ifdef MCSIM_RNG_CALLS_ROCRAND
/// Keeps the half of rocRAND's state that makes words. The copies to and fro compile to nothing.
struct NativeRocrandMrg32k3a : PortableRocrandMrg32k3a {
  static constexpr std::string_view implementation = "rocRAND";

  MCSIM_RNG_INLINE void seek(Position position) {
    keep(rocrand_state_mrg32k3a(position.seed, position.subsequence, position.offset));
  }

  MCSIM_RNG_INLINE std::uint32_t next() {
    Fields fields{};
    state.first.copy_to(fields.g1);
    state.second.copy_to(fields.g2);
    auto vendor = rocrand_cast<rocrand_state_mrg32k3a>(fields);
    const std::uint32_t word = rocrand(&vendor);
    keep(vendor);
    return word;
  }

 private:
  using Fields = rocrand_state_mrg32k3a::mrg32k3a_state;

  MCSIM_RNG_INLINE void keep(const rocrand_state_mrg32k3a& vendor) {
    const auto fields = rocrand_cast<Fields>(vendor);
    state.first.copy_from(fields.g1);
    state.second.copy_from(fields.g2);
  }
};
using RocrandMrg32k3a = NativeRocrandMrg32k3a;
#else
using RocrandMrg32k3a = PortableRocrandMrg32k3a;
#endif

}  // namespace mcsim::rng
