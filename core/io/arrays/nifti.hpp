#pragma once

#include <filesystem>

#include "core/io/arrays/volume.hpp"

namespace mcsim::volume_io {

/// A .nii file, or the .hdr file of a NIfTI or Analyze 7.5 pair. Any of them may be gzipped.
Volume open_nifti(const std::filesystem::path& file);

}  // namespace mcsim::volume_io
