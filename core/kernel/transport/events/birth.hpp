// The start of a history.
#pragma once

#include "core/kernel/transport/events/crossing.hpp"

namespace mcsim {

/// From the source, or in a criticality run from a fission of the generation before.
template <class Track, class Sink, class Real = typename Track::Real>
MCSIM_INLINE Emission<Real> first_ray(Track& track, const typename Track::Problem& problem,
                                      [[maybe_unused]] Sink& sink, const Tickets<Real>& tickets) {
  using Math = typename Track::Math;
  if constexpr (Track::traits.multiplies) {
    if (sink.bank().parents != nullptr) {
      FissionSite<Real> site{};
      gather(tickets.granted, site, sink.bank().parents, tickets.index);
      Emission<Real> emission{{site.point, {}}, {}, {}, {}};
      problem.physics.template emit_fission_neutron<Math>(tickets.granted, site.medium,
                                                          track.uniforms(problem, tickets.granted),
                                                          emission.ray.direction, emission.energy);
      return emission;
    }
  }
  return emit<Track::traits.has_energy, Math, Real>(
      problem.source, problem.mix, tickets.granted,
      [&](Mask<Real> mask) MCSIM_LAMBDA { return track.template draw<3>(problem, mask); });
}

/// The first face takes its share of every history's weight, so `specular` has no noise.
template <class Track, class Sink, class Real = typename Track::Real>
MCSIM_INLINE void arrive(Track& track, const typename Track::Problem& problem, Sink& sink,
                         Mask<Real> mask) {
  using Math = typename Track::Math;
  Vec3<Real>& direction = track.direction;
  const auto face = problem.geometry.template reach_face<Math>(mask, track.location, direction);
  const auto next = medium_beyond(track, problem, mask, face);
  if constexpr (Track::traits.refracts) {
    const Mask<Real> bends = mask && next.index != track.medium.index;
    if (!problem.source.enters_directly && any(bends)) {
      const Refraction<Real> refraction =
          fresnel<Math>(track.medium.index, next.index, face.cosine(direction));
      track.scorer.count(sink, bends, summary::specular, refraction.reflectance);
      set(bends, track.weight, 1.F - refraction.reflectance);
      set(bends, direction, face.redirect(direction, refraction.sine_ratio, refraction.cosine));
      track.end(bends && track.weight <= 0.F, summary::specular);
    }
  }
  pass(track, problem, mask, face, next);
}

/// Emits new histories, and brings those from outside through the first face.
template <class Track, class Sink, class Real = typename Track::Real>
MCSIM_INLINE void launch(Track& track, const typename Track::Problem& problem, Sink& sink,
                         std::uint64_t first_history, const Tickets<Real>& tickets) {
  using Math = typename Track::Math;
  const Mask<Real> born = tickets.granted;
  const Word<Real> low = tickets.index + rng::low_word(first_history);
  Word<Real> high = splat<Word<Real>>(rng::high_word(first_history));
  set(low < tickets.index, high, high + 1U);
  track.stream.begin(problem.streams, born, {low, high, tickets.index});
  track.scorer.begin(problem.tallies, sink, born,
                     Birth<Real>{low, high, tickets.turn, tickets.batch_offset});
  set(born, track.history.label, tickets.label);

  const auto [ray, way_back, energy, time] = first_ray(track, problem, sink, tickets);
  const Approach<Real> approach =
      problem.geometry.template start<Math>(born, track.location, ray.point, ray.direction);
  problem.geometry.move(track.location, way_back,
                        born && !approach.outside ? splat<Real>(1.F) : Real{});
  if constexpr (Track::traits.has_energy) set(born, track.medium.energy, energy);
  if constexpr (Track::traits.branches)
    track.history.branches.template begin<Math>(problem.branching, born, track.location.point().z);
  load_medium<Math>(problem, born, track.medium, track.location.medium());
  const Real slowness =
      problem.source.slowness < 0 ? track.medium.slowness : splat<Real>(problem.source.slowness);
  track.set_out(problem, born, ray.direction, splat<Real>(1.F),
                fma(approach.distance, slowness, time), Word<Real>{});

  track.leave(born, approach.missed);
  track.end(born && track.late(problem.limits), summary::cut_off);
  const Mask<Real> arriving = born && approach.outside && track.flying();
  if (any(arriving)) arrive(track, problem, sink, arriving);
  set(born && track.ended(), track.stage, track.stage | stage::never_entered);
}

}  // namespace mcsim
