// The tables that `Xray` reads, built material by material.
#pragma once

#include <map>
#include <vector>

#include "core/data/xray/atom.hpp"
#include "core/data/xray/cross_sections.hpp"
#include "core/kernel/physics/xray/xray.hpp"

namespace mcsim {

using MassFractions = std::map<int, double>;

/// The straight line through two points.
inline Segment<float> segment_through(double x0, double y0, double x1, double y1) {
  const auto slope = static_cast<float>((y1 - y0) / (x1 - x0));
  return {static_cast<float>(y0 - slope * x0), slope};
}

/// The tables from which scattering angles are drawn, and their densities evaluated. Atoms scatter
/// independently, so a material's S and F^2 are sums over its elements (Hubbell et al. 1975).
/// `Xray` gives the order of one material's tables.
class AngularTables {
 public:
  /// Returns the place of the material's first segment.
  std::uint32_t add(const MassFractions& fractions);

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
  std::map<float, std::uint32_t> add(const MassFractions& fractions, CrossSectionLibrary& library);

  std::vector<Fluorescence<float>> bands = {{}};
  std::vector<LineSlot<float>> slots;

 private:
  std::uint32_t add_band(const std::vector<EmissionLine>& lines);
};

/// All the X-ray tables of one scenario. Each material's cross sections become straight pieces over
/// the EnergyGrid, which are cut at its elements' edges so that every jump is exact.
class XrayTables {
 public:
  /// `cm` is the length unit in cm.
  explicit XrayTables(double cm) : cm_(cm) {}

  /// Returns the material's first piece. Materials that differ only in density share theirs.
  std::uint32_t add(const MassFractions& fractions);

  /// Takes the greatest density of each material, by its first piece, and returns the first piece
  /// of their majorant, for a density of 1.
  std::uint32_t add_majorant(const std::map<std::uint32_t, float>& densities);

  std::vector<XrayPiece<float>> pieces;
  std::vector<XrayChannels<float>> channels;
  AngularTables angular;
  FluorescenceTables fluorescence;

 private:
  struct Span {
    float from, to;
    std::uint32_t piece;
  };
  /// Adds linked, empty pieces, cut at the cells and at `cuts`, and lists them by rising energy.
  std::vector<Span> lay_out(std::vector<float> cuts);

  double cm_;
  CrossSectionLibrary library_;
  std::map<MassFractions, std::uint32_t> first_pieces_;
};

}  // namespace mcsim
