// Writing a map by its rows in the table of keys, for the resolved text of a scenario.
#pragma once

#include <string>
#include <string_view>
#include <vector>

#include "core/io/yaml/node.hpp"
#include "core/scenario/keys.hpp"

namespace mcsim::scenario_io {

/// Makes the resolved text of one section. It starts with the plain keys of `owner` that are not at
/// their defaults or are always written. The section's writer then puts the custom keys. Keys for
/// other particles, or for other types than the owner's, are left out.
///
/// A value is the text that follows its key's colon. One that takes several lines is a block: each
/// of its lines follows a line break, and is not yet indented.
class MapWriter {
 public:
  template <class Owner>
  MapWriter(const keys::Section& section, const Owner& owner, const Scenario& scenario)
      : MapWriter(section, keys::Object(owner), scenario.particle) {}

  /// An empty value leaves the key out.
  void put(std::string_view key, std::string value);
  void omit(std::string_view key) { put(key, ""); }

  [[nodiscard]] bool is_empty() const;
  /// The map on one line, in braces.
  [[nodiscard]] std::string flow() const;
  [[nodiscard]] std::string block() const;

 private:
  MapWriter(const keys::Section& section, keys::Object owner, Particle particle);
  [[nodiscard]] bool applies(const keys::Key& row) const;
  [[nodiscard]] std::string plain_text(const keys::Key& row, keys::Object owner) const;

  const keys::Section& section_;
  Particle particle_;
  keys::Types types_ = keys::all_types;
  std::vector<std::string> values_;  ///< There is one for each row.
};

/// A value of a key of this type, as YAML. The type may be the first of several forms.
std::string value_text(const keys::Value& value, const keys::Type& type);

/// One entry of a block that is a map, and one item of a block that is a list.
std::string entry_text(std::string_view key, const std::string& value);
std::string item_text(const std::string& value);

/// A sweep's other points can only be worked out from what was given. So its text keeps `musp`,
/// `size`, `snap`, a mix's weights, and any swept value that the reader reshapes or normalises.
inline bool is_written_as_given(const Scenario& scenario) { return scenario.sweep != nullptr; }

/// Whether a sweep sets `node` or anything below it.
bool is_swept(const Node& node);

/// The node as YAML on one line if it is swept, and otherwise an empty text.
std::string text_if_swept(const Node& node);

}  // namespace mcsim::scenario_io
