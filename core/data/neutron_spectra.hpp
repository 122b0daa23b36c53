// The spectra of neutron sources, as level bins whose shares add up to 1. Bins of 1% follow a
// smooth density to 1e-5 of its mean energy. They end at 20 MeV, as most libraries do.
#pragma once

#include "core/scenario/source.hpp"

namespace mcsim {

/// Watt's parameters for the fission of U235 by slow neutrons, in keV and in 1/MeV.
inline constexpr double usual_watt_a = 988, usual_watt_b = 2.249;

/// The density is exp(-E / a) sinh(sqrt(b E)).
std::vector<EnergyBin> watt_bins(double a, double b);

/// The density is sqrt(E) exp(-E / temperature), with the temperature in keV.
std::vector<EnergyBin> maxwell_bins(double temperature);

}  // namespace mcsim
