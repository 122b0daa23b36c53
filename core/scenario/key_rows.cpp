#include "core/scenario/key_rows.hpp"

#include <algorithm>
#include <bit>
#include <stdexcept>
#include <utility>

#include "core/scenario/key_binding.hpp"

namespace mcsim::keys {
namespace {

using Kind = Type::Kind;

/// The section that describes the items of a type's values, if any does.
const Section* section_within(const Type& type, Particle particle) {
  if (type.kind == Kind::section) return type.section;
  if (type.kind == Kind::by_particle)
    return section_within(type.parts[static_cast<std::size_t>(particle)], particle);
  for (const Type& part : type.parts) {
    if (const Section* found = section_within(part, particle)) return found;
  }
  return nullptr;
}

}  // namespace

Type number(Range range) { return quantity(Dimension::none, range); }
Type quantity(Dimension dimension, Range range) { return {Kind::number, dimension, range}; }
Type count(std::uint64_t least, std::uint64_t most) {
  return {.kind = Kind::count, .least = least, .most = most};
}
Type flag() { return {Kind::flag}; }
Type word(Names choices) { return {.kind = Kind::word, .words = std::move(choices)}; }
Type text(std::string_view noun) {
  return {.kind = Kind::text, .noun = noun, .may_be_number = true, .may_be_flag = true};
}
Type string(std::string_view noun, std::string_view pattern) {
  return {.kind = Kind::text, .noun = noun, .pattern = pattern};
}
Type path() { return {.kind = Kind::text, .least = 1, .noun = "a path", .may_be_number = true}; }
Type list(Type item, std::uint64_t least, std::uint64_t most) {
  return {.kind = Kind::list, .least = least, .most = most, .parts = {std::move(item)}};
}
Type point(Range range) { return list(quantity(Dimension::length, range), 3, 3); }
Type direction() {
  Type type = list(number({}), 3, 3);
  type.is_direction = true;
  return type;
}
Type section(const Section& rows) { return {.kind = Kind::section, .section = &rows}; }
Type map(Type names, Type item, std::uint64_t least) {
  return {.kind = Kind::map, .least = least, .parts = {std::move(names), std::move(item)}};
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
Type either(std::vector<Type> forms) { return {.kind = Kind::either, .parts = std::move(forms)}; }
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

void* Key::member_of(Object object) const {
  if (!owner || *owner != *object.type)
    throw std::logic_error("the key '" + std::string(name) + "' binds no member of this struct");
  return locate(object.address);
}

Value Key::value_in(Object object) const {
  const void* member = member_of(object);
  return member ? access->get(member) : Value{};
}

std::string_view plural_of(Particle particle) {
  constexpr auto names = std::to_array<std::string_view>({"light", "X-rays", "neutrons"});
  return names.at(static_cast<std::size_t>(particle));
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
  const Kind wanted = row.type.kind, held = row.access->kind;
  const bool fits = held == wanted ? held != Kind::list || row.type.item().kind == Kind::number
                                   : held == Kind::text && wanted == Kind::word;
  const bool has_custom_keys =
      wanted == Kind::section && !std::ranges::all_of(row.type.section->rows(), &Key::is_plain);
  if (!fits || has_custom_keys)
    throw std::logic_error("the key '" + std::string(row.name) + "' cannot be a plain one");
  row.is_plain = true;
  return row;
}

Section::Section(std::string its_name, std::string its_title, std::vector<Key> rows)
    : name(std::move(its_name)), title(std::move(its_title)), rows_(std::move(rows)) {
  for (const Key& row : rows_) {
    names_.push_back(row.name);
    if (row.is_selector) selector_ = &row;
    const Section* inner = section_within(row.type, Particle::optical);
    has_per_case_ = has_per_case_ || row.is_per_case || (inner && inner->has_per_case_);
  }
  add_to_written_order({});
  if (written_order_.size() != rows_.size())
    throw std::logic_error("a key of '" + name + "' is written after one that is not there");
}

void Section::add_to_written_order(std::string_view after) {
  for (const Key& row : rows_) {
    if (row.follows != after) continue;
    written_order_.push_back(&row);
    add_to_written_order(row.name);
  }
}

const Key& Section::operator[](std::string_view key) const {
  const auto found = std::ranges::find(names_, key);
  if (found == names_.end())
    throw std::logic_error("'" + name + "' has no key '" + std::string(key) + "'");
  return rows_[found - names_.begin()];
}

Names Section::names_for(Types some) const {
  Names found;
  for (const Key& row : rows_) {
    if ((row.for_types & some) != 0) found.push_back(row.name);
  }
  return found;
}

Names Section::choices(Types some) const {
  Names found;
  for (const Key& row : rows_) {
    if (row.is_choice || (row.one_of_for & row.for_types & some) != 0) found.push_back(row.name);
  }
  return found;
}

bool Section::differ_only_per_case(Object one, Object other, Particle particle) const {
  return std::ranges::all_of(rows_, [&](const Key& row) {
    return row.is_per_case || !row.suits(particle) || is_alike(row, one, other, particle);
  });
}

// What cannot be compared counts as different, which can only cost time.
bool Section::is_alike(const Key& row, Object one, Object other, Particle particle) {
  if (!row.owner) return false;
  const void *left = row.member_of(one), *right = row.member_of(other);
  if (!left || !right) return left == right;
  const Access& access = *row.access;
  const Section* inner = section_within(row.type, particle);
  if (access.same && !(inner && inner->has_per_case_)) return access.same(left, right);
  const std::size_t size = access.size(left);
  if (size != access.size(right)) return false;
  for (std::size_t index = 0; index < size; ++index) {
    if (!inner ||
        !inner->differ_only_per_case(access.item(left, index), access.item(right, index), particle))
      return false;
  }
  return true;
}

}  // namespace mcsim::keys
