// The phase functions of materials for light.
#pragma once

#include <utility>

#include "core/io/yaml/optical_material.hpp"

namespace mcsim::scenario_io {

/// Returns the phase function with its mean cosine, which is 0 for Henyey and Greenstein's. `index`
/// is the material's refractive index.
std::pair<std::shared_ptr<const Phase>, double> read_phase(const Node& node, double index,
                                                           const AtWavelength& light);
/// `makeup` is that of the material, or null.
std::string phase_text(const Phase& phase, const GivenOptics* makeup, const Scenario& scenario);

// In phase_table.cpp.

PhaseTable read_phase_table(const Fields& fields, Context& context);
void put_phase_table(MapWriter& out, const PhaseTable& table);

// In spheres.cpp.

Mie read_mie(const Fields& fields, double medium_index, const AtWavelength& light);
void put_mie(MapWriter& out, const Mie& mie, const Scenario& scenario);

/// The `concentration` or `volume_fraction` of a material or of its `phase`, or null.
const Node* find_amount_of_spheres(const Fields& material);
/// `value` was read from the node `amount`.
double spheres_per_volume(const Node& amount, double value, const MieTable& table,
                          const AtWavelength& light);
std::string amount_text(const GivenOptics& makeup, const Scenario& scenario);

/// Warns if nothing says how many spheres a material has. It is not for a grid with a map of
/// scattering.
void warn_of_idle_spheres(const Node& material, Context& context);
/// Warns if a material that gives its own mus could not be made of its spheres.
void warn_of_given_scattering(const Node& phase, const Mie& mie, const OpticalProperties& optical,
                              Context& context);

}  // namespace mcsim::scenario_io
