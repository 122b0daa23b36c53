// What transport asks of every kind of particle, and what it is told of a collision.
#pragma once

#include <concepts>

#include "core/kernel/math/assert.hpp"
#include "core/kernel/math/features.hpp"
#include "core/kernel/math/vec3.hpp"

namespace mcsim {

/// Each adds code to the history loop, which a particle without it does not pay for.
struct Traits {
  bool refracts = false;     ///< Faces reflect and bend it by Fresnel's law.
  bool has_energy = false;   ///< It has an energy, which a collision may change.
  bool has_density = false;  ///< Its media have a mass density, and so a dose.
  bool has_groups = false;   ///< Its energy is the number of a group, and it has no speed.
};

/// One sampled collision.
template <class Real>
struct Collision {
  /// The share of the weight that is absorbed. At exactly 1 the particle is gone.
  Real absorbed_share;
  Vec3<Real> direction;
  Real energy{};
  Real offspring{};     ///< The mean number of new particles.
  Real gain{};          ///< The mean number of scattered particles, less one.
  Word<Real> parent{};  ///< All that the physics needs to know of a fission to emit its neutrons.
};

template <class Real>
struct FissionNeutron {
  Vec3<Real> direction;
  Real energy;
  Real delay;  ///< From the fission to its birth.
};

/// What one outcome of a collision sends through a given angle. A next-event estimate takes the
/// particle's weight times `share` times `density` as the weight for each steradian that way.
template <class Real>
struct Scattering {
  /// The density of the outcome's directions, for each steradian. It integrates to 1, or for
  /// X-rays, whose outcomes are taken together, to the chance that anything goes on.
  Real density;
  /// The mean share of the weight that goes on, with that of any new particles. It is 0 for an
  /// outcome that sends nothing on.
  Real share;
  Real energy;        ///< The energy of what goes on.
  Word<Real> kind{};  ///< For X-rays, one of `scatter_kind`.
  Real delay{};       ///< Before it goes on.
};

/// What has happened to an X-ray on its way to a panel.
namespace scatter_kind {
inline constexpr std::uint32_t primary = 0, compton = 1, rayleigh = 2, multiple = 3, count = 4;
}  // namespace scatter_kind

inline constexpr float isotropic_density = 1 / (2 * two_pi);

/// Takes the first two uniforms.
template <class Math, class Real>
MCSIM_INLINE Vec3<Real> isotropic_direction(const Vec3<Real>& uniforms) {
  return deflect<Math>(splat3<Real>({0, 0, 1}), 2.F * uniforms.x, Math::azimuth(uniforms.y));
}

/// Brings a versine (1 - cos) that was worked out from two directions back within 0 and 2.
template <class Real>
MCSIM_INLINE Real clamp_versine([[maybe_unused]] Mask<Real> mask, Real versine) {
  MCSIM_ASSERT(mask, !(abs(versine - 1.F) > 1.01F));
  return min(max(versine, 0.F), 2.F);
}

/// What a particle sees where it is. Every member is one word in each lane, since tracks copy it
/// word by word.
template <class Type, class Real, class Physics>
concept PhysicsMedium = requires(Type medium) {
  // The collisions in a unit length.
  { medium.attenuation } -> std::same_as<Real&>;
  // Its inverse, or `endless` in a void.
  { medium.free_path } -> std::same_as<Real&>;
  // The time for a unit length.
  { medium.slowness } -> std::same_as<Real&>;
  // The refractive index.
  requires !Physics::traits.refracts || requires { medium.index; };
  // The particle's own energy, in keV or as its group's number plus a half.
  requires !Physics::traits.has_energy || requires { medium.energy; };
  // In cm3/g, or 0 in a void.
  requires !Physics::traits.has_density || requires { medium.inverse_density; };
};

/// A kind of particle: a plain view of its tables, which knows no geometry and no tally. A function
/// with a mask reads tables and draws numbers only for those lanes. `draw(mask)` gives three
/// uniforms, and `used` tells the features of the launch.
template <class Type, class Real = float, class Math = PortableMath>
concept PhysicsModel = requires(const Type physics, typename Type::template Medium<Real> medium,
                                FeatureSet<feature::all> used, Mask<Real> mask, Word<Real> number,
                                Real real, Vec3<Real> vector, Azimuth<Real> azimuth,
                                Vec3<Real> (*draw)(Mask<Real>)) {
  // Its name in C++, for the source of a kernel that is compiled at run time.
  { Type::type_name } -> std::convertible_to<const char*>;
  // Which particle it is, which decides the scores and axes that its kernels hold.
  { Type::particle } -> std::convertible_to<Particle>;
  // The optional members of its Medium.
  { Type::traits } -> std::convertible_to<Traits>;
  // Those of feature::particular that it has code for.
  { Type::features } -> std::convertible_to<std::uint32_t>;
  requires PhysicsMedium<typename Type::template Medium<Real>, Real, Type>;

  // Fills in all of a Medium but the energy, from that and the number of the medium.
  physics.template load<Math>(mask, medium, number);
  // Samples a collision from the direction, a uniform that selects the outcome, and an azimuth.
  {
    physics.template collide<Math>(used, mask, medium, vector, real, azimuth, draw)
    } -> std::convertible_to<Collision<Real>>;
  // Gives what `collide` sends through an angle, for an outcome that a uniform selects. It takes
  // the number of the medium, that uniform, and the angle's versine. It draws only where the
  // outcome and the angle leave the energy open.
  {
    physics.template evaluate<Math>(used, mask, medium, number, real, real, draw)
    } -> std::same_as<Scattering<Real>>;
  // Gives the number of particles that a weight stands for.
  { physics.template particles<Math>(medium, real) } -> std::same_as<Real>;

  // For Woodcock's method, it numbers a medium that attenuates at least as much as every other.
  requires(Type::features & feature::woodcock) == 0 || requires { physics.majorant; };
  // For fission, it gives what a collision adds to k, and a new particle from a parent.
  requires(Type::features & feature::fission) == 0 || requires {
    physics.k_at_collision(medium, 1.F, Real{});
    {
      physics.template emit_fission_neutron<Math, Real>(mask, number, draw)
      } -> std::same_as<FissionNeutron<Real>>;
  };
};

}  // namespace mcsim
