// Where the rays of one source start, and which way they go.
#pragma once

#include "core/kernel/geometry/compound.hpp"
#include "core/kernel/source/bowtie.hpp"
#include "core/kernel/source/distant.hpp"
#include "core/kernel/source/launch_angles.hpp"
#include "core/kernel/source/spectrum.hpp"

namespace mcsim {

enum class Spot : std::int32_t { point, disk, gaussian, rectangle, pattern, ball };
enum class Spread : std::int32_t { parallel, focused, cone, cosine, collimated, by_angles };

template <class Real>
struct Ray {
  Vec3<Real> point, direction;
};

/// An entry of Walker's alias table: each pixel is drawn equally often, and then perhaps swapped.
template <class Real>
struct PixelChoice {
  Real keep;  ///< The chance of keeping the first.
  Real column, row, other_column, other_row;
};

/// A volume that is no simple spot. Points are drawn in a box around it until one is inside.
struct SourceShape {
  Compound compound;  ///< About the box's centre, and along its axes.
  Vec3<float> half;   ///< Half the lengths of the box's sides.
};

/// Every source is a spot, which gives a position, and a spread, which gives a direction. One
/// structure serves them all, and chooses at run time: a history is born only once, so a new kind
/// of source needs no kernel of its own.
struct Beam {
  Vec3<float> centre, axis;
  /// A centre that is very near a face has been moved clear of it, so that a ray's region is found
  /// on the right side. This then takes the ray back to where it belongs.
  Vec3<float> way_back;
  /// From the centre to the spot's edge. The third is zero unless the spot is a volume. For a
  /// collimated beam, from the axis to the edges of its field at a unit distance.
  Vec3<float> across_u, across_v, across_w;
  Spot spot;
  Spread spread;
  float cone_versine;  ///< 1 - cos of the half angle: 2 for all directions.
  float convergence;   ///< 1 / the distance to the focus.
  const PixelChoice<float>* pixels;
  std::uint32_t pixel_count;
  float pixel_width, pixel_height;  ///< In units in which the whole pattern spans 2.
  /// For point tallies, which light has none of: each pixel's brightness over the mean, row by row.
  const float* pixel_levels;
  std::uint32_t pixel_columns;
  float field_solid_angle;  ///< Only a collimated beam has one.
  bool enters_directly;
  /// The time for a unit length on the way to the first face; if negative, that of the
  /// surroundings.
  float slowness;
  EnergyTable energies;
  /// If not null, all the above is along its axes and about its position. Only a part of a Mix can
  /// be distant, which keeps doubles out of the kernels for one beam.
  const DistantSource* distant;
  /// These too are null unless it is a part of a Mix.
  const SourceShape* shape;
  const BowtieView* bowtie;
  const SpotProfile* profile;
  const LaunchAngles* angles;  ///< For Spread::by_angles.
  /// The skew of a focused beam's rays: their slope about the axis, for a unit distance from it.
  /// It is 0 unless the beam is a part of a Mix.
  float twist;

  /// A point of the spot, from -1 to 1 along each of the three vectors across it.
  template <class Math, class Real, bool MayBePart = true, class Draw>
  [[nodiscard]] MCSIM_INLINE Vec3<Real> sample_spot(Mask<Real> mask, Draw draw) const {
    if (MayBePart && profile != nullptr) return profile->sample<Math, Real>(mask, draw);
    Vec3<Real> point{};
    do {
      set(mask, point, sample_simple_spot<Math, Real>(mask, draw));
      if (!MayBePart || shape == nullptr) break;
      Real gap{};
      for_each_lane(mask, [&](int lane) MCSIM_LAMBDA {
        set_lane(gap, lane,
                 gap_to<Math>(shape->compound, product(lane_of(point, lane), shape->half), 0));
      });
      mask = mask && gap > 0.F;
    } while (any(mask));
    return point;
  }

