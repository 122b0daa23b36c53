// A history's random numbers: the engine's subsequence that has the history's number.
//
// A stream advances only in the lanes of `mask`, so a history never depends on its neighbours.
#pragma once

#include "core/math/uniform.hpp"
#include "core/math/vec3.hpp"
#include "mcsim/rng/philox.hpp"
#include "mcsim/rng/xoshiro.hpp"

namespace mcsim {

struct LaneHighProduct {
  template <class Lanes>
  MCSIM_INLINE Lanes operator()(Lanes a, std::uint32_t b) const {
    return high_product(a, b);
  }
};

template <class Real>
class XoshiroStream {
 public:
  MCSIM_INLINE void begin(Mask<Real> mask, std::uint64_t key, Word<Real> history_low,
                          Word<Real> history_high) {
    keep(mask, rng::philox_block(State{{}, {}, history_low, history_high}, key, LaneHighProduct{}));
  }

  MCSIM_INLINE Real uniform(Mask<Real> mask) {
    State state = state_;
    const Real value = to_uniform<Real>(rng::xoshiro_next(state));
    keep(mask, state);
    return value;
  }

  MCSIM_INLINE Vec3<Real> uniforms(Mask<Real> mask) {
    State state = state_;
    const Vec3<Real> values{to_uniform<Real>(rng::xoshiro_next(state)),
                            to_uniform<Real>(rng::xoshiro_next(state)),
                            to_uniform<Real>(rng::xoshiro_next(state))};
    keep(mask, state);
    return values;
  }

 private:
  using State = rng::Block<Word<Real>>;

  MCSIM_INLINE void keep(Mask<Real> mask, const State& state) {
    set(mask, state_.x, state.x);
    set(mask, state_.y, state.y);
    set(mask, state_.z, state.z);
    set(mask, state_.w, state.w);
  }

  State state_;
};

/// Each draw takes a whole block and drops the words that it does not need, so no lane waits for
/// another to refill.
template <class Real>
class PhiloxStream {
 public:
  MCSIM_INLINE void begin(Mask<Real> mask, std::uint64_t key, Word<Real> history_low,
                          Word<Real> history_high) {
    key_ = key;
    set(mask, block_, 0U);
    set(mask, history_low_, history_low);
    set(mask, history_high_, history_high);
  }

  MCSIM_INLINE Real uniform(Mask<Real> mask) { return uniforms(mask).x; }

  MCSIM_INLINE Vec3<Real> uniforms(Mask<Real> mask) {
    const auto words = rng::philox_block(
        rng::Block<Word<Real>>{block_, {}, history_low_, history_high_}, key_, LaneHighProduct{});
    set(mask, block_, block_ + 1U);
    return {to_uniform<Real>(words.x), to_uniform<Real>(words.y), to_uniform<Real>(words.z)};
  }

 private:
  Word<Real> block_, history_low_, history_high_;
  std::uint64_t key_;
};

}  // namespace mcsim
