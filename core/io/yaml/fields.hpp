// What the readers and writers of all sections share. Fields reads a map by its rows in the table
// of keys, and MapWriter writes it by the same rows.
#pragma once

#include <algorithm>
#include <any>
#include <cstdint>
#include <filesystem>
#include <map>
#include <string>
#include <string_view>
#include <typeindex>
#include <utility>
#include <vector>

#include "core/io/yaml/node.hpp"
#include "core/io/yaml/numbers.hpp"
#include "core/scenario/errors.hpp"
#include "core/scenario/keys.hpp"
#include "core/scenario/mie.hpp"

namespace mcsim::scenario_io {

enum class Detail { whole, outline };

/// What the readers share while they go over one tree. A sweep goes over it once for each point, so
/// this remembers costly values, such as a grid that was read from a file, until their keys change.
class Context {
 public:
  Context(std::filesystem::path folder, Detail detail)
      : folder_(std::move(folder)), detail_(detail) {}

  /// The scenario's, which paths are relative to.
  [[nodiscard]] const std::filesystem::path& folder() const { return folder_; }

  /// An outline opens no file, and has no voxel's values.
  [[nodiscard]] bool is_outline() const { return detail_ == Detail::outline; }

  /// Tells the user, once, of a default that could be wrong. The cause should name the remedy.
  void warn(const Location& location, const std::string& cause) {
    const std::string warning = location.text() + ": " + cause;
    if (std::ranges::count(warnings_, warning) == 0) warnings_.push_back(warning);
  }
  [[nodiscard]] const std::vector<std::string>& warnings() const { return warnings_; }

  /// Returns make(), which runs again only after a sweep has changed something in `node` or in
  /// `also`. Each node has room for one value of each type.
  template <class Make>
  auto remembered(const Node& node, Make make, const Node* also = nullptr) {
    using Value = decltype(make());
    const std::uint64_t revision = node.revision + (also ? also->revision : 0);
    auto& [made_at, value] = memory_[{&node, typeid(Value)}];
    if (!value.has_value() || made_at != revision) {
      value.reset();
      value = make();
      made_at = revision;
    }
    return std::any_cast<Value>(value);
  }

  /// Returns read(), which runs once for each file, however many keys name it.
  template <class Read>
  auto remembered_file(const std::string& path, Read read) {
    std::any& value = files_[{path, typeid(read())}];
    if (!value.has_value()) value = read();
    return std::any_cast<decltype(read())>(value);
  }

  double wavelength = 0;  ///< That of the point that is being read, or 0.
  MieTables mie_tables;

 private:
  std::map<std::pair<std::string, std::type_index>, std::any> files_;
  std::filesystem::path folder_;
  Detail detail_;
  std::vector<std::string> warnings_;
  std::map<std::pair<const Node*, std::type_index>, std::pair<std::uint64_t, std::any>> memory_;
};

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

  /// Null if the key is absent.
  [[nodiscard]] const Node* find(std::string_view key) const;
  /// Null also if its value is, which is how --set drops a section.
  [[nodiscard]] const Node* find_set(std::string_view key) const;
  [[nodiscard]] const Node& require(std::string_view key) const;
  /// The entry with one of the keys that are alternatives. Fails if there are none, or several.
  [[nodiscard]] const Node& require_choice(keys::Types types = keys::all_types) const;
  [[nodiscard]] const keys::Type& type_of(std::string_view key) const { return section_[key].type; }

  /// Fails if both keys are present.
  void refuse_both(std::string_view first, std::string_view second) const;
  /// The same for all the keys whose rows exclude each other.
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
  /// The same for one key, on which the reading of others depends.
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

/// Fails at `node`, which asks for `what`, unless the scenario's `particle` is `owner`.
void require_particle(Particle owner, Particle particle, const Node& node, const std::string& what,
                      std::string_view reason = {});

/// The same for a set of particles. If it lacks only one, `reason` follows "not for neutrons, ".
void require_particles(std::uint32_t owners, Particle particle, const Node& node,
                       const std::string& what, std::string_view reason = {});

/// Text that is not empty, and is on one line.
const std::string& read_text(const Node& node, const std::string& expected);

/// An absolute path. `folder` is the scenario's.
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
  /// On one line, in braces.
  [[nodiscard]] std::string flow() const;
  [[nodiscard]] std::string block() const;

 private:
  MapWriter(const keys::Section& section, keys::Object owner, Particle particle);
  [[nodiscard]] bool applies(const keys::Key& row) const;
  [[nodiscard]] std::string plain_text(const keys::Key& row, keys::Object owner) const;

  const keys::Section& section_;
  Particle particle_;
  keys::Types types_ = keys::all_types;
  std::vector<std::string> values_;  ///< For each row.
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

/// As YAML on one line if it is swept; else empty.
std::string text_if_swept(const Node& node);

}  // namespace mcsim::scenario_io
