// Sources of every type, mixes of them, and named ones.
#include "core/io/yaml/source.hpp"

#include <algorithm>
#include <cmath>
#include <utility>

#include "core/io/arrays/image.hpp"
#include "core/io/yaml/geometry.hpp"
#include "core/io/yaml/polarisation.hpp"
#include "core/setup/compounds.hpp"

namespace mcsim::scenario_io {
namespace {

Pattern read_pixels(const Node& node) {
  const keys::Type& row_type = keys::source()["image"].type.parts.back().item();
  Pattern pattern;
  for (const Node& row : node.items()) {
    if (row.kind != Node::Kind::list)
      node.fail("'image' must be a list of rows, such as [[1, 0], [0, 1]], or a file");
    const std::vector<double> weights = read_items(row, row_type);
    if (pattern.rows++ == 0) pattern.columns = static_cast<std::uint32_t>(weights.size());
    if (weights.size() != pattern.columns) {
      row.fail_expecting("a row of " + std::to_string(pattern.columns) + " pixels, like the first");
    }
    pattern.weights.insert(pattern.weights.end(), weights.begin(), weights.end());
  }
  return pattern;
}

Pattern read_image_file(const Node& node, Context& context) {
  const std::filesystem::path file = read_path(node, context.folder());
  Pattern pattern;
  if (!context.is_outline())
    pattern = reading_file(node, [&] { return volume_io::read_image(file); });
  pattern.origin = yaml_string(file.string());
  return pattern;
}

/// Reads a list of rows, or the path of an image.
Pattern read_pattern(const Node& node, Context& context) {
  Pattern pattern =
      node.kind == Node::Kind::list ? read_pixels(node) : read_image_file(node, context);
  if (!context.is_outline() &&
      std::ranges::none_of(pattern.weights, [](double weight) { return weight > 0; })) {
    node.fail("the image needs at least one pixel above 0");
  }
  return pattern;
}

bool is_rectangular(SourceType type) {
  return type == SourceType::rectangle || type == SourceType::pattern;
}

keys::Names keys_of(SourceType type) {
  keys::Names names = keys::source().names_for(keys::types(type));
  std::erase(names, "mix");
  return names;
}

/// The keys are in the order of the types that first have them, which is how messages list them.
keys::Names keys_of_any_type() {
  keys::Names names{"mix"};
  for (std::size_t type = 0; type < words(SourceType{}).size(); ++type) {
    for (const std::string_view key : keys_of(static_cast<SourceType>(type))) {
      if (!find_in_any_case(key, names)) names.push_back(key);
    }
  }
  return names;
}

Fields source_fields(const Node& node) {
  static const keys::Names names = keys_of_any_type();
  return {node, keys::source(), names};
}

void refuse_keys_of_other_types(const Node& node, SourceType type) {
  const keys::Names names = keys_of(type);
  for (const Node& entry : node.entries()) {
    if (find_in_any_case(entry.key, names)) continue;
    entry.fail(entry.label() + " does not belong to a source of type " + in_quotes(word_for(type)) +
               " (valid: " + joined(names) + ")");
  }
}

void read_edges(const Fields& fields, const LengthUnit& unit, Source& source) {
  const keys::Key& size = keys::source()["size"];
  const keys::Types type = keys::types(source.type);
  const Node& node =
      (size.required_for & type) != 0 ? fields.require("size") : fields.require_choice(type);
  const keys::Type& side_type =
      ((size.stricter_for & type) != 0 ? size.stricter_type.value() : size.type).item();
  const bool is_size = same_in_any_case(node.key, "size");
  if (node.kind != Node::Kind::list || node.children.size() != 2) {
    node.fail_expecting(is_size ? "two lengths, [width, height]"
                                : "two vectors, [[x, y, z], [x, y, z]]");
  }
  if (is_size) source.size = std::array<double, 2>{};
  if (source.up) check_across(fields.require("up"), *source.up, source.direction, "'direction'");
  const Axes axes = axes_of(source);
  for (std::size_t side = 0; side < source.edges.size(); ++side) {
    const Node& item = node.children[side];
    if (is_size) {
      (*source.size)[side] = read_quantity(item, side_type.dimension, unit, side_type.range);
      source.edges[side] = axes[side] * (*source.size)[side];
    } else {
      source.edges[side] = read_point(item, Dimension::length, unit);
    }
  }
}

void snap_source(const Node& node, const Fields& fields, const Snapper& snapper, Source& source) {
  const auto direction = fields.find("direction") ? std::optional(source.direction) : std::nullopt;
  if (const auto snapped = snapper.snap(node, fields, source.position, direction)) {
    source.snapped_from = std::exchange(source.position, snapped->position);
    source.given_direction = direction;
    source.direction = snapped->direction;
  }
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

/// Kernels draw points in a box until one is in the shape, so the shape must fill enough of it.
Shape read_source_volume(const Node& node, const Fields& fields, const Scenario& scenario,
                         Context& context) {
  return context.remembered(node, [&] {
    Shape shape = bounded(read_shape(fields, keys::types(SourceType::volume), scenario, context),
                          node, "a source's shape");
    if (!context.is_outline() && is_too_sparse(shape)) {
      node.fail(
          "the source's shape is empty, or fills less than 1e-5 of the box around it; make a 'mix' "
          "of its pieces");
    }
    return shape;
  });
}

/// Reads all but the energies of `node`, which is no mix, into the source of `scenario`.
void read_source_shape(const Node& node, const Fields& fields, Scenario& scenario,
                       const Snapper& snapper, Context& context) {
  const LengthUnit& unit = scenario.length_unit;
  Source& source = scenario.source = Source{};
  fields.read_first("type", source, scenario);
  if (source.type == SourceType::fiber) {
    require_particle(Particle::optical, scenario.particle, fields.require("type"), "a fiber",
                     "use a 'cone' with a 'radius'");
  }
  fields.refuse_other_particles(scenario.particle);
  refuse_keys_of_other_types(node, source.type);
  fields.read_plain(source, scenario);
  snap_source(node, fields, snapper, source);
  if (std::abs(source.focus) < smallest_size) {
    fields.require("focus").fail("'focus' cannot be zero; leave it out for a parallel beam");
  }
  if (is_rectangular(source.type) || source.type == SourceType::collimated)
    read_edges(fields, unit, source);
  if (source.type == SourceType::pattern) {
    const Node& image = fields.require("image");
    source.pattern = context.remembered(image, [&] { return read_pattern(image, context); });
  }
  read_source_forms(fields, scenario, context, source);
  if (source.type == SourceType::volume && !source.map)
    source.shape = read_source_volume(node, fields, scenario, context);
  if (source.type == SourceType::fiber && !context.is_outline())
    check_aperture(fields.require("na"), scenario);
  if (source.type == SourceType::collimated) check_field(fields.require("distance"), source);
}

/// `whole` has the energies or groups that stand beside `mix`, if `has_default`.
Source read_mix_part(const Node& node, const Source& whole, bool has_default, Scenario& scenario,
                     const Snapper& snapper, Context& context) {
  const Fields fields = source_fields(node);
  if (const Node* mix = fields.find("mix")) mix->fail("a part of a mix cannot be a mix itself");
  for (const keys::Key& row : keys::source().rows()) {
    if (const Node* entry = fields.find(row.name); entry && row.in_mix == keys::InMix::beside)
      entry->fail(entry->label() + " is for the whole source; put it beside 'mix'");
  }
  read_source_shape(node, fields, scenario, snapper, context);
  Source part = scenario.source;
  part.given_weight = fields.quantity("weight");
  if (const Node* mas = fields.find("mAs"))
    mas->fail("a mix has no 'mAs'; give it a 'strength' and an 'exposure'");
  if (!read_emission(fields, scenario, context, part)) {
    part.emits_as_mix = has_default;
    part.spectrum = whole.spectrum;
    part.groups = whole.groups;
    if (!has_default) set_default_emission(node.location, scenario, part);
  }
  if (const Node* bowtie = fields.find_set("bowtie")) read_bowtie(*bowtie, scenario, context, part);
  return part;
}

void read_mix(const Node& node, const Fields& fields, Scenario& scenario, const Snapper& snapper,
              Context& context) {
  keys::Names beside;
  for (const keys::Key& row : keys::source().rows()) {
    if (row.in_mix != keys::InMix::parts) beside.push_back(row.name);
  }
  const Node& parts = fields.require("mix");
  for (const Node& entry : node.entries()) {
    if (same_in_any_case(entry.key, "mix") || find_in_any_case(entry.key, beside)) continue;
    entry.fail(entry.label() + " belongs to a part of the mix (valid beside it: " + joined(beside) +
               ")");
  }
  check_length(parts, fields.type_of("mix"), "sources");
  fields.refuse_other_particles(scenario.particle);
  Source whole;
  fields.read_plain(whole, scenario);
  const bool has_default = read_emission(fields, scenario, context, whole);
  std::vector<double> weights;
  for (const Node& item : parts.items()) {
    whole.mix.push_back(read_mix_part(item, whole, has_default, scenario, snapper, context));
    // With an activity the weights are those of the decays.
    const Source& part = whole.mix.back();
    weights.push_back(part.given_weight *
                      (whole.activity && part.spectrum.yield > 0 ? part.spectrum.yield : 1));
  }
  if (sum_of(weights) == 0) parts.fail("'mix' needs at least one weight above 0");
  weights = shares_of(weights);
  for (std::size_t part = 0; part < weights.size(); ++part) whole.mix[part].weight = weights[part];
  whole.spectrum = {};
  whole.groups.clear();
  scenario.source = std::move(whole);
}

void check_beam_strength(const Fields& fields, const Source& source, Particle particle) {
  if (source.irradiance && !(beam_area(source) > 0))
    fields.require("irradiance")
        .fail("only one beam with a radius, a waist or a size has an 'irradiance'; give a 'power'");
  if (source.exposure && !source.power && !source.irradiance && !source.activity &&
      !source.strength)
    fields.require("exposure")
        .fail(particle == Particle::optical
                  ? "'exposure' needs a 'power' or an 'irradiance'"
                  : "'exposure' needs a 'power', an 'activity' or a 'strength'");
}

/// The results of all the sources of a study share their arrays, so they need the same axes and
/// units.
void check_like_first(const Node& node, const Source& source, const NamedSource& first) {
  const auto has_mueller = [](const Source& one) {
    return one.polarisation && one.polarisation->is_mueller;
  };
  const auto units_of = [](const Source& one) {
    const std::optional<Strength> strength = strength_of(one, 1);
    return strength ? std::optional(strength->is_power) : std::nullopt;
  };
  const std::string both = node.label() + " and " + in_quotes(first.name);
  if (separate_views(source) != separate_views(first.source))
    node.fail(both + " must have the same number of separate views");
  if (has_mueller(source) != has_mueller(first.source))
    node.fail(both + " must both have 'polarization: mueller', or neither");
  if (source.polarisation.has_value() != first.source.polarisation.has_value())
    node.fail(both + " must both have a 'polarization', or neither; [1, 0, 0, 0] is unpolarised");
  if (units_of(source) != units_of(first.source))
    node.fail("the results of " + both +
              " would have different units; give all sources a 'power', all a 'pulse_energy', or "
              "none either");
}

std::string image_text(const Pattern& pattern) {
  if (!pattern.origin.empty()) return pattern.origin;
  std::string text;
  for (std::size_t row = 0; row < pattern.rows; ++row) {
    text += item_text(
        list_text(std::span(pattern.weights).subspan(row * pattern.columns, pattern.columns)));
  }
  return text;
}

/// Puts the custom keys of a source that is no mix, except for its energies.
void put_beam(MapWriter& out, const Source& source, const Scenario& scenario) {
  put_snap(out, source, scenario);
  if (source.shape && !source.map) put_shape(out, *source.shape, scenario);
  put_source_forms(out, source, scenario);
  if (source.size &&
      (is_written_as_given(scenario) || source.up || source.type == SourceType::collimated)) {
    out.put("size", list_text(*source.size));
  } else {
    out.put("edges", "[" + list_text(source.edges[0]) + ", " + list_text(source.edges[1]) + "]");
  }
  out.put("image", image_text(source.pattern));
  if (source.bowtie) out.put("bowtie", bowtie_text(*source.bowtie, scenario));
}

void omit_keys(MapWriter& out, keys::InMix place) {
  for (const keys::Key& row : keys::source().rows()) {
    if (row.in_mix == place) out.omit(row.name);
  }
}

std::string mix_part_text(const Source& part, const Source& whole, const Scenario& scenario) {
  const bool as_given = is_written_as_given(scenario);
  MapWriter out(keys::source(), part, scenario);
  omit_keys(out, keys::InMix::beside);
  out.put("weight", number_text(as_given || whole.activity ? part.given_weight : part.weight));
  put_beam(out, part, scenario);
  const bool follows_sweep = as_given && part.emits_as_mix && !whole.swept_emission.empty();
  if (!follows_sweep) put_emission(out, part, scenario);
  return out.block();
}

std::string source_text(const Source& source, const Scenario& scenario) {
  MapWriter out(keys::source(), source, scenario);
  if (source.mix.empty()) {
    put_beam(out, source, scenario);
  } else {
    omit_keys(out, keys::InMix::parts);
    std::string parts;
    for (const Source& part : source.mix) parts += item_text(mix_part_text(part, source, scenario));
    out.put("mix", parts);
  }
  out.put("polarization", polarisation_text(source.polarisation));
  put_emission(out, source, scenario);
  return out.block();
}

}  // namespace

void check_across(const Node& node, const Point& up, const Point& axis,
                  const std::string& its_name) {
  if (length_of(cross(normalised(up), normalised(axis))) < 1e-3)
    node.fail("'up' cannot lie along " + its_name);
}

void read_source(const Node& node, Scenario& scenario, const Snapper& snapper, Context& context) {
  const Fields fields = source_fields(node);
  if (fields.find("mix")) {
    read_mix(node, fields, scenario, snapper, context);
  } else {
    if (const Node* weight = fields.find("weight"))
      weight->fail("only the parts of a 'mix' have a 'weight'");
    read_source_shape(node, fields, scenario, snapper, context);
    if (!read_emission(fields, scenario, context, scenario.source))
      set_default_emission(node.location, scenario, scenario.source);
    if (const Node* bowtie = fields.find_set("bowtie"))
      read_bowtie(*bowtie, scenario, context, scenario.source);
  }
  scenario.source.polarisation = read_polarisation(fields);
  const Source& source = scenario.source;
  check_xray_source(fields, source);
  check_beam_strength(fields, source, scenario.particle);
}

void read_sources(const Node& node, Scenario& scenario, const Snapper& snapper, Context& context) {
  for (const Node* entry : named_entries(node, keys::scenario()["sources"].type.most)) {
    read_source(*entry, scenario, snapper, context);
    scenario.sources.push_back({entry->key, scenario.source});
    check_like_first(*entry, scenario.source, scenario.sources.front());
  }
  if (scenario.sources.empty()) node.fail("'sources' needs at least one source");
  scenario.source = scenario.sources.front().source;
}

void put_sources(MapWriter& out, const Scenario& scenario) {
  if (scenario.sources.empty()) return out.put("source", source_text(scenario.source, scenario));
  std::string text;
  for (const auto& [name, source] : scenario.sources)
    text += entry_text(yaml_string(name), source_text(source, scenario));
  out.put("sources", text);
}

}  // namespace mcsim::scenario_io
