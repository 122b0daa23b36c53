#include "core/io/yaml/nuclides.hpp"

#include <algorithm>
#include <cstdlib>

#include "core/data/radiation.hpp"
#include "core/io/nuclear/library.hpp"
#include "core/io/yaml/materials.hpp"
#include "core/setup/fine_features.hpp"

namespace mcsim::scenario_io {

std::string spelt(std::string_view typed) {
  std::string name = capitalised(typed);
  std::erase(name, '-');
  if (name.ends_with("nat") && name.size() > 3) name.resize(name.size() - 3);
  const std::size_t end = name.find_first_not_of("0123456789", nuclear::element_of(name).size());
  if (end == std::string::npos || name[end] != 'm') return name;
  return name.substr(0, end) + "_m" + (end + 1 < name.size() ? name.substr(end + 1) : "1");
}

std::span<const Node> items_of(const Node* node) {
  if (node == nullptr) return {};
  return node->kind == Node::Kind::list ? std::span(node->children) : std::span(node, 1);
}

namespace {

using nuclear::Recipe;

/// The atoms in a barn-cm of 1 g/cm3 of atoms that have the mass of a neutron.
constexpr double atoms_per_gram = 0.602214076 / 1.00866491595;

/// Returns the mass number of a nuclide, or the mean of an element's isotopes.
double mass_number_of(const std::string& name) {
  const std::string_view element = nuclear::element_of(name);
  double number = 0;
  if (const auto given = leading_number(std::string_view(name).substr(element.size())))
    number = given->value;
  if (number >= 1) return number;
  for (const auto& [mass_number, abundance] : natural_isotopes(element))
    number += mass_number * abundance;
  return std::max(number, 1.0);
}

/// The atoms in a barn-cm that a part of 1 stands for, once weights have been divided by masses.
/// `atoms` and `mass` are the sums of those parts, and of them times their masses.
double scale_of(const Recipe& recipe, double atoms, double mass) {
  if (recipe.density) return *recipe.density * atoms_per_gram / mass;
  return recipe.atom_density ? *recipe.atom_density / atoms : 1;
}

double rough_atoms_of(const Recipe& recipe) {
  double atoms = 0, mass = 0;
  for (const auto& [name, amount] : recipe.parts) {
    const double own =
        recipe.fractions == nuclear::Fractions::weight ? amount / mass_number_of(name) : amount;
    atoms += own;
    mass += own * mass_number_of(name);
  }
  return atoms * scale_of(recipe, atoms, mass);
}

/// Reads the data of one material from the library.
class Mixer {
 public:
  Mixer(const Node& material, const Scenario& scenario, double temperature, Context& context)
      : material_(material),
        path_(scenario.nuclear_data),
        temperature_(temperature),
        context_(context) {
    library_ = context.remembered_file(path_, [&] {
      return reading_file(material, [&] {
        return std::make_shared<const nuclear::Library>(nuclear::open_library(path_));
      });
    });
  }

  void add(const Node& node, const std::string& name, double amount, nuclear::Fractions fractions) {
    std::vector<nuclear::Ingredient> isotopes;
    double mass = 0;
    for (const auto& [isotope, share] : isotopes_of(node, name)) {
      isotopes.push_back(
          {load(node, isotope, library_->nuclides, nuclear::read_nuclide_file), nullptr, share});
      mass += share * isotopes.back().nuclide->mass;
    }
    for (nuclear::Ingredient& isotope : isotopes) {
      isotope.atoms *= fractions == nuclear::Fractions::weight ? amount / mass : amount;
      const auto same = std::ranges::find(all_, isotope.nuclide, &nuclear::Ingredient::nuclide);
      if (same == all_.end()) {
        all_.push_back(isotope);
      } else {
        same->atoms += isotope.atoms;
      }
    }
  }

