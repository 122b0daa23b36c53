#pragma once

#include <filesystem>

#include "core/io/volume/volume.hpp"

namespace mcsim::volume_io {

/// A .nii or .nii.gz file, with its axes turned to the world's unless they are oblique.
Volume open_nifti(const std::filesystem::path& file);

}  // namespace mcsim::volume_io
