// The points of point tallies as kernels see them, and their images in mirror and periodic faces.
#pragma once

#include "core/kernel/math/mix_bits.hpp"
#include "core/kernel/tally/tally.hpp"

namespace mcsim {

struct TallyPoint {
  Vec3<float> position;
  /// A collision within this distance scores the mean over all such places, in place of its own
  /// 1 / r^2, whose variance would be infinite (Kalos 1963).
  float radius;
  bool is_inside;  ///< It lies within the geometry, so nothing that has left can reach it.
  std::uint32_t first_bin;
  const TallyView* tally;  ///< It has the bins of one point, from bin 0.
};

/// The images that the two outer faces along one axis make of a point. A ray that is aimed at an
/// image reaches the point itself, since those faces turn it as they turn particles.
struct ImageAxis {
  bool has_mirror[2];  ///< Low, then high.
  float planes[2];
  float period;  ///< The images repeat after this distance. It is 0 if they do not.
  float spread;  ///< Half of the images that are drawn lie within this many periods.

  /// Moves the coordinate `image` to one of its images, or leaves it. Nearer ones to `from` are
  /// likelier; `across` is the squared distance along the other axes. Returns 1 over the chance.
  template <class Math>
  MCSIM_INLINE float draw(std::uint32_t word, float from, float across, float& image) const {
    float factor = 1;
    if (has_mirror[0] || has_mirror[1]) {
      const bool is_high =
          has_mirror[1] && (!has_mirror[0] || image + from > planes[0] + planes[1]);
      const float mirrored = 2 * (is_high ? planes[1] : planes[0]) - image;
      const float own = fma(image - from, image - from, across);
      const float other = fma(mirrored - from, mirrored - from, across);
      const bool moves = min(to_uniform<float>(word), 0.999999F) * (own + other) < own;
      if (moves) image = mirrored;
      factor = Math::divide(own + other, moves ? own : other);
    }
    if (period == 0) return factor;
    // There is no end to the images, so the chances fall only as their fluence does in a void.
    word = mix_bits(word);
    const float uniform = min(to_uniform<float>(word), 0.999999F);
    const float cell = floor(Math::divide(spread * uniform, 1 - uniform) + 0.5F);
    const float nearest = floor(Math::divide(from - image, period) + 0.5F);
    image = fma(nearest + ((word & 1U) != 0 ? cell : -cell), period, image);
    if (cell == 0) return factor * fma(2.F, spread, 1.F);
    return factor * Math::divide(2 * (spread + cell + 0.5F) * (spread + cell - 0.5F), spread);
  }
};

/// One image of a point.
struct PointImage {
  Vec3<float> position;
  float inverse_chance;
  bool is_itself;
};

struct TallyPoints {
  const TallyPoint* all;
  std::uint32_t count;
  ImageAxis x, y, z;

  template <class Math>
  [[nodiscard]] MCSIM_INLINE PointImage draw_image(const TallyPoint& point, const Vec3<float>& from,
                                                   const Vec3<std::uint32_t>& words) const {
    Vec3<float> image = point.position;
    const auto across = [&](float a, float b) MCSIM_LAMBDA {
      return fma(a, a, fma(b, b, point.radius * point.radius));
    };
    float factor =
        x.draw<Math>(words.x, from.x, across(image.y - from.y, image.z - from.z), image.x);
    factor *= y.draw<Math>(words.y, from.y, across(image.x - from.x, image.z - from.z), image.y);
    factor *= z.draw<Math>(words.z, from.z, across(image.x - from.x, image.y - from.y), image.z);
    const Vec3<float> moved = image - point.position;
    return {image, factor, dot(moved, moved) == 0};
  }
};

}  // namespace mcsim
