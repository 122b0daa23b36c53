// What a steered history remembers of its way, so that a detector can score it without a replay.
#pragma once

#include "core/kernel/tally/detectors.hpp"

namespace mcsim {

/// How one lane's trail lies in the back end's memory. First come rows, each with the path in every
/// material: one for the running branch, and one for each level of the stack of secondaries. Then
/// come the samples, each with its bin in every pair tally.
struct TrailLayout {
  static constexpr std::uint32_t most_samples = 1024;
  /// A row on the stack ends with the members of the Trail at the time.
  static constexpr std::uint32_t saved_words = 4;

  std::uint32_t materials, pair_tallies, stack_depth;

  [[nodiscard]] MCSIM_INLINE std::uint32_t row(std::uint32_t number) const {
    return number * (materials + saved_words);
  }
  [[nodiscard]] MCSIM_INLINE std::uint32_t sample(std::uint32_t number) const {
    return row(stack_depth + 1) + number * pair_tallies;
  }
  [[nodiscard]] MCSIM_INLINE std::uint32_t words() const { return sample(most_samples); }
};

/// The way from the source to the running branch: its length in each material and, for Jacobians,
/// evenly spaced samples of it with a random start. Branches run last in, first out, so a branch
/// that is taken up again finds the samples before its split as it left them. When the samples run
/// out of room, every other one is dropped and the rest count double, which keeps each bin's mean.
template <class Real, class Math, Particle Kind>
class Trail {
 public:
  template <class Sink>
  MCSIM_INLINE void begin(const Detectors& detectors, Sink& sink, Mask<Real> mask,
                          const Dither<Real>& dither) {
    set(mask, path_, 0.F);
    if constexpr (has_samples) {
      set(mask, to_sample_, to_uniform<Real>(dither.phase) * detectors.trail_spacing);
      set(mask, samples_, 0U);
      set(mask, thinnings_, mix_bits(dither.phase) << count_bits);
    }
    for_each_lane(mask, [&](int lane) MCSIM_LAMBDA {
      std::uint32_t* const paths = memory(detectors, sink, lane);
      for (std::uint32_t i = 0; i < detectors.materials; ++i) paths[i] = 0;
    });
  }

  /// `length` is 0 in the other lanes, and `make_event` gives the flight.
  template <class Sink, class MakeEvent>
  MCSIM_INLINE void flight(const Detectors& detectors, Sink& sink, Mask<Real> mask, Real length,
                           MakeEvent make_event) {
    path_ += length;
    if constexpr (has_samples) {
      if (detectors.pair_tally_count == 0) return;
      set(mask, to_sample_, to_sample_ - length);
      for (mask = mask && to_sample_ < 0.F; any(mask); mask = mask && to_sample_ < 0.F)
        add_sample(detectors, sink, mask, make_event().after(length + to_sample_));
    }
  }

  /// Counts the path since the branch came into `medium`.
  template <class Sink>
  MCSIM_INLINE void leave_medium(const Detectors& detectors, Sink& sink, Mask<Real> mask,
                                 Word<Real> medium) {
    for_each_lane(mask && path_ > 0.F, [&](int lane) MCSIM_LAMBDA {
      const std::uint32_t material = detectors.material_of[lane_of(medium, lane)];
      std::uint32_t& path = memory(detectors, sink, lane)[material];
      path = bits_as<std::uint32_t>(bits_as<float>(path) + lane_of(path_, lane));
    });
    set(mask, path_, 0.F);
  }

  /// Saves the trail for the secondaries that have made the stack `depth` deep.
  template <class Sink>
  MCSIM_INLINE void save(const Detectors& detectors, Sink& sink, Mask<Real> mask,
                         Word<Real> depth) const {
    for_each_lane(mask, [&](int lane) MCSIM_LAMBDA {
      std::uint32_t* const paths = memory(detectors, sink, lane);
      std::uint32_t* row = paths + layout(detectors, sink).row(lane_of(depth, lane));
      for (std::uint32_t i = 0; i < detectors.materials; ++i) *row++ = paths[i];
      row[0] = bits_as<std::uint32_t>(lane_of(path_, lane));
      if (!has_samples || detectors.pair_tally_count == 0) return;
      row[1] = bits_as<std::uint32_t>(lane_of(to_sample_, lane));
      row[2] = lane_of(samples_, lane);
      row[3] = lane_of(thinnings_, lane);
    });
  }

