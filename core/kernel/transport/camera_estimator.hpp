// What reaches a camera. A small aperture takes few of the histories that leave, so light that is
// about to scatter also sends it a next-event estimate: the share that would go straight there.
//
// Each way from the last scattering to the camera is scored by exactly one of the two. Estimates
// take the ways that go only through one of the camera's panes, or through no refracting face at
// all. Exits take all others, such as those with a reflection or through a curved surface.
#pragma once

#include <cstdint>
#include <type_traits>

#include "core/kernel/geometry/optical_depth.hpp"
#include "core/kernel/math/mix_bits.hpp"
#include "core/kernel/physics/optical/optical.hpp"
#include "core/kernel/tally/camera.hpp"
#include "core/kernel/transport/track.hpp"

namespace mcsim {

/// Most estimates would add next to nothing, so they play roulette. This is the chance of one that
/// has an optical depth to cross. It falls far more slowly than the estimate does, so a poor guess
/// at the depth costs little.
struct EstimateRoulette {
  static constexpr float sure_depth = 1.6F, sure_density = 0.5F;

  template <class Math, class Real>
  static MCSIM_INLINE Real at_depth(Real depth) {
    const Real ratio = Math::divide(splat<Real>(+sure_depth), max(depth, +sure_depth));
    return (ratio * ratio) * (ratio * ratio);
  }
  /// Whether `uniform` may be under that chance. It takes no division, and allows for rounding.
  template <class Real>
  static MCSIM_INLINE Mask<Real> may_win(Real depth, Real uniform) {
    const Real squared = depth * depth;
    return uniform * squared * squared < 1.001F * sure_depth * sure_depth * sure_depth * sure_depth;
  }
  /// The greatest depth at which `chance` is reached.
  template <class Math, class Real>
  static MCSIM_INLINE Real depth_for(Real chance) {
    return Math::divide(splat<Real>(+sure_depth), Math::root(Math::root(chance)));
  }
  template <class Real>
  static MCSIM_INLINE Real at_density(Real density) {
    return min(density * (1 / sure_density), 1.F);
  }
};

/// A direction that leads from a point, through a pane, toward a camera.
template <class Real>
struct Aim {
  Vec3<Real> direction;
  Real versine;      ///< 1 - cos of the angle that light must scatter through to take it.
  Real density;      ///< The phase function that way, or 0 if no estimate is to be made.
  Real solid_angle;  ///< This one direction stands for so many steradians.
};

/// An estimate is noisier than a count where the phase function is narrower than the aperture.
template <class Real>
MCSIM_INLINE Mask<Real> suits_estimate(Real phase, Real density, const DirectionCone<Real>& cone) {
  return abs(phase) != Sight<Real>::hidden && density * cone.solid_angle() <= 1.F;
}

/// Draws a direction outside, and refracts it back into the particle's medium.
template <class Math, class Real, class Kernel, class Track>
MCSIM_INLINE Aim<Real> aim_through(const Kernel& kernel, const CameraView& camera, const Pane& pane,
                                   Mask<Real> mask, const Track& particle, Real phase) {
  const Optical& physics = kernel.problem.physics;
  Real index = splat<Real>(physics.media[camera.surroundings].index);
  if (kernel.uses(feature::fluorescence)) {
    OpticalMedium<Real> around = particle.medium;
    physics.load<Math>(mask, around,
                       particle.in_band(kernel.problem, splat<Word<Real>>(camera.surroundings)));
    index = around.index;
  }
  HashedStream<Real> random(particle.estimate_key);
  const DirectionCone<Real> cone = camera.cone_from<Math>(particle.location.point());
  const Real versine = random.uniform(mask) * cone.versine;
  const Vec3<Real> outside = deflect<Math>(cone.axis, versine, Math::azimuth(random.uniform(mask)));
  const Real ratio = Math::divide(index, particle.medium.index);
  const Real outer = dot(outside, splat3<Real>(pane.normal));
  const Real squared = fma(ratio * ratio, fma(outer, outer, -1.F), 1.F);
  const Real inner = Math::root(max(squared, 1e-12F));
  const Mask<Real> bends = particle.medium.index != index;

  Aim<Real> aim{outside, {}, {}, cone.solid_angle()};
  set(bends, aim.direction, along(outside * ratio, pane.normal, fma(-ratio, outer, inner)));
  set(bends, aim.solid_angle, aim.solid_angle * ratio * ratio * Math::divide(outer, inner));
  mask = mask && (!bends || (outer > 0.F && squared > 0.F));
  const Vec3<Real> turn = aim.direction - particle.direction;
  aim.versine = min(0.5F * dot(turn, turn), 2.F);
  const Real density = physics.density<Math>(kernel.features, mask, phase, aim.versine);
  set(mask && suits_estimate(phase, density, cone), aim.density, density);
  return aim;
}

/// Light on its way to a camera, copied so that the track's address is never taken.
template <class Real, class Description>
struct CameraRay {
  ParticleState<Real, Description> state;
  LightState<Real, Description> light;
};

/// Scores images for a launch. It has a copy of the sink, so that calls need no address of
/// that.
template <class Real, class Description, class Sink>
struct CameraEstimator {
  using Math = typename Description::Math;
  using Ray = CameraRay<Real, Description>;
  using OneRay = CameraRay<float, Description>;

