// What every engine is, and the one way in which a stream is addressed.
#pragma once

#include <concepts>
#include <cstdint>
#include <string_view>
#include <type_traits>

// Always inlined, so that no copy built for one instruction set is linked into another's code.
#if defined(__CUDACC__) || defined(__HIPCC__)
#define MCSIM_RNG_INLINE __host__ __device__ inline __attribute__((always_inline))
#else
#define MCSIM_RNG_INLINE inline __attribute__((always_inline))
#endif

namespace mcsim::rng {

/// A place in an engine's output. Independent workers share a seed and differ in `subsequence`.
struct Position {
  std::uint64_t seed = 0;
  std::uint64_t subsequence = 0;
  std::uint64_t offset = 0;  ///< Words to skip from the start of the subsequence.
};

/// An engine is its own state: plain bytes with no constructor, so that it can live in any memory
/// and be saved by copying. `seek` must come before the first `next`.
template <class E>
concept Engine = std::is_trivial_v<E> && requires(E engine, Position position) {
  { E::name } -> std::convertible_to<std::string_view>;
  engine.seek(position);
  { engine.next() } -> std::same_as<std::uint32_t>;
};

/// Spreads users' seeds, which are usually 1, 2, 3 ..., over all 64 bits. A bijection, so no two
/// seeds collide. This is output number `seed` of SplitMix64 (Steele, Lea and Flood 2014).
MCSIM_RNG_INLINE constexpr std::uint64_t hash_seed(std::uint64_t seed) {
  seed = (seed + 1) * 0x9E3779B97F4A7C15U;
  seed = (seed ^ (seed >> 30)) * 0xBF58476D1CE4E5B9U;
  seed = (seed ^ (seed >> 27)) * 0x94D049BB133111EBU;
  return seed ^ (seed >> 31);
}

MCSIM_RNG_INLINE constexpr std::uint32_t low_word(std::uint64_t value) {
  return static_cast<std::uint32_t>(value);
}
MCSIM_RNG_INLINE constexpr std::uint32_t high_word(std::uint64_t value) {
  return static_cast<std::uint32_t>(value >> 32);
}

/// Four words. `Word` is `std::uint32_t`, or a vector of them that runs one stream in each lane.
template <class Word>
struct Block {
  Word x, y, z, w;
};

/// `next_block` gives the next four words at once. Call it only at offsets that are multiples of 4.
template <class E>
concept BlockEngine = Engine<E> && requires(E engine) {
  { engine.next_block() } -> std::same_as<Block<std::uint32_t>>;
};

/// `next_subsequence` moves a state that has not drawn since `seek` to the same offset of the next
/// subsequence, for much less than `seek` costs.
template <class E>
concept JumpEngine = Engine<E> && requires(E engine) {
  engine.next_subsequence();
};

/// A few neighbouring words nearly fix the leading bits of another, which can bias a simulation
/// unless each word is hashed first.
template <class E>
concept WeakEngine = Engine<E> && E::needs_hashing;

/// `seek` draws the words that it skips, so it takes no offset above `max_offset`.
template <class E>
concept SteppingEngine = Engine<E> && requires {
  E::max_offset;
};

/// An engine that this build lacks keeps its name, and says why it cannot run.
template <class E>
concept AvailableEngine = Engine<E> && !requires {
  E::why_unavailable;
};

/// The library that an engine calls, if it calls one.
template <Engine E>
constexpr std::string_view implementation_of() {
  if constexpr (requires { E::implementation; }) {
    return E::implementation;
  } else {
    return "portable";
  }
}

/// Throws `std::invalid_argument` if `E` has no sound stream at `position`. A GPU cannot throw, so
/// `seek` leaves this to the host.
template <Engine E>
void check_position([[maybe_unused]] Position position) {
  if constexpr (requires { E::check(position); }) E::check(position);
}

/// Moves a state just sought to the subsequence before `next`, the cheapest way, to `next`.
template <Engine E>
MCSIM_RNG_INLINE void advance_to(E& engine, [[maybe_unused]] Position next) {
  if constexpr (JumpEngine<E>) {
    engine.next_subsequence();
  } else {
    engine.seek(next);
  }
}

}  // namespace mcsim::rng
