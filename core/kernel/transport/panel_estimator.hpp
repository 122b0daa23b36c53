// The next-event estimate of an image: each collision sends rays to random points of a panel, with
// the weight that it would scatter that way and that would get through.
#pragma once

#include "core/kernel/geometry/optical_depth.hpp"
#include "core/kernel/transport/track.hpp"

namespace mcsim {

/// A photon at a collision, copied so that the track's address is never taken.
template <class Real, class Description>
struct Scatterer {
  ParticleState<Real, Description> state;
  Afterglow<Real> glow;
  Word<Real> key, view, batch_offset;
};

/// A point of a panel, as another point sees it.
template <class Real>
struct PanelPoint {
  Real u, v;
  Vec3<Real> direction;  ///< In the panel's own axes.
  Real distance;
  Real solid_angle;  ///< This one point stands for so many steradians.
};

/// Draws the sine of the angle along each side evenly. That is nearly even in solid angle, so a
/// collision right beside the panel has no great weight. `from` is in the panel's own axes.
template <class Math, class Real>
MCSIM_INLINE PanelPoint<Real> draw_panel_point(const PanelView& panel, const Vec3<Real>& from,
                                               Real first, Real second) {
  struct Side {
    Real offset, reach, range;
  };
  const auto along_side = [](float half, Real foot, Real height, Real uniform) MCSIM_LAMBDA {
    const auto sine = [&](Real offset) MCSIM_LAMBDA {
      return Math::divide(offset, Math::root(fma(offset, offset, height * height)));
    };
    const Real low = -half - foot, high = half - foot;
    const Real least = sine(low), range = sine(high) - least, drawn = fma(uniform, range, least);
    const Real tangent = Math::divide(drawn, Math::root(max(fma(-drawn, drawn, 1.F), 1e-14F)));
    const Real offset = min(max(height * tangent, low), high);
    return Side{offset, Math::root(fma(offset, offset, height * height)), range};
  };
  const Real height = max(abs(from.z), 1e-6F * panel.half_width);
  const Side u = along_side(panel.half_width, from.x, height, first);
  const Side v = along_side(panel.half_height, from.y, u.reach, second);
  return {from.x + u.offset, from.y + v.offset,
          Vec3<Real>{u.offset, v.offset, copysign(height, -from.z)} *
              Math::divide(splat<Real>(1.F), v.reach),
          v.reach, Math::divide(u.range * v.range * u.reach, height)};
}

/// The share of photons of that energy that go `distance` without a collision. Where Woodcock's
/// method is used, neighbouring media seldom agree, and it is estimated by ratio tracking.
template <class Math, class Real, class Kernel, class Location>
MCSIM_INLINE Real ray_survival(const Kernel& kernel, Mask<Real> mask, const Location& location,
                               const Vec3<Real>& direction, Real distance, Real energy,
                               HashedStream<Real>& random) {
  const auto& problem = kernel.problem;
  const bool by_ratios = kernel.uses(feature::woodcock);
  auto attenuation = by_medium<Real>([&](Mask<Real> lanes, Word<Real> medium) MCSIM_LAMBDA {
    return problem.physics.attenuation(lanes, medium, energy);
  });
  constexpr float opaque = 87;
  const auto ray = optical_depth<Math, Real>(
      problem.geometry, mask, location, direction, distance,
      [&](Mask<Real> lanes, Word<Real> medium)
          MCSIM_LAMBDA { return by_ratios ? Real{} : attenuation(lanes, medium); },
      most_ray_steps, opaque, false);
  Real share = transmission(ray.depth);
  if constexpr ((Kernel::possible & feature::woodcock) != 0) {
    if (!by_ratios) return share;
    // With some room above the majorant, no ray is stopped outright.
    const Real rate = 1.5F * attenuation(mask, splat<Word<Real>>(problem.physics.majorant));
    const Real step = Math::divide(splat<Real>(1.F), max(rate, 1 / endless));
    for (Real travelled{};;) {
      travelled = fma(-Math::log(random.uniform(mask)), step, travelled);
      mask = mask && travelled < ray.length && share > 1e-30F;
      if (!any(mask)) break;
      const Word<Real> medium = medium_within<Math, Real>(
          problem.geometry, mask, along(location.point(), direction, travelled));
      set(mask, share, share * fma(-attenuation(mask, medium), step, 1.F));
    }
  }
  return share;
}

template <class Real, class Description, class Kernel>
MCSIM_INLINE void send_ray(const Kernel& kernel, const PanelView& panel, Mask<Real> mask,
                           const Scatterer<Real, Description>& from, HashedStream<Real>& random) {
  using Math = typename Description::Math;
  const auto& problem = kernel.problem;
  const auto& photon = from.state;
  RigidFrame<Real> place{};
  gather(mask, place, panel.places, panel.follows ? from.view : Word<Real>{});
  const Vec3<Real> u = random.uniforms(mask);
  const PanelPoint<Real> target =
      draw_panel_point<Math>(panel, place.own_point(photon.location.point()), u.x, u.y);
  const Vec3<Real> onward = place.outer_vector(target.direction), turn = onward - photon.direction;
  const Real versine = 0.5F * dot(turn, turn);
  Scattering<Real> sent = problem.physics.template evaluate<Math>(
      kernel.features, mask, photon.medium, photon.location.medium(), u.z, versine,
      [&](Mask<Real> drawing) MCSIM_LAMBDA { return random.uniforms(drawing); });
  from.glow.template amend<Math>(sent, versine);

  Real amount = photon.weight * sent.share * sent.density * target.solid_angle;
  const Word<Real> kind =
      photon.collisions == 0U ? sent.kind : splat<Word<Real>>(scatter_kind::multiple);
  FoundBin<Real> found{
      from.batch_offset + panel.first_bin + kind * panel.kind_stride,
      mask && amount > 0.F &&
          fma(target.distance, photon.medium.slowness, photon.time) <= problem.limits.time};
  found.add_even(panel.u, min(max(target.u, panel.u.from), panel.u.to));
  found.add_even(panel.v, min(max(target.v, panel.v.from), panel.v.to));
  found.add(panel.energy, panel.energy.table != nullptr, sent.energy);
  mask = found.inside;
  if (panel.counts_particles)
    amount *= Math::divide(splat<Real>(problem.physics.mean_energy), sent.energy);
  if (panel.signal != nullptr) amount *= on_curve(mask, panel.signal, sent.energy);
  if (panel.grid_height > 0 || panel.scintillator != nullptr) {
    amount *= panel.stops<Math>(panel.paths<Math>(target.u, target.direction),
                                panel.matter(mask, sent.energy),
                                [](Real depth) MCSIM_LAMBDA { return transmission(depth); });
  }
  const Real quanta = amount * (panel.quanta_per_weight / static_cast<float>(problem.panels.rays));
  const Real share = ray_survival<Math>(kernel, mask, photon.location, onward, target.distance,
                                        sent.energy, random);
  kernel.sink.add_floor(mask, found.bin, fma(quanta, share, random.uniform(mask)));
}

template <class Real, class Description, class Kernel>
MCSIM_APART void send_to_panels(const Kernel& kernel, Mask<Real> mask,
                                const Scatterer<Real, Description>& from) {
  const Panels& panels = kernel.problem.panels;
  HashedStream<Real> random(from.key);
  for (std::uint32_t ray = 0; ray < panels.count * panels.rays; ++ray)
    send_ray(kernel, panels.all[ray / panels.rays], mask, from, random);
}

}  // namespace mcsim
