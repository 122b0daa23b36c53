// What each event does for a history that keeps a PathLedger: it brings that and the Trails up to
// date, and scores measures, shared paths and hits from them.
#pragma once

#include "core/kernel/transport/track.hpp"

namespace mcsim {

template <class Track, class Real = typename Track::Real>
MCSIM_INLINE Real scattering_length_of([[maybe_unused]] const Track& track) {
  if constexpr (Track::template may_use<feature::ledger>) {
    return track.medium.template scattering_length<typename Track::Math>();
  } else {
    return Real{};
  }
}

template <class Track, class Kernel, class Real = typename Track::Real>
MCSIM_INLINE Past<Real> past_of(const Track& track, const Kernel& kernel, Mask<Real> mask) {
  return track.ledger.past(kernel.problem.trails, kernel.sink, mask, track.location.medium(),
                           scattering_length_of(track));
}

/// A score of the history's weight, where it is.
template <class Track, class Kernel, class Real = typename Track::Real>
MCSIM_INLINE Measured<Real> measured_of(const Track& track, const Kernel& kernel, Mask<Real> mask) {
  Past<Real> past{};
  if constexpr (Track::template may_use<feature::ledger>) {
    if (kernel.uses(feature::ledger)) past = past_of(track, kernel, mask);
  }
  return {track.coordinates(),         past,         track.weight,           track.medium.mua(),
          track.scorer.batch_offset(), Word<Real>{}, track.scorer.rounding()};
}

template <class Track, class Kernel, class Real = typename Track::Real>
MCSIM_INLINE void open_ledger(Track& track, const Kernel& kernel, Mask<Real> mask,
                              const Dither<Real>& dither) {
  if constexpr (Track::Description::may_keep_ledger) {
    if (!kernel.keeps_ledger()) return;
    track.ledger.begin(kernel.problem.trails, kernel.sink, mask);
    track.for_each_trail([&](auto& trail)
                             MCSIM_LAMBDA { trail.begin(kernel.problem.trails, mask, dither); });
    if constexpr (Track::template may_use<feature::measured_flights>)
      track.meter.begin(mask, to_uniform<Real>(dither.phase));
  }
}

/// `length` is 0 in the other lanes. `flight()` gives the event, which a time limit may cut short.
template <class Track, class Kernel, class MakeEvent, class Real = typename Track::Real>
MCSIM_INLINE void note_flight(Track& track, const Kernel& kernel, Mask<Real> mask, Mask<Real> late,
                              Real length, MakeEvent flight) {
  if constexpr (Track::Description::may_keep_ledger) {
    if (!kernel.keeps_ledger()) return;
    if constexpr (Track::template may_use<feature::measured_flights>) {
      if (kernel.uses(feature::measured_flights)) {
        track.meter.flight(
            kernel.problem.measures, kernel.uses(feature::shared_paths), kernel.sink, mask,
            flight(), [&]() MCSIM_LAMBDA { return measured_of(track, kernel, mask); },
            track.light());
      }
    }
    if constexpr (Track::Description::may_trail) {
      if (kernel.uses(feature::detectors)) {
        track.trail.advance(kernel, mask && !late, length, [&](Real short_by) MCSIM_LAMBDA {
          return flight().after(length - short_by);
        });
      }
    }
    if (kernel.uses(feature::shared_paths) && rarely(late) &&
        kernel.problem.limits.time < no_time_limit)
      length = flight().length;
    track.ledger.flight(length);
  }
}

/// The history is about to go on in `direction`.
template <class Track, class Kernel, class Real = typename Track::Real>
MCSIM_INLINE void note_collision(Track& track, const Kernel& kernel, Mask<Real> mask,
                                 const Vec3<Real>& direction) {
  if constexpr (Track::Description::particle == Particle::optical) {
    if (!kernel.uses(feature::ledger | feature::replay | feature::cameras)) return;
    const Vec3<Real> turn = direction - track.direction;
    const Real versine = 0.5F * dot(turn, turn);
    if constexpr (Track::template may_use<feature::cameras>) {
      if (kernel.uses(feature::cameras))
        track.sight.begin(mask, track.location.point(), track.medium.g_or_table, min(versine, 2.F));
    }
    if constexpr (Track::template may_use<feature::replay>) {
      if (kernel.uses(feature::replay))
        return track.hit_scorer.collision(mask && track.lineage.is_on_path(), versine);
    }
    if constexpr (Track::template may_use<feature::ledger>) {
      if (!kernel.uses(feature::ledger)) return;
      track.ledger.collision(mask, versine);
      if constexpr (Track::Description::may_trail) {
        if (kernel.problem.trails.trails < 2) return;
        // Where nothing scatters, a collision leaves no weight to detect.
        track.collision_trail.advance(
            kernel, mask && track.medium.absorbed_share < 1.F, scattering_length_of(track),
            [&](Real /*short_by*/) MCSIM_LAMBDA { return track.coordinates(); });
      }
    }
  }
}

template <class Track, class Kernel, class Real = typename Track::Real>
MCSIM_INLINE void note_new_medium(Track& track, const Kernel& kernel, Mask<Real> mask) {
  if constexpr (Track::Description::may_keep_ledger) {
    if (kernel.keeps_ledger())
      track.ledger.leave_medium(kernel.problem.trails, kernel.sink, mask, track.location.medium(),
                                scattering_length_of(track));
  }
}

/// This goes with a push onto the stack of secondaries, and the next with a pop from `depth`.
template <class Track, class Kernel, class Real = typename Track::Real>
MCSIM_INLINE void save_ledger(Track& track, const Kernel& kernel, Mask<Real> mask) {
  if constexpr (Track::Description::may_keep_ledger) {
    if (!kernel.keeps_ledger()) return;
    const auto save = [&](const auto& part) MCSIM_LAMBDA {
      part.save(kernel.problem.trails, kernel.sink, mask, track.secondaries.depth());
    };
    save(track.ledger);
    track.for_each_trail(save);
  }
}

template <class Track, class Kernel, class Real = typename Track::Real>
MCSIM_INLINE void restore_ledger(Track& track, const Kernel& kernel, Mask<Real> mask,
                                 Word<Real> depth) {
  if constexpr (Track::Description::may_keep_ledger) {
    if (!kernel.keeps_ledger()) return;
    const auto restore = [&](auto& part) MCSIM_LAMBDA {
      part.restore(kernel.problem.trails, kernel.sink, mask, depth);
    };
    restore(track.ledger);
    track.for_each_trail(restore);
  }
}

/// If cases share the walk, this counts `weight` in the summary of each, and returns true. With
/// `settles`, what the history has absorbed so far is counted too.
template <class Track, class Kernel, class Bin, class Real = typename Track::Real>
MCSIM_INLINE bool count_shared(Track& track, const Kernel& kernel, Mask<Real> mask, Bin bin,
                               Real weight, bool settles) {
  if constexpr (Track::template may_use<feature::shared_paths>) {
    if (!kernel.uses(feature::shared_paths)) return false;
    if (!any(mask)) return true;
    count_in_every_case<Real>(
        kernel.problem.measures.shared, kernel.sink, mask, past_of(track, kernel, mask),
        {track.scorer.batch_offset(), splat<Word<Real>>(bin), weight,
         settles ? track.scorer.take_absorbed(mask) : Real{}, track.scorer.rounding(), settles});
    return true;
  }
  return false;
}

template <class Track, class Kernel, class MakeEvent, class Real = typename Track::Real>
MCSIM_INLINE void measure_exit(Track& track, const Kernel& kernel, Mask<Real> mask,
                               MakeEvent make_event) {
  if constexpr (Track::template may_use<feature::ledger | feature::polarisation>) {
    const Measures& all = kernel.problem.measures;
    if (all.at_exits.count == 0 || kernel.uses(feature::replay) || !any(mask)) return;
    const Event<Real> exit = make_event();
    Measured<Real> sample = measured_of(track, kernel, mask);
    for (std::uint32_t number = 0; number < all.at_exits.count; ++number) {
      const Measure& measure = all.at_exits.all[number];
      Scores::visit<scores_at(EventKind::exit, Particle::optical)>(
          measure.tally.form.score,
          [&](auto row) MCSIM_LAMBDA { sample.amount = decltype(row)::of(exit); });
      sample.at.point = measure.is_at_any_face ? exit.inner_point : exit.at.point;
      Meter<Real, typename Track::Math>::add(all, measure, kernel.uses(feature::shared_paths),
                                             kernel.sink, mask && sample.amount != 0.F, sample,
                                             track.polarised());
    }
  }
}

/// Scores the reading, its time and its paths, in each case that shares the walk.
template <class Track, class Kernel, class Real = typename Track::Real>
MCSIM_INLINE void score_reading(const Track& track, const Kernel& kernel, Mask<Real> mask,
                                const Hit<Real>& hit, const Past<Real>& past) {
  const Word<Real> detector = hit.detector;
  const Detectors& detectors = kernel.problem.detectors;
  auto& sink = kernel.sink;
  const Real rounding = track.scorer.rounding();
  const FoundBin<Real> time = detectors.time_bin(mask, detector, track.time);
  const ExtraDepths<Real> depths(kernel.problem.measures.shared, kernel.uses(feature::shared_paths),
                                 mask, past);
  for (std::uint32_t number = 0; number < depths.cases(); ++number) {
    const Word<Real> offset = track.scorer.batch_offset() + depths.offset(number);
    const Real weight = depths.weigh(number, hit.weight);
    const Real quanta = fma(weight, track.scorer.quanta_per_weight(kernel), rounding);
    sink.add_floor(mask, offset + detectors.first_reading + detector, quanta);
    sink.add_floor(time.inside, offset + time.bin, quanta);
    const DetectorScales& scales = detectors.scales[number];
    detectors.add_moments(sink, mask, offset + detector, weight, track.time, scales.inverse_time,
                          rounding);
    const Word<Real> first_path = offset + detectors.first_path + detector * detectors.materials;
    for (std::uint32_t material = 0; material < detectors.materials; ++material) {
      const Real path = past.of(mask, ledger::path, material);
      sink.add_floor(mask && path != 0.F, first_path + material,
                     fma(path, weight * scales.path_quanta_per_length, rounding));
    }
  }
}

/// Scores one Jacobian from the Trails, in the gate that the history has arrived in.
template <class Track, class Kernel, class Real = typename Track::Real>
MCSIM_INLINE void score_pair(const Track& track, const Kernel& kernel, Mask<Real> mask,
                             const Hit<Real>& hit, const Past<Real>& past, std::uint32_t number) {
  const PairTally& pairs = kernel.problem.detectors.pair_tallies[number];
  const Real rounding = track.scorer.rounding();
  Word<Real> first_bin{};
  gather(mask, first_bin, pairs.first_bins, hit.detector);
  FoundBin<Real> gate{Word<Real>{}, mask && first_bin != no_bin};
  const Word<Real> offset = track.scorer.batch_offset();
  const bool may_differ = kernel.uses(feature::ledger);
  if (may_differ) gate.add(pairs.arrival, pairs.arrival.table != nullptr, track.time);
  const std::uint32_t tones = may_differ ? pairs.tones.count : 1, gates = pairs.arrival.last + 1;
  const std::uint32_t parts = may_differ && pairs.tones.all != nullptr ? 2 : 1;
  for (std::uint32_t tone = 0; tone < tones; ++tone, gate.bin += gates) {
    for (std::uint32_t part = 0; part < parts; ++part) {
      Real weight = hit.weight;
      if (parts == 2) {
        const auto lag = pairs.tones.template lag<typename Track::Math>(tone, track.time);
        weight *= part == 0 ? lag.cosine : lag.sine;
      }
      const Word<Real> bin = first_bin + gate.bin * pairs.stride + part * pairs.to_sines;
      track.trail.score(kernel, gate.inside, past, number, offset, bin, weight, rounding);
      if constexpr (Track::template may_use<feature::ledger>) {
        if (pairs.is_of_mus)
          track.collision_trail.score(kernel, gate.inside, past, number, offset, bin, -weight,
                                      rounding);
        if (pairs.first_divisors == nullptr) continue;
        Word<Real> divisor{};
        gather(gate.inside, divisor, pairs.first_divisors, hit.detector);
        divisor += gate.bin + part * pairs.to_divisors_sines;
        for (std::uint32_t region = 0; region < pairs.regions; ++region)
          track.scorer.count_any(kernel, gate.inside, divisor + region * tones * gates, weight);
      }
    }
  }
}

/// Scores all that a detector reports of a hit, with no replay. `light` is its polarisation behind
/// any analyser.
template <class Track, class Kernel, class Light, class Real = typename Track::Real>
MCSIM_INLINE void score_hit(const Track& track, const Kernel& kernel, Mask<Real> mask,
                            const Hit<Real>& hit, const Departure<Real>& ray,
                            [[maybe_unused]] const Light& light) {
  const Detectors& detectors = kernel.problem.detectors;
  const Past<Real> past = past_of(track, kernel, mask);
  score_reading(track, kernel, mask, hit, past);
  if constexpr (Track::Description::may_trail) {
    for (std::uint32_t number = 0; number < detectors.pair_tally_count; ++number)
      score_pair(track, kernel, mask, hit, past, number);
  }
  if constexpr (Track::template may_use<feature::ledger>) {
    const Measures& all = kernel.problem.measures;
    for (std::uint32_t number = 0; number < all.at_detectors.count; ++number) {
      Measured<Real> sample = measured_of(track, kernel, mask);
      sample.place = hit.detector;
      sample.amount = hit.weight;
      sample.at.point = binned_exit(kernel.problem.geometry, track.location, track.direction);
      Meter<Real, typename Track::Math>::add(all, all.at_detectors.all[number],
                                             kernel.uses(feature::shared_paths), kernel.sink, mask,
                                             sample, light);
    }
  }
  if (!detectors.keeps_records) return;
  for_each_lane(mask, [&](int lane) MCSIM_LAMBDA {
    float* const row = kernel.sink.keep_record(record_in_lane<Hit<float>>(hit, lane),
                                               record_in_lane<Departure<float>>(ray, lane),
                                               detectors.record_width);
    const std::uint32_t* const written = past.words + lane_of(past.start, lane);
    for (std::uint32_t cell = 0; cell < detectors.record_width; ++cell)
      row[cell] = bits_as<float>(written[cell]);
    for_each_constant<3>([&](auto column) MCSIM_LAMBDA {
      if (column.value * past.materials < detectors.record_width)
        row[column.value * past.materials + lane_of(past.material, lane)] +=
            lane_of(past.unwritten[column.value], lane);
    });
  });
}

}  // namespace mcsim
