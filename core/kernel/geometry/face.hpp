// What the history loop asks of every geometry.
//
//   Location             where a history is: point(), and the number of its medium()
//   Face              the medium() beyond, its `kind`, the cosine() of a direction to its normal,
//                     and redirect(direction, scale along the face, new cosine: negative to go
//                     back)
//   start             places a new ray: inside, or in the surroundings at the first face it meets
//   distance_to_face  which may be anything above `reach` if there is no face that near
//   move
//   inner_point       a place's point, kept far enough inside its region for bins to agree
//   reach_face        puts a history that has flown that distance exactly on the face
//   enter             takes it through
//   is_stack          whether exits count as reflected and transmitted, or as escaped
//   features          those of feature::particular that it has code for
#pragma once

#include "core/kernel/math/features.hpp"
#include "core/kernel/math/lanes.hpp"

namespace mcsim {

/// The bits of a face's kind. With none set, it is a plain face between two regions.
namespace face {
inline constexpr std::uint32_t leaves = 1;  ///< The surroundings are beyond it.
inline constexpr std::uint32_t top = 2;     ///< Its outward normal is -z.
inline constexpr std::uint32_t bottom = 4;  ///< Its outward normal is +z.
inline constexpr std::uint32_t absorbs = 8;
inline constexpr std::uint32_t mirrors = 16;
inline constexpr std::uint32_t wraps = 32;
}  // namespace face

/// The kinds of the two outer faces along one axis.
struct OuterFaces {
  std::uint32_t low, high;
};

/// How a newly emitted ray stands to the geometry.
template <class Real>
struct Approach {
  Real distance;       ///< Flown through the surroundings to the first face.
  Mask<Real> outside;  ///< Starts in the surroundings.
  Word<Real> missed;   ///< If it never meets a face, the kind of one that it might have left by.
};

/// From between two planes to the one ahead; infinite along them, and never negative, even where
/// rounding has put the position just beyond.
template <class Math, class Real>
MCSIM_INLINE Real distance_to_exit(Real low, Real high, Real position, Real direction) {
  const Real gap = (direction > 0.F ? high : low) - position;
  return Math::divide(max(abs(gap), 1 / endless), abs(direction));
}

}  // namespace mcsim
