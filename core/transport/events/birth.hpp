// The start of a history.
#pragma once

#include "core/transport/events/crossing.hpp"

namespace mcsim {

/// From the source, or in a criticality run from a fission of the generation before.
template <class Walker, class Sink, class Real = typename Walker::Real>
MCSIM_INLINE Emission<Real> first_ray(Walker& walker, const typename Walker::Problem& problem,
                                      [[maybe_unused]] Sink& sink, const Tickets<Real>& tickets) {
  using Math = typename Walker::Math;
  if constexpr (Walker::traits.multiplies) {
    if (sink.bank().parents != nullptr) {
      FissionSite<Real> site{};
      gather(tickets.granted, site, sink.bank().parents, tickets.index);
      Emission<Real> emission{{site.point, {}}, {}, {}, {}};
      problem.physics.template bear<Math>(tickets.granted, site.medium,
                                          walker.uniforms(problem, tickets.granted),
                                          emission.ray.direction, emission.energy);
      return emission;
    }
  }
  return emit<Walker::traits.has_energy, Math, Real>(
      problem.source, problem.mix, tickets.granted,
      [&](Mask<Real> mask) MCSIM_LAMBDA { return walker.template draw<3>(problem, mask); });
}

/// The first face takes its share of every history's weight, so `specular` has no noise.
template <class Walker, class Sink, class Real = typename Walker::Real>
MCSIM_INLINE void arrive(Walker& walker, const typename Walker::Problem& problem, Sink& sink,
                         Mask<Real> mask) {
  using Math = typename Walker::Math;
  Vec3<Real>& direction = walker.direction;
  const auto face = problem.geometry.template reach_face<Math>(mask, walker.place, direction);
  const auto next = medium_beyond(walker, problem, mask, face);
  if constexpr (Walker::traits.refracts) {
    const Mask<Real> bends = mask && next.index != walker.medium.index;
    if (!problem.source.enters_directly && any(bends)) {
      const Refraction<Real> refraction =
          fresnel<Math>(walker.medium.index, next.index, face.cosine(direction));
      walker.scorer.count(sink, bends, summary::specular, refraction.reflectance);
      set(bends, walker.weight, 1.F - refraction.reflectance);
      set(bends, direction, face.redirect(direction, refraction.sine_ratio, refraction.cosine));
      walker.end(bends && walker.weight <= 0.F, summary::specular);
    }
  }
  pass(walker, problem, mask, face, next);
}

/// Emits new histories, and brings those from outside through the first face.
template <class Walker, class Sink, class Real = typename Walker::Real>
MCSIM_INLINE void launch(Walker& walker, const typename Walker::Problem& problem, Sink& sink,
                         std::uint64_t first_history, const Tickets<Real>& tickets) {
  using Math = typename Walker::Math;
  const Mask<Real> born = tickets.granted;
  const Word<Real> low = tickets.index + rng::low_word(first_history);
  Word<Real> high = splat<Word<Real>>(rng::high_word(first_history));
  set(low < tickets.index, high, high + 1U);
  walker.stream.begin(problem.streams, born, {low, high, tickets.index});
  walker.scorer.begin(problem.tallies, sink, born,
                      Birth<Real>{low, high, tickets.turn, tickets.batch_offset});
  set(born, walker.history.label, tickets.label);

  const auto [ray, way_back, energy, time] = first_ray(walker, problem, sink, tickets);
  const Approach<Real> approach =
      problem.geometry.template start<Math>(born, walker.place, ray.point, ray.direction);
  problem.geometry.move(walker.place, way_back,
                        born && !approach.outside ? splat<Real>(1.F) : Real{});
  if constexpr (Walker::traits.has_energy) set(born, walker.medium.energy, energy);
  if constexpr (Walker::traits.branches)
    walker.history.branches.template begin<Math>(problem.branching, born, walker.place.point().z);
  load_medium<Math>(problem, born, walker.medium, walker.place.medium());
  const Real slowness =
      problem.source.slowness < 0 ? walker.medium.slowness : splat<Real>(problem.source.slowness);
  walker.set_out(problem, born, ray.direction, splat<Real>(1.F),
                 fma(approach.distance, slowness, time), Word<Real>{});

  walker.leave(born, approach.missed);
  walker.end(born && walker.late(problem.limits), summary::cut_off);
  const Mask<Real> arriving = born && approach.outside && walker.flying();
  if (any(arriving)) arrive(walker, problem, sink, arriving);
  set(born && walker.ended(), walker.stage, walker.stage | stage::never_entered);
}

}  // namespace mcsim
