// Cross sections as functions of a neutron's energy, which is in keV.
//
// They are straight between tabulated nodes. A float holds an energy to 1e-7, which is a thousandth
// of the narrowest Doppler width, and the distance to the node below is then exact.
#pragma once

#include "core/kernel/math/mix_bits.hpp"
#include "core/kernel/math/records.hpp"
#include "core/kernel/math/search.hpp"

namespace mcsim::nuclear {

/// Every neutron's energy is kept between these. Tables are level beyond their own ends.
inline constexpr float lowest_energy = 0x1p-28F, highest_energy = 1e6F;
inline constexpr std::uint32_t lowest_exponent = 127 - 28, octaves = 48;

template <class Real>
MCSIM_INLINE Real clamp_energy(Real energy) {
  return min(max(energy, lowest_energy), highest_energy);
}

template <class Real>
MCSIM_INLINE Real between(Real low, Real high, Real fraction) {
  return fma(fraction, high - low, low);
}

/// What every flight needs to know at one energy. It is in barns for a nuclide, and for a unit
/// length for a mixture.
template <class Real>
struct Node {
  Real energy, total, absorption, nu_fission;  ///< Absorption includes fission.
};

/// What a collision needs to know of a nuclide besides.
template <class Real>
struct Detail {
  Real fission;
  Real elastic;  ///< For a bound atom, all that its thermal scattering law gives.
  /// The row of that scattering's distributions, with the way to the next row as its fraction.
  Real row;
  Real bound_elastic;  ///< The part of a bound atom's scattering that leaves the energy as it is.
};

/// An energy's place in a table, and the values there.
template <class Real>
struct Reading {
  Word<Real> node;  ///< The last that is not above it.
  Real fraction;    ///< How far the energy is toward the next point of the grid, from 0 to 1.
  Real total, absorption, nu_fission;
};

/// Numbered tables of nodes, with a guide that leaves at most a few to search. Each octave of a
/// table is cut into as many even cells as its nodes call for, so a float's own bits give the cell.
struct Tables {
  static constexpr std::uint32_t shift_bits = 5;

  /// By table and octave: its first cell, and below that the bits of a mantissa that it ignores.
  const std::uint32_t* layouts;
  const std::uint32_t* guide;  ///< For each cell, the last node that is not above its start.
  const Node<float>* nodes;

  template <class Math, class Real>
  [[nodiscard]] MCSIM_INLINE Reading<Real> at(Mask<Real> mask, Word<Real> table,
                                              Real energy) const {
    const auto bits = bits_as<Word<Real>>(energy);
    const Word<Real> layout =
        gather_words(mask, layouts, table * octaves + ((bits >> 23) - lowest_exponent));
    const Word<Real> cell =
        (layout >> shift_bits) + ((bits & 0x7FFFFFU) >> (layout & ((1U << shift_bits) - 1)));
    Word<Real> low = gather_words(mask, guide, cell), high = gather_words(mask, guide + 1, cell);
    for (Mask<Real> open = low != high; any(open); open = low != high) {
      const Word<Real> middle = (low + high + 1U) >> 1;
      const Mask<Real> is_past = bits_as<Real>(gather_words(open, nodes, middle * 4U)) > energy;
      set(open && is_past, high, middle - 1U);
      set(open && !is_past, low, middle);
    }
    const Node<Real> below = read_record<Real>(mask, nodes, low),
                     above = read_record<Real>(mask, nodes + 1, low);
    const Real fraction =
        Math::divide(energy - below.energy, mask ? above.energy - below.energy : splat<Real>(1.F));
    return {low, fraction, between(below.total, above.total, fraction),
            between(below.absorption, above.absorption, fraction),
            between(below.nu_fission, above.nu_fission, fraction)};
  }
};

template <class Real>
MCSIM_INLINE Detail<Real> detail_at(Mask<Real> mask, const Detail<float>* details,
                                    const Reading<Real>& reading) {
  const Detail<Real> below = read_record<Real>(mask, details, reading.node),
                     above = read_record<Real>(mask, details + 1, reading.node);
  return {between(below.fission, above.fission, reading.fraction),
          between(below.elastic, above.elastic, reading.fraction),
          between(below.row, above.row, reading.fraction),
          between(below.bound_elastic, above.bound_elastic, reading.fraction)};
}

/// A short function of the energy, in a table of numbers: its energies, and then its values.
struct Function {
  std::uint32_t first, count;

