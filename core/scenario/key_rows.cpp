// What the table of keys does while scenarios are read and compared.
#include "core/scenario/key_rows.hpp"

#include <algorithm>
#include <stdexcept>
#include <utility>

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

// A member that cannot be compared counts as different. That only keeps cases from sharing a
// launch.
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
