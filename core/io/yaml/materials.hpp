#pragma once

#include <optional>
#include <string_view>
#include <unordered_map>
#include <vector>

#include "core/io/yaml/context.hpp"
#include "core/io/yaml/node.hpp"
#include "core/io/yaml/numbers.hpp"
#include "core/scenario/scenario.hpp"

namespace mcsim::scenario_io {

inline constexpr Range anisotropies{-1, 1};
inline constexpr Range refractive_indices{0.01, 100};

/// `scenario` has its particle and length unit already.
std::vector<Material> read_materials(const Node& node, const Scenario& scenario, Context& context);

/// Finds materials by name, in constant time. They must outlive it.
class MaterialNames {
 public:
  explicit MaterialNames(const std::vector<Material>& materials);

  /// The material that `node` names.
  [[nodiscard]] MaterialIndex read(const Node& node) const;

  /// Nothing, for the surroundings, if `node` is absent or null.
  [[nodiscard]] std::optional<MaterialIndex> read_or_null(const Node* node) const;

 private:
  std::vector<std::string_view> names_;
  std::unordered_map<std::string_view, MaterialIndex> indices_;
  bool are_for_xrays_ = false;
};

}  // namespace mcsim::scenario_io
