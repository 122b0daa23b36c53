// A scenario as YAML text.
#include <algorithm>
#include <ostream>
#include <sstream>

#include "core/io/scenario/geometry.hpp"
#include "core/io/scenario/numbers.hpp"
#include "core/io/scenario/phase.hpp"
#include "core/io/scenario/source.hpp"
#include "core/io/scenario/voxels.hpp"
#include "core/io/scenario_file.hpp"

namespace mcsim::scenario_io {
namespace {

std::string list_text(std::span<const double> values) {
  std::string text;
  for (const double value : values) text += (text.empty() ? "" : ", ") + number_text(value);
  return "[" + text + "]";
}

std::string phase_text(const Phase& phase) {
  std::string text = "{type: " + std::string(phase_types[phase.index()]);
  if (const auto* terms = std::get_if<TwoTerm>(&phase)) {
    text += ", g1: " + number_text(terms->g1) + ", g2: " + number_text(terms->g2) +
            ", fraction: " + number_text(terms->fraction);
  } else if (const auto* kernel = std::get_if<Gegenbauer>(&phase)) {
    text += ", g: " + number_text(kernel->g) + ", alpha: " + number_text(kernel->alpha);
  } else if (const auto* table = std::get_if<PhaseTable>(&phase)) {
    text += ", angles: " + list_text(table->angles) + ", values: " + list_text(table->values);
  }
  return text + "}";
}

void write_materials(std::ostream& out, const std::vector<Material>& materials) {
  out << "materials:\n";
  for (const auto& [name, optical, phase] : materials) {
    out << "  " << yaml_string(name) << ": {mua: " << number_text(optical.mua)
        << ", mus: " << number_text(optical.mus)
        << (std::holds_alternative<HenyeyGreenstein>(phase) ? ", g: " + number_text(optical.g)
                                                            : ", phase: " + phase_text(phase))
        << ", n: " << number_text(optical.n) << "}\n";
  }
}

std::string material_text(std::optional<MaterialIndex> index,
                          const std::vector<Material>& materials) {
  return index ? yaml_string(materials.at(*index).name) : "null";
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

/// A key and its value.
std::string shape_text(const Shape& shape) {
  if (const auto* sphere = std::get_if<Sphere>(&shape)) {
    return "sphere: {center: " + list_text(sphere->center) +
           ", radius: " + number_text(sphere->radius) + "}";
  }
  if (const auto* box = std::get_if<Box>(&shape)) {
    return "box: {min: " + list_text(box->min) + ", max: " + list_text(box->max) + "}";
  }
  const auto& [from, to, radius] = std::get<Cylinder>(shape);
  return "cylinder: {from: " + list_text(from) + ", to: " + list_text(to) +
         ", radius: " + number_text(radius) + "}";
}

void write_solids(std::ostream& out, std::string_view indent, const std::vector<Solid>& solids,
                  const std::vector<Material>& materials) {
  for (const Solid& solid : solids) {
    out << indent << "- {" << shape_text(solid.shape)
        << ", material: " << material_text(solid.material, materials) << "}\n";
  }
}

void write_shape(std::ostream& out, const SolidSet& set, const std::vector<Material>& materials) {
  out << "  solids:\n";
  write_solids(out, "    ", set.solids, materials);
}

void write_shape(std::ostream& out, const VoxelGrid& grid, const std::vector<Material>& materials) {
  out << "  voxels:\n"
      << "    shape: [" << grid.shape[0] << ", " << grid.shape[1] << ", " << grid.shape[2] << "]\n"
      << "    spacing: " << list_text(grid.spacing) << "\n"
      << "    origin: " << list_text(grid.origin) << "\n";
  if (grid.cells.origin.empty()) {
    out << "    fill: " << material_text(grid.fill, materials) << "\n";
  } else {
    out << "    file: " << grid.cells.origin << "\n"
        << "    labels:" << (grid.labels.empty() ? " {}\n" : "\n");
    for (const auto& [label, material] : grid.labels) {
      out << "      " << label << ": " << material_text(material, materials) << "\n";
    }
  }
  out << "    paint:" << (grid.paint.empty() ? " []\n" : "\n");
  write_solids(out, "      ", grid.paint, materials);
  if (grid.maps.any()) out << "    maps:\n";
  for (const MappedProperty& property : mapped_properties) {
    const VoxelArray<float>& map = grid.maps.*property.map;
    if (map.values) out << "      " << property.key << ": " << map.origin << "\n";
  }
}

void write_boundaries(std::ostream& out, const Geometry& geometry) {
  out << "  boundaries: {";
  for (std::size_t face = 0; face < face_keys.size(); ++face) {
    out << (face > 0 ? ", " : "") << face_keys[face] << ": "
        << word_for(geometry.boundaries[face / 2][face % 2]);
  }
  out << "}\n";
}

void write_geometry(std::ostream& out, const Geometry& geometry,
                    const std::vector<Material>& materials) {
  out << "geometry:\n";
  std::visit([&](const auto& shape) { write_shape(out, shape, materials); }, geometry.shape);
  if (has_faces(geometry)) write_boundaries(out, geometry);
  out << "  outside: " << material_text(geometry.outside, materials) << "\n"
      << "  fresnel: " << (geometry.fresnel ? "true" : "false") << "\n";
}

void write_image(std::ostream& out, const Pattern& pattern) {
  if (!pattern.origin.empty()) {
    out << "  image: " << pattern.origin << "\n";
    return;
  }
  out << "  image:\n";
  for (std::size_t row = 0; row < pattern.rows; ++row) {
    out << "    - "
        << list_text(std::span(pattern.weights).subspan(row * pattern.columns, pattern.columns))
        << "\n";
  }
}

void write_source(std::ostream& out, const Source& source) {
  out << "source:\n"
      << "  type: " << word_for(source.type) << "\n"
      << "  "
      << (source.shape ? shape_text(*source.shape) : "position: " + list_text(source.position))
      << "\n"
      << "  direction: " << list_text(source.direction) << "\n";
  for (const SourceParameter& parameter : parameters_of(source.type)) {
    out << "  " << parameter.key << ": " << number_text(source.*parameter.member) << "\n";
  }
  if (is_rectangular(source.type)) {
    out << "  edges: [" << list_text(source.edges[0]) << ", " << list_text(source.edges[1])
        << "]\n";
  }
  if (source.type == SourceType::pattern) write_image(out, source.pattern);
  out << "  entry: " << word_for(source.entry) << "\n";
  if (source.power) out << "  power: " << number_text(*source.power) << "\n";
  if (source.pulse_energy) out << "  pulse_energy: " << number_text(*source.pulse_energy) << "\n";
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
    out << "  " << yaml_string(tally.name) << ":\n"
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
