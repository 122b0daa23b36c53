// A whole source: one beam with its spectrum, or a mix of them.
#pragma once

#include "core/math/search.hpp"
#include "core/source/beam.hpp"

namespace mcsim {

template <class Real>
struct Emission {
  Ray<Real> ray;
  Real energy;
};

struct Mix {
  const Beam* parts;
  const float* starts;  ///< The first uniform that chooses each.
  std::uint32_t count;  ///< 0 for a lone beam.
};

template <bool HasEnergy, class Math, class Real, class Draw>
MCSIM_INLINE Emission<Real> emit(const Beam& lone, const Mix& mix, Mask<Real> mask, Draw draw) {
  Word<Real> choice{};
  if (mix.count > 0)
    choice = find_interval(mask, mix.starts, mix.count, to_uniform<Real>(draw(mask).x));
  const auto emit_part = [&](std::uint32_t part, Mask<Real> chosen) MCSIM_LAMBDA {
    const Beam& beam = mix.count > 0 ? mix.parts[part] : lone;
    Emission<Real> emission{beam.emit<Math, Real>(chosen, draw), Real{}};
    if constexpr (HasEnergy) emission.energy = beam.energies.sample<Math, Real>(chosen, draw);
    return emission;
  };
  if constexpr (lane_count<Real> == 1) {
    return emit_part(choice, mask);
  } else {
    Emission<Real> emission{};
    while (any(mask)) {
      const std::uint32_t part = lane_of(choice, __builtin_ctz(lane_bits(mask)));
      set_members<Real>(mask && choice == part, emission, emit_part(part, mask && choice == part));
      mask = mask && choice != part;
    }
    return emission;
  }
}

}  // namespace mcsim
