#include "core/setup/xray.hpp"

#include <algorithm>
#include <tuple>

#include "core/data/xray/tables.hpp"
#include "core/scenario/errors.hpp"
#include "core/setup/scales.hpp"

namespace mcsim {

static_assert(Xray::lowest_energy == lowest_xray_energy &&
              Xray::highest_energy == highest_xray_energy);

namespace {

/// What the tables hold, apart from the media.
struct MaterialTables {
  XrayTables tables;
  std::vector<std::optional<std::uint32_t>> first_pieces;  ///< By material; none for a void.
  std::uint32_t majorant;
};

/// `materials` have the greatest density of their media.
MaterialTables material_tables(const std::vector<XrayProperties>& materials, double cm,
                               XrayOptions options) {
  MaterialTables made{XrayTables(cm, options), {}, 0};
  std::map<std::uint32_t, float> densest_by_table;
  for (const auto& [density, fractions] : materials) {
    made.first_pieces.push_back(fractions.empty() ? std::nullopt
                                                  : std::optional(made.tables.add(fractions)));
    if (const std::optional<std::uint32_t> first = made.first_pieces.back())
      densest_by_table[*first] = std::max(densest_by_table[*first], narrow(density));
  }
  made.majorant = made.tables.add_majorant(densest_by_table);
  return made;
}

}  // namespace

Xray make_xray(const Scenario& scenario, const Media& media, TableStore& store) {
  std::vector<XrayProperties> materials;
  materials.reserve(scenario.materials.size() + 1);
  for (const Material& material : scenario.materials)
    materials.push_back({0, material.xray.mass_fractions});
  materials.emplace_back();
  for (const HostMedium& medium : media) {
    double& densest = materials[medium.material].density;
    densest = std::max<double>(densest, medium.density);
  }
  const auto needs_transfers = [](const Tally& tally) {
    return scores_flights(tally) && info_of(tally.score).folding >= Folding::transfer;
  };
  const XrayOptions options{scenario.doppler, scenario.bremsstrahlung,
                            std::ranges::any_of(scenario.tallies, needs_transfers)};
  const double cm = scenario.length_unit.in_cm();
  const auto made = scenario.setup.remembered(
      std::tuple(materials, cm, options), [&] { return material_tables(materials, cm, options); });
  const auto& [tables, first_pieces, majorant] = *made;

  std::vector<XrayFilling<float>> fillings;
  fillings.reserve(media.size() + 1);
  for (const HostMedium& medium : media) {
    // Any table serves a void.
    const std::optional<std::uint32_t> first = first_pieces[medium.material];
    fillings.push_back({first ? medium.density : 0, first.value_or(majorant)});
  }
  fillings.push_back({1, majorant});

  return {.media = store.keep(fillings),
          .pieces = store.share(tables.pieces, made),
          .channels = store.share(tables.channels, made),
          .angular = store.share(tables.angular.segments, made),
          .bands = store.share(tables.fluorescence.bands, made),
          .lines = store.share(tables.fluorescence.slots, made),
          .materials = store.share(tables.materials, made),
          .shells = store.share(tables.shells, made),
          .thick_targets = store.share(tables.thick_targets, made),
          .transfers = store.share(tables.transfers, made),
          .slowness = narrow(1 / speed_of_light(scenario)),
          .mean_energy = narrow(mean_energy(scenario.source)),
          .majorant = count_of(media)};
}

double xray_attenuation(const XrayProperties& material, double keV) {
  if (!(keV >= lowest_xray_energy && keV <= highest_xray_energy))
    throw InputError("X-ray data cover 1 keV to 3 MeV, not " + std::to_string(keV) + " keV");
  return cross_sections_of(material.mass_fractions, narrow(keV)).total();
}

}  // namespace mcsim
