// From a file's affine to a grid with right angles: its order of voxels, its axes and its corner.
#pragma once

#include <array>
#include <cstdint>
#include <optional>
#include <vector>

#include "core/scenario/shapes.hpp"

namespace mcsim::volume_io {

using GridShape = std::array<std::uint32_t, 3>;

/// The axis of the grid that an index runs along.
struct IndexAxis {
  int axis = 0;
  bool reversed = false;
};
using IndexAxes = std::array<IndexAxis, 3>;

/// The map from a file's indices to NIfTI's world, in mm, where x, y and z rise toward the right,
/// the front and the top of the head.
struct Affine {
  std::array<Point, 3> steps{};  ///< From one voxel to the next, along each index.
  Point first_centre{};
  double least_tilt = 5e-5;  ///< In radians. A smaller one is taken for rounding noise.
};

/// Moves the rows of a sheared volume by whole voxels onto a larger grid with right angles. That is
/// resampling by the nearest voxel, and it keeps each voxel once. The slices keep their planes, as
/// suits a CT scan with a tilted gantry. Everything here is in the order of the file's indices.
class Resampling {
 public:
  /// Each slant is the shift along one index, in voxels, for a step along a later one.
  struct Slants {
    double i_by_j, i_by_k, j_by_k;
  };

  /// Throws std::length_error if the new grid would have too many voxels.
  Resampling(const GridShape& sizes, const IndexAxes& axes, const Slants& slants);

  [[nodiscard]] const GridShape& sizes() const { return sizes_; }
  /// Where the new grid begins, in voxels from the file's first.
  [[nodiscard]] const std::array<std::int64_t, 3>& start() const { return start_; }
  [[nodiscard]] std::size_t stored_count() const;

  /// Both arrays have x fastest. New voxels get `padding`, or else the value of a nearby one.
  template <class T>
  [[nodiscard]] std::vector<T> apply(const std::vector<T>& stored, std::optional<T> padding) const;

 private:
  GridShape stored_sizes_, sizes_{};
  IndexAxes axes_;
  Slants slants_;
  std::array<std::int64_t, 3> start_{};
};

/// Where a file puts its grid, in mm.
struct Placement {
  IndexAxes index_axes{{{0}, {1}, {2}}};  ///< The world's axis that is nearest to each index.
  Axes axes = world_axes;                 ///< The rotation that is left after that reordering.
  Point spacing{};
  std::optional<Point> low_corner;  ///< Absent if the affine is singular.
  double shear = 0;                 ///< In degrees; 0 if it is too small to matter.
  std::optional<Resampling> resampling;
};

/// `sizes` are in the order of the file's indices. Without `resample`, any shear is dropped.
Placement placement_of(const Affine& affine, const GridShape& sizes, bool resample);

/// The sizes along x, y and z.
GridShape grid_shape(const GridShape& sizes, const IndexAxes& axes);

/// Unit vectors at right angles, by Gram and Schmidt's method: the first keeps its direction, and
/// the second its plane with the first.
std::array<Point, 3> orthonormalised(const std::array<Point, 3>& vectors);

/// The largest angle between one of the axes and the world's, in degrees.
double tilt_of(const Axes& axes);

/// The shortest decimal that gives the same float. In a header, 0.1 is 0.100000001490116.
double as_typed(double value);

}  // namespace mcsim::volume_io
