// Finds solids that have no effect, because later ones override them or the world clips them away.
#pragma once

#include <cstddef>
#include <vector>

#include "core/scenario/geometry.hpp"

namespace mcsim {

/// A solid whose material is found nowhere in its place, and the reason.
struct HiddenSolid {
  std::size_t number;
  /// The later solids that have its place, in order. There are none if it is outside the world.
  std::vector<std::size_t> covers;
};

/// Up to `most` solids whose material is found nowhere in their place. Later solids may tile the
/// world, which counts only if it lies deep within one of them. The search is limited to a second
/// or two, so in a dense heap of very many solids it may miss some.
std::vector<HiddenSolid> hidden_solids(const SolidSet& set, std::size_t most);

}  // namespace mcsim
