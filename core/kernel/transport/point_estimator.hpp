// The next-event estimate of the fluence at a point: the chance that what leaves a source or a
// collision flies straight there. It runs one lane at a time, since no two rays are alike.
#pragma once

#include "core/kernel/geometry/optical_depth.hpp"
#include "core/kernel/source/direct_ray.hpp"
#include "core/kernel/transport/problem.hpp"

namespace mcsim {

/// What reaches a point, for a particle of unit weight.
template <class Real>
struct Arrival {
  Real fluence;  ///< It counts weight, and not particles.
  Real energy;
  Real delay;
};

/// Estimates what one event sends to one point. Its random numbers are hashes of `key`, so a point
/// tally changes no path.
template <class Problem, class Math>
class PointEstimator {
 public:
  using Location = typename Problem::Geometry::template Location<float>;
  using Medium = typename Problem::Physics::template Medium<float>;

  MCSIM_INLINE PointEstimator(const Problem& problem, const TallyPoint& point, std::uint32_t key)
      : problem_(problem), point_(point), random_(key) {}

  /// `outcome` is the uniform that selects the kind of collision. An X-ray's afterglow depends on
  /// that, so there the estimate draws another.
  template <class Features>
  MCSIM_INLINE Arrival<float> from_collision(Features used, const Location& location,
                                             const Medium& medium, const Vec3<float>& direction,
                                             float outcome, const Afterglow<float>& glow) {
    return from_inside(location, medium, [&](const Vec3<float>& onward) MCSIM_LAMBDA {
      const Vec3<float> turn = onward - direction;
      const float versine = 0.5F * dot(turn, turn);
      Scattering<float> sent = problem_.physics.template evaluate<Math>(
          used, true, medium, location.medium(), is_xray ? random_.uniform(true) : outcome, versine,
          [&](bool mask) MCSIM_LAMBDA { return random_.uniforms(mask); });
      if constexpr (is_xray) glow.amend<Math>(sent, versine);
      return sent;
    });
  }

  /// The estimate for a neutron of an earlier generation's fission.
  MCSIM_INLINE Arrival<float> from_fission(const Location& location, const Medium& medium) {
    return from_inside(location, medium, [&](const Vec3<float>& /*onward*/) MCSIM_LAMBDA {
      return Scattering<float>{isotropic_density, 1, medium.energy};
    });
  }

  /// The estimate for a particle that is drawn anew from the source.
  MCSIM_INLINE Arrival<float> from_source() {
    const auto words = [&](bool /*mask*/) MCSIM_LAMBDA { return draw(); };
    const Mix& mix = problem_.mix;
    const float choice = to_uniform<float>(draw().x);
    const Beam beam = mix.count == 0
                          ? problem_.source
                          : mix.parts[find_interval(true, mix.starts, mix.count, choice)];
    const DistantSource* const distant = beam.distant;
    const Views& views = mix.views;
    const std::uint32_t view = views.count > 0 ? views.choose<float>(true, draw().x) : 0;
    const Vec3<float> centre =
        views.count > 0 ? views.motions[view].outer_point(beam.centre) : beam.centre;
    const PointImage image = problem_.points.template draw_image<Math>(
        point_, distant != nullptr ? point_.position : centre, draw());
    Vec3<float> target = distant != nullptr ? distant->as_seen(image.position) : image.position;
    if (views.count > 0) target = views.motions[view].own_point(target);
    auto [ray, distance, density, spreads] = direct_ray<Math>(beam, target, words);
    if (!(density > 0)) return {};

    Medium medium{};
    medium.energy = beam.energies.template sample<Math, float>(true, words);
    if constexpr (is_continuous) medium.ladder = draw().x;
    if (const BowtieView* const bowtie = beam.bowtie; is_xray && bowtie != nullptr)
      density *= bowtie->inverse_share * bowtie->passing<Math>(true, ray.direction, medium.energy);
    if (views.count > 0) ray = views.moved<float>(true, view, ray);
    float left = distance;
    float delay = 0;
    if (distant != nullptr) {
      delay = distant->fly_in(ray.point, ray.direction);
      left = dot(image.position - ray.point, ray.direction);
    }
    Location location{};
    const auto& geometry = problem_.geometry;
    const Approach<float> approach =
        geometry.template start<Math>(true, location, ray.point, ray.direction);
    const bool enters = approach.missed == 0 && approach.distance < left;
    if (!enters && !image.is_itself) return {};
    if (enters && approach.outside)
      geometry.enter(true, location,
                     geometry.template reach_face<Math>(true, location, ray.direction));

    const float inside = enters ? left - approach.distance : 0;
    load(medium, location.medium());
    const float slowness =
        problem_.source.slowness < 0 ? medium.slowness : problem_.source.slowness;
    delay = fma(inside, medium.slowness, fma(left - inside, slowness, delay));
    const float reaching = spreads
                               ? spread_and_pass(location, medium, ray.direction, distance, inside)
                               : pass(location, medium, ray.direction, inside);
    return {density * image.inverse_chance * reaching, medium.energy, delay};
  }

