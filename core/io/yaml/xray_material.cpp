// Materials for X-rays: by their composition, or by the names of elements, of NIST's compounds and
// of everyday things such as water or steel.
#include <algorithm>
#include <charconv>
#include <cmath>
#include <map>

#include "core/data/xray_data.hpp"
#include "core/io/yaml/materials.hpp"

namespace mcsim::scenario_io {
namespace {

constexpr std::array<std::string_view, heaviest_element> element_names{
    "hydrogen",     "helium",     "lithium",    "beryllium",  "boron",        "carbon",
    "nitrogen",     "oxygen",     "fluorine",   "neon",       "sodium",       "magnesium",
    "aluminum",     "silicon",    "phosphorus", "sulfur",     "chlorine",     "argon",
    "potassium",    "calcium",    "scandium",   "titanium",   "vanadium",     "chromium",
    "manganese",    "iron",       "cobalt",     "nickel",     "copper",       "zinc",
    "gallium",      "germanium",  "arsenic",    "selenium",   "bromine",      "krypton",
    "rubidium",     "strontium",  "yttrium",    "zirconium",  "niobium",      "molybdenum",
    "technetium",   "ruthenium",  "rhodium",    "palladium",  "silver",       "cadmium",
    "indium",       "tin",        "antimony",   "tellurium",  "iodine",       "xenon",
    "cesium",       "barium",     "lanthanum",  "cerium",     "praseodymium", "neodymium",
    "promethium",   "samarium",   "europium",   "gadolinium", "terbium",      "dysprosium",
    "holmium",      "erbium",     "thulium",    "ytterbium",  "lutetium",     "hafnium",
    "tantalum",     "tungsten",   "rhenium",    "osmium",     "iridium",      "platinum",
    "gold",         "mercury",    "thallium",   "lead",       "bismuth",      "polonium",
    "astatine",     "radon",      "francium",   "radium",     "actinium",     "thorium",
    "protactinium", "uranium",    "neptunium",  "plutonium",  "americium",    "curium",
    "berkelium",    "californium"};

/// An everyday name, and the name in NIST's list or in `alloys` that it stands for.
constexpr std::pair<std::string_view, std::string_view> everyday_names[]{
    {"water", "Water, Liquid"},
    {"H2O", "Water, Liquid"},
    {"air", "Air, Dry (near sea level)"},
    {"concrete", "Concrete, Portland"},
    {"ordinary concrete", "Concrete, Portland"},
    {"soft tissue", "Tissue, Soft (ICRP)"},
    {"tissue", "Tissue, Soft (ICRP)"},
    {"bone", "Bone, Cortical (ICRP)"},
    {"muscle", "Muscle, Skeletal"},
    {"fat", "Adipose Tissue (ICRP)"},
    {"adipose", "Adipose Tissue (ICRP)"},
    {"lung tissue", "Lung (ICRP)"},
    {"PMMA", "Polymethyl Methacralate (Lucite, Perspex)"},
    {"acrylic", "Polymethyl Methacralate (Lucite, Perspex)"},
    {"Lucite", "Polymethyl Methacralate (Lucite, Perspex)"},
    {"Perspex", "Polymethyl Methacralate (Lucite, Perspex)"},
    {"Plexiglas", "Polymethyl Methacralate (Lucite, Perspex)"},
    {"plexiglass", "Polymethyl Methacralate (Lucite, Perspex)"},
    {"polymethyl methacrylate", "Polymethyl Methacralate (Lucite, Perspex)"},
    {"polythene", "Polyethylene"},
    {"HDPE", "Polyethylene"},
    {"Mylar", "Polyethylene Terephthalate (Mylar)"},
    {"PET", "Polyethylene Terephthalate (Mylar)"},
    {"Teflon", "Polytetrafluoroethylene (Teflon)"},
    {"PTFE", "Polytetrafluoroethylene (Teflon)"},
    {"PVC", "Polyvinyl Chloride"},
    {"Kapton", "Kapton Polyimide Film"},
    {"nylon", "Nylon, type 6 and type 6/6"},
    {"paraffin", "Paraffin Wax"},
    {"rubber", "Rubber, Natural"},
    {"glass", "Glass, Plate"},
    {"Pyrex", "Glass, Pyrex"},
    {"gypsum", "Gypsum, Plaster of Paris"},
    {"ethanol", "Ethyl Alcohol"},
    {"alumina", "Aluminum Oxide"},
    {"silica", "Silicon Dioxide"},
    {"NaI", "Sodium Iodide"},
    {"NaI(Tl)", "Sodium Iodide"},
    {"CsI", "Cesium Iodide"},
    {"CsI(Tl)", "Cesium Iodide"},
    {"BGO", "Bismuth Germanium oxide"},
    {"CdTe", "Cadmium Telluride"},
    {"GaAs", "Gallium Arsenide"},
    {"GOS", "Gadolinium Oxysulfide"},
    {"gadox", "Gadolinium Oxysulfide"},
    {"LiF", "Lithium Fluoride"},
    {"steel", "Steel, Carbon"},
    {"mild steel", "Steel, Carbon"},
    {"stainless steel", "Steel, Stainless 304"},
    {"stainless", "Steel, Stainless 304"},
    {"void", "Vacuum"}};

/// From the Compendium of Material Composition Data for Radiation Transport Modeling (McConn et
/// al., PNNL-15870 Rev. 1), a public report of the US Department of Energy.
const std::map<std::string_view, XrayProperties>& alloys() {
  // clang-format off
  static const std::map<std::string_view, XrayProperties> table{
      {"Steel, Carbon", {7.82, {{6, 0.005}, {26, 0.995}}}},
      {"Steel, Stainless 304",
       {8, {{6, 0.0004}, {14, 0.005}, {15, 0.00023}, {16, 0.00015}, {24, 0.19}, {25, 0.01},
            {26, 0.70173}, {28, 0.0925}}}},
      {"Steel, Stainless 316",
       {8, {{6, 0.00041}, {14, 0.00507}, {15, 0.00023}, {16, 0.00015}, {24, 0.17}, {25, 0.01014},
            {26, 0.669}, {28, 0.12}, {42, 0.025}}}},
      {"Brass",
       {8.07, {{26, 0.000868}, {29, 0.665381}, {30, 0.325697}, {50, 0.002672}, {82, 0.005377}}}},
      {"Bronze",
       {8.4, {{13, 0.028528}, {14, 0.003339}, {25, 0.003555}, {26, 0.010208}, {28, 0.006718},
              {29, 0.874157}, {30, 0.036037}, {50, 0.024503}, {82, 0.012957}}}},
      {"Vacuum", {}}};
  // clang-format on
  return table;
}

/// What two names must share to be the same: their words, in any order.
std::vector<std::string> sorted_words(std::string_view name) {
  std::vector<std::string> words;
  for (const std::string_view word : words_of(name, " ,_-()")) words.push_back(in_american(word));
  std::ranges::sort(words);
  return words;
}

std::vector<std::string> full_names() {
  std::vector<std::string> names = nist_names();
  for (const auto& [name, alloy] : alloys()) names.emplace_back(name);
  return names;
}

/// Maps each way to name a compound to its full name.
std::map<std::vector<std::string>, std::string> index_of_names() {
  std::map<std::vector<std::string>, std::string> index;
  std::map<std::vector<std::string>, std::vector<std::string>> without_brackets;
  for (const std::string& name : full_names()) {
    index.emplace(sorted_words(name), name);
    without_brackets[sorted_words(name.substr(0, name.find('(')))].push_back(name);
  }
  for (const auto& [everyday, name] : everyday_names) index.emplace(sorted_words(everyday), name);
  for (const auto& [words, names] : without_brackets) {
    if (names.size() == 1) index.emplace(words, names.front());
  }
  return index;
}

bool is_formula_of_compound(std::string_view text) {
  try {
    return compound_of_formula(std::string(text)).mass_fractions.size() > 1;
  } catch (const InputError&) {
    return false;
  }
}

/// The atomic number of a symbol or an English name, in any letter case.
std::optional<int> element_named(std::string_view name) {
  const auto index = find_in_any_case(in_american(name), element_names);
  return index ? static_cast<int>(*index) + 1 : atomic_number(capitalised(name));
}

/// The compound or alloy of that name, at its usual density. Letter case, punctuation and the order
/// of the words do not count, so "lead glass" is NIST's "Glass, Lead".
std::optional<XrayProperties> compound_named(std::string_view name) {
  static const auto index = index_of_names();
  const auto found = index.find(sorted_words(name));
  if (found == index.end()) return std::nullopt;
  const auto alloy = alloys().find(found->second);
  return alloy == alloys().end() ? nist_material(found->second) : alloy->second;
}

/// The message for a name that is none of these, with the names that it may have meant.
std::string unknown_material(std::string_view name) {
  const std::string message = "unknown material " + in_quotes(name);
  if (is_formula_of_compound(name))
    return message + "; for a formula write {formula: " + std::string(name) + ", density: ...}";
  const std::vector<std::string> full = full_names();
  std::vector<std::string_view> names(element_names.begin(), element_names.end());
  for (const auto& [everyday, meant] : everyday_names) names.push_back(everyday);
  names.insert(names.end(), full.begin(), full.end());

  constexpr std::size_t most_listed = 8;
  std::vector<std::string> holding;
  for (const std::string& other : full) {
    if (holding.size() < most_listed &&
        std::ranges::includes(sorted_words(other), sorted_words(name)))
      holding.push_back(in_quotes(other));
  }
  if (holding.size() > 1) {
    return message + "; these names hold it: " +
           joined(std::vector<std::string_view>(holding.begin(), holding.end()));
  }
  if (const auto near = near_word(name, names))
    return message + "; did you mean " + in_quotes(*near) + "?";
  return message + "; give its 'formula' or its 'mass_fractions', and its 'density'";
}

/// From a symbol or a name in any letter case, or an atomic number.
int read_element(const std::string& text, const Location& location) {
  int z = 0;
  if (std::from_chars(text.data(), text.data() + text.size(), z).ptr != text.data() + text.size())
    z = element_named(text).value_or(0);
  if (z >= 1 && z <= heaviest_element) return z;
  location.fail(in_quotes(text) +
                " is not an element from H to Cf; write a symbol such as Pb, a name, or " +
                "an atomic number from 1 to " + std::to_string(heaviest_element));
}

std::map<int, double> read_mass_fractions(const Node& node) {
  const Range& range = keys::material(Particle::xray)["mass_fractions"].type.item().range;
  std::map<int, double> given;
  for (const Node* entry : distinct_entries(node)) {
    if (entry->kind == Node::Kind::null && !given.empty()) refuse_split_value(*entry);
    const int z = read_element(entry->key, entry->location);
    if (!given.emplace(z, read_number(*entry, range)).second)
      entry->fail("the element " + element_symbol(z) + " is repeated");
  }
  double sum = 0;
  for (const auto& [z, fraction] : given) sum += fraction;
  constexpr double tolerance = 0.01 + 1e-12;
  if (std::abs(sum - 1) > tolerance && std::abs(sum / 100 - 1) > tolerance) {
    node.fail("the mass fractions add up to " + rough_text(sum) +
              ", which is not within 1% of 1 or of 100");
  }
  return given;
}

XrayProperties read_named_material(const Node& node) {
  const std::string& name = node.scalar("a name such as water");
  if (const std::optional<XrayProperties> material = material_named(name)) return *material;
  node.fail(unknown_material(name));
}

XrayProperties read_formula(const Node& node) {
  const std::string& formula = node.scalar("a formula such as H2O");
  const std::optional<XrayProperties> named = material_named(formula);
  XrayProperties compound;
  try {
    compound = compound_of_formula(formula);
  } catch (const InputError& error) {
    if (named) return *named;
    node.fail(error.what());
  }
  // "PVC" is a valid formula, but nobody means phosphorus, vanadium and carbon by it.
  const auto same_element = [](const auto& a, const auto& b) { return a.first == b.first; };
  const bool means_name =
      named && !std::ranges::equal(named->mass_fractions, compound.mass_fractions, same_element);
  return means_name ? *named : compound;
}

XrayProperties read_composition(const Node& node) {
  if (same_in_any_case(node.key, "mass_fractions")) return {0, read_mass_fractions(node)};
  if (!has_xray_data()) return {};  // An outline, whose results this build can still show.
  if (same_in_any_case(node.key, "nist")) return read_named_material(node);
  if (same_in_any_case(node.key, "formula")) return read_formula(node);
  const std::string& element = node.scalar("a symbol such as Pb");
  if (const std::optional<XrayProperties> compound = compound_named(element)) return *compound;
  return element_material(read_element(element, node.location));
}

/// The entry that says what the material is made of. A bare name stands for `nist: NAME`.
Node composition_entry(const Node& node) {
  if (node.kind == Node::Kind::scalar) return scalar_node(node.location, "nist", node.text);
  const bool has_only_density = std::ranges::all_of(
      node.children, [](const Node& entry) { return same_in_any_case(entry.key, "density"); });
  // A letter or two is more likely a label than an element's symbol.
  const bool is_named = node.key.size() > 2 && (!has_xray_data() || material_named(node.key));
  if (has_only_density && is_named) return scalar_node(node.location, "nist", node.key);
  if (node.kind == Node::Kind::null)
    node.fail(node.label() + " needs a name such as water, a composition, or {} for a void");
  return Fields(node, keys::material(Particle::xray)).require_choice();
}

/// In braces, YAML cuts `nist: Water, Liquid` in two.
void refuse_split_name(const Node& node) {
  const std::vector<Node>& entries = node.entries();
  for (std::size_t index = 1; index < entries.size(); ++index) {
    const Node& rest = entries[index];
    if (!same_in_any_case(entries[index - 1].key, "nist") || rest.kind != Node::Kind::null ||
        rest.key.find(':') != std::string::npos ||
        find_in_any_case(rest.key, keys::material(Particle::xray).names()))
      continue;
    rest.fail("a name with a comma needs quotes: \"" + entries[index - 1].text + ", " + rest.key +
              "\"");
  }
}

}  // namespace

std::optional<XrayProperties> material_named(std::string_view name) {
  if (std::optional<XrayProperties> compound = compound_named(name)) return compound;
  const std::optional<int> z = element_named(name);
  if (!z || is_formula_of_compound(name)) return std::nullopt;
  return element_material(*z);
}

std::string in_american(std::string_view word) {
  constexpr std::pair<std::string_view, std::string_view> spellings[]{
      {"aluminium", "aluminum"}, {"caesium", "cesium"},         {"sulphur", "sulfur"},
      {"sulphate", "sulfate"},   {"oxysulphide", "oxysulfide"}, {"vapour", "vapor"}};
  for (const auto& [british, american] : spellings) {
    if (same_in_any_case(word, british)) return std::string(american);
  }
  return lower_case(word);
}

std::vector<NamedMaterial> named_materials() {
  std::vector<NamedMaterial> all;
  for (int z = 1; z <= heaviest_element; ++z)
    all.push_back({std::string(element_names[z - 1]), {element_symbol(z)}, element_material(z)});
  std::vector<std::string> names = full_names();
  std::ranges::sort(names);
  for (const std::string& name : names) {
    all.push_back({name, {}, compound_named(name).value_or(XrayProperties{})});
    for (const auto& [everyday, meant] : everyday_names) {
      if (meant == name) all.back().other_names.emplace_back(everyday);
    }
  }
  return all;
}

NamedMatter read_matter(const Node& node, const Scenario& scenario) {
  const std::string& name = node.scalar("the name of a material");
  const auto own = std::ranges::find(scenario.materials, name, &Material::name);
  if (own != scenario.materials.end()) return {name, own->xray};
  if (!has_xray_data()) return {name};
  const std::optional<XrayProperties> known = material_named(name);
  if (!known) node.fail(unknown_material(name));
  if (known->density == 0 && !known->mass_fractions.empty())
    node.fail(in_quotes(name) + " has no usual density; give it one under 'materials'");
  return {name, *known};
}

XrayProperties read_xray_material(const Node& node, Context& context) {
  const Node* given = nullptr;
  double density = 0;
  if (node.kind == Node::Kind::map || node.kind == Node::Kind::list) {
    refuse_split_name(node);
    const Fields fields(node, keys::material(Particle::xray));
    given = fields.find("density");
    if (given) density = fields.quantity("density");
    if (density == 0 && node.children.size() == (given ? 1U : 0U)) return {};
  }
  const Node composition = composition_entry(node);
  XrayProperties xray = read_composition(composition);
  if (xray.mass_fractions.empty()) return {};
  if (given) xray.density = density;
  if (!given && xray.density == 0 && has_xray_data())
    node.fail(node.label() + " needs a 'density', in g/cm3");
  if (xray.density == 0) return {};
  if (!given && same_in_any_case(composition.text, "lung")) {
    context.warn(composition.location,
                 "NIST's lung has no air in it, and a density of " + rough_text(xray.density) +
                     " g/cm3; for an inflated one write {nist: lung, density: ...}");
  }
  std::erase_if(xray.mass_fractions, [](const auto& entry) { return entry.second == 0; });
  std::vector<double> fractions;
  fractions.reserve(xray.mass_fractions.size());
  for (const auto& [z, fraction] : xray.mass_fractions) fractions.push_back(fraction);
  fractions = shares_of(fractions);
  auto share = fractions.begin();
  for (auto& [z, fraction] : xray.mass_fractions) fraction = *share++;
  return xray;
}

void put_xray_material(MapWriter& out, const XrayProperties& xray) {
  if (xray.mass_fractions.empty()) return out.put("density", "0");
  std::string text;
  for (const auto& [z, fraction] : xray.mass_fractions) {
    text +=
        (text.empty() ? "" : ", ") + yaml_string(element_symbol(z)) + ": " + number_text(fraction);
  }
  out.put("mass_fractions", "{" + text + "}");
  out.put("density", number_text(xray.density));
}

}  // namespace mcsim::scenario_io
