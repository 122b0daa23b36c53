// The small things in a scenario that single precision has to resolve, and where they are.
#pragma once

#include <cstdint>
#include <string>
#include <vector>

#include "core/scenario/scenario.hpp"
#include "core/setup/scales.hpp"

namespace mcsim {

/// Something within `place` that is only `widths` across along each axis; infinity along an axis
/// that does not matter. Places are in the grid's own coordinates if the geometry is a voxel grid.
struct FineFeature {
  enum class Kind { layer, voxels, elements, cell, solid, gap, free_path, spot };

  Kind kind;
  Box place;
  Point widths;
  /// `number` is that of the layer, cell or solid, or for a free path that of the material. A gap
  /// lies between the solids `number` and `other`.
  std::uint32_t number = 0, other = 0;

  /// How many of its widths it reaches from `origin`, along one axis or along the worst.
  [[nodiscard]] double ratio(int axis, double origin) const;
  [[nodiscard]] double ratio(const Point& origin) const;

  /// Returns words for a warning, such as "geometry.solids.1 (lead), at 0.001 mm across,".
  [[nodiscard]] std::string description(const Scenario& scenario) const;
};

/// Layers, voxels, solids, and the gaps between solids' faces that nearly coincide. These are the
/// same for every source.
std::shared_ptr<const std::vector<FineFeature>> geometry_features(const Scenario& scenario);

/// The short flights in dense materials where the source's histories reach them, and the spots of
/// sources in or near the geometry.
std::vector<FineFeature> source_features(const Scenario& scenario);

/// Returns the least width of any feature, or infinity if there is none.
double finest_width(const std::vector<FineFeature>& features);

}  // namespace mcsim
