#include "core/setup/outputs.hpp"

#include <algorithm>
#include <numbers>
#include <numeric>

#include "core/kernel/tally/summary.hpp"
#include "core/scenario/sparse.hpp"
#include "core/scenario/steering.hpp"
#include "core/setup/derived.hpp"
#include "core/setup/masses.hpp"
#include "core/setup/quanta.hpp"
#include "core/setup/scales.hpp"
#include "core/setup/units.hpp"

namespace mcsim {
namespace {

/// Returns the number of the summary's bins. The detectors' readings come right after them.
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
Output with_next_bins(Output output, Outputs& outputs) {
  output.first_bin = outputs.bins;
  for (const OutputAxis& axis : output.axes) output.bins *= axis.sizes.size();
  outputs.bins += output.bins;
  return output;
}

/// Says what the output's `masses` will hold, if anything, and along which axes they will run.
void describe_masses(const Scenario& scenario, const Tally& tally, Output& output) {
  if (tally.panel) {
    for (OutputAxis& axis : std::span(output.axes).last(2)) axis.is_weighed = true;
    if (tally.counts != Counted::energy) return;
    output.mass_name = "photon_energy";
    output.mass_units = "keV";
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
}

Output describe_tally(const Scenario& scenario, const Tally& tally) {
  Output output{tally.name, std::string(word_for(tally.score)), tally_units(scenario, tally),
                tally_axes(scenario, tally)};
  output.needs_masses = needs_masses(scenario, tally);
  output.is_image = tally.panel.has_value();
  output.quantum = quantum_of(scenario, as_scored(tally, output)) * worth_of_score(scenario, tally);
  if (tally.radius > 0)
    output.quantum /= 4 * std::numbers::pi / 3 * tally.radius * tally.radius * tally.radius;
  describe_masses(scenario, tally, output);
  return output;
}

/// A mean path is the ratio of a weighted path to the reading of its detector. The `detectors` lie
/// along the axis `leading`.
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
  return with_next_bins(std::move(output), outputs);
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

Output describe_user_tally(const Scenario& scenario, const Tally& tally, Outputs& outputs) {
  Output output;
  if (info_of(tally.score).is_replayed) {
    output = describe_jacobian(scenario, tally, outputs);
  } else {
    output = describe_tally(scenario, tally);
    if (info_of(tally.score).is_by_detector)
      output.axes.insert(output.axes.begin(), detector_axis(scenario));
    output = with_next_bins(std::move(output), outputs);
  }
  if (needs_ledger(tally))
    add_derived(scenario, tally, tally_units(scenario, tally, 1), output, outputs);
  return output;
}

std::vector<Output> describe_detectors(const Scenario& scenario, Outputs& outputs) {
  if (scenario.detectors.empty()) return {};
  const OutputAxis names = detector_axis(scenario);
  const auto reading = [&](const Tally& tally) {
    Output output = describe_tally(scenario, tally);
    output.quantity = "reading";
    output.axes.insert(output.axes.begin(), names);
    return with_next_bins(std::move(output), outputs);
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

/// The error of a ratio or a formula needs the sums of its terms' products. Those follow all the
/// bins.
void place_products(Outputs& outputs) {
  std::uint64_t next_product = outputs.bins;
  const auto place = [&](std::vector<Ratio>& ratios) {
    for (Ratio& ratio : ratios) {
      ratio.first_product = next_product;
      next_product += ratio.bins;
      outputs.ratios.push_back(ratio);
    }
  };
  for (Output& output : outputs.tallies) place(output.ratios);
  for (const Output& output : outputs.tallies) {
    std::vector<Ratio> products;
    add_term_products(output, products);
    place(products);
  }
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
    outputs.tallies.push_back(describe_user_tally(scenario, tally, outputs));
  outputs.tallies.insert(outputs.tallies.end(), of_detectors.begin(), of_detectors.end());
  if (!scenario.detectors.empty() && scenario.particle != Particle::neutron) {
    outputs.tallies.push_back(describe_moments(scenario, outputs));
  }

  place_products(outputs);
  return outputs;
}

const Output* find_tally(const Outputs& outputs, std::string_view name) {
  const auto found = std::ranges::find(outputs.tallies, name, &Output::name);
  return found == outputs.tallies.end() ? nullptr : &*found;
}

CaseArrays masses_of(const Outputs& outputs) {
  CaseArrays masses;
  for (std::uint64_t tally = 0; tally < outputs.tallies.size(); ++tally) {
    if (outputs.tallies[tally].masses) masses[tally] = outputs.tallies[tally].masses;
    if (outputs.tallies[tally].primary)
      masses[first_primary + tally] = outputs.tallies[tally].primary;
  }
  if (outputs.region_volumes) masses[region_volumes] = outputs.region_volumes;
  if (outputs.region_masses) masses[region_masses] = outputs.region_masses;
  return masses;
}

void set_masses(Outputs& outputs, const CaseArrays& masses) {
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

}  // namespace mcsim
