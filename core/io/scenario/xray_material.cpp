#include "core/io/scenario/xray_material.hpp"

#include <charconv>
#include <cmath>

#include "core/io/scenario/files.hpp"
#include "core/io/scenario/maps.hpp"
#include "core/io/scenario/shares.hpp"
#include "core/model/xray_data.hpp"

namespace mcsim::scenario_io {
namespace {

/// From a symbol, or the English name of an element that filters, shields and detectors are made
/// of.
std::optional<int> element_named(const std::string& text) {
  constexpr std::pair<std::string_view, int> names[]{
      {"beryllium", 4},  {"carbon", 6},    {"aluminium", 13},  {"aluminum", 13}, {"silicon", 14},
      {"titanium", 22},  {"iron", 26},     {"nickel", 28},     {"copper", 29},   {"zinc", 30},
      {"germanium", 32}, {"selenium", 34}, {"molybdenum", 42}, {"rhodium", 45},  {"silver", 47},
      {"cadmium", 48},   {"tin", 50},      {"iodine", 53},     {"barium", 56},   {"gadolinium", 64},
      {"tantalum", 73},  {"tungsten", 74}, {"platinum", 78},   {"gold", 79},     {"lead", 82},
      {"bismuth", 83},   {"uranium", 92}};
  for (const auto& [name, z] : names) {
    if (same_in_any_case(text, name)) return z;
  }
  return atomic_number(capitalised(text));
}

/// From a symbol in any letter case, or an atomic number.
int read_element(const std::string& text, const Location& location) {
  int z = 0;
  if (std::from_chars(text.data(), text.data() + text.size(), z).ptr != text.data() + text.size())
    z = atomic_number(capitalised(text)).value_or(0);
  if (z >= 1 && z <= heaviest_element) return z;
  location.fail(in_quotes(text) +
                " is not an element from H to Cf; write a symbol such as Pb, or " +
                "an atomic number from 1 to " + std::to_string(heaviest_element));
}

std::map<int, double> read_mass_fractions(const Node& node) {
  std::map<int, double> given;
  for (const Node* entry : distinct_entries(node)) {
    if (entry->kind == Node::Kind::null && !given.empty()) refuse_split_value(*entry);
    const int z = read_element(entry->key, entry->location);
    if (!given.emplace(z, read_number(*entry, not_negative)).second)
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

/// A bare "water" means "Water, Liquid", although "Water Vapor" is nearer in spelling.
std::string nist_advice(const std::string& typed, Words valid) {
  if (const auto z = element_named(typed)) {
    return "NIST's list holds compounds only; for " + in_quotes(typed) +
           " write {element: " + element_symbol(*z) + "}";
  }
  std::vector<std::string_view> holding, qualified;
  for (const std::string_view name : valid) {
    if (lower_case(name).find(lower_case(typed)) != std::string::npos) holding.push_back(name);
    if (lower_case(name).starts_with(lower_case(typed) + ",")) qualified.push_back(name);
  }
  const Words nearest = !qualified.empty() ? Words(qualified) : (holding.empty() ? valid : holding);
  std::string message = unknown_word("NIST material", typed, nearest);
  message.erase(std::min(message.find(" (valid: "), message.size()));  // The names hold commas.
  constexpr std::size_t most_listed = 8;
  for (std::size_t index = 0; holding.size() > 1 && index < std::min(holding.size(), most_listed);
       ++index) {
    message += (index == 0 ? " Names that hold it: " : ", ") + in_quotes(holding[index]);
  }
  return message;
}

XrayProperties read_nist_material(const Node& node) {
  const std::vector<std::string> names = nist_names();
  const std::vector<std::string_view> valid(names.begin(), names.end());
  const std::string& typed = node.scalar("a name such as \"Water, Liquid\"");
  if (const auto index = find_in_any_case(typed, valid)) return nist_material(names[*index]);
  node.fail(nist_advice(typed, valid));
}

XrayProperties read_composition(const Node& node) {
  if (same_in_any_case(node.key, "mass_fractions")) return {0, read_mass_fractions(node)};
  if (!has_xray_data()) return {};  // An outline, whose results this build can still show.
  if (same_in_any_case(node.key, "nist")) return read_nist_material(node);
  if (same_in_any_case(node.key, "element"))
    return element_material(read_element(node.scalar("a symbol such as Pb"), node.location));
  const std::string& formula = node.scalar("a formula such as H2O");
  return reading_file(node, [&] { return compound_of_formula(formula); });
}

/// In braces, YAML cuts `nist: Water, Liquid` in two.
void refuse_split_name(const Node& node) {
  const std::vector<Node>& entries = node.entries();
  for (std::size_t index = 1; index < entries.size(); ++index) {
    const Node& rest = entries[index];
    if (!same_in_any_case(entries[index - 1].key, "nist") || rest.kind != Node::Kind::null ||
        rest.key.find(':') != std::string::npos || find_in_any_case(rest.key, xray_material_keys))
      continue;
    rest.fail("a name with a comma needs quotes: \"" + entries[index - 1].text + ", " + rest.key +
              "\"");
  }
}

}  // namespace

XrayProperties read_xray_material(const Node& node) {
  refuse_split_name(node);
  const Fields fields(node, xray_material_keys);
  const Node* given = fields.find("density");
  const double density = given ? read_quantity(*given, Dimension::density, {}, densities) : 0;
  if (density == 0 && node.children.size() == (given ? 1U : 0U)) return {};
  XrayProperties xray = read_composition(fields.require_one_of(Words(xray_material_keys).first(4)));
  if (given) xray.density = density;
  if (!given && xray.density == 0 && has_xray_data())
    node.fail(node.label() + " needs a 'density', in g/cm3");
  if (xray.density == 0) return {};
  std::erase_if(xray.mass_fractions, [](const auto& entry) { return entry.second == 0; });
  std::vector<double> fractions;
  fractions.reserve(xray.mass_fractions.size());
  for (const auto& [z, fraction] : xray.mass_fractions) fractions.push_back(fraction);
  fractions = shares_of(fractions);
  auto share = fractions.begin();
  for (auto& [z, fraction] : xray.mass_fractions) fraction = *share++;
  return xray;
}

std::string xray_material_text(const XrayProperties& xray) {
  if (xray.mass_fractions.empty()) return "{density: 0}";
  std::string text;
  for (const auto& [z, fraction] : xray.mass_fractions) {
    text +=
        (text.empty() ? "" : ", ") + yaml_string(element_symbol(z)) + ": " + number_text(fraction);
  }
  return "{mass_fractions: {" + text + "}, density: " + number_text(xray.density) + "}";
}

}  // namespace mcsim::scenario_io