  const typename Description::Problem& problem;
  Sink sink;
  typename Description::Features used;

  /// Scores light that has just left the geometry, unless an estimate has stood for it.
  MCSIM_RARE void count(const CameraView& camera, Mask<Real> mask, const Ray& ray,
                        const Measured<Real>& sample) const {
    const Sight<Real>& sight = ray.light.sight;
    const Mask<Real> has_pane = camera.pane_of(sight) < camera.pane_count;
    const DirectionCone<Real> cone = camera.cone_from<Math>(sight.from);
    const Real density =
        problem.physics.template density<Math>(used, mask, sight.phase, sight.versine);
    const Mask<Real> is_estimated =
        has_pane && cone.holds(ray.state.direction) && suits_estimate(sight.phase, density, cone);
    if (any(mask && !is_estimated)) expose(camera, mask && !is_estimated, ray, sample, Real{});
  }

  /// Scores what the weight of `ray` would send along `aim`, as it scatters or is emitted.
  /// `uniform` is that of its roulette, which it has won so far.
  MCSIM_RARE void estimate(const CameraView& camera, std::uint32_t pane, Mask<Real> mask,
                           Mask<Real> is_emitted, Ray ray, const Aim<Real>& aim, Real uniform,
                           const Measured<Real>& start) const {
    const Real by_density = EstimateRoulette::at_density(aim.density);
    ray.state.weight *= Math::divide(aim.density, max(by_density, 1e-20F)) * aim.solid_angle *
                        scatter(mask, is_emitted, ray, aim);
    ray.state.direction = aim.direction;
    const Real least_chance = Math::divide(uniform, max(by_density, 1e-20F));
    const Word<Real> was_held = is_emitted ? Word<Real>{} : splat<Word<Real>>(1U);
    for_each_lane(mask, [&](int lane) MCSIM_LAMBDA {
      auto one = record_in_lane<OneRay>(ray, lane);
      const float share =
          passing(camera, pane, one, lane_of(least_chance, lane), lane_of(was_held, lane) != 0);
      one.state.weight *= share;
      set_record_in_lane(ray, lane, one);
    });
    mask = mask && ray.state.weight > 0.F && ray.state.time <= problem.limits.time;
    if (any(mask)) expose(camera, mask, ray, start, aim.versine);
  }

 private:
  /// Turns the ray's polarisation to the aim, and returns the factor that this puts on the density.
  MCSIM_INLINE Real scatter([[maybe_unused]] Mask<Real> mask,
                            [[maybe_unused]] Mask<Real> is_emitted, [[maybe_unused]] Ray& ray,
                            [[maybe_unused]] const Aim<Real>& aim) const {
    if constexpr (Description::may_use(feature::polarisation)) {
      if (!used.has(feature::polarisation)) return splat<Real>(1.F);
      auto& light = ray.light.polarisation;
      light.template forget<Math>(is_emitted, aim.direction);
      const Real gain = light.template redirect<Math>(
          used.has(feature::mueller), mask && !is_emitted,
          light.template angle_to<Math>(ray.state.direction, aim.direction),
          problem.physics.template matrix<Math>(used, mask, ray.state.medium.g_or_table,
                                                aim.versine),
          ray.state.direction, aim.direction);
      return is_emitted ? splat<Real>(1.F) : gain;
    }
    return splat<Real>(1.F);
  }

  /// Takes a ray out, and returns the share that gets there over its chance of winning by depth.
  /// That is 0 if the chance is under `least_chance`. A collision `was_held` by the depth straight
  /// ahead, so that counts if it is the greater.
  MCSIM_INLINE float passing(const CameraView& camera, std::uint32_t pane, OneRay& ray,
                             float least_chance, bool was_held) const {
    const float most_depth = EstimateRoulette::depth_for<Math>(least_chance);
    float ahead = 0;
    if (was_held) {
      auto location = ray.state.location;
      const float to_face = problem.geometry.template distance_to_face<Math>(
          true, location, camera.panes[pane].ahead, most_depth * ray.state.medium.free_path);
      ahead = min(to_face, endless) * ray.state.medium.attenuation;
      if (ahead > most_depth) return 0;
    }
    const float depth = follow_out(camera, pane, ray, most_depth);
    if (depth == endless) return 0;
    return Math::divide(transmission(depth), EstimateRoulette::at_depth<Math>(max(depth, ahead)));
  }

