// YAML text as a tree of values that know where they were written.
#pragma once

#include <cstddef>
#include <cstdint>
#include <string>
#include <string_view>
#include <vector>

#include "core/io/yaml/spelling.hpp"

namespace mcsim::scenario_io {

inline constexpr std::size_t max_nesting = 64;

/// Where a value was written, which every message about it starts with.
struct Location {
  std::string_view origin;  ///< A file's name or an option, which outlives the tree.
  int line = 0;             ///< From 1; 0 in an option.
  int column = 0;

  /// "FILE:LINE", or the option.
  [[nodiscard]] std::string text() const;
  [[noreturn]] void fail(const std::string& cause) const;
};

struct NumberRead;

/// One value of a YAML document, with all that lies below it. Scalars stay text until a reader says
/// what they should be. An alias is a copy, so changing one node never changes another.
struct Node {
  enum class Kind { null, scalar, list, map };

  Kind kind = Kind::null;
  /// 0 for a map's own entries; those merged by `<<` follow them and yield to lower ranks.
  int merge_rank = 0;
  Location location;  ///< The place of its key, if it has one.
  std::string key;    ///< Its key in the map that holds it, or empty.
  std::string text;
  std::vector<Node> children;

  /// If a sweep sets this value, its reader notes here what it made of it.
  NumberRead* swept = nullptr;
  std::uint64_t revision = 0;  ///< Rises whenever a sweep changes this node or one below it.

  [[noreturn]] void fail(const std::string& cause) const { location.fail(cause); }

  /// Fails with "'KEY' must be EXPECTED, not VALUE", and `advice` if there is any.
  [[noreturn]] void fail_expecting(const std::string& expected, std::string_view advice = {}) const;

  /// How messages refer to this node.
  [[nodiscard]] std::string label() const;

  /// Each of these fails on a node of another kind.
  [[nodiscard]] const std::string& scalar(std::string_view expected) const;
  [[nodiscard]] const std::vector<Node>& items() const;
  [[nodiscard]] const std::vector<Node>& entries() const;
};

/// A value that comes from elsewhere than YAML, so that it is read by the same rules.
Node scalar_node(const Location& location, std::string key, std::string text);

/// Of two values that conflict, the one to name: `second`, unless an option set `first`.
const Node& culprit(const Node& first, const Node& second);

/// The index of the node's word among `valid`, in any letter case.
std::size_t read_choice(const Node& node, Words valid);

bool read_flag(const Node& node);

template <class Enum>
Enum read_enum(const Node& node) {
  return static_cast<Enum>(read_choice(node, words(Enum{})));
}

/// Whether messages give line numbers.
enum class Origin { file, option };

/// Parses one document, and expands its aliases and merge keys. `name` must outlive the tree.
Node parse_yaml(const std::string& text, std::string_view name, Origin origin);

}  // namespace mcsim::scenario_io
