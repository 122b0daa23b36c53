// Measures: tallies of light whose scores depend on a history's whole past, or that have several
// values for one event.
//
// A weight is multiplied by exp(-i 2 pi f t) for a frequency, by cos(2 pi fx x) for a spatial one,
// and by the field autocorrelation for a delay (Boas and Yodh 1997). Derivatives come from the
// logarithm of a path's density, which is the sum over materials of k ln(mus) - (mua + mus) L, for
// k collisions in a path L (Hayakawa and others 2001).
#pragma once

#include "core/kernel/tally/analyser.hpp"
#include "core/kernel/tally/modulation.hpp"
#include "core/kernel/tally/scores.hpp"
#include "core/kernel/tally/shared_paths.hpp"
#include "core/kernel/tally/tally.hpp"

namespace mcsim {

struct Measure {
  TallyView tally;
  const float* quanta;  ///< The quanta of a unit score, in each case that shares the paths.
  bool is_absorption;   ///< It is scored along flights, as mua times the fluence.
  bool is_at_any_face;
  StokesBins stokes;
  Tones tones;
  const float *delays, *wavenumbers;  ///< Each is null if it has no such axis, and then counts 1.
  std::uint32_t delay_count, wavenumber_count;
  std::uint32_t stride;      ///< From one of all their combinations to the next.
  std::uint32_t place_bins;  ///< From one detector, probe or pixel to the next.

  /// From the tally's first bin to those of its other sums, or 0 if it lacks them. A derivative has
  /// a bin for each material, and its own sines follow it. That by mua is kept with its sign
  /// turned, since a GPU adds positive numbers sooner.
  std::uint32_t to_sines, to_undelayed, to_by_mua, to_by_mus;
  float derivative_scale;

  const Vec3<float>* probes;
  std::uint32_t probe_count;
  float probe_radius;
};

/// The exponent of the field autocorrelation is the momentum transfer in each material, times
/// `brownian` times the delay plus `flow` times its square.
struct Dynamics {
  float brownian, flow;
};

struct Measures {
  struct List {
    const Measure* all;
    std::uint32_t count;
  };
  List along_flights, at_exits, at_detectors;
  SharedPaths shared;
  const Dynamics* dynamics;  ///< By material.
  Vec3<float> x_axis;        ///< The world's, along which spatial frequencies run.
  float source_x;
};

/// One score, before it is spread over Stokes parameters, cases, modulations and derivatives.
template <class Real>
struct Measured {
  Coordinates<Real> at;
  Past<Real> past;
  Real amount;
  Real mua;           ///< The walk's, at the event.
  Word<Real> offset;  ///< To the bins of its batch.
  Word<Real> place;   ///< The number of its detector, probe or pixel.
  Real rounding;
};

template <class Real, class Math>
class Meter {
 public:
  /// `phase` is a uniform of the history's own.
  MCSIM_INLINE void begin(Mask<Real> mask, Real phase) {
    set_members<Real>(mask, path_, PathPhase<Real>{phase, Real{}});
  }

  /// Scores the measures along a flight. `start()` gives what is known at its start, and is called
  /// only if there is something to score.
  template <class Sink, class Start, class Light>
  MCSIM_INLINE void flight(const Measures& all, bool is_shared, Sink& sink, Mask<Real> mask,
                           const Event<Real>& flight, Start start, const Light& light) {
    for (std::uint32_t number = 0; number < all.along_flights.count; ++number) {
      const Measure& measure = all.along_flights.all[number];
      for (std::uint32_t place = 0; place < max(measure.probe_count, 1U); ++place) {
        FlightPoints<Real> points = measure.probes != nullptr
                                        ? in_probe(measure, place, flight)
                                        : measure.tally.sampling.along(flight, path_);
        for (Mask<Real> scores = mask && points.has_point(); any(scores);) {
          Measured<Real> sample = start();
          sample.at = flight.after(points.distance);
          sample.past.unwritten[ledger::path] += points.distance;
          sample.amount = flight.weight * points.path;
          sample.place = splat<Word<Real>>(place);
          add(all, measure, is_shared, sink, scores, sample, light.polarised());
          points.advance();
          scores = scores && points.has_point();
        }
      }
    }
    set(mask, path_.travelled, path_.travelled + flight.length);
  }

