#include "core/io/yaml/optical_material.hpp"

#include <algorithm>

#include "core/data/tissue.hpp"
#include "core/io/common/reading.hpp"
#include "core/io/yaml/fluorescence.hpp"
#include "core/io/yaml/geometry.hpp"
#include "core/io/yaml/phase.hpp"
#include "core/scenario/bands.hpp"

namespace mcsim::scenario_io {
namespace {

/// The mua of a pure substance. The scenario's own tables win over those that are built in.
double absorption_of(std::string_view name, const AtWavelength& light, const Node& node) {
  const Scenario& scenario = light.scenario;
  const auto own = std::ranges::find(scenario.absorbers, name, &Absorber::name);
  if (own != scenario.absorbers.end()) return light.value_of(*own->mua, node, in_quotes(name));
  if (const auto number = find_in_any_case(name, absorber_names)) {
    return scenario.length_unit.in_mm *
           light.value_of(built_in_absorber(*number), node, in_quotes(name));
  }
  std::vector<std::string_view> known{"blood"};
  known.insert(known.end(), absorber_names.begin(), absorber_names.end());
  for (const Absorber& absorber : scenario.absorbers) known.emplace_back(absorber.name);
  node.fail(unknown_word("absorber", name, known));
}

void look_up_blood(const AtWavelength& light, const Node& node, Blood& blood) {
  blood.oxy_mua = absorption_of("oxy_blood", light, node);
  blood.deoxy_mua = absorption_of("deoxy_blood", light, node);
}

void add_absorbers(const Node& node, const AtWavelength& light, std::optional<double> saturation,
                   BandOptics& optics, GivenOptics& makeup) {
  const Scenario& scenario = light.scenario;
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
      optics.optical.mua += fraction * absorption_of(entry->key, light, *entry);
      continue;
    }
    if (!saturation) entry->fail("'blood' needs the material's 'saturation', from 0 to 1");
    optics.blood.fraction = fraction;
    look_up_blood(light, *entry, optics.blood);
    optics.optical.mua += fraction * optics.blood.mua(*saturation);
  }
}

/// Works out a material's properties at one wavelength, leaving out its dye. For emitted light,
/// the keys of `emission` come before the material's own.
class OpticsReader {
 public:
  OpticsReader(const Fields& fields, const Fields* emission, const AtWavelength& light)
      : fields_(fields), emission_(emission), light_(light) {}

  /// The `phase` of the result is null if no key gives one.
  BandOptics read(std::optional<double> saturation) {
    optics_.optical.n = property("n").value_or(1);
    read_phase_function();
    optics_.optical.mua = makeup.own_mua = property("mua").value_or(0);
    const Node* const absorbers = fields_.find("absorbers");
    if (absorbers && !is_changed("mua"))
      add_absorbers(*absorbers, light_, saturation, optics_, makeup);
    read_scattering();
    return optics_;
  }

  GivenOptics makeup;
  std::optional<double> musp;

 private:
  [[nodiscard]] bool is_changed(std::string_view key) const {
    return emission_ != nullptr && emission_->find(key) != nullptr;
  }
  [[nodiscard]] const Node* find(std::string_view key) const {
    return is_changed(key) ? emission_->find(key) : fields_.find(key);
  }
  [[nodiscard]] const Mie* spheres() const { return std::get_if<Mie>(optics_.phase.get()); }

  std::optional<double> property(const char* key) {
    const Node* const node = find(key);
    if (!node) return std::nullopt;
    const SpectralValue found = light_.read(*node, fields_.type_of(key));
    if (found.spectrum) makeup.spectra[key] = found.spectrum;
    return found.value;
  }

  void read_phase_function() {
    const Node *const phase = find("phase"), *const g = find("g");
    if (phase)
      std::tie(optics_.phase, optics_.optical.g) = read_phase(*phase, optics_.optical.n, light_);
    if (!phase || std::holds_alternative<HenyeyGreenstein>(*optics_.phase)) {
      optics_.optical.g = property("g").value_or(0);
    } else if (g && (is_changed("g") || !is_changed("phase"))) {
      culprit(*phase, *g)
          .fail(
              "'g' belongs to the Henyey-Greenstein phase function; this material's 'phase' sets "
              "its own");
    }
  }

