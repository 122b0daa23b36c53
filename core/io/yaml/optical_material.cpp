#include "core/io/yaml/optical_material.hpp"

#include <algorithm>

#include "core/data/tissue.hpp"
#include "core/io/common/reading.hpp"

namespace mcsim::scenario_io {
namespace {

/// `node` asks for the spectrum, which messages call `what`.
double value_at_wavelength(const OpticalSpectrum& spectrum, const Scenario& scenario,
                           const Node& node, const std::string& what) {
  if (scenario.wavelength == 0)
    node.fail(what +
              " depends on the wavelength, so the scenario needs 'wavelengths', such as [800]");
  const std::optional<double> value = spectrum.at(scenario.wavelength);
  if (value) return *value;
  node.fail("the table of " + what + " covers " + number_text(spectrum.wavelengths.front()) +
            " to " + number_text(spectrum.wavelengths.back()) + " nm, and not " +
            number_text(scenario.wavelength) + " nm");
}

/// That of the pure substance. The scenario's own tables win over those that are built in.
double absorption_of(std::string_view name, const Scenario& scenario, const Node& node) {
  const auto own = std::ranges::find(scenario.absorbers, name, &Absorber::name);
  if (own != scenario.absorbers.end())
    return value_at_wavelength(*own->mua, scenario, node, in_quotes(name));
  if (const auto number = find_in_any_case(name, absorber_names)) {
    return scenario.length_unit.in_mm *
           value_at_wavelength(built_in_absorber(*number), scenario, node, in_quotes(name));
  }
  std::vector<std::string_view> known{"blood"};
  known.insert(known.end(), absorber_names.begin(), absorber_names.end());
  for (const Absorber& absorber : scenario.absorbers) known.emplace_back(absorber.name);
  node.fail(unknown_word("absorber", name, known));
}

void look_up_blood(const Scenario& scenario, const Node& node, Blood& blood) {
  blood.oxy_mua = absorption_of("oxy_blood", scenario, node);
  blood.deoxy_mua = absorption_of("deoxy_blood", scenario, node);
}

void add_absorbers(const Node& node, const Scenario& scenario, Material& material, Makeup& makeup) {
  for (const Node* entry : distinct_entries(node)) {
    const bool is_own = std::ranges::count(scenario.absorbers, entry->key, &Absorber::name) > 0;
    const double fraction = read_number(*entry, not_negative);
    if (fraction > 1 && !is_own)
      entry->fail_expecting("a volume fraction from 0 to 1", "0.02 is 2%");
    const std::string name = is_own ? entry->key : lower_case(entry->key);
    if (std::ranges::count(makeup.absorbers, name, &std::pair<std::string, double>::first) > 0)
      entry->fail("the absorber " + in_quotes(name) + " is repeated");
    makeup.absorbers.emplace_back(name, fraction);
    const bool is_blood = !is_own && name == "blood";
    // What is not there needs no table at this wavelength.
    if (fraction == 0 && (is_own || is_blood || find_in_any_case(name, absorber_names))) continue;
    if (!is_blood) {
      material.optical.mua += fraction * absorption_of(entry->key, scenario, *entry);
      continue;
    }
    if (!material.saturation) entry->fail("'blood' needs the material's 'saturation', from 0 to 1");
    material.blood.fraction = fraction;
    look_up_blood(scenario, *entry, material.blood);
    material.optical.mua += fraction * material.blood.mua(*material.saturation);
  }
}

std::shared_ptr<const OpticalSpectrum> spectrum_of(const Node& node, const keys::Type& forms,
                                                   const Scenario& scenario, Context& context) {
  if (node.kind == Node::Kind::map)
    return read_optical_spectrum(node, forms.parts.front(), scenario, context);
  const bool is_word = forms.parts.back().kind == keys::Type::Kind::word && !node.text.empty() &&
                       node.text.find_first_of("0123456789.") == std::string::npos;
  if (!is_word) return nullptr;
  OpticalSpectrum law = typical_scattering(read_choice(node, tissue_names));
  law.at_500nm *= scenario.length_unit.in_mm;
  return std::make_shared<const OpticalSpectrum>(std::move(law));
}

}  // namespace

void read_optical_properties(const Fields& fields, const Scenario& scenario, Context& context,
                             Material& material) {
  fields.read_plain(material, scenario);
  Makeup makeup;
  const auto read = [&](const char* key) -> std::optional<double> {
    const Node* const node = fields.find(key);
    if (!node) return std::nullopt;
    const keys::Type &forms = fields.type_of(key), &number = forms.parts.front();
    const auto spectrum = spectrum_of(*node, forms, scenario, context);
    if (!spectrum)
      return read_quantity(*node, number.dimension, scenario.length_unit, number.range);
    makeup.spectra[key] = spectrum;
    const double value = value_at_wavelength(*spectrum, scenario, *node, in_quotes(key));
    if (value > number.range.most)
      node->fail("this law gives " + number_text(value) + ", which is too large");
    return value;
  };
  OpticalProperties& optical = material.optical;
  optical.mua = makeup.own_mua = read("mua").value_or(optical.mua);
  optical.mus = read("mus").value_or(optical.mus);
  material.musp = read("musp");
  optical.g = read("g").value_or(optical.g);
  optical.n = read("n").value_or(optical.n);
  if (const Node* absorbers = fields.find("absorbers"))
    add_absorbers(*absorbers, scenario, material, makeup);
  if (!makeup.spectra.empty() || !makeup.absorbers.empty())
    material.makeup = std::make_shared<const Makeup>(std::move(makeup));
}

void put_optical_properties(MapWriter& out, const Material& material, const Scenario& scenario) {
  const bool as_given = is_written_as_given(scenario);
  const Makeup* const makeup = as_given ? material.makeup.get() : nullptr;
  const auto put = [&](const char* key, double value) {
    const bool is_spectrum = makeup && makeup->spectra.contains(key);
    out.put(key,
            is_spectrum ? optical_spectrum_text(*makeup->spectra.at(key)) : number_text(value));
  };
  put("mua", makeup ? makeup->own_mua : material.optical.mua);
  if (as_given && material.musp) {
    put("musp", *material.musp);
  } else {
    put("mus", material.optical.mus);
  }
  put("g", material.optical.g);
  put("n", material.optical.n);
  if (!makeup || makeup->absorbers.empty()) return;
  std::string absorbers;
  for (const auto& [name, fraction] : makeup->absorbers)
    absorbers.append(absorbers.empty() ? "{" : ", ")
        .append(yaml_string(name) + ": " + number_text(fraction));
  out.put("absorbers", absorbers + "}");
}

std::vector<Absorber> read_absorbers(const Node& node, const Scenario& scenario, Context& context) {
  const keys::Type& coefficient = keys::optical_spectrum()["at_500nm"].type;
  std::vector<Absorber> absorbers;
  for (const Node* entry : named_entries(node, keys::scenario()["absorbers"].type.most))
    absorbers.push_back(
        {entry->key, read_optical_spectrum(*entry, coefficient, scenario, context)});
  return absorbers;
}

std::string absorbers_text(const Scenario& scenario) {
  std::string text;
  for (const auto& [name, mua] : scenario.absorbers)
    text += entry_text(yaml_string(name), optical_spectrum_text(*mua));
  return text;
}

void prepare_blood_maps(const Node& node, Scenario& scenario) {
  const auto* grid = std::get_if<VoxelGrid>(&scenario.geometry.shape);
  if (!grid || (grid->maps.blood.origin.empty() && grid->maps.saturation.origin.empty())) return;
  const Node& maps =
      Fields(Fields(node, keys::geometry()).require("voxels"), keys::voxels()).require("maps");
  const std::vector<bool> is_used = materials_named(scenario.geometry, scenario.materials.size());
  for (std::size_t number = 0; number < is_used.size(); ++number) {
    Material& material = scenario.materials[number];
    if (!is_used[number]) continue;
    if (!material.saturation && grid->maps.saturation.origin.empty())
      maps.fail("a map of blood needs the 'saturation' of " + in_quotes(material.name) +
                ", or a map of that");
    look_up_blood(scenario, maps, material.blood);
  }
}

}  // namespace mcsim::scenario_io
