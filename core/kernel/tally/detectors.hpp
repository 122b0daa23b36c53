// A run's detectors as kernels see them.
//
// Few histories are detected, so transport only lists them as hits. They are then run again from
// their numbers, with their last weight known, and that replay scores all that detectors report.
// Steered histories are detected far more often, and fluorescent ones branch. They keep a
// PathLedger and a Trail instead, as do those of a run that needs a PathLedger anyway.
#pragma once

#include "core/kernel/math/mix_bits.hpp"
#include "core/kernel/tally/analyser.hpp"
#include "core/kernel/tally/modulation.hpp"
#include "core/kernel/tally/pages.hpp"
#include "core/kernel/tally/scorer.hpp"

namespace mcsim {

/// A history that has just left the geometry.
template <class Real>
struct Departure {
  Vec3<Real> point, direction;
  Real cosine;  ///< To the normal of the face that it left by.
  Real time, weight;
  Word<Real> label;     ///< See Assignments.
  Vec3<Real> stokes{};  ///< Q, U and V over I, in the meridian basis. Only a record has them.
  Word<Real> band{};
};

struct DetectorView {
  Vec3<float> position;
  float radius_squared;
  Vec3<float> outward;  ///< The axis of its aperture, if it `has_axis`.
  bool has_axis;
  float least_cosine;
  bool has_outline;  ///< If not, it takes all that is within its sphere, and the rest is unused.
  float inner_radius_squared;
  Vec3<float> width, height;  ///< A rectangle's sides, each over half its squared length.
  /// If this is positive, the outline is on the tip of a fibre, to whose plane rays are followed.
  float tip_radius;
  Analyser analyser{};
  std::uint32_t least_band = 0, most_band = ~0U;

  template <class Real>
  [[nodiscard]] MCSIM_INLINE Mask<Real> covers(const Vec3<Real>& point) const {
    const Vec3<Real> offset = point - splat3<Real>(position);
    return dot(offset, offset) <= radius_squared;
  }
  template <class Real>
  [[nodiscard]] MCSIM_INLINE Mask<Real> accepts(const Departure<Real>& ray) const {
    const Real cosine = has_axis ? dot(ray.direction, splat3<Real>(outward)) : ray.cosine;
    Mask<Real> accepted = cosine >= least_cosine && ray.band >= least_band && ray.band <= most_band;
    if (!has_outline) return accepted;
    Vec3<Real> offset = ray.point - splat3<Real>(position);
    if (tip_radius > 0) {
      // The lower edge of a tilted tip may be in the tissue, and so behind where the ray leaves.
      const Real to_tip = -dot(offset, splat3<Real>(outward)) / max(cosine, 1e-6F);
      offset = along(offset, ray.direction, to_tip);
      accepted =
          accepted && to_tip > -4 * tip_radius && dot(offset, offset) <= tip_radius * tip_radius;
    }
    return accepted && dot(offset, offset) >= inner_radius_squared &&
           max(abs(dot(offset, splat3<Real>(width))), abs(dot(offset, splat3<Real>(height)))) <=
               1.F;
  }
};

/// One branch of a history that one detector has taken.
template <class Real>
struct Hit {
  Word<Real> label, detector;
  Word<Real> branch;  ///< How many of the history's branches ran before it.
  Real weight;
};

/// A Jacobian, which has a set of bins for each pair of the source and a detector.
struct PairTally {
  TallyView tally;                  ///< It has the bins of one pair, from bin 0.
  const std::uint32_t* first_bins;  ///< By detector; `no_bin` if it is in no pair with the source.
  bool is_sparse;                   ///< Its bins are then found through a PageTable.

  // Only a run with a whole PathLedger has the rest.
  bool is_of_mus;
  Tones tones;
  Filter arrival;        ///< It has one bin that takes everything if there are no gates.
  std::uint32_t stride;  ///< From one gate to the next. Those of the next tone follow them.
  /// By detector: the bins of the reading in each region's tones and gates. Null if it is over the
  /// plain reading.
  const std::uint32_t* first_divisors;
  std::uint32_t regions;
  std::uint32_t to_sines, to_divisors_sines;

