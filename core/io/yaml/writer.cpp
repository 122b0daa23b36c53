// A scenario as YAML text.
#include <algorithm>
#include <ostream>
#include <sstream>
#include <utility>

#include "core/io/scenario_file.hpp"
#include "core/io/yaml/emission.hpp"
#include "core/io/yaml/geometry.hpp"
#include "core/io/yaml/neutron_material.hpp"
#include "core/io/yaml/numbers.hpp"
#include "core/io/yaml/pairs.hpp"
#include "core/io/yaml/phase.hpp"
#include "core/io/yaml/source.hpp"
#include "core/io/yaml/splitting.hpp"
#include "core/io/yaml/sweep_table.hpp"
#include "core/io/yaml/tallies.hpp"
#include "core/io/yaml/until.hpp"
#include "core/io/yaml/voxels.hpp"
#include "core/io/yaml/xray_material.hpp"

namespace mcsim::scenario_io {
namespace {

/// A sweep's other points are worked out again from what was given: `musp`, `size`, `snap`,
/// a mix's weights, and any swept value that the reader reshapes.
enum class Form { resolved, as_given };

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

std::string optical_material_text(const Material& material, Form form) {
  const OpticalProperties& optical = material.optical;
  return "{mua: " + number_text(optical.mua) +
         (form == Form::as_given && material.musp ? ", musp: " + number_text(*material.musp)
                                                  : ", mus: " + number_text(optical.mus)) +
         (std::holds_alternative<HenyeyGreenstein>(material.phase)
              ? ", g: " + number_text(optical.g)
              : ", phase: " + phase_text(material.phase)) +
         ", n: " + number_text(optical.n) + "}";
}

void write_materials(std::ostream& out, const Scenario& scenario, Form form) {
  out << "materials:\n";
  for (const Material& material : scenario.materials) {
    out << "  " << yaml_string(material.name) << ":";
    if (form == Form::as_given && !material.swept_text.empty()) {
      out << " " << material.swept_text;
    } else if (scenario.particle == Particle::neutron) {
      out << neutron_material_text(material.neutron, "    ");
    } else if (scenario.particle == Particle::xray) {
      out << " " << xray_material_text(material.xray);
    } else {
      out << " " << optical_material_text(material, form);
    }
    out << "\n";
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
  const auto& [from, to, its_radius] = std::get<Cylinder>(shape);
  return "cylinder: {from: " + list_text(from) + ", to: " + list_text(to) +
         ", radius: " + number_text(its_radius) + "}";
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
  if (grid.is_oblique()) {
    out << "    axes: [" << list_text(grid.axes[0]) << ", " << list_text(grid.axes[1]) << ", "
        << list_text(grid.axes[2]) << "]\n";
  }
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
  const char* heading = "    maps:\n";
  for (const MappedProperty& property : mapped_properties) {
    const VoxelArray<float>& map = grid.maps.*property.map;
    if (!map.origin.empty())
      out << std::exchange(heading, "") << "      " << property.key << ": " << map.origin << "\n";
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

void write_geometry(std::ostream& out, const Scenario& scenario) {
  const Geometry& geometry = scenario.geometry;
  const std::vector<Material>& materials = scenario.materials;
  out << "geometry:\n";
  std::visit([&](const auto& shape) { write_shape(out, shape, materials); }, geometry.shape);
  if (has_faces(geometry)) write_boundaries(out, geometry);
  if (scenario.particle == Particle::xray && std::holds_alternative<VoxelGrid>(geometry.shape))
    out << "  tracking: " << word_for(geometry.tracking) << "\n";
  if (scenario.particle != Particle::optical) return;
  if (const auto* stack = std::get_if<LayerStack>(&geometry.shape)) {
    out << "  above: " << material_text(stack->above, materials) << "\n"
        << "  below: " << material_text(stack->below, materials) << "\n";
  }
  out << "  outside: " << material_text(geometry.outside, materials) << "\n"
      << "  fresnel: " << (geometry.fresnel ? "true" : "false") << "\n";
}

void write_image(std::ostream& out, std::string_view indent, const Pattern& pattern) {
  if (!pattern.origin.empty()) {
    out << indent << "image: " << pattern.origin << "\n";
    return;
  }
  out << indent << "image:\n";
  for (std::size_t row = 0; row < pattern.rows; ++row) {
    out << indent << "  - "
        << list_text(std::span(pattern.weights).subspan(row * pattern.columns, pattern.columns))
        << "\n";
  }
}

/// Of a source or a detector: its keys, with `separator` between them.
template <class Optode>
std::string placement_text(const Optode& optode, Form form, const std::string& separator) {
  const bool snaps = form == Form::as_given && optode.snapped_from;
  const std::optional<Point> direction = snaps ? optode.given_direction : optode.direction;
  return "position: " + list_text(snaps ? *optode.snapped_from : optode.position) +
         (direction ? separator + "direction: " + list_text(*direction) : "") +
         (snaps ? separator + "snap: true" : "");
}

void write_source_shape(std::ostream& out, const std::string& indent, const Source& source,
                        Form form) {
  out << indent << "type: " << word_for(source.type) << "\n";
  if (source.shape) {
    out << indent << shape_text(*source.shape) << "\n"
        << indent << "direction: " << list_text(source.direction) << "\n";
  } else {
    out << indent << placement_text(source, form, "\n" + indent) << "\n";
  }
  for (const SourceParameter& parameter : parameters_of(source.type)) {
    out << indent << parameter.key << ": " << number_text(source.*parameter.member) << "\n";
  }
  if (source.size && (form == Form::as_given || source.type == SourceType::collimated)) {
    out << indent << "size: " << list_text(*source.size) << "\n";
  } else if (is_rectangular(source.type)) {
    out << indent << "edges: [" << list_text(source.edges[0]) << ", " << list_text(source.edges[1])
        << "]\n";
  }
  if (source.type == SourceType::pattern) write_image(out, indent, source.pattern);
}

void write_emission(std::ostream& out, const std::string& indent, const Source& source, Form form) {
  const bool as_given = form == Form::as_given && !source.swept_emission.empty();
  const std::string text = as_given ? source.swept_emission : emission_text(source);
  if (!text.empty()) out << indent << text << "\n";
}

void write_mix(std::ostream& out, const std::string& indent, const Source& source, Form form) {
  const bool as_given = form == Form::as_given;
  out << indent << "mix:\n";
  for (const Source& part : source.mix) {
    out << indent << "  - weight: " << number_text(as_given ? part.given_weight : part.weight)
        << "\n";
    write_source_shape(out, indent + "    ", part, form);
    const bool follows_sweep = as_given && part.emits_as_mix && !source.swept_emission.empty();
    if (!follows_sweep) write_emission(out, indent + "    ", part, form);
  }
}

void write_source(std::ostream& out, const std::string& indent, const Source& source,
                  Particle particle, Form form) {
  (source.mix.empty() ? write_source_shape : write_mix)(out, indent, source, form);
  write_emission(out, indent, source, form);
  if (particle == Particle::optical) out << indent << "entry: " << word_for(source.entry) << "\n";
  // The default is left out, so that the text equals that in checkpoints from before this key.
  if (source.flight_in != FlightIn::surroundings)
    out << indent << "flight_in: " << word_for(source.flight_in) << "\n";
  if (source.power) out << indent << "power: " << number_text(*source.power) << "\n";
  if (source.pulse_energy)
    out << indent << "pulse_energy: " << number_text(*source.pulse_energy) << "\n";
}

void write_sources(std::ostream& out, const Scenario& scenario, Form form) {
  if (scenario.sources.empty())
    return write_source(out << "source:\n", "  ", scenario.source, scenario.particle, form);
  out << "sources:\n";
  for (const auto& [name, source] : scenario.sources) {
    write_source(out << "  " << yaml_string(name) << ":\n", "    ", source, scenario.particle,
                 form);
  }
}

std::string axis_text(const Axis& axis) {
  if (axis.kind == AxisKind::material || axis.kind == AxisKind::group) return "all";
  if (!axis.edges.empty()) return "{edges: " + list_text(axis.edges) + "}";
  return "{from: " + number_text(axis.from) + ", to: " + number_text(axis.to) +
         ", count: " + std::to_string(axis.count) + "}";
}

void write_detectors(std::ostream& out, const Scenario& scenario, Form form) {
  out << "detectors:\n";
  for (const Detector& detector : scenario.detectors) {
    out << "  " << yaml_string(detector.name) << ": {" << placement_text(detector, form, ", ")
        << ", radius: " << number_text(detector.radius)
        << (detector.na ? ", na: " + number_text(*detector.na) : "");
    // Beside `snap` its default depends on the geometry, which a sweep may change.
    if (form == Form::as_given && detector.snapped_from ? detector.given_omnidirectional.has_value()
                                                        : detector.omnidirectional)
      out << ", omnidirectional: " << (detector.omnidirectional ? "true" : "false");
    out << "}\n";
  }
  if (scenario.particle != Particle::neutron)
    out << "detector_times: " << axis_text(scenario.detector_times) << "\n";
  out << "records: " << (scenario.records ? "true" : "false") << "\n";
}

void write_pairs(std::ostream& out, const std::vector<OptodePair>& pairs,
                 const Scenario& scenario) {
  if (pairs == all_pairs(scenario)) {
    out << "    pairs: all\n";
    return;
  }
  out << "    pairs:\n";
  for (const auto& [source, detector] : pairs) {
    const std::string name = yaml_string(scenario.detectors[detector].name);
    out << "      - "
        << (scenario.sources.empty()
                ? name
                : "[" + yaml_string(scenario.sources[source].name) + ", " + name + "]")
        << "\n";
  }
}

void write_tallies(std::ostream& out, const Scenario& scenario) {
  out << "tallies:" << (scenario.tallies.empty() ? " {}\n" : "\n");
  for (const Tally& tally : scenario.tallies) {
    out << "  " << yaml_string(tally.name) << ":\n"
        << "    score: " << word_for(tally.score) << "\n";
    if (scenario.particle == Particle::xray && can_count_particles(tally.score))
      out << "    counts: " << word_for(tally.counts) << "\n";
    out << "    bins:" << (tally.axes.empty() ? " {}\n" : "\n");
    if (tally.on_grid) out << "      voxels: all\n";
    for (const Axis& axis : tally.axes) {
      if (tally.on_grid && axis.kind >= AxisKind::z) continue;
      out << "      " << word_for(axis.kind) << ": " << axis_text(axis) << "\n";
    }
    if (tally.score == Score::jacobian) write_pairs(out, tally.pairs, scenario);
  }
}

void write_until(std::ostream& out, const Until& until, const Scenario& scenario) {
  out << "until: {relative_error: " << number_text(until.relative_error) << ", of: [";
  for (const Watched& watched : until.of) {
    out << (&watched == until.of.data() ? "" : ", ")
        << yaml_string(watched_name(watched, scenario));
  }
  out << "], above: " << number_text(until.above) << "}\n";
}

void write_rows(std::ostream& out, const SweepAxis& axis) {
  out << "  rows:\n";
  for (std::uint64_t row = 0; row < axis.size(); ++row) {
    const char* separator = "    - {";
    for (const auto& [name, units, values] : axis.columns) {
      // A key's values are in the scenario's own units, but nothing else records a label's.
      const std::string value = number_text(values[row]);
      out << std::exchange(separator, ", ") << yaml_string(name) << ": "
          << (names_key(name) || units == "1" ? value : yaml_string(value + " " + units));
    }
    out << "}\n";
  }
}

void write_sweep(std::ostream& out, const Sweep& sweep) {
  out << "sweep:\n";
  for (const SweepAxis& axis : sweep.axes) {
    if (names_key(axis.name)) {
      out << "  " << yaml_string(axis.name) << ": " << list_text(axis.columns.front().values)
          << "\n";
    } else {
      write_rows(out, axis);
    }
  }
}

bool sweeps_histories(const Scenario& study) {
  return study.sweep && std::ranges::any_of(study.sweep->axes, [](const SweepAxis& axis) {
           return std::ranges::count(axis.columns, "histories", &SweepColumn::name) > 0;
         });
}

}  // namespace
}  // namespace mcsim::scenario_io

namespace mcsim {

std::string scenario_text(const Scenario& scenario) {
  using namespace scenario_io;
  const Form form = scenario.sweep ? Form::as_given : Form::resolved;
  std::ostringstream out;
  out.imbue(std::locale::classic());
  out << "particle: " << word_for(scenario.particle) << "\n"
      << "histories: " << (scenario.eigenvalue ? scenario.batch_size : scenario.histories) << "\n";
  if (const auto& eigenvalue = scenario.eigenvalue) {
    out << "eigenvalue: {generations: " << eigenvalue->generations
        << ", inactive: " << eigenvalue->inactive << "}\n";
  } else if (scenario.batch_size_was_given || !sweeps_histories(scenario)) {
    out << "batch_size: " << scenario.batch_size << "\n";
  }
  out << "rng: {engine: " << scenario.engine << ", seed: " << scenario.seed << "}\n"
      << "units: {length: " << scenario.length_unit.name << "}\n";
  write_materials(out, scenario, form);
  write_geometry(out, scenario);
  write_sources(out, scenario, form);
  if (!scenario.detectors.empty()) write_detectors(out, scenario, form);
  write_tallies(out, scenario);
  out << "cutoff: {";
  if (scenario.particle != Particle::neutron)
    out << "time: " << number_text(scenario.cutoff.time) << ", ";
  out << "collisions: " << scenario.cutoff.collisions
      << ", reflections: " << scenario.cutoff.reflections << "}\n"
      << "roulette: {below: " << number_text(scenario.roulette.below)
      << ", survival: " << number_text(scenario.roulette.survival) << "}\n";
  if (const auto& splitting = scenario.splitting) {
    const bool as_given = form == Form::as_given && !splitting->swept_text.empty();
    out << "splitting: " << (as_given ? splitting->swept_text : splitting_text(*splitting)) << "\n";
  }
  if (scenario.until) write_until(out, *scenario.until, scenario);
  if (scenario.sweep) write_sweep(out, *scenario.sweep);
  return out.str();
}

}  // namespace mcsim
