#pragma once

#include <filesystem>

#include "core/io/arrays/volume.hpp"

namespace mcsim::volume_io {

/// ITK's .mha, or an .mhd with the file that it names. ITK's x and y rise toward the left and the
/// back, so both change sign, and an image lies where ITK's NIfTI file of it would.
Volume open_metaimage(const std::filesystem::path& file);

}  // namespace mcsim::volume_io