  template <class Real, class Sink>
  MCSIM_INLINE void add(Sink& sink, Mask<Real> mask, Word<Real> batch_offset, Word<Real> bin,
                        Real quanta) const {
    if (is_sparse) return sink.add_sparse(mask, batch_offset, bin, quanta);
    sink.add_floor(mask, batch_offset + bin, quanta);
  }
};

/// Rounds a hit's weight at random to three bits, which keeps every mean and adds under 1% to a
/// variance. The hits of a steered pair have much the same weight, so the low bits of its sums
/// stay zero, and a result's file needs well under half the room for them.
template <class Real>
MCSIM_INLINE Real rounded_weight(Real weight, Real rounding) {
  constexpr std::uint32_t dropped = (1U << 21) - 1;
  const Word<Real> noise = mix_bits(bits_as<Word<Real>>(rounding) + 1U) & dropped;
  return bits_as<Real>((bits_as<Word<Real>>(weight) + noise) & ~dropped);
}

/// A bound on times of flight can be a million times the usual one, and no one quantum suits the
/// squares of both. So those of times under this share of the bound have a sum of their own.
inline constexpr float early_share = 0x1p-16F;

/// The units of the detectors' sums that depend on the case.
struct DetectorScales {
  float path_quanta_per_length;
  float inverse_time;  ///< Times are scored as shares of one that few histories reach.
};

struct Detectors {
  const DetectorView* all;
  std::uint32_t count;
  std::uint32_t first_reading, first_time, first_path;  ///< Bins.
  std::uint32_t first_moment;                           ///< `no_bin` if particles have no times.
  Filter times;
  std::uint32_t materials;
  const std::uint32_t* material_of;  ///< By medium.
  const DetectorScales* scales;      ///< For each case that shares the paths.
  float moment_quanta_per_weight;
  float epoch;  ///< The world's time at the kernel's 0.
  const PairTally* pair_tallies;
  std::uint32_t pair_tally_count;
  bool keeps_records;
  /// A record's row has its path in each material. For light, its collisions and its momentum
  /// transfer in each follow.
  std::uint32_t record_width;
  bool rounds_weights;   ///< See `rounded_weight`.
  StokesBasis meridian;  ///< Records give their Stokes vectors in this basis.

  /// Calls `work(lanes, detector)` for each detector that may take some of the rays.
  template <class Real, class Work>
  MCSIM_INLINE void for_each_hit(Mask<Real> mask, const Departure<Real>& ray, Work work) const {
    for (std::uint32_t i = 0; i < count; ++i) {
      const Mask<Real> covered = mask && all[i].covers(ray.point);
      if (rarely(covered)) work(covered && all[i].accepts(ray), i);
    }
  }

  /// The bin of `detector_times`, within a batch.
  template <class Real>
  [[nodiscard]] MCSIM_INLINE FoundBin<Real> time_bin(Mask<Real> mask, Word<Real> detector,
                                                     Real time) const {
    FoundBin<Real> found{first_time + detector * (times.last + 1), mask};
    found.add(times, times.table != nullptr, time);
    return found;
  }

  /// Adds the weight times the world's time, then times 1, the kernel's time, and its square. The
  /// variance comes from those last, and so stays precise long after the start.
  template <class Real, class Sink>
  MCSIM_INLINE void add_moments(Sink& sink, Mask<Real> mask, Word<Real> offset, Real weight,
                                Real time, float inverse_time, Real rounding) const {
    if (first_moment == no_bin) return;
    const Real quanta = weight * moment_quanta_per_weight, share = time * inverse_time;
    const auto add = [&](Word<Real> sum, Real factor) MCSIM_LAMBDA {
      sink.add_floor(mask, offset + first_moment + sum * count, fma(quanta, factor, rounding));
    };
    add(splat<Word<Real>>(0U), (time + epoch) * inverse_time);
    add(splat<Word<Real>>(1U), splat<Real>(1.F));
    add(splat<Word<Real>>(2U), share);
    const Mask<Real> is_early = share < early_share;
    const Real scaled = is_early ? share * (1 / early_share) : share;
    add(is_early ? splat<Word<Real>>(4U) : splat<Word<Real>>(3U), scaled * scaled);
  }
};

/// What a replay reads, and what it fills if records are kept: an entry for each hit.
struct Replay {
  const Hit<float>* hits;
  Departure<float>* departures;  ///< Null without records.
  float* paths;                  ///< A row for each hit; they start as zeros.
};

/// Scores the path that leads to one hit, while its history runs again: the reading and its time,
/// the path in each material, the pair tallies and the record.
template <class Real, class Math, Particle Kind>
class HitScorer {
 public:
  /// `entry` is the hit's place in the list.
  template <class Sink>
  MCSIM_INLINE void begin(Sink& sink, Mask<Real> mask, const Dither<Real>& dither, Word<Real> entry,
                          Word<Real> batch_offset) {
    set_members<Real>(mask, dither_, dither);
    gather(mask, hit_, sink.replay().hits, entry);
    set(mask, entry_, entry);
    set(mask, batch_offset_, batch_offset);
    set(mask, medium_, no_bin);
    clear_path(mask);
  }

  [[nodiscard]] MCSIM_INLINE const Hit<Real>& hit() const { return hit_; }
  [[nodiscard]] MCSIM_INLINE Word<Real> entry() const { return entry_; }

  template <class Sink>
  MCSIM_INLINE void flight(const Detectors& detectors, Sink& sink, Mask<Real> mask,
                           Event<Real> flight) {
    const Mask<Real> enters = mask && flight.at.medium != medium_;
    if (any(enters)) flush_path(detectors, sink, enters);
    set(enters, medium_, flight.at.medium);
    set(mask, path_, path_ + flight.length);

    // Steps by irrational shares of 2^32 spread one history's roundings and points evenly.
    set(mask, dither_.rounding, dither_.rounding + 0xC13FA9A9U);
    set(mask, dither_.phase, dither_.phase + 0x91E10DA5U);
    if constexpr (candidates != 0) {
      flight.weight = hit_.weight;
      for (std::uint32_t i = 0; i < detectors.pair_tally_count; ++i)
        score_along(detectors.pair_tallies[i], sink, mask, flight);
    }
  }