  void read_scattering() {
    OpticalProperties& optical = optics_.optical;
    const bool is_replaced = is_changed("mus") || is_changed("musp");
    if (const Node* amount = find_amount_of_spheres(fields_)) {
      if (!spheres() && !is_replaced)
        amount->fail(amount->label() + " counts spheres, so it needs 'phase: {type: mie, ...}'" +
                     (is_changed("phase") ? " in 'emission' too, or a 'mus' there" : ""));
      if (spheres()) add_spheres(*amount);
      if (!is_replaced) return;
    }
    if (is_changed("mus") || !find("musp")) {
      optical.mus = property("mus").value_or(0);
    } else {
      musp = property("musp");
      if (optical.g == 1 || musp.value() / (1 - optical.g) > largest_magnitude) {
        const Node* const cause = find("g") ? find("g") : find("phase");
        culprit(cause ? *cause : *find("musp"), *find("musp"))
            .fail("mus = musp / (1 - g) is undefined or too large at g = " +
                  number_text(optical.g) + "; give 'mus', or a smaller 'g'");
      }
      optical.mus = musp.value() / (1 - optical.g);
    }
    if (spheres()) warn_of_given_scattering(*find("phase"), *spheres(), optical, light_.context);
  }

  void add_spheres(const Node& amount) {
    makeup.amount_key = lower_case(amount.key);
    makeup.amount =
        read_quantity(amount, fields_.type_of(makeup.amount_key).dimension,
                      light_.scenario.length_unit, fields_.type_of(makeup.amount_key).range);
    makeup.amount_is_in_phase = fields_.find(makeup.amount_key) == nullptr;
    const MieTable& table = *spheres()->table;
    const double count = spheres_per_volume(amount, makeup.amount, table, light_);
    optics_.optical.mus = count * table.scattering;
    if (!is_changed("mua")) optics_.optical.mua += count * table.absorption;
  }

  const Fields& fields_;
  const Fields* emission_;
  AtWavelength light_;
  BandOptics optics_;
};

/// Whether the material scatters, in any band, by a phase function that has no scattering matrix.
bool lacks_matrix(const Material& material, bool has_map_of_scattering) {
  const auto lacks = [&](const BandOptics& band) {
    return (has_map_of_scattering || band.optical.mus > 0) &&
           !has_matrix(band.phase ? *band.phase : material.phase);
  };
  return lacks(optics_in_band(material, 0)) || std::ranges::any_of(material.emitted, lacks);
}

/// A warning if the material does not suit the run's polarisation, or its lack of one; else empty.
std::string polarisation_doubt(const Material& material, bool polarised,
                               bool has_map_of_scattering) {
  if (polarised && lacks_matrix(material, has_map_of_scattering))
    return "the phase function of " + in_quotes(material.name) +
           " has no scattering matrix, so it polarises light as Rayleigh scattering does at each "
           "angle; for a true matrix, give a 'phase' of the type mie, rayleigh or table";
  if (!polarised && material.birefringence)
    return "the 'birefringence' of " + in_quotes(material.name) +
           " has no effect, because no source is polarised and nothing reads polarisation";
  return "";
}

std::string absorber_fractions_text(const GivenOptics& makeup) {
  std::string text;
  for (const auto& [name, fraction] : makeup.absorbers)
    add_to_list(text, yaml_string(name) + ": " + number_text(fraction));
  return text.empty() ? text : "{" + text + "}";
}

}  // namespace

Material read_optical_material(const Node& node, const Scenario& scenario, Context& context) {
  const Fields fields(node, keys::material(Particle::optical));
  const AtWavelength light{scenario, context, scenario.wavelength};
  Material material{node.key, {}};
  fields.read_plain(material, scenario);
  if (material.birefringence) light.require(fields.require("birefringence"), "'birefringence'");
  OpticsReader reader(fields, nullptr, light);
  const BandOptics optics = reader.read(material.saturation);
  material.optical = optics.optical;
  material.blood = optics.blood;
  material.musp = reader.musp;
  if (optics.phase) material.phase = *optics.phase;
  if (const Node* dye = fields.find_set("fluorophore"))
    material.optical.mua += material.fluorophore.emplace(read_fluorophore(*dye, light)).mua;
  GivenOptics& makeup = reader.makeup;
  if (!makeup.spectra.empty() || !makeup.absorbers.empty() || !makeup.amount_key.empty() ||
      material.fluorophore)
    material.makeup = std::make_shared<const GivenOptics>(std::move(makeup));
  return material;
}

