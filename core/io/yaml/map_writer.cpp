#include "core/io/yaml/map_writer.hpp"

#include <set>

#include "core/io/yaml/numbers.hpp"

namespace mcsim::scenario_io {
namespace {

using keys::Key;
using TypeKind = keys::Type::Kind;

std::string indented(std::string_view text) {
  std::string lines;
  for (const char letter : text) {
    lines += letter;
    if (letter == '\n') lines += "  ";
  }
  return lines;
}

std::string node_text(const Node& node) {
  if (node.kind == Node::Kind::null) return "null";
  if (node.kind == Node::Kind::scalar) {
    const auto number = leading_number(node.text);
    return number && number->rest.empty() ? number_text(number->value) : yaml_string(node.text);
  }
  const bool is_map = node.kind == Node::Kind::map;
  std::set<std::string> seen;
  std::string text;
  for (const Node& child : node.children) {
    // An entry that was merged in yields to an earlier one.
    if (is_map && !seen.insert(lower_case(child.key)).second) continue;
    add_to_list(text, (is_map ? yaml_string(child.key) + ": " : "") + node_text(child));
  }
  return is_map ? "{" + text + "}" : "[" + text + "]";
}

}  // namespace

MapWriter::MapWriter(const keys::Section& section, keys::Object owner, Particle particle)
    : section_(section), particle_(particle) {
  if (const Key* selector = section.selector(); selector && selector->is_plain)
    types_ = keys::types(std::get<std::uint64_t>(selector->value_in(owner)));
  values_.reserve(section.rows().size());
  for (const Key& row : section.rows())
    values_.push_back(row.is_plain && applies(row) ? plain_text(row, owner) : "");
}

bool MapWriter::applies(const Key& row) const {
  return row.suits(particle_) && (row.for_types & types_) != 0;
}

std::string MapWriter::plain_text(const Key& row, keys::Object owner) const {
  const void* member = row.member_of(owner);
  if (!member || (row.access->is_optional && row.access->size(member) == 0)) return "";
  if (row.type.kind == TypeKind::section) {
    const MapWriter inner(*row.type.section, row.access->item(member, 0), particle_);
    return inner.is_empty() && !row.access->is_optional ? "" : inner.flow();
  }
  const keys::Value value = row.access->get(member);
  const bool is_kept = row.is_always_written || (row.required_for & types_) != 0;
  return is_kept || value != row.initial ? value_text(value, row.type) : "";
}

void MapWriter::put(std::string_view key, std::string value) {
  const Key& row = section_[key];
  if (applies(row)) values_[&row - section_.rows().data()] = std::move(value);
}

bool MapWriter::is_empty() const {
  return std::ranges::all_of(values_, [](const std::string& value) { return value.empty(); });
}

std::string MapWriter::flow() const {
  std::string text;
  for (const Key* row : section_.written_order()) {
    const std::string& value = values_[row - section_.rows().data()];
    if (!value.empty()) add_to_list(text, std::string(row->name) + ": " + value);
  }
  return "{" + text + "}";
}

std::string MapWriter::block() const {
  std::string text;
  for (const Key* row : section_.written_order()) {
    const std::string& value = values_[row - section_.rows().data()];
    if (!value.empty()) text += entry_text(row->name, value);
  }
  return text.empty() ? "{}" : text;
}

std::string value_text(const keys::Value& value, const keys::Type& type) {
  if (type.kind == TypeKind::either) return value_text(value, type.parts.front());
  if (const auto* number = std::get_if<double>(&value)) return number_text(*number);
  if (const auto* numbers = std::get_if<std::vector<double>>(&value)) return list_text(*numbers);
  if (const auto* text = std::get_if<std::string>(&value))
    return type.kind == TypeKind::word ? *text : yaml_string(*text);
  const std::uint64_t whole = std::get<std::uint64_t>(value);
  if (type.kind == TypeKind::flag) return whole != 0 ? "true" : "false";
  return type.kind == TypeKind::word ? std::string(type.words.at(whole)) : std::to_string(whole);
}

std::string entry_text(std::string_view key, const std::string& value) {
  return "\n" + std::string(key) + (value.starts_with('\n') ? ":" : ": ") + indented(value);
}

std::string item_text(const std::string& value) {
  return "\n- " + indented(std::string_view(value).substr(value.starts_with('\n') ? 1 : 0));
}

bool is_swept(const Node& node) {
  return node.swept || std::ranges::any_of(node.children, is_swept);
}

std::string text_if_swept(const Node& node) { return is_swept(node) ? node_text(node) : ""; }

}  // namespace mcsim::scenario_io
