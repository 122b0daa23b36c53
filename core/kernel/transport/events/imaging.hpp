// What each event does for the cameras.
#pragma once

#include <cstdint>

#include "core/kernel/transport/camera_estimator.hpp"
#include "core/kernel/transport/events/measuring.hpp"

namespace mcsim {

/// From one estimate's key to the next: the golden share of a turn, and even. The keys are not the
/// history's stream, so a camera changes no path.
inline constexpr std::uint32_t key_step = 0x9E3779BAU;

template <class Track, class Kernel>
MCSIM_INLINE auto camera_estimator_of(const Track& /*track*/, const Kernel& kernel) {
  using Sink = typename Kernel::SinkOfKernel;
  return CameraEstimator<typename Track::Real, typename Track::Description, Sink>{
      kernel.problem, kernel.sink, {kernel.features.bits}};
}

/// Does rare work that needs many registers and does not change the track. Left to itself, a GPU's
/// compiler would find them by spilling at every collision. So the track waits in memory meanwhile.
template <class Track, class Work>
MCSIM_INLINE void set_aside([[maybe_unused]] Track& track, Work work) {
#if defined(__CUDACC_RTC__)
  Track kept = track;
  Track* place = &kept;
  asm volatile("" : "+l"(place) : : "memory");
  work();
  asm volatile("" : "+l"(place) : : "memory");
  track = *place;
#else
  work();
#endif
}

/// Whether an estimate along `ahead` may win the first round of its roulette, with this uniform.
template <class Track, class Kernel, class Real = typename Track::Real>
MCSIM_INLINE Mask<Real> is_shallow(const Track& track, const Kernel& kernel, Mask<Real> mask,
                                   const Vec3<float>& ahead, Real uniform) {
  using Math = typename Track::Math;
  const auto& geometry = kernel.problem.geometry;
  if constexpr (KeepsRoom<typename Track::Description::Geometry>) {
    const Real reach = EstimateRoulette::depth_for<Math>(uniform) * track.medium.free_path;
    return !geometry.has_room(kernel.features, track.location, splat3<Real>(ahead), reach);
  } else {
    auto location = track.location;
    const Real to_face = geometry.template distance_to_face<Math>(
        mask, location, splat3<Real>(ahead), splat<Real>(endless));
    return EstimateRoulette::may_win(min(to_face, endless) * track.medium.attenuation, uniform);
  }
}

/// Holds back the few lanes at a collision whose estimates are worth a closer look, and returns the
/// others. A held lane sends them with others of its team, and then comes to the same collision by
/// a flight of no length. The low bit of its key says that it has been held.
template <class Track, class Kernel, class Real = typename Track::Real>
MCSIM_INLINE Mask<Real> hold_for_cameras(Track& track, const Kernel& kernel, Mask<Real> mask) {
  const Cameras& cameras = kernel.problem.cameras;
  if (cameras.ahead_count == 0 || kernel.uses(feature::replay)) return mask;
  const Word<Real> key = track.estimate_key;
  const Real uniform = to_uniform<Real>(key);
  Mask<Real> held = is_shallow(track, kernel, mask, cameras.first_ahead, uniform);
  for (std::uint32_t number = 1; number < cameras.ahead_count; ++number)
    held = held || is_shallow(track, kernel, mask, cameras.aheads[number], uniform);
  held = held && mask && !has(key, 1U);
  set(held, track.stage, stage::before_camera);
  set(held, track.free_paths, 0.F);

  set(mask, track.estimate_key, held ? key | 1U : (key & ~1U) + key_step);
  return mask && !held;
}

/// Has light that was just emitted, with equal chance in every direction, send estimates.
template <class Track, class Kernel, class Real = typename Track::Real>
MCSIM_INLINE void hold_emitted(Track& track, const Kernel& kernel, Mask<Real> mask) {
  track.sight.begin(mask, track.location.point(), Real{}, Real{});
  set(mask, track.estimate_key, track.estimate_key + key_step);
  if (!kernel.uses(feature::replay)) set(mask, track.stage, stage::before_camera);
}

/// Sends estimates through one pane, from the lanes that win the second round of the roulette.
template <class Track, class Kernel, class Real = typename Track::Real>
MCSIM_INLINE void send_through(Track& track, const Kernel& kernel, Mask<Real> mask,
                               const CameraView& camera, std::uint32_t pane) {
  const Mask<Real> is_emitted = track.free_paths > 0.F;
  const Real phase = is_emitted ? Real{} : track.medium.g_or_table;
  const Aim<Real> aim = aim_through<typename Track::Math, Real>(kernel, camera, camera.panes[pane],
                                                                mask, track, phase);
  const Real uniform = to_uniform<Real>(track.estimate_key);
  mask = mask && uniform < EstimateRoulette::at_density(aim.density);
  if (!rarely(mask)) return;
  set_aside(track, [&]() MCSIM_LAMBDA {
    CameraRay<Real, typename Track::Description> ray{track.state(), track.light()};
    set(!is_emitted, ray.state.weight, track.weight * (1.F - track.medium.absorbed_share));
    camera_estimator_of(track, kernel)
        .estimate(camera, pane, mask, is_emitted, ray, aim, uniform,
                  measured_of(track, kernel, mask));
  });
}

/// Sends the estimates of the lanes that have been held, and lets them fly on.
template <class Track, class Kernel, class Real = typename Track::Real>
MCSIM_INLINE void send_estimates(Track& track, const Kernel& kernel) {
  if constexpr (Track::template may_use<feature::cameras>) {
    Mask<Real> mask = track.stage == stage::before_camera;
    if (!kernel.uses(feature::cameras) || !any(mask)) return;
    set(mask, track.stage, stage::flying);
    const Mask<Real> scatters = track.medium.absorbed_share < 1.F &&
                                track.collisions + 1U < kernel.problem.limits.collisions;
    mask = mask && (track.free_paths > 0.F || scatters);
    const Cameras& cameras = kernel.problem.cameras;
    for (std::uint32_t number = 0; number < cameras.count; ++number) {
      for (std::uint32_t pane = 0; pane < cameras.all[number].pane_count; ++pane)
        send_through(track, kernel, mask, cameras.all[number], pane);
    }
  }
}

/// Offers light that has left the geometry to each camera.
template <class Track, class Kernel, class Real = typename Track::Real>
MCSIM_INLINE void image_exit(Track& track, const Kernel& kernel, Mask<Real> mask) {
  const Cameras& cameras = kernel.problem.cameras;
  for (std::uint32_t number = 0; number < cameras.count && !kernel.uses(feature::replay);
       ++number) {
    const CameraView& camera = cameras.all[number];
    const Mask<Real> seen =
        camera.pixel_of<typename Track::Math>(mask, track.location.point(), track.direction).inside;
    if (rarely(seen)) {
      set_aside(track, [&]() MCSIM_LAMBDA {
        camera_estimator_of(track, kernel)
            .count(camera, seen, {track.state(), track.light()}, measured_of(track, kernel, seen));
      });
    }
  }
}

}  // namespace mcsim
