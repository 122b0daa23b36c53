// The CPU's stream for every engine. Choosing at each draw is a branch that is always predicted,
// and saves building a kernel for each.
#pragma once

#include "core/backend/cpu/lane_engines.hpp"
#include "core/kernel/transport/streams.hpp"

namespace mcsim {

/// Philox is a third faster inline, and slow to compile at every draw.
template <class Real, bool InlinePhilox = false>
class LaneStream {
 public:
  MCSIM_INLINE void begin(const Streams& streams, Mask<Real> mask,
                          const HistoryNumber<Real>& history) {
    if (streams.engine == xoshiro_engine) return xoshiro_.begin(streams, mask, history);
    if (streams.engine == philox_engine) return philox_.begin(streams, mask, history);
    for_each_lane(mask, [&](int lane) MCSIM_LAMBDA {
      engines(streams).begin(
          lane, std::uint64_t{lane_of(history.high, lane)} << 32 | lane_of(history.low, lane));
    });
  }

  template <int Count, bool HasAzimuth = false>
  MCSIM_INLINE Vec3<Word<Real>> draw(const Streams& streams, Mask<Real> mask) {
    if (__builtin_expect(streams.engine == xoshiro_engine, 1)) {
      return xoshiro_.template draw<Count, HasAzimuth>(streams, mask);
    }
    if constexpr (InlinePhilox) {
      if (streams.engine == philox_engine) return philox_.template draw<Count>(streams, mask);
    }
    // Copies, so that the track's address is never taken.
    PhiloxStream<Real> philox = philox_;
    const Vec3<Word<Real>> words = draw_other(streams, mask, Count, philox);
    philox_ = philox;
    return words;
  }

 private:
  static MCSIM_APART Vec3<Word<Real>> draw_other(Streams streams, Mask<Real> mask, int count,
                                                 PhiloxStream<Real>& philox) {
    if (streams.engine == philox_engine) return philox.template draw<3>(streams, mask);
    LaneEngines::Drawn drawn{};
    engines(streams).draw(lane_bits(mask), count, drawn);
    Vec3<Word<Real>> words;
    __builtin_memcpy(&words.x, drawn[0], sizeof(Real));
    __builtin_memcpy(&words.y, drawn[1], sizeof(Real));
    __builtin_memcpy(&words.z, drawn[2], sizeof(Real));
    return words;
  }

  static MCSIM_INLINE LaneEngines& engines(const Streams& streams) {
    return *static_cast<LaneEngines*>(streams.states);
  }

  XoshiroStream<Real> xoshiro_;
  PhiloxStream<Real> philox_;
};

}  // namespace mcsim
