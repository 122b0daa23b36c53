// What the readers of all sections share while they go over one scenario.
#pragma once

#include <any>
#include <cstdint>
#include <filesystem>
#include <map>
#include <set>
#include <string>
#include <typeindex>
#include <utility>
#include <vector>

#include "core/io/yaml/node.hpp"
#include "core/scenario/mie.hpp"

namespace mcsim::scenario_io {

/// An outline is a scenario that is read without opening any of the files that it names. It
/// describes its results, but cannot be run.
enum class Detail { whole, outline };

/// Collects the readers' warnings, and remembers costly values. A sweep reads the scenario once for
/// each point, so a grid from a file, for instance, is kept until the sweep changes one of its
/// keys.
class Context {
 public:
  Context(std::filesystem::path folder, Detail detail);

  /// The scenario's folder, which its paths are relative to.
  [[nodiscard]] const std::filesystem::path& folder() const { return folder_; }
  [[nodiscard]] bool is_outline() const { return detail_ == Detail::outline; }

  /// Tells the user, once, of a guess that could be wrong. The cause should name the remedy.
  void warn(const Location& location, const std::string& cause);
  [[nodiscard]] const std::vector<std::string>& warnings() const { return warnings_; }

  /// Returns make(), which runs again only after a sweep has changed something in `node` or in
  /// `also`. Each node has room for one value of each type.
  template <class Make>
  auto remembered(const Node& node, Make make, const Node* also = nullptr) {
    return filled(slot_of(node, also, typeid(make())), make);
  }

  /// Returns read(), which runs once for each file, however many keys name it.
  template <class Read>
  auto remembered_file(const std::string& path, Read read) {
    return filled(slot_of_file(path, typeid(read())), read);
  }

  double wavelength = 0;  ///< The wavelength of the point that is being read, or 0.
  MieTables mie_tables;

 private:
  template <class Make>
  static auto filled(std::any& slot, Make& make) {
    if (!slot.has_value()) slot = make();
    return *std::any_cast<decltype(make())>(&slot);
  }

  /// The slot is emptied if either node has changed since it was last asked for.
  std::any& slot_of(const Node& node, const Node* also, std::type_index type);
  std::any& slot_of_file(const std::string& path, std::type_index type);

  std::filesystem::path folder_;
  Detail detail_;
  std::vector<std::string> warnings_;
  std::set<std::string> given_warnings_;
  /// Each value is kept with the revision of the nodes that it was made from.
  std::map<std::pair<const Node*, std::type_index>, std::pair<std::uint64_t, std::any>> values_;
  std::map<std::pair<std::string, std::type_index>, std::any> files_;
};

}  // namespace mcsim::scenario_io
