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
  const auto emit_from = [&](const Beam& beam, Mask<Real> chosen) MCSIM_LAMBDA {
    Emission<Real> emission{beam.emit<Math, Real>(chosen, draw), Real{}};
    if constexpr (HasEnergy) emission.energy = beam.energies.sample<Math, Real>(chosen, draw);
    return emission;
  };
  const auto choose = [&]() MCSIM_LAMBDA {
    return find_interval(mask, mix.starts, mix.count, to_uniform<Real>(draw(mask).x));
  };
  if constexpr (lane_count<Real> == 1) {
    // Two calls, since choosing between the two addresses makes a GPU spill its registers.
    if (mix.count == 0) return emit_from(lone, mask);
    return emit_from(mix.parts[choose()], mask);
  } else {
    const Word<Real> choice = mix.count > 0 ? choose() : Word<Real>{};
    Emission<Real> emission{};
    while (any(mask)) {
      const std::uint32_t part = lane_of(choice, __builtin_ctz(lane_bits(mask)));
      const Mask<Real> chosen = mask && choice == part;
      set_members<Real>(chosen, emission,
                        emit_from(mix.count > 0 ? mix.parts[part] : lone, chosen));
      mask = mask && !chosen;
    }
    return emission;
  }
}

}  // namespace mcsim
