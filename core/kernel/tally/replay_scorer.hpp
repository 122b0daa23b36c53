// Stands in for Scorer while detected histories are run again. Its Sink also has `replay()`.
#pragma once

#include "core/kernel/tally/scorer.hpp"
#include "core/kernel/tally/silent_scorer.hpp"

namespace mcsim {

template <class Math, class Real, bool HasEnergy>
class ReplayScorer : public SilentScorer {
 public:
  template <class Sink>
  MCSIM_INLINE void begin(const Tallies& tallies, Sink& sink, Mask<Real> mask,
                          const Birth<Real>& birth) {
    set_members<Real>(mask, dither_, dither_of<Real>(tallies.hash_keys, birth.low, birth.high));
    gather(mask, hit_, sink.replay().hits, birth.turn);
    set(mask, entry_, birth.turn);
    set(mask, batch_offset_, birth.batch_offset);
    set(mask, path_quanta_, hit_.weight * tallies.detectors.path_quanta_per_length);
    set(mask, medium_, no_bin);
    set(mask, path_, 0.F);
  }

  template <class Sink>
  MCSIM_INLINE void flight(const Tallies& tallies, Sink& sink, Mask<Real> mask,
                           const Flight<Real>& flight) {
    const Detectors& detectors = tallies.detectors;
    const Mask<Real> enters = mask && flight.start.medium != medium_;
    if (any(enters)) settle_path(detectors, sink, enters);
    set(enters, medium_, flight.start.medium);
    set(mask, path_, path_ + flight.length);

    // Steps by irrational shares of 2^32 spread one history's roundings and points evenly.
    set(mask, dither_.rounding, dither_.rounding + 0xC13FA9A9U);
    set(mask, dither_.phase, dither_.phase + 0x91E10DA5U);
    for (std::uint32_t i = 0; i < detectors.jacobian_count; ++i) {
      track(detectors.jacobians[i], sink, mask, flight);
    }
  }

  template <class Sink>
  MCSIM_INLINE void depart(const Tallies& tallies, Sink& sink, Mask<Real> mask,
                           const Departure<Real>& ray) {
    const Detectors& detectors = tallies.detectors;
    settle_path(detectors, sink, mask);
    const Word<Real> quanta = to_word(fma(ray.weight, summary::quanta_per_weight, rounding()));
    sink.add(mask, batch_offset_ + detectors.first_reading + hit_.detector, quanta);
    FoundBin<Real> found{detectors.first_time + hit_.detector * (detectors.times.last + 1), mask};
    found.add(detectors.times, ray.time);
    sink.add(found.inside, batch_offset_ + found.bin, quanta);

    if (sink.replay().departures == nullptr) return;
    for_each_lane(mask, [&](int lane) MCSIM_LAMBDA {
      sink.replay().departures[lane_of(entry_, lane)] = {
          lane_of(ray.point, lane), lane_of(ray.direction, lane), lane_of(ray.cosine, lane),
          lane_of(ray.time, lane),  lane_of(ray.weight, lane),    lane_of(ray.label, lane)};
    });
  }

 private:
  [[nodiscard]] MCSIM_INLINE Real rounding() const { return to_uniform<Real>(dither_.rounding); }

  /// Scores the path since the history entered its present medium.
  template <class Sink>
  MCSIM_INLINE void settle_path(const Detectors& detectors, Sink& sink, Mask<Real> mask) {
    mask = mask && path_ > 0.F;
    Word<Real> material{};
    gather(mask, material, detectors.material_of, medium_);
    const Word<Real> bin = detectors.first_path + hit_.detector * detectors.materials + material;
    sink.add_floor(mask, batch_offset_ + bin, fma(path_, path_quanta_, rounding()));
    if (float* const paths = sink.replay().paths; paths != nullptr) {
      for_each_lane(mask, [&](int lane) MCSIM_LAMBDA {
        const std::uint64_t entry = lane_of(entry_, lane);
        paths[entry * detectors.materials + lane_of(material, lane)] += lane_of(path_, lane);
      });
    }
    set(mask, path_, 0.F);
  }

  /// Cuts the flight into equal pieces no longer than a bin, and scores each at a random point of
  /// it. So a map adds up to the mean path, with no noise of its own in that sum.
  template <class Sink>
  MCSIM_INLINE void track(const JacobianTally& tally, Sink& sink, Mask<Real> mask,
                          const Flight<Real>& flight) const {
    constexpr float most_pieces = 1024;
    Word<Real> first_bin{};
    gather(mask, first_bin, tally.first_bins, hit_.detector);
    const Real pieces = min(floor(flight.length * tally.inverse_bin_width) + 1.F, most_pieces);
    const Real length = Math::divide(flight.length, pieces);
    const Real quanta = fma(hit_.weight * length, tally.quanta_per_length, rounding());
    const Real phase = to_uniform<Real>(dither_.phase);

    mask = mask && first_bin != no_bin;
    for (Real piece{}; any(mask); piece += 1.F, mask = mask && piece < pieces) {
      const FoundBin<Real> found =
          tally.binning.find<Math, HasEnergy>(mask, flight.at((piece + phase) * length));
      sink.add_floor(found.inside, batch_offset_ + first_bin + found.bin, quanta);
    }
  }

  Dither<Real> dither_;
  Hit<Real> hit_;
  Word<Real> entry_;  ///< The hit's place in the list.
  Word<Real> batch_offset_;
  Real path_quanta_;  ///< For a unit length, at the hit's weight.
  Word<Real> medium_;
  Real path_;
};

}  // namespace mcsim
