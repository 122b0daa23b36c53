// Spots that are not lit evenly all over: rings, stripes, arrays of pencils and maps of voxels.
#pragma once

#include "core/kernel/math/vec3.hpp"

namespace mcsim {

/// A cosine over a rectangle whose sides run from 0 to 1. All its numbers are in turns.
struct PlaneWave {
  float along_u, along_v, phase;

  template <class Math, class Real>
  [[nodiscard]] MCSIM_INLINE Real at(Real u, Real v) const {
    return angle_of_turns<Math>(fma(u, along_u, fma(v, along_v, phase))).cosine;
  }
};

/// An entry of Walker's alias table over the voxels that emit.
struct VoxelChoice {
  float keep;
  std::uint32_t voxel, other;
};

/// Like every spot, it gives points from -1 to 1 along each of a beam's three vectors across.
struct SpotProfile {
  enum class Kind : std::int32_t { ring, stripes, pencils, voxels };

  Kind kind;
  float inner_squared;               ///< A ring's inner radius over its outer, squared.
  float sector_start, sector_width;  ///< In turns.
  Vec3<float> sector_middle;         ///< The direction of the sector's middle, in the spot's plane.
  float sector_cosine;               ///< The cosine of half the sector's width.
  PlaneWave wave, cross_wave;
  float depth;
  float inverse_mean;          ///< 1 over the mean of the stripes' `brightness`.
  Vec3<std::uint32_t> counts;  ///< How many pencils or voxels lie along each vector.
  const VoxelChoice* choices;
  std::uint32_t choice_count;

  template <class Math, class Real, class Draw>
  [[nodiscard]] MCSIM_INLINE Vec3<Real> sample(Mask<Real> mask, Draw draw) const {
    Vec3<Real> u = to_uniforms<Real>(draw(mask));
    if (kind == Kind::ring) return in_ring<Math>(u.x, u.y);
    if (kind == Kind::pencils) return {pencil(u.x, counts.x), pencil(u.y, counts.y), Real{}};
    if (kind == Kind::voxels) {
      u = in_voxel<Real>(mask, draw(mask), u);
    } else {
      while (true) {
        mask = mask && u.z * (1.F + depth) > brightness<Math>(u.x, u.y);
        if (!any(mask)) break;
        set(mask, u, to_uniforms<Real>(draw(mask)));
      }
    }
    return {fma(2.F, u.x, -1.F), fma(2.F, u.y, -1.F), fma(2.F, u.z, -1.F)};
  }

  /// The density of those points, for a ring or stripes.
  template <class Math>
  [[nodiscard]] MCSIM_INLINE float density(float u, float v) const {
    if (kind == Kind::stripes) {
      const float level = brightness<Math>(fma(u, 0.5F, 0.5F), fma(v, 0.5F, 0.5F));
      return max(abs(u), abs(v)) <= 1 ? 0.25F * inverse_mean * max(level, 0.F) : 0;
    }
    const float squared = fma(u, u, v * v);
    const bool in_sector = sector_width >= 1 || dot(Vec3<float>{u, v, 0}, sector_middle) >=
                                                    sector_cosine * Math::root(squared);
    return in_sector && squared >= inner_squared && squared <= 1
               ? Math::divide(1 / float_pi, (1 - inner_squared) * sector_width)
               : 0;
  }

 private:
  template <class Math, class Real>
  [[nodiscard]] MCSIM_INLINE Real brightness(Real u, Real v) const {
    return fma(wave.at<Math>(u, v) * cross_wave.at<Math>(u, v), depth, 1.F);
  }

  template <class Math, class Real>
  [[nodiscard]] MCSIM_INLINE Vec3<Real> in_ring(Real outward, Real around) const {
    const Real radius = Math::root(fma(outward, 1.F - inner_squared, inner_squared));
    const Azimuth<Real> azimuth = angle_of_turns<Math>(fma(around, sector_width, sector_start));
    return {radius * azimuth.cosine, radius * azimuth.sine, Real{}};
  }

  /// The first and the last stand at the rectangle's ends, and a lone one in its middle.
  template <class Real>
  static MCSIM_INLINE Real pencil(Real uniform, std::uint32_t count) {
    if (count == 1) return Real{};
    const auto last = static_cast<float>(count - 1);
    return fma(min(floor(uniform * (last + 1)), last), 2.F, -last) / last;
  }

  /// Takes `within` to a voxel that is drawn, where the whole map runs from 0 to 1.
  template <class Real>
  [[nodiscard]] MCSIM_INLINE Vec3<Real> in_voxel(Mask<Real> mask, const Vec3<Word<Real>>& words,
                                                 Vec3<Real> within) const {
    for_each_lane(mask, [&](int lane) MCSIM_LAMBDA {
      // One word would not choose evenly among many millions of entries.
      const std::uint64_t count = choice_count;
      const VoxelChoice choice =
          choices[(count * lane_of(words.x, lane) + (count * lane_of(words.y, lane) >> 32)) >> 32];
      const bool keeps = to_uniform<float>(lane_of(words.z, lane)) <= choice.keep;
      const std::uint32_t voxel = keeps ? choice.voxel : choice.other, row = voxel / counts.x;
      const auto place = [](std::uint32_t index, float part, std::uint32_t all) MCSIM_LAMBDA {
        return (static_cast<float>(index) + part) / static_cast<float>(all);
      };
      const Vec3<float> part = lane_of(within, lane);
      set_lane(within, lane,
               {place(voxel % counts.x, part.x, counts.x), place(row % counts.y, part.y, counts.y),
                place(row / counts.y, part.z, counts.z)});
    });
    return within;
  }
};

}  // namespace mcsim
