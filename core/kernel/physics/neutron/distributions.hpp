// Tabulated distributions, and the angles at which neutrons leave a collision.
#pragma once

#include "core/kernel/physics/collision.hpp"
#include "core/kernel/physics/neutron/cross_sections.hpp"

namespace mcsim::nuclear {

/// A stretch over which a density is straight, with its entry of Walker's alias table.
template <class Real>
struct Bin {
  Real low, width, keep;
  /// The upper half is the bin to take if this one is not kept, counted within the distribution.
  /// The lower half is the density at `low` over the sum of those at both ends, in `tilt_unit`.
  Word<Real> other_and_tilt;

  static constexpr float tilt_unit = 0x1p-15F;

  [[nodiscard]] MCSIM_INLINE Real tilt() const {
    return to_real(bits_as<Int<Real>>(other_and_tilt & 0xFFFFU)) * tilt_unit;
  }
};

/// Consecutive bins, after which comes one more whose `low` is the end of the last.
template <class Real>
struct Distribution {
  Word<Real> first, bins;
  Real incident;          ///< The energy that it is tabulated for.
  Word<Real> is_stepped;  ///< Not 0 for a histogram.
};

template <class Real>
struct Sample {
  Real value;
  Word<Real> bin;  ///< Among those of all distributions.
  Real fraction;   ///< How far into the bin the value lies, from 0 to 1.
};

/// The whole number below `uniform` times `count`, which is less than `count`.
template <class Real>
MCSIM_INLINE Word<Real> pick(Real uniform, Word<Real> count) {
  const Real size = to_real(bits_as<Int<Real>>(count));
  return to_word(max(min(uniform * size, size - 1.F), 0.F));
}

/// The third uniform gives the share of its bin's chance that lies below the value.
template <class Math, class Real>
MCSIM_INLINE Sample<Real> sample_bins(Mask<Real> mask, const Bin<float>* bins,
                                      const Distribution<Real>& from, const Vec3<Real>& uniforms) {
  Word<Real> number = from.first + pick(uniforms.x, from.bins);
  const Bin<Real> slot = read_record<Real>(mask, bins, number);
  set(uniforms.y > slot.keep, number, from.first + (slot.other_and_tilt >> 16));
  const Bin<Real> bin = read_record<Real>(mask, bins, number);
  const Real tilt = bin.tilt();
  const Real root = Math::root(abs(fma(uniforms.z, fma(tilt, -2.F, 1.F), tilt * tilt)));
  const Real fraction = min(Math::divide(uniforms.z, max(tilt + root, 1e-20F)), 1.F);
  return {fma(fraction, bin.width, bin.low), number, fraction};
}

/// The density of what `sample_bins` gives. Only estimates at points need it, so it is worked back
/// from the alias table and takes no memory.
template <class Math>
MCSIM_INLINE float density_in_bins(const Bin<float>* all, const Distribution<float>& of,
                                   float value) {
  const Bin<float>* const bins = all + of.first;
  if (value < bins[0].low || value > bins[of.bins].low) return 0;
  std::uint32_t own = 0;
  while (own + 1 < of.bins && bins[own + 1].low <= value) ++own;
  const Bin<float> bin = bins[own];
  if (bin.width == 0) return 0;
  float slots = bin.keep;
  for (std::uint32_t slot = 0; slot < of.bins; ++slot)
    slots += bins[slot].other_and_tilt >> 16 == own ? 1 - bins[slot].keep : 0;
  const float height =
      between(bin.tilt(), 1 - bin.tilt(), Math::divide(value - bin.low, bin.width));
  return Math::divide(2 * height * slots, static_cast<float>(of.bins) * bin.width);
}

/// The distribution of the cosine in one collision.
template <class Real>
struct Angles {
  /// `first` is the number of a Distribution.
  static constexpr std::uint32_t tabulated = 0;
  /// It is even about the centre `a`, with the half width `b`.
  static constexpr std::uint32_t even = 1;
  /// The `count` equally likely cosines from `first` on, moved the share `a` of the way to those
  /// from `second` on. Each is spread a little, so that it has a density.
  static constexpr std::uint32_t listed = 2;
  /// Kalbach's, which goes as cosh(b cosine) + a sinh(b cosine). The slope `b` is at least 1e-3.
  static constexpr std::uint32_t kalbach = 3;

