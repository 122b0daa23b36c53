#include "core/io/import/openmc/materials.hpp"

#include <algorithm>
#include <cmath>
#include <cstdlib>

#include "core/io/common/reading.hpp"
#include "core/io/yaml/spelling.hpp"

namespace mcsim::openmc {
namespace {

using scenario_io::in_quotes;
using scenario_io::yaml_string;

/// The key that gives the density. `sum` is that of the amounts of the nuclides.
std::string density_text(const Element& density, double sum, bool is_by_weight) {
  const std::string units = lower_case(density.text_of("units", "g/cm3"));
  if (units == "sum") {
    if (is_by_weight) refuse(density, "a density of 'sum' with fractions by weight");
    return ", atom_density: " + yaml_number(sum);
  }
  const double value = number_in(density.require("value"));
  if (units == "g/cc" || units == "g/cm3") return ", density: " + yaml_number(value);
  if (units == "kg/m3") return ", density: " + yaml_number(value / 1000);
  if (units == "atom/b-cm") return ", atom_density: " + yaml_number(value);
  if (units != "atom/cc" && units != "atom/cm3")
    refuse(density, "the unit of density " + in_quotes(units));
  return ", atom_density: " + yaml_number(value * 1e-24);
}

std::string thermal_text(const Element& material) {
  std::vector<std::string> laws;
  for (const Element* law : material.all("sab")) {
    if (const Element* share = law->find("fraction"); share != nullptr && number_in(*share) != 1)
      refuse(*share, "a thermal scattering law for a 'fraction' of the atoms");
    laws.push_back(yaml_string(law->require("name").text));
  }
  return laws.empty() ? "" : ", thermal: " + yaml_words(laws);
}

std::string nuclides_text(const Element& material, double temperature) {
  if (const Element* entry = material.find("macroscopic"))
    entry->fail("<macroscopic> needs <energy_mode>multi-group</energy_mode> in the settings");
  const bool is_by_weight = std::ranges::any_of(
      material.children, [](const Element& part) { return part.find("wo") != nullptr; });
  std::map<std::string, double> amounts;
  std::vector<std::string> order;
  double sum = 0;
  for (const Element& part : material.children) {
    if (part.name != "nuclide" && part.name != "element") continue;
    allow_only(part, {"name", "ao", "wo"});
    if (is_by_weight && part.find("ao") != nullptr)
      part.fail("a material cannot have both fractions by atom, 'ao', and by weight, 'wo'");
    const double amount = number_in(part.require(is_by_weight ? "wo" : "ao"));
    const std::string& name = part.require("name").text;
    if (!amounts.contains(name)) order.push_back(name);
    amounts[name] += amount;
    sum += amount;
  }
  if (order.empty()) material.fail("this material has no <nuclide>");
  std::string text;
  for (const std::string& name : order)
    text.append(text.empty() ? "" : ", ")
        .append(yaml_string(name) + ": " + yaml_number(amounts[name]));
  return "{nuclides: {" + text + "}" + (is_by_weight ? ", fractions: weight" : "") +
         density_text(material.require("density"), sum, is_by_weight) + thermal_text(material) +
         ", temperature: " + yaml_number(temperature) + "}";
}

}  // namespace

Materials::Materials(const Element& materials, const Settings& settings, const Element* library,
                     const std::filesystem::path& folder)
    : list_(materials), settings_(settings), library_place_(library ? *library : materials) {
  allow_only(materials, {"material", "cross_sections", "multipole_library"});
  materials_.add_all(materials, "material");
  if (library != nullptr) {
    library_ = std::filesystem::absolute(folder / library->text).lexically_normal().string();
  } else if (settings.has_groups) {
    const char* const usual = std::getenv("OPENMC_MG_CROSS_SECTIONS");
    if (usual == nullptr || *usual == '\0')
      materials.fail(
          "a multigroup model needs a library; name it in <cross_sections>, or set "
          "OPENMC_MG_CROSS_SECTIONS");
    library_ = std::filesystem::absolute(usual).string();
  }
  if (settings.has_groups) entries_ = mgxs::list_entries(library_);
}

std::string Materials::use(const Element& cell) {
  const Element& given = cell.require("material");
  const std::vector<std::string_view> words = words_in(given);
  if (words.size() > 1) refuse(given, "a cell with a different material in each of its instances");
  if (words.empty() || lower_case(words.front()) == "void") {
    if (void_name_.empty()) void_name_ = names_.unique("void");
    return void_name_;
  }
  const Id id = id_in(given);
  const Element& material = materials_.at(id, given);
  const Element* own = cell.find("temperature");
  if (own != nullptr && words_in(*own).size() > 1)
    refuse(*own, "a cell with a different temperature in each of its instances");
  if (own == nullptr) own = material.find("temperature");
  const double temperature = own != nullptr ? number_in(*own) : settings_.temperature;
  const auto [entry, is_new] = used_.emplace(std::pair(id, temperature), "");
  if (!is_new) return entry->second;
  const auto [first, is_first] = first_names_.emplace(id, "");
  if (is_first) return entry->second = first->second = names_.of(material);
  return entry->second =
             names_.unique(first->second + "_" + yaml_number(std::round(temperature)) + "K");
}

std::vector<double> Materials::group_edges() const {
  if (!settings_.has_groups) return {};
  std::vector<double> edges = mgxs::group_edges(library_);
  for (double& edge : edges) edge *= 1000;
  return edges;
}

std::string Materials::groups_text(const Element& material, double temperature) const {
  if (const Element* nuclide = material.find("nuclide"))
    refuse(*nuclide, "a multigroup material of nuclides", "give <macroscopic> cross sections");
  const Element& density = material.require("density");
  if (const Element* scale = density.find("value"); scale != nullptr && number_in(*scale) != 1)
    refuse(*scale, "a density other than 1 for <macroscopic> cross sections");
  const std::string& name = material.require("macroscopic").require("name").text;
  std::string text = "{library: " + yaml_string(library_) + ", name: " + yaml_string(name);
  for (const mgxs::Entry& entry : entries_) {
    if (entry.name != name) continue;
    text += ", temperature: " +
            std::to_string(std::ranges::min(entry.temperatures, {},
                                            [&](int one) { return std::abs(one - temperature); }));
  }
  return text + "}";
}

void Materials::translate(Output& out) const {
  if (!library_.empty() && !settings_.has_groups)
    out.add(library_place_, "nuclear_data: " + yaml_string(library_));
  out.add(list_, "materials:");
  for (const auto& [key, name] : used_) {
    const auto [id, temperature] = key;
    const Element& material = materials_.at(id, list_);
    allow_only(material, {"id", "name", "density", "nuclide", "element", "sab", "macroscopic",
                          "temperature", "depletable", "volume"});
    out.add(material, "  " + yaml_string(name) + ": " +
                          (settings_.has_groups ? groups_text(material, temperature)
                                                : nuclides_text(material, temperature)));
  }
  // Neutrons have a continuous energy only where some material has nuclides.
  const bool needs_trace = used_.empty() && !settings_.has_groups;
  if (!void_name_.empty())
    out.add(list_, "  " + void_name_ + (needs_trace ? ": {nuclides: {H1: 1.0e-25}}" : ": {}"));
}

}  // namespace mcsim::openmc
