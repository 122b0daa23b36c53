#include "core/io/yaml/fields.hpp"

#include <bit>
#include <cassert>
#include <stdexcept>
#include <unordered_map>

namespace mcsim::scenario_io {
namespace {

using keys::Key;
using keys::max_name_bytes;
using TypeKind = keys::Type::Kind;

const Node* entry_named(const Node& map, std::string_view key) {
  for (const Node& entry : map.children) {
    if (entry.key.size() == key.size() && same_in_any_case(entry.key, key)) return &entry;
  }
  return nullptr;
}

/// An entry may repeat an earlier one only if it was merged in from another map.
void refuse_repeat(const Node& earlier, const Node& entry) {
  if (earlier.merge_rank != entry.merge_rank) return;
  const int line = earlier.location.line;
  entry.fail(entry.label() + " is repeated" +
             (line > 0 ? "; it is also on line " + std::to_string(line) : ""));
}

double read_in_range(const Node& node, const Key& row, const LengthUnit& unit) {
  const Range& range = row.type.range;
  const bool is_open = range.excludes_least && range.excludes_most;
  const double value = read_quantity(node, row.type.dimension, unit, is_open ? Range{} : range);
  const bool too_low = range.excludes_least && value <= range.least;
  if (!too_low && !(range.excludes_most && value >= range.most)) return value;
  const std::string above = "above " + number_text(range.least);
  const std::string below = "below " + number_text(range.most);
  node.fail_expecting(is_open ? above + " and " + below : (too_low ? above : below), row.advice);
}

std::vector<double> read_numbers(const Node& node, const Key& row, const LengthUnit& unit) {
  const keys::Type& type = row.type;
  if (!type.is_vector) {
    std::vector<double> values = read_items(node, type, unit);
    check_length(node, type, "numbers");
    return values;
  }
  const Point point = read_point(node, type.item().dimension, unit, type.item().range);
  const auto is_zero = [](double part) { return std::abs(part) < smallest_size; };
  if (type.is_direction && std::ranges::all_of(point, is_zero))
    node.fail(in_quotes(row.name) + " cannot be zero");
  return {point.begin(), point.end()};
}

keys::Value read_value(const Node& node, const Key& row, const LengthUnit& unit) {
  switch (row.type.kind) {
    case TypeKind::number: return read_in_range(node, row, unit);
    case TypeKind::count: return read_count(node, row.type.least, row.type.most);
    case TypeKind::flag: return std::uint64_t{read_flag(node)};
    case TypeKind::word: return std::uint64_t{read_choice(node, row.type.words)};
    case TypeKind::text: return read_text(node, std::string(row.type.noun));
    case TypeKind::list: return read_numbers(node, row, unit);
    default: throw std::logic_error(in_quotes(row.name) + " needs a reader of its own");
  }
}

}  // namespace

void refuse_split_value(const Node& entry) {
  if (entry.kind != Node::Kind::null || entry.key.empty()) return;
  if (is_digit(entry.key.front())) {
    entry.fail("stray " + entry.label() +
               " after a comma; write numbers with a decimal point and no commas");
  }
  if (entry.key.find(':') != std::string::npos) {
    entry.fail(entry.label() + " needs a space after its colon");
  }
}

Fields::Fields(const Node& map, const keys::Section& section, Words valid_keys)
    : map_(map), section_(section) {
  std::vector<const Node*> seen(valid_keys.size());
  for (const Node& entry : map.entries()) {
    const auto index = find_in_any_case(entry.key, valid_keys);
    if (!index) {
      refuse_split_value(entry);
      entry.fail(unknown_word("key", entry.key, valid_keys));
    }
    if (seen[*index]) refuse_repeat(*seen[*index], entry);
    seen[*index] = &entry;
  }
}

const Node* Fields::find(std::string_view key) const {
  assert(std::ranges::find(section_.names(), key) != section_.names().end());
  return entry_named(map_, key);
}

const Node* Fields::find_set(std::string_view key) const {
  const Node* entry = find(key);
  return entry && entry->kind != Node::Kind::null ? entry : nullptr;
}

const Node& Fields::require(std::string_view key) const {
  const Node* entry = find(key);
  if (!entry) {
    map_.fail("the key " + in_quotes(key) + " is missing" +
              (map_.key.empty() ? "" : " from " + map_.label()));
  }
  return *entry;
}

const Node& Fields::require_choice(keys::Types types) const {
  const keys::Names names = section_.choices(types);
  const auto found = std::ranges::find_if(names, [&](std::string_view key) { return find(key); });
  if (found == names.end()) map_.fail(map_.label() + " needs one of these keys: " + joined(names));
  for (auto other = found + 1; other != names.end(); ++other) refuse_both(*found, *other);
  return require(*found);
}

void Fields::refuse_both(std::string_view first, std::string_view second) const {
  const Node* one = find(first);
  const Node* other = find(second);
  if (!one || !other) return;
  const auto [earlier, later] = std::minmax(one, other);
  culprit(*earlier, *later)
      .fail("give either " + in_quotes(first) + " or " + in_quotes(second) + ", not both");
}

void Fields::refuse_conflicts() const {
  for (const Key& row : section_.rows()) {
    if (row.excluded.empty() || !entry_named(map_, row.name)) continue;
    for (const std::string_view other : row.excluded) refuse_both(row.name, other);
  }
}

void Fields::check_needs(std::string_view key) const {
  const Node* const node = find(key);
  for (const std::string_view other : section_[key].needed) {
    if (node && !find_set(other)) node->fail(node->label() + " needs " + in_quotes(other));
  }
}

void Fields::refuse_other_particles(Particle particle) const {
  for (const Key& row : section_.rows()) {
    if (row.suits(particle) || row.others_take_default) continue;
    if (const Node* node = find_given(row))
      require_particles(row.particles, particle, *node, node->label(), row.reason);
  }
}

double Fields::quantity(std::string_view key, const LengthUnit& unit) const {
  return std::get<double>(value_of(key, unit));
}

std::uint64_t Fields::whole(std::string_view key) const {
  return std::get<std::uint64_t>(value_of(key, {}));
}

const Node* Fields::find_given(const Key& row) const {
  const Node* entry = entry_named(map_, row.name);
  return entry && row.is_nullable && entry->kind == Node::Kind::null ? nullptr : entry;
}

keys::Value Fields::value_of(std::string_view key, const LengthUnit& unit) const {
  const Key& row = section_[key];
  const bool takes_default = row.initial.index() > 0 && !find(key);
  return takes_default ? row.initial : read_value(require(key), row, unit);
}

void Fields::read_rows(keys::Object owner, const Scenario& scenario) const {
  refuse_conflicts();
  const Key* selector = section_.selector();
  const Node* selected = selector ? find(selector->name) : nullptr;
  const std::size_t type = selected ? read_choice(*selected, selector->type.words) : 0;
  for (const Key& row : section_.rows()) {
    const bool applies = (row.for_types & keys::types(type)) != 0;
    const bool is_required =
        applies && (row.required_for & keys::types(type)) != 0 &&
        std::ranges::none_of(row.alternatives, [&](std::string_view key) { return find(key); });
    const Node* node =
        is_required ? &require(row.name) : (row.is_plain ? find_given(row) : nullptr);
    if (!node || !row.is_plain) continue;
    if (selector && !applies) {
      node->fail(node->label() + " does not go with '" + std::string(selector->name) + ": " +
                 std::string(selector->type.words[type]) + "'");
    }
    read_row(row, *node, owner, scenario);
  }
}

void Fields::read_row(const Key& row, const Node& node, keys::Object owner,
                      const Scenario& scenario) const {
  const LengthUnit& unit = scenario.length_unit;
  if (!row.suits(scenario.particle) &&
      !(row.others_take_default && read_value(node, row, unit) == row.initial))
    require_particles(row.particles, scenario.particle, node, node.label(), row.reason);
  check_needs(row.name);
  void* member = row.member_of(owner);
  if (!member) node.fail(node.label() + " does not go with the keys beside it");
  if (row.type.kind == TypeKind::section) {
    row.access->set(member, {});
    return Fields(node, *row.type.section).read_rows(row.access->item(member, 0), scenario);
  }
  keys::Value value = read_value(node, row, unit);
  if (row.type.kind == TypeKind::word && row.access->kind == TypeKind::text)
    value = std::string(row.type.words[std::get<std::uint64_t>(value)]);
  row.access->set(member, value);
}

std::vector<double> read_items(const Node& node, const keys::Type& type, const LengthUnit& unit) {
  return read_quantities(node, type.item().dimension, unit, type.item().range);
}

void check_length(const Node& node, const keys::Type& type, std::string_view items) {
  const std::size_t length = node.items().size();
  if (length >= type.least && length <= type.most) return;
  std::string lengths = std::to_string(type.least);
  if (type.most != type.least)
    lengths += type.most == keys::unlimited ? " or more" : " to " + std::to_string(type.most);
  node.fail_expecting("a list of " + lengths + " " + std::string(items));
}

void check_name(const std::string& name, const Location& location) {
  if (name.empty()) location.fail("a name cannot be empty");
  const auto refuse = [&](const std::string& fault) {
    location.fail("the name " + in_quotes(name) + " " + fault);
  };
  if (name.size() > max_name_bytes) {
    refuse("is longer than " + std::to_string(max_name_bytes) + " bytes");
  }
  if (!is_utf8(name)) location.fail("this name is not valid UTF-8; save the file as UTF-8");
  if (name.find_first_of("./") != std::string::npos) refuse("cannot hold '.' or '/'");
  if (std::ranges::any_of(name, is_control)) refuse("cannot hold control characters");
}

std::vector<const Node*> distinct_entries(const Node& map) {
  std::vector<const Node*> entries;
  std::unordered_map<std::string_view, const Node*> seen;
  for (const Node& entry : map.entries()) {
    const Node*& earlier = seen[entry.key];
    if (earlier) {
      refuse_repeat(*earlier, entry);
    } else {
      entries.push_back(&entry);
    }
    earlier = &entry;
  }
  return entries;
}

std::vector<const Node*> named_entries(const Node& map, std::size_t most) {
  for (const Node& entry : map.entries()) check_name(entry.key, entry.location);
  std::vector<const Node*> entries = distinct_entries(map);
  if (entries.size() > most) {
    entries[most]->fail(map.label() + " can hold at most " + std::to_string(most) + " entries");
  }
  return entries;
}

void require_particle(Particle owner, Particle particle, const Node& node, const std::string& what,
                      std::string_view reason) {
  if (particle == owner) return;
  node.fail(what + " needs 'particle: " + std::string(word_for(owner)) +
            "', but this scenario's particle is " + in_quotes(word_for(particle)) +
            (reason.empty() ? "" : "; " + std::string(reason)));
}

void require_particles(std::uint32_t owners, Particle particle, const Node& node,
                       const std::string& what, std::string_view reason) {
  if ((owners & particles::only(particle)) != 0) return;
  if (std::has_single_bit(owners))
    require_particle(static_cast<Particle>(std::countr_zero(owners)), particle, node, what, reason);
  node.fail(what + " is not for " + std::string(keys::plural_of(particle)) +
            (reason.empty() ? "" : ", " + std::string(reason)));
}

const std::string& read_text(const Node& node, const std::string& expected) {
  const std::string& text = node.scalar(expected);
  if (text.empty()) node.fail_expecting(expected);
  if (std::ranges::any_of(text, is_control)) {
    node.fail(node.label() +
              " holds a control character; a backslash needs single quotes, not double");
  }
  return text;
}

std::filesystem::path read_path(const Node& node, const std::filesystem::path& folder) {
  std::filesystem::path path;
  // ".." stays, because it may follow a link.
  for (const auto& part :
       std::filesystem::absolute(folder / read_text(node, "the path of a file"))) {
    if (part != ".") path /= part;
  }
  return path;
}

}  // namespace mcsim::scenario_io
