// Materials for light, whose properties may depend on the wavelength.
#pragma once

#include "core/io/yaml/fields.hpp"

namespace mcsim::scenario_io {

/// Sets the coefficients, g and n, for the scenario's wavelength. The material has its phase
/// function already, and the g of that if it is not Henyey and Greenstein's.
void read_optical_properties(const Fields& fields, const Scenario& scenario, Context& context,
                             Material& material);
void put_optical_properties(MapWriter& out, const Material& material, const Scenario& scenario);

std::vector<Absorber> read_absorbers(const Node& node, const Scenario& scenario, Context& context);
std::string absorbers_text(const Scenario& scenario);

/// Gives the materials of a grid what its maps of blood and saturation need. `node` is the
/// geometry.
void prepare_blood_maps(const Node& node, Scenario& scenario);

// In optical_spectrum.cpp.

/// A table or a power law, whose values are numbers of `type`.
std::shared_ptr<const OpticalSpectrum> read_optical_spectrum(const Node& node,
                                                             const keys::Type& type,
                                                             const Scenario& scenario,
                                                             Context& context);
std::string optical_spectrum_text(const OpticalSpectrum& spectrum);

}  // namespace mcsim::scenario_io
