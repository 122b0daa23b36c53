#include "core/io/yaml/source.hpp"

#include <algorithm>
#include <cmath>
#include <utility>

#include "core/io/yaml/emission.hpp"
#include "core/io/yaml/maps.hpp"
#include "core/io/yaml/particle.hpp"
#include "core/io/yaml/pattern.hpp"
#include "core/io/yaml/shares.hpp"
#include "core/io/yaml/solids.hpp"
#include "core/io/yaml/spectrum_file.hpp"

namespace mcsim::scenario_io {
namespace {

constexpr SourceParameter half_angle{"half_angle", &Source::half_angle, Dimension::angle, {0, 180}};
constexpr SourceParameter radius{"radius", &Source::radius, Dimension::length, not_negative};
constexpr SourceParameter waist{"waist", &Source::waist, Dimension::length, not_negative};
constexpr SourceParameter na{"na", &Source::na, Dimension::none, not_negative};
constexpr SourceParameter focus{
    "focus", &Source::focus, Dimension::length, {.or_infinite = true}, false};
constexpr SourceParameter field_distance{"distance", &Source::distance, Dimension::length,
                                         positive};

constexpr Range strengths{.least = 1e-30};

constexpr SourceParameter not_required(SourceParameter parameter) {
  parameter.required = false;
  return parameter;
}

std::vector<std::string_view> keys_of(SourceType type) {
  std::vector<std::string_view> keys{"type",   "position",  "direction", "snap",
                                     "entry",  "flight_in", "power",     "pulse_energy",
                                     "energy", "spectrum",  "groups",    "weight"};
  for (const SourceParameter& parameter : parameters_of(type)) keys.push_back(parameter.key);
  if (is_rectangular(type)) keys.insert(keys.end(), {"size", "edges"});
  if (type == SourceType::collimated) keys.emplace_back("size");
  if (type == SourceType::pattern) keys.emplace_back("image");
  if (type == SourceType::volume) {
    std::erase(keys, "position");  // Its shape says where it is.
    std::erase(keys, "snap");
    keys.insert(keys.end(), shape_keys.begin(), shape_keys.end());
  }
  return keys;
}

std::vector<std::string_view> keys_of_any_type() {
  std::vector<std::string_view> keys{"mix"};
  for (std::size_t type = 0; type < words(SourceType{}).size(); ++type) {
    for (const std::string_view key : keys_of(static_cast<SourceType>(type))) {
      if (!find_in_any_case(key, keys)) keys.push_back(key);
    }
  }
  return keys;
}

void refuse_keys_of_other_types(const Node& node, SourceType type) {
  const std::vector<std::string_view> keys = keys_of(type);
  for (const Node& entry : node.entries()) {
    if (find_in_any_case(entry.key, keys)) continue;
    entry.fail(entry.label() + " does not belong to a source of type " + in_quotes(word_for(type)) +
               " (valid: " + joined(keys) + ")");
  }
}

void read_edges(const Fields& fields, const LengthUnit& unit, Source& source) {
  const bool is_collimated = source.type == SourceType::collimated;
  const Node& node =
      is_collimated ? fields.require("size")
                    : fields.require_one_of(std::to_array<std::string_view>({"size", "edges"}));
  const bool is_size = same_in_any_case(node.key, "size");
  if (node.kind != Node::Kind::list || node.children.size() != 2) {
    node.fail_expecting(is_size ? "two lengths, [width, height]"
                                : "two vectors, [[x, y, z], [x, y, z]]");
  }
  if (is_size) source.size = std::array<double, 2>{};
  for (std::size_t side = 0; side < source.edges.size(); ++side) {
    const Node& item = node.children[side];
    if (is_size) {
      (*source.size)[side] =
          read_quantity(item, Dimension::length, unit, is_collimated ? positive : not_negative);
      source.edges[side] = across(source.direction)[side] * (*source.size)[side];
    } else {
      source.edges[side] = read_point(item, Dimension::length, unit);
    }
  }
}

void read_placement(const Node& node, const Fields& fields, const LengthUnit& unit,
                    const Snapper& snapper, Source& source) {
  if (const Node* position = fields.find("position")) {
    source.position = read_point(*position, Dimension::length, unit);
  }
  std::optional<Point> direction;
  if (const Node* given = fields.find("direction"))
    direction = source.direction = read_direction(*given);
  if (const auto snapped = snapper.snap(node, fields, source.position, direction)) {
    source.snapped_from = std::exchange(source.position, snapped->position);
    source.given_direction = direction;
    source.direction = snapped->direction;
  }
}

/// What a mix has once, for all its parts.
void read_entry_and_strength(const Node& node, const Fields& fields, Particle particle,
                             Source& source) {
  refuse_keys_of(Particle::optical, particle, node, std::to_array<std::string_view>({"entry"}),
                 "only light is refracted");
  refuse_keys_of(Particle::optical, particle, node, std::to_array<std::string_view>({"flight_in"}),
                 "only light is slowed by the surroundings");
  if (const Node* entry = fields.find("entry")) source.entry = read_enum<Entry>(*entry);
  if (const Node* flight = fields.find("flight_in"))
    source.flight_in = read_enum<FlightIn>(*flight);
  for (const std::string_view key : {"power", "pulse_energy"}) {
    const Node* strength = fields.find(key);
    if (!strength || particle != Particle::neutron) continue;
    strength->fail(
        strength->label() +
        " is not for neutrons, whose groups have no energies; results are per source neutron");
  }
  fields.refuse_both("power", "pulse_energy");
  if (const Node* power = fields.find("power"))
    source.power = read_quantity(*power, Dimension::power, {}, strengths);
  if (const Node* energy = fields.find("pulse_energy"))
    source.pulse_energy = read_quantity(*energy, Dimension::energy, {}, strengths);
}

void check_aperture(const Node& node, const Scenario& scenario) {
  const double index = index_at_source(scenario);
  if (scenario.source.na <= index) return;
  node.fail_expecting("at most " + number_text(index) + ", the refractive index at the source");
}

void check_field(const Node& node, const Source& source) {
  const double least = std::ranges::max(*source.size) / 20;
  if (source.distance >= least) return;
  node.fail_expecting("at least " + rough_text(least) + ", a twentieth of the longer side",
                      "a 'cone' can be wider");
}

/// Sets the source of `scenario` to the type, place and size in `node`, which is no mix.
void read_source_shape(const Node& node, const Fields& fields, Scenario& scenario,
                       const Snapper& snapper, Context& context) {
  const LengthUnit& unit = scenario.length_unit;
  Source& source = scenario.source = Source{};
  if (const Node* type = fields.find("type")) source.type = read_enum<SourceType>(*type);
  if (source.type == SourceType::fiber) {
    require_particle(Particle::optical, scenario.particle, fields.require("type"), "a fiber",
                     "use a 'cone' with a 'radius'");
  }
  refuse_keys_of(Particle::optical, scenario.particle, node,
                 std::to_array<std::string_view>({"na"}), "use a 'cone' and its 'half_angle'");
  refuse_keys_of_other_types(node, source.type);
  read_placement(node, fields, unit, snapper, source);
  for (const SourceParameter& parameter : parameters_of(source.type)) {
    if (!parameter.required && !fields.find(parameter.key)) continue;
    source.*parameter.member =
        read_quantity(fields.require(parameter.key), parameter.dimension, unit, parameter.range);
  }
  if (std::abs(source.focus) < smallest_size) {
    fields.require("focus").fail("'focus' cannot be zero; leave it out for a parallel beam");
  }
  if (is_rectangular(source.type) || source.type == SourceType::collimated)
    read_edges(fields, unit, source);
  if (source.type == SourceType::pattern) {
    const Node& image = fields.require("image");
    source.pattern = context.remembered(image, [&] { return read_pattern(image, context); });
  }
  if (source.type == SourceType::volume) source.shape = read_shape(fields, unit);
  if (source.type == SourceType::fiber && !context.is_outline())
    check_aperture(fields.require("na"), scenario);
  if (source.type == SourceType::collimated) check_field(fields.require("distance"), source);
}

/// `whole` has the energies or groups that stand beside `mix`, if `has_default`.
Source read_mix_part(const Node& node, const Source& whole, bool has_default, Scenario& scenario,
                     const Snapper& snapper, Context& context) {
  const Fields fields(node, keys_of_any_type());
  if (const Node* mix = fields.find("mix")) mix->fail("a part of a mix cannot be a mix itself");
  for (const std::string_view key : {"entry", "flight_in", "power", "pulse_energy"}) {
    if (const Node* entry = fields.find(key))
      entry->fail(entry->label() + " is for the whole source; put it beside 'mix'");
  }
  read_source_shape(node, fields, scenario, snapper, context);
  Source part = scenario.source;
  if (const Node* weight = fields.find("weight"))
    part.given_weight = read_number(*weight, source_weights);
  if (read_emission(fields, scenario, context, part)) return part;
  part.emits_as_mix = has_default;
  part.spectrum = whole.spectrum;
  part.groups = whole.groups;
  if (!has_default) set_default_emission(node.location, scenario, part);
  return part;
}

void read_mix(const Node& node, const Fields& fields, Scenario& scenario, const Snapper& snapper,
              Context& context) {
  constexpr auto keys = std::to_array<std::string_view>(
      {"mix", "entry", "flight_in", "power", "pulse_energy", "energy", "spectrum", "groups"});
  for (const Node& entry : node.entries()) {
    if (find_in_any_case(entry.key, keys)) continue;
    entry.fail(entry.label() + " belongs to a part of the mix (valid beside it: " +
               joined(Words(keys).subspan(1)) + ")");
  }
  const Node& parts = fields.require("mix");
  if (parts.items().empty() || parts.items().size() > max_mixed_sources)
    parts.fail_expecting("a list of 1 to " + std::to_string(max_mixed_sources) + " sources");
  Source whole;
  const bool has_default = read_emission(fields, scenario, context, whole);
  std::vector<double> weights;
  for (const Node& item : parts.items()) {
    whole.mix.push_back(read_mix_part(item, whole, has_default, scenario, snapper, context));
    weights.push_back(whole.mix.back().given_weight);
  }
  if (sum_of(weights) == 0) parts.fail("'mix' needs at least one weight above 0");
  weights = shares_of(weights);
  for (std::size_t part = 0; part < weights.size(); ++part) whole.mix[part].weight = weights[part];
  whole.spectrum = {};
  whole.groups.clear();
  scenario.source = std::move(whole);
}

}  // namespace

bool is_rectangular(SourceType type) {
  return type == SourceType::rectangle || type == SourceType::pattern;
}

std::vector<SourceParameter> parameters_of(SourceType type) {
  switch (type) {
    case SourceType::pencil:
    case SourceType::volume:
    case SourceType::isotropic: break;
    case SourceType::cone: return {half_angle, not_required(radius)};
    case SourceType::disk: return {radius, focus};
    case SourceType::gaussian: return {waist, focus};
    case SourceType::rectangle:
    case SourceType::pattern: return {focus};
    case SourceType::fiber: return {radius, na};
    case SourceType::diffuse: return {not_required(radius)};
    case SourceType::collimated: return {field_distance};
  }
  return {};
}

void read_source(const Node& node, Scenario& scenario, const Snapper& snapper, Context& context) {
  static const std::vector<std::string_view> keys = keys_of_any_type();
  const Fields fields(node, keys);
  if (fields.find("mix")) {
    read_mix(node, fields, scenario, snapper, context);
  } else {
    if (const Node* weight = fields.find("weight"))
      weight->fail("only the parts of a 'mix' have a 'weight'");
    read_source_shape(node, fields, scenario, snapper, context);
    if (!read_emission(fields, scenario, context, scenario.source))
      set_default_emission(node.location, scenario, scenario.source);
  }
  read_entry_and_strength(node, fields, scenario.particle, scenario.source);
}

void read_sources(const Node& node, Scenario& scenario, const Snapper& snapper, Context& context) {
  const auto units_of = [](const Source& source) {
    return std::pair(source.power.has_value(), source.pulse_energy.has_value());
  };
  for (const Node* entry : named_entries(node, max_sources)) {
    read_source(*entry, scenario, snapper, context);
    scenario.sources.push_back({entry->key, scenario.source});
    const NamedSource& first = scenario.sources.front();
    if (units_of(scenario.source) == units_of(first.source)) continue;
    entry->fail("the results of " + entry->label() + " and " + in_quotes(first.name) +
                " would have different units; give all sources a 'power', all a 'pulse_energy', or "
                "none either");
  }
  if (scenario.sources.empty()) node.fail("'sources' needs at least one source");
  scenario.source = scenario.sources.front().source;
}

}  // namespace mcsim::scenario_io
