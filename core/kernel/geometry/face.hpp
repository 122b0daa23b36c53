// What transport asks of every geometry, and the kinds of face that a ray can meet.
#pragma once

#include <concepts>

#include "core/kernel/math/assert.hpp"
#include "core/kernel/math/features.hpp"
#include "core/kernel/math/vec3.hpp"

namespace mcsim {

/// The bits of a face's kind. With none set, it is a plain face between two regions.
namespace face {
inline constexpr std::uint32_t leaves = 1;    ///< The surroundings are beyond it.
inline constexpr std::uint32_t top = 2;       ///< Its outward normal is -z.
inline constexpr std::uint32_t bottom = 4;    ///< Its outward normal is +z.
inline constexpr std::uint32_t absorbs = 8;   ///< It reflects nothing; `leaves` is set too.
inline constexpr std::uint32_t mirrors = 16;  ///< It reflects everything.
inline constexpr std::uint32_t wraps = 32;    ///< It is periodic, and leads to the opposite side.
/// It reflects by Lambert's law; `mirrors` is set too.
inline constexpr std::uint32_t diffuses = 64;
}  // namespace face

/// The kind of a flat face that has the surroundings beyond it, by its outward normal.
template <class Real>
MCSIM_INLINE Word<Real> leaving_by(const Vec3<Real>& normal) {
  Word<Real> kind = splat<Word<Real>>(face::leaves);
  const Mask<Real> is_level = abs(normal.x) + abs(normal.y) < 1e-6F;
  set(is_level && normal.z < 0.F, kind, face::leaves | face::top);
  set(is_level && normal.z > 0.F, kind, face::leaves | face::bottom);
  return kind;
}

/// The points x with normal . x <= level are behind it.
template <class Real>
struct FacePlane {
  Vec3<Real> normal;
  Real level;

  /// Positive behind the plane.
  [[nodiscard]] MCSIM_INLINE Real gap(const Vec3<Real>& point) const {
    return fma(-normal.x, point.x, fma(-normal.y, point.y, fma(-normal.z, point.z, level)));
  }
};

/// The kinds of the two outer faces along one axis.
struct OuterFaces {
  std::uint32_t low, high;
};

/// Stands for the medium at a point that is outside the geometry.
inline constexpr std::uint32_t no_medium = ~0U;

/// How a newly emitted ray stands to the geometry.
template <class Real>
struct Approach {
  Real distance;       ///< Flown through the surroundings to the first face.
  Mask<Real> outside;  ///< Starts in the surroundings.
  Word<Real> missed;   ///< If it never meets a face, the kind of one that it might have left by.
};

/// Where a history is. Every member is one word in each lane, since tracks copy it word by word.
template <class Type, class Real>
concept GeometryLocation = requires(const Type location) {
  // Its point, in the kernel's coordinates.
  { location.point() } -> std::same_as<Vec3<Real>>;
  // The number of the medium there.
  { location.medium() } -> std::same_as<Word<Real>>;
};

/// A face that a ray has reached. It need not part two media: a geometry may stop a ray anywhere to
/// look again. `direction` is that of the ray.
template <class Type, class Real>
concept GeometryFace = requires(const Type face, Vec3<Real> direction, Real real) {
  // The bits of namespace `face` that it has.
  { face.kind } -> std::convertible_to<Word<Real>>;
  // The number of the medium beyond it.
  { face.medium() } -> std::same_as<Word<Real>>;
  // Its unit normal, on the side that the direction heads for.
  { face.normal(direction) } -> std::same_as<Vec3<Real>>;
  // The direction's cosine to that normal, from 0 to 1.
  { face.cosine(direction) } -> std::same_as<Real>;
  // A new direction, from a scale for its part along the face and a new cosine, which is negative
  // to go back.
  { face.redirect(direction, real, real) } -> std::same_as<Vec3<Real>>;
};

/// What a GeometryFace has if its normal can point any way.
template <class Real>
struct SlantedFace {
  Vec3<Real> onward;  ///< The unit normal, on the side that the history was heading for.

