// The energies that a source emits.
#pragma once

#include "core/kernel/math/uniform.hpp"

namespace mcsim {

/// An entry of Walker's alias table. A bin of X-rays runs from `low` to the root of low^2 + `span`,
/// and a level one to `low` + `span`.
template <class Real>
struct EnergyChoice {
  Real keep;
  Real low, span, other_low, other_span;
};

/// A spectrum of lines and bins, one of which is drawn by Walker's alias method (1977).
///
/// Every X-ray history carries the same energy, so energies are drawn in proportion to the energy
/// that the spectrum has at each, and not to its photons. A neutron's groups are lines.
struct EnergyTable {
  float only;  ///< The energy if there is no table.
  std::uint32_t count;
  const EnergyChoice<float>* choices;
  bool is_level = false;  ///< Energies are even within each bin, as those of neutrons are.

  template <class Math, class Real, class Draw>
  [[nodiscard]] MCSIM_INLINE Real sample(Mask<Real> mask, Draw draw) const {
    if (count == 0) return splat<Real>(only);
    const Vec3<Word<Real>> words = draw(mask);
    EnergyChoice<Real> choice{};
    gather(mask, choice, choices, high_product(words.x, count));
    const Mask<Real> keeps = to_uniform<Real>(words.y) <= choice.keep;
    const Real low = keeps ? choice.low : choice.other_low;
    const Real span = keeps ? choice.span : choice.other_span;
    if (is_level) return fma(to_uniform<Real>(words.z), span, low);
    return span > 0.F ? max(Math::root(fma(to_uniform<Real>(words.z), span, low * low)), low) : low;
  }
};

}  // namespace mcsim
