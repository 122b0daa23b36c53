// Scattering by atoms that move: in a free gas, or bound in a liquid or a solid.
#pragma once

#include "core/kernel/physics/neutron/distributions.hpp"

namespace mcsim::nuclear {

/// The velocity of the atom of a Maxwellian gas that a neutron hits, if the cross section does not
/// change with their relative speed (Carter and Cashwell 1975). `usual` is the most likely speed of
/// an atom.
template <class Math, class Real, class Draw>
MCSIM_INLINE Vec3<Real> free_target(Mask<Real> mask, const Vec3<Real>& direction, Real speed,
                                    Real usual, Draw draw) {
  constexpr float half_root_of_pi = 0.88622693F;
  const Real neutron = Math::divide(speed, mask ? usual : splat<Real>(1.F));
  Real target{}, versine{}, turn{};
  // Speeds are drawn as if the two met head on, and then kept by their true relative speed.
  while (any(mask)) {
    const Vec3<Real> first = draw(mask), second = draw(mask);
    const Real cosine = Math::azimuth(second.x).cosine;
    const Real share =
        first.z * fma(neutron, half_root_of_pi, 1.F) < 1.F ? splat<Real>(1.F) : cosine * cosine;
    set(mask, target, Math::root(abs(fma(Math::log(first.y), share, Math::log(first.x)))));
    set(mask, versine, 2.F * second.y);
    const Real gap = neutron - target;
    const Real relative = Math::root(fma(2.F * neutron * target, versine, gap * gap));
    // A uniform that has passed the test is still even below its limit, and gives the azimuth.
    set(mask, turn, Math::divide(second.z * (neutron + target), max(relative, 1 / endless)));
    mask = mask && turn > 1.F;
  }
  return deflect<Math>(direction, versine, Math::azimuth(turn)) * (target * usual);
}

/// The inelastic part of a thermal scattering law, S(alpha, beta), as NJOY tabulates it. Each of
/// its outgoing energies has a list of equally likely cosines.
template <class Real>
struct BoundInelastic {
  /// The Distribution of the first row, or the place of the first outgoing energy among the
  /// numbers.
  Word<Real> first;
  Word<Real> energies;  ///< In each row, if they are listed; 0 if they are Distributions.
  Word<Real> cosines, first_cosine;
  Word<Real> first_bin;  ///< The first Distribution begins at this bin.
  /// Not 0 if the two listed energies at each end have 0.1 and 0.4 of the others' chance.
  Word<Real> is_skewed;
  Real last_row;
  Word<Real> unused;
};

/// The place among `count` listed energies that a uniform selects.
template <class Real>
MCSIM_INLINE Word<Real> listed_energy(Real uniform, Word<Real> count, Mask<Real> is_skewed) {
  const Real last = to_real(bits_as<Int<Real>>(count)) - 1.F, level = uniform * (last - 2.F);
  const Real near_low = level > 0.1F ? splat<Real>(1.F) : Real{};
  const Real near_high = level > 0.6F ? last - 1.F : last;
  const Real skewed =
      level > 1.F ? min(level + 1.F, last - 2.F) : (level > 0.5F ? near_high : near_low);
  return is_skewed ? to_word(skewed) : pick(uniform, count);
}

/// Gives the lanes of `mask` their speed and angles. `row` is that of their Detail.
template <class Math, class Real>
MCSIM_INLINE void scatter_from_bound(Mask<Real> mask, const BoundInelastic<Real>& law,
                                     const Distributions& tables, const float* numbers, Real energy,
                                     Real row, const Vec3<Real>& uniforms,
                                     Scattered<Real>& scattered) {
  Angles<Real> angles{splat<Word<Real>>(+Angles<Real>::listed), {}, {}, law.cosines, {}, {}};
  Real outgoing{};
  if (const Mask<Real> lanes = mask && law.energies != 0U; any(lanes)) {
    const Real below = min(floor(row), law.last_row - 1.F);
    const Word<Real> place = to_word(below) * law.energies +
                             listed_energy(uniforms.x, law.energies, law.is_skewed != 0U);
    const auto energy_at = [&](Word<Real> at) MCSIM_LAMBDA {
      return bits_as<Real>(gather_words(lanes, numbers, law.first + at));
    };
    angles.a = row - below;
    outgoing = between(energy_at(place), energy_at(place + law.energies), angles.a);
    angles.first = law.first_cosine + place * law.cosines;
    angles.second = angles.first + law.energies * law.cosines;
  }
  if (const Mask<Real> lanes = mask && law.energies == 0U; any(lanes)) {
    // The nearest row is drawn from, and moved to the true energy. Far below it, it is scaled.
    const Distribution<Real> from =
        read_record<Real>(lanes, tables.all, law.first + to_word(row + 0.5F));
    const Sample<Real> drawn = sample_bins<Math>(lanes, tables.bins, from, uniforms);
    const Real scale = Math::divide(2.F * energy, lanes ? from.incident : energy) - 1.F;
    set(lanes, outgoing,
        2.F * drawn.value < from.incident ? drawn.value * scale
                                          : drawn.value + (energy - from.incident));
    set(lanes, angles.a, uniforms.z);
    set(lanes, angles.first, law.first_cosine + (drawn.bin - law.first_bin) * law.cosines);
    set(lanes, angles.second, angles.first + law.cosines);
  }
  set(mask, scattered.speed, Math::root(max(outgoing, lowest_energy)));
  set_members<Real>(mask, scattered.angles, angles);
}

/// The elastic part of such a law: Bragg's diffraction, incoherent scattering, or both.
struct BoundElastic {
  /// A Bragg cone is given this half width in its cosine, so that it has a density.
  static constexpr float cone_width = 0.01F;

  /// Among the numbers: the Bragg edges, and then the sums of their strengths from 0 on. A sum over
  /// the energy is a cross section.
  std::uint32_t first_edge, edges;
  /// The incoherent part has a Debye-Waller integral, in 1/keV, or else rows of listed cosines.
  float debye_waller;
  Function row;
  std::uint32_t cosines, first_cosine;

  /// `cross_section` is that of both parts together.
  template <class Math>
  [[nodiscard]] MCSIM_INLINE Angles<float> angles_at(const float* numbers, float energy,
                                                     float cross_section,
                                                     const Vec3<float>& uniforms) const {
    const float *const bragg = numbers + first_edge, *const sums = bragg + edges;
    const bool has_incoherent = debye_waller > 0 || cosines > 0;
    if (edges > 0 && energy >= bragg[0]) {
      const std::uint32_t open = find_interval(true, bragg, edges, energy) + 1;
      if (!has_incoherent || uniforms.x * cross_section * energy < sums[open]) {
        const float edge = bragg[find_interval(true, sums, open, uniforms.y * sums[open])];
        const float cosine = fma(-2.F, Math::divide(edge, energy), 1.F);
        return even_angles(cosine, max(min(1 - abs(cosine), cone_width), 1e-4F));
      }
    }
    if (cosines == 0) return kalbach_angles(1, 2 * energy * debye_waller);
    const float place = row.at<Math>(numbers, energy);
    const float below = min(floor(place), static_cast<float>(row.count - 2));
    const std::uint32_t first = first_cosine + to_word(below) * cosines;
    return {Angles<float>::listed, first, first + cosines, cosines, place - below, 0};
  }
};

}  // namespace mcsim::nuclear
