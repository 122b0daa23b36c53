// Named parts of a geometry, apart from its materials.
#pragma once

#include <cstdint>
#include <map>
#include <memory>
#include <string>
#include <string_view>
#include <vector>

namespace mcsim {

inline constexpr std::size_t max_regions = 65'535;

/// A region is all the named solids of one name, or all the voxels or elements that a map gives it.
/// Regions are numbered from 1, and 0 stands for none.
struct Regions {
  std::vector<std::string> names;
  /// The number for each voxel or element. It is null for solids, and in an outline.
  std::shared_ptr<const std::vector<std::uint16_t>> cells;

  // These are as `geometry.regions` gave them.
  std::string file;  ///< As a YAML value.
  std::map<std::int64_t, std::string> labels;
  std::vector<std::pair<std::string, std::string>> masks{};  ///< Names, with their files.

  /// Adds the name unless it is known or empty.
  void add(std::string_view name) {
    if (!name.empty() && numbers_.emplace(name, names.size() + 1).second) names.emplace_back(name);
  }
  [[nodiscard]] std::uint16_t number_of(std::string_view name) const {
    return name.empty() ? 0 : numbers_.find(name)->second;
  }

  bool operator==(const Regions&) const = default;

 private:
  std::map<std::string, std::uint16_t, std::less<>> numbers_;
};

}  // namespace mcsim
