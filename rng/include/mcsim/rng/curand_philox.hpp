// The stream of cuRAND's curandStatePhilox4_32_10_t, which is that of `Philox`.
#pragma once

#include "mcsim/rng/philox.hpp"
#include "mcsim/rng/vendor/curand_api.hpp"

namespace mcsim::rng {

struct PortableCurandPhilox : Philox {
  static constexpr std::string_view name = "curand-philox";
};

#ifdef MCSIM_RNG_CALLS_CURAND
/// cuRAND's state less its cached normal deviates. The copies to and fro compile to nothing.
struct NativeCurandPhilox {
  static constexpr std::string_view name = PortableCurandPhilox::name;
  static constexpr std::string_view guarantees = Philox::guarantees;
  static constexpr std::string_view implementation = "cuRAND";

  MCSIM_RNG_INLINE void seek(Position position) {
    curandStatePhilox4_32_10_t vendor;
    curand_init(position.seed, position.subsequence, position.offset, &vendor);
    keep(vendor);
  }

  MCSIM_RNG_INLINE std::uint32_t next() {
    curandStatePhilox4_32_10_t vendor = to_vendor(read);
    const std::uint32_t word = curand(&vendor);
    keep(vendor);
    return word;
  }

  MCSIM_RNG_INLINE Block<std::uint32_t> next_block() {
    curandStatePhilox4_32_10_t vendor = to_vendor(0);
    const uint4 block = curand4(&vendor);
    keep(vendor);
    return {block.x, block.y, block.z, block.w};
  }

  uint4 counter, words;
  uint2 key;
  std::uint32_t read;

 private:
  [[nodiscard]] MCSIM_RNG_INLINE curandStatePhilox4_32_10_t to_vendor(std::uint32_t place) const {
    curandStatePhilox4_32_10_t vendor{};
    vendor.ctr = counter;
    vendor.output = words;
    vendor.key = key;
    vendor.STATE = place;
    return vendor;
  }

  MCSIM_RNG_INLINE void keep(const curandStatePhilox4_32_10_t& vendor) {
    counter = vendor.ctr;
    words = vendor.output;
    key = vendor.key;
    read = vendor.STATE;
  }
};
using CurandPhilox = NativeCurandPhilox;
#else
using CurandPhilox = PortableCurandPhilox;
#endif

}  // namespace mcsim::rng
