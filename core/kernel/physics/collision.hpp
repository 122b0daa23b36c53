// What the history loop asks of every kind of particle.
//
//   Medium      what it sees where it is: `attenuation`, its inverse `free_path` (`endless` in a
//               void), `slowness`, and its own `energy`, in keV or as a group's number plus a half
//   load        fills in all of a Medium but the energy, from that and the medium's number
//   collide     gives a Collision from a uniform and an azimuth; `draw(mask)` gives three more
//               uniforms
//   particles   how many particles a weight stands for
//   traits, its `particle`, and the `features` of feature::particular that it has code for
#pragma once

#include "core/kernel/math/features.hpp"
#include "core/kernel/math/vec3.hpp"

namespace mcsim {

/// Each adds code to the history loop, which a particle without it does not pay for.
struct Traits {
  bool refracts = false;    ///< A Medium has an `index`.
  bool has_energy = false;  ///< Which a collision may change.
  /// A Medium has an `inverse_density`, in cm3/g.
  bool has_density = false;
};

template <class Real>
struct Collision {
  Real absorbed_share;  ///< Of the weight. At exactly 1 the particle is gone.
  Vec3<Real> direction;
  Real energy{};
  Real offspring{};  ///< The mean number of new particles.
  Real gain{};       ///< The mean number of scattered particles, less one.
};

}  // namespace mcsim
