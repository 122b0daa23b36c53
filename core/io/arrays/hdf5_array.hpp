#pragma once

#include "core/io/arrays/volume.hpp"

namespace mcsim::volume_io {

/// With an empty `dataset`, the file's only array of three axes.
Volume open_hdf5(const VolumeFile& file);

}  // namespace mcsim::volume_io
