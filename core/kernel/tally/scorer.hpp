// Turns one history's events into integer scores.
//
// Scores go to a `Sink`, which each back end supplies:
//   add(mask, bin, Word quanta)        a count below 2^32
//   add_floor(mask, bin, Real quanta)  a count of any size and sign, rounded down
//   note_hit(mask, hit)
//   note_lost(mask, label)
// and for histories that branch or multiply:
//   first_lane(), bank(), note_runaway(mask)
#pragma once

#include "core/kernel/tally/dither.hpp"
#include "core/kernel/tally/summary.hpp"
#include "core/kernel/tally/tallies.hpp"

namespace mcsim {

/// A straight stretch of a history, along which the weight is constant.
template <class Real>
struct Flight {
  Coordinates<Real> start;
  Vec3<Real> direction;
  Real length;

  Real weight, particles;
  Real attenuation, slowness;

  [[nodiscard]] MCSIM_INLINE Coordinates<Real> at(Real distance) const {
    return {along(start.point, direction, distance), fma(distance, slowness, start.time),
            start.medium, start.versine, start.energy};
  }
};

template <class Real>
struct Birth {
  Word<Real> low, high;  ///< The history's number.
  Word<Real> turn;
  Word<Real> batch_offset;  ///< Where the bins of its batch begin.
};

template <class Math, class Real, bool HasEnergy>
class Scorer {
 public:
  template <class Sink>
  MCSIM_INLINE void begin(const Tallies& tallies, Sink& /*sink*/, Mask<Real> mask,
                          const Birth<Real>& birth) {
    const Dither<Real> dither = dither_of<Real>(tallies.hash_keys, birth.low, birth.high);
    set(mask, dither_, to_uniform<Real>(dither.rounding));
    set(mask, phase_, to_uniform<Real>(dither.phase));
    set(mask, batch_offset_, birth.batch_offset);
    set(mask, travelled_, 0.F);
    set(mask, absorbed_, 0U);
  }

  template <class Sink>
  MCSIM_INLINE void flight(const Tallies& tallies, Sink& sink, Mask<Real> mask,
                           const Flight<Real>& flight) {
    const TallyList<TrackTally>& list = tallies.fluence;
    if (list.count == 0) return;
    track(list.first, sink, mask, flight);
    for (std::uint32_t i = 1; i < list.count; ++i) track(list.all[i], sink, mask, flight);
    set(mask, travelled_, travelled_ + flight.length);
  }

  template <class Sink>
  MCSIM_INLINE void absorb(const Tallies& tallies, Sink& sink, Mask<Real> mask,
                           const Coordinates<Real>& at, Real weight) {
    const Word<Real> quanta = to_word(dithered(weight));
    set(mask, absorbed_, absorbed_ + quanta);
    const TallyList<Binning>& list = tallies.absorption;
    if (list.count == 0) return;
    deposit(list.first, sink, mask, at, quanta);
    for (std::uint32_t i = 1; i < list.count; ++i) deposit(list.all[i], sink, mask, at, quanta);
  }

  /// Counts an `amount` of any size in the summary.
  template <class Sink>
  MCSIM_INLINE void count_any(Sink& sink, Mask<Real> mask, std::uint32_t bin, Real amount) const {
    sink.add_floor(mask, batch_offset_ + bin, dithered(amount));
  }

  /// Counts `weight`, which is at most 1, in the summary.
  template <class Sink, class Bin>
  MCSIM_INLINE void count(Sink& sink, Mask<Real> mask, Bin bin, Real weight) const {
    sink.add(mask, batch_offset_ + bin, to_word(dithered(weight)));
  }

  /// `removed` is negative for a survivor.
  template <class Sink>
  MCSIM_INLINE void roulette(Sink& sink, Mask<Real> mask, Real removed) {
    count_any(sink, mask, summary::roulette, removed);
    settle_absorbed(sink, mask);  // With the weight that it gains, the sum could pass 32 bits.
  }

