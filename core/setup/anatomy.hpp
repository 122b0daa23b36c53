// The copy of a geometry that a result keeps for its pictures. Layers and most solids need none,
// since the result's scenario says all there is to know of them.
#pragma once

#include <array>
#include <cstdint>
#include <vector>

#include "core/scenario/scenario.hpp"

namespace mcsim {

/// What lies at the centres of a grid of cells, with x fastest. It compresses to a few MB.
struct Anatomy {
  std::array<std::uint64_t, 3> shape{};
  Pose corner;  ///< The low corner of the first cell, and the grid's axes, in the world.
  Point spacing{};
  bool is_exact = false;  ///< Whether the cells are the geometry's own voxels.
  /// Both count from 1, and have 0 for the surroundings or for no region. `regions` may be empty.
  std::vector<std::uint16_t> materials, regions;
  std::vector<float> densities;  ///< These are the voxels' own, if any, rounded to 1%.

  [[nodiscard]] std::uint64_t cells() const { return shape[0] * shape[1] * shape[2]; }
};

/// Whether a picture of this geometry needs more than the scenario's text, such as a volume's file.
bool needs_anatomy(const Geometry& geometry);

/// Whether the geometry's files have been read. An outline of a scenario leaves them unread.
bool is_whole(const Geometry& geometry);

/// Samples a geometry for which both `is_whole` and `needs_anatomy` hold.
Anatomy anatomy_of(const Scenario& scenario, int threads);

}  // namespace mcsim