BandOptics read_emitted_optics(const Fields& fields, const Fields* emission,
                               const Material& material, const AtWavelength& light) {
  BandOptics optics = OpticsReader(fields, emission, light).read(material.saturation);
  const bool has_other_phase =
      (emission && emission->find("phase")) ||
      (std::holds_alternative<Mie>(material.phase) && *optics.phase != material.phase);
  if (!has_other_phase) optics.phase = nullptr;
  return optics;
}

void put_optical_material(MapWriter& out, const Material& material, const Scenario& scenario) {
  // Emitted light needs the spectra, and the text should say how many spheres there are.
  const bool as_given = is_written_as_given(scenario) || !material.emitted.empty() ||
                        std::holds_alternative<Mie>(material.phase);
  const GivenOptics* const makeup = as_given ? material.makeup.get() : nullptr;
  const auto put = [&](const char* key, double value) {
    const bool is_spectrum = makeup && makeup->spectra.contains(key);
    out.put(key, spectral_text({value, is_spectrum ? makeup->spectra.at(key) : nullptr}));
  };
  put("mua", makeup ? makeup->own_mua : material.optical.mua - optics_in_band(material, 0).dye_mua);
  if (makeup && !makeup->amount_key.empty()) {
    if (!makeup->amount_is_in_phase) out.put(makeup->amount_key, amount_text(*makeup, scenario));
  } else if (as_given && material.musp) {
    put("musp", *material.musp);
  } else {
    put("mus", material.optical.mus);
  }
  if (std::holds_alternative<HenyeyGreenstein>(material.phase)) {
    put("g", material.optical.g);
  } else {
    out.put("phase", phase_text(material.phase, makeup, scenario));
  }
  put("n", material.optical.n);
  if (makeup) out.put("absorbers", absorber_fractions_text(*makeup));
  if (material.fluorophore)
    out.put("fluorophore", fluorophore_text(*material.fluorophore, scenario));
  if (material.emission) out.put("emission", emission_text(*material.emission, scenario));
}

void check_optical_materials(const Node& node, const Scenario& scenario, Context& context) {
  const std::vector<const Node*> entries = distinct_entries(node);
  const auto* grid = std::get_if<VoxelGrid>(&scenario.geometry.shape);
  const bool has_map = grid && !(grid->maps.mus.origin.empty() && grid->maps.musp.origin.empty());
  const std::vector<bool> is_used = materials_named(scenario.geometry, entries.size());
  const bool polarised = is_polarised(scenario);
  std::string doubt;  // Only the first material with one is warned of.
  for (std::size_t number = 0; number < entries.size(); ++number) {
    if (!is_used[number]) continue;
    const Material& material = scenario.materials[number];
    if (!has_map && std::holds_alternative<Mie>(material.phase))
      warn_of_idle_spheres(*entries[number], context);
    if (!doubt.empty()) continue;
    doubt = polarisation_doubt(material, polarised, has_map);
    if (!doubt.empty()) context.warn(entries[number]->location, doubt);
  }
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

void prepare_blood_maps(const Node& node, Scenario& scenario, Context& context) {
  const auto* grid = std::get_if<VoxelGrid>(&scenario.geometry.shape);
  if (!grid || (grid->maps.blood.origin.empty() && grid->maps.saturation.origin.empty())) return;
  const Node& maps = maps_node(node);
  const std::vector<bool> is_used = materials_named(scenario.geometry, scenario.materials.size());
  for (std::size_t number = 0; number < is_used.size(); ++number) {
    Material& material = scenario.materials[number];
    if (!is_used[number]) continue;
    if (!material.saturation && grid->maps.saturation.origin.empty())
      maps.fail("a map of blood needs the 'saturation' of " + in_quotes(material.name) +
                ", or a map of that");
    look_up_blood({scenario, context, scenario.wavelength}, maps, material.blood);
    if (material.emission && material.emission->properties.contains("mua")) continue;
    for (std::uint32_t band = 0; band < material.emitted.size(); ++band)
      look_up_blood({scenario, context, band_wavelength(scenario, band + 1)}, maps,
                    material.emitted[band].blood);
  }
}

}  // namespace mcsim::scenario_io
