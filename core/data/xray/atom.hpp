// One atom's data from xraylib, rounded so that every machine has the same bits.
#pragma once

#include <string_view>
#include <vector>

namespace mcsim {

/// The whole of XCOM_CrossSections.dat.
std::string_view xcom_text();

double atomic_weight(int z);

/// How binding changes scattering: F multiplies Thomson's amplitude, and S Klein and Nishina's
/// cross section.
struct AtomicFactors {
  double form_factor, scattering_function;
};

/// `transfer` is energy^2 * versine, in keV^2.
AtomicFactors atomic_factors(int z, double transfer);

struct EmissionLine {
  double energy;   ///< keV
  double photons;  ///< For each photoabsorption, or for each vacancy in an ElectronShell.
  bool is_k;
};

/// Returns the edges in keV of the K and L shells that lie above the lowest energy, deepest first.
std::vector<double> shell_edges(int z);

/// The K and L lines, with cascades, when the shells from `deepest_open` outward absorb. Other
/// tables put the edges a little elsewhere, so `energy` is moved to where that holds in xraylib.
std::vector<EmissionLine> emission_lines(int z, std::size_t deepest_open, double energy);

/// One subshell, as Compton scattering sees it.
struct ElectronShell {
  double electrons;
  double binding;  ///< keV
  double profile;  ///< Its Compton profile at no momentum, in atomic units (Biggs et al. 1975).
  std::vector<EmissionLine> lines;

  /// See Shell::width.
  [[nodiscard]] float width() const { return static_cast<float>(1 / (193.798 * profile)); }
};

std::vector<ElectronShell> electron_shells(int z);

}  // namespace mcsim