  void bind(const Node& node) {
    const auto law =
        load(node, find_in(node, "thermal scattering law", node.text, library_->thermal_laws),
             library_->thermal_laws, nuclear::read_thermal_file);
    bool binds = false;
    for (nuclear::Ingredient& ingredient : all_) {
      if (std::ranges::count(law->nuclides, ingredient.nuclide->name) == 0) continue;
      if (ingredient.thermal)
        node.fail(law->name + " and " + ingredient.thermal->name + " both bind " +
                  ingredient.nuclide->name);
      ingredient.thermal = law;
      binds = true;
    }
    if (!binds) {
      const std::vector<std::string_view> names(law->nuclides.begin(), law->nuclides.end());
      node.fail(law->name + " is for " + joined(names) + ", which " + material_.label() +
                " does not have");
    }
  }

  std::vector<nuclear::Ingredient> ingredients(const Recipe& recipe) && {
    double atoms = 0, mass = 0;
    for (const nuclear::Ingredient& one : all_) {
      atoms += one.atoms;
      mass += one.atoms * one.nuclide->mass;
    }
    const double scale = scale_of(recipe, atoms, mass);
    for (nuclear::Ingredient& one : all_) one.atoms *= scale;
    return std::move(all_);
  }

 private:
  using Files = decltype(nuclear::Library::nuclides);

  [[nodiscard]] std::string find_in(const Node& node, const std::string& kind,
                                    const std::string& name, const Files& files) const {
    std::vector<std::string_view> names;
    for (const auto& [known, file] : files) names.push_back(known);
    if (const auto index = find_in_any_case(name, names)) return std::string(names[*index]);
    if (&files == &library_->nuclides)
      std::erase_if(names, [&](std::string_view other) {
        return nuclear::element_of(other) != nuclear::element_of(name);
      });
    node.fail("the " + kind + " " + in_quotes(name) + " of " + material_.label() +
              " is not in the library " + path_ +
              (names.empty() ? "" : ", which has " + joined(names)));
  }

  /// The nuclides that a name stands for, with their shares of its atoms.
  [[nodiscard]] std::vector<std::pair<std::string, double>> isotopes_of(
      const Node& node, const std::string& name) const {
    const Files& files = library_->nuclides;
    const auto natural = natural_isotopes(name);
    if (natural.empty()) return {{find_in(node, "nuclide", name, files), 1}};
    std::vector<std::pair<std::string, double>> found;
    std::string missing;
    double lacking = 0, rarest_needed = 0;
    for (const auto& [mass_number, abundance] : natural) {
      const std::string isotope = name + std::to_string(mass_number);
      if (files.contains(isotope)) {
        found.emplace_back(isotope, abundance);
      } else {
        if (abundance > rarest_needed) missing = isotope;
        rarest_needed = std::max(rarest_needed, abundance);
        lacking += abundance;
      }
    }
    if (lacking == 0) return found;
    if (files.contains(name + "0")) return {{name + "0", 1}};
    // Libraries often lack such isotopes as O18 and W180, but the 0.7% of U235 must not go.
    constexpr double negligible = 0.003;
    if (lacking > negligible) return {{find_in(node, "nuclide", missing, files), 1}};
    auto& commonest = *std::ranges::max_element(found, {}, &std::pair<std::string, double>::second);
    commonest.second += lacking;
    context_.warn(node.location, "the library lacks " + missing + ", so " +
                                     rough_text(100 * lacking, 2) + "% of " + name +
                                     " is taken to be " + commonest.first);
    return found;
  }