  template <class Math, class Real, class Draw>
  [[nodiscard]] MCSIM_INLINE Vec3<Real> sample_simple_spot(Mask<Real> mask, Draw draw) const {
    const Vec3<Real> u = to_uniforms<Real>(draw(mask));
    const Vec3<Real> cube{fma(2.F, u.x, -1.F), fma(2.F, u.y, -1.F), fma(2.F, u.z, -1.F)};
    if (spot == Spot::rectangle) return cube;
    if (spot == Spot::pattern) {
      PixelChoice<Real> pixel{};
      gather(mask, pixel, pixels, high_product(draw(mask).x, pixel_count));
      const Mask<Real> keeps = u.z < pixel.keep;
      return {fma((keeps ? pixel.column : pixel.other_column) + u.x, pixel_width, -1.F),
              fma((keeps ? pixel.row : pixel.other_row) + u.y, pixel_height, -1.F), Real{}};
    }
    const Azimuth<Real> azimuth = Math::azimuth(u.y);
    Real squared = u.x;
    // A Gaussian's intensity is exp(-2 r^2), with r in waists.
    if (spot == Spot::gaussian) squared = abs(-0.5F * Math::log(u.x));
    if (spot == Spot::ball) squared = fma(-cube.z, cube.z, 1.F);
    const Real radius = Math::root(squared);
    const Vec3<Real> point{radius * azimuth.cosine, radius * azimuth.sine, cube.z};
    if (spot != Spot::ball) return point;
    // The largest of three uniforms has the density 3 r^2.
    const Vec3<Real> more = to_uniforms<Real>(draw(mask));
    return point * max(max(more.x, more.y), more.z);
  }

  template <class Math, class Real>
  [[nodiscard]] MCSIM_INLINE Vec3<Real> sample_direction(Real polar_uniform,
                                                         Real azimuth_uniform) const {
    // By the cosine law, the squared sine is uniform.
    const Real versine = spread == Spread::cosine
                             ? Math::divide(polar_uniform, 1.F + Math::root(1.F - polar_uniform))
                             : polar_uniform * cone_versine;
    return deflect<Math>(splat3<Real>(axis), versine, Math::azimuth(azimuth_uniform));
  }

  /// Even in solid angle: a point of the field is kept in proportion to its cosine cubed.
  template <class Math, class Real, class Draw>
  MCSIM_INLINE void collimate(Mask<Real> mask, Draw draw, Vec3<Real>& direction) const {
    while (any(mask)) {
      const Vec3<Real> u = to_uniforms<Real>(draw(mask));
      const Vec3<Real> aim = along(along(splat3<Real>(axis), across_u, fma(2.F, u.x, -1.F)),
                                   across_v, fma(2.F, u.y, -1.F));
      const Real cosine = Math::divide(splat<Real>(1.F), Math::root(dot(aim, aim)));
      set(mask, direction, aim * cosine);
      mask = mask && u.z > cosine * cosine * cosine;
    }
  }

  /// The ray from a point of the spot, as `sample_spot` gives it, before any random spread.
  template <class Math, class Real, bool MayBePart = false>
  [[nodiscard]] MCSIM_INLINE Ray<Real> ray_from(const Vec3<Real>& at) const {
    const Vec3<Real> offset =
        along(along(along(Vec3<Real>{}, across_u, at.x), across_v, at.y), across_w, at.z);
    Ray<Real> ray{along(splat3<Real>(centre), offset, splat<Real>(1.F)), splat3<Real>(axis)};
    if (MayBePart && twist != 0)
      ray.direction =
          along(ray.direction, cross_product(ray.direction, offset), splat<Real>(twist));
    if (spread == Spread::focused)
      ray.direction = unit<Math>(along(ray.direction, offset, splat<Real>(-convergence)));
    return ray;
  }

  /// `draw(mask)` gives a Vec3 of random words in the lanes of `mask`.
  template <class Math, class Real, bool MayBePart = true, class Draw>
  MCSIM_INLINE Ray<Real> emit(Mask<Real> mask, Draw draw) const {
    Ray<Real> ray{splat3<Real>(centre), splat3<Real>(axis)};
    if (spot != Spot::point)
      ray = ray_from<Math, Real, MayBePart>(sample_spot<Math, Real, MayBePart>(mask, draw));
    if (spread == Spread::cone || spread == Spread::cosine) {
      const Vec3<Real> u = to_uniforms<Real>(draw(mask));
      ray.direction = sample_direction<Math>(u.x, u.y);
    }
    if (spread == Spread::collimated) collimate<Math>(mask, draw, ray.direction);
    if (MayBePart && spread == Spread::by_angles)
      ray.direction = angles->sample<Math>(mask, axis, to_uniforms<Real>(draw(mask)));
    return ray;
  }
};

}  // namespace mcsim