  /// Goes back to what `save` kept.
  template <class Sink>
  MCSIM_INLINE void restore(const Detectors& detectors, Sink& sink, Mask<Real> mask,
                            Word<Real> depth) {
    for_each_lane(mask, [&](int lane) MCSIM_LAMBDA {
      std::uint32_t* const paths = memory(detectors, sink, lane);
      const std::uint32_t* row = paths + layout(detectors, sink).row(lane_of(depth, lane));
      for (std::uint32_t i = 0; i < detectors.materials; ++i) paths[i] = *row++;
      set_lane(path_, lane, bits_as<float>(row[0]));
      if (!has_samples || detectors.pair_tally_count == 0) return;
      set_lane(to_sample_, lane, bits_as<float>(row[1]));
      set_lane(samples_, lane, row[2]);
      for (std::uint32_t then = row[3]; then != lane_of(thinnings_, lane); ++then)
        follow_thinning(detectors, lane, then);
    });
  }

  /// Scores a hit: the reading and its time, the paths, the pair tallies and the record. The branch
  /// must have left its last medium.
  template <class Kernel, class Scorer>
  MCSIM_INLINE void score(const Kernel& kernel, const Scorer& scorer, Mask<Real> mask,
                          const Hit<Real>& hit, const Departure<Real>& ray) const {
    const Detectors& detectors = kernel.problem.detectors;
    auto& sink = kernel.sink;
    scorer.count_any(kernel, mask, detectors.first_reading + hit.detector, ray.weight);
    const FoundBin<Real> time = detectors.time_bin(mask, hit.detector, ray.time);
    scorer.count_any(kernel, time.inside, time.bin, ray.weight);

    const TrailLayout places = layout(detectors, sink);
    Word<Real> start{};
    for_each_lane(mask,
                  [&](int lane) MCSIM_LAMBDA { set_lane(start, lane, lane * places.words()); });
    const std::uint32_t* const words = memory(detectors, sink, 0);
    const Word<Real> first_path =
        scorer.batch_offset() + detectors.first_path + hit.detector * detectors.materials;
    for (std::uint32_t material = 0; material < detectors.materials; ++material) {
      Word<Real> path{};
      gather(mask, path, words, start + material);
      sink.add_floor(mask && path != 0U, first_path + material,
                     fma(bits_as<Real>(path), ray.weight * detectors.path_quanta_per_length,
                         scorer.rounding()));
    }
    for (std::uint32_t i = 0; has_samples && i < detectors.pair_tally_count; ++i) {
      score_samples(detectors, detectors.pair_tallies[i], sink, scorer, mask, hit, words,
                    start + places.sample(0) + i);
    }
    if (!detectors.keeps_records) return;
    for_each_lane(mask, [&](int lane) MCSIM_LAMBDA {
      float* const paths =
          sink.keep_record(record_in_lane<Hit<float>>(hit, lane),
                           record_in_lane<Departure<float>>(ray, lane), detectors.materials);
      for (std::uint32_t i = 0; i < detectors.materials; ++i)
        paths[i] = bits_as<float>(words[lane_of(start, lane) + i]);
    });
  }

 private:
  static constexpr bool has_samples = scores_at(EventKind::flight, Kind, true) != 0;
  static constexpr std::uint32_t count_bits = 7, count_mask = (1U << count_bits) - 1;

  template <class Sink>
  static MCSIM_INLINE TrailLayout layout(const Detectors& detectors, const Sink& sink) {
    return {detectors.materials, detectors.pair_tally_count, sink.stacks().depth};
  }
  template <class Sink>
  static MCSIM_INLINE std::uint32_t* memory(const Detectors& detectors, Sink& sink, int lane) {
    const std::uint64_t number = sink.first_lane() + lane;
    return sink.stacks().trails + number * layout(detectors, sink).words();
  }