  template <class Sink, class Light>
  static MCSIM_APART void add(const Measures& all, const Measure& measure, bool is_shared,
                              Sink sink, Mask<Real> mask, const Measured<Real>& sample,
                              const Light& light) {
    const FoundBin<Real> found = BinFinder<Math, Particle::optical, false>::find(
        measure.tally.form, measure.tally, mask, sample.at);
    mask = found.inside;
    if (!any(mask)) return;
    const ExtraDepths<Real> depths(all.shared, is_shared, mask, sample.past);
    const Decay decay = measure.delays != nullptr ? decay_of(all, mask, sample.past) : Decay{};
    const Real x = dot(sample.at.point, splat3<Real>(all.x_axis)) - all.source_x;
    Target target{sample.offset, found.bin + sample.place * measure.place_bins, {}};
    const auto add_modulated = [&](Real share) MCSIM_LAMBDA {
      for (std::uint32_t tone = 0; tone < measure.tones.count; ++tone) {
        target.lag = measure.tones.template lag<Math>(tone, sample.at.time);
        for (std::uint32_t delay = 0; delay < measure.delay_count; ++delay) {
          const Real g1 =
              measure.delays != nullptr ? decay.g1(measure.delays[delay]) : splat<Real>(1.F);
          for (std::uint32_t wave = 0; wave < measure.wavenumber_count; ++wave) {
            Real amount = sample.amount * share;
            if (measure.wavenumbers != nullptr)
              amount *= angle_of_turns<Math>(x * measure.wavenumbers[wave]).cosine;
            for (std::uint32_t number = 0; number < depths.cases(); ++number) {
              target.offset = sample.offset + depths.offset(number);
              const Real quanta = depths.weigh(number, amount) * measure.quanta[number];
              const Real mua =
                  measure.is_absorption ? sample.mua + depths.extra_mua(number) : splat<Real>(1.F);
              add_to(measure, sink, mask, sample, target, quanta, mua, g1);
            }
            target.bin += measure.stride;
          }
        }
      }
    };
    measure.stokes.for_each<Math>(light, sample.at.direction, add_modulated);
  }

 private:
  struct Decay {
    Real brownian, flow;

    [[nodiscard]] MCSIM_INLINE Real g1(float delay) const {
      return transmission(fma(flow, delay, brownian) * delay);
    }
  };

  /// Where one score goes.
  struct Target {
    Word<Real> offset, bin;
    Azimuth<Real> lag;
  };

  static MCSIM_INLINE Decay decay_of(const Measures& all, Mask<Real> mask, const Past<Real>& past) {
    Decay decay{};
    for (std::uint32_t material = 0; material < past.materials; ++material) {
      const Real transfer = past.of(mask, ledger::transfer, material);
      decay.brownian = fma(transfer, all.dynamics[material].brownian, decay.brownian);
      decay.flow = fma(transfer, all.dynamics[material].flow, decay.flow);
    }
    return decay;
  }

  /// The flight's chord in a probe's sphere, and a random point of it.
  [[nodiscard]] MCSIM_INLINE FlightPoints<Real> in_probe(const Measure& measure,
                                                         std::uint32_t probe,
                                                         const Event<Real>& flight) const {
    const Vec3<Real> offset = splat3<Real>(measure.probes[probe]) - flight.at.point;
    const Real middle = dot(offset, flight.at.direction);
    const Vec3<Real> miss = along(offset, flight.at.direction, -middle);
    const Real half =
        Math::root(max(measure.probe_radius * measure.probe_radius - dot(miss, miss), 0.F));
    const Real enter = max(middle - half, 0.F), chord = min(middle + half, flight.length) - enter;
    return {chord > 0.F ? fma(chord, min(path_.phase, 0.999F), enter) : flight.length,
            flight.length, Real{}, flight.length, chord};
  }

  /// `mua` is 1 for a measure that is not of absorption.
  template <class Sink>
  static MCSIM_INLINE void add_to(const Measure& measure, Sink& sink, Mask<Real> mask,
                                  const Measured<Real>& sample, const Target& target, Real quanta,
                                  Real mua, Real g1) {
    const auto add_parts = [&](Word<Real> bin, std::uint32_t to_sines, Real amount) MCSIM_LAMBDA {
      const Mask<Real> scores = mask && amount != 0.F;
      sink.add_floor(scores, bin, fma(amount, target.lag.cosine, sample.rounding));
      if (to_sines != 0)
        sink.add_floor(scores, bin + to_sines, fma(amount, target.lag.sine, sample.rounding));
    };
    const Word<Real> bin = target.offset + target.bin;
    add_parts(bin, measure.to_sines, quanta * mua * g1);
    if (measure.to_undelayed != 0)
      sink.add_floor(mask, bin + measure.to_undelayed, fma(quanta, mua, sample.rounding));
    if ((measure.to_by_mua | measure.to_by_mus) == 0) return;

    const Past<Real>& past = sample.past;
    const std::uint32_t first = measure.tally.first_bin;
    const Word<Real> row = target.offset + first + (target.bin - first) * past.materials;
    quanta *= g1 * measure.derivative_scale;
    for (std::uint32_t material = 0; material < past.materials; ++material) {
      const Real path = past.of(mask, ledger::path, material);
      for (std::uint32_t by_mus = 0; by_mus < 2; ++by_mus) {
        const std::uint32_t to_sums = by_mus != 0 ? measure.to_by_mus : measure.to_by_mua;
        if (to_sums == 0) continue;
        Real slope =
            mua * (by_mus != 0 ? past.of(mask, ledger::scattering_length, material) - path : path);
        if (by_mus == 0 && measure.is_absorption)
          set(past.material == material, slope, slope - 1.F);
        add_parts(row + (to_sums + material), measure.to_sines * past.materials, quanta * slope);
      }
    }
  }

  PathPhase<Real> path_;
};

}  // namespace mcsim
