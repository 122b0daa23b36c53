// Light in turbid media.
#pragma once

#include "core/kernel/physics/collision.hpp"
#include "core/kernel/physics/optical/dye.hpp"
#include "core/kernel/physics/optical/fresnel.hpp"
#include "core/kernel/physics/optical/phase_function.hpp"
#include "core/kernel/physics/optical/polarised.hpp"

namespace mcsim {

/// What light sees in one medium. A medium has either an anisotropy or a phase table, so the two
/// share a member, which saves a GPU a register.
template <class Real>
struct OpticalMedium {
  Real attenuation;  ///< mua + mus
  Real free_path;    ///< Its inverse, or `endless`.
  Real slowness;     ///< Time for a unit length.
  Real index;        ///< The refractive index, which is 1 everywhere with `fresnel: false`.
  Real absorbed_share;
  /// Henyey and Greenstein's g, which is at most 1, or else `first_table` plus a table's number.
  Real g_or_table;

  static constexpr float first_table = 2;

  [[nodiscard]] MCSIM_INLINE Mask<Real> has_phase_table() const {
    return g_or_table >= first_table;
  }
  /// The number of its phase table, if it has one.
  [[nodiscard]] MCSIM_INLINE Word<Real> phase_table() const {
    return to_word(g_or_table - first_table);
  }
  /// Its anisotropy, if it has no phase table.
  [[nodiscard]] MCSIM_INLINE Real g() const { return g_or_table; }

  [[nodiscard]] MCSIM_INLINE Real mua() const { return attenuation * absorbed_share; }
  /// 1 / mus. It is finite even where nothing scatters.
  template <class Math>
  [[nodiscard]] MCSIM_INLINE Real scattering_length() const {
    return Math::divide(min(free_path, 1e20F), max(1.F - absorbed_share, 1e-7F));
  }
};

/// Light as packets with a weight. A collision has one outcome: it takes the
/// absorbed share of the weight, and scatters the rest by the medium's phase function (Wang,
/// Jacques and Zheng 1995).
struct Optical {
  static constexpr const char* type_name = "Optical";
  static constexpr Particle particle = Particle::optical;
  static constexpr Traits traits{.refracts = true};
  static constexpr std::uint32_t features =
      feature::phase_tables | feature::several_cases | feature::woodcock | feature::measuring |
      feature::light_state | feature::mueller | feature::birefringence;

  template <class Real>
  using Medium = OpticalMedium<Real>;

  /// By material, then vacuum, and then any made by property maps. Each emitted band repeats them.
  const Medium<float>* media;
  const PhaseSlot* phase_tables;  ///< Null if there are none.
  const float* phase_densities;   ///< The same tables, as `tabulated_density` reads them.
  std::uint32_t majorant;         ///< The medium that attenuates most.
  ScatteringMatrices matrices{};  ///< Only a polarised run has them.
  const OpticAxis<float>* optic_axes =
      nullptr;  ///< Numbered as `media` are, if any is birefringent.
  Dyes dyes{};

  template <class Math, class Real>
  MCSIM_INLINE void load(Mask<Real> mask, Medium<Real>& medium, Word<Real> material) const {
    gather(mask, medium, media, material);
  }

  /// The medium keeps its refractive index, since it may be that of the surroundings.
  template <class Real>
  MCSIM_INLINE void attenuate_as_majorant(Mask<Real> mask, Medium<Real>& medium) const {
    set(mask, medium.attenuation, media[majorant].attenuation);
    set(mask, medium.free_path, media[majorant].free_path);
  }

  template <class Math, class Real, class Features, class Draw>
  MCSIM_INLINE Collision<Real> collide(Features used, Mask<Real> mask, const Medium<Real>& medium,
                                       const Vec3<Real>& direction, Real polar_uniform,
                                       Azimuth<Real> azimuth, Draw /*draw*/) const {
    Real versine = henyey_greenstein_versine<Math>(medium.g(), polar_uniform);
    if (used.has(feature::phase_tables)) {
      const Mask<Real> tabulated = mask && medium.has_phase_table();
      set(tabulated, versine,
          tabulated_angle(tabulated, phase_tables, medium.phase_table(), polar_uniform).versine);
    } else {
      MCSIM_ASSERT(mask, !medium.has_phase_table());
    }
    return {medium.absorbed_share, deflect<Math>(direction, versine, azimuth)};
  }

  /// The same for polarised `light`, which it changes. The polar angle has the same density.
  template <class Math, class Real, class Features, class Light>
  MCSIM_INLINE Collision<Real> collide_polarised(Features used, Mask<Real> mask,
                                                 const Medium<Real>& medium,
                                                 const Vec3<Real>& direction, Light& light,
                                                 Real polar_uniform, Azimuth<Real> azimuth,
                                                 Real azimuth_uniform) const {
    Real versine = henyey_greenstein_versine<Math>(medium.g(), polar_uniform);
    BlockMatrix<Real> elements = dipole_matrix<Math>(versine);
    if (used.has(feature::phase_tables)) {
      const Mask<Real> tabulated = mask && medium.has_phase_table();
      const TabulatedAngle<Real> angle =
          tabulated_angle(tabulated, phase_tables, medium.phase_table(), polar_uniform);
      set(tabulated, versine, angle.versine);
      matrices.load(tabulated, elements, angle.entry);
    }
    return {medium.absorbed_share,
            scatter_polarised<Math>(used.has(feature::mueller), mask, light, direction, versine,
                                    elements, azimuth, azimuth_uniform)};
  }

  /// The density for each steradian of a `phase`, which is a medium's `g_or_table`.
  template <class Math, class Real, class Features>
  MCSIM_INLINE Real density(Features used, Mask<Real> mask, Real phase, Real versine) const {
    Real found = henyey_greenstein_density<Math>(phase, versine);
    if (used.has(feature::phase_tables)) {
      const Real table = phase - Medium<Real>::first_table;
      mask = mask && table >= 0.F;
      set(mask, found, tabulated_density(mask, phase_densities, to_word(table), versine));
    }
    return found;
  }

  /// Its scattering matrix, over that density.
  template <class Math, class Real, class Features>
  MCSIM_INLINE BlockMatrix<Real> matrix(Features used, Mask<Real> mask, Real phase,
                                        Real versine) const {
    BlockMatrix<Real> elements = dipole_matrix<Math>(versine);
    if (used.has(feature::phase_tables)) {
      const Real table = phase - Medium<Real>::first_table;
      mask = mask && table >= 0.F;
      const Word<Real> step = find_interval(mask, phase_densities, phase_slots, versine);
      matrices.load(mask, elements, 2U * (to_word(table) * phase_slots + step));
    }
    return elements;
  }

  template <class Math, class Real, class Features, class Draw>
  MCSIM_INLINE Scattering<Real> evaluate(Features used, Mask<Real> mask, const Medium<Real>& medium,
                                         Word<Real> /*number*/, Real /*outcome_uniform*/,
                                         Real versine, Draw /*draw*/) const {
    return {density<Math>(used, mask, medium.g_or_table, clamp_versine(mask, versine)),
            1.F - medium.absorbed_share, Real{}};
  }

  template <class Math, class Real>
  static MCSIM_INLINE Real particles(const Medium<Real>& /*medium*/, Real weight) {
    return weight;
  }
};

}  // namespace mcsim
