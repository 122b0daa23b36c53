#include "core/setup/xray.hpp"

#include <algorithm>

#include "core/data/xray/tables.hpp"
#include "core/scenario/errors.hpp"
#include "core/setup/scales.hpp"

namespace mcsim {

static_assert(Xray::lowest_energy == lowest_xray_energy &&
              Xray::highest_energy == highest_xray_energy);

Xray make_xray(const Scenario& scenario, const Media& media, TableStore& store) {
  const std::size_t vacuum = scenario.materials.size();
  std::vector<float> densest(vacuum + 1);
  for (const HostMedium& medium : media)
    densest[medium.material] = std::max(densest[medium.material], medium.density);

  XrayTables tables(scenario.length_unit.in_cm());
  std::vector<std::optional<std::uint32_t>> first_pieces(vacuum + 1);
  std::map<std::uint32_t, float> densest_by_table;
  for (std::size_t i = 0; i < vacuum; ++i) {
    const MassFractions& fractions = scenario.materials[i].xray.mass_fractions;
    if (fractions.empty()) continue;
    const std::uint32_t first = tables.add(fractions);
    first_pieces[i] = first;
    densest_by_table[first] = std::max(densest_by_table[first], densest[i]);
  }
  const std::uint32_t majorant = tables.add_majorant(densest_by_table);

  std::vector<XrayFilling<float>> fillings;
  fillings.reserve(media.size() + 1);
  for (const HostMedium& medium : media) {
    // Any table serves a void.
    const std::optional<std::uint32_t> first = first_pieces[medium.material];
    fillings.push_back({first ? medium.density : 0, first.value_or(majorant)});
  }
  fillings.push_back({1, majorant});

  return {.media = store.keep(fillings),
          .pieces = store.keep(tables.pieces),
          .channels = store.keep(tables.channels),
          .angular = store.keep(tables.angular.segments),
          .bands = store.keep(tables.fluorescence.bands),
          .lines = store.keep(tables.fluorescence.slots),
          .slowness = narrow(1 / speed_of_light(scenario)),
          .mean_energy = narrow(mean_energy(scenario.source)),
          .majorant = static_cast<std::uint32_t>(media.size())};
}

double xray_attenuation(const XrayProperties& material, double keV) {
  if (!(keV >= lowest_xray_energy && keV <= highest_xray_energy))
    throw InputError("X-ray data cover 1 keV to 3 MeV, not " + std::to_string(keV) + " keV");
  return CrossSectionLibrary()
      .mixture(material.mass_fractions, narrow(keV), EdgeSide::above)
      .total();
}

}  // namespace mcsim