  /// `versine` is 1 - cos of the angle that it scatters through.
  MCSIM_INLINE void collision(Mask<Real> mask, Real versine) {
    set(mask, collisions_, collisions_ + 1.F);
    set(mask, transfer_, transfer_ + versine);
  }

  template <class Sink>
  MCSIM_INLINE void depart(const Detectors& detectors, Sink& sink, Mask<Real> mask,
                           const Departure<Real>& ray) {
    flush_path(detectors, sink, mask);
    const Word<Real> quanta = to_word(fma(ray.weight, summary::quanta_per_weight, rounding()));
    sink.add(mask, batch_offset_ + detectors.first_reading + hit_.detector, quanta);
    const FoundBin<Real> found = detectors.time_bin(mask, hit_.detector, ray.time);
    sink.add(found.inside, batch_offset_ + found.bin, quanta);
    detectors.add_moments(sink, mask, batch_offset_ + hit_.detector, ray.weight, ray.time,
                          detectors.scales->inverse_time, rounding());

    if (sink.replay().departures == nullptr) return;
    for_each_lane(mask, [&](int lane) MCSIM_LAMBDA {
      sink.replay().departures[lane_of(entry_, lane)] = record_in_lane<Departure<float>>(ray, lane);
    });
  }

 private:
  static constexpr std::uint64_t candidates = scores_at(EventKind::flight, Kind, true);

  [[nodiscard]] MCSIM_INLINE Real rounding() const { return to_uniform<Real>(dither_.rounding); }

  /// Scores the path since the history entered its present medium.
  template <class Sink>
  MCSIM_INLINE void flush_path(const Detectors& detectors, Sink& sink, Mask<Real> mask) {
    mask = mask && path_ > 0.F;
    Word<Real> material{};
    gather(mask, material, detectors.material_of, medium_);
    const Word<Real> bin = detectors.first_path + hit_.detector * detectors.materials + material;
    sink.add_floor(mask, batch_offset_ + bin,
                   fma(path_, hit_.weight * detectors.scales->path_quanta_per_length, rounding()));
    if (float* const paths = sink.replay().paths; paths != nullptr) {
      for_each_lane(mask, [&](int lane) MCSIM_LAMBDA {
        const std::uint64_t entry = lane_of(entry_, lane);
        float* const cell = paths + entry * detectors.record_width + lane_of(material, lane);
        cell[0] += lane_of(path_, lane);
        if constexpr (Kind == Particle::optical) {
          cell[detectors.materials] += lane_of(collisions_, lane);
          cell[2 * std::uint64_t{detectors.materials}] += lane_of(transfer_, lane);
        }
      });
    }
    clear_path(mask);
  }

  MCSIM_INLINE void clear_path(Mask<Real> mask) {
    set(mask, path_, 0.F);
    set(mask, collisions_, 0.F);
    set(mask, transfer_, 0.F);
  }

  /// Cuts the flight into equal pieces no longer than a bin, and scores each at a random point of
  /// it. So a map adds up to the mean path, with no noise of its own in that sum.
  template <class Sink>
  MCSIM_INLINE void score_along(const PairTally& pairs, Sink& sink, Mask<Real> mask,
                                const Event<Real>& flight) const {
    constexpr float most_pieces = 1024;
    const TallyView& tally = pairs.tally;
    Word<Real> first_bin{};
    gather(mask, first_bin, pairs.first_bins, hit_.detector);
    Real per_length{};
    Scores::visit<candidates>(
        tally.form.score, [&](auto row) MCSIM_LAMBDA { per_length = decltype(row)::of(flight); });
    const Real pieces =
        min(floor(flight.length * tally.sampling.inverse_bin_width) + 1.F, most_pieces);
    const Real length = Math::divide(flight.length, pieces);
    const Real quanta = fma(per_length * length, tally.sampling.quanta_per_length, rounding());
    const Real phase = to_uniform<Real>(dither_.phase);

    mask = mask && first_bin != no_bin;
    for (Real piece{}; any(mask); piece += 1.F, mask = mask && piece < pieces) {
      const FoundBin<Real> found = BinFinder<Math, Kind, false>::find(
          tally.form, tally, mask, flight.after((piece + phase) * length));
      pairs.add(sink, found.inside, batch_offset_, first_bin + found.bin, quanta);
    }
  }

  Dither<Real> dither_;
  Hit<Real> hit_;
  Word<Real> entry_, batch_offset_;
  Word<Real> medium_;
  Real path_, collisions_, transfer_;  ///< In that medium.
};

}  // namespace mcsim
