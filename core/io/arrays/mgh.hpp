#pragma once

#include <filesystem>

#include "core/io/arrays/volume.hpp"

namespace mcsim::volume_io {

/// FreeSurfer's .mgh or .mgz, in the scanner's coordinates.
Volume open_mgh(const std::filesystem::path& file);

}  // namespace mcsim::volume_io
