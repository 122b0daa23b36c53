// A history at a face.
#pragma once

#include "core/kernel/transport/events/measuring.hpp"

namespace mcsim {

template <class Track, class Kernel>
MCSIM_INLINE typename Track::Medium medium_beyond(const Track& track, const Kernel& kernel,
                                                  typename Track::Lanes mask,
                                                  const typename Track::Face& face) {
  typename Track::Medium next = track.medium;
  Track::load_medium(kernel, mask, next, track.in_band(kernel.problem, face.medium()));
  return next;
}

/// What a face does to the history, whose polarisation decides how much of it is reflected.
template <class Track, class Kernel, class Real = typename Track::Real>
MCSIM_INLINE Refraction<Real> refraction_at(const Track& track,
                                            [[maybe_unused]] const Kernel& kernel,
                                            [[maybe_unused]] const typename Track::Face& face,
                                            const typename Track::Medium& next, Real cosine) {
  using Math = typename Track::Math;
  Refraction<Real> refraction = fresnel<Math>(track.medium.index, next.index, cosine);
  if constexpr (Track::template may_use<feature::polarisation>) {
    if (kernel.uses(feature::polarisation))
      refraction.reflectance = polarised_reflectance<Math>(
          track.polarisation, refraction, track.direction, face.normal(track.direction));
  }
  return refraction;
}

/// Brings the polarisation after a direction that the face has just turned from `arriving`.
template <class Track, class Kernel, class Real = typename Track::Real>
MCSIM_INLINE void polarise_at_face(Track& track, const Kernel& kernel, Mask<Real> mask,
                                   const typename Track::Face& face,
                                   const typename Track::Medium& next, const Vec3<Real>& arriving,
                                   Mask<Real> reflects) {
  if constexpr (Track::template may_use<feature::polarisation>) {
    if (!kernel.uses(feature::polarisation) || !any(mask)) return;
    track.polarisation = after_face<typename Track::Math, Real>(
        kernel.uses(feature::mueller), mask, track.polarised(),
        {arriving, face.normal(arriving), track.direction, track.medium.index, next.index,
         face.cosine(arriving), reflects, has(face.kind, face::mirrors)});
  }
}

/// Brings the whole LightState after it.
template <class Track, class Kernel, class Real = typename Track::Real>
MCSIM_INLINE void turn_light(Track& track, const Kernel& kernel, Mask<Real> mask,
                             const typename Track::Face& face, const typename Track::Medium& next,
                             const Vec3<Real>& arriving, Mask<Real> reflects) {
  const Mask<Real> differs = mask && next.index != track.medium.index;
  const Mask<Real> absorbs = has(face.kind, face::absorbs);
  polarise_at_face(track, kernel, reflects || (differs && !absorbs), face, next, arriving,
                   reflects);
  if constexpr (Track::template may_use<feature::cameras>) {
    if (!kernel.uses(feature::cameras)) return;
    track.sight.refract(differs, face.normal(arriving));
    track.sight.lose(reflects || (differs && absorbs) || (mask && has(face.kind, face::wraps)));
  }
}

/// What only the boundaries of cells do to a direction. A periodic one may turn it, and a white one
/// draws it anew.
template <class Track, class Kernel, class Real = typename Track::Real>
MCSIM_INLINE void turn_at_boundary(Track& track, const Kernel& kernel, Mask<Real> mask,
                                   const typename Track::Face& face) {
  using Math = typename Track::Math;
  set(mask && has(face.kind, face::wraps), track.direction, face.heading);
  mask = mask && has(face.kind, face::diffuses);
  if (!rarely(mask)) return;
  const Vec3<Real> uniforms = track.uniforms(kernel.problem, mask);
  set(mask, track.direction,
      deflect<Math>(face.onward, 1.F + Math::root(uniforms.x), Math::azimuth(uniforms.y)));
}

/// Into the next medium, or out of the geometry.
template <class Track>
MCSIM_INLINE void pass(Track& track, const typename Track::Problem& problem,
                       typename Track::Lanes mask, const typename Track::Face& face,
                       const typename Track::Medium& next) {
  track.leave(mask, face.kind);
  mask = mask && !has(face.kind, face::leaves);
  problem.geometry.enter(mask, track.location, face);
  set_members<typename Track::Real>(mask, track.medium, next);
}

/// Reflects from the face, or passes it.
template <class Track, class Kernel, class Real = typename Track::Real>
MCSIM_INLINE void cross(Track& track, const Kernel& kernel, Mask<Real> mask) {
  using Math = typename Track::Math;
  const auto& problem = kernel.problem;
  mask = known_any(mask);
  Vec3<Real>& direction = track.direction;
  const auto face = problem.geometry.template reach_face<Math>(mask, track.location, direction);
  const auto next = medium_beyond(track, kernel, mask, face);
  const Real cosine = face.cosine(direction);
  MCSIM_ASSERT(mask, !(cosine < 0.F));
  // A grid also stops a flight between voxels that are alike, which is no face to a tally.
  const Mask<Real> parts_media = mask && face.medium() != track.location.medium();
  track.scorer.leave_region(kernel, parts_media, track.coordinates());
  note_new_medium(track, kernel, parts_media);
  track.scorer.template score<EventKind::face>(kernel, parts_media || (mask && face.kind != 0U),
                                               [&]() MCSIM_LAMBDA { return track.event(problem); });
  track.keep_flying(mask);

  [[maybe_unused]] const Vec3<Real> arriving = direction;
  Real margin = splat<Real>(1.F);  // Negative where Fresnel's law reflects.
  if constexpr (Track::traits.refracts) {
    const Mask<Real> bends =
        mask && next.index != track.medium.index && !has(face.kind, face::absorbs | face::mirrors);
    if (any(bends)) {
      const Refraction<Real> refraction = refraction_at(track, kernel, face, next, cosine);
      set(bends, margin, track.uniform(problem, bends) - refraction.reflectance);
      set(bends && margin >= 0.F, direction,
          face.redirect(direction, refraction.sine_ratio, refraction.cosine));
    }
  }
  const Mask<Real> reflects = margin < 0.F || (mask && has(face.kind, face::mirrors));
  set(reflects, direction, face.redirect(direction, splat<Real>(1.F), -cosine));
  if constexpr (requires { face.heading; }) turn_at_boundary(track, kernel, mask, face);
  if constexpr (Track::template may_use<feature::polarisation | feature::cameras>) {
    if (kernel.uses(feature::polarisation | feature::cameras))
      turn_light(track, kernel, mask, face, next, arriving, reflects);
  }

  Mask<Real> turns_back = reflects || (mask && has(face.kind, face::wraps));
  // Cells that overlap, or a void lattice with no end, could pass a history on for ever.
  if constexpr (requires { face.heading; }) turns_back = mask;
  set(turns_back, track.turns,
      margin < 0.F ? track.turns + problem.limits.reflection_turns : track.turns + 1U);
  track.end(turns_back && track.turns > problem.limits.turns, summary::cut_off);
  if constexpr (Track::template may_use<feature::windows> && !Track::traits.has_energy) {
    // Free paths that were counted out in one medium say little of the way through a very
    // different one, or of how far a clear one has let the history come.
    if (kernel.uses(feature::windows)) {
      const Real own = track.medium.attenuation, other = next.attenuation;
      set(parts_media && !reflects && max(own, other) > 2.F * min(own, other), track.paths_to_look,
          min(track.paths_to_look, +WeightWindows::least_step));
    }
  }
  pass(track, problem, mask && !reflects, face, next);
  if constexpr (Track::template may_use<feature::detectors>) {
    if (kernel.uses(feature::detectors))
      set(mask && track.ended(), track.exit_cosine, face.cosine(direction));
  }
}

}  // namespace mcsim