  template <class Math>
  [[nodiscard]] MCSIM_INLINE float at(const float* numbers, float energy) const {
    const float *const energies = numbers + first, *const values = energies + count;
    const std::uint32_t low = find_interval(true, energies, count, energy);
    if (low + 1 == count || energy <= energies[low]) return values[low];
    return between(values[low], values[low + 1],
                   Math::divide(energy - energies[low], energies[low + 1] - energies[low]));
  }
};

/// A nuclide's cross sections at one energy, in barns.
template <class Real>
struct Partials {
  Real total, absorption, nu_fission, fission, elastic;
};

/// Where resonances are too close to have been resolved, a cross section is drawn from bands of
/// its values, as in Levitt's method (1972).
struct ProbabilityTables {
  /// The numbers are `rows` energies. Then each row has the neutrons of a fission, and for all its
  /// bands in turn the first uniform that chooses them, and their elastic, fission and capture.
  std::uint32_t first, rows, bands;
  std::uint32_t key;  ///< Keeps the bands of different nuclides independent.
  bool is_logarithmic, are_factors, has_inelastic;

  /// The band is a hash of the energy and of the history's `ladder`. So a neutron meets the same
  /// resonance in every material that it crosses, and a new one after each collision.
  template <class Math>
  [[nodiscard]] MCSIM_INLINE Partials<float> at(const float* numbers, float energy,
                                                std::uint32_t ladder,
                                                const Partials<float>& smooth) const {
    const float* const energies = numbers + first;
    const std::uint32_t row = find_interval(true, energies, rows - 1, energy);
    const float low = energies[row], high = energies[row + 1];
    const float fraction = is_logarithmic ? Math::divide(Math::log(Math::divide(energy, low)),
                                                         Math::log(Math::divide(high, low)))
                                          : Math::divide(energy - low, high - low);
    const std::uint32_t width = 1 + 4 * bands, start = rows + row * width;
    const float *const below = energies + start, *const above = below + width;
    const auto uniform =
        to_uniform<float>(mix_bits(mix_bits(ladder + bits_as<std::uint32_t>(energy)) + key));
    const float* const low_band = below + 1 + find_interval(true, below + 1, bands, uniform);
    const float* const high_band = above + 1 + find_interval(true, above + 1, bands, uniform);
    const auto drawn = [&](std::uint32_t column, float factor) MCSIM_LAMBDA {
      const std::uint32_t place = column * bands;
      return max(interpolate<Math>(low_band[place], high_band[place], fraction), 0.F) *
             (are_factors ? factor : 1.F);
    };
    const float elastic = drawn(1, smooth.elastic), fission = drawn(2, smooth.fission);
    const float absorption = fission + drawn(3, max(smooth.absorption - smooth.fission, 0.F));
    const float inelastic =
        has_inelastic ? max(smooth.total - smooth.elastic - smooth.absorption, 0.F) : 0.F;
    return {elastic + absorption + inelastic, absorption,
            fission * between(*below, *above, fraction), fission, elastic};
  }

 private:
  template <class Math>
  [[nodiscard]] MCSIM_INLINE float interpolate(float low, float high, float fraction) const {
    if (!is_logarithmic) return between(low, high, fraction);
    if (!(low > 1e-20F && high > 1e-20F)) return 0;
    const float rise = Math::log(Math::divide(high, low));
    return rise < 0 ? low * transmission(abs(fraction * rise))
                    : high * transmission(abs((1 - fraction) * rise));
  }
};

}  // namespace mcsim::nuclear