 private:
  static constexpr bool is_xray = Problem::Physics::particle == Particle::xray;
  static constexpr bool is_continuous =
      std::is_same_v<typename Problem::Physics, ContinuousNeutron>;

  MCSIM_INLINE Vec3<std::uint32_t> draw() { return random_.words(true); }

  MCSIM_INLINE void load(Medium& medium, std::uint32_t number) const {
    problem_.physics.template load<Math>(true, medium, number);
  }

  /// `send(direction)` gives the Scattering that way.
  template <class Send>
  MCSIM_INLINE Arrival<float> from_inside(const Location& location, Medium medium, Send send) {
    const PointImage image =
        problem_.points.template draw_image<Math>(point_, location.point(), draw());
    const Vec3<float> line = image.position - location.point();
    const float distance = Math::root(dot(line, line));
    const Vec3<float> onward = distance > 0 ? unit<Math>(line) : Vec3<float>{0, 0, 1};
    const Scattering<float> sent = send(onward);
    if (sent.share == 0) return {};
    medium.energy = sent.energy;
    if constexpr (is_continuous) load(medium, location.medium());  // Its speed has changed.
    return {sent.share * sent.density * image.inverse_chance *
                spread_and_pass(location, medium, onward, distance, distance),
            sent.energy, fma(distance, medium.slowness, sent.delay)};
  }

  /// The share that goes `distance` without a collision, at the energy of `medium`.
  [[nodiscard]] MCSIM_INLINE float pass(const Location& location, Medium medium,
                                        const Vec3<float>& direction, float distance) const {
    constexpr float opaque = 87;
    if (distance == 0) return 1;
    std::uint32_t loaded = no_medium;
    const auto attenuation = [&](bool /*mask*/, std::uint32_t number) MCSIM_LAMBDA {
      if (number != loaded) load(medium, loaded = number);
      return medium.attenuation;
    };
    const auto ray = optical_depth<Math, float>(problem_.geometry, true, location, direction,
                                                distance, attenuation, most_ray_steps, opaque);
    // What leaves a voxel grid by a gap never comes back in. The radius allows for a point on a
    // face.
    const bool is_lost = point_.is_inside && ray.exit != 0 && distance - ray.length > point_.radius;
    return ray.cut_off || is_lost ? 0 : transmission(ray.depth);
  }

  /// The same over the squared distance, of which `inside` is within the geometry.
  [[nodiscard]] MCSIM_INLINE float spread_and_pass(const Location& location, Medium medium,
                                                   const Vec3<float>& direction, float distance,
                                                   float inside) const {
    float radius = point_.radius;
    if (distance < radius) {
      // The radius suits a typical energy, and this one may have a far shorter free path.
      constexpr float most_depth = 0.2F;
      load(medium, location.medium());
      if (medium.attenuation * radius > most_depth)
        radius = Math::divide(most_depth, medium.attenuation);
    }
    if (distance >= radius)
      return Math::divide(pass(location, medium, direction, inside), distance * distance);
    const float depth = medium.attenuation * radius;
    const float mean =
        depth < 0.01F ? fma(depth, -0.5F, 1.F) : Math::divide(1.F - transmission(depth), depth);
    return Math::divide(3 * mean, radius * radius);
  }

  const Problem& problem_;
  const TallyPoint& point_;
  HashedStream<float> random_;
};

}  // namespace mcsim