  [[nodiscard]] MCSIM_INLINE Vec3<Real> normal(const Vec3<Real>& direction) const {
    return onward * (dot(direction, onward) < 0.F ? splat<Real>(-1.F) : splat<Real>(1.F));
  }
  [[nodiscard]] MCSIM_INLINE Real cosine(const Vec3<Real>& direction) const {
    return min(dot(direction, onward), 1.F);
  }
  [[nodiscard]] MCSIM_INLINE Vec3<Real> redirect(const Vec3<Real>& direction, Real scale,
                                                 Real new_cosine) const {
    const Vec3<Real> turned =
        along(along(direction, onward, -dot(direction, onward)) * scale, onward, new_cosine);
    return turned * fma(dot(turned, turned), -0.5F, 1.5F);  // Else errors add up over reflections.
  }
};

/// A kind of geometry: a plain view of its tables, which knows media only by their numbers. A ray
/// goes through it by `distance_to_face`, `move`, `reach_face` and `enter`, in that order. A
/// function with a mask leaves the location as it is in other lanes.
template <class Type, class Real = float, class Math = PortableMath>
concept GeometryModel = requires(const Type geometry,
                                 typename Type::template Location<Real> location,
                                 typename Type::template Face<Real> face, Mask<Real> mask,
                                 Vec3<Real> point, Vec3<Real> direction, Real distance) {
  // Its name in C++, for the source of a kernel that is compiled at run time.
  { Type::type_name } -> std::convertible_to<const char*>;
  // Whether exits count as reflected and transmitted, rather than as escaped.
  { Type::is_stack } -> std::convertible_to<bool>;
  // Those of feature::particular that it has code for.
  { Type::features } -> std::convertible_to<std::uint32_t>;
  requires GeometryLocation<typename Type::template Location<Real>, Real>;
  requires GeometryFace<typename Type::template Face<Real>, Real>;

  // Places a source's ray: inside, or in the surroundings on the first face that it meets.
  {
    geometry.template start<Math>(mask, location, point, direction)
    } -> std::same_as<Approach<Real>>;
  // Gives the distance to the next face, which is never negative. If no face is within `distance`,
  // one that KeepsRoom may give anything greater.
  {
    geometry.template distance_to_face<Math>(mask, location, direction, distance)
    } -> std::same_as<Real>;
  // Moves along the ray, no further than that face. Lanes that are to stay get a distance of 0.
  geometry.move(location, direction, distance);
  // Puts a ray that has moved the whole distance exactly on its face, and describes the face.
  {
    geometry.template reach_face<Math>(mask, location, direction)
    } -> std::same_as<typename Type::template Face<Real>>;
  // Takes the ray through the face. One that is reflected simply goes on from where it is.
  geometry.enter(mask, location, face);
  // Gives the number of the medium at any point, or `no_medium`.
  { geometry.medium_at(Vec3<float>{}) } -> std::same_as<std::uint32_t>;

  // For Woodcock's method, a region may hold many media.
  requires(Type::features & feature::woodcock) == 0 || requires {
    // Gives the location the medium that is really at its point.
    geometry.template resolve<Math>(mask, location, direction);
    // Gives it the medium just ahead, and makes its next face the end of that medium or nearer.
    geometry.template confine<Math>(mask, location, direction);
  };
};

/// A geometry whose search for a face is dear. Its locations keep some room around them that holds
/// no face, and a flight that ends within that is not searched.
template <class Type, class Real = float, class Math = PortableMath>
concept KeepsRoom = requires(const Type geometry, typename Type::template Location<Real> location,
                             FeatureSet<feature::all> used, Mask<Real> mask, Vec3<Real> direction,
                             Real distance) {
  { geometry.has_room(used, location, direction, distance) } -> std::same_as<Mask<Real>>;
  // Finds room anew for locations that have been searched, or have met a face.
  geometry.template find_room<Math>(used, mask, location);
};

/// A geometry that can tell whether one lane's flight stays in its region, sooner than it can find
/// the face.
template <class Type>
concept ChecksFlights = requires(typename Type::template Location<float> location,
                                 Vec3<float> direction, float distance) {
  { Type::holds(location, direction, distance) } -> std::same_as<bool>;
};

/// A geometry whose faces are often the edges of bins. Its `inner_point` is the location's point,
/// kept far enough inside its region for bins to agree with it.
template <class Type, class Real = float>
concept FollowsBins = requires(const Type geometry,
                               typename Type::template Location<Real> location) {
  { geometry.inner_point(location) } -> std::same_as<Vec3<Real>>;
};

/// The point by which a collision is binned.
template <class Geometry, class Location>
MCSIM_INLINE auto binned_point([[maybe_unused]] const Geometry& geometry,
                               const Location& location) {
  if constexpr (FollowsBins<Geometry>) {
    return geometry.inner_point(location);
  } else {
    return location.point();
  }
}

/// The same for a ray that leaves. It is just inside any face that lies across an axis, so a bin
/// that ends on such a face takes all that leaves by it.
template <class Geometry, class Location, class Real>
MCSIM_INLINE Vec3<Real> binned_exit(const Geometry& geometry, const Location& location,
                                    [[maybe_unused]] const Vec3<Real>& direction) {
  const Vec3<Real> point = binned_point(geometry, location);
  if constexpr (FollowsBins<Geometry>) {
    return point;
  } else {
    const Real margin = 0x1p-17F * (abs(point.x) + abs(point.y) + abs(point.z));
    const auto back = [&](Real position, Real heading) MCSIM_LAMBDA {
      return heading == 0.F ? position : position - copysign(margin, heading);
    };
    return {back(point.x, direction.x), back(point.y, direction.y), back(point.z, direction.z)};
  }
}

/// A geometry may take the rays of its source's beam back to where they came in. This copy starts
/// every ray where it is given.
template <class Geometry>
MCSIM_INLINE Geometry without_beam(Geometry geometry) {
  if constexpr (Geometry::is_stack) {
    geometry.source_side = 0;
  } else if constexpr (requires { geometry.beam_from_outside; }) {
    geometry.beam_from_outside = false;
  } else if constexpr (requires { geometry.grid; }) {
    geometry.grid.beam_from_outside = false;
  }
  return geometry;
}

/// From between two planes to the one ahead; infinite along them, and never negative, even where
/// rounding has put the position just beyond.
template <class Math, class Real>
MCSIM_INLINE Real distance_to_exit(Real low, Real high, Real position, Real direction) {
  const Real gap = (direction > 0.F ? high : low) - position;
  return Math::divide(max(abs(gap), 1 / endless), abs(direction));
}

}  // namespace mcsim
