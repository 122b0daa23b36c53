// A history's random numbers: the engine's subsequence that has the history's number.
//
// A Stream has these, which advance only the lanes of `mask`, so that a history never depends on
// its neighbours:
//   begin(streams, mask, history)
//   draw<Count>(streams, mask)     a Vec3 of words, of which the first Count are drawn
//   draw<3, true>(streams, mask)   the same for a collision, whose second word is an azimuth
// An engine that makes blocks of four words spends a whole block on each draw, so that no lane
// waits for another to refill. The words of an rng::WeakEngine go through mix_bits.
#pragma once

#include "core/kernel/math/vec3.hpp"
#include "mcsim/rng/philox.hpp"
#include "mcsim/rng/xoshiro.hpp"

namespace mcsim {

/// Places in rng::Registry.
inline constexpr std::uint32_t xoshiro_engine = 0, philox_engine = 1;

/// What all the streams of a run share.
struct Streams {
  std::uint32_t engine;
  std::uint64_t key;  ///< The hashed seed.
  void* states;       ///< The back end's own, for engines that its kernel does not hold.
  void* scratch;      ///< A state for each GPU thread, if a replay needs those above unspent.
};

template <class Real>
struct HistoryNumber {
  Word<Real> low, high;
  Word<Real> index;  ///< Within the launch.
};

template <class Real>
MCSIM_INLINE rng::Block<Word<Real>> philox_lanes(std::uint64_t key,
                                                 const rng::Block<Word<Real>>& counter) {
  return rng::philox_block(
      counter, key, [](Word<Real> a, std::uint32_t b) MCSIM_LAMBDA { return high_product(a, b); });
}

/// Makes a collision's azimuth of its other two words, which saves a draw. The azimuth must be even
/// for each outcome and each path, and a rare outcome is a short run of words. Multiples of the
/// golden ratio spread any such run evenly round the circle.
template <class Lanes>
MCSIM_INLINE Lanes azimuth_word(Lanes outcome, Lanes path) {
  return outcome * 0x9E3779B9U + path;
}

/// Its low bits are sound, as `azimuth_word` needs. Other engines draw a word for the azimuth.
template <class Real>
class XoshiroStream {
 public:
  MCSIM_INLINE void begin(const Streams& streams, Mask<Real> mask,
                          const HistoryNumber<Real>& history) {
    set_members<Real>(
        mask, state_,
        philox_lanes<Real>(streams.key, {Word<Real>{}, Word<Real>{}, history.low, history.high}));
  }

  template <int Count, bool HasAzimuth = false>
  MCSIM_INLINE Vec3<Word<Real>> draw(const Streams& /*streams*/, Mask<Real> mask) {
    rng::Block<Word<Real>> state = state_;
    Vec3<Word<Real>> words{rng::xoshiro_next(state), {}, {}};
    if constexpr (Count > 1 && !HasAzimuth) words.y = rng::xoshiro_next(state);
    if constexpr (Count > 2) words.z = rng::xoshiro_next(state);
    if constexpr (HasAzimuth) words.y = azimuth_word(words.x, words.z);
    set_members<Real>(mask, state_, state);
    return words;
  }

 private:
  rng::Block<Word<Real>> state_;
};

/// Needs no set-up, and takes its round keys from constants.
template <class Real>
class PhiloxStream {
 public:
  MCSIM_INLINE void begin(const Streams& /*streams*/, Mask<Real> mask,
                          const HistoryNumber<Real>& history) {
    set(mask, block_, 0U);
    set(mask, low_, history.low);
    set(mask, high_, history.high);
  }

  template <int Count, bool HasAzimuth = false>
  MCSIM_INLINE Vec3<Word<Real>> draw(const Streams& streams, Mask<Real> mask) {
    const rng::Block<Word<Real>> words =
        philox_lanes<Real>(streams.key, {block_, Word<Real>{}, low_, high_});
    set(mask, block_, block_ + 1U);
    return {words.x, words.y, words.z};
  }

 private:
  Word<Real> block_, low_, high_;
};

}  // namespace mcsim
