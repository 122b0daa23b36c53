// What a source emits: lines or bins of energy, or the groups of neutrons.
#include <algorithm>
#include <cmath>

#include "core/data/neutron_spectra.hpp"
#include "core/io/yaml/nuclides.hpp"
#include "core/io/yaml/source.hpp"

namespace mcsim::scenario_io {
namespace {

/// In the order of the words of `kind`.
enum class SpectrumKind { bins, lines };

/// From this many on, evenly spaced energies are a grid, and not lines that are so by chance.
constexpr std::size_t many_energies = 10;

Range energies_of(const Scenario& scenario) {
  return is_continuous(scenario) ? Range{0, nuclear::highest_energy}
                                 : Range{lowest_xray_energy, highest_xray_energy};
}

std::optional<SpectrumKind> read_spectrum_kind(const Node* node) {
  if (!node) return std::nullopt;
  return static_cast<SpectrumKind>(read_choice(*node, keys::spectrum()["kind"].type.words));
}

/// Returns nothing for many uneven energies, which could be a nuclide's lines or a logarithmic
/// grid.
std::optional<SpectrumKind> evident_kind(const std::vector<double>& energies) {
  if (energies.size() < 3) return SpectrumKind::lines;
  const double step =
      (energies.back() - energies.front()) / static_cast<double>(energies.size() - 1);
  const auto is_uneven = [&](double left, double right) {
    return std::abs(right - left - step) > 0.02 * std::abs(step);
  };
  if (std::ranges::adjacent_find(energies, is_uneven) == energies.end()) return SpectrumKind::bins;
  return energies.size() < many_energies ? std::optional(SpectrumKind::lines) : std::nullopt;
}

void check_energies_rise(const SpectrumRows& rows) {
  for (std::size_t index = 1; index < rows.energies.size(); ++index) {
    if (rows.energies[index] > rows.energies[index - 1]) continue;
    rows.places[std::min(index, rows.places.size() - 1)].fail(
        "the energies of bins must rise, but " + number_text(rows.energies[index]) + " follows " +
        number_text(rows.energies[index - 1]));
  }
}

std::vector<double> edges_around(const std::vector<double>& centres) {
  std::vector<double> edges{centres[0] - (centres[1] - centres[0]) / 2};
  for (std::size_t index = 1; index < centres.size(); ++index)
    edges.push_back((centres[index - 1] + centres[index]) / 2);
  edges.push_back(centres.back() + (centres.back() - edges.back()));
  return edges;
}

/// `rows` has an energy for each line, or else the edges of the bins.
Spectrum weighted_spectrum(const SpectrumRows& rows, Range allowed, const Location& whole) {
  const std::size_t width = rows.energies.size() - rows.weights.size();
  Spectrum spectrum;
  std::vector<double> weights;
  for (std::size_t index = 0; index < rows.weights.size(); ++index) {
    if (rows.weights[index] == 0) continue;
    const double low = rows.energies[index], high = rows.energies[index + width];
    if (low < allowed.least || high > allowed.most) {
      const bool may_be_mev = std::ranges::max(rows.energies) * 1000 <= allowed.most;
      const char* advice = may_be_mev ? "; if these are in MeV, give them that unit" : "";
      rows.places[index].fail(
          (width == 0 ? "the line at " : "the bin from " + rough_text(low) + " to ") +
          rough_text(high) + " keV has a weight, but energies must be from " +
          number_text(allowed.least) + " to " + number_text(allowed.most) + " keV" + advice);
    }
    spectrum.bins.push_back({low, high, 0});
    weights.push_back(rows.weights[index]);
  }
  if (weights.empty()) whole.fail("the spectrum needs at least one weight above 0");
  weights = shares_of(weights);
  for (std::size_t index = 0; index < weights.size(); ++index)
    spectrum.bins[index].share = weights[index];
  // A tiny weight beside a vast one underflows.
  std::erase_if(spectrum.bins, [](const EnergyBin& bin) { return bin.share == 0; });
  return spectrum;
}

/// Warns of how the rows are read, if they could mean something else.
void warn_of_reading(const SpectrumRows& rows, std::optional<SpectrumKind> given,
                     const Location& whole, Context& context) {
  const bool are_even = evident_kind(rows.energies) == SpectrumKind::bins;
  if (!given && are_even && rows.energies.size() < many_energies) {
    context.warn(whole, "these " + std::to_string(rows.energies.size()) +
                            " evenly spaced energies were read as the centres of bins, and not as "
                            "lines; give the spectrum 'kind: bins' or 'kind: lines'");
  }
  if (given == SpectrumKind::bins && !are_even && rows.energies.size() > 2 && rows.are_per_energy) {
    context.warn(whole,
                 "the weights were read as the photons in whole bins, but their heading says that "
                 "they are per unit of energy; multiply each by the width of its bin");
  }
}

Spectrum spectrum_of_rows(SpectrumRows rows, std::optional<SpectrumKind> kind, Range allowed,
                          const Location& whole, Context& context) {
  warn_of_reading(rows, kind, whole, context);
  if (!kind) kind = evident_kind(rows.energies);
  if (!kind) {
    whole.fail(
        "these unevenly spaced energies could be lines or the centres of bins; give the spectrum "
        "'kind: lines' or 'kind: bins' (beside 'file:', if it has one)");
  }
  if (kind == SpectrumKind::bins) {
    if (rows.energies.size() < 2) whole.fail("bins need at least two centres, to have a width");
    if (std::ranges::is_sorted(rows.energies, std::greater())) {
      std::ranges::reverse(rows.energies);
      std::ranges::reverse(rows.weights);
      std::ranges::reverse(rows.places);
    }
    check_energies_rise(rows);
    rows.energies = edges_around(rows.energies);
  }
  return weighted_spectrum(rows, allowed, whole);
}

Spectrum spectrum_of_file(const Node& node, const SpectrumColumns& columns,
                          std::optional<SpectrumKind> kind, Range allowed, Context& context) {
  const std::string file = read_path(node, context.folder()).string();
  return reading_file(node, [&] {
    return spectrum_of_rows(read_spectrum_file(file, columns, context), kind, allowed, {file},
                            context);
  });
}

SpectrumRows read_listed_spectrum(const Node& energies, const Node& weights, bool are_edges) {
  const keys::Type& weights_type = keys::spectrum()["weights"].type;
  SpectrumRows rows{read_items(energies, keys::spectrum()[are_edges ? "edges" : "energies"].type),
                    read_items(weights, weights_type),
                    {}};
  check_length(weights, weights_type, "numbers");
  if (const std::size_t needed = rows.weights.size() + (are_edges ? 1 : 0);
      rows.energies.size() != needed) {
    energies.fail_expecting("a list of " + std::to_string(needed),
                            are_edges ? "one more than 'weights'" : "one for each of 'weights'");
  }
  for (std::size_t index = 0; index < rows.weights.size(); ++index)
    rows.places.push_back(energies.children[index].location);
  return rows;
}

Spectrum read_line_energy(const Fields& source, const Scenario& scenario) {
  const Node& node = source.require("energy");
  if (node.kind == Node::Kind::list) node.fail_expecting("one energy", "several make a 'spectrum'");
  const double energy = is_continuous(scenario) ? source.quantity("energy")
                                                : read_quantity(node, Dimension::photon_energy, {},
                                                                energies_of(scenario));
  return {{{energy, energy, 1}}, {}};
}

/// A plain number would be in keV, which is never how these are quoted.
double read_with_unit(const Fields& fields, std::string_view key) {
  const Node& node = fields.require(key);
  if (is_plain_number(node)) node.fail_expecting("an energy with its unit, such as 1.3 MeV");
  return fields.quantity(key);
}

Spectrum watt_spectrum(double a, double b) {
  return {watt_bins(a, b), "{watt: {a: " + number_text(a) + " keV, b: " + number_text(b) + "}}"};
}

Spectrum read_analytic_spectrum(const Fields& fields) {
  if (fields.find("maxwell")) {
    const double temperature = read_with_unit(fields, "maxwell");
    return {maxwell_bins(temperature), "{maxwell: " + number_text(temperature) + " keV}"};
  }
  const Fields watt(fields.require("watt"), keys::watt());
  return watt_spectrum(watt.find("a") ? read_with_unit(watt, "a") : usual_watt_a,
                       watt.find("b") ? watt.quantity("b") : usual_watt_b);
}

Spectrum read_spectrum_map(const Node& node, const Fields& fields, Range allowed,
                           Context& context) {
  const Node& given = fields.require_choice();
  const std::optional<SpectrumKind> kind = read_spectrum_kind(fields.find("kind"));
  const SpectrumColumns columns = read_spectrum_columns(fields);
  fields.refuse_conflicts();
  if (fields.find("file")) return spectrum_of_file(given, columns, kind, allowed, context);
  if (fields.find("watt") || fields.find("maxwell")) return read_analytic_spectrum(fields);
  const bool has_edges = fields.find("edges") != nullptr;
  const SpectrumRows rows = read_listed_spectrum(given, fields.require("weights"), has_edges);
  if (!has_edges) return spectrum_of_rows(rows, kind, allowed, node.location, context);
  if (kind == SpectrumKind::lines)
    fields.require("kind").fail("lines have 'energies', not 'edges'");
  check_energies_rise(rows);
  return weighted_spectrum(rows, allowed, node.location);
}

/// Bins with no weight are left out.
Spectrum read_spectrum(const Node& node, const Scenario& scenario, Context& context) {
  if (node.kind == Node::Kind::scalar)
    return spectrum_of_file(node, {}, {}, energies_of(scenario), context);
  if (node.kind != Node::Kind::map)
    node.fail_expecting("the path of a CSV file, {energies, weights}, {edges, weights} or {tube}");
  const Fields fields(node, keys::spectrum());
  Spectrum spectrum = read_spectrum_map(node, fields, energies_of(scenario), context);
  fields.read_plain(spectrum, scenario);
  return spectrum;
}

const Node* tube_in(const Node& spectrum, Particle particle) {
  if (spectrum.kind != Node::Kind::map) return nullptr;
  const Fields fields(spectrum, keys::spectrum());
  fields.refuse_other_particles(particle);
  if (!fields.find("tube")) return nullptr;
  if (spectrum.children.size() > 1) spectrum.fail("a spectrum with a 'tube' has no other keys");
  return fields.find("tube");
}

/// Puts `energy`, `nuclide` or `spectrum` into a source, with no file.
void put_spectrum(MapWriter& source, const Spectrum& spectrum, const Scenario& scenario) {
  if (!spectrum.nuclide.empty()) return source.put("nuclide", spectrum.nuclide);
  if (!spectrum.origin.empty()) return source.put("spectrum", spectrum.origin);
  MapWriter out(keys::spectrum(), spectrum, scenario);
  const EnergyBin& first = spectrum.bins.at(0);
  const bool has_lines = first.low == first.high;
  if (has_lines && spectrum.bins.size() == 1 && out.is_empty())
    return source.put("energy", number_text(first.low));
  std::vector<double> energies, weights;
  if (!has_lines) energies.push_back(first.low);
  for (const auto& [low, high, share] : spectrum.bins) {
    if (!has_lines && low != energies.back()) {
      energies.push_back(low);
      weights.push_back(0);
    }
    energies.push_back(high);
    weights.push_back(share);
  }
  if (has_lines) out.put("kind", "lines");
  out.put(has_lines ? "energies" : "edges", list_text(energies));
  out.put("weights", list_text(weights));
  source.put("spectrum", out.flow());
}

std::vector<double> read_group_shares(const Node& node, std::size_t groups) {
  if (node.kind != Node::Kind::list || node.children.size() != groups) {
    node.fail_expecting("a list of " + std::to_string(groups),
                        "give the fraction in each of the materials' groups, fastest first");
  }
  const std::vector<double> weights = read_items(node, keys::source()["groups"].type);
  if (sum_of(weights) == 0) node.fail("'groups' needs at least one fraction above 0");
  return shares_of(weights);
}

}  // namespace

SpectrumColumns read_spectrum_columns(const Fields& fields) {
  for (const std::string_view key : {"column", "unit"}) {
    if (const Node* entry = fields.find(key); entry && !fields.find("file"))
      entry->fail(entry->label() + " needs a 'file'");
  }
  const Words units = fields.type_of("unit").words;
  const Node* const unit = fields.find("unit");
  if (unit && unit->text == "meV") unit->fail_expecting("one of: " + joined(units));
  return {fields.find("column"), unit ? std::string(units[read_choice(*unit, units)]) : ""};
}

bool read_emission(const Fields& fields, const Scenario& scenario, Context& context,
                   Source& source) {
  const Node* given = nullptr;
  for (const std::string_view key : {"energy", "spectrum", "nuclide", "groups"}) {
    const Node* node = fields.find_set(key);
    if (!node) continue;
    if (given) fields.refuse_both(lower_case(given->key), key);
    given = node;
  }
  if (!given) return false;
  const std::string key = lower_case(given->key);
  if (key != "groups") refuse_with_groups(*given, given->label(), "energies", scenario);
  if (key == "groups") {
    refuse_without_groups(*given, "give an 'energy' or a 'spectrum'", scenario);
    source.groups = read_group_shares(*given, group_count(scenario));
  } else if (key == "energy") {
    source.spectrum = read_line_energy(fields, scenario);
  } else if (key == "nuclide") {
    source.spectrum = read_nuclide(*given, context);
  } else if (const Node* tube = tube_in(*given, scenario.particle)) {
    source.spectrum = read_tube(*tube, scenario, context);
  } else {
    source.spectrum =
        context.remembered(*given, [&] { return read_spectrum(*given, scenario, context); });
  }
  source.spectrum.is_of_neutrons = is_continuous(scenario);
  if (is_swept(*given)) source.swept_emission = key + ": " + text_if_swept(*given);
  return true;
}

void set_default_emission(const Location& location, const Scenario& scenario, Source& source) {
  if (scenario.particle == Particle::xray)
    location.fail("a source of X-rays needs an 'energy' or a 'spectrum', or a 'nuclide'");
  if (is_continuous(scenario)) {
    if (!scenario.eigenvalue)
      location.fail("a source of neutrons needs an 'energy' or a 'spectrum'");
    source.spectrum = watt_spectrum(usual_watt_a, usual_watt_b);
    source.spectrum.is_of_neutrons = true;
  }
  if (!has_groups(scenario)) return;
  source.groups.assign(group_count(scenario), 0);
  source.groups.front() = 1;
}

void put_emission(MapWriter& out, const Source& source, const Scenario& scenario) {
  const std::string& swept = source.swept_emission;
  if (is_written_as_given(scenario) && !swept.empty()) {
    const std::size_t colon = swept.find(": ");
    out.put(swept.substr(0, colon), swept.substr(colon + 2));
  } else if (!source.spectrum.bins.empty()) {
    put_spectrum(out, source.spectrum, scenario);
  } else if (!source.groups.empty()) {
    out.put("groups", list_text(source.groups));
  }
}

}  // namespace mcsim::scenario_io
