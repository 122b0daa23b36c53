#pragma once

#include "core/kernel/math/lanes.hpp"

namespace mcsim {

/// Ignores every event of Scorer, for scorers that care about only a few.
struct SilentScorer {
  template <class... Any>
  MCSIM_INLINE void begin(const Any&... /*event*/) const {}
  template <class... Any>
  MCSIM_INLINE void flight(const Any&... /*event*/) const {}
  template <class... Any>
  MCSIM_INLINE void absorb(const Any&... /*event*/) const {}

  template <class... Any>
  MCSIM_INLINE void roulette(const Any&... /*event*/) const {}
  template <class... Any>
  MCSIM_INLINE void end(const Any&... /*event*/) const {}
  template <class... Any>
  MCSIM_INLINE void at_point(const Any&... /*event*/) const {}
  // A GPU cannot take a reference to the constant that names the bin.
  template <class Sink, class Lanes, class Real>
  MCSIM_INLINE void count(Sink& /*sink*/, Lanes /*mask*/, std::uint32_t /*bin*/,
                          Real /*weight*/) const {}
  template <class Sink, class Lanes, class Real>
  MCSIM_INLINE void count_any(Sink& /*sink*/, Lanes /*mask*/, std::uint32_t /*bin*/,
                              Real /*amount*/) const {}
};

}  // namespace mcsim
