// The reader of each format of volume and image. Each has a source file of its own, and throws
// InputError. Scenarios reach them through volume.hpp and image.hpp.
#pragma once

#include <filesystem>
#include <optional>
#include <ostream>

#include "core/io/arrays/stored_array.hpp"
#include "core/io/arrays/volume.hpp"
#include "core/scenario/source.hpp"

namespace mcsim::volume_io {

/// Opens a file of bare values. If the file cannot be a raw volume of that shape, and is of a known
/// format that we do not read, the InputError names that format.
Volume open_raw(const VolumeFile& file, const std::optional<GridShape>& shape);

/// Opens an array of numbers or booleans that numpy.save wrote.
StoredArray open_npy(const std::filesystem::path& file);

/// Writes labels, which have x fastest, as an array indexed [x, y, z]. Each takes one byte if that
/// holds them all.
void write_npy(std::ostream& stream, const GridShape& shape, std::span<const std::uint16_t> labels);
void write_npy(std::ostream& stream, const GridShape& shape, std::span<const float> values);

/// Opens `file.dataset` or, if that is empty, the file's only array of three axes.
Volume open_hdf5(const VolumeFile& file);

/// Opens a .nii file, or the .hdr file of a NIfTI or Analyze 7.5 pair. Any of them may be gzipped.
Volume open_nifti(const std::filesystem::path& file);

/// Opens FreeSurfer's .mgh or .mgz, in the scanner's coordinates.
Volume open_mgh(const std::filesystem::path& file);

/// ITK's .mha, or an .mhd with the file that it names. ITK's x and y rise toward the left and the
/// back, so both change sign, and an image lies where ITK's NIfTI file of it would.
Volume open_metaimage(const std::filesystem::path& file);

/// Opens the slices of one DICOM series, in a folder and those below it, or a lone slice. Their
/// coordinates change sign as ITK's do. Values are rescaled, which for CT gives Hounsfield units.
Volume open_dicom(const VolumeFile& file);

/// Returns the stored grey values, times their opacity. Throws InputError on a coloured image.
Pattern read_png(const std::filesystem::path& file);

}  // namespace mcsim::volume_io
