// What a source sends straight to a given point.
#pragma once

#include "core/kernel/source/beam.hpp"

namespace mcsim {

/// A ray from a source to a point, and the share of the source's particles that go that way.
struct DirectRay {
  Ray<float> ray;
  float distance;
  /// For each steradian if the rays spread at random. Otherwise only one ray meets the point, and
  /// this is for each unit of area across it.
  float density;
  bool spreads;
};

/// The parts of `vector` along the two vectors across a beam, and along its axis.
template <class Math>
MCSIM_INLINE Vec3<float> in_beam_axes(const Beam& beam, const Vec3<float>& vector) {
  return parts_along<Math>(vector, beam.across_u, beam.across_v, beam.axis);
}

/// The density of the points that `Beam::sample_spot` draws from a flat spot.
template <class Math>
MCSIM_INLINE float spot_density(const Beam& beam, float u, float v) {
  if (beam.profile != nullptr) return beam.profile->density<Math>(u, v);
  const float squared = fma(u, u, v * v);
  if (beam.spot == Spot::gaussian) return 2 / float_pi * transmission(2 * squared);
  if (beam.spot == Spot::disk) return squared <= 1 ? 1 / float_pi : 0;
  if (!(max(abs(u), abs(v)) <= 1)) return 0;
  if (beam.spot == Spot::rectangle) return 0.25F;
  const auto pixel = [](float place, std::uint32_t count) MCSIM_LAMBDA {
    return min(to_word(fma(place, 0.5F, 0.5F) * static_cast<float>(count)), count - 1);
  };
  const std::uint32_t columns = beam.pixel_columns;
  return 0.25F *
         beam.pixel_levels[pixel(v, beam.pixel_count / columns) * columns + pixel(u, columns)];
}

/// The density of the directions of a beam that spreads at random.
template <class Math>
MCSIM_INLINE float direction_density(const Beam& beam, const Vec3<float>& direction) {
  if (beam.spread == Spread::by_angles) return beam.angles->density<Math>(beam.axis, direction);
  const float cosine = dot(direction, beam.axis);
  if (beam.spread == Spread::cosine) return max(cosine, 0.F) * (1 / float_pi);
  if (beam.spread == Spread::cone) {
    const Vec3<float> chord = direction - beam.axis;  // This keeps a narrow cone precise.
    const bool is_inside = beam.cone_versine >= 2 || 0.5F * dot(chord, chord) < beam.cone_versine;
    return is_inside ? Math::divide(1 / two_pi, beam.cone_versine) : 0;
  }
  const Vec3<float> own = in_beam_axes<Math>(beam, direction);
  return max(abs(own.x), abs(own.y)) <= own.z ? Math::divide(1.F, beam.field_solid_angle) : 0;
}

/// A beam that spreads at random sends its ray from a point of its spot that is drawn. For any
/// other, the ray is traced back from the target to the spot. A pencil gives nothing.
template <class Math, class Draw>
MCSIM_INLINE DirectRay direct_ray(const Beam& beam, const Vec3<float>& target, Draw draw) {
  if (beam.spread != Spread::parallel && beam.spread != Spread::focused) {
    Vec3<float> from = beam.centre;
    if (beam.spot != Spot::point)
      from = beam.ray_from<Math>(beam.sample_spot<Math, float>(true, draw)).point;
    const Vec3<float> line = target - from;
    const float distance = Math::root(dot(line, line));
    const Vec3<float> direction = distance > 0 ? unit<Math>(line) : beam.axis;
    return {{from, direction}, distance, direction_density<Math>(beam, direction), true};
  }
  if (beam.spot == Spot::point) return {};
  const Vec3<float> own = in_beam_axes<Math>(beam, target - beam.centre);
  const float magnification = fma(-own.z, beam.convergence, 1.F);
  if (!(own.z >= 0) || magnification == 0) return {};
  const Vec3<float> at{Math::divide(own.x, magnification), Math::divide(own.y, magnification), 0};
  const Ray<float> ray = beam.ray_from<Math>(at);
  const float area = abs(dot(cross_product(beam.across_u, beam.across_v), ray.direction)) *
                     (magnification * magnification);
  return {ray, dot(target - ray.point, ray.direction),
          Math::divide(spot_density<Math>(beam, at.x, at.y), area), false};
}

}  // namespace mcsim
