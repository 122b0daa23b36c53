// Fluorophores, the bands that they emit in, and the properties of materials in those bands.
#pragma once

#include "core/io/yaml/optical_material.hpp"

namespace mcsim::scenario_io {

inline bool knows_emitted_wavelength(const Scenario& scenario) {
  return scenario.emission_wavelengths || scenario.emission_wavelength > 0;
}

/// Checks fluorescence against the maps, the sources and the rest of the scenario.
void check_fluorescence(const Fields& root, const Scenario& scenario, Context& context);

// In fluorophore.cpp.

/// The dye's mua for each unit of its `absorption`.
double mua_per_absorption(const Fluorophore& dye, const Scenario& scenario);
/// Reads all of a dye but its `shares`, which need the bands.
Fluorophore read_fluorophore(const Node& node, const AtWavelength& light);
std::string fluorophore_text(const Fluorophore& dye, const Scenario& scenario);

// In emitted_bands.cpp.

/// Sets the emitted bands, and each material's properties in them. The scenario has its materials
/// for the source's light. `root` is the top level.
void read_emitted_bands(const Fields& root, Scenario& scenario, Context& context);
std::string emission_wavelengths_text(const Scenario& scenario);
std::string emission_text(const EmissionChanges& emission, const Scenario& scenario);

}  // namespace mcsim::scenario_io
