// Files of bare values, and what else a file of an unknown name may be.
#pragma once

#include <filesystem>
#include <optional>

#include "core/io/arrays/volume.hpp"

namespace mcsim::volume_io {

/// If the file cannot be a raw volume of that shape, and is of a known format that we do not read,
/// the InputError names that format.
Volume open_raw(const VolumeFile& file, const std::optional<GridShape>& shape);

}  // namespace mcsim::volume_io
