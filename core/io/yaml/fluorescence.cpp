#include "core/io/yaml/fluorescence.hpp"

#include <cmath>
#include <numbers>
#include <utility>

#include "core/io/yaml/phase.hpp"
#include "core/scenario/bands.hpp"
#include "core/scenario/host_functions.hpp"
#include "core/scenario/study.hpp"

namespace mcsim::scenario_io {
namespace {

OpticalSpectrum gaussian_spectrum(double peak, double fwhm) {
  constexpr int steps_in_fwhm = 200;
  OpticalSpectrum table;
  for (int step = -3 * steps_in_fwhm; step <= 3 * steps_in_fwhm; ++step) {
    const double widths = static_cast<double>(step) / steps_in_fwhm;
    table.wavelengths.push_back(peak + widths * fwhm);
    table.values.push_back(portable_exp(-4 * std::numbers::ln2 * widths * widths));
  }
  return table;
}

void read_emission_spectrum(const Node& node, const AtWavelength& light, Fluorophore& dye) {
  const Fields fields(node, keys::emission_spectrum());
  fields.read_plain(dye, light.scenario);
  if (same_in_any_case(fields.require_choice().key, "peak")) {
    for (const char* key : {"column", "values"}) fields.check_needs(key);
    dye.spectrum = light.context.remembered(node, [&] {
      return std::make_shared<const OpticalSpectrum>(gaussian_spectrum(dye.peak, dye.fwhm));
    });
    return;
  }
  dye.spectrum = read_optical_spectrum(node, keys::number(keys::any_scale), light.scenario,
                                       light.context, SpectrumOf::dye);
  if (dye.spectrum->values.size() < 2 || std::ranges::max(dye.spectrum->values) == 0)
    node.fail("an emission 'spectrum' needs at least two wavelengths, and a value above 0");
}

/// The dye's mua for each unit of its `absorption`.
double mua_per_absorption(const Fluorophore& dye, const Scenario& scenario) {
  return dye.concentration ? std::numbers::ln10 * *dye.concentration * scenario.length_unit.in_cm()
                           : 1;
}

bool knows_emitted_wavelength(const Scenario& scenario) {
  return scenario.emission_wavelengths || scenario.emission_wavelength > 0;
}

void read_emission_wavelengths(const Node& node, Scenario& scenario) {
  if (node.kind == Node::Kind::list)
    node.fail_expecting("one wavelength, {from, to, count} or {edges: [...]}");
  if (node.kind != Node::Kind::map) {
    scenario.emission_wavelength =
        read_quantity(node, Dimension::wavelength, {}, keys::wavelength().range);
    return;
  }
  Axis& bins = scenario.emission_wavelengths.emplace();
  bins.kind = AxisKind::emission_wavelength;
  Fields(node, keys::emission_wavelengths()).read_plain(bins, scenario);
  if (!bins.edges.empty()) {
    bins.count = bins.edges.size() - 1;
    bins.from = bins.edges.front();
    bins.to = bins.edges.back();
  }
  for (std::uint64_t bin = 0; bin < bins.count; ++bin) {
    if (bins.edge(bin + 1) <= bins.edge(bin))
      node.fail("the edges of 'emission_wavelengths' must rise, but " +
                number_text(bins.edge(bin + 1)) + " follows " + number_text(bins.edge(bin)));
  }
}

/// The wavelength below which a spectrum has that share.
double spectrum_quantile(const OpticalSpectrum& table, double share) {
  double low = table.wavelengths.front(), high = table.wavelengths.back();
  for (int halving = 0; halving < 30; ++halving) {
    const double middle = (low + high) / 2;
    (share_below(table, middle) < share ? low : high) = middle;
  }
  return high;
}

/// Bins of a round width that hold all but a thousandth of each spectrum, if there is any.
std::optional<Axis> default_emission_bins(const std::vector<Material>& materials) {
  double from = infinity, to = 0;
  for (const Material& material : materials) {
    if (!material.fluorophore || !material.fluorophore->spectrum) continue;
    from = std::min(from, spectrum_quantile(*material.fluorophore->spectrum, 0.0005));
    to = std::max(to, spectrum_quantile(*material.fluorophore->spectrum, 0.9995));
  }
  if (to == 0) return std::nullopt;
  constexpr double most_bins = 64;
  double width = 1;
  for (int step = 0; (to - from) / width > most_bins; ++step) width *= step % 3 == 1 ? 2.5 : 2;
  const Range allowed = keys::wavelength().range;
  from = std::max(std::floor(from / width) * width, allowed.least);
  to = std::min(std::ceil(to / width) * width, allowed.most);
  const auto count = static_cast<std::uint64_t>(std::max(std::round((to - from) / width), 1.0));
  return Axis{AxisKind::emission_wavelength, count, from, std::max(to, from + 1), {}};
}

void share_among_bands(const Node& node, const Scenario& scenario, Fluorophore& dye,
                       Context& context) {
  if (!scenario.emission_wavelengths) return;
  const Axis& bins = *scenario.emission_wavelengths;
  if (!dye.spectrum && bins.count == 1) return;
  if (!dye.spectrum)
    node.fail(
        "this 'fluorophore' needs a 'spectrum', such as {peak: 600, fwhm: 40}, because emitted "
        "light has several bins of wavelength");
  double below = share_below(*dye.spectrum, bins.from);
  for (std::uint64_t bin = 1; bin <= bins.count; ++bin) {
    const double next = std::max(share_below(*dye.spectrum, bins.edge(bin)), below);
    dye.shares.push_back(next - std::exchange(below, next));
  }
  const double lost = 1 - sum_of(dye.shares);
  if (lost <= 0.01) return;
  context.warn(node.location,
               rough_text(100 * lost, 2) +
                   "% of this fluorophore's 'spectrum' lies outside 'emission_wavelengths', and "
                   "those photons are not emitted; widen the bins to keep them");
}

/// Tables of a dye's absorption end where it has died away, often before its emission does.
double absorption_of_emitted(const Node& node, const OpticalSpectrum& table,
                             const AtWavelength& light) {
  if (const std::optional<double> value = table.at(light.wavelength)) return *value;
  const bool is_past = light.wavelength > table.wavelengths.back();
  if ((is_past ? table.values.back() : table.values.front()) >
      0.05 * std::ranges::max(table.values)) {
    light.context.warn(
        node.location,
        "the table of this fluorophore's absorption stops at " +
            number_text(is_past ? table.wavelengths.back() : table.wavelengths.front()) +
            " nm, where it is still strong; emitted light beyond that is not absorbed by the dye");
  }
  return 0;
}

void add_reabsorption(const Node& node, const Fluorophore& dye, const AtWavelength& light,
                      BandOptics& optics) {
  if (!dye.absorption.spectrum || !knows_emitted_wavelength(light.scenario)) return;
  const double absorption = absorption_of_emitted(node, *dye.absorption.spectrum, light);
  optics.dye_mua = absorption * mua_per_absorption(dye, light.scenario);
  optics.dye_ratio = dye.absorption.value > 0 ? absorption / dye.absorption.value : 0;
  optics.optical.mua += optics.dye_mua;
}

/// `first` is what the material is in the first emitted band.
EmissionChanges read_emission_changes(const Fields& fields, const BandOptics& first,
                                      const AtWavelength& light) {
  EmissionChanges changes;
  for (const keys::Key& row : keys::emission().rows()) {
    const Node* const node = fields.find(row.name);
    if (node && row.name != "phase")
      changes.properties.emplace(row.name, light.read(*node, row.type));
  }
  const Node* const phase = fields.find("phase");
  if (!phase) return changes;
  changes.phase = first.phase;
  for (const Node& entry : phase->children) {
    if (same_in_any_case(entry.key, "concentration") ||
        same_in_any_case(entry.key, "volume_fraction"))
      entry.fail(entry.label() + " is the same for emitted light, so give it for the material");
  }
  return changes;
}

void read_bands_of(const Node& node, const Scenario& scenario, Material& material,
                   Context& context) {
  const Fields fields(node, keys::material(Particle::optical));
  std::optional<Fields> emission;
  if (const Node* given = fields.find_set("emission"))
    emission.emplace(*given, keys::emission()).refuse_conflicts();
  for (std::uint32_t band = 1; band <= emitted_bands(scenario); ++band) {
    const AtWavelength light{scenario, context, band_wavelength(scenario, band)};
    BandOptics optics =
        read_emitted_optics(fields, emission ? &*emission : nullptr, material, light);
    if (material.fluorophore)
      add_reabsorption(fields.require("fluorophore"), *material.fluorophore, light, optics);
    if (emission && band == 1)
      material.emission =
          std::make_shared<const EmissionChanges>(read_emission_changes(*emission, optics, light));
    material.emitted.push_back(std::move(optics));
  }
  if (material.fluorophore)
    share_among_bands(fields.require("fluorophore"), scenario, *material.fluorophore, context);
}

/// Counts them before any is worked out.
void check_band_limits(const Node& node, const std::vector<const Node*>& entries,
                       const Scenario& scenario) {
  const std::uint64_t bands = emitted_bands(scenario);
  const std::string advice = "; use fewer bins of 'emission_wavelengths', or fewer materials";
  if (bands * entries.size() > max_band_materials)
    node.fail("the emitted bands times the materials can be at most " +
              std::to_string(max_band_materials) + advice);
  std::uint64_t tables = 0;
  for (std::size_t number = 0; number < entries.size(); ++number) {
    const Phase& own = scenario.materials[number].phase;
    tables += std::holds_alternative<HenyeyGreenstein>(own) ? 0 : 1;
    const Node* const emission =
        Fields(*entries[number], keys::material(Particle::optical)).find_set("emission");
    const Node* const other =
        emission ? Fields(*emission, keys::emission()).find("phase") : nullptr;
    if (other) ++tables;
    if (other ? other->kind == Node::Kind::map && Fields(*other, keys::phase()).find("diameter")
              : std::holds_alternative<Mie>(own))
      tables += bands;
  }
  if (tables > max_phase_tables)
    node.fail("spheres need a phase table in each band, which makes " + std::to_string(tables) +
              " tables, and the limit is " + std::to_string(max_phase_tables) + advice);
}

/// Whether emitted light would see something else, if its wavelength were known.
bool needs_emitted_wavelength(const Material& material, const PropertyMaps& maps) {
  const auto is_given = [&](std::string_view key) {
    const auto has = [&](std::string_view name) {
      return material.emission && material.emission->properties.contains(name);
    };
    return key.starts_with("mus") ? has("mus") || has("musp") : has(key);
  };
  const bool has_other_phase = material.emission && material.emission->phase;
  if (std::holds_alternative<Mie>(has_other_phase ? *material.emission->phase : material.phase) ||
      (material.fluorophore && material.fluorophore->absorption.spectrum) || material.birefringence)
    return true;
  if (material.emission &&
      std::ranges::any_of(material.emission->properties,
                          [](const auto& entry) { return entry.second.spectrum != nullptr; }))
    return true;
  const bool has_absorbers =
      !maps.blood.origin.empty() || (material.makeup && !material.makeup->absorbers.empty());
  return (has_absorbers && !is_given("mua")) ||
         (material.makeup && std::ranges::any_of(material.makeup->spectra, [&](const auto& entry) {
            return !is_given(entry.first);
          }));
}

void check_dye_map(const Node& node, const VoxelGrid& grid, const Scenario& scenario,
                   Context& context) {
  if (!is_fluorescent(scenario))
    node.fail(
        "a map of 'fluorophore' gives only the dye's mua; give the voxels' material a "
        "'fluorophore' too, such as {quantum_yield: 0.5}");
  if (!grid.maps.fluorophore.values) return;
  // A sweep reads this at each point, and seldom changes the grid.
  const SetupCache cache = context.remembered(node, [] { return SetupCache{}; });
  const auto dyed = cache.remembered(std::pair(grid.cells, grid.maps.fluorophore), [&] {
    std::vector<bool> has_dye(scenario.materials.size() + 1);
    for (std::size_t voxel = 0; voxel < grid.cells.values->size(); ++voxel) {
      if ((*grid.maps.fluorophore.values)[voxel] > 0) has_dye[(*grid.cells.values)[voxel]] = true;
    }
    return has_dye;
  });
  for (std::size_t number = 0; number < scenario.materials.size(); ++number) {
    const Material& material = scenario.materials[number];
    if (!(*dyed)[number + 1]) continue;
    const std::string start = "the map of 'fluorophore' puts dye in " + in_quotes(material.name);
    if (!material.fluorophore)
      node.fail(start + ", which has no 'fluorophore'; give it one, such as {quantum_yield: 0.5}");
    if (material.fluorophore->absorption.spectrum && material.fluorophore->absorption.value == 0)
      node.fail(start + ", whose dye has a spectrum that is 0 at the source's wavelength");
  }
}

void warn_of_idle_keys(const Fields& root, const Scenario& scenario, Context& context) {
  const Node* idle = root.find_set("emission_wavelengths");
  const std::vector<const Node*> entries = distinct_entries(root.require("materials"));
  for (std::size_t number = 0; number < entries.size() && !idle; ++number) {
    if (scenario.materials[number].emission)
      idle = Fields(*entries[number], keys::material(Particle::optical)).find("emission");
  }
  if (idle)
    context.warn(idle->location,
                 idle->label() + " has no effect, because no material has a 'fluorophore'");
}

void check_dyed_materials(const Node& node, const Scenario& scenario, const PropertyMaps& maps,
                          Context& context) {
  const std::vector<const Node*> entries = distinct_entries(node);
  for (std::size_t number = 0; number < entries.size(); ++number) {
    if (!scenario.materials[number].fluorophore || !maps.fluorophore.origin.empty()) continue;
    const Node& dye =
        Fields(*entries[number], keys::material(Particle::optical)).require("fluorophore");
    if (const Fields fields(dye, keys::fluorophore());
        !fields.find("mua") && !fields.find("extinction"))
      dye.fail("a 'fluorophore' needs 'mua', or 'extinction' and 'concentration', or a map of it");
  }
  if (knows_emitted_wavelength(scenario)) return;
  const std::vector<bool> is_used = materials_named(scenario.geometry, entries.size());
  for (std::size_t number = 0; number < entries.size(); ++number) {
    const Material& material = scenario.materials[number];
    if (!is_used[number] || !needs_emitted_wavelength(material, maps)) continue;
    return context.warn(
        entries[number]->location,
        in_quotes(material.name) +
            " depends on the wavelength, but nothing says at which the dye emits. So emitted light "
            "sees it as at the source's wavelength, and no dye absorbs that light again; give "
            "'emission_wavelengths', such as 600");
  }
}

}  // namespace

Fluorophore read_fluorophore(const Node& node, const AtWavelength& light) {
  const Fields fields(node, keys::fluorophore());
  Fluorophore dye;
  fields.read_plain(dye, light.scenario);
  fields.check_needs("extinction");
  const char* const key = dye.concentration ? "extinction" : "mua";
  if (const Node* absorption = fields.find(key))
    dye.absorption = light.read(*absorption, fields.type_of(key), SpectrumOf::dye);
  dye.mua = dye.absorption.value * mua_per_absorption(dye, light.scenario);
  if (dye.mua > largest_magnitude) node.fail("the mua of this 'fluorophore' is too large");
  if (dye.concentration > 0.05 && !fields.require("concentration").swept &&
      leading_number(fields.require("concentration").text).value().rest.empty())
    light.context.warn(fields.require("concentration").location,
                       "a plain 'concentration' of a dye is in mol/L, which makes this one very "
                       "high; write the unit, as in '2 uM'");
  if (const Node* spectrum = fields.find("spectrum")) read_emission_spectrum(*spectrum, light, dye);
  return dye;
}

std::string fluorophore_text(const Fluorophore& dye, const Scenario& scenario) {
  MapWriter out(keys::fluorophore(), dye, scenario);
  if (dye.concentration) {
    out.put("extinction", spectral_text(dye.absorption));
    out.put("concentration", number_text(*dye.concentration) + " M");
  } else {
    out.put("mua", spectral_text({dye.mua, dye.absorption.spectrum}));
  }
  if (dye.spectrum) {
    out.put("spectrum", dye.fwhm > 0 ? MapWriter(keys::emission_spectrum(), dye, scenario).flow()
                                     : optical_spectrum_text(*dye.spectrum));
  }
  return out.flow();
}

void read_emitted_bands(const Fields& root, Scenario& scenario, Context& context) {
  const Node* const given = root.find_set("emission_wavelengths");
  if (given) {
    read_emission_wavelengths(*given, scenario);
  } else {
    scenario.emission_wavelengths = default_emission_bins(scenario.materials);
    scenario.emission_bins_are_default = scenario.emission_wavelengths.has_value();
  }
  const bool has_dyes = is_fluorescent(scenario);
  const Node& materials = root.require("materials");
  const std::vector<const Node*> entries = distinct_entries(materials);
  if (has_dyes || given) check_band_limits(given ? *given : materials, entries, scenario);
  const auto is_emission = [](const Node& entry) {
    return same_in_any_case(entry.key, "emission");
  };
  for (std::size_t number = 0; number < entries.size(); ++number) {
    // An `emission` is checked even where no dye makes use of it.
    if (!has_dyes && std::ranges::none_of(entries[number]->children, is_emission)) continue;
    read_bands_of(*entries[number], scenario, scenario.materials[number], context);
    if (!has_dyes) scenario.materials[number].emitted.clear();
  }
}

std::string emission_wavelengths_text(const Scenario& scenario) {
  if (scenario.emission_wavelength > 0) return number_text(scenario.emission_wavelength);
  // Default bins follow the spectra, which a sweep may change.
  if (!scenario.emission_wavelengths ||
      (scenario.emission_bins_are_default && sweeps_key(scenario, "materials.")))
    return "";
  const Axis& bins = *scenario.emission_wavelengths;
  if (!bins.edges.empty()) return "{edges: " + list_text(bins.edges) + "}";
  return MapWriter(keys::emission_wavelengths(), bins, scenario).flow();
}

std::string emission_text(const EmissionChanges& emission, const Scenario& scenario) {
  MapWriter out(keys::emission(), emission, scenario);
  for (const auto& [key, given] : emission.properties) out.put(key, spectral_text(given));
  if (emission.phase) out.put("phase", phase_text(*emission.phase, nullptr, scenario));
  return out.flow();
}

void check_fluorescence(const Fields& root, const Scenario& scenario, Context& context) {
  const bool has_mueller =
      is_mueller(scenario) || std::ranges::any_of(scenario.sources, [](const NamedSource& one) {
        return one.source.polarisation && one.source.polarisation->is_mueller;
      });
  if (scenario.adjoint && (has_mueller || is_fluorescent(scenario))) {
    root.require("adjoint").fail(
        has_mueller ? "'adjoint' cannot go with 'polarization: mueller', because a detector that "
                      "runs as a source has no such matrix"
                    : "'adjoint' cannot go with a 'fluorophore', because light that changes its "
                      "wavelength cannot be run backward");
  }
  const auto* grid = std::get_if<VoxelGrid>(&scenario.geometry.shape);
  if (grid && !grid->maps.fluorophore.origin.empty()) {
    const Fields voxels(Fields(root.require("geometry"), keys::geometry()).require("voxels"),
                        keys::voxels());
    check_dye_map(Fields(voxels.require("maps"), keys::maps()).require("fluorophore"), *grid,
                  scenario, context);
  }
  if (!is_fluorescent(scenario)) return warn_of_idle_keys(root, scenario, context);
  check_dyed_materials(root.require("materials"), scenario, grid ? grid->maps : PropertyMaps{},
                       context);
}

}  // namespace mcsim::scenario_io
