#include "core/setup/outputs.hpp"

#include <algorithm>
#include <cmath>
#include <numbers>
#include <numeric>

#include "core/kernel/tally/summary.hpp"
#include "core/scenario/host_functions.hpp"
#include "core/scenario/sparse.hpp"
#include "core/scenario/steering.hpp"
#include "core/setup/derived.hpp"
#include "core/setup/masses.hpp"
#include "core/setup/quanta.hpp"
#include "core/setup/scales.hpp"
#include "core/setup/units.hpp"

namespace mcsim {
namespace {

double bin_size(const AxisInfo& axis, double low, double high) {
  switch (axis.size) {
    case AxisInfo::Size::one: return 1;
    case AxisInfo::Size::width: break;
    case AxisInfo::Size::ring_area: return std::numbers::pi * (high + low) * (high - low);
    case AxisInfo::Size::solid_angle:
      return 2 * std::numbers::pi * (versine_of_degrees(high) - versine_of_degrees(low));
  }
  return high - low;
}

/// An axis whose places are only counted, unless they get coordinates later.
OutputAxis counted_axis(std::string name, std::size_t count) {
  OutputAxis axis;
  axis.name = std::move(name);
  axis.units = "1";
  axis.centres.resize(count);
  std::iota(axis.centres.begin(), axis.centres.end(), 0.0);
  axis.sizes.assign(count, 1);
  return axis;
}

template <class Named>
OutputAxis axis_of_names(std::string name, const std::vector<Named>& entries) {
  OutputAxis axis = counted_axis(std::move(name), entries.size());
  for (const Named& entry : entries) axis.labels.push_back(entry.name);
  return axis;
}

constexpr auto band_names = words(Band{});

OutputAxis axis_of_words(std::string name, std::span<const std::string_view> labels) {
  OutputAxis axis = counted_axis(std::move(name), labels.size());
  axis.labels.assign(labels.begin(), labels.end());
  return axis;
}

OutputAxis describe_axis(const Scenario& scenario, const Axis& axis) {
  const AxisInfo& info = info_of(axis.kind);
  if (info.quantity == AxisInfo::Quantity::material) return material_axis(scenario);
  if (axis.kind == AxisKind::region) return region_axis(scenario);
  if (axis.kind == AxisKind::band)
    return axis_of_words(info.name, std::span(band_names).subspan(1));
  if (axis.kind == AxisKind::group || axis.kind == AxisKind::element)
    return counted_axis(info.name, axis.count);
  OutputAxis output;
  output.name = info.name;
  output.units = axis_units(scenario, info);
  output.edges.push_back(axis.edge(0));
  for (std::uint64_t i = 0; i < axis.count; ++i) {
    const double low = axis.edge(i);
    const double high = axis.edge(i + 1);
    output.edges.push_back(high);
    output.centres.push_back((low + high) / 2);
    output.sizes.push_back(bin_size(info, low, high));
  }
  return output;
}

/// The detectors' readings come right after these.
std::uint64_t summary_bins(const Scenario& scenario) {
  const bool may_branch = has_fission(scenario) || has_multiplicity(scenario.materials) ||
                          is_fluorescent(scenario) || scenario.splitting;
  return may_branch ? summary::bins_with_branching : summary::bins;
}

std::vector<Output> describe_summary(const Scenario& scenario) {
  std::vector<Output> values;
  const auto add = [&](std::uint32_t bin, const char* name, const char* description) {
    values.push_back({name, description, "1", {}, bin, 1, weight_quantum(scenario)});
  };
  add(summary::specular, "specular", "reflected by the first face met");
  add(summary::reflected, "reflected", "leaves the top of layers, less specular");
  add(summary::transmitted, "transmitted", "leaves the bottom of layers");
  add(summary::escaped, "escaped", "leaves voxels or solids");
  add(summary::absorbed, "absorbed", "absorbed");
  add(summary::cut_off, "cut_off", "left when a history reached a limit");
  add(summary::lost, "lost", "left when a history lost its place");
  add(summary::roulette, "roulette", "net weight removed by roulette");
  if (std::holds_alternative<LayerStack>(scenario.geometry.shape)) {
    add(summary::transmitted_unscattered, "transmitted_unscattered",
        "the part of transmitted that never collided");
  }
  if (scenario.eigenvalue) {
    add(summary::produced, "k_eff", "fission neutrons for each of the generation before");
    if (has_multiplicity(scenario.materials))
      add(summary::produced_beside_k, "produced", "gained in scattering");
  } else if (has_multiplicity(scenario.materials)) {
    add(summary::produced, "produced", "born in fission, or gained in scattering");
  } else if (has_fission(scenario)) {
    add(summary::produced, "produced", "born in fission");
  } else if (is_fluorescent(scenario)) {
    add(summary::produced, "produced", "emitted by fluorophores");
  }
  if (scenario.splitting) {
    add(summary::splits_capped, "splits_capped",
        is_steered(scenario) ? "histories that grew so large that their splitting was held back"
                             : "splits that made fewer copies than the importances ask for");
    if (!is_steered(scenario)) values.back().quantum = 1.0 / summary::quanta_per_weight;
  }
  return values;
}

/// Gives the output the next free bins.
Output placed(Output output, Outputs& outputs) {
  output.first_bin = outputs.bins;
  for (const OutputAxis& axis : output.axes) output.bins *= axis.sizes.size();
  outputs.bins += output.bins;
  return output;
}

OutputAxis axis_of_points(const Scenario& scenario, const std::vector<Point>& points) {
  OutputAxis axis = counted_axis("at", points.size());
  for (const char* name : {"at_x", "at_y", "at_z"})
    axis.columns.push_back({name, scenario.length_unit.name, {}});
  for (const Point& point : points) {
    for (std::size_t i = 0; i < point.size(); ++i) axis.columns[i].values.push_back(point[i]);
  }
  return axis;
}

/// Stokes parameters, frequencies, delays, wavenumbers and gates go after `at` and the axes that
/// lead.
void insert_modulations(const Scenario& scenario, const Tally& tally,
                        std::vector<OutputAxis>& axes) {
  auto place = axes.begin() + (tally.at.empty() ? 0 : 1) +
               std::ranges::count_if(tally.axes, leads, &Axis::kind);
  if (tally.by_stokes_in) place = axes.insert(place, axis_of_words("stokes_in", stokes_names)) + 1;
  if (tally.by_stokes) place = axes.insert(place, axis_of_words("stokes", stokes_names)) + 1;
  const auto insert = [&](const char* name, const std::string& units,
                          const std::vector<double>& values) {
    if (values.empty()) return;
    OutputAxis axis = counted_axis(name, values.size());
    axis.units = units;
    axis.centres = values;
    place = axes.insert(place, std::move(axis)) + 1;
  };
  insert("frequency", "MHz", tally.frequencies);
  insert("delay", "ns", tally.delays);
  insert("fx", "1/" + scenario.length_unit.name, tally.wavenumbers);
  if (tally.arrival) axes.insert(place, describe_axis(scenario, *tally.arrival))->name = "arrival";
}

/// An image's rows and columns are its last two axes.
template <class Instrument>
void add_pixel_axes(const Scenario& scenario, const Instrument& instrument, Output& output) {
  for (const int side : {1, 0}) {
    output.axes.push_back(
        describe_axis(scenario, pixel_axis(instrument.size, instrument.pixels, side)));
    output.axes.back().name = side == 0 ? "u" : "v";
  }
}

void add_panel_axes(const Scenario& scenario, const Tally& tally, Output& output) {
  if (tally.by_scatter) {
    constexpr std::array<std::string_view, 4> kinds{"primary", "compton", "rayleigh", "multiple"};
    output.axes.insert(output.axes.begin(), axis_of_words("scatter", kinds));
  }
  add_pixel_axes(scenario, tally.panel.value(), output);
  for (OutputAxis& axis : std::span(output.axes).last(2)) axis.is_weighed = true;
  output.is_image = true;
  if (tally.counts != Counted::energy) return;
  output.mass_name = "photon_energy";
  output.mass_units = "keV";
}

Output describe_tally(const Scenario& scenario, const Tally& tally) {
  Output output{tally.name, std::string(word_for(tally.score)), tally_units(scenario, tally), {}};
  if (!tally.at.empty()) output.axes.push_back(axis_of_points(scenario, tally.at));
  for (const Axis& axis : tally.axes) {
    output.axes.push_back(describe_axis(scenario, axis));
    // With a polar angle it is a share of that ring's solid angle.
    if (axis.kind != AxisKind::azimuth || !has_axis(tally, AxisKind::angle)) continue;
    for (double& size : output.axes.back().sizes) size /= 360;
  }
  output.needs_masses = needs_masses(scenario, tally);
  insert_modulations(scenario, tally, output.axes);
  output.quantum = quantum_of(scenario, as_scored(tally, output)) * worth_of_score(scenario, tally);
  if (!tally.nuclides.empty())
    output.axes.insert(output.axes.begin(), counted_axis("nuclide", tally.nuclides.size()))
        ->labels = tally.nuclides;
  if (tally.radius > 0)
    output.quantum /= 4 * std::numbers::pi / 3 * tally.radius * tally.radius * tally.radius;
  if (tally.panel) {
    add_panel_axes(scenario, tally, output);
  } else if (tally.camera) {
    add_pixel_axes(scenario, *tally.camera, output);
  } else if (is_dose(tally) && tally.at.empty()) {
    const int endless = endless_axes(scenario, tally);
    const bool by_mass = info_of(tally.score).averaging == Averaging::by_mass;
    output.mass_name = by_mass ? "mass" : "volume";
    output.mass_units =
        by_mass ? times_length("kg", scenario, -endless) : times_length("1", scenario, 3 - endless);
    for (std::size_t axis = 0; axis < tally.axes.size(); ++axis) {
      const AxisKind kind = tally.axes[axis].kind;
      output.axes[axis].is_weighed =
          kind == AxisKind::region || info_of(kind).rank >= info_of(AxisKind::material).rank;
    }
  } else if (needs_volumes(tally)) {
    output.mass_units = times_length("1", scenario, 3);
    output.axes.back().is_weighed = true;
  }
  return output;
}

/// A weighted path over the reading of each of `detectors`, which lie along `leading`.
Output describe_mean_path(const Scenario& scenario, const Tally& tally, OutputAxis leading,
                          const std::vector<std::uint32_t>& detectors, Outputs& outputs) {
  Output output = describe_tally(scenario, tally);
  for (OutputAxis& axis : output.axes) axis.sizes.assign(axis.sizes.size(), 1);
  output.axes.insert(output.axes.begin(), std::move(leading));
  output.units = scenario.length_unit.name;
  output.quantum = track_scales(scenario, tally).quantum / weight_quantum(scenario);
  const auto bins = static_cast<std::uint64_t>(tally.bins());
  for (const std::uint32_t detector : detectors) {
    output.ratios.push_back(
        {outputs.bins + bins * output.ratios.size(), bins, summary_bins(scenario) + detector, 0});
  }
  return placed(std::move(output), outputs);
}

Output describe_jacobian(const Scenario& scenario, const Tally& tally, Outputs& outputs) {
  std::vector<std::uint64_t> pairs;
  std::vector<std::uint32_t> detectors;
  for (std::size_t pair = 0; pair < tally.pairs.size(); ++pair) {
    if (tally.pairs[pair].source != scenario.source_number) continue;
    pairs.push_back(pair);
    detectors.push_back(tally.pairs[pair].detector);
  }
  Output output =
      describe_mean_path(scenario, tally, counted_axis("pair", pairs.size()), detectors, outputs);
  output.pairs = std::move(pairs);
  output.is_sparse = is_sparse(tally) && output.bins > 0;
  if (output.is_sparse) output.sparse_bins = output.bins * (tally.frequencies.empty() ? 1 : 2);
  return output;
}

Output describe_asked(const Scenario& scenario, const Tally& tally, Outputs& outputs) {
  Output output;
  if (info_of(tally.score).is_replayed) {
    output = describe_jacobian(scenario, tally, outputs);
  } else {
    output = describe_tally(scenario, tally);
    if (info_of(tally.score).is_by_detector)
      output.axes.insert(output.axes.begin(), axis_of_names("detector", scenario.detectors));
    output = placed(std::move(output), outputs);
  }
  if (needs_ledger(tally))
    add_derived(scenario, tally, tally_units(scenario, tally, 1), output, outputs);
  return output;
}

std::vector<Output> describe_detectors(const Scenario& scenario, Outputs& outputs) {
  if (scenario.detectors.empty()) return {};
  const OutputAxis names = axis_of_names("detector", scenario.detectors);
  const auto reading = [&](const Tally& tally) {
    Output output = describe_tally(scenario, tally);
    output.quantity = "reading";
    output.axes.insert(output.axes.begin(), names);
    return placed(std::move(output), outputs);
  };
  std::vector<std::uint32_t> all(scenario.detectors.size());
  std::iota(all.begin(), all.end(), 0U);
  std::vector<Output> described{
      reading({"detectors", Score::reflectance, {}}),
      reading({"detector_times", Score::reflectance, {scenario.detector_times}}),
      describe_mean_path(scenario, detector_paths(scenario), names, all, outputs)};
  described.back().quantity = "mean path";
  // Groups have no speeds, so those bins are scored but mean nothing.
  if (has_groups(scenario)) described.erase(described.begin() + 1);
  return described;
}

}  // namespace

Tally as_scored(Tally tally, const Output& output) {
  if (output.needs_masses && tally.score == Score::dose) tally.score = Score::absorption;
  if (output.needs_masses && tally.score == Score::kerma) tally.score = Score::heating;
  return tally;
}

Outputs describe_outputs(const Scenario& scenario) {
  Outputs outputs;
  outputs.summary = describe_summary(scenario);
  outputs.bins = summary_bins(scenario);
  outputs.regions = scenario.geometry.regions.names.size();

  const std::vector<Output> of_detectors = describe_detectors(scenario, outputs);
  for (const Tally& tally : scenario.tallies)
    outputs.tallies.push_back(describe_asked(scenario, tally, outputs));
  outputs.tallies.insert(outputs.tallies.end(), of_detectors.begin(), of_detectors.end());
  if (!scenario.detectors.empty() && scenario.particle != Particle::neutron) {
    outputs.tallies.push_back(
        describe_moments(scenario, axis_of_names("detector", scenario.detectors), outputs));
  }

  std::uint64_t next_product = outputs.bins;
  const auto place_products = [&](std::vector<Ratio>& ratios) {
    for (Ratio& ratio : ratios) {
      ratio.first_product = next_product;
      next_product += ratio.bins;
      outputs.ratios.push_back(ratio);
    }
  };
  for (Output& output : outputs.tallies) place_products(output.ratios);
  for (const Output& output : outputs.tallies) {
    std::vector<Ratio> products;
    add_term_products(output, products);
    place_products(products);
  }
  return outputs;
}

const Output* find_tally(const Outputs& outputs, std::string_view name) {
  const auto found = std::ranges::find(outputs.tallies, name, &Output::name);
  return found == outputs.tallies.end() ? nullptr : &*found;
}

CaseMasses masses_of(const Outputs& outputs) {
  CaseMasses masses;
  for (std::uint64_t tally = 0; tally < outputs.tallies.size(); ++tally) {
    if (outputs.tallies[tally].masses) masses[tally] = outputs.tallies[tally].masses;
    if (outputs.tallies[tally].primary)
      masses[first_primary + tally] = outputs.tallies[tally].primary;
  }
  if (outputs.region_volumes) masses[region_volumes] = outputs.region_volumes;
  if (outputs.region_masses) masses[region_masses] = outputs.region_masses;
  return masses;
}

void set_masses(Outputs& outputs, const CaseMasses& masses) {
  const auto find = [&](std::uint64_t number) {
    return masses.contains(number) ? masses.at(number) : nullptr;
  };
  for (std::uint64_t number = 0; Output & tally : outputs.tallies) {
    tally.primary = find(first_primary + number);
    tally.masses = find(number++);
    for (Output& companion : tally.companions)
      companion.masses =
          std::ranges::any_of(companion.axes, &OutputAxis::is_weighed) ? tally.masses : nullptr;
  }
  outputs.region_volumes = find(region_volumes);
  outputs.region_masses = find(region_masses);
}

std::vector<OutputAxis> weighed_axes(const Output& output) {
  std::vector<OutputAxis> axes;
  std::ranges::copy_if(output.axes, std::back_inserter(axes), &OutputAxis::is_weighed);
  return axes;
}

OutputAxis region_axis(const Scenario& scenario) {
  OutputAxis axis = counted_axis("region", scenario.geometry.regions.names.size());
  axis.labels = scenario.geometry.regions.names;
  return axis;
}

OutputAxis material_axis(const Scenario& scenario) {
  return axis_of_names("material", scenario.materials);
}

std::vector<OutputAxis> case_axes(const Scenario& study) {
  std::vector<OutputAxis> axes;
  for (const SweepAxis& swept : study.sweep ? study.sweep->axes : std::vector<SweepAxis>{}) {
    OutputAxis& axis = axes.emplace_back(counted_axis(swept.name, swept.size()));
    for (const SweepColumn& column : swept.columns) {
      if (column.name == swept.name) {
        axis.centres = column.values;
        axis.units = column.units;
      } else {
        axis.columns.push_back(column);
      }
    }
  }
  if (!study.sources.empty()) axes.push_back(axis_of_names("source", study.sources));
  return axes;
}

OutputAxis pair_axis(const Scenario& scenario, const Tally& tally) {
  OutputAxis axis = counted_axis("pair", tally.pairs.size());
  axis.columns = {{"pair_source", "1", {}}, {"pair_detector", "1", {}}};
  for (const auto& [source, detector] : tally.pairs) {
    const std::string from = scenario.sources.empty() ? "" : scenario.sources[source].name + "/";
    axis.labels.push_back(from + scenario.detectors[detector].name);
    axis.columns[0].values.push_back(source);
    axis.columns[1].values.push_back(detector);
  }
  return axis;
}

}  // namespace mcsim
