// The bands that dyes emit in, and the properties of each material in each band.
#include <cmath>
#include <utility>

#include "core/io/yaml/fluorescence.hpp"
#include "core/io/yaml/phase.hpp"
#include "core/scenario/bands.hpp"
#include "core/scenario/study.hpp"

namespace mcsim::scenario_io {
namespace {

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

/// `first` has the material's properties in the first emitted band.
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

/// Counts the bands' properties and phase tables before any is worked out.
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

}  // namespace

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

}  // namespace mcsim::scenario_io
