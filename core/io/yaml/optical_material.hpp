// Materials for light, whose properties may depend on the wavelength.
#pragma once

#include "core/io/yaml/fields.hpp"

namespace mcsim::scenario_io {

/// What a spectrum is of. A dye's is taken as it was measured, so it may have noise just below
/// zero.
enum class SpectrumOf { property, dye };

/// Reads properties for light of one wavelength. It is in optical_spectrum.cpp.
struct AtWavelength {
  const Scenario& scenario;
  Context& context;
  double wavelength;  ///< In nm, or 0 if the scenario has none.

  /// Fails at `node`, which asks for `what`, unless the wavelength is known.
  void require(const Node& node, const std::string& what) const;
  [[nodiscard]] double value_of(const OpticalSpectrum& spectrum, const Node& node,
                                const std::string& what) const;
  /// `forms` are a number, a spectrum, and perhaps the name of a tissue.
  [[nodiscard]] SpectralValue read(const Node& node, const keys::Type& forms,
                                   SpectrumOf use = SpectrumOf::property) const;
};

/// Reads a material for the source's light. `read_emitted_bands` does the rest.
Material read_optical_material(const Node& node, const Scenario& scenario, Context& context);
/// Reads the properties for emitted light, leaving out the dye, from a material's `fields` and from
/// its `emission`, which may be null.
BandOptics read_emitted_optics(const Fields& fields, const Fields* emission,
                               const Material& material, const AtWavelength& light);
void put_optical_material(MapWriter& out, const Material& material, const Scenario& scenario);

/// Warns of materials that lack what the rest of the scenario needs, or have keys that do nothing.
/// `node` is `materials`, and the scenario has its sources, detectors and tallies.
void check_optical_materials(const Node& node, const Scenario& scenario, Context& context);

std::vector<Absorber> read_absorbers(const Node& node, const Scenario& scenario, Context& context);
std::string absorbers_text(const Scenario& scenario);

/// Gives the materials of a grid what its maps of blood and saturation need. `node` is the
/// geometry.
void prepare_blood_maps(const Node& node, Scenario& scenario, Context& context);

// In optical_spectrum.cpp.

/// A table or a power law, whose values are numbers of `type`.
std::shared_ptr<const OpticalSpectrum> read_optical_spectrum(const Node& node,
                                                             const keys::Type& type,
                                                             const Scenario& scenario,
                                                             Context& context,
                                                             SpectrumOf use = SpectrumOf::property);
std::string optical_spectrum_text(const OpticalSpectrum& spectrum);
std::string spectral_text(const SpectralValue& given);

}  // namespace mcsim::scenario_io