  template <class Data>
  std::shared_ptr<const Data> load(const Node& node, const std::string& name, const Files& files,
                                   Data (*read)(const std::filesystem::path&, const std::string&,
                                                const std::string&)) {
    const std::filesystem::path& file = files.at(name);
    const std::string key = file.string() + ":" + name;
    const auto tabulations = context_.remembered_file(key, [&] {
      return reading_file(node, [&] { return nuclear::tabulations_in(file, name); });
    });
    const auto gap = [&](const nuclear::Tabulation& one) {
      return std::abs(one.kelvins - temperature_);
    };
    const nuclear::Tabulation nearest = std::ranges::min(tabulations, {}, gap);
    constexpr double tolerance = 10;
    if (gap(nearest) > tolerance && !has_warned_) {
      has_warned_ = true;
      context_.warn(material_.location, material_.label() + " is at " + rough_text(temperature_) +
                                            " K, but the nearest data of " + name + " are at " +
                                            rough_text(nearest.kelvins, 4) +
                                            " K, and are used as they are");
    }
    return context_.remembered_file(key + ":" + nearest.label, [&] {
      return reading_file(
          node, [&] { return std::make_shared<const Data>(read(file, name, nearest.label)); });
    });
  }

  const Node& material_;
  std::string path_;
  double temperature_;
  Context& context_;
  std::shared_ptr<const nuclear::Library> library_;
  std::vector<nuclear::Ingredient> all_;
  bool has_warned_ = false;
};

double read_kelvins(const Node& node) {
  constexpr Range range{0, 1e9};
  if (node.swept || !node.text.ends_with('K')) return read_number(node, range);
  const std::string number = node.text.substr(0, node.text.find_last_not_of(" K") + 1);
  return read_number(scalar_node(node.location, node.key, number), range);
}

void read_amounts(const Fields& fields, Recipe& recipe) {
  const Node& nuclides = fields.require("nuclides");
  double sum = 0;
  for (const Node* entry : distinct_entries(nuclides)) {
    refuse_split_value(*entry);
    sum += recipe.parts.emplace_back(spelt(entry->key), read_number(*entry, {0, 1e30})).second;
  }
  if (sum == 0) nuclides.fail("'nuclides' needs an amount above 0; a void is written as {}");
  if (fields.find("density")) recipe.density = fields.quantity("density");
  if (fields.find("atom_density")) recipe.atom_density = fields.quantity("atom_density");
  if (const Node* fractions = fields.find("fractions"))
    recipe.fractions = read_enum<nuclear::Fractions>(*fractions);
  if (recipe.density || recipe.atom_density) return;
  if (recipe.fractions == nuclear::Fractions::weight)
    nuclides.fail("fractions by weight need a 'density'");
  constexpr double most_atoms = 1e6;
  if (sum > most_atoms)
    nuclides.fail(
        "with no 'density' these are atoms in a barn-cm, which is 1e-24 cm3, and there are too "
        "many");
}

}  // namespace

void read_nuclear_data(const Fields& root, Scenario& scenario, const Context& context) {
  if (scenario.particle != Particle::neutron) return;
  const Node* const given = root.find_set("nuclear_data");
  const Node* user = nullptr;
  for (const Node& material : root.require("materials").children) {
    for (const Node& entry : material.children)
      user = user == nullptr && same_in_any_case(entry.key, "nuclides") ? &entry : user;
  }
  if (user == nullptr) {
    for (const Node* node : {given, root.find("probability_tables")}) {
      if (node) node->fail(node->label() + " is for materials that have 'nuclides', and none has");
    }
    return;
  }
  const char* const usual = std::getenv("OPENMC_CROSS_SECTIONS");
  if (given) {
    scenario.nuclear_data = read_path(*given, context.folder()).string();
  } else if (usual != nullptr && *usual != '\0') {
    scenario.nuclear_data = std::filesystem::absolute(usual).string();
  } else {
    user->fail(
        "nuclides need a library of nuclear data; set OPENMC_CROSS_SECTIONS or the key "
        "'nuclear_data' to its cross_sections.xml, or to its folder. https://openmc.org/data has "
        "several");
  }
}

std::shared_ptr<const Recipe> read_recipe(const Node& node, const Scenario& scenario,
                                          Context& context) {
  const Fields fields(node, keys::material(Particle::neutron));
  if (node.children.empty()) return nullptr;
  if (!fields.find("nuclides"))
    node.fail(node.label() +
              " needs 'nuclides', as the other materials have; groups cannot go with them");
  fields.refuse_conflicts();
  auto recipe = std::make_shared<Recipe>();
  read_amounts(fields, *recipe);
  if (const Node* temperature = fields.find("temperature"))
    recipe->temperature = read_kelvins(*temperature);
  const std::span thermal = items_of(fields.find_set("thermal"));
  for (const Node& item : thermal)
    recipe->thermal.push_back(read_text(item, "the name of a thermal scattering law"));
  recipe->rough_atoms = rough_atoms_of(*recipe);
  // Diamond has 0.176, which is the most of any solid.
  if (!recipe->density && !recipe->atom_density && recipe->rough_atoms >= 0.9)
    context.warn(node.location, "with no 'density', the nuclides of " + node.label() +
                                    " are atoms in a barn-cm, and " +
                                    rough_text(recipe->rough_atoms) +
                                    " of those are far denser than any solid");
  if (context.is_outline()) return recipe;

  Mixer mixer(node, scenario, recipe->temperature, context);
  const std::vector<const Node*> entries = distinct_entries(fields.require("nuclides"));
  for (std::size_t part = 0; part < entries.size(); ++part)
    mixer.add(*entries[part], recipe->parts[part].first, recipe->parts[part].second,
              recipe->fractions);
  for (const Node& item : thermal) mixer.bind(item);
  recipe->ingredients = std::move(mixer).ingredients(*recipe);
  return recipe;
}

void put_recipe(MapWriter& out, const Recipe& recipe) {
  std::string parts, thermal;
  for (const auto& [name, amount] : recipe.parts)
    parts.append(parts.empty() ? "{" : ", ").append(yaml_string(name) + ": " + number_text(amount));
  out.put("nuclides", parts + "}");
  if (recipe.fractions != nuclear::Fractions::atom)
    out.put("fractions", std::string(word_for(recipe.fractions)));
  if (recipe.density) out.put("density", number_text(*recipe.density));
  if (recipe.atom_density) out.put("atom_density", number_text(*recipe.atom_density));
  for (const std::string& name : recipe.thermal)
    thermal.append(thermal.empty() ? "[" : ", ").append(yaml_string(name));
  if (!thermal.empty()) out.put("thermal", thermal + "]");
  out.put("temperature", number_text(recipe.temperature));
}

void refuse_with_groups(const Node& node, const std::string& what, std::string_view lack,
                        const Scenario& scenario) {
  if (has_groups(scenario))
    node.fail(what + " is not for neutrons in groups, which have no " + std::string(lack) +
              "; it needs materials of 'nuclides'");
}

void refuse_without_groups(const Node& node, std::string_view instead, const Scenario& scenario) {
  if (is_continuous(scenario))
    node.fail(node.label() + " is for neutrons in groups, and these have a continuous energy; " +
              std::string(instead));
}

void check_source_energies(const Node& node, const Scenario& scenario, Context& context) {
  const std::vector<const nuclear::Ingredient*> all = ingredients_of(scenario);
  if (all.empty()) return;
  const nuclear::NuclideData& shortest =
      *std::ranges::min(all, {}, [](const nuclear::Ingredient* one) {
         return one->nuclide->energies.back();
       })->nuclide;
  const auto check = [&](const Source& source) {
    double share = 0;
    for (const Source* beam : beams_of(source)) {
      for (const EnergyBin& bin : beam->spectrum.bins)
        share += bin.high > shortest.energies.back() ? beam->weight * bin.share : 0;
    }
    if (share > 0.01)
      context.warn(node.location, "the data of " + shortest.name + " end at " +
                                      rough_text(shortest.energies.back() / 1000) +
                                      " MeV, and the source goes higher. Its last values stand for "
                                      "all above, which can be far off");
  };
  check(scenario.source);
  for (const NamedSource& named : scenario.sources) check(named.source);
}

}  // namespace mcsim::scenario_io
