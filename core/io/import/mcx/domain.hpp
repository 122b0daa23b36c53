// MCX's media, voxels and boundaries, as a scenario's materials and geometry.
#pragma once

#include <string>
#include <vector>

#include "core/io/import/mcx/array_files.hpp"
#include "core/io/import/mcx/media.hpp"
#include "core/io/import/mcx/polarised.hpp"
#include "core/io/import/translation.hpp"

namespace mcsim::mcx {

/// In the order of BCFlags.
inline constexpr std::array face_names{"x_min", "y_min", "z_min", "x_max", "y_max", "z_max"};

/// MCX's Domain section: the labelled voxels, and the optical properties of each label.
struct Domain {
  VolumeData volume;
  double voxel_size = 1;                     ///< In mm.
  std::vector<Medium> media;                 ///< By label.
  std::vector<std::uint16_t> labels_in_use;  ///< In rising order, and not only 0.
  std::vector<Suspension> suspensions;       ///< From label 1 on, if the light is polarised.

  [[nodiscard]] bool is_polarised() const { return !suspensions.empty(); }
  [[nodiscard]] bool is_uniform() const { return labels_in_use.size() == 1; }
  /// Whether every voxel has this refractive index.
  [[nodiscard]] bool has_only_index(double n) const;
  /// Returns the label at a position in voxels from the grid's corner, or 0 off the grid.
  [[nodiscard]] std::uint16_t label_at(const Point& position) const;
};

Domain read_domain(const Value& root);

/// Whether light reflects and refracts where the index changes.
bool has_mismatch(const Value& root);

/// The numbers of the faces that act as detectors.
std::vector<std::size_t> detecting_faces(const Value& root);

void translate_domain(const Value& root, const Domain& domain, ArrayFiles& files,
                      Translation& translation);

}  // namespace mcsim::mcx
