// What births and collisions add to point tallies.
#pragma once

#include "core/kernel/transport/point_estimator.hpp"
#include "core/kernel/transport/track.hpp"

namespace mcsim {

/// The particles that send estimates, copied so that the track's address is never taken.
template <class Real, class Description>
struct Senders {
  enum class Kind { source, fission, collision };

  ParticleState<Real, Description> state;
  Word<Real> key;
  Real outcome;
  Kind kind;
  FeatureSet<Description::possible> used;
};

template <class Real, class Description>
MCSIM_APART Arrival<Real> arrivals_at(const typename Description::Problem& problem,
                                      const TallyPoint& point, Mask<Real> mask,
                                      const Senders<Real, Description>& senders) {
  using Kind = typename Senders<Real, Description>::Kind;
  Arrival<Real> all{};
  for_each_lane(mask, [&](int lane) MCSIM_LAMBDA {
    const auto own = record_in_lane<ParticleState<float, Description>>(senders.state, lane);
    PointEstimator<typename Description::Problem, typename Description::Math> estimator(
        problem, point, lane_of(senders.key, lane));
    Arrival<float> one{};
    if (senders.kind == Kind::source) {
      one = estimator.from_source();
    } else if (senders.kind == Kind::collision) {
      one = estimator.from_collision(senders.used, own.location, own.medium, own.direction,
                                     lane_of(senders.outcome, lane));
    } else if constexpr (Description::may_use(feature::fission)) {
      one = estimator.from_fission(own.location, own.medium);
    }
    set_lane(all.fluence, lane, one.fluence);
    set_lane(all.energy, lane, one.energy);
    set_lane(all.delay, lane, one.delay);
  });
  return all;
}

template <class Track, class Kernel, class Real = typename Track::Real,
          class Sent = Senders<Real, typename Track::Description>>
MCSIM_INLINE void estimate_at_points(Track& track, const Kernel& kernel, Mask<Real> mask,
                                     typename Sent::Kind kind, Real outcome, Real time) {
  using Math = typename Track::Math;
  const auto& problem = kernel.problem;
  if (!any(mask) || kernel.uses(feature::replay)) return;
  set(mask, track.estimate_key, track.estimate_key + 0x7F4A7C15U);
  // In a criticality run, the neutrons of a fission belong to the next generation.
  const std::uint32_t unused = kernel.sink.bank().children != nullptr ? feature::fission : 0;
  const Sent senders{
      track.state(), track.estimate_key, outcome, kind, {kernel.features.bits & ~unused}};
  for (std::uint32_t i = 0; i < problem.points.count; ++i) {
    const TallyPoint& point = problem.points.all[i];
    const TallyView& tally = *point.tally;
    const Arrival<Real> arrival = arrivals_at<Real>(problem, point, mask, senders);
    Coordinates<Real> at{};
    at.time = time + arrival.delay;
    at.energy = arrival.energy;
    const Mask<Real> arrives = mask && arrival.fluence > 0.F && at.time <= problem.limits.time;
    if (!any(arrives)) continue;
    Real amount = track.weight * arrival.fluence;
    if (tally.form.counts_particles) {
      typename Track::Medium medium{};
      medium.energy = arrival.energy;
      amount = problem.physics.template particles<Math>(medium, amount);
    }
    const FoundBin<Real> found =
        BinFinder<Math, Track::Description::particle, false>::find(tally.form, tally, arrives, at);
    kernel.sink.add_floor(found.inside, track.scorer.batch_offset() + point.first_bin + found.bin,
                          fma(amount, tally.form.quanta_per_weight, track.scorer.rounding()));
  }
}

template <class Track, class Kernel, class Real = typename Track::Real>
MCSIM_INLINE void estimate_from_birth(Track& track, const Kernel& kernel, Mask<Real> mask) {
  using Kind = typename Senders<Real, typename Track::Description>::Kind;
  const Kind kind = kernel.sink.bank().parents != nullptr ? Kind::fission : Kind::source;
  estimate_at_points(track, kernel, mask, kind, Real{}, Real{});
}

/// The collision has not changed the particle yet. `outcome` is the uniform that selects its kind.
template <class Track, class Kernel, class Real = typename Track::Real>
MCSIM_INLINE void estimate_from_collision(Track& track, const Kernel& kernel, Mask<Real> mask,
                                          Real outcome) {
  using Kind = typename Senders<Real, typename Track::Description>::Kind;
  estimate_at_points(track, kernel,
                     mask && track.collisions + 1U < kernel.problem.limits.collisions,
                     Kind::collision, outcome, track.time);
}

}  // namespace mcsim
