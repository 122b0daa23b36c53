// The end of a history, or of one of its branches.
#pragma once

#include "core/kernel/transport/events/fluorescence.hpp"
#include "core/kernel/transport/events/imaging.hpp"
#include "core/kernel/transport/events/splitting.hpp"

namespace mcsim {

/// Describes a history that has left the geometry.
template <class Track, class Kernel, class Real = typename Track::Real>
MCSIM_INLINE Departure<Real> departure_of(const Track& track,
                                          [[maybe_unused]] const Kernel& kernel) {
  Departure<Real> ray{track.location.point(), track.direction, track.exit_cosine, track.time,
                      track.weight,           track.label};
  if constexpr (Track::template may_use<feature::fluorescence>) ray.band = track.band;
  if constexpr (Track::template may_use<feature::polarisation>) {
    const Detectors& detectors = kernel.problem.detectors;
    if (kernel.uses(feature::polarisation) && detectors.keeps_records) {
      const Stokes<Real> own = track.polarisation.column(0).turned(
          detectors.meridian.turn_of<typename Track::Math>(track.polarisation, track.direction));
      ray.stokes = {own.q, own.u, own.v};
    }
  }
  return ray;
}

/// Lists the detectors' hits or, in a replay, scores the one that the history runs again for. A
/// history that keeps a PathLedger scores its hits at once.
template <class Track, class Kernel, class Real = typename Track::Real>
MCSIM_INLINE void detect(Track& track, const Kernel& kernel, Mask<Real> mask) {
  mask = mask && track.left_by(face::leaves) && !has(track.stage, stage::never_entered);
  if constexpr (Track::Description::may_trail) {
    if (kernel.problem.detectors.rounds_weights)
      set(mask, track.weight, rounded_weight(track.weight, track.scorer.rounding()));
  }
  Departure<Real> ray = departure_of(track, kernel);
  Word<Real> branch{};
  if constexpr (Track::template may_use<feature::branching>) branch = track.secondaries.pops();
  if constexpr (Track::template may_use<feature::replay>) {
    if (kernel.uses(feature::replay)) {
      mask = mask && branch == track.hit_scorer.hit().branch;
      ray.weight = track.hit_scorer.hit().weight;
      track.hit_scorer.depart(kernel.problem.detectors, kernel.sink, mask, ray);
      return track.secondaries.clear(mask);
    }
  }
  const Detectors& detectors = kernel.problem.detectors;
  detectors.for_each_hit(mask, ray, [&](Mask<Real> taken, std::uint32_t detector) MCSIM_LAMBDA {
    [[maybe_unused]] auto light = track.polarised();
    ray.weight = track.weight;
    if constexpr (Track::template may_use<feature::polarisation>) {
      const Analyser& analyser = detectors.all[detector].analyser;
      if (kernel.uses(feature::polarisation) && analyser.is_there) {
        ray.weight *= analyser.filter<typename Track::Math>(light, track.direction);
        taken = taken && ray.weight > 0.F;
      }
    }
    const Hit<Real> hit{ray.label, splat<Word<Real>>(detector), branch, ray.weight};
    if constexpr (Track::Description::may_keep_ledger) {
      if (kernel.keeps_ledger()) return score_hit(track, kernel, taken, hit, ray, light);
    }
    kernel.sink.note_hit(taken, hit);
  });
}

/// Scores the tallies at the end of a branch. Returns the summary's bin that takes its weight.
template <class Track, class Kernel, class Real = typename Track::Real>
MCSIM_INLINE Word<Real> score_end(Track& track, const Kernel& kernel, Mask<Real> mask) {
  Word<Real> fate = (track.stage & 0xFFU) - stage::ended;
  if constexpr (Track::Description::Geometry::is_stack) {
    set(track.left_by(face::top), fate, summary::reflected);
    set(track.left_by(face::bottom), fate, summary::transmitted);
    const Mask<Real> unscattered = mask && fate == summary::transmitted && track.collisions == 0U;
    if (!count_shared(track, kernel, unscattered, summary::transmitted_unscattered, track.weight,
                      false))
      track.scorer.count(kernel, unscattered, summary::transmitted_unscattered, track.weight);
  }
  MCSIM_ASSERT(mask, fate < summary::balance_terms);
  if constexpr (Track::template may_use<feature::faint_weights>) {
    if (kernel.uses(feature::faint_weights)) settle_absorbed(track, kernel, mask);
  }
  if constexpr (Track::template may_use<feature::fluorescence>) {
    if (kernel.uses(feature::fluorescence)) settle_emitted(track, kernel, mask);
  }
  if (!count_shared(track, kernel, mask, fate, track.weight, true))
    track.scorer.end(kernel, mask, fate, track.weight);
  track.scorer.leave_region(kernel, mask, track.coordinates());

  const auto event = [&]() MCSIM_LAMBDA {
    Event<Real> last = track.event(kernel.problem);
    last.was_inside = !has(track.stage, stage::never_entered);
    last.inner_point = binned_exit(kernel.problem.geometry, track.location, track.direction);
    last.through_top = track.left_by(face::top);
    last.through_bottom = track.left_by(face::bottom);
    return last;
  };
  track.scorer.template score<EventKind::exit>(kernel, mask && track.left_by(face::leaves), event);
  measure_exit(track, kernel, mask && track.left_by(face::leaves), event);
  if constexpr (Track::template may_use<feature::cameras>) {
    if (kernel.uses(feature::cameras))
      image_exit(track, kernel,
                 mask && track.left_by(face::leaves) && !has(track.stage, stage::never_entered));
  }
  track.scorer.template score<EventKind::end>(kernel, mask, event);
  if constexpr (Track::template may_use<feature::fission>) {
    track.scorer.count_any(kernel, mask && track.produced != 0.F, summary::produced,
                           track.produced);
    set(mask, track.produced, 0.F);
  }
  return fate;
}

/// Scores the pulses of histories whose last branch has ended.
template <class Track, class Kernel, class Real = typename Track::Real>
MCSIM_INLINE void count_pulses(Track& track, const Kernel& kernel, Mask<Real> mask) {
  if (!any(mask) || kernel.uses(feature::replay)) return;
  track.pulses.template count<typename Track::Math>(
      kernel.problem.pulses, mask, kernel.problem.physics.mean_energy, track.pulse_key,
      [&](Mask<Real> lanes, Word<Real> bin, Real quanta) MCSIM_LAMBDA {
        kernel.sink.add_floor(lanes, track.scorer.batch_offset() + bin,
                              quanta + track.scorer.rounding());
      });
}

/// Scores what is left of histories that have ended, which frees their lanes unless a secondary is
/// waiting. Returns the summary's bin that took it.
template <class Track, class Kernel, class Real = typename Track::Real>
MCSIM_INLINE Word<Real> finish(Track& track, const Kernel& kernel, Mask<Real> mask) {
  mask = known_any(mask);
  if constexpr (Track::template may_use<feature::woodcock>) {
    if (kernel.uses(feature::woodcock))
      kernel.problem.geometry.template resolve<typename Track::Math>(mask, track.location,
                                                                     track.direction);
  }
  const Vec3<Real> point = track.location.point();
  const Mask<Real> lost = mask && !(abs(point.x + point.y + point.z) < __builtin_inff());
  if (rarely(lost)) {
    track.end(lost, summary::lost);
    if (!kernel.uses(feature::replay)) kernel.sink.note_lost(lost, track.label);
  }

  const Word<Real> fate = score_end(track, kernel, mask);
  if constexpr (Track::template may_use<feature::detectors>) {
    if (kernel.uses(feature::detectors)) detect(track, kernel, mask);
  }
  if constexpr (Track::template may_use<feature::analogue>) {
    if (kernel.uses(feature::analogue))
      count_pulses(track, kernel, mask && track.secondaries.depth() == 0U);
  }
  set(mask, track.stage, stage::idle);
  if constexpr (Track::template may_use<feature::branching>) {
    const Mask<Real> goes_on = mask && track.secondaries.depth() != 0U;
    if (any(goes_on)) resume_secondary(track, kernel, goes_on);
  }
  return fate;
}

}  // namespace mcsim
