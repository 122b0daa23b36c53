// What the readers share while they go over one tree, as a sweep does once for each point.
#pragma once

#include <algorithm>
#include <any>
#include <cstdint>
#include <filesystem>
#include <map>
#include <typeindex>
#include <utility>

#include "core/io/yaml/node.hpp"

namespace mcsim::scenario_io {

enum class Detail { whole, outline };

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

 private:
  std::filesystem::path folder_;
  Detail detail_;
  std::vector<std::string> warnings_;
  std::map<std::pair<const Node*, std::type_index>, std::pair<std::uint64_t, std::any>> memory_;
};

}  // namespace mcsim::scenario_io
