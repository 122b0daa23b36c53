// Volume files of every format, as arrays on a grid's own axes.
#pragma once

#include <array>
#include <cstdint>
#include <filesystem>
#include <optional>
#include <string>
#include <string_view>

#include "core/io/volume/stored_array.hpp"
#include "core/model/shapes.hpp"

namespace mcsim::volume_io {

using GridShape = std::array<std::uint32_t, 3>;

/// What the three indices of an array stand for.
enum class AxisOrder { xyz, zyx };
constexpr auto words(AxisOrder /*tag*/) { return std::to_array<std::string_view>({"xyz", "zyx"}); }

enum class Format { raw, npy, hdf5, nifti, mcx };

struct VolumeFile {
  std::filesystem::path path;
  std::string dataset;                    ///< HDF5; if empty, its only array of three axes.
  ElementType type = ElementType::uint8;  ///< Raw.
  AxisOrder order = AxisOrder::xyz;       ///< .npy and HDF5.

  /// HDF5 if there is a dataset, and otherwise by the extension.
  [[nodiscard]] Format format() const;
};

/// Where a file puts its grid, in mm.
struct Placement {
  Point spacing;
  std::optional<Point> low_corner;  ///< Absent if the grid is rotated or sheared.
};

/// The axis of the grid that an index runs along.
struct IndexAxis {
  int axis = 0;
  bool reversed = false;
};

struct Volume {
  StoredArray array;  ///< Of three indices, and at most max_voxels values.
  std::array<IndexAxis, 3> axes{{{0}, {1}, {2}}};
  std::optional<Placement> placement;

  [[nodiscard]] GridShape shape() const;
};

/// Reads only the header, where the format has one. A raw file needs `raw_shape`.
/// Throws InputError, as "FILE: cause".
Volume open_volume(const VolumeFile& file, const std::optional<GridShape>& raw_shape);

/// Whether the name ends with `extension`, which is in lower case, in any letter case.
bool has_extension(const std::filesystem::path& file, std::string_view extension);

}  // namespace mcsim::volume_io
