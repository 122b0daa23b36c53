// What each kind of particle needs to know of a material, in the scenario's length unit.
#pragma once

#include <algorithm>
#include <array>
#include <cstddef>
#include <map>
#include <memory>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "core/kernel/math/features.hpp"
#include "core/scenario/nuclear_data.hpp"
#include "core/scenario/optical_spectrum.hpp"
#include "core/scenario/phase.hpp"
#include "core/scenario/polarisation.hpp"

namespace mcsim {

constexpr auto words(Particle /*tag*/) {
  return std::to_array<std::string_view>({"optical", "xray", "neutron"});
}

inline constexpr std::size_t max_materials = 65'535;

/// The coefficients of absorption and scattering, the anisotropy and the refractive index.
struct OpticalProperties {
  double mua = 0;
  double mus = 0;
  double g = 0;  ///< The mean cosine, whatever the phase function.
  double n = 1;
};

/// What an optical material's properties were worked out from: spectra, absorbers and spheres.
struct GivenOptics {
  /// The properties that were given as spectra, by their keys.
  std::map<std::string, std::shared_ptr<const OpticalSpectrum>, std::less<>> spectra;
  std::vector<std::pair<std::string, double>> absorbers;  ///< With their volume fractions.
  double own_mua = 0;  ///< The key `mua` alone, without absorbers, spheres or a dye.
  /// If the spheres are counted, the key is `concentration` or `volume_fraction`.
  std::string amount_key{};
  double amount = 0;
  bool amount_is_in_phase = false;
};

/// A dye, which absorbs light and emits a share of it again in other bands.
struct Fluorophore {
  double mua = 0;  ///< At the source's wavelength. The material's `optical.mua` includes it.
  double quantum_yield = 1;
  double lifetime = 0;
  /// The share of its photons that each emitted band gets. What they lack of 1 is lost. If this is
  /// empty, the first band gets all.
  std::vector<double> shares{};

  /// Its `mua` as given or, if it has a `concentration` in mol/L, its molar extinction.
  SpectralValue absorption{};
  std::optional<double> concentration{};
  std::shared_ptr<const OpticalSpectrum> spectrum{};  ///< A table of photons for each nm, or null.
  double peak = 0, fwhm = 0;                          ///< Set if that table is of a Gaussian.

  bool operator==(const Fluorophore&) const = default;
};

/// What a material's key `emission` gives: the properties that differ for emitted light.
struct EmissionChanges {
  std::map<std::string, SpectralValue, std::less<>> properties;  ///< By their keys.
  std::shared_ptr<const Phase> phase{};
};

/// What maps of blood and of saturation need to know of a material, at its wavelength.
struct Blood {
  double fraction = 0;
  double oxy_mua = 0, deoxy_mua = 0;  ///< Of whole blood. They are set only where they are needed.

  [[nodiscard]] double mua(double saturation) const {
    return saturation * oxy_mua + (1 - saturation) * deoxy_mua;
  }
};

/// A material's properties for the light of one band. See bands.hpp.
struct BandOptics {
  OpticalProperties optical;             ///< Its mua includes the dye's.
  std::shared_ptr<const Phase> phase{};  ///< Null where it is the material's own.
  double dye_mua = 0;
  double dye_ratio = 0;  ///< `dye_mua` divided by its value at the source's wavelength.
  Blood blood{};
};

inline constexpr double lowest_xray_energy = 1, highest_xray_energy = 3000;  ///< keV
inline constexpr int heaviest_element = 98;
inline constexpr std::size_t max_xray_materials = 1024;

/// A mixture of elements, from which the cross sections are worked out.
struct XrayProperties {
  double density = 0;                    ///< g/cm3; 0 for a void.
  std::map<int, double> mass_fractions;  ///< By atomic number; they add up to 1. Empty in a void.

  bool operator==(const XrayProperties&) const = default;
};

/// What a filter or a part of a panel is made of: one of the scenario's materials, or one that is
/// known by name.
struct NamedMatter {
  std::string name;
  XrayProperties xray{};

  /// A sweep may change what a name stands for, and a tally is still the same tally.
  bool operator==(const NamedMatter& other) const { return name == other.name; }
};

struct Sheet {
  NamedMatter material;
  double thickness = 0;

  bool operator==(const Sheet&) const = default;
};

inline constexpr std::size_t max_groups = 4096;
inline constexpr std::size_t max_legendre_orders = 12;
inline constexpr double max_multiplicity = 100;

/// Multigroup cross sections. Every list has an entry for each group, fastest first. In each group,
/// `absorption` and the P0 row of `scatter` add up to `total`, to rounding of the data.
struct NeutronProperties {
  std::vector<double> total;
  std::vector<double> absorption;  ///< This includes fission.
  std::vector<double> nu_fission;  ///< 0 wherever `absorption` is.
  std::vector<double> chi;         ///< Adds up to 1, or is all 0 if `nu_fission` is.
  /// [order][from][to], at least P0: Legendre moments, without the factor 2l + 1.
  std::vector<std::vector<std::vector<double>>> scatter;
  /// [from][to]: the mean number of neutrons that come out of a scattering, as in (n,2n). `scatter`
  /// counts the collisions, not those neutrons. Empty stands for 1 throughout.
  std::vector<std::vector<double>> multiplicity{};
  std::vector<double> fission{};  ///< Only the score `fission` needs it; empty if it is not known.

  bool operator==(const NeutronProperties&) const = default;
};

/// A named material. Only the properties of the scenario's particle are set.
struct Material {
  std::string name;
  OpticalProperties optical;
  Phase phase{};
  std::optional<double> musp{};  ///< Set if mus was made from it, as a sweep must do again.
  XrayProperties xray{};
  NeutronProperties neutron{};
  /// If a sweep sets a part of an X-ray or neutron material, this is its YAML as given.
  std::string swept_text{};

  std::shared_ptr<const GivenOptics> makeup{};
  Blood blood{};
  std::optional<double> saturation{};
  double brownian = 0;  ///< The diffusion coefficient of its scatterers, per second.
  double flow = 0;      ///< Their rms speed in random directions, per second.
  std::optional<Birefringence> birefringence{};
  std::optional<Fluorophore> fluorophore{};
  std::shared_ptr<const EmissionChanges> emission{};
  /// The properties in each emitted band. If this is empty, emitted light sees the material as the
  /// source's light does, except that the dye does not absorb it.
  std::vector<BandOptics> emitted{};
  /// For neutrons of continuous energy, in place of `neutron`. It is null for a void.
  std::shared_ptr<const nuclear::Recipe> recipe{};
};

/// Whether scattering may change the number of neutrons.
inline bool has_multiplicity(const std::vector<Material>& materials) {
  return std::ranges::any_of(materials, [](const Material& material) {
    return material.recipe || !material.neutron.multiplicity.empty();
  });
}

}  // namespace mcsim
