// Strict views of the two kinds of map: those of our keys, and those of users' names.
#pragma once

#include <initializer_list>
#include <string_view>
#include <vector>

#include "core/io/scenario/node.hpp"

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
  [[nodiscard]] const Node& require(std::string_view key) const;

  /// The entry with one of `keys`. Fails if there are none, or several.
  [[nodiscard]] const Node& require_one_of(Words keys) const;

  /// Fails if both keys are present.
  void refuse_both(std::string_view first, std::string_view second) const;

 private:
  const Node& map_;
};

/// The entries of a map of users' names, in order, each with a valid name that no other has.
std::vector<const Node*> named_entries(const Node& map, std::size_t most);

}  // namespace mcsim::scenario_io
