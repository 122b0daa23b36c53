#include "core/model/scales.hpp"
#include "core/model/views/views.hpp"

namespace mcsim {

Optical make_optical(const Scenario& scenario, TableStore& store) {
  std::vector<OpticalMedium<float>> media;
  const auto add = [&](const OpticalProperties& optical) {
    const double attenuation = optical.mua + optical.mus;
    const bool clear = attenuation < 1 / endless;
    media.push_back({.attenuation = clear ? 0 : narrow(attenuation),
                     .free_path = clear ? endless : narrow(1 / attenuation),
                     .slowness = narrow(optical.n / speed_of_light(scenario)),
                     .index = scenario.geometry.fresnel ? narrow(optical.n) : 1,
                     .absorbed_share = clear ? 0 : narrow(optical.mua / attenuation),
                     .g = narrow(optical.g)});
  };
  for (const Material& material : scenario.materials) add(material.optical);
  add(OpticalProperties{});
  return {store.keep(media)};
}

}  // namespace mcsim
