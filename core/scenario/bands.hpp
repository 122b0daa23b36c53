// The bands of light in a scenario with fluorescence. Band 0 is the source's own light, and the
// others are emitted.
#pragma once

#include <cstdint>

#include "core/scenario/scenario.hpp"

namespace mcsim {

inline constexpr std::uint64_t max_emitted_bands = 1024;
/// The limits of bands times materials, of bands times media, and of the phase tables of all bands.
inline constexpr std::uint64_t max_band_materials = 1'000'000, max_band_media = 100'000'000;
inline constexpr std::uint64_t max_phase_tables = 4096;

/// The number of bands, which is 1 without fluorescence.
std::uint32_t band_count(const Scenario& scenario);

/// Returns the middle of the band's bin in nm, or the source's wavelength if nothing says where
/// dyes emit.
double band_wavelength(const Scenario& scenario, std::uint32_t band);

/// The material's properties for the light of one band.
BandOptics optics_in_band(const Material& material, std::uint32_t band);

/// The photons that a dye emits within the bands, for each that it absorbs.
double yield_in_bands(const Fluorophore& dye);

/// Whether, in every emitted band, the material absorbs some light that it does not emit again.
bool ends_emitted_light(const Material& material);

/// The share of a table's integral that lies below a wavelength.
double share_below(const OpticalSpectrum& table, double wavelength);

}  // namespace mcsim
