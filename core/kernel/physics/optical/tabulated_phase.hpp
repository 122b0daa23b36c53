// Any phase function, as steps over the versine, drawn by Walker's alias method.
#pragma once

#include "core/kernel/math/lanes.hpp"

namespace mcsim {

inline constexpr std::uint32_t phase_slots = 1024;

/// One of a table's equally likely slots. A uniform's place within the slot chooses one of two
/// steps, and then serves again as the place within that step.
template <class Real>
struct PhaseSlotOf {
  Real split;
  Real first_start, first_slope;    ///< From 0 up to `split`.
  Real second_start, second_slope;  ///< From there on.
};
using PhaseSlot = PhaseSlotOf<float>;

template <class Real>
MCSIM_INLINE Real tabulated_versine(Mask<Real> mask, const PhaseSlot* tables, Word<Real> table,
                                    Real uniform) {
  const Real scaled = uniform * static_cast<float>(phase_slots);
  PhaseSlotOf<Real> slot{};
  gather(mask, slot, tables, table * phase_slots + to_word(scaled));
  const Real within = scaled - floor(scaled);
  return within < slot.split ? fma(within, slot.first_slope, slot.first_start)
                             : fma(within - slot.split, slot.second_slope, slot.second_start);
}

}  // namespace mcsim