  /// Takes a ray out of the geometry, and returns the optical depth on the way. That is `endless`
  /// if it would pass `most_depth`, or if the way is not one of the pane's.
  MCSIM_INLINE float follow_out(const CameraView& camera, std::uint32_t pane, OneRay& ray,
                                float most_depth) const {
    const auto& geometry = problem.geometry;
    auto& particle = ray.state;
    Sight<float> sight{};
    float depth = 0;
    for (std::uint32_t steps = 0; steps < most_ray_steps; ++steps) {
      const float reach = max(most_depth - depth, 0.F) * particle.medium.free_path;
      const float length = geometry.template distance_to_face<Math>(true, particle.location,
                                                                    particle.direction, reach);
      if (!(length <= reach)) break;
      advance(ray, length);
      depth = fma(length, particle.medium.attenuation, depth);
      const auto face =
          geometry.template reach_face<Math>(true, particle.location, particle.direction);
      auto next = particle.medium;
      problem.physics.template load<Math>(true, next, ray.light.in_band(problem, face.medium()));
      const bool bends = next.index != particle.medium.index;
      if (has(face.kind, face::mirrors | face::wraps | (bends ? face::absorbs : 0U))) break;
      sight.refract(bends, face.normal(particle.direction));
      const bool leaves = has(face.kind, face::leaves);
      if ((bends || leaves) &&
          (sight.phase == Sight<float>::hidden || camera.pane_of(sight) != pane))
        break;
      if (bends && !refract(ray, face, next.index)) break;
      if (leaves) return depth;
      geometry.enter(true, particle.location, face);
      particle.medium = next;
    }
    return endless;
  }

  MCSIM_INLINE void advance(OneRay& ray, float length) const {
    auto& particle = ray.state;
    if constexpr (Description::may_use(feature::birefringence)) {
      if (used.has(feature::birefringence)) {
        retard<Math>(
            used.has(feature::mueller), true, ray.light.polarisation, particle.direction,
            problem.physics.optic_axes[ray.light.in_band(problem, particle.location.medium())],
            length);
      }
    }
    problem.geometry.move(particle.location, particle.direction, length);
    particle.time = fma(length, particle.medium.slowness, particle.time);
  }

  /// Passes on the share that a face transmits. Returns false if it reflects everything.
  template <class Face>
  MCSIM_INLINE bool refract(OneRay& ray, const Face& face, float index_beyond) const {
    auto& particle = ray.state;
    const Vec3<float> direction = particle.direction;
    const float cosine = face.cosine(direction);
    const Refraction<float> refraction = fresnel<Math>(particle.medium.index, index_beyond, cosine);
    particle.direction = face.redirect(direction, refraction.sine_ratio, refraction.cosine);
    float share = 1 - refraction.reflectance;
    if constexpr (Description::may_use(feature::polarisation)) {
      if (auto& light = ray.light.polarisation; used.has(feature::polarisation)) {
        share = light.template redirect<Math>(
            used.has(feature::mueller), true,
            light.template angle_to<Math>(direction, face.normal(direction)),
            fresnel_matrix<Math>(refraction, cosine, false), direction, particle.direction);
      }
    }
    particle.weight *= share;
    return refraction.cosine > 0;
  }

  /// Whether another part of the geometry stands between an exit and the lens.
  [[nodiscard]] MCSIM_INLINE bool is_hidden(const CameraView& camera, const Vec3<float>& point,
                                            const Vec3<float>& direction) const {
    if constexpr (Description::Geometry::is_stack) {
      const float lens = fma(-camera.focus, camera.place.z.z, camera.place.origin.z);
      return (lens <= problem.geometry.top) != (direction.z < 0);
    } else {
      if (problem.cameras.leap == 0) return false;

      typename Description::Geometry::template Location<float> location{};
      const Approach<float> approach =
          without_beam(problem.geometry)
              .template start<Math>(true, location, along(point, direction, problem.cameras.leap),
                                    direction);
      return approach.outside && approach.missed == 0 &&
             approach.distance < camera.distance_along<Math>(point, direction);
    }
  }

  /// `versine` is of a last scattering that the sample's ledger does not have yet.
  MCSIM_RARE void expose(const CameraView& camera, Mask<Real> mask, const Ray& ray,
                         Measured<Real> sample, Real versine) const {
    sample.past.unwritten[ledger::transfer] += versine;
    sample.at.point = ray.state.location.point();
    sample.at.direction = ray.state.direction;
    sample.at.time = ray.state.time;
    const FoundBin<Real> pixel = camera.pixel_of<Math>(mask, sample.at.point, sample.at.direction);
    sample.place = pixel.bin;
    sample.amount = Real{};
    for_each_lane(pixel.inside, [&](int lane) MCSIM_LAMBDA {
      if (!is_hidden(camera, lane_of(sample.at.point, lane), lane_of(sample.at.direction, lane)))
        set_lane(sample.amount, lane, lane_of(ray.state.weight, lane));
    });
    Meter<Real, Math>::add(problem.measures, camera.measure, false, sink, sample.amount > 0.F,
                           sample, ray.light.polarised());
  }
};

}  // namespace mcsim
