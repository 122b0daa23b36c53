// `materials` lists what a scenario can name without defining it.
#include <spdlog/fmt/fmt.h>

#include <algorithm>
#include <iostream>

#include "app/commands/commands.hpp"
#include "app/text.hpp"
#include "core/data/radiation.hpp"
#include "core/data/tissue.hpp"
#include "core/data/xray_data.hpp"
#include "core/io/yaml/materials.hpp"
#include "core/io/yaml/spelling.hpp"

namespace mcsim::app {
namespace {

struct BuiltIn {
  std::string name, facts;
};

struct BuiltInKind {
  std::string heading;
  std::vector<BuiltIn> entries{};
};

BuiltInKind built_in_absorbers() {
  BuiltInKind kind{"Absorbers of light, as in `absorbers: {water: 0.65}`"};
  kind.entries.push_back({"blood", "oxy_blood and deoxy_blood, mixed by `saturation`"});
  for (std::size_t number = 0; number < absorber_names.size(); ++number) {
    const OpticalSpectrum& mua = built_in_absorber(number);
    kind.entries.push_back(
        {std::string(absorber_names[number]),
         fmt::format("mua {:.3g}/mm at 800 nm; {}", mua.at(800).value_or(0),
                     mua.is_law() ? "a power law"
                                  : fmt::format("known from {:g} to {:g} nm",
                                                mua.wavelengths.front(), mua.wavelengths.back()))});
  }
  return kind;
}

BuiltInKind built_in_scattering() {
  BuiltInKind kind{"Typical scattering of light, as in `musp: skin`"};
  for (std::size_t number = 0; number < tissue_names.size(); ++number) {
    const OpticalSpectrum musp = typical_scattering(number);
    kind.entries.push_back({std::string(tissue_names[number]),
                            fmt::format("musp {:.3g}/mm at 500 nm and {:.3g}/mm at 800 nm",
                                        musp.at_500nm, musp.at(800).value_or(0))});
  }
  return kind;
}

BuiltInKind built_in_xray_materials() {
  BuiltInKind kind{"Materials for X-rays, as in `materials: {wall: \"Concrete, Portland\"}`"};
  if (!has_xray_data()) return kind;
  for (const auto& [name, other_names, xray] : scenario_io::named_materials()) {
    std::string facts = xray.density > 0              ? fmt::format("{:.4g} g/cm3", xray.density)
                        : xray.mass_fractions.empty() ? "a void"
                                                      : "needs a density";
    if (!other_names.empty()) facts += "; also " + join(other_names, ", ");
    kind.entries.push_back({name, facts});
  }
  return kind;
}

BuiltInKind built_in_nuclides() {
  BuiltInKind kind{"Gamma sources, as in `source: {nuclide: Cs-137}`"};
  for (const std::string_view name : nuclide_names()) {
    const std::vector<EnergyBin> lines = gamma_lines(name);
    kind.entries.push_back(
        {std::string(name), fmt::format("its strongest line is at {:.4g} keV",
                                        std::ranges::max(lines, {}, &EnergyBin::share).low)});
  }
  return kind;
}

/// Whether each of the words is in the entry's name or among its other names.
bool has_words(const BuiltIn& entry, const std::vector<std::string>& words) {
  const std::string text = scenario_io::lower_case(
      entry.name + entry.facts.substr(std::min(entry.facts.find("; also"), entry.facts.size())));
  return std::ranges::all_of(words, [&](const std::string& word) {
    return text.find(scenario_io::in_american(word)) != std::string::npos;
  });
}

}  // namespace

void execute(const MaterialsCommand& command) {
  std::vector<std::string> words;
  for (const std::string_view word : scenario_io::words_of(command.words, " ,"))
    words.emplace_back(word);
  std::vector<std::string> sections;
  for (auto [heading, entries] : {built_in_absorbers(), built_in_scattering(),
                                  built_in_xray_materials(), built_in_nuclides()}) {
    std::erase_if(entries, [&](const BuiltIn& entry) { return !has_words(entry, words); });
    if (entries.empty()) continue;
    std::size_t width = 0;
    for (const BuiltIn& entry : entries) width = std::max(width, entry.name.size());
    sections.push_back(heading + ":\n");
    for (const auto& [name, facts] : entries)
      sections.back() += fmt::format("  {:<{}}  {}\n", name, width, facts);
  }
  if (sections.empty()) {
    throw InputError("mcsim materials", "nothing built in has '" + command.words +
                                            "' in its name; 'mcsim materials' lists all");
  }
  std::cout << join(sections, "\n");
}

}  // namespace mcsim::app
