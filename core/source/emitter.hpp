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
  Emission<Real> emission{};
  const auto emit_from = [&](const Beam& beam, Mask<Real> chosen) MCSIM_LAMBDA {
    set_members<Real>(chosen, emission.ray, beam.emit<Math, Real>(chosen, draw));
    if constexpr (HasEnergy)
      set(chosen, emission.energy, beam.energies.sample<Math, Real>(chosen, draw));
  };
  if (mix.count == 0) {
    emit_from(lone, mask);
    return emission;
  }
  const Word<Real> choice =
      find_interval(mask, mix.starts, mix.count, to_uniform<Real>(draw(mask).x));
  while (any(mask)) {
    std::uint32_t part = 0;
    for_each_lane(mask, [&](int lane) MCSIM_LAMBDA { part = lane_of(choice, lane); });
    emit_from(mix.parts[part], mask && choice == part);
    mask = mask && choice != part;
  }
  return emission;
}

}  // namespace mcsim
