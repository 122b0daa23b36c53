// What births and collisions add to point tallies and to images.
#pragma once

#include "core/kernel/transport/panel_estimator.hpp"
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
  Afterglow<Real> glow;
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
                                     lane_of(senders.outcome, lane),
                                     record_in_lane<Afterglow<float>>(senders.glow, lane));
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
                                     typename Sent::Kind kind, Real outcome,
                                     const Afterglow<Real>& glow, Real time) {
  using Math = typename Track::Math;
  const auto& problem = kernel.problem;
  // In a criticality run, the neutrons of a fission belong to the next generation.
  const std::uint32_t unused = kernel.sink.bank().children != nullptr ? feature::fission : 0;
  const Sent senders{
      track.state(), track.estimate_key, outcome, glow, kind, {kernel.features.bits & ~unused}};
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
    if (tally.response != nullptr)
      amount *= problem.physics.response_at(arrives, tally.response, arrival.energy);
    const FoundBin<Real> found =
        BinFinder<Math, Track::Description::particle, false>::find(tally.form, tally, arrives, at);
    kernel.sink.add_floor(found.inside, track.scorer.batch_offset() + point.first_bin + found.bin,
                          fma(amount, tally.form.quanta_per_weight, track.scorer.rounding()));
  }
}

/// Returns whether there is anything to estimate, and gives those lanes new random numbers.
template <class Track, class Kernel, class Real = typename Track::Real>
MCSIM_INLINE bool begin_estimates(Track& track, const Kernel& kernel, Mask<Real> mask) {
  set(mask, track.estimate_key, track.estimate_key + 0x7F4A7C15U);
  return any(mask) && !kernel.uses(feature::replay);
}

/// What a source sends straight to a panel is worked out on the host, with no noise.
template <class Track, class Kernel, class Real = typename Track::Real>
MCSIM_INLINE void estimate_from_birth(Track& track, const Kernel& kernel, Mask<Real> mask) {
  using Kind = typename Senders<Real, typename Track::Description>::Kind;
  const Kind kind = kernel.sink.bank().parents != nullptr ? Kind::fission : Kind::source;
  if (begin_estimates(track, kernel, mask))
    estimate_at_points(track, kernel, mask, kind, Real{}, {}, Real{});
}

/// The collision has not changed the particle yet. `outcome` is the uniform that selects its kind.
template <class Track, class Kernel, class Real = typename Track::Real>
MCSIM_INLINE void estimate_from_collision(Track& track, const Kernel& kernel, Mask<Real> mask,
                                          Real outcome, const Afterglow<Real>& glow) {
  using Description = typename Track::Description;
  mask = mask && track.collisions + 1U < kernel.problem.limits.collisions;
  if (!begin_estimates(track, kernel, mask)) return;
  if constexpr (Track::template may_use<feature::point_tallies>) {
    if (kernel.uses(feature::point_tallies))
      estimate_at_points(track, kernel, mask, Senders<Real, Description>::Kind::collision, outcome,
                         glow, track.time);
  }
  if constexpr (Track::template may_use<feature::panels>) {
    if (!kernel.uses(feature::panels)) return;
    const Scatterer<Real, Description> scatterer{track.state(), glow, ~track.estimate_key,
                                                 track.view, track.scorer.batch_offset()};
    send_to_panels(kernel, mask, scatterer);
  }
}

}  // namespace mcsim
