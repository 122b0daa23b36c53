// A scenario as YAML text.
#include <algorithm>
#include <ostream>
#include <sstream>

#include "core/io/scenario/numbers.hpp"
#include "core/io/scenario/source.hpp"
#include "core/io/scenario_file.hpp"

namespace mcsim::scenario_io {
namespace {

/// Whether every YAML reader takes `name`, unquoted, for a string.
bool is_plain_word(const std::string& name) {
  constexpr auto keywords = std::to_array<std::string_view>(
      {"null", "true", "false", "yes", "no", "on", "off", "y", "n"});
  constexpr std::string_view word_characters = "abcdefghijklmnopqrstuvwxyz0123456789_";
  return !name.empty() && !is_digit(name.front()) && !find_in_any_case(name, keywords) &&
         lower_case(name).find_first_not_of(word_characters) == std::string::npos;
}

/// Names hold no control characters, so only a quote needs escaping.
std::string name_text(const std::string& name) {
  if (is_plain_word(name)) return name;
  std::string text = "'";
  for (const char byte : name) text.append(byte == '\'' ? 2 : 1, byte);
  return text + "'";
}

std::string list_text(std::span<const double> values) {
  std::string text;
  for (const double value : values) text += (text.empty() ? "" : ", ") + number_text(value);
  return "[" + text + "]";
}

void write_materials(std::ostream& out, const std::vector<Material>& materials) {
  out << "materials:\n";
  for (const auto& [name, optical] : materials) {
    out << "  " << name_text(name) << ": {mua: " << number_text(optical.mua)
        << ", mus: " << number_text(optical.mus) << ", g: " << number_text(optical.g)
        << ", n: " << number_text(optical.n) << "}\n";
  }
}

std::string material_text(std::optional<MaterialIndex> index,
                          const std::vector<Material>& materials) {
  return index ? name_text(materials.at(*index).name) : "null";
}

void write_shape(std::ostream& out, const LayerStack& stack,
                 const std::vector<Material>& materials) {
  out << "  layers:\n";
  for (const Layer& layer : stack.layers) {
    out << "    - {material: " << material_text(layer.material, materials)
        << ", thickness: " << number_text(layer.thickness) << "}\n";
  }
  out << "  above: " << material_text(stack.above, materials) << "\n"
      << "  below: " << material_text(stack.below, materials) << "\n";
}

void write_geometry(std::ostream& out, const Geometry& geometry,
                    const std::vector<Material>& materials) {
  out << "geometry:\n";
  std::visit([&](const auto& shape) { write_shape(out, shape, materials); }, geometry.shape);
  out << "  outside: " << material_text(geometry.outside, materials) << "\n"
      << "  fresnel: " << (geometry.fresnel ? "true" : "false") << "\n";
}

void write_source(std::ostream& out, const Source& source) {
  out << "source:\n"
      << "  type: " << word_for(source.type) << "\n"
      << "  position: " << list_text(source.position) << "\n"
      << "  direction: " << list_text(source.direction) << "\n";
  for (const SourceParameter& parameter : parameters_of(source.type)) {
    out << "  " << parameter.key << ": " << number_text(source.*parameter.member) << "\n";
  }
  out << "  entry: " << word_for(source.entry) << "\n";
}

std::string axis_text(const Axis& axis) {
  if (axis.kind == AxisKind::material) return "all";
  if (!axis.edges.empty()) return "{edges: " + list_text(axis.edges) + "}";
  return "{from: " + number_text(axis.from) + ", to: " + number_text(axis.to) +
         ", count: " + std::to_string(axis.count) + "}";
}

void write_tallies(std::ostream& out, const std::vector<Tally>& tallies) {
  out << "tallies:" << (tallies.empty() ? " {}\n" : "\n");
  for (const Tally& tally : tallies) {
    out << "  " << name_text(tally.name) << ":\n"
        << "    score: " << word_for(tally.score) << "\n"
        << "    bins:" << (tally.axes.empty() ? " {}\n" : "\n");
    for (const Axis& axis : tally.axes) {
      out << "      " << word_for(axis.kind) << ": " << axis_text(axis) << "\n";
    }
  }
}

}  // namespace
}  // namespace mcsim::scenario_io

namespace mcsim {

std::string scenario_text(const Scenario& scenario) {
  using namespace scenario_io;
  std::ostringstream out;
  out.imbue(std::locale::classic());
  out << "particle: optical\n"
      << "histories: " << scenario.histories << "\n"
      << "batch_size: " << scenario.batch_size << "\n"
      << "rng: {engine: " << scenario.engine << ", seed: " << scenario.seed << "}\n"
      << "units: {length: " << scenario.length_unit.name << "}\n";
  write_materials(out, scenario.materials);
  write_geometry(out, scenario.geometry, scenario.materials);
  write_source(out, scenario.source);
  write_tallies(out, scenario.tallies);
  out << "cutoff: {time: " << number_text(scenario.cutoff.time)
      << ", collisions: " << scenario.cutoff.collisions
      << ", reflections: " << scenario.cutoff.reflections << "}\n"
      << "roulette: {below: " << number_text(scenario.roulette.below)
      << ", survival: " << number_text(scenario.roulette.survival) << "}\n";
  return out.str();
}

}  // namespace mcsim