  /// Ends the history with `weight` left, which goes to the summary's bin `fate`.
  template <class Sink>
  MCSIM_INLINE void end(Sink& sink, Mask<Real> mask, Word<Real> fate, Real weight) {
    settle_absorbed(sink, mask);
    count(sink, mask, fate, weight);
  }

  /// Scores a `weight` of at most 1.
  template <class Sink>
  MCSIM_INLINE void at_point(const Binnings& list, Sink& sink, Mask<Real> mask,
                             const Coordinates<Real>& at, Real weight) const {
    if (!any(mask)) return;
    for (std::uint32_t i = 0; i < list.count; ++i)
      deposit(list.all[i], sink, mask, at, to_word(dithered(weight)));
  }

  /// Scores whichever each tally counts, of any size.
  template <class Sink>
  MCSIM_INLINE void at_point(const Binnings& list, Sink& sink, Mask<Real> mask,
                             const Coordinates<Real>& at, Real weight, Real particles) const {
    if (!any(mask)) return;
    for (std::uint32_t i = 0; i < list.count; ++i) {
      const FoundBin<Real> found = list.all[i].find<Math, HasEnergy>(mask, at);
      sink.add_floor(found.inside, batch_offset_ + found.bin,
                     dithered(list.all[i].counts_particles ? particles : weight));
    }
  }

  template <class Sink>
  static MCSIM_INLINE void depart(const Tallies& tallies, Sink& sink, Mask<Real> mask,
                                  const Departure<Real>& ray) {
    list_hits(tallies.detectors, sink, mask, ray);
  }

 private:
  /// Rounding this down is right on average, however small the weight.
  [[nodiscard]] MCSIM_INLINE Real dithered(Real weight) const {
    return fma(weight, summary::quanta_per_weight, dither_);
  }

  template <class Sink>
  MCSIM_INLINE void settle_absorbed(Sink& sink, Mask<Real> mask) {
    sink.add(mask, batch_offset_ + summary::absorbed, absorbed_);
    set(mask, absorbed_, 0U);
  }

  template <class Sink>
  MCSIM_INLINE void deposit(const Binning& binning, Sink& sink, Mask<Real> mask,
                            const Coordinates<Real>& at, Word<Real> quanta) const {
    const FoundBin<Real> found = binning.find<Math, HasEnergy>(mask, at);
    sink.add(found.inside, batch_offset_ + found.bin, quanta);
  }

  template <class Sink>
  MCSIM_INLINE void track(const TrackTally& tally, Sink& sink, Mask<Real> mask,
                          const Flight<Real>& flight) const {
    // Flights in one medium get about the same number of points, which keeps lanes in step.
    constexpr float most_points = 256;
    const Real share = max(tally.bin_width * flight.attenuation, 1 / most_points);
    const Real spacing =
        max(min(max(flight.length * share, tally.bin_width), flight.length), tally.least_spacing);
    // Shifting the start by the path so far carries the even spacing across short flights.
    const Real passed = travelled_ * tally.inverse_least_spacing;
    const Real shifted = phase_ - (passed - floor(passed));
    Real distance = (shifted < 0.F ? shifted + 1.F : shifted) * spacing;

    const Real amount = tally.binning.counts_particles ? flight.particles : flight.weight;
    const Real quanta = fma(amount * spacing, tally.quanta_per_length, dither_);

    for (mask = mask && distance < flight.length; any(mask);
         mask = mask && distance < flight.length) {
      const FoundBin<Real> found = tally.binning.find<Math, HasEnergy>(mask, flight.at(distance));
      sink.add_floor(found.inside, batch_offset_ + found.bin, quanta);
      distance += spacing;
    }
  }

  Real dither_, phase_;
  Real travelled_;  ///< Kept only for fluence.
  Word<Real> batch_offset_;
  Word<Real> absorbed_;
};

}  // namespace mcsim
