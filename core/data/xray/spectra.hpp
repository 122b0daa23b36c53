// The spectra of X-ray tubes, and integrals over any spectrum.
#pragma once

#include <vector>

#include "core/scenario/source.hpp"

namespace mcsim {

/// Each share is the photons for each mAs and steradian on the central ray, behind the filters.
std::vector<EnergyBin> tube_spectrum(const Tube& tube, double length_in_cm);

struct SpectrumNode {
  double energy;
  double share;  ///< It stands for this share of the spectrum's energy.
};

/// A few nodes that integrate any function of energy that is smooth between `cuts`: Gauss's two for
/// each stretch of a few percent.
std::vector<SpectrumNode> spectrum_nodes(const std::vector<EnergyBin>& bins,
                                         std::vector<double> cuts);

/// Adds a material's absorption edges to such cuts.
void add_edges(const XrayProperties& material, std::vector<double>& cuts);

/// Sets what passes the bowtie of a collimated source that has its spectrum.
void weigh_bowtie(Source& source, double length_in_cm);

}  // namespace mcsim
