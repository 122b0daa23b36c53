// The list of materials, and those for light with their phase functions.
#include "core/io/yaml/materials.hpp"

#include <algorithm>
#include <cmath>
#include <numbers>
#include <utility>

#include "core/data/xray_data.hpp"
#include "core/io/arrays/text_table.hpp"
#include "core/io/yaml/optical_material.hpp"

namespace mcsim::scenario_io {
namespace {

/// How far the first and last angles of a table may be from 0 and 180 degrees.
double end_tolerance() { return -keys::phase()["angles"].type.item().range.least; }

/// Throws, at the place of a row.
using RefuseRow = std::function<void(std::size_t row, const std::string& cause)>;

/// For angles that do not cover 0 to 180, what they seem to be instead.
std::string unit_advice(const std::vector<double>& angles) {
  const auto [least, most] = std::ranges::minmax(angles);
  if (std::abs(most - std::numbers::pi) < 0.01) return "; convert them from radians";
  return least < -0.99 && most <= 1 ? "; convert them from cosines" : "";
}

/// Checks rows that run in either direction, and makes them rise.
PhaseTable checked_table(PhaseTable table, const RefuseRow& refuse) {
  const Range& table_values = keys::phase()["values"].type.item().range;
  std::vector<double>& angles = table.angles;
  const bool falling = angles.front() > angles.back();
  for (std::size_t row = 0; row < angles.size(); ++row) {
    if (row > 0 && (falling ? angles[row] >= angles[row - 1] : angles[row] <= angles[row - 1])) {
      refuse(row, "the angles come first, and must all rise or all fall, but " +
                      number_text(angles[row]) + " follows " + number_text(angles[row - 1]));
    }
    if (table.values[row] < table_values.least || table.values[row] > table_values.most) {
      refuse(row, "a phase function must be from 0 to " + number_text(table_values.most) +
                      ", not " + number_text(table.values[row]));
    }
  }
  const std::string covered = number_text(angles.front()) + " to " + number_text(angles.back());
  for (const std::size_t row : {std::size_t{0}, angles.size() - 1}) {
    const double end = (row == 0) == falling ? 180 : 0;
    const double neighbour = angles.size() > 2 ? angles[row == 0 ? 1 : row - 1] : 90;
    if (angles.size() < 2 || std::abs(angles[row] - end) > end_tolerance() || neighbour <= 0 ||
        neighbour >= 180) {
      refuse(row, "the angles must cover 0 to 180 degrees, not " + covered + unit_advice(angles));
    }
    angles[row] = end;
  }
  if (falling) {
    std::ranges::reverse(angles);
    std::ranges::reverse(table.values);
  }
  if (!std::isfinite(phase_steps(table).mean_cosine()))
    refuse(0, "a phase function cannot be zero at every angle");
  return table;
}

PhaseTable read_phase_file(const std::filesystem::path& file) {
  const volume_io::TextTable text =
      volume_io::read_text_table(file, 2 * keys::phase()["angles"].type.most);
  const RefuseRow refuse = [&](std::size_t row, const std::string& cause) {
    Location{file.native(), text.lines[row]}.fail(cause);
  };
  if (text.columns != 2) {
    refuse(0, "a phase function has two columns, the angle in degrees and the value, not " +
                  std::to_string(text.columns));
  }
  const double first_angle = text.values.front();
  if (text.doubtful_heading > 0 && end_tolerance() < first_angle &&
      first_angle < 180 - end_tolerance()) {
    Location{file.native(), text.doubtful_heading}.fail(
        "this row is not two plain numbers, and the rows after it do not cover 0 to 180 degrees");
  }
  PhaseTable table;
  for (std::size_t row = 0; row < text.lines.size(); ++row) {
    table.angles.push_back(text.values[2 * row]);
    table.values.push_back(text.values[2 * row + 1]);
  }
  return checked_table(std::move(table), refuse);
}

/// Tables are also published per angle and as cumulative sums, and both of those start at zero.
void warn_of_other_forms(const PhaseTable& table, const Location& file, Context& context) {
  const std::vector<double>& values = table.values;
  const double negligible = 1e-9 * std::ranges::max(values);  // The sine of pi is not quite zero.
  if (values.front() > negligible || values.size() < 3) return;
  const std::string read_as = "the values of this phase 'file' were read as per solid angle, but ";
  if (values.back() <= negligible) {
    context.warn(
        file, read_as + "they are 0 at both ends; if they are per angle, divide them by its sine");
  } else if (std::ranges::is_sorted(values)) {
    context.warn(
        file,
        read_as +
            "they only rise from 0; if they are cumulative, give their slope against the cosine");
  }
}

PhaseTable read_phase_table(const Fields& fields, Context& context) {
  const Node& rows = fields.require_choice();
  if (same_in_any_case(rows.key, "file")) {
    fields.refuse_conflicts();
    const std::filesystem::path file = read_path(rows, context.folder());
    PhaseTable table = reading_file(rows, [&] { return read_phase_file(file); });
    warn_of_other_forms(table, {file.native()}, context);
    return table;
  }
  const Node& values = fields.require("values");
  PhaseTable table{read_quantities(rows, Dimension::angle, {}),
                   read_items(values, fields.type_of("values"))};
  check_length(rows, fields.type_of("angles"), "angles");
  if (table.values.size() != table.angles.size()) {
    values.fail_expecting("a list of " + std::to_string(table.angles.size()) +
                          ", one for each angle");
  }
  return checked_table(std::move(table), [&](std::size_t row, const std::string& cause) {
    rows.children[row].fail(cause);
  });
}

Phase read_phase(const Node& node, const Scenario& scenario, Context& context) {
  const keys::Section& rows = keys::phase();
  const bool is_map = node.kind == Node::Kind::map;
  const Words type_names = rows["type"].type.words;
  const std::size_t type =
      read_choice(is_map ? Fields(node, rows).require("type") : node, type_names);
  Phase phase = std::array<Phase, std::variant_size_v<Phase>>{
      HenyeyGreenstein{}, TwoTerm{}, Gegenbauer{}, Rayleigh{}, PhaseTable{}}[type];
  if (!is_map) {
    const Words bare = keys::material(Particle::optical)["phase"].type.parts.front().words;
    if (find_in_any_case(node.text, bare)) return phase;
    node.fail("this phase function has parameters; write {type: " + std::string(type_names[type]) +
              ", ...}");
  }
  const Fields fields(node, rows, rows.names_for(keys::types(type)));
  if (std::holds_alternative<PhaseTable>(phase)) phase = read_phase_table(fields, context);
  fields.read_plain(phase, scenario);
  return phase;
}

std::string phase_text(const Phase& phase, const Scenario& scenario) {
  MapWriter out(keys::phase(), phase, scenario);
  out.put("type", std::string(keys::phase()["type"].type.words[phase.index()]));
  if (const auto* table = std::get_if<PhaseTable>(&phase)) {
    out.put("angles", list_text(table->angles));
    out.put("values", list_text(table->values));
  }
  return out.flow();
}

constexpr std::size_t max_tabulated_phases = 1024;

Material read_optical_material(const Node& node, const Scenario& scenario, Context& context) {
  const Fields fields(node, keys::material(Particle::optical));
  Material material{node.key, {}};
  OpticalProperties& optical = material.optical;
  if (const Node* phase = fields.find("phase")) {
    material.phase =
        context.remembered(*phase, [&] { return read_phase(*phase, scenario, context); });
  }
  if (!std::holds_alternative<HenyeyGreenstein>(material.phase)) {
    if (const Node* g = fields.find("g")) {
      culprit(fields.require("phase"), *g)
          .fail(
              "'g' belongs to the Henyey-Greenstein phase function; this material's 'phase' sets "
              "its own");
    }
    optical.g = context.remembered(fields.require("phase"),
                                   [&] { return phase_steps(material.phase).mean_cosine(); });
  }
  read_optical_properties(fields, scenario, context, material);
  if (const Node* musp = fields.find("musp")) {
    const double reduced = material.musp.value();
    if (optical.g == 1 || reduced / (1 - optical.g) > largest_magnitude) {
      culprit(fields.require(fields.find("g") ? "g" : "phase"), *musp)
          .fail("mus = musp / (1 - g) is undefined or too large at g = " + number_text(optical.g) +
                "; give 'mus', or a smaller 'g'");
    }
    optical.mus = reduced / (1 - optical.g);
  }
  return material;
}

void refuse_keys_of_other_particles(const Node& node, Particle particle) {
  for (const Particle owner : {Particle::optical, Particle::xray, Particle::neutron}) {
    if (owner == particle) continue;
    for (const Node& entry : node.entries()) {
      if (find_in_any_case(entry.key, keys::material(owner).names()) &&
          !find_in_any_case(entry.key, keys::material(particle).names()))
        require_particle(owner, particle, entry, entry.label());
    }
  }
}

Material read_material(const Node& node, const Scenario& scenario, Context& context) {
  const Particle particle = scenario.particle;
  const bool is_map = node.kind == Node::Kind::map;
  if (particle != Particle::xray || is_map) refuse_keys_of_other_particles(node, particle);
  if (particle == Particle::optical) return read_optical_material(node, scenario, context);
  return context.remembered(node, [&] {
    Material material{node.key, {}};
    if (particle == Particle::xray) {
      material.xray = read_xray_material(node, context);
    } else {
      material.neutron = read_neutron_material(node, scenario.length_unit, context);
    }
    if (is_map) Fields(node, keys::material(particle)).read_plain(material, scenario);
    material.swept_text = text_if_swept(node);
    return material;
  });
}

std::string material_text(const Material& material, const Scenario& scenario) {
  const bool as_given = is_written_as_given(scenario);
  if (as_given && !material.swept_text.empty()) return material.swept_text;
  MapWriter out(keys::material(scenario.particle), material, scenario);
  if (scenario.particle == Particle::neutron) {
    put_neutron_material(out, material.neutron, has_score(scenario, Score::fission));
    return out.block();
  }
  if (scenario.particle == Particle::xray) {
    put_xray_material(out, material.xray);
    return out.flow();
  }
  put_optical_properties(out, material, scenario);
  if (!std::holds_alternative<HenyeyGreenstein>(material.phase)) {
    out.omit("g");
    out.put("phase", phase_text(material.phase, scenario));
  }
  return out.flow();
}

}  // namespace

std::vector<Material> read_materials(const Node& node, const Scenario& scenario, Context& context) {
  const keys::Type& type = keys::scenario()["materials"].type;
  const std::vector<const Node*> entries =
      named_entries(node, type.parts[static_cast<std::size_t>(scenario.particle)].most);
  if (entries.empty()) node.fail("'materials' needs at least one material");
  std::vector<Material> materials;
  std::size_t tabulated = 0, moments = 0;
  for (const Node* entry : entries) {
    const Phase& phase = materials.emplace_back(read_material(*entry, scenario, context)).phase;
    count_moments(materials.back().neutron, *entry, moments);
    if (!std::holds_alternative<HenyeyGreenstein>(phase) && ++tabulated > max_tabulated_phases) {
      entry->fail("at most " + std::to_string(max_tabulated_phases) +
                  " materials can have a phase function other than Henyey-Greenstein");
    }
  }
  if (scenario.particle == Particle::neutron) match_groups(materials, entries);
  return materials;
}

std::string materials_text(const Scenario& scenario) {
  std::string text;
  for (const Material& material : scenario.materials)
    text += entry_text(yaml_string(material.name), material_text(material, scenario));
  return text;
}

std::string material_name_text(std::optional<MaterialIndex> index, const Scenario& scenario) {
  return index ? yaml_string(scenario.materials.at(*index).name) : "null";
}

MaterialNames::MaterialNames(const std::vector<Material>& materials) {
  for (const Material& material : materials) {
    indices_.emplace(material.name, static_cast<MaterialIndex>(names_.size()));
    names_.push_back(material.name);
    are_for_xrays_ = are_for_xrays_ || material.xray.density > 0;
  }
}

MaterialIndex MaterialNames::read(const Node& node) const {
  const auto found = indices_.find(node.scalar("the name of a material"));
  if (found != indices_.end()) return found->second;
  std::string message = unknown_word("material", node.text, names_);
  if (are_for_xrays_ && has_xray_data() && material_named(node.text))
    message +=
        " To use the built-in one, add '" + node.text + ": " + node.text + "' to 'materials'";
  node.fail(message);
}

std::optional<MaterialIndex> MaterialNames::read_or_null(const Node* node) const {
  if (!node || node->kind == Node::Kind::null) return std::nullopt;
  return read(*node);
}

}  // namespace mcsim::scenario_io
