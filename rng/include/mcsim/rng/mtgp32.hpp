// The Mersenne Twister for Graphic Processors (Saito and Matsumoto 2013), with period 2^11213 - 1.
//
// cuRAND and rocRAND have no parameter set in common, so each vendor's sets make an engine of their
// own name. The build reads them from the vendors' headers.
#pragma once

#include "mcsim/rng/twister.hpp"

namespace mcsim::rng {

struct MtgpParameters {
  std::uint32_t middle, left_shift, right_shift;
  std::uint32_t recursion[16], tempering[16];
};

/// Subsequence i runs on parameter set i modulo their count. The first to use each set gives the
/// words of the vendor's block i, taken in the order of its threads.
template <class Sets>
struct Mtgp {
  static constexpr std::string_view name = Sets::name;
  static constexpr std::string_view guarantees = Sets::guarantees;
  static constexpr std::uint64_t max_offset = twister_max_offset;
  static constexpr std::uint32_t size = 351;

  static void check(Position position) { check_twister_offset(name, position.offset); }

  MCSIM_RNG_INLINE void seek(Position position) {
    set = low_word(position.subsequence % Sets::count);
    if (position.subsequence < Sets::count) {
      seed_as_vendors((low_word(position.seed) ^ high_word(position.seed)) + set + 1);
    } else {
      ring.scatter(position.seed, position.subsequence);
    }
    for (std::uint64_t skip = position.offset; skip > 0; --skip) next();
  }

  MCSIM_RNG_INLINE std::uint32_t next() {
    const MtgpParameters& parameters = Sets::at(set);
    // The ring has 19 bits more than the period's exponent.
    std::uint32_t word = (ring[0] & 0xFFF80000U) ^ ring[1];
    word ^= (word << parameters.left_shift) ^ (ring[parameters.middle] >> parameters.right_shift);
    word ^= parameters.recursion[word % 16];
    std::uint32_t selector = ring[parameters.middle - 1];
    selector ^= selector >> 16;
    selector ^= selector >> 8;
    ring.push(word);
    return word ^ parameters.tempering[selector % 16];
  }

  TwisterRing<size> ring;
  std::uint32_t set;

 private:
  MCSIM_RNG_INLINE void seed_as_vendors(std::uint32_t seed) {
    const MtgpParameters& parameters = Sets::at(set);
    const std::uint32_t hidden = parameters.recursion[4] ^ (parameters.recursion[8] << 16);
    const std::uint32_t halves = hidden + (hidden >> 16);
    const std::uint32_t filler = ((halves + (halves >> 8)) % 256) * 0x01010101U;
    std::uint32_t word = ring.words[0] = seed;
    for (std::uint32_t i = 1; i < size; ++i) {
      ring.words[i] = word = (i == 1 ? hidden : filler) ^ twister_seed_word(word, i);
    }
    ring.oldest = 0;
  }
};

/// Holds the place in the registry of an engine whose parameter sets this build did not find.
template <class Sets>
struct MissingMtgp {
  static constexpr std::string_view name = Sets::name;
  static constexpr std::string_view guarantees = Sets::guarantees;
  static constexpr std::string_view why_unavailable = Sets::needs;

  [[noreturn]] static void check(Position) {
    throw std::invalid_argument(std::string(name) + " is not in this build: it needs " +
                                std::string(why_unavailable));
  }

  MCSIM_RNG_INLINE void seek(Position) { refuse(); }
  MCSIM_RNG_INLINE std::uint32_t next() { refuse(); }

 private:
  [[noreturn]] MCSIM_RNG_INLINE static void refuse() {
#if defined(__HIP_DEVICE_COMPILE__) && defined(__HIPCC__)
    __builtin_trap();
#elif defined(__CUDA_ARCH__)
    __trap();
    __builtin_unreachable();
#else
    check({});
#endif
  }
};

struct CurandMtgpSets {
  static constexpr std::string_view name = "mtgp32";
  static constexpr std::string_view guarantees =
      "period 2^11213-1; scattered subsequences, the first 200 as cuRAND's; offsets up to 2^20";
  static constexpr std::string_view needs = "cuRAND's headers";
  static constexpr std::uint32_t count = 200;

#ifdef MCSIM_RNG_CURAND_MTGP
  MCSIM_RNG_INLINE static const MtgpParameters& at(std::uint32_t index) {
    static constexpr MtgpParameters sets[count] = {
#include "mcsim/rng/curand_mtgp.inc"
    };
    return sets[index];
  }
#endif
};

struct RocrandMtgpSets {
  static constexpr std::string_view name = "rocrand-mtgp32";
  static constexpr std::string_view guarantees =
      "period 2^11213-1; scattered subsequences, the first 512 as rocRAND's; offsets up to 2^20";
  static constexpr std::string_view needs = "rocRAND's headers";
  static constexpr std::uint32_t count = 512;

#ifdef MCSIM_RNG_ROCRAND_MTGP
  MCSIM_RNG_INLINE static const MtgpParameters& at(std::uint32_t index) {
    static constexpr MtgpParameters sets[count] = {
#include "mcsim/rng/rocrand_mtgp.inc"
    };
    return sets[index];
  }
#endif
};

template <class Sets>
concept FoundMtgpSets = requires {
  Sets::at(0);
};
template <class Sets>
using MtgpIfFound = std::conditional_t<FoundMtgpSets<Sets>, Mtgp<Sets>, MissingMtgp<Sets>>;

using Mtgp32 = MtgpIfFound<CurandMtgpSets>;
using RocrandMtgp32 = MtgpIfFound<RocrandMtgpSets>;

}  // namespace mcsim::rng
