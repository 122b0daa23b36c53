// `key` and `custom`, which make a row of the table of keys and bind it to a member of a struct.
// The types are erased here, so that all the code that uses the table is compiled once.
#pragma once

#include <array>
#include <concepts>
#include <utility>

#include "core/scenario/key_rows.hpp"

namespace mcsim::keys {

/// Steps on the way from a struct to a key's member, beside pointers to members: into one
/// alternative of a variant, or nowhere, for a section whose keys are members of the struct itself.
template <class Variant, class Alternative>
struct As {};
template <class Variant, class Alternative>
inline constexpr As<Variant, Alternative> as{};
template <class Owner>
struct Itself {};
template <class Owner>
inline constexpr Itself<Owner> itself{};

namespace binding {

template <class T>
inline constexpr bool is_optional = false;
template <class T>
inline constexpr bool is_optional<std::optional<T>> = true;
template <class T>
inline constexpr bool is_vector = false;
template <class T>
inline constexpr bool is_vector<std::vector<T>> = true;
template <class T>
inline constexpr bool is_numbers = std::same_as<T, std::vector<double>>;
template <std::size_t Size>
inline constexpr bool is_numbers<std::array<double, Size>> = true;

template <class T>
constexpr Type::Kind kind_of() {
  if constexpr (is_optional<T>) return kind_of<typename T::value_type>();
  if (std::same_as<T, double>) return Type::Kind::number;
  if (std::same_as<T, bool>) return Type::Kind::flag;
  if (std::integral<T>) return Type::Kind::count;
  if (std::is_enum_v<T>) return Type::Kind::word;
  if (std::same_as<T, std::string>) return Type::Kind::text;
  if (is_numbers<T>) return Type::Kind::list;
  return is_vector<T> ? Type::Kind::never : Type::Kind::section;
}

template <class T>
Value get([[maybe_unused]] const void* address) {
  [[maybe_unused]] const T& member = *static_cast<const T*>(address);
  if constexpr (is_optional<T>) {
    return member ? get<typename T::value_type>(&*member) : Value{};
  } else if constexpr (std::same_as<T, double> || std::same_as<T, std::string>) {
    return member;
  } else if constexpr (std::integral<T> || std::is_enum_v<T>) {
    return static_cast<std::uint64_t>(member);
  } else if constexpr (is_numbers<T>) {
    return std::vector<double>(member.begin(), member.end());
  } else {
    return {};
  }
}

/// Sets a member from a key's value. An optional struct just gets its defaults.
template <class T>
void set(void* address, [[maybe_unused]] const Value& value) {
  [[maybe_unused]] T& member = *static_cast<T*>(address);
  if constexpr (is_optional<T>) {
    set<typename T::value_type>(&member.emplace(), value);
  } else if constexpr (std::same_as<T, double> || std::same_as<T, std::string> ||
                       std::same_as<T, std::vector<double>>) {
    member = std::get<T>(value);
  } else if constexpr (std::integral<T> || std::is_enum_v<T>) {
    member = static_cast<T>(std::get<std::uint64_t>(value));
  } else if constexpr (is_numbers<T>) {
    for (std::size_t index = 0; index < member.size(); ++index)
      member[index] = std::get<std::vector<double>>(value).at(index);
  }
}

template <class T>
auto items(const void* address) {
  const T& member = *static_cast<const T*>(address);
  if constexpr (is_optional<T>) {
    return std::span(member ? &*member : nullptr, member ? 1U : 0U);
  } else if constexpr (is_vector<T>) {
    return std::span(member);
  } else {
    return std::span(&member, 1U);
  }
}

template <class T>
constexpr auto comparison() -> bool (*)(const void*, const void*) {
  if constexpr (std::equality_comparable<typename decltype(items<T>(nullptr))::value_type>) {
    return [](const void* one, const void* other) {
      return *static_cast<const T*>(one) == *static_cast<const T*>(other);
    };
  } else {
    return nullptr;
  }
}

template <class T>
inline constexpr Access access_to{
    kind_of<T>(),
    get<T>,
    set<T>,
    comparison<T>(),
    [](const void* member) { return items<T>(member).size(); },
    [](const void* member, std::size_t index) { return Object(items<T>(member)[index]); },
    is_optional<T>};

template <class Owner, class Member>
Member* step(void* from, Member Owner::*member) {
  return from ? &(static_cast<Owner*>(from)->*member) : nullptr;
}
template <class Variant, class Alternative>
Alternative* step(void* from, As<Variant, Alternative> /*tag*/) {
  return std::get_if<Alternative>(static_cast<Variant*>(from));
}
template <class Owner>
Owner* step(void* from, Itself<Owner> /*tag*/) {
  return static_cast<Owner*>(from);
}

template <class Owner, class Member>
Owner owner_of(Member Owner::*);
template <class Variant, class Alternative>
Variant owner_of(As<Variant, Alternative>);
template <class Owner>
Owner owner_of(Itself<Owner>);

template <auto First, auto... Rest>
auto* follow(decltype(owner_of(First))* owner) {
  if constexpr (sizeof...(Rest) == 0) {
    return step(owner, First);
  } else {
    return follow<Rest...>(step(owner, First));
  }
}

template <class Owner>
Object defaults() {
  static const Owner owner{};
  return Object(owner);
}

Key bound(Key row, Object defaults, void* (*locate)(void*), const Access& access);
/// Throws std::logic_error if the member cannot hold the row's type.
Key plain(Key row);

}  // namespace binding

Key custom(std::string_view name, Type type, std::string sentence);

/// A custom key that sets one member, which gives its default and is compared between cases.
template <auto First, auto... Rest>
Key custom(std::string_view name, Type type, std::string sentence) {
  using Owner = decltype(binding::owner_of(First));
  using Member = std::remove_pointer_t<decltype(binding::follow<First, Rest...>(nullptr))>;
  return binding::bound(
      custom(name, std::move(type), std::move(sentence)), binding::defaults<Owner>(),
      [](void* owner) -> void* {
        return binding::follow<First, Rest...>(static_cast<Owner*>(owner));
      },
      binding::access_to<Member>);
}

/// A plain key, as in `key<&Cutoff::time>(...)`. The member may be a double, a whole number, a
/// bool, an enumeration, a string, an array or vector of doubles, a struct whose section has only
/// plain keys, or an optional of any of these.
template <auto... Steps>
Key key(std::string_view name, Type type, std::string sentence) {
  return binding::plain(custom<Steps...>(name, std::move(type), std::move(sentence)));
}

}  // namespace mcsim::keys
