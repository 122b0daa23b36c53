// Published tables of radiation physics: nuclides, dose coefficients and the tissues of a CT scan.
// core/data/radiation/README.md names their sources.
#pragma once

#include <string>
#include <string_view>
#include <vector>

#include "core/scenario/scenario.hpp"

namespace mcsim {

/// Lists the nuclides whose gamma rays are built in, such as "Cs-137".
std::vector<std::string_view> nuclide_names();

/// Each line's share is its photons for each decay.
std::vector<EnergyBin> gamma_lines(std::string_view nuclide);

/// Whether the X-rays of its decay, which are not among its lines, add much to its dose.
bool has_strong_xrays(std::string_view nuclide);

struct Isotope {
  int mass_number;
  double abundance;  ///< Its share of the atoms.
};

/// Returns none if the symbol is not that of an element which is found in nature.
std::vector<Isotope> natural_isotopes(std::string_view element);

/// Both return pSv cm2 by energy, for X-rays or for neutrons.
Response ambient_dose_coefficients(Particle particle);
Response effective_dose_coefficients(Particle particle, Irradiation irradiation);

struct CtTissue {
  std::string name;
  int lowest_number;  ///< In Hounsfield units.
  XrayProperties xray;
};

/// The conversion of Schneider, Bortfeld and Schlegel (2000).
std::vector<CtTissue> schneider_tissues();
Polyline schneider_densities();

}  // namespace mcsim
