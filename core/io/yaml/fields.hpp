// Reading a map by its rows in the table of keys. The file of every section includes this header,
// so it also brings the Context that readers share and the MapWriter that writes by the same rows.
#pragma once

#include <algorithm>
#include <cstdint>
#include <filesystem>
#include <string>
#include <string_view>
#include <vector>

#include "core/io/yaml/context.hpp"
#include "core/io/yaml/map_writer.hpp"
#include "core/io/yaml/node.hpp"
#include "core/io/yaml/numbers.hpp"
#include "core/scenario/errors.hpp"
#include "core/scenario/keys.hpp"

namespace mcsim::scenario_io {

/// A map of our keys, as one section of the table of keys describes it. Keys match in any letter
/// case. An unknown or repeated key is refused on construction, so that a typo is reported as one
/// and not as a missing key.
///
/// The reader of a section calls `read_plain`, and reads the custom keys itself.
class Fields {
 public:
  Fields(const Node& map, const keys::Section& section) : Fields(map, section, section.names()) {}
  /// Takes only some of the section's keys.
  Fields(const Node& map, const keys::Section& section, Words valid_keys);

  /// Returns null if the key is absent.
  [[nodiscard]] const Node* find(std::string_view key) const;
  /// Also returns null if the key's value is null, which is how --set drops a section.
  [[nodiscard]] const Node* find_set(std::string_view key) const;
  [[nodiscard]] const Node& require(std::string_view key) const;
  /// The entry with one of the keys that are alternatives. Fails if there are none, or several.
  [[nodiscard]] const Node& require_choice(keys::Types types = keys::all_types) const;
  [[nodiscard]] const keys::Type& type_of(std::string_view key) const { return section_[key].type; }

  /// Fails if both keys are present.
  void refuse_both(std::string_view first, std::string_view second) const;
  /// Fails if any two keys are present whose rows exclude each other.
  void refuse_conflicts() const;
  /// Fails if a custom key is there without those that its row needs.
  void check_needs(std::string_view key) const;
  /// Fails on any key that is for other particles.
  void refuse_other_particles(Particle particle) const;

  /// The value of a custom key, within the limits of its row. It must be present, or have a default
  /// there. A word gives its index, and a flag 0 or 1.
  [[nodiscard]] double quantity(std::string_view key, const LengthUnit& unit = {}) const;
  [[nodiscard]] std::uint64_t whole(std::string_view key) const;

  /// Sets the members of `owner` from the plain keys. It fails on a conflict or a missing key, be
  /// it plain or custom. `scenario` has its particle and length unit already.
  template <class Owner>
  void read_plain(Owner& owner, const Scenario& scenario) const {
    read_rows(keys::Object(owner), scenario);
  }
  /// Reads one plain key ahead of the rest, because their reading depends on it.
  template <class Owner>
  void read_first(std::string_view key, Owner& owner, const Scenario& scenario) const {
    if (const Node* node = find(key)) read_row(section_[key], *node, keys::Object(owner), scenario);
  }

 private:
  [[nodiscard]] const Node* find_given(const keys::Key& row) const;
  [[nodiscard]] keys::Value value_of(std::string_view key, const LengthUnit& unit) const;
  void read_rows(keys::Object owner, const Scenario& scenario) const;
  void read_row(const keys::Key& row, const Node& node, keys::Object owner,
                const Scenario& scenario) const;

  const Node& map_;
  const keys::Section& section_;
};

/// A list of numbers within the limits of the items of `type`. Its length is not checked.
std::vector<double> read_items(const Node& node, const keys::Type& type,
                               const LengthUnit& unit = {});

/// Fails unless a list has a length that `type` allows. `items` is such as "numbers".
void check_length(const Node& node, const keys::Type& type, std::string_view items);

/// In braces, YAML reads "mua: 1,5" and "mua:1" as keys without values.
void refuse_split_value(const Node& entry);

/// Fails unless users may give this name to something.
void check_name(const std::string& name, const Location& location);

/// The entries of a map with any keys, in order, less merged ones that another overrides.
std::vector<const Node*> distinct_entries(const Node& map);

/// Finds an entry, such as a source or a detector, by its name. A failure suggests the nearest
/// name.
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

/// Fails at `node`, which asks for `what`, unless the scenario's `particle` is `owner`.
void require_particle(Particle owner, Particle particle, const Node& node, const std::string& what,
                      std::string_view reason = {});

/// The same for a set of particles. If it lacks only one, `reason` follows "not for neutrons, ".
void require_particles(std::uint32_t owners, Particle particle, const Node& node,
                       const std::string& what, std::string_view reason = {});

/// Reads a text that is not empty, and is on one line.
const std::string& read_text(const Node& node, const std::string& expected);

/// Reads a path, and makes it absolute. `folder` is the scenario's.
std::filesystem::path read_path(const Node& node, const std::filesystem::path& folder);

/// Returns read(), and puts the place of `node`, which names a file, before its errors.
template <class Read>
auto reading_file(const Node& node, Read read) {
  try {
    return read();
  } catch (const InputError& error) {
    node.fail(error.what());
  }
}

/// What the table's kind `volume_file` stands for: a path, or a map with more keys.
const keys::Type& volume_file_type();

}  // namespace mcsim::scenario_io
