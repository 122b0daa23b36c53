// What tallies are told of a history when something happens to it.
#pragma once

#include "core/kernel/math/vec3.hpp"
#include "core/kernel/tally/info.hpp"

namespace mcsim {

/// All that an axis can sort events by.
template <class Real>
struct Coordinates {
  Vec3<Real> point, direction;
  Real time;
  Real energy;  ///< In keV; or else a neutron's group or light's band, plus a half.
  Word<Real> medium;
  Word<Real> collisions;  ///< Before this event.
  Word<Real> element;     ///< In a mesh of tetrahedra.

  /// Those at some distance ahead, where a unit length takes the time `slowness`.
  [[nodiscard]] MCSIM_INLINE Coordinates after(Real distance, Real slowness) const {
    return {along(point, direction, distance),
            direction,
            fma(distance, slowness, time),
            energy,
            medium,
            collisions,
            element};
  }
};

/// All that a score can be made of. Kernels never work out a member that no score reads.
template <class Real>
struct Event {
  Coordinates<Real> at;  ///< For a flight, its start.
  Real weight;           ///< For a tally that counts particles, their number.
  Real particles;
  Real attenuation, slowness;
  Real inverse_density;  ///< In cm3/g, for X-rays.

  Real length;  ///< The length of a flight, or of the one that ended in a collision.
  /// How far that flight would have gone if it had not collided, or 0 if that is not known.
  Real reach;
  Real free_path;
  Real absorbed;           ///< The weight that a collision takes.
  Real fission_chance;     ///< The chance that a collision is a fission.
  Mask<Real> was_inside;   ///< At an exit: false for a ray that missed the geometry.
  Vec3<Real> inner_point;  ///< At an exit: the point, kept within what it leaves.
  /// At an exit: whether the outward normal of the face is -z, or +z.
  Mask<Real> through_top, through_bottom;

  /// The coordinates at some distance along a flight.
  [[nodiscard]] MCSIM_INLINE Coordinates<Real> after(Real distance) const {
    return at.after(distance, slowness);
  }
};

}  // namespace mcsim
