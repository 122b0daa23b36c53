// From materials to the media in which kernels follow light.
#include <cmath>

#include "core/scenario/bands.hpp"
#include "core/setup/dye_tables.hpp"
#include "core/setup/phase_tables.hpp"
#include "core/setup/property_maps.hpp"
#include "core/setup/scales.hpp"
#include "core/setup/views.hpp"

namespace mcsim {
namespace {

/// Adds the phase functions of one band, and returns the table of each material and of vacuum.
std::vector<std::optional<float>> tables_in_band(const Scenario& scenario, std::uint32_t band,
                                                 PhaseTables& tables) {
  std::vector<std::optional<float>> found;
  for (const Material& material : scenario.materials) {
    const std::shared_ptr<const Phase> other = optics_in_band(material, band).phase;
    found.push_back(tables.add(other ? *other : material.phase));
  }
  found.emplace_back();
  return found;
}

OpticalMedium<float> optical_view(const Scenario& scenario, const HostMedium& medium,
                                  std::optional<float> table) {
  const double attenuation = double{medium.mua} + medium.mus;
  const bool clear = attenuation < 1 / endless;
  return {.attenuation = clear ? 0 : narrow(attenuation),
          .free_path = clear ? endless : narrow(1 / attenuation),
          .slowness = narrow(medium.n / speed_of_light(scenario)),
          .index = scenario.geometry.fresnel ? medium.n : 1,
          .absorbed_share = clear ? 0 : narrow(medium.mua / attenuation),
          .g_or_table = table.value_or(medium.g)};
}

std::vector<OpticAxis<float>> optic_axes(const Scenario& scenario, const Media& media) {
  const Frame frame = frame_of(scenario);
  std::vector<OpticAxis<float>> axes;
  for (std::uint32_t band = 0, bands = band_count(scenario); band < bands; ++band) {
    const double wavelength = band_wavelength(scenario, band) * 1e-6 / scenario.length_unit.in_mm;
    std::vector<OpticAxis<float>> by_material;
    for (const Material& material : scenario.materials) {
      const auto [delta_n, axis] = material.birefringence.value_or(Birefringence{});
      by_material.push_back({narrow(frame.vector(normalised(axis))), narrow(delta_n / wavelength)});
    }
    by_material.push_back({{1, 0, 0}, 0});
    for (const HostMedium& medium : media) axes.push_back(by_material[medium.material]);
  }
  return axes;
}

/// Returns the medium with the most collisions, if Woodcock's method needs it, and else vacuum.
std::uint32_t majorant_of(const Scenario& scenario,
                          const std::vector<OpticalMedium<float>>& media) {
  std::uint32_t majorant = count_of(scenario.materials);
  if (!tracks_by_woodcock(scenario)) return majorant;
  const std::vector<bool> is_used = materials_named(scenario.geometry, scenario.materials.size());
  for (std::uint32_t i = 0; i < is_used.size(); ++i) {
    if (is_used[i] && media[i].attenuation > media[majorant].attenuation) majorant = i;
  }
  return majorant;
}

void check_band_media(std::uint32_t bands, std::size_t media) {
  if (bands == 1 || bands * media <= max_band_media) return;
  throw InputError("emission_wavelengths",
                   "the maps make " + std::to_string(media) + " different voxels, and each is " +
                       "kept for " + std::to_string(bands) + " bands of light. Their product can " +
                       "be at most " + std::to_string(max_band_media) +
                       "; use fewer bins, or round the maps to fewer values");
}

}  // namespace

Optical make_optical(const Scenario& scenario, const Media& media, TableStore& store) {
  const std::uint32_t bands = band_count(scenario);
  check_band_media(bands, media.size());
  PhaseTables tables(is_polarised(scenario));
  std::optional<DyeTables> dyes;
  if (bands > 1) dyes.emplace(scenario);
  std::vector<OpticalMedium<float>> views;
  views.reserve(bands * media.size());
  for (std::uint32_t band = 0; band < bands; ++band) {
    const std::vector<std::optional<float>> table_of = tables_in_band(scenario, band, tables);
    const MediaInBand in_band(scenario, band);
    for (const HostMedium& medium : media) {
      const BandMedium own = dyes ? in_band(medium) : BandMedium{medium, 0};
      views.push_back(optical_view(scenario, own.medium, table_of[medium.material]));
      if (dyes) dyes->add(own);
    }
  }
  Optical optical{store.keep(views), nullptr, nullptr, majorant_of(scenario, views)};
  tables.keep(optical, store);
  if (is_birefringent(scenario)) optical.optic_axes = store.keep(optic_axes(scenario, media));
  if (dyes) optical.dyes = dyes->keep(media.size(), store);
  return optical;
}

}  // namespace mcsim
