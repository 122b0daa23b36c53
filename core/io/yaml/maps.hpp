// Strict views of the two kinds of map: those of our keys, and those of users' names.
#pragma once

#include <algorithm>
#include <initializer_list>
#include <string_view>
#include <vector>

#include "core/io/yaml/node.hpp"

namespace mcsim::scenario_io {

/// A map of our keys, which match in any letter case. An unknown or repeated key is refused on
/// construction, so that a typo is reported as one and not as a missing key.
class Fields {
 public:
  Fields(const Node& map, Words valid_keys);
  Fields(const Node& map, std::initializer_list<std::string_view> valid_keys)
      : Fields(map, Words(valid_keys.begin(), valid_keys.size())) {}

  /// Null if the key is absent.
  [[nodiscard]] const Node* find(std::string_view key) const;
  /// Null also if its value is, which is how --set drops a section.
  [[nodiscard]] const Node* find_set(std::string_view key) const;
  [[nodiscard]] const Node& require(std::string_view key) const;

  /// The entry with one of `keys`. Fails if there are none, or several.
  [[nodiscard]] const Node& require_one_of(Words keys) const;

  /// Fails if both keys are present.
  void refuse_both(std::string_view first, std::string_view second) const;

 private:
  const Node& map_;
};

/// In braces, YAML reads "mua: 1,5" and "mua:1" as keys without values.
void refuse_split_value(const Node& entry);

/// Fails unless users may give this name to something.
void check_name(const std::string& name, const Location& location);

/// The entries of a map with any keys, in order, less those that `<<` merged in vain.
std::vector<const Node*> distinct_entries(const Node& map);

/// Finds sources or detectors by name. Fails with the nearest one.
template <class Named>
std::uint32_t index_of_name(const std::vector<Named>& entries, std::string_view name,
                            std::string_view kind, const Location& location) {
  const auto found = std::ranges::find(entries, name, &Named::name);
  if (found != entries.end()) return static_cast<std::uint32_t>(found - entries.begin());
  std::vector<std::string_view> names(entries.size());
  std::ranges::transform(entries, names.begin(), &Named::name);
  location.fail(unknown_word(kind, name, names));
}

/// The entries of a map of users' names, in order, each with a valid name that no other has.
std::vector<const Node*> named_entries(const Node& map, std::size_t most);

}  // namespace mcsim::scenario_io
