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
  Word<Real> choice{};
  if (mix.count > 0)
    choice = find_interval(mask, mix.starts, mix.count, to_uniform<Real>(draw(mask).x));
  do {
    std::uint32_t part = 0;
    if (mix.count > 0)
      for_each_lane(mask, [&](int lane) MCSIM_LAMBDA { part = lane_of(choice, lane); });
    const Beam& beam = mix.count > 0 ? mix.parts[part] : lone;
    const Mask<Real> chosen = mask && choice == part;
    set_members<Real>(chosen, emission.ray, beam.emit<Math, Real>(chosen, draw));
    if constexpr (HasEnergy)
      set(chosen, emission.energy, beam.energies.sample<Math, Real>(chosen, draw));
    mask = mask && !chosen;
  } while (any(mask));
  return emission;
}

}  // namespace mcsim
