// The built-in materials for X-rays: elements, NIST's compounds, alloys, and their everyday names.
#include <algorithm>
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

}  // namespace

std::optional<int> element_named(std::string_view name) {
  const auto index = find_in_any_case(in_american(name), element_names);
  return index ? static_cast<int>(*index) + 1 : atomic_number(capitalised(name));
}

std::optional<XrayProperties> compound_named(std::string_view name) {
  static const auto index = index_of_names();
  const auto found = index.find(sorted_words(name));
  if (found == index.end()) return std::nullopt;
  const auto alloy = alloys().find(found->second);
  return alloy == alloys().end() ? nist_material(found->second) : alloy->second;
}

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

}  // namespace mcsim::scenario_io
