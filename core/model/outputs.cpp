#include "core/model/outputs.hpp"

#include <array>
#include <numbers>

#include "core/math/host_functions.hpp"
#include "core/model/scales.hpp"
#include "core/tally/summary.hpp"

namespace mcsim {
namespace {

struct SummaryEntry {
  const char* name;
  const char* description;
};

// In the order of the summary's bins. The last is only for layers.
constexpr std::array<SummaryEntry, summary::bins> summary_entries{{
    {"specular", "reflected by the first face met"},
    {"reflected", "leaves the top of layers, less specular"},
    {"transmitted", "leaves the bottom of layers"},
    {"escaped", "leaves voxels or solids"},
    {"absorbed", "absorbed"},
    {"cut_off", "left when a history reached a limit"},
    {"lost", "left when a history lost its place"},
    {"roulette", "net weight removed by roulette"},
    {"transmitted_unscattered", "the part of transmitted that never collided"},
}};

double bin_size(AxisKind kind, double low, double high) {
  if (kind == AxisKind::r) return std::numbers::pi * (high + low) * (high - low);
  if (kind == AxisKind::angle) {
    return 2 * std::numbers::pi * (versine_of_degrees(high) - versine_of_degrees(low));
  }
  return high - low;
}

OutputAxis describe_axis(const Scenario& scenario, const Axis& axis) {
  OutputAxis output;
  output.name = word_for(axis.kind);
  if (axis.kind == AxisKind::material) {
    output.units = "1";
    for (const Material& material : scenario.materials) {
      output.centres.push_back(static_cast<double>(output.labels.size()));
      output.labels.push_back(material.name);
      output.sizes.push_back(1);
    }
    return output;
  }
  output.units = scenario.length_unit.name;
  if (axis.kind == AxisKind::t) output.units = "ns";
  if (axis.kind == AxisKind::angle) output.units = "degree";
  output.edges.push_back(axis.edge(0));
  for (std::uint64_t i = 0; i < axis.count; ++i) {
    const double low = axis.edge(i);
    const double high = axis.edge(i + 1);
    output.edges.push_back(high);
    output.centres.push_back((low + high) / 2);
    output.sizes.push_back(bin_size(axis.kind, low, high));
  }
  return output;
}

std::string tally_units(const Scenario& scenario, const Tally& tally) {
  int length_power = tally.score == Score::fluence ? 1 : 0;
  std::string per;
  for (const Axis& axis : tally.axes) {
    switch (axis.kind) {
      case AxisKind::t: per += "/ns"; break;
      case AxisKind::angle: per += "/sr"; break;
      case AxisKind::material: break;
      case AxisKind::r: length_power -= 2; break;
      default: length_power -= 1;
    }
  }
  const std::string& length = scenario.length_unit.name;
  const std::string amount =
      scenario.source.power ? "W" : (scenario.source.pulse_energy ? "J" : "1");
  if (length_power == 1) return (amount == "1" ? length : amount + "*" + length) + per;
  if (length_power == 0) return amount + per;
  const std::string exponent =
      length_power < -1 ? std::string{'^', static_cast<char>('0' - length_power)} : "";
  return amount + "/" + length + exponent + per;
}

}  // namespace

Outputs describe_outputs(const Scenario& scenario) {
  constexpr double weight_quantum = 1.0 / summary::quanta_per_weight;
  Outputs outputs;
  for (const auto& [name, description] : summary_entries) {
    outputs.summary.push_back({name, description, "1", {}, outputs.bins++, 1, weight_quantum});
  }
  if (!std::holds_alternative<LayerStack>(scenario.geometry.shape)) outputs.summary.pop_back();

  const double strength = scenario.source.power.value_or(scenario.source.pulse_energy.value_or(1));
  for (const Tally& tally : scenario.tallies) {
    Output& output = outputs.tallies.emplace_back();
    output.name = tally.name;
    output.quantity = word_for(tally.score);
    output.units = tally_units(scenario, tally);
    for (const Axis& axis : tally.axes) output.axes.push_back(describe_axis(scenario, axis));
    output.first_bin = outputs.bins;
    output.bins = static_cast<std::uint64_t>(tally.bins());
    output.quantum =
        tally.score == Score::fluence ? track_scales(scenario, tally).quantum : weight_quantum;
    output.quantum *= strength;
    outputs.bins += output.bins;
  }
  return outputs;
}

}  // namespace mcsim
