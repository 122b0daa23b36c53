// Samples of a history's way, so that a detector can score its Jacobians without a replay.
#pragma once

#include "core/kernel/tally/detectors.hpp"
#include "core/kernel/tally/ledger.hpp"

namespace mcsim {

/// Evenly spaced samples of the way from the source to the running branch, with a random start.
/// Trail 0 measures that way by its length, and trail 1 by the sum of 1 / mus over its collisions.
///
/// Branches run last in, first out, so a branch that is taken up again finds the samples before its
/// split as it left them. When the samples run out of room, every other one is dropped and the rest
/// count double, which keeps each bin's mean.
template <class Real, class Math, std::uint32_t Number>
class Trail {
 public:
  MCSIM_INLINE void begin(const TrailLayout& layout, Mask<Real> mask, const Dither<Real>& dither) {
    set(mask, to_sample_, to_uniform<Real>(dither.phase) * layout.spacing);
    set(mask, samples_, 0U);
    set(mask, thinnings_, mix_bits(dither.phase) << count_bits);
  }

  /// Goes `length` further. `place(short_by)` gives the coordinates that far before the end.
  template <class Kernel, class Place>
  MCSIM_INLINE void advance(const Kernel& kernel, Mask<Real> mask, Real length, Place place) {
    if (kernel.problem.trails.trails <= Number) return;
    set(mask, to_sample_, to_sample_ - length);
    for (mask = mask && to_sample_ < 0.F; any(mask); mask = mask && to_sample_ < 0.F)
      add_sample(kernel, mask, place(-to_sample_));
  }

  /// These two go with those of the PathLedger.
  template <class Sink>
  MCSIM_INLINE void save(const TrailLayout& layout, Sink& sink, Mask<Real> mask,
                         Word<Real> depth) const {
    if (layout.trails <= Number) return;
    for_each_lane(mask, [&](int lane) MCSIM_LAMBDA {
      std::uint32_t* const row = saved(layout, sink, lane, lane_of(depth, lane));
      row[0] = bits_as<std::uint32_t>(lane_of(to_sample_, lane));
      row[1] = lane_of(samples_, lane);
      row[2] = lane_of(thinnings_, lane);
    });
  }
  template <class Sink>
  MCSIM_INLINE void restore(const TrailLayout& layout, Sink& sink, Mask<Real> mask,
                            Word<Real> depth) {
    if (layout.trails <= Number) return;
    for_each_lane(mask, [&](int lane) MCSIM_LAMBDA {
      const std::uint32_t* const row = saved(layout, sink, lane, lane_of(depth, lane));
      set_lane(to_sample_, lane, bits_as<float>(row[0]));
      set_lane(samples_, lane, row[1]);
      for (std::uint32_t then = row[2]; then != lane_of(thinnings_, lane); ++then)
        follow_thinning(layout, lane, then);
    });
  }

  /// Adds `weight` times the spacing to the bin of each sample in a pair tally, from `first_bin`
  /// on.
  template <class Kernel>
  MCSIM_INLINE void score(const Kernel& kernel, Mask<Real> mask, const Past<Real>& past,
                          std::uint32_t tally, Word<Real> batch_offset, Word<Real> first_bin,
                          Real weight, Real rounding) const {
    const TrailLayout& layout = kernel.problem.trails;
    const PairTally& pairs = kernel.problem.detectors.pair_tallies[tally];
    const Word<Real> place =
        past.start + (layout.first_sample(kernel.sink.stacks().depth, Number) + tally);
    const Real quanta = fma(weight * spacing<Real>(layout, thinnings_),
                            pairs.tally.sampling.quanta_per_length, rounding);
    for (std::uint32_t sample = 0; any(mask = mask && samples_ > sample); ++sample) {
      Word<Real> bin{};
      gather(mask, bin, past.words, place + sample * layout.pair_tallies);
      pairs.add(kernel.sink, mask && bin != no_bin, batch_offset, first_bin + bin, quanta);
    }
  }

 private:
  static constexpr std::uint32_t count_bits = 7, count_mask = (1U << count_bits) - 1;

  template <class Sink>
  static MCSIM_INLINE std::uint32_t* saved(const TrailLayout& layout, Sink& sink, int lane,
                                           std::uint32_t depth) {
    return layout.memory(sink, lane) +
           (layout.row(depth) + layout.cells + (1 + Number) * TrailLayout::words_of_each);
  }

  template <class Lanes>
  static MCSIM_INLINE Lanes spacing(const TrailLayout& layout, Word<Lanes> thinnings) {
    return bits_as<Lanes>(bits_as<std::uint32_t>(layout.spacing) +
                          ((thinnings & count_mask) << 23));
  }
  /// 0 if that thinning keeps the even samples, or 1.
  static MCSIM_INLINE std::uint32_t kept_parity(std::uint32_t thinnings) {
    return mix_bits(thinnings) & 1U;
  }

  template <class Kernel>
  MCSIM_INLINE void add_sample(const Kernel& kernel, Mask<Real> mask, const Coordinates<Real>& at) {
    const TrailLayout& layout = kernel.problem.trails;
    const std::uint32_t width = layout.pair_tallies;
    const auto bins_of = [&](int lane) MCSIM_LAMBDA {
      return layout.memory(kernel.sink, lane) +
             layout.first_sample(kernel.sink.stacks().depth, Number);
    };
    for (std::uint32_t i = 0; i < width; ++i) {
      const TallyView& tally = kernel.problem.detectors.pair_tallies[i].tally;
      const FoundBin<Real> found =
          BinFinder<Math, Particle::optical, false>::find(tally.form, tally, mask, at);
      const Word<Real> bin = found.inside ? found.bin : splat<Word<Real>>(no_bin);
      for_each_lane(mask, [&](int lane) MCSIM_LAMBDA {
        bins_of(lane)[lane_of(samples_, lane) * width + i] = lane_of(bin, lane);
      });
    }
    set(mask, samples_, samples_ + 1U);
    set(mask, to_sample_, to_sample_ + spacing<Real>(layout, thinnings_));
    for_each_lane(mask && samples_ == TrailLayout::most_samples, [&](int lane) MCSIM_LAMBDA {
      const std::uint32_t thinnings = lane_of(thinnings_, lane);
      std::uint32_t* const bins = bins_of(lane);
      for (std::uint32_t word = 0; word < TrailLayout::most_samples / 2 * width; ++word)
        bins[word] = bins[word + (word / width + kept_parity(thinnings)) * width];
      follow_thinning(layout, lane, thinnings);
      set_lane(thinnings_, lane, thinnings + 1);
    });
  }

  /// Brings a lane's count of samples, and the distance to its next, past one thinning.
  MCSIM_INLINE void follow_thinning(const TrailLayout& layout, int lane, std::uint32_t thinnings) {
    const std::uint32_t samples = lane_of(samples_, lane), parity = kept_parity(thinnings);
    if (samples % 2 != parity)
      set_lane(to_sample_, lane, lane_of(to_sample_, lane) + spacing<float>(layout, thinnings));
    set_lane(samples_, lane, (samples + 1 - parity) / 2);
  }

  Real to_sample_;
  Word<Real> samples_;
  Word<Real> thinnings_;  ///< The low bits count them, and the others are random.
};

}  // namespace mcsim