  template <class Lanes>
  static MCSIM_INLINE Lanes spacing(const Detectors& detectors, Word<Lanes> thinnings) {
    return bits_as<Lanes>(bits_as<std::uint32_t>(detectors.trail_spacing) +
                          ((thinnings & count_mask) << 23));
  }
  /// 0 if that thinning keeps the even samples, or 1.
  static MCSIM_INLINE std::uint32_t kept_parity(std::uint32_t thinnings) {
    return mix_bits(thinnings) & 1U;
  }

  template <class Sink>
  MCSIM_INLINE void add_sample(const Detectors& detectors, Sink& sink, Mask<Real> mask,
                               const Coordinates<Real>& at) {
    const TrailLayout places = layout(detectors, sink);
    for (std::uint32_t i = 0; i < detectors.pair_tally_count; ++i) {
      const TallyView& tally = detectors.pair_tallies[i].tally;
      const FoundBin<Real> found = BinFinder<Math, Kind, false>::find(tally.form, tally, mask, at);
      const Word<Real> bin = found.inside ? found.bin : splat<Word<Real>>(no_bin);
      for_each_lane(mask, [&](int lane) MCSIM_LAMBDA {
        memory(detectors, sink, lane)[places.sample(lane_of(samples_, lane)) + i] =
            lane_of(bin, lane);
      });
    }
    set(mask, samples_, samples_ + 1U);
    set(mask, to_sample_, to_sample_ + spacing<Real>(detectors, thinnings_));
    for_each_lane(mask && samples_ == TrailLayout::most_samples, [&](int lane) MCSIM_LAMBDA {
      const std::uint32_t thinnings = lane_of(thinnings_, lane), width = places.pair_tallies;
      std::uint32_t* const bins = memory(detectors, sink, lane) + places.sample(0);
      for (std::uint32_t word = 0; word < TrailLayout::most_samples / 2 * width; ++word)
        bins[word] = bins[word + (word / width + kept_parity(thinnings)) * width];
      follow_thinning(detectors, lane, thinnings);
      set_lane(thinnings_, lane, thinnings + 1);
    });
  }

  /// Brings a lane's count of samples, and the distance to its next, past one thinning.
  MCSIM_INLINE void follow_thinning(const Detectors& detectors, int lane, std::uint32_t thinnings) {
    const std::uint32_t samples = lane_of(samples_, lane), parity = kept_parity(thinnings);
    if (samples % 2 != parity)
      set_lane(to_sample_, lane, lane_of(to_sample_, lane) + spacing<float>(detectors, thinnings));
    set_lane(samples_, lane, (samples + 1 - parity) / 2);
  }

  template <class Sink, class Scorer>
  MCSIM_INLINE void score_samples(const Detectors& detectors, const PairTally& pairs, Sink& sink,
                                  const Scorer& scorer, Mask<Real> mask, const Hit<Real>& hit,
                                  const std::uint32_t* words, Word<Real> place) const {
    Word<Real> first_bin{};
    gather(mask, first_bin, pairs.first_bins, hit.detector);
    mask = mask && first_bin != no_bin;
    const Real quanta = fma(hit.weight * spacing<Real>(detectors, thinnings_),
                            pairs.tally.sampling.quanta_per_length, scorer.rounding());
    for (std::uint32_t sample = 0; any(mask = mask && samples_ > sample); ++sample) {
      Word<Real> bin{};
      gather(mask, bin, words, place + sample * detectors.pair_tally_count);
      sink.add_floor(mask && bin != no_bin, scorer.batch_offset() + first_bin + bin, quanta);
    }
  }

  Real path_;  ///< In the present medium, which its row does not have yet.
  Real to_sample_;
  Word<Real> samples_;
  Word<Real> thinnings_;  ///< The low bits count them, and the others are random.
};

}  // namespace mcsim
