#include "core/io/scenario/source.hpp"

#include <algorithm>
#include <cmath>

#include "core/io/scenario/maps.hpp"

namespace mcsim::scenario_io {
namespace {

constexpr SourceParameter half_angle{"half_angle", &Source::half_angle, Dimension::angle, {0, 180}};
constexpr SourceParameter radius{"radius", &Source::radius, Dimension::length, not_negative};
constexpr SourceParameter waist{"waist", &Source::waist, Dimension::length, not_negative};
constexpr std::array all_parameters{half_angle, radius, waist};

constexpr SourceParameter not_required(SourceParameter parameter) {
  parameter.required = false;
  return parameter;
}

std::vector<std::string_view> source_keys(std::span<const SourceParameter> parameters) {
  std::vector<std::string_view> keys{"type", "position", "direction", "entry"};
  for (const SourceParameter& parameter : parameters) keys.push_back(parameter.key);
  return keys;
}

void refuse_keys_of_other_types(const Node& node, SourceType type) {
  const std::vector<std::string_view> keys = source_keys(parameters_of(type));
  for (const Node& entry : node.entries()) {
    if (find_in_any_case(entry.key, keys)) continue;
    entry.fail(entry.label() + " does not belong to a source of type " + in_quotes(word_for(type)) +
               " (valid: " + joined(keys) + ")");
  }
}

Point read_direction(const Node& node) {
  const Point direction = read_point(node, Dimension::none, {});
  if (std::ranges::all_of(direction, [](double part) { return std::abs(part) < smallest_size; })) {
    node.fail("'direction' cannot be zero");
  }
  return direction;
}

}  // namespace

std::vector<SourceParameter> parameters_of(SourceType type) {
  switch (type) {
    case SourceType::pencil:
    case SourceType::isotropic: break;
    case SourceType::cone: return {half_angle, not_required(radius)};
    case SourceType::disk: return {radius};
    case SourceType::gaussian: return {waist};
    case SourceType::diffuse: return {not_required(radius)};
  }
  return {};
}

Source read_source(const Node& node, const LengthUnit& unit) {
  const Fields fields(node, source_keys(all_parameters));
  Source source;
  if (const Node* type = fields.find("type")) source.type = read_enum<SourceType>(*type);
  refuse_keys_of_other_types(node, source.type);
  if (const Node* position = fields.find("position")) {
    source.position = read_point(*position, Dimension::length, unit);
  }
  if (const Node* direction = fields.find("direction")) {
    source.direction = read_direction(*direction);
  }
  if (const Node* entry = fields.find("entry")) source.entry = read_enum<Entry>(*entry);
  for (const SourceParameter& parameter : parameters_of(source.type)) {
    if (!parameter.required && !fields.find(parameter.key)) continue;
    source.*parameter.member =
        read_quantity(fields.require(parameter.key), parameter.dimension, unit, parameter.range);
  }
  return source;
}

}  // namespace mcsim::scenario_io
