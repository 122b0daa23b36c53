// Pulse heights: all that one history leaves in a crystal.
#pragma once

#include "core/kernel/math/mix_bits.hpp"
#include "core/kernel/tally/tally.hpp"

namespace mcsim {

namespace scores {
struct PulseHeight {
  static constexpr ScoreInfo info{
      .name = "pulse_height",
      .description =
          "The spectrum of the total energy that each history leaves `in` a material or a region.",
      .event = EventKind::end,
      .particles = particles::xrays,
      .counting = Counting::particles_only,
      .is_apart = true};
};
}  // namespace scores

struct PulseTally {
  Filter energy;
  std::uint32_t first_bin;
  float quanta_per_pulse;
  /// They give the variance of the Gaussian that broadens a pulse, in keV^2.
  float variance, variance_per_energy;
};

struct PulseTallies {
  static constexpr std::uint32_t most = 8;

  const PulseTally* all;
  std::uint32_t count;
  const std::uint32_t* of_medium;  ///< A bit for each tally whose crystal has that medium.
};

/// Adds up a history's deposits over all its branches, which must be analogue.
template <class Real>
class PulseCounter {
 public:
  MCSIM_INLINE void begin(Mask<Real> mask, Real source_energy) {
    set(mask, source_energy_, source_energy);
    for (Real& deposit : deposits_) set(mask, deposit, 0.F);
  }

  MCSIM_INLINE void deposit(const PulseTallies& tallies, Mask<Real> mask, Word<Real> medium,
                            Real weight) {
    Word<Real> crystals{};
    gather(mask, crystals, tallies.of_medium, medium);
    for_each_constant<PulseTallies::most>([&](auto number) MCSIM_LAMBDA {
      Real& sum = deposits_[number.value];
      set(has(crystals, 1U << number.value), sum, sum + weight);
    });
  }

  /// Calls `add(mask, bin, quanta)` for each pulse. A history stands for `mean_energy` over its own
  /// of the source's photons.
  template <class Math, class Add>
  MCSIM_INLINE void count(const PulseTallies& tallies, Mask<Real> mask, float mean_energy,
                          Word<Real> key, Add add) {
    HashedStream<Real> noise(key);
    for (std::uint32_t number = 0; number < tallies.count; ++number) {
      const PulseTally& tally = tallies.all[number];
      // Taking the first and moving the rest up keeps them all in registers.
      const Real share = deposits_[0];
      for_each_constant<PulseTallies::most - 1>([&](auto place) MCSIM_LAMBDA {
        set(mask, deposits_[place.value], deposits_[place.value + 1]);
      });
      // Rounding must not spread a full-energy peak over the two bins beside an edge.
      Real height = share > 1 - 4e-6F ? source_energy_ : share * source_energy_;
      const Vec3<Real> u = noise.uniforms(mask);
      const Real variance = fma(height, tally.variance_per_energy, tally.variance);
      height =
          fma(Math::root(abs(2.F * variance * Math::log(u.x))), Math::azimuth(u.y).cosine, height);
      FoundBin<Real> found{splat<Word<Real>>(tally.first_bin), mask && share > 0.F};
      found.add(tally.energy, tally.energy.table != nullptr, height);
      add(found.inside, found.bin,
          Math::divide(splat<Real>(tally.quanta_per_pulse * mean_energy), source_energy_));
    }
  }

 private:
  Real source_energy_;
  Real deposits_[PulseTallies::most];
};

}  // namespace mcsim
