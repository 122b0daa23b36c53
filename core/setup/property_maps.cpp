#include "core/setup/property_maps.hpp"

#include "core/scenario/bands.hpp"
#include "core/scenario/spatial/floats.hpp"

namespace mcsim {
namespace {

MappedTissue mapped_tissue(const Scenario& scenario, const Material& material, std::uint32_t band) {
  const BandOptics optics = optics_in_band(material, band);
  MappedTissue tissue{.blood = optics.blood.fraction,
                      .saturation = material.saturation.value_or(0),
                      .oxy_mua = optics.blood.oxy_mua,
                      .deoxy_mua = optics.blood.deoxy_mua,
                      .dye_mua = optics.dye_mua,
                      .dye_ratio = optics.dye_ratio,
                      .has_bands = !material.emitted.empty()};
  if (material.makeup && material.makeup->spectra.contains("musp")) {
    const OpticalSpectrum& musp = *material.makeup->spectra.at("musp");
    if (musp.is_law()) tissue.musp_shape = musp.shape_at(band_wavelength(scenario, band));
  }
  if (band == 0 || !material.emission) return tissue;
  const auto& given = material.emission->properties;
  const Phase* const phase = material.emission->phase.get();
  tissue.keeps_mua = given.contains("mua");
  tissue.keeps_mus = given.contains("mus") || given.contains("musp");
  tissue.keeps_g = given.contains("g") ||
                   (phase != nullptr && !std::holds_alternative<HenyeyGreenstein>(*phase));
  tissue.keeps_n = given.contains("n");
  return tissue;
}

}  // namespace

std::vector<MappedTissue> mapped_tissues(const Scenario& scenario, std::uint32_t band) {
  std::vector<MappedTissue> tissues;
  tissues.reserve(scenario.materials.size());
  for (const Material& material : scenario.materials)
    tissues.push_back(mapped_tissue(scenario, material, band));
  return tissues;
}

float apply_maps(const PropertyMaps& maps, std::size_t voxel, const MappedTissue& tissue,
                 HostMedium& medium) {
  const auto value = [&](const VoxelArray<float>& map, double otherwise) {
    return map.values ? (*map.values)[voxel] : otherwise;
  };
  double own = std::max<double>(medium.mua - narrow(tissue.dye_mua), 0);
  if (!tissue.keeps_mua) own = value(maps.mua, own);
  if (!tissue.keeps_mua && (maps.blood.values || maps.saturation.values)) {
    own = std::max(own - tissue.blood_mua(tissue.blood, tissue.saturation), 0.0) +
          tissue.blood_mua(value(maps.blood, tissue.blood),
                           value(maps.saturation, tissue.saturation));
  }
  const double dye =
      maps.fluorophore.values ? value(maps.fluorophore, 0) * tissue.dye_ratio : tissue.dye_mua;
  medium.mua = narrow(own + dye);
  if (!tissue.keeps_g) medium.g = narrow(value(maps.g, medium.g));
  if (!tissue.keeps_n) medium.n = narrow(value(maps.n, medium.n));
  if (!tissue.keeps_mus) medium.mus = narrow(value(maps.mus, medium.mus));
  // At a g of 1 a collision changes nothing.
  if (!tissue.keeps_mus && maps.musp.values)
    medium.mus =
        medium.g < 1 ? narrow(value(maps.musp, 0) * tissue.musp_shape / (1.0 - medium.g)) : 0;
  medium.density = narrow(value(maps.density, medium.density));
  return narrow(dye);
}

MediaInBand::MediaInBand(const Scenario& scenario, std::uint32_t band)
    : grid_(std::get_if<VoxelGrid>(&scenario.geometry.shape)),
      tissues_(mapped_tissues(scenario, band)) {
  for (const Material& material : scenario.materials)
    optical_.push_back(optics_in_band(material, band).optical);
}

BandMedium MediaInBand::operator()(const HostMedium& medium) const {
  if (medium.material >= optical_.size()) return {medium, 0};
  const auto& [mua, mus, g, n] = optical_[medium.material];
  const MappedTissue& tissue = tissues_[medium.material];
  BandMedium own{{medium.material, narrow(mua), narrow(mus), narrow(g), narrow(n), medium.density,
                  medium.region, medium.voxel},
                 narrow(tissue.dye_mua)};
  if (medium.voxel > 0) own.dye_mua = apply_maps(grid_->maps, medium.voxel - 1, tissue, own.medium);
  return own;
}

}  // namespace mcsim
