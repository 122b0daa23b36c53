#pragma once

#include <string_view>
#include <unordered_map>
#include <vector>

#include "core/io/scenario/node.hpp"
#include "core/model/scenario.hpp"

namespace mcsim::scenario_io {

std::vector<Material> read_materials(const Node& node, const LengthUnit& unit);

/// Finds materials by name, in constant time. They must outlive it.
class MaterialNames {
 public:
  explicit MaterialNames(const std::vector<Material>& materials);

  /// The material that `node` names.
  [[nodiscard]] MaterialIndex read(const Node& node) const;

 private:
  std::vector<std::string_view> names_;
  std::unordered_map<std::string_view, MaterialIndex> indices_;
};

}  // namespace mcsim::scenario_io
