// Volume files of every format, as arrays on a grid's own axes.
#pragma once

#include <array>
#include <cstdint>
#include <filesystem>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "core/io/arrays/placement.hpp"
#include "core/io/arrays/stored_array.hpp"

namespace mcsim::volume_io {

/// What the three indices of an array stand for.
enum class AxisOrder { xyz, zyx };
constexpr auto words(AxisOrder /*tag*/) { return std::to_array<std::string_view>({"xyz", "zyx"}); }

/// `nifti` includes Analyze 7.5.
enum class Format { raw, npy, hdf5, mcx, nifti, mgh, metaimage, dicom };

inline constexpr std::string_view only_series = "only";

/// A volume file as a scenario names it, with the keys that say how to read it.
struct VolumeFile {
  std::filesystem::path path;       ///< For a pair of files, this is the header.
  std::string dataset;              ///< HDF5; if empty, its only array of three axes.
  std::optional<ElementType> type;  ///< Raw; uint8 by default.
  std::optional<AxisOrder> order;   ///< .npy and HDF5; xyz by default.
  std::optional<bool> resample;     ///< Whether a sheared affine is honoured, or its shear dropped.
  std::string series{};             ///< DICOM; if empty or `only_series`, the folder's only one.
  std::string array{};              ///< An MCX input's; if empty, its labels.

  /// HDF5 if there is a dataset, DICOM if there is a series or a folder, and otherwise by the
  /// extension.
  [[nodiscard]] Format format() const;
};

/// Something that a reader had to guess.
struct Doubt {
  std::string cause;            ///< The text includes the remedy.
  std::string_view settled_by;  ///< A key of the grid that makes the guess harmless, if any does.
};

/// A volume file that has been opened: its array, and what its header says of where that lies.
struct Volume {
  StoredArray array;  ///< It has three indices, and at most max_voxels values.
  IndexAxes axes{{{0}, {1}, {2}}};
  std::optional<Affine> affine;
  std::optional<Placement> placement;  ///< What open_volume makes of the affine.
  std::vector<Doubt> doubts;
  std::string modality;  ///< Such as CT or MR, if the file says.

  /// Along x, y and z, before any resampling.
  [[nodiscard]] GridShape shape() const;
};

/// Reads only the header, where the format has one. A raw file needs `raw_shape`.
/// Throws InputError, as "FILE: cause".
Volume open_volume(const VolumeFile& file, const std::optional<GridShape>& raw_shape);

/// The NIfTI or Analyze header that belongs to an .img or .img.gz file, if it has one.
std::optional<std::filesystem::path> pair_header(const std::filesystem::path& image);

/// The file that has the name of this half of a pair but `extension`, gzipped or not.
std::optional<std::filesystem::path> other_half(const std::filesystem::path& file,
                                                std::string_view extension);

/// Whether the name ends with `extension`, which is in lower case, in any letter case.
bool has_extension(const std::filesystem::path& file, std::string_view extension);

}  // namespace mcsim::volume_io
