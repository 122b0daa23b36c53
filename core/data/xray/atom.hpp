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
  double photons;  ///< For each photoabsorption.
};

/// Of the K and L shells that lie above the lowest energy, deepest first, in keV.
std::vector<double> shell_edges(int z);

/// The K and L lines, with cascades, when the shells from `deepest_open` outward absorb. Other
/// tables put the edges a little elsewhere, so `energy` is moved to where that holds in xraylib.
std::vector<EmissionLine> emission_lines(int z, std::size_t deepest_open, double energy);

}  // namespace mcsim
