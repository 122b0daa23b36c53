// The stream of rocRAND's rocrand_state_philox4x32_10, which is that of `Philox`.
#pragma once

#include "mcsim/rng/philox.hpp"
#include "mcsim/rng/vendor/rocrand_api.hpp"

namespace mcsim::rng {

struct PortableRocrandPhilox : Philox {
  static constexpr std::string_view name = "rocrand-philox";
};

#ifdef MCSIM_RNG_CALLS_ROCRAND
/// Asks rocRAND only for whole blocks. Its `rocrand()` indexes the block, which would move the
/// state out of a GPU's registers.
struct alignas(16) NativeRocrandPhilox {
  static constexpr std::string_view name = PortableRocrandPhilox::name;
  static constexpr std::string_view guarantees = Philox::guarantees;
  static constexpr std::string_view implementation = "rocRAND";

  MCSIM_RNG_INLINE void seek(Position position) {
    const std::uint64_t into_block = position.offset % 4;
    keep(Vendor(position.seed, position.subsequence, position.offset - into_block));
    for (std::uint64_t skip = into_block; skip > 0; --skip) next();
  }

  MCSIM_RNG_INLINE std::uint32_t next() {
    const std::uint32_t word = words.x;
    words = {words.y, words.z, words.w, 0};
    if (--unread == 0) next_block();
    return word;
  }

  /// rocRAND returns the block that it holds, and makes the one after.
  MCSIM_RNG_INLINE Block<std::uint32_t> next_block() {
    Fields fields{};
    fields.counter = uint4{counter.x, counter.y, counter.z, counter.w};
    fields.result = uint4{words.x, words.y, words.z, words.w};
    fields.key = uint2{key_low, key_high};
    auto vendor = rocrand_cast<Vendor>(fields);
    const uint4 block = rocrand4(&vendor);
    keep(vendor);
    return to_block(block);
  }

  Block<std::uint32_t> counter, words;
  std::uint32_t key_low, key_high, unread;

 private:
  using Vendor = rocrand_state_philox4x32_10;
  using Fields = Vendor::philox4x32_10_state;

  MCSIM_RNG_INLINE static Block<std::uint32_t> to_block(const uint4& vector) {
    return {vector.x, vector.y, vector.z, vector.w};
  }

  MCSIM_RNG_INLINE void keep(const Vendor& vendor) {
    const auto fields = rocrand_cast<Fields>(vendor);
    counter = to_block(fields.counter);
    words = to_block(fields.result);
    key_low = fields.key.x;
    key_high = fields.key.y;
    unread = 4;
  }
};
using RocrandPhilox = NativeRocrandPhilox;
#else
using RocrandPhilox = PortableRocrandPhilox;
#endif

}  // namespace mcsim::rng