  Word<Real> kind, first, second, count;
  Real a, b;
};

inline constexpr float least_slope = 1e-3F;

MCSIM_INLINE Angles<float> even_angles(float centre = 0, float half_width = 1) {
  return {Angles<float>::even, 0, 0, 0, centre, half_width};
}

MCSIM_INLINE Angles<float> tabulated_angles(std::uint32_t distribution) {
  return {Angles<float>::tabulated, distribution, 0, 0, 0, 0};
}

MCSIM_INLINE Angles<float> kalbach_angles(float forward, float slope) {
  return {Angles<float>::kalbach,      0, 0, 0, slope < 0 ? -forward : forward,
          max(abs(slope), least_slope)};
}

/// The tables that distributions of energies and of angles refer to.
struct Distributions {
  /// A listed cosine is a signed upper half and its half width an unsigned lower half, in this
  /// unit.
  static constexpr float cosine_unit = 1.F / 32767;

  const Distribution<float>* all;
  const Bin<float>* bins;
  const std::uint32_t* cosines;

  template <class Math, class Real>
  [[nodiscard]] MCSIM_INLINE Real sample_cosine(Mask<Real> mask, Angles<Real> angles,
                                                const Vec3<Real>& uniforms) const {
    using Kind = Angles<Real>;
    if (const Mask<Real> lanes = mask && angles.kind == Kind::listed; any(lanes)) {
      const auto [centre, half_width] = listed(lanes, angles, pick(uniforms.x, angles.count));
      set(lanes, angles.a, centre);
      set(lanes, angles.b, half_width);
    }
    Real cosine = fma(fma(uniforms.y, 2.F, -1.F), angles.b, angles.a);
    if (const Mask<Real> lanes = mask && angles.kind == Kind::tabulated; any(lanes)) {
      const Distribution<Real> from = read_record<Real>(lanes, all, angles.first);
      set(lanes, cosine, sample_bins<Math>(lanes, bins, from, uniforms).value);
    }
    if (const Mask<Real> lanes = mask && angles.kind == Kind::kalbach; rarely(lanes)) {
      // It is a mix of two exponentials, one forward and one backward.
      const Real slope = max(angles.b, least_slope), least = transmission(2.F * slope);
      const Real forward =
          1.F + Math::divide(Math::log(between(least, splat<Real>(1.F), uniforms.y)), slope);
      set(lanes, cosine, 2.F * uniforms.x <= 1.F + angles.a ? forward : -forward);
    }
    return min(max(cosine, -1.F), 1.F);
  }

  /// The density of those cosines.
  template <class Math>
  [[nodiscard]] MCSIM_INLINE float density(const Angles<float>& angles, float cosine) const {
    using Kind = Angles<float>;
    const auto of_even = [&](const Spread<float>& spread) MCSIM_LAMBDA {
      return abs(cosine - spread.centre) <= spread.half_width
                 ? Math::divide(0.5F, spread.half_width)
                 : 0.F;
    };
    if (angles.kind == Kind::tabulated)
      return density_in_bins<Math>(bins, all[angles.first], cosine);
    if (angles.kind == Kind::even) return of_even({angles.a, angles.b});
    if (angles.kind == Kind::kalbach) {
      const float both = fma(1 + angles.a, transmission(angles.b * (1 - cosine)),
                             (1 - angles.a) * transmission(angles.b * (1 + cosine)));
      return Math::divide(0.5F * angles.b * both, 1 - transmission(2 * angles.b));
    }
    float sum = 0;
    for (std::uint32_t place = 0; place < angles.count; ++place)
      sum += of_even(listed(true, angles, place));
    return Math::divide(sum, static_cast<float>(angles.count));
  }

 private:
  template <class Real>
  struct Spread {
    Real centre, half_width;
  };

  template <class Real>
  [[nodiscard]] MCSIM_INLINE Spread<Real> listed(Mask<Real> mask, const Angles<Real>& angles,
                                                 Word<Real> place) const {
    const auto one = bits_as<Int<Real>>(gather_words(mask, cosines, angles.first + place)),
               other = bits_as<Int<Real>>(gather_words(mask, cosines, angles.second + place));
    return {between(to_real(one >> 16), to_real(other >> 16), angles.a) * cosine_unit,
            between(to_real(one & 0xFFFF), to_real(other & 0xFFFF), angles.a) * cosine_unit};
  }
};

/// How a neutron leaves a collision, all but its angle. Velocities are in such a unit that a
/// neutron's energy is the square of its speed.
template <class Real>
struct Scattered {
  Vec3<Real> drift;  ///< The velocity of the frame in which the next three are given.
  Vec3<Real> axis;   ///< The direction that its angle is measured from.
  Real speed;
  Angles<Real> angles;
  Real gain;  ///< The mean number of neutrons that leave, less one.
};

}  // namespace mcsim::nuclear
