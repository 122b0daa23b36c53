// The functions that make the types and rows of the table of keys. They run only while it is
// filled.
#include <algorithm>
#include <bit>
#include <stdexcept>
#include <utility>

#include "core/scenario/key_binding.hpp"

namespace mcsim::keys {

Type number(Range range) { return quantity(Dimension::none, range); }
Type quantity(Dimension dimension, Range range) { return {Type::Kind::number, dimension, range}; }
Type count(std::uint64_t least, std::uint64_t most) {
  return {.kind = Type::Kind::count, .least = least, .most = most};
}
Type flag() { return {Type::Kind::flag}; }
Type word(Names choices) { return {.kind = Type::Kind::word, .words = std::move(choices)}; }
Type text(std::string_view noun) {
  return {.kind = Type::Kind::text, .noun = noun, .may_be_number = true, .may_be_flag = true};
}
Type string(std::string_view noun, std::string_view pattern) {
  return {.kind = Type::Kind::text, .noun = noun, .pattern = pattern};
}
Type path() {
  return {.kind = Type::Kind::text, .least = 1, .noun = "a path", .may_be_number = true};
}
Type list(Type item, std::uint64_t least, std::uint64_t most) {
  return {.kind = Type::Kind::list, .least = least, .most = most, .parts = {std::move(item)}};
}
Type point(Range range) {
  Type type = list(quantity(Dimension::length, range), 3, 3);
  type.is_vector = true;
  return type;
}
Type direction() {
  Type type = list(number({}), 3, 3);
  type.is_vector = type.is_direction = true;
  return type;
}
Type section(const Section& rows) { return {.kind = Type::Kind::section, .section = &rows}; }
Type map(Type names, Type item, std::uint64_t least) {
  return {.kind = Type::Kind::map, .least = least, .parts = {std::move(names), std::move(item)}};
}
Type named(Type item, std::uint64_t least, std::uint64_t most) {
  Type names = string("your names", R"(^[^./\x00-\x1f\x7f]*$)");
  names.complaint = "A name holds no '.', '/' or control character.";
  names.least = 1;
  names.most = max_name_bytes;
  Type type = map(std::move(names), std::move(item), least);
  type.most = most;
  return type;
}
Type either(std::vector<Type> forms) {
  return {.kind = Type::Kind::either, .parts = std::move(forms)};
}
Type shared(std::string_view name, Type type) {
  type.shared_as = name;
  return type;
}
Type narrow(Type whole, std::string_view key, Type type) {
  whole.narrowed.push_back(key);
  whole.parts.push_back(std::move(type));
  return whole;
}

// clang-format off
Key&& Key::first_by_default() && { initial = std::uint64_t{0}; return std::move(*this); }
Key&& Key::by_default(std::string_view note) && { default_note = note; return std::move(*this); }
Key&& Key::or_at_default() && { others_take_default = true; return std::move(*this); }
Key&& Key::selects() && { is_selector = true; return std::move(*this); }
Key&& Key::of_types(Types some) && { for_types = some; return std::move(*this); }
Key&& Key::required(Types some) && { required_for = some; return std::move(*this); }
Key&& Key::or_option(std::string_view its_name) && { option = its_name; return std::move(*this); }
Key&& Key::one_of(Types some) && { one_of_for = some; return std::move(*this); }
Key&& Key::at_most_one() && { is_choice = true; return std::move(*this); }
Key&& Key::needs(Names others) && { needed = std::move(others); return std::move(*this); }
Key&& Key::excludes(Names others) && { excluded = std::move(others); return std::move(*this); }
Key&& Key::any_name() && { has_any_name = true; return std::move(*this); }
Key&& Key::advises(std::string_view what) && { advice = what; return std::move(*this); }
Key&& Key::in_a_mix(InMix place) && { in_mix = place; return std::move(*this); }
Key&& Key::always_written() && { is_always_written = true; return std::move(*this); }
Key&& Key::written_after(std::string_view other) && { follows = other; return std::move(*this); }
Key&& Key::per_case() && { is_per_case = true; return std::move(*this); }
// clang-format on

Key&& Key::only_for(std::uint32_t owners, std::string_view why) && {
  particles = owners;
  reason = why;
  return std::move(*this);
}

Key&& Key::stricter(Types some, Type narrower) && {
  stricter_for = some;
  stricter_type = std::move(narrower);
  return std::move(*this);
}

Key&& Key::required_unless(Names others) && {
  alternatives = std::move(others);
  return std::move(*this).required();
}

Key&& Key::nullable(std::string_view beside) && {
  is_nullable = true;
  null_needs = beside;
  return std::move(*this);
}

std::vector<Key> concatenated(std::initializer_list<std::vector<Key>> groups) {
  std::vector<Key> rows;
  for (const std::vector<Key>& group : groups) rows.insert(rows.end(), group.begin(), group.end());
  return rows;
}

std::string particles_note(std::uint32_t owners) {
  if (owners == particles::all) return "";
  const bool is_one = std::has_single_bit(owners);
  const auto particle = static_cast<Particle>(std::countr_zero(is_one ? owners : ~owners));
  return (is_one ? "For " : "Not for ") + std::string(plural_of(particle)) + ". ";
}

Key custom(std::string_view name, Type type, std::string sentence) {
  return {name, std::move(type), std::move(sentence)};
}

Key binding::bound(Key row, Object defaults, void* (*locate)(void*), const Access& access) {
  row.owner = defaults.type;
  row.locate = locate;
  row.access = &access;
  row.initial = row.value_in(defaults);
  return row;
}

Key binding::plain(Key row) {
  const Type::Kind wanted = row.type.kind, held = row.access->kind;
  const bool fits = held == wanted
                        ? held != Type::Kind::list || row.type.item().kind == Type::Kind::number
                        : held == Type::Kind::text && wanted == Type::Kind::word;
  const bool has_custom_keys = wanted == Type::Kind::section &&
                               !std::ranges::all_of(row.type.section->rows(), &Key::is_plain);
  if (!fits || has_custom_keys)
    throw std::logic_error("the key '" + std::string(row.name) + "' cannot be a plain one");
  row.is_plain = true;
  return row;
}

}  // namespace mcsim::keys
