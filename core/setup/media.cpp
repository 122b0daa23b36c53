#include "core/setup/media.hpp"

#include "core/scenario/spatial/floats.hpp"

namespace mcsim {

Media media_of(const Scenario& scenario) {
  Media media;
  const auto add = [&](const Material& material) {
    const OpticalProperties& optical = material.optical;
    media.push_back({static_cast<MaterialIndex>(media.size()), narrow(optical.mua),
                     narrow(optical.mus), narrow(optical.g), narrow(optical.n),
                     narrow(material.xray.density)});
  };
  for (const Material& material : scenario.materials) add(material);
  add(Material{});
  return media;
}

std::vector<std::uint32_t> materials_of(const Media& media) {
  std::vector<std::uint32_t> materials;
  materials.reserve(media.size());
  for (const HostMedium& medium : media) materials.push_back(medium.material);
  return materials;
}

std::uint32_t MediumNumbers::of(MaterialIndex material, std::uint32_t region) {
  if (region == 0) return material;
  return numbers_.try_emplace({material, region}, first_ + numbers_.size()).first->second;
}

void MediumNumbers::extend(Media& media) const {
  media.resize(first_ + numbers_.size());
  for (const auto& [pair, number] : numbers_) {
    media[number] = media[pair.first];
    media[number].region = pair.second;
  }
}

}  // namespace mcsim
