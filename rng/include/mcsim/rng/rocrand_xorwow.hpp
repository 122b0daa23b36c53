// The stream of rocRAND's rocrand_state_xorwow.
#pragma once

#include "mcsim/rng/vendor/rocrand_api.hpp"
#include "mcsim/rng/xorwow.hpp"

namespace mcsim::rng {

/// The constants are those of rocRAND in ROCm 5.3.
struct RocrandXorwowSeeding {
  static constexpr std::string_view name = "rocrand-xorwow";

  MCSIM_RNG_INLINE static std::uint32_t scramble_low(std::uint32_t half) {
    return 1228688033U * (half ^ 0x2C7F967FU);
  }
  MCSIM_RNG_INLINE static std::uint32_t scramble_high(std::uint32_t half) {
    return 2073658381U * (half ^ 0xA03697CBU);
  }
};

using PortableRocrandXorwow = Xorwow<RocrandXorwowSeeding>;

#ifdef MCSIM_RNG_CALLS_ROCRAND
/// Keeps the half of rocRAND's state that makes words. The copies to and fro compile to nothing.
struct NativeRocrandXorwow : PortableRocrandXorwow {
  static constexpr std::string_view implementation = "rocRAND";

  MCSIM_RNG_INLINE void seek(Position position) {
    keep(rocrand_state_xorwow(position.seed, position.subsequence, position.offset));
  }

  MCSIM_RNG_INLINE std::uint32_t next() {
    Fields fields{};
    for (int i = 0; i < 5; ++i) fields.x[i] = bits.word[i];
    fields.d = weyl;
    auto vendor = rocrand_cast<rocrand_state_xorwow>(fields);
    const std::uint32_t word = rocrand(&vendor);
    keep(vendor);
    return word;
  }

 private:
  using Fields = rocrand_state_xorwow::xorwow_state;

  MCSIM_RNG_INLINE void keep(const rocrand_state_xorwow& vendor) {
    const auto fields = rocrand_cast<Fields>(vendor);
    for (int i = 0; i < 5; ++i) bits.word[i] = fields.x[i];
    weyl = fields.d;
  }
};
using RocrandXorwow = NativeRocrandXorwow;
#else
using RocrandXorwow = PortableRocrandXorwow;
#endif

}  // namespace mcsim::rng
