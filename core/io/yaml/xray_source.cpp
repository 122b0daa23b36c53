// What only sources of X-rays have: tubes, nuclides, bowties and orbits.
#include <algorithm>
#include <tuple>

#include "core/data/radiation.hpp"
#include "core/data/xray/spectra.hpp"
#include "core/data/xray_data.hpp"
#include "core/io/common/reading.hpp"
#include "core/io/yaml/materials.hpp"
#include "core/io/yaml/source.hpp"

namespace mcsim::scenario_io {
namespace {

/// `bins` has numbers of photons in place of shares. Their sum becomes the yield.
Spectrum spectrum_with_yield(std::vector<EnergyBin> bins) {
  std::erase_if(bins, [](const EnergyBin& bin) { return !(bin.share > 0); });
  Spectrum spectrum{std::move(bins), {}};
  for (const EnergyBin& bin : spectrum.bins) spectrum.yield += bin.share;
  for (EnergyBin& bin : spectrum.bins) bin.share /= spectrum.yield;
  return spectrum;
}

/// Filters are nearly always given in mm, whatever unit the geometry has.
void warn_of_plain_thickness(const Node& node, const Scenario& scenario, Context& context) {
  if (scenario.length_unit.name == "mm" || context.is_outline() || !is_plain_number(node) ||
      leading_number(node.text).value().value == 0)
    return;
  context.warn(node.location, "the thickness " + node.text + " was read in " +
                                  scenario.length_unit.name + "; write its unit, as in '" +
                                  node.text + " mm'");
}

std::string thickness_text(double thickness, const Scenario& scenario) {
  return number_text(thickness) + " " + scenario.length_unit.name;
}

std::vector<Sheet> read_filters(const Node& node, const Scenario& scenario, Context& context) {
  std::vector<Sheet> filters;
  for (const Node* entry : distinct_entries(node)) {
    refuse_split_value(*entry);
    filters.push_back(
        {read_matter(scalar_node(entry->location, entry->key, entry->key), scenario),
         read_quantity(*entry, Dimension::length, scenario.length_unit, not_negative)});
    warn_of_plain_thickness(*entry, scenario, context);
  }
  return filters;
}

std::string tube_text(const Tube& tube, const Scenario& scenario) {
  MapWriter out(keys::tube(), tube, scenario);
  std::string filters;
  for (const auto& [material, thickness] : tube.filters)
    add_to_list(filters, yaml_string(material.name) + ": " + thickness_text(thickness, scenario));
  out.put("filters", "{" + filters + "}");
  return "{tube: " + out.flow() + "}";
}

/// The letters and digits of a nuclide's name, which people write as Cs-137, cs137 or 137Cs.
std::string nuclide_key(std::string_view name) {
  std::string letters, digits;
  for (const char letter : lower_case(name)) {
    if (letter != '-' && letter != ' ' && letter != '_')
      (is_digit(letter) ? digits : letters) += letter;
  }
  if (is_digit(name.front()) && letters.size() == 3 && letters.front() == 'm')
    std::rotate(letters.begin(), letters.begin() + 1, letters.end());
  return letters + digits;
}

}  // namespace

Spectrum read_tube(const Node& node, const Scenario& scenario, Context& context) {
  const Fields fields(node, keys::tube());
  Tube tube;
  fields.read_plain(tube, scenario);
  if (tube.anode != Anode::tungsten && (tube.kvp < 20 || tube.kvp > 50))
    fields.require("kvp").fail_expecting("from 20 to 50 for an anode of " +
                                         std::string(word_for(tube.anode)));
  if (const Node* filters = fields.find("filters")) {
    tube.filters = read_filters(*filters, scenario, context);
  } else {
    context.warn(node.location,
                 "the tube has no 'filters', not even a window, so its spectrum is far softer than "
                 "a real one's; give them, as in {Al: 2.5 mm}, or write 'filters: {}'");
  }
  const std::string text = tube_text(tube, scenario);
  // A build without the data can still read the outline of a result, for which any spectrum will
  // do.
  if (!has_xray_data()) return {{{tube.kvp / 2, tube.kvp / 2, 1}}, text, {}, 1};
  std::vector<XrayProperties> matter(tube.filters.size());
  std::ranges::transform(tube.filters, matter.begin(),
                         [](const Sheet& filter) { return filter.material.xray; });
  Spectrum spectrum =
      *context.remembered(node, [] { return SetupCache{}; })
           .remembered(std::tuple(text, matter), [&] {
             return spectrum_with_yield(tube_spectrum(tube, scenario.length_unit.in_cm()));
           });
  if (spectrum.bins.empty())
    fields.require("filters").fail("nothing gets through these filters; check their units");
  spectrum.origin = text;
  return spectrum;
}

Spectrum read_nuclide(const Node& node, Context& context) {
  const std::string& given = read_text(node, "a nuclide, such as Cs-137");
  const std::vector<std::string_view> names = nuclide_names();
  const auto found = std::ranges::find(names, nuclide_key(given), nuclide_key);
  if (found == names.end())
    node.fail("unknown nuclide " + in_quotes(given) +
              "; give its lines as a 'spectrum' with a 'strength' (known: " + joined(names) + ")");
  Spectrum spectrum = spectrum_with_yield(gamma_lines(*found));
  spectrum.nuclide = *found;
  if (has_strong_xrays(*found)) {
    context.warn(
        node.location,
        spectrum.nuclide +
            " also emits strong X-rays, which are not among its lines. Where nothing stops "
            "them the dose is too low; give all the lines as a 'spectrum' with a 'strength'");
  }
  return spectrum;
}

void read_bowtie(const Node& node, const Scenario& scenario, Context& context, Source& source) {
  const Fields fields(node, keys::bowtie());
  Bowtie& bowtie = source.bowtie.emplace();
  bowtie.material = read_matter(fields.require("material"), scenario);
  const Node &angles = fields.require("angles"), &thickness = fields.require("thickness");
  check_length(angles, fields.type_of("angles"), "angles");
  bowtie.thickness = {read_items(angles, fields.type_of("angles")),
                      read_items(thickness, fields.type_of("thickness"), scenario.length_unit)};
  const auto& [xs, ys] = bowtie.thickness;
  if (ys.size() != xs.size())
    thickness.fail_expecting("a list of " + std::to_string(xs.size()), "one for each of 'angles'");
  if (std::ranges::adjacent_find(xs, std::greater_equal()) != xs.end())
    angles.fail("'angles' must rise");
  warn_of_plain_thickness(thickness.children.back(), scenario, context);
  if (!has_xray_data()) return;
  weigh_bowtie(source, scenario.length_unit.in_cm());
  // A source draws photons until one passes.
  if (!(bowtie.energy_share > 1e-3))
    thickness.fail("the bowtie lets through less than 0.1% of the beam; check its units");
}

std::string bowtie_text(const Bowtie& bowtie, const Scenario& scenario) {
  MapWriter out(keys::bowtie(), bowtie, scenario);
  out.put("material", yaml_string(bowtie.material.name));
  out.put("angles", list_text(bowtie.thickness.xs));
  std::string lengths;
  for (const double length : bowtie.thickness.ys)
    add_to_list(lengths, thickness_text(length, scenario));
  out.put("thickness", "[" + lengths + "]");
  return out.flow();
}

void check_xray_source(const Fields& fields, const Source& source) {
  if (source.mas && (source.spectrum.yield == 0 || !source.spectrum.nuclide.empty())) {
    fields.require("mAs").fail(
        "'mAs' needs the output of a tube, as in 'spectrum: {tube: {kvp: 120}}'; give any other "
        "spectrum a 'strength' and an 'exposure', or a 'pulse_energy'");
  }
  const auto has_nuclide = [](const Source& beam) { return !beam.spectrum.nuclide.empty(); };
  if (source.activity &&
      !(source.mix.empty() ? has_nuclide(source) : std::ranges::all_of(source.mix, has_nuclide)))
    fields.require("activity")
        .fail(
            "'activity' needs a 'nuclide'; give any other source a 'strength', in photons a "
            "second");
  const auto is_cut = [](const Source& part) {
    return part.type == SourceType::cone || part.type == SourceType::collimated;
  };
  if (source.activity && std::ranges::any_of(source.mix, is_cut))
    fields.require("activity")
        .fail("a mix with a cone or a collimated field has no 'activity'; give it a 'strength'");
  if (source.orbit && !source.orbit->currents.empty() &&
      source.orbit->currents.size() != source.orbit->views) {
    Fields(fields.require("orbit"), keys::orbit())
        .require("currents")
        .fail_expecting("a list of " + std::to_string(source.orbit->views),
                        "one for each of 'views'");
  }
}

}  // namespace mcsim::scenario_io
