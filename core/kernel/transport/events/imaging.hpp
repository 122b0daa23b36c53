// What each event does for the cameras.
#pragma once

#include <cstdint>
#include <type_traits>

#include "core/kernel/transport/camera_estimator.hpp"
#include "core/kernel/transport/events/measuring.hpp"

namespace mcsim {

template <class Track, class Kernel>
MCSIM_INLINE auto photographer_of(const Track& /*track*/, const Kernel& kernel) {
  using Sink = typename Kernel::SinkOfKernel;
  return Photographer<typename Track::Real, typename Track::Description, Sink>{
      kernel.problem, kernel.sink, {kernel.features.bits}};
}

/// Calls `work(camera, pane, wager)` for each pane of each camera, with new random numbers. They do
/// not come from the history's stream, so a camera changes no path.
template <class Track, class Kernel, class Work, class Real = typename Track::Real>
MCSIM_INLINE void for_each_pane(Track& track, const Kernel& kernel, Mask<Real> mask, Work work) {
  const Cameras& cameras = kernel.problem.cameras;
  for (std::uint32_t number = 0; number < cameras.count; ++number) {
    const CameraView& camera = cameras.all[number];
    for (std::uint32_t pane = 0; pane < camera.pane_count; ++pane) {
      set(mask, track.estimate_key, track.estimate_key + 0x9E3779B9U);
      work(camera, pane,
           Wager<Real>{track.estimate_key, to_uniform<Real>(track.estimate_key), splat<Real>(1.F)});
    }
  }
}

/// Sends estimates from light that is about to collide. Nearly all lose at roulette, so the
/// cheapest part of that comes first: the depth of the next face along the way that they would
/// roughly take.
template <class Track, class Kernel, class Real = typename Track::Real>
MCSIM_INLINE void image_collision(Track& track, const Kernel& kernel, Mask<Real> mask) {
  using Math = typename Track::Math;
  const auto& problem = kernel.problem;
  const auto& medium = track.medium;
  mask = mask && track.collisions + 1U < problem.limits.collisions;
  const auto send = [&](const CameraView& camera, std::uint32_t pane,
                        Wager<Real> wager) MCSIM_LAMBDA {
    const Vec3<Real> ahead = splat3<Real>(camera.panes[pane].ahead);
    const Real reach = EstimateRoulette::depth_for<Math>(wager.uniform) * medium.free_path;
    Mask<Real> sends = mask;
    const auto survives = [&](Real chance) MCSIM_LAMBDA {
      wager.chance *= chance;
      sends = sends && wager.uniform < wager.chance;
      return any(sends);
    };
    const auto by_depth = [&]() MCSIM_LAMBDA {
      auto location = track.location;
      const Real to_face = problem.geometry.template distance_to_face<Math>(sends, location, ahead, reach);
      return EstimateRoulette::at_depth<Math>(min(to_face, endless) * medium.attenuation);
    };
    const auto by_density = [&]() MCSIM_LAMBDA {
      const Aim<Real> aim = aim_through<Math>(problem.physics, kernel.features, camera, camera.panes[pane], sends, track.state(), medium.g_or_table, wager.key);
      return medium.absorbed_share < 1.F ? EstimateRoulette::at_density(aim.density) : Real{};
    };
    if constexpr (KeepsRoom<typename Track::Description::Geometry>) {
      // A search is dearer than the aim, and most collisions have room enough to need neither.
      sends = sends && !problem.geometry.has_room(kernel.features, track.location, ahead, reach);
      if (!any(sends) || !survives(by_density()) || !survives(by_depth())) return;
    } else {
      if (!survives(by_depth()) || !survives(by_density())) return;
    }

    CameraRay<Real, typename Track::Description> ray{track.state(), track.light()};
    ray.state.weight *= 1.F - medium.absorbed_share;
    photographer_of(track, kernel)
        .estimate(camera, pane, sends, ray, medium.g_or_table, wager,
                  measured_of(track, kernel, sends));
  };
  if (!kernel.uses(feature::replay)) for_each_pane(track, kernel, mask, send);
}

/// Sends estimates from light that has just been emitted, with equal chance in every direction.
template <class Track, class Kernel, class Real = typename Track::Real>
MCSIM_INLINE void image_emission(Track& track, const Kernel& kernel, Mask<Real> mask) {
  track.sight.begin(mask, track.location.point(), Real{}, Real{});
  if (kernel.uses(feature::replay) || !any(mask)) return;
  for_each_pane(track, kernel, mask,
                [&](const CameraView& camera, std::uint32_t pane, Wager<Real> wager) MCSIM_LAMBDA {
                  CameraRay<Real, typename Track::Description> ray{track.state(), track.light()};
                  ray.state.direction = Vec3<Real>{};
                  photographer_of(track, kernel)
                      .estimate(camera, pane, mask, ray, Real{}, wager,
                                measured_of(track, kernel, mask));
                });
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
      photographer_of(track, kernel)
          .count(camera, seen, {track.state(), track.light()}, measured_of(track, kernel, seen));
    }
  }
}

}  // namespace mcsim
