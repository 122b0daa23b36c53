// The points of point tallies as kernels see them, and their images in mirror and periodic faces.
#pragma once

#include "core/kernel/tally/tally.hpp"

namespace mcsim {

struct TallyPoint {
  Vec3<float> position;
  /// A collision within this distance scores the mean over all such places, in place of its own
  /// 1 / r^2, whose variance would be infinite (Kalos 1963).
  float radius;
  std::uint32_t first_bin;
  const TallyView* tally;  ///< Of one point, from bin 0.
};

/// The images that the two outer faces along one axis make of a point. A ray that is aimed at an
/// image reaches the point itself, since those faces turn it as they turn particles.
struct ImageAxis {
  enum class Kind : std::uint32_t { none, one_mirror, two_mirrors, periodic };

  Kind kind;
  float plane;  ///< The mirror, or the lower face.
  float width;
  float spread;  ///< Half of the images that are drawn lie within this many widths.

  /// Moves the coordinate `image` to one of its images, or leaves it. Nearer ones to `from` are
  /// likelier; `across` is the squared distance along the other axes. Returns 1 over the chance.
  template <class Math>
  MCSIM_INLINE float draw(std::uint32_t word, float from, float across, float& image) const {
    if (kind == Kind::none) return 1;
    const float uniform = min(to_uniform<float>(word), 0.999999F);
    const float mirrored = 2 * plane - image;
    if (kind == Kind::one_mirror) {
      const float own = fma(image - from, image - from, across);
      const float other = fma(mirrored - from, mirrored - from, across);
      const bool moves = uniform * (own + other) < own;
      if (moves) image = mirrored;
      return Math::divide(own + other, moves ? own : other);
    }
    // There is no end to the images, so the chances fall only as their fluence does in a void.
    const float cell = floor(Math::divide(spread * uniform, 1 - uniform) + 0.5F);
    if (cell == 0) return fma(2.F, spread, 1.F);
    const float shift = (word & 1U) != 0 ? cell : -cell;
    const bool is_turned = kind == Kind::two_mirrors && cell != 2 * floor(0.5F * cell);
    image = is_turned ? fma(shift + 1, width, mirrored) : fma(shift, width, image);
    return Math::divide(2 * (spread + cell + 0.5F) * (spread + cell - 0.5F), spread);
  }
};

/// One image of a point.
struct Image {
  Vec3<float> position;
  float inverse_chance;
  bool is_itself;
};

struct TallyPoints {
  const TallyPoint* all;
  std::uint32_t count;
  ImageAxis x, y, z;

  template <class Math>
  [[nodiscard]] MCSIM_INLINE Image draw_image(const TallyPoint& point, const Vec3<float>& from,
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
