// MCX's media, voxels and boundaries, as a scenario's materials and geometry.
#pragma once

#include <string>
#include <vector>

#include "core/io/import/mcx/json.hpp"
#include "core/io/import/mcx/volume.hpp"
#include "core/io/import/translation.hpp"

namespace mcsim::mcx {

struct Medium {
  double mua, mus, g, n;
};

/// MCX's Domain section: the labelled voxels, and the optical properties of each label.
struct Domain {
  VolumeData volume;
  double voxel_size = 1;                     ///< In mm.
  std::vector<Medium> media;                 ///< By label.
  std::vector<std::uint16_t> labels_in_use;  ///< In rising order, and not only 0.

  [[nodiscard]] bool is_uniform() const { return labels_in_use.size() == 1; }
  /// Whether every voxel has this refractive index.
  [[nodiscard]] bool has_only_index(double n) const;
  /// Returns the label at a position in voxels from the grid's corner, or 0 off the grid.
  [[nodiscard]] std::uint16_t label_at(const Point& position) const;
};

Domain read_domain(const Value& root);

/// Whether light reflects and refracts where the index changes.
bool has_mismatch(const Value& root);

void translate_domain(const Value& root, const Domain& domain, const std::string& volume_file,
                      Translation& translation);

}  // namespace mcsim::mcx
