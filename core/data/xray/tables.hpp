// The tables that `Xray` reads, built material by material.
#pragma once

#include <map>
#include <vector>

#include "core/data/xray/atom.hpp"
#include "core/data/xray/curves.hpp"
#include "core/kernel/physics/xray/xray.hpp"
#include "core/scenario/polyline.hpp"

namespace mcsim {

/// Integrates over all directions, by Gauss's two-point rule on panels that crowd toward the
/// forward direction, where binding changes fastest.
template <class Function>
double over_directions(Function of_versine) {
  constexpr int panels = 16;
  constexpr double gauss_offset = 0.28867513459481287;
  double sum = 0;
  for (int panel = 0; panel < panels; ++panel) {
    for (const double within : {0.5 - gauss_offset, 0.5 + gauss_offset}) {
      const double x = (panel + within) / panels;
      sum += 3 * x * x * of_versine(2 * x * x * x);
    }
  }
  return two_pi * sum / panels;
}

/// The tables from which scattering angles are drawn, and their densities evaluated. Atoms scatter
/// independently, so a material's S and F^2 are sums over its elements (Hubbell et al. 1975).
/// `Xray` gives the order of one material's tables.
class AngularTables {
 public:
  void add(const MassFractions& fractions);

  std::vector<Segment<float>> segments;

 private:
  const std::vector<AtomicFactors>& factors(int z);

  std::map<int, std::vector<AtomicFactors>> factors_;  ///< At the ends of the TransferGrid's cells.
};

/// The K and L lines that follow photoabsorption, with xraylib's yields and cascades. A material's
/// energies are cut into bands at its edges and four times an octave, and each band has an alias
/// table of its lines. Band 0 stands for no fluorescence.
class FluorescenceTables {
 public:
  /// Returns the number of each of the material's bands, by the energy at which it starts.
  std::map<float, std::uint32_t> add(const MassFractions& fractions);
  /// Adds a band with these lines, and returns its number.
  std::uint32_t add_band(const std::vector<EmissionLine>& lines);

  std::vector<Fluorescence<float>> bands = {{}};
  std::vector<LineSlot<float>> slots;

 private:
  void add_group(const std::vector<EmissionLine>& lines, bool by_energy);
};

/// What a Compton collision with one element leaves behind, by the same laws as kernels draw from.
class ComptonTransfer {
 public:
  ComptonTransfer(int z, bool doppler);

  /// The mean share of the photon's energy, less any fluorescence.
  [[nodiscard]] double share(float energy) const { return shares_.at(energy); }
  /// The mean energy of the electrons, each weighted by its energy.
  [[nodiscard]] double electron(float energy) const { return electrons_.at(energy); }

 private:
  Polyline shares_, electrons_;
};

/// How electrons slow down and radiate in one material. Collisions follow Bethe's formula, without
/// the density effect, and radiation the cross sections of Seltzer and Berger (1985).
class ElectronSlowing {
 public:
  explicit ElectronSlowing(const MassFractions& fractions);

  /// The share of its energy that an electron radiates before it stops.
  [[nodiscard]] double radiated_share(double energy) const;
  /// Its path until then, in g/cm2.
  [[nodiscard]] double range(double energy) const;
  /// See XrayMaterial::electron_scattering.
  [[nodiscard]] double scattering() const;
  /// Adds the tables of `thick_target`.
  void add_tables(std::vector<Segment<float>>& tables) const;

 private:
  /// An electron of one energy. Powers are in keV cm2/g.
  struct Step {
    /// This is the photon's energy times the cross section, by its share of the electron's energy.
    Polyline spectrum;
    double collisions, radiation;
  };
  [[nodiscard]] Step step_at(double energy) const;

  double electrons_ = 0, squared_charges_ = 0;  ///< In moles for each gram.
  double log_excitation_ = 0;
  std::vector<double> log_energies_;
  std::vector<std::vector<double>> cross_sections_;  ///< By energy, and then by share.
};

struct XrayOptions {
  bool doppler = false, bremsstrahlung = false;
  bool transfers = false;  ///< Whether to tabulate the energy transfer, which kerma needs.

  bool operator==(const XrayOptions&) const = default;
};

/// All the X-ray tables of one scenario. Each material's cross sections become straight pieces over
/// the EnergyGrid, which are cut at its elements' edges so that every jump is exact.
class XrayTables {
 public:
  /// `cm` is the length unit in cm.
  XrayTables(double cm, XrayOptions options) : cm_(cm), options_(options) {}

  /// Returns the material's first piece. Materials that differ only in density share theirs.
  std::uint32_t add(const MassFractions& fractions);

  /// Takes the greatest density of each material, by its first piece, and returns the first piece
  /// of their majorant, for a density of 1.
  std::uint32_t add_majorant(const std::map<std::uint32_t, float>& densities);

  Curve pieces, transfers;
  std::vector<XrayChannels<float>> channels;
  std::vector<XrayMaterial<float>> materials;
  std::vector<ShellSlot<float>> shells;
  std::vector<Segment<float>> thick_targets;
  AngularTables angular;
  FluorescenceTables fluorescence;

 private:
  void add_material(const MassFractions& fractions);
  void add_shells(const MassFractions& fractions);
  /// In cm2/g. `span` has its channels already.
  double transfer_at(const MassFractions& fractions, const CurveSpan& span, EdgeSide side);

  double cm_;
  XrayOptions options_;
  std::map<MassFractions, std::uint32_t> first_pieces_;
  std::map<int, ComptonTransfer> compton_transfers_;
};

}  // namespace mcsim
