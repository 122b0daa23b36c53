// A material for X-rays, which is given by its composition or by a built-in name.
#include <algorithm>
#include <charconv>
#include <cmath>
#include <map>

#include "core/data/xray_data.hpp"
#include "core/io/yaml/materials.hpp"

namespace mcsim::scenario_io {
namespace {

/// Reads a symbol or a name in any letter case, or an atomic number.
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

/// Drops the elements that have no share, and makes the rest add up to 1.
void normalise_fractions(std::map<int, double>& by_element) {
  std::erase_if(by_element, [](const auto& entry) { return entry.second == 0; });
  std::vector<double> fractions;
  fractions.reserve(by_element.size());
  for (const auto& [z, fraction] : by_element) fractions.push_back(fraction);
  fractions = shares_of(fractions);
  auto share = fractions.begin();
  for (auto& [z, fraction] : by_element) fraction = *share++;
}

}  // namespace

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
  normalise_fractions(xray.mass_fractions);
  return xray;
}

void put_xray_material(MapWriter& out, const XrayProperties& xray) {
  if (xray.mass_fractions.empty()) return out.put("density", "0");
  std::string text;
  for (const auto& [z, fraction] : xray.mass_fractions)
    add_to_list(text, yaml_string(element_symbol(z)) + ": " + number_text(fraction));
  out.put("mass_fractions", "{" + text + "}");
  out.put("density", number_text(xray.density));
}

}  // namespace mcsim::scenario_io
