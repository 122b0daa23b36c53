#include "core/scenario/bands.hpp"

#include <numeric>

namespace mcsim {

std::uint32_t band_count(const Scenario& scenario) {
  return is_fluorescent(scenario) ? 1 + emitted_bands(scenario) : 1;
}

double band_wavelength(const Scenario& scenario, std::uint32_t band) {
  if (band == 0) return scenario.wavelength;
  if (const std::optional<Axis>& bins = scenario.emission_wavelengths)
    return (bins->edge(band - 1) + bins->edge(band)) / 2;
  return scenario.emission_wavelength > 0 ? scenario.emission_wavelength : scenario.wavelength;
}

BandOptics optics_in_band(const Material& material, std::uint32_t band) {
  if (band > 0 && !material.emitted.empty()) return material.emitted[band - 1];
  BandOptics optics{.optical = material.optical, .blood = material.blood};
  if (!material.fluorophore) return optics;
  if (band == 0) {
    optics.dye_mua = material.fluorophore->mua;
    optics.dye_ratio = 1;
  } else {
    optics.optical.mua = std::max(optics.optical.mua - material.fluorophore->mua, 0.0);
  }
  return optics;
}

double yield_in_bands(const Fluorophore& dye) {
  const double share = std::accumulate(dye.shares.begin(), dye.shares.end(), 0.0);
  return dye.quantum_yield * (dye.shares.empty() ? 1 : std::min(share, 1.0));
}

bool ends_emitted_light(const Material& material) {
  const double yield = material.fluorophore ? yield_in_bands(*material.fluorophore) : 0;
  return std::ranges::all_of(material.emitted, [&](const BandOptics& band) {
    return static_cast<float>(band.optical.mua - yield * band.dye_mua) > 0;
  });
}

double share_below(const OpticalSpectrum& table, double wavelength) {
  double below = 0, whole = 0;
  for (std::size_t row = 1; row < table.wavelengths.size(); ++row) {
    const double width = table.wavelengths[row] - table.wavelengths[row - 1];
    const double start = table.values[row - 1], rise = table.values[row] - start;
    const double part = std::clamp((wavelength - table.wavelengths[row - 1]) / width, 0.0, 1.0);
    below += width * part * (start + rise * part / 2);
    whole += width * (start + rise / 2);
  }
  return below / whole;
}

}  // namespace mcsim
