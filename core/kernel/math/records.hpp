// Reading tables where nearly every lane wants an entry, and each a different one. Lanes outside
// the mask get zeros. The table must not be empty.
#pragma once

#include "core/kernel/math/lanes.hpp"

namespace mcsim {

template <class Real>
struct Quad {
  Real x, y, z, w;
};

/// An entry whose members are words, as many as fill whole Quads.
template <class Real, template <class> class Record>
MCSIM_INLINE Record<Real> read_record(Mask<Real> mask, const Record<float>* table,
                                      Word<Real> index) {
  static_assert(sizeof(Record<float>) % sizeof(Quad<float>) == 0);
  if constexpr (lane_count<Real> == 1) {
    Record<float> record{};
    gather(mask, record, table, index);
    return record;
  } else {
    constexpr std::uint32_t count = sizeof(Record<float>) / sizeof(Quad<float>);
    struct {
      Quad<Real> of[count];
    } quads{};
    for_each_constant<count>([&](auto part) MCSIM_LAMBDA {
      gather_quads(mask, quads.of[part.value],
                   reinterpret_cast<const Quad<float>*>(table) + part.value, index * count);
    });
    return bits_as<Record<Real>>(quads);
  }
}

}  // namespace mcsim
